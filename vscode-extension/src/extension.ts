import * as vscode from "vscode";
import { Previews } from "./preview";
import { repair } from "./repair";
import { Server } from "./server";
import { StatusItem } from "./status";

let server: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("MuTemAPR", { log: true });
  const status = new StatusItem();
  const previews = new Previews();
  const started: Server = new Server(context, log, status, (request) => repair(started, status, previews, request));
  server = started;
  context.subscriptions.push(
    log,
    status,
    previews,
    vscode.commands.registerCommand("mutemapr.repairUntilTestsPass", (uri: unknown) =>
      repair(started, status, previews, uri instanceof vscode.Uri ? { uri: uri.toString() } : undefined),
    ),
    vscode.commands.registerCommand("mutemapr.restart", () => started.restart()),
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
