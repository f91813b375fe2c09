import * as vscode from "vscode";

export const SHOW_LOG = "Show Log";

/** Keeps code and build output from being drawn as an icon or a link, by way of a zero-width space. */
export function literal(text: string): string {
  return text.replace(/([$\]])\(/g, "$1\u200b(");
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** Tests without their packages. */
export function shortNames(tests: string[]): string {
  return tests.map((test) => test.replace(/^[^#]*\./, "")).join(", ");
}

export function showProblem(problem: unknown): void {
  const message = problem instanceof Error ? problem.message : String(problem);
  withLog(vscode.window.showErrorMessage(`MuTemAPR: ${literal(message)}`, SHOW_LOG));
}

/** For a notification whose one button is `SHOW_LOG`. */
export function withLog(answer: Thenable<string | undefined>): void {
  void answer.then(async (choice) => {
    if (choice) await vscode.commands.executeCommand("mutemapr.showLog");
  });
}
