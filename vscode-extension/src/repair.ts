import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import { ExecuteCommandRequest, type LanguageClient, WorkDoneProgress } from "vscode-languageclient/node";
import { applyFix, chooseFix } from "./fixes";
import { counted, literal, SHOW_LOG, shortNames, showProblem, withLog } from "./messages";
import type { Previews } from "./preview";
import { REPAIR_COMMAND, type RepairRequest, type Report } from "./protocol";
import type { Server } from "./server";
import type { StatusItem } from "./status";

/** "Repair Until Tests Pass": from the test run to the applied fix. */
export async function repair(
  server: Server,
  status: StatusItem,
  previews: Previews,
  given: RepairRequest | undefined,
): Promise<void> {
  try {
    if (!vscode.workspace.isTrusted) {
      throw new Error("A repair runs the project's build and tests, so it needs a trusted workspace.");
    }
    const request = given ?? (await currentProject());
    if (!request) return;
    const client = await server.running();
    status.show("repairing");
    const report = await runWithProgress(client, request).finally(() => {
      status.show(client.isRunning() ? "ready" : "stopped");
    });
    if (report) await present(client, previews, report);
  } catch (error) {
    showProblem(error);
  }
}

async function currentProject(): Promise<RepairRequest | undefined> {
  const active = vscode.window.activeTextEditor?.document.uri;
  if (active?.scheme === "file") return { uri: active.toString() };
  const folders = vscode.workspace.workspaceFolders ?? [];
  if (folders.length === 0) throw new Error("Open a file or the folder of the project to repair.");
  const folder = folders.length === 1 ? folders[0] : await vscode.window.showWorkspaceFolderPick();
  return folder && { uri: folder.uri.toString() };
}

/** Undefined if the user cancels. */
async function runWithProgress(client: LanguageClient, request: RepairRequest): Promise<Report | undefined> {
  const options = { location: vscode.ProgressLocation.Notification, title: "MuTemAPR", cancellable: true };
  return vscode.window.withProgress(options, async (progress, cancellation) => {
    const workDoneToken = randomUUID();
    const listener = client.onProgress(WorkDoneProgress.type, workDoneToken, ({ message }) => {
      if (message) progress.report({ message: literal(message) });
    });
    try {
      const params = { command: REPAIR_COMMAND, arguments: [request], workDoneToken };
      return (await client.sendRequest(ExecuteCommandRequest.type, params, cancellation)) as Report;
    } catch (error) {
      if (cancellation.isCancellationRequested) return undefined;
      throw error;
    } finally {
      listener.dispose();
    }
  });
}

async function present(client: LanguageClient, previews: Previews, report: Report): Promise<void> {
  if (report.status === "error") throw new Error(report.message);
  if (report.notes.length > 0) {
    const external = report.external_tests.length > 0 ? [`External tests: ${report.external_tests.join(", ")}`] : [];
    void vscode.window.showWarningMessage(`MuTemAPR: ${literal([...report.notes, ...external].join(" "))}`);
  }
  for (const { what, why } of report.not_run) client.outputChannel.appendLine(`Not run: ${what}: ${why}`);
  if (report.flaky_tests.length > 0) {
    const names = literal(shortNames(report.flaky_tests));
    void vscode.window.showWarningMessage(`MuTemAPR: Flaky, so set aside: ${names}. Each both passed and failed.`);
  }
  if (report.failing_tests.length === 0) {
    if (report.flaky_tests.length === 0) showPassing(report);
  } else if (report.fixes.length === 0) {
    void vscode.window.showWarningMessage(
      `MuTemAPR: No fix was found for ${counted(report.failing_tests.length, "failing test")}. ` +
        "The Problems view has the most suspicious lines.",
    );
  } else {
    const fix = await chooseFix(client, previews, report.fixes);
    if (fix) await applyFix(client, fix);
  }
}

/** No test failed, which says nothing of those that did not run. */
function showPassing(report: Exclude<Report, { status: "error" }>): void {
  const [first] = report.not_run;
  if (!first) {
    void vscode.window.showInformationMessage("MuTemAPR: The tests already pass.");
    return;
  }
  const verdict = report.status === "already-passing" ? `${counted(report.tests_passed, "test")} passed.` : "No verdict.";
  const more = report.not_run.length > 1 ? ` The log names ${report.not_run.length - 1} more.` : "";
  const message = `MuTemAPR: ${verdict} Not run: ${literal(`${first.what}: ${first.why}`)}.${more}`;
  withLog(vscode.window.showInformationMessage(message, SHOW_LOG));
}
