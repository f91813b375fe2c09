import * as path from "node:path";
import * as vscode from "vscode";
import { CodeActionResolveRequest, type LanguageClient } from "vscode-languageclient/node";
import { counted, literal, shortNames, showProblem } from "./messages";
import type { Previews } from "./preview";
import type { Fix } from "./protocol";

/** Lists the fixes, with a diff of the highlighted one behind the list. */
export async function chooseFix(client: LanguageClient, previews: Previews, fixes: Fix[]): Promise<Fix | undefined> {
  const list = vscode.window.createQuickPick<ReturnType<typeof itemFor>>();
  list.title = "MuTemAPR: Repair Until Tests Pass";
  list.placeholder = "Arrow keys preview a fix, Enter applies it";
  list.ignoreFocusOut = true;
  // In turn, so that the last diff to open is that of the highlighted fix.
  let previewing = Promise.resolve();
  list.onDidChangeActive(([item]) => {
    if (!item) return;
    previewing = previewing.then(async () => previews.show(await editOf(client, item.fix))).catch(showProblem);
  });
  const chosen = await new Promise<Fix | undefined>((resolve) => {
    list.onDidAccept(() => {
      resolve(list.selectedItems[0]?.fix);
    });
    list.onDidHide(() => {
      resolve(undefined);
    });
    list.items = fixes.map(itemFor);
    list.show();
  });
  list.dispose();
  await previewing;
  await previews.close();
  return chosen;
}

/** One edit, so one undo reverts every place. */
export async function applyFix(client: LanguageClient, fix: Fix): Promise<void> {
  const edit = await editOf(client, fix);
  if (!(await vscode.workspace.applyEdit(edit))) throw new Error("The editor could not apply the fix.");
  const [uri, [first] = []] = edit.entries()[0] ?? [];
  if (uri && first) {
    await vscode.window.showTextDocument(uri, { selection: new vscode.Range(first.range.start, first.range.start) });
  }
}

/** The server refuses once anything that the fix was tested with has changed. */
async function editOf(client: LanguageClient, fix: Fix): Promise<vscode.WorkspaceEdit> {
  const action = await client.sendRequest(CodeActionResolveRequest.type, { title: fix.title, data: { id: fix.id } });
  return client.protocol2CodeConverter.asWorkspaceEdit(action.edit ?? {});
}

function itemFor(fix: Fix): vscode.QuickPickItem & { fix: Fix } {
  const places = fix.edits.map(({ file, line }) => `${path.basename(file)}:${line}`);
  const failing = fix.still_failing.length > 0;
  const proof = [
    fix.verified ? `Passes ${counted(fix.tests_passed, "test")}` : "Partial",
    ...(fix.confirmed_by === "build" ? ["confirmed by the build"] : []),
    ...(fix.tests_not_run ? [`${fix.tests_not_run} not run`] : []),
  ];
  const detail = [
    proof.join(", "),
    ...(failing ? [`Still failing: ${shortNames(fix.still_failing)}`] : []),
    ...fix.warnings,
    `Turns green: ${shortNames(fix.turned_green)}`,
  ];
  return {
    fix,
    label: `$(${failing ? "warning" : "pass"}) ${literal(fix.title)}`,
    description: literal([...new Set(places)].join(", ")),
    detail: literal(detail.join(" · ")),
  };
}
