import * as os from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";
import { isExecutable, onPath } from "./executables";
import type { OwnCopy } from "./install";

/** The server's executable: the setting, then PATH, then the extension's own copy if it is installed. */
export function locateServer(ownCopy: OwnCopy): string | undefined {
  const setting = vscode.workspace.getConfiguration("mutemapr").get("serverPath", "").trim();
  if (!setting) return onPath("mutemapr") ?? ownCopy.installed();

  const given = setting.replace(/^~(?=[/\\])/, () => os.homedir());
  // An untrusted workspace's own value never gets here, but a user's relative path would lead into it.
  const folder = vscode.workspace.isTrusted ? vscode.workspace.workspaceFolders?.[0] : undefined;
  const file = folder ? path.resolve(folder.uri.fsPath, given) : given;
  if (!path.isAbsolute(file)) throw new Error("mutemapr.serverPath must be absolute outside a trusted workspace.");
  if (!isExecutable(file)) throw new Error(`mutemapr.serverPath names ${file}, which is not an executable file.`);
  return file;
}
