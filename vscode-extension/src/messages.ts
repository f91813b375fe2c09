import * as vscode from "vscode";

/** Keeps code and build output from being drawn as an icon or a link, by way of a zero-width space. */
export function literal(text: string): string {
  return text.replace(/([$\]])\(/g, "$1\u200b(");
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

export function showProblem(problem: unknown): void {
  const message = problem instanceof Error ? problem.message : String(problem);
  void vscode.window.showErrorMessage(`MuTemAPR: ${literal(message)}`, "Show Log").then(async (choice) => {
    if (choice) await vscode.commands.executeCommand("mutemapr.showLog");
  });
}
