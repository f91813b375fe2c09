import * as os from "node:os";
import * as vscode from "vscode";
import { LanguageClient, State } from "vscode-languageclient/node";
import { OwnCopy } from "./install";
import { locateServer } from "./locate";
import { showProblem } from "./messages";
import { REPAIR_COMMAND, type RepairRequest, type Report, REPORT_NOTIFICATION } from "./protocol";
import type { StatusItem } from "./status";

interface Listener {
  onRepairLens(request: RepairRequest): Promise<void>;
  onReport(report: Report): void;
}

/** The life of the server process. */
export class Server {
  private client: LanguageClient | undefined;
  private readonly ownCopy: OwnCopy;
  /** Restarts follow one another, so that two servers never run at once. */
  private lastRestart = Promise.resolve();

  constructor(
    context: vscode.ExtensionContext,
    private readonly log: vscode.LogOutputChannel,
    private readonly status: StatusItem,
    private readonly listener: Listener,
  ) {
    this.ownCopy = new OwnCopy(context, log);
  }

  async running(): Promise<LanguageClient> {
    await this.lastRestart;
    if (!this.client?.isRunning()) throw new Error('The server is not running. Try "MuTemAPR: Restart Server".');
    return this.client;
  }

  restart(): Promise<void> {
    this.lastRestart = this.lastRestart.then(() => this.stop().then(() => this.start())).catch(this.fail);
    return this.lastRestart;
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    // A server that does not answer is killed by the client, which is all that matters here.
    await client?.dispose().catch((error: unknown) => {
      this.log.warn(String(error));
    });
  }

  private async start(): Promise<void> {
    const command = locateServer(this.ownCopy);
    if (!command) {
      this.status.show("stopped");
      // Not awaited: the question may go unanswered, and must not hold up a restart.
      this.ownCopy
        .offer()
        .then((installed) => (installed ? this.restart() : undefined))
        .catch(this.fail);
      return;
    }
    this.log.info(`Starting ${command}`);
    this.client = new LanguageClient(
      "mutemapr",
      "MuTemAPR",
      { command, args: ["serve"], options: { cwd: os.homedir() } },
      {
        documentSelector: ["file", "untitled"].map((scheme) => ({ scheme, language: "java" })),
        outputChannel: this.log,
        initializationOptions: { trusted: vscode.workspace.isTrusted },
        middleware: {
          executeCommand: (command, args, next): unknown =>
            command === REPAIR_COMMAND ? this.listener.onRepairLens(args[0] as RepairRequest) : next(command, args),
        },
      },
    );
    this.client.onDidChangeState(({ newState }) => {
      this.status.show(newState === State.Running ? "ready" : newState === State.Starting ? "starting" : "stopped");
    });
    this.client.onNotification(REPORT_NOTIFICATION, (report: Report) => {
      this.listener.onReport(report);
    });
    await this.client.start();
  }

  private readonly fail = (error: unknown): void => {
    this.log.error(String(error));
    this.status.show("stopped");
    showProblem(error);
  };
}
