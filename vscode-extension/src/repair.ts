import { randomUUID } from "node:crypto";
import * as path from "node:path";
import * as vscode from "vscode";
import {
  CodeActionResolveRequest,
  ExecuteCommandRequest,
  type LanguageClient,
  WorkDoneProgress,
} from "vscode-languageclient/node";
import { literal } from "./messages";
import type { Previews } from "./preview";
import { ANSWER_COMMAND, type Fix, type Refusal, REPAIR_COMMAND, type RepairRequest, type Report } from "./protocol";
import { againRow, type Answer, errorRows, Row, rowsOf } from "./rows";
import type { Server } from "./server";
import type { StatusItem } from "./status";
import type { RepairView } from "./view";

interface Running {
  request: RepairRequest;
  stop: vscode.CancellationTokenSource;
}

/** "Repair Until Tests Pass": from the test run to the applied fix. */
export class Repairs {
  private running: Running | undefined;
  private last: RepairRequest | undefined;
  private shown: Report | undefined;
  private applied: string | undefined;

  constructor(
    private readonly server: Server,
    private readonly status: StatusItem,
    private readonly view: RepairView,
    private readonly previews: Previews,
  ) {}

  /** A second start joins a repair of the same tests, and replaces any other. */
  async start(given: RepairRequest | undefined): Promise<void> {
    if (!vscode.workspace.isTrusted) {
      throw new Error("A repair runs the project's build and tests, so it needs a trusted workspace.");
    }
    const request = given ?? (await currentProject());
    if (!request) return;
    const client = await this.server.running();
    void this.view.reveal();
    if (JSON.stringify(this.running?.request) === JSON.stringify(request) && !this.shown?.changed_since) return;
    this.running?.stop.cancel();
    const own = (this.running = { request, stop: new vscode.CancellationTokenSource() });
    this.last = request;
    this.shown = undefined;
    this.status.show("repairing");
    this.view.show([new Row("Running the tests", "loading~spin")]);
    const outcome = await runWithProgress(client, own).catch((error: unknown) => {
      if (own.stop.token.isCancellationRequested) return "The repair was stopped.";
      return client.isRunning() ? String(error) : "The server has stopped, and the repair with it.";
    });
    if (this.running !== own) return;
    this.running = undefined;
    if (client.isRunning()) this.status.show("ready");
    if (typeof outcome === "string") this.showEnded(outcome);
    else if (outcome.status === "error") this.view.show(errorRows(outcome.message));
    else this.hear(outcome);
  }

  again(timeout?: number): Promise<void> {
    const { uri, tests } = this.last ?? { uri: this.shown?.root };
    return this.start(uri === undefined ? undefined : { uri, tests, timeout });
  }

  /** Of any repair, also one after a save. While the user waits for one, other projects keep out. */
  hear(report: Report): void {
    if (this.shown && report.root !== this.shown.root) {
      if (this.running ?? report.changed_since) return;
      this.last = undefined;
    }
    const isOfEarlierRun = report.is_final && this.running;
    if (report.changed_since && (isOfEarlierRun || report.fixes.some(({ id }) => id === this.applied))) return;
    this.shown = report;
    this.view.show(rowsOf(report), path.basename(vscode.Uri.parse(report.root).fsPath));
    if (report.changed_since) void this.previews.close();
  }

  async preview(fix: Fix): Promise<void> {
    await this.previews.show(await editOf(await this.server.running(), fix));
  }

  /** One edit, so one undo reverts every place. */
  async apply(fix: Fix): Promise<void> {
    const edit = await editOf(await this.server.running(), fix);
    this.running?.stop.cancel();
    this.running = undefined;
    this.status.show("ready");
    this.applied = fix.id;
    await this.previews.close();
    if (!(await vscode.workspace.applyEdit(edit))) throw new Error("The editor could not apply the fix.");
    this.view.show([new Row(`Applied: ${fix.title}`, "check"), againRow()]);
    const [uri, [first] = []] = edit.entries()[0] ?? [];
    if (uri && first) {
      const selection = new vscode.Range(first.range.start, first.range.start);
      await vscode.window.showTextDocument(uri, { selection, preview: false });
    }
  }

  async answer(answer: Answer, addTest: boolean): Promise<void> {
    const params = { command: ANSWER_COMMAND, arguments: [{ ...answer, addTest }] };
    await (await this.server.running()).sendRequest(ExecuteCommandRequest.type, params);
  }

  /** What was found so far stays. */
  private showEnded(why: string): void {
    const rows = this.shown ? rowsOf({ ...this.shown, is_final: true, summary: why }) : [new Row(why, "debug-stop")];
    this.view.show(this.shown?.changed_since ? rows : [...rows.slice(0, 1), againRow(), ...rows.slice(1)]);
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

async function runWithProgress(client: LanguageClient, { request, stop }: Running): Promise<Report | Refusal> {
  const options = { location: vscode.ProgressLocation.Notification, title: "MuTemAPR", cancellable: true };
  return vscode.window.withProgress(options, async (progress, cancellation) => {
    cancellation.onCancellationRequested(() => {
      stop.cancel();
    });
    const workDoneToken = randomUUID();
    const listener = client.onProgress(WorkDoneProgress.type, workDoneToken, ({ message }) => {
      if (message) progress.report({ message: literal(message) });
    });
    try {
      const params = { command: REPAIR_COMMAND, arguments: [request], workDoneToken };
      return (await client.sendRequest(ExecuteCommandRequest.type, params, stop.token)) as Report | Refusal;
    } finally {
      listener.dispose();
    }
  });
}

/** The server refuses once anything that the fix was tested with has changed. */
async function editOf(client: LanguageClient, fix: Fix): Promise<vscode.WorkspaceEdit> {
  const action = await client.sendRequest(CodeActionResolveRequest.type, { title: fix.title, data: { id: fix.id } });
  return client.protocol2CodeConverter.asWorkspaceEdit(action.edit ?? {});
}
