import * as vscode from "vscode";
import { type Row, wrapped } from "./rows";

const ID = "mutemapr.repairView";

/** The latest repair, in the panel. */
export class RepairView implements vscode.TreeDataProvider<Row>, vscode.Disposable {
  private rows: Row[] = [];
  private generation = 0;
  private readonly changed = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly view = vscode.window.createTreeView(ID, { treeDataProvider: this });

  show(rows: Row[], project?: string): void {
    this.rows = wrapped(rows);
    // New ids, or a row would stay folded as the one that was in its place.
    this.generation++;
    const identify = (own: Row[], prefix: string) => {
      own.forEach((row, at) => {
        identify(row.children, (row.id = `${prefix}.${at}`));
      });
    };
    identify(this.rows, String(this.generation));
    this.view.description = project;
    this.changed.fire(undefined);
  }

  /** The keyboard stays where it is. */
  async reveal(): Promise<void> {
    await vscode.commands.executeCommand(`${ID}.open`, { preserveFocus: true });
  }

  getTreeItem(row: Row): Row {
    return row;
  }

  getChildren(row?: Row): Row[] {
    return row ? row.children : this.rows;
  }

  dispose(): void {
    this.view.dispose();
    this.changed.dispose();
  }
}
