import * as path from "node:path";
import * as vscode from "vscode";

const SCHEME = "mutemapr-preview";
const CONTEXT_LINES = 3;
// The list of fixes covers about this many. VS Code does not always scroll to a change further down.
const LINES_BEHIND_LIST = 13;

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
      edit.entries().map(async ([uri, edits], index) => {
        const document = await vscode.workspace.openTextDocument(uri);
        return excerpt(document, edits, index === 0, index === edit.size - 1);
      }),
    );
    const [before, after] = (["before", "after"] as const).map((side) =>
      this.publish(files.map((file) => file[side]).join("")),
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

/** Leaves out what lies far from the changes, so that they are in view. */
function excerpt(document: vscode.TextDocument, edits: vscode.TextEdit[], isFirst: boolean, isLast: boolean) {
  const lines = edits.flatMap(({ range }) => [range.start.line, range.end.line]);
  const from = Math.max(Math.min(...lines) - CONTEXT_LINES - (isFirst ? LINES_BEHIND_LIST : 0), 0);
  const to = isLast ? document.lineCount : Math.max(...lines) + CONTEXT_LINES + 1;
  const start = document.offsetAt(new vscode.Position(from, 0));
  const rest = document.getText().length - document.offsetAt(new vscode.Position(to, 0));
  const name = path.basename(document.uri.fsPath);
  const heading = `${isFirst ? "" : "\n"}// ${name}, from line ${from + 1}\n`;
  const cut = (text: string) => heading + text.slice(start, text.length - rest);
  return { name, before: cut(document.getText()), after: cut(edited(document, edits)) };
}

/** The server sends a file's edits in order. */
function edited(document: vscode.TextDocument, edits: vscode.TextEdit[]): string {
  return edits.reduceRight(
    (text, { range, newText }) =>
      text.slice(0, document.offsetAt(range.start)) + newText + text.slice(document.offsetAt(range.end)),
    document.getText(),
  );
}
