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

export interface TestMethod {
  firstCase: string;
  /** Without its package, and with a count of its cases. */
  label: string;
}

/** A parameterised test is one entry. */
export function methodsOf(tests: string[]): TestMethod[] {
  const methods = new Map<string, { firstCase: string; count: number }>();
  for (const test of tests) {
    const method = test.replace(/(?<=[\w$])[([{].*/s, "");
    const { firstCase, count } = methods.get(method) ?? { firstCase: test, count: 0 };
    methods.set(method, { firstCase, count: count + 1 });
  }
  return [...methods].map(([method, { firstCase, count }]) => {
    const given = firstCase.slice(method.length);
    const name = method.replace(/^[\w.]*\.(?=[A-Z])/, "");
    return { firstCase, label: count > 1 ? `${name} (${count} cases: ${given}, …)` : name + given };
  });
}

export function shortNames(tests: string[]): string {
  const entries = methodsOf(tests).map(({ label }) => label);
  const more = entries.length > MOST_NAMES ? ` and ${entries.length - MOST_NAMES} more` : "";
  return entries.slice(0, MOST_NAMES).join(", ") + more;
}

export function showProblem(problem: unknown): void {
  const message = problem instanceof Error ? problem.message : String(problem);
  void vscode.window.showErrorMessage(`MuTemAPR: ${literal(message)}`, SHOW_LOG).then(async (choice) => {
    if (choice) await vscode.commands.executeCommand("mutemapr.showLog");
  });
}
