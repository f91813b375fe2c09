import * as vscode from "vscode";
import { showProblem } from "./messages";
import { Previews } from "./preview";
import { Repairs } from "./repair";
import type { Row } from "./rows";
import { Server } from "./server";
import { StatusItem } from "./status";
import { RepairView } from "./view";

let server: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("MuTemAPR", { log: true });
  const status = new StatusItem();
  const previews = new Previews();
  const view = new RepairView();
  const started: Server = new Server(context, log, status, {
    onRepairLens: (request) => repairs.start(request).catch(showProblem),
    onReport: (report) => {
      repairs.hear(report);
    },
  });
  const repairs: Repairs = new Repairs(started, status, view, previews);
  server = started;
  const commands: Record<string, (argument: never) => Promise<void> | undefined> = {
    repairUntilTestsPass: (uri: unknown) =>
      repairs.start(uri instanceof vscode.Uri ? { uri: uri.toString() } : undefined),
    repairAgain: (timeout: unknown) => repairs.again(typeof timeout === "number" ? timeout : undefined),
    previewFix: ({ fix }: Row) => fix && repairs.preview(fix),
    applyFix: ({ fix }: Row) => fix && repairs.apply(fix),
    chooseAnswer: ({ answer }: Row) => answer && repairs.answer(answer, false),
    addTest: ({ answer }: Row) => answer && repairs.answer(answer, true),
    restart: () => started.restart(),
  };
  context.subscriptions.push(
    log,
    status,
    previews,
    view,
    ...Object.entries(commands).map(([name, run]) =>
      vscode.commands.registerCommand(`mutemapr.${name}`, (argument: never) => run(argument)?.catch(showProblem)),
    ),
    vscode.commands.registerCommand("mutemapr.showLog", () => {
      log.show();
    }),
    vscode.workspace.onDidGrantWorkspaceTrust(() => started.restart()),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("mutemapr.serverPath")) await started.restart();
    }),
  );
  void started.restart();
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}
