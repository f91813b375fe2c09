import * as path from "node:path";
import * as vscode from "vscode";

const SCHEME = "mutemapr-preview";
const TITLE = "Proposed fix";

/** Diffs of the real files against edits that have not been applied. */
export class Previews implements vscode.Disposable {
  private readonly texts = new Map<string, string>();
  private shown = 0;
  private readonly provider = vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    provideTextDocumentContent: (uri) => this.texts.get(uri.query),
  });

  async show(edit: vscode.WorkspaceEdit): Promise<void> {
    await this.close();
    const files = await Promise.all(
      edit.entries().map(async ([uri, edits]) => {
        const query = String(this.shown++);
        this.texts.set(query, edited(await vscode.workspace.openTextDocument(uri), edits));
        return { uri, after: uri.with({ scheme: SCHEME, query }), selection: edits[0]?.range };
      }),
    );
    const title = `${TITLE}: ${files.map(({ uri }) => path.basename(uri.fsPath)).join(", ")}`;
    const [first, second] = files;
    if (first && !second) {
      // A preview tab would take the place of one that the user has opened with a single click.
      const options = { preview: false, preserveFocus: true, selection: first.selection };
      await vscode.commands.executeCommand("vscode.diff", first.uri, first.after, title, options);
    } else {
      await vscode.commands.executeCommand("workbench.action.keepEditor");
      await vscode.commands.executeCommand(
        "vscode.changes",
        title,
        files.map(({ uri, after }) => [uri, uri, after]),
      );
    }
  }

  async close(): Promise<void> {
    const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
    await vscode.window.tabGroups.close(tabs.filter(({ label }) => label.startsWith(`${TITLE}: `)));
    this.texts.clear();
  }

  dispose(): void {
    this.provider.dispose();
  }
}

/** The server sends a file's edits in order. */
function edited(document: vscode.TextDocument, edits: vscode.TextEdit[]): string {
  return edits.reduceRight(
    (text, { range, newText }) =>
      text.slice(0, document.offsetAt(range.start)) + newText + text.slice(document.offsetAt(range.end)),
    document.getText(),
  );
}
