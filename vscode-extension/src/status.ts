import * as vscode from "vscode";

const LOOKS = {
  starting: { icon: "loading~spin", tooltip: "Starting", command: "mutemapr.showLog" },
  ready: { icon: "wrench", tooltip: "Repair until tests pass", command: "mutemapr.repairUntilTestsPass" },
  repairing: { icon: "sync~spin", tooltip: "Repairing", command: "mutemapr.repairView.focus" },
  stopped: { icon: "warning", tooltip: "The server is not running. Click to start it.", command: "mutemapr.restart" },
};

export type Status = keyof typeof LOOKS;

export class StatusItem implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Right);

  show(status: Status): void {
    const { icon, tooltip, command } = LOOKS[status];
    Object.assign(this.item, { name: "MuTemAPR", text: `$(${icon}) MuTemAPR`, tooltip, command });
    this.item.show();
  }

  dispose(): void {
    this.item.dispose();
  }
}
