import * as path from "node:path";
import * as vscode from "vscode";

const SCHEME = "mutemapr-preview";

/** Read-only diffs of edits that have not been applied. */
export class Previews implements vscode.Disposable {
  private readonly texts = new Map<string, string>();
  private shown = 0;
  private readonly provider = vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    provideTextDocumentContent: (uri) => this.texts.get(uri.query),
  });

  /** The files of an edit follow one another in one diff, so that the keyboard can stay in the list of fixes. */
  async show(edit: vscode.WorkspaceEdit): Promise<void> {
    const files = await Promise.all(
      edit.entries().map(async ([uri, edits]) => {
        const document = await vscode.workspace.openTextDocument(uri);
        return { name: path.basename(uri.fsPath), before: document.getText(), after: edited(document, edits) };
      }),
    );
    const [before, after] = (["before", "after"] as const).map((side) =>
      this.publish(files.map((file) => (files.length > 1 ? `// ${file.name}\n` : "") + file[side]).join("\n")),
    );
    const title = `${files.map((file) => file.name).join(", ")} (proposed fix)`;
    await vscode.commands.executeCommand("vscode.diff", before, after, title, { preview: true, preserveFocus: true });
  }

  async close(): Promise<void> {
    const tabs = vscode.window.tabGroups.all
      .flatMap((group) => group.tabs)
      .filter(({ input }) => input instanceof vscode.TabInputTextDiff && input.modified.scheme === SCHEME);
    await vscode.window.tabGroups.close(tabs);
    this.texts.clear();
  }

  dispose(): void {
    this.provider.dispose();
  }

  private publish(text: string): vscode.Uri {
    const query = String(this.shown++);
    this.texts.set(query, text);
    return vscode.Uri.from({ scheme: SCHEME, path: "/Fix.java", query });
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
