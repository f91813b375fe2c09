import * as vscode from "vscode";

const SHOW_LOG = "Show Log";
const MOST_NAMES = 3;

/** Keeps code and build output from being drawn as an icon or a link, by way of a zero-width space. */
export function literal(text: string): string {
  return text.replace(/([$\]])\(/g, "$1\u200b(");
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** Tests without their packages. A parameterised one is one entry. */
export function shortNames(tests: string[]): string {
  const methods = new Map<string, string[]>();
  for (const test of tests) {
    const method = test.replace(/[([].*/s, "");
    methods.set(method, [...(methods.get(method) ?? []), test.slice(method.length)]);
  }
  const entries = [...methods].map(
    ([method, own]) =>
      method.replace(/^[\w.]*\.(?=[A-Z])/, "") +
      (own.length > 1 ? ` (${own.length} cases: ${own[0] ?? ""}, …)` : own.join("")),
  );
  const more = entries.length > MOST_NAMES ? ` and ${entries.length - MOST_NAMES} more` : "";
  return entries.slice(0, MOST_NAMES).join(", ") + more;
}

export function showProblem(problem: unknown): void {
  const message = problem instanceof Error ? problem.message : String(problem);
  void vscode.window.showErrorMessage(`MuTemAPR: ${literal(message)}`, SHOW_LOG).then(async (choice) => {
    if (choice) await vscode.commands.executeCommand("mutemapr.showLog");
  });
}
