import * as path from "node:path";
import * as vscode from "vscode";
import { counted, methodsOf, shortNames } from "./messages";
import type { Fix, Place, Question, Report } from "./protocol";

const SUSPECTS_OF_A_CAUSE = 3;
const MOST_FAILURES = 5;
// A view is not told its width. This many characters fit the panel on a laptop.
const LINE = /\S(?:.{0,99}(?=\s|$)|.{99})/gu;
// A search that found nothing may go on for this many times as long.
const LONGER = 4;
const GRADES = {
  likely: { word: "Likely", icon: "pass-filled", colour: "testing.iconPassed" },
  uncertain: { word: "Uncertain", icon: "question", colour: "list.warningForeground" },
  workaround: { word: "Workaround", icon: "warning", colour: "testing.iconFailed" },
  partial: { word: "Partial", icon: "circle-large-outline", colour: "list.warningForeground" },
};

export interface Answer {
  uri: string;
  call: string;
  value: string;
}

/** Labels and tooltips are plain text, so the user's code and values stay so. */
export class Row extends vscode.TreeItem {
  children: Row[] = [];
  fix?: Fix;
  answer?: Answer;

  constructor(
    readonly text: string,
    icon?: string,
    description?: string,
  ) {
    super(text);
    this.description = description;
    this.tooltip = description ? `${text}\n${description}` : text;
    if (icon) this.iconPath = new vscode.ThemeIcon(icon);
  }

  holding(children: Row[], isOpen: boolean): this {
    const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
    this.children = children;
    this.collapsibleState = children.length === 0 ? None : isOpen ? Expanded : Collapsed;
    return this;
  }

  running(command: string, ...args: unknown[]): this {
    this.command = { title: "", command, arguments: args };
    return this;
  }

  opening(file: vscode.Uri, line: number): this {
    return this.running("vscode.open", file, { selection: new vscode.Range(line - 1, 0, line - 1, 0) });
  }
}

/** A tree cuts a long label off, so it goes on in further rows: below a leaf, or as a parent's first children. */
export function wrapped(rows: Row[]): Row[] {
  return rows.flatMap((row) => {
    const [first = "", ...lines] = row.text.match(LINE) ?? [];
    const rest = lines.map((line) =>
      Object.assign(new Row(line, row.iconPath && "blank"), { tooltip: row.tooltip, command: row.command }),
    );
    row.label = first;
    if (row.children.length === 0) return [row, ...rest];
    if (rest.length > 0) row.label += " …";
    row.children = [...rest, ...wrapped(row.children)];
    return row;
  });
}

/** Without a real fix, the diagnosis comes first. */
export function rowsOf(report: Report): Row[] {
  const hasRealFix = report.fixes.some(({ grade }) => grade === "likely" || grade === "uncertain");
  const fixes = report.changed_since
    ? []
    : [
        ...report.fixes.map((fix, at) => fixRow(fix, at, at === 0 && hasRealFix)),
        ...report.questions.map((question) => questionRow(question, report)),
      ];
  const diagnosis = diagnosisRows(report, !hasRealFix || Boolean(report.changed_since));
  const notRun = report.not_run.map(({ what, why }) => new Row(`${shortNames([what])}: ${why}`));
  return [
    ...headRows(report, hasRealFix),
    ...report.culprits.map((culprit) =>
      placed(
        new Row(`The tests passed at ${report.last_green ?? ""}, before this change`, "git-commit"),
        culprit,
        report,
      ),
    ),
    ...(hasRealFix ? [...fixes, ...diagnosis] : [...diagnosis, ...fixes]),
    ...report.notes.map((note) => new Row(note, "info")),
    ...(report.failures.length > 0 ? report.flaky_tests : []).map(
      (test) => new Row(`Flaky, so set aside: ${shortNames([test])}`, "info"),
    ),
    ...(notRun.length > 0 ? [new Row(`Not run: ${notRun.length}`, "circle-slash").holding(notRun, false)] : []),
  ];
}

/** The compiler's errors lead to their lines. */
export function errorRows(message: string): Row[] {
  const [first = "", ...rest] = message.split("\n").filter((line) => line.trim());
  const details = rest.map((line) => {
    const [, file, number, text] = /^\s*(.+\.java):\[?(\d+)(?:,\d+\]|:) (.*)/.exec(line) ?? [];
    if (!(file && number && text)) return new Row(line.trim());
    return new Row(text, undefined, `${path.basename(file)}:${number}`).opening(vscode.Uri.file(file), Number(number));
  });
  return [new Row(first, "error").holding(details, true), againRow()];
}

export function againRow(): Row {
  return new Row("Repair again", "refresh").running("mutemapr.repairAgain");
}

function headRows(report: Report, hasRealFix: boolean): Row[] {
  const icon = !report.is_final ? "loading~spin" : report.status === "already-passing" ? "pass" : "beaker";
  if (report.changed_since && report.failures.length > 0) {
    const loss = report.fixes.length > 0 ? ", so its fixes are dropped" : "";
    const head = new Row(`${report.changed_since} has changed since this repair began${loss}.`, "history");
    return report.is_final ? [head, againRow()] : [head];
  }
  if (report.changed_since)
    return [new Row(`${report.changed_since} has changed since the tests ran.`, "history"), againRow()];
  const seconds = Math.ceil(report.stats.seconds) * LONGER;
  const longer = new Row(`Search again, for ${seconds} seconds`, "refresh").running("mutemapr.repairAgain", seconds);
  return [new Row(report.summary, icon), ...(report.stopped === "timeout" && !hasRealFix ? [longer] : [])];
}

function fixRow(fix: Fix, at: number, isOpen: boolean): Row {
  const { word, icon, colour } = GRADES[fix.grade ?? "partial"];
  const chance = fix.confidence === null ? "" : ` (${Math.min(99, Math.max(1, Math.round(100 * fix.confidence)))}%)`;
  const places = [...new Set(fix.edits.map(({ file, line }) => `${path.basename(file)}:${line}`))];
  const by = fix.confirmed_by === "build" ? " in your own build" : "";
  const row = new Row(`${at + 1}. ${word}${chance}: ${fix.title}`);
  const preview = (child: Row) => child.running("mutemapr.previewFix", row);
  Object.assign(row, { fix, contextValue: "fix", iconPath: new vscode.ThemeIcon(icon, new vscode.ThemeColor(colour)) });
  const children = [
    preview(new Row(`Changes ${places.join(", ")}`, "diff")),
    new Row(`Passes ${counted(fix.tests_passed, "test")}${by}. Turns green: ${shortNames(fix.turned_green)}`, "check"),
    ...(fix.still_failing.length > 0 ? [new Row(`Still failing: ${shortNames(fix.still_failing)}`, "error")] : []),
    ...fix.warnings.map((warning) => new Row(warning, "warning")),
    ...(fix.explanation ? [new Row(fix.explanation, "lightbulb")] : []),
    ...fix.also_changes.map(
      ({ call, before, after }) => new Row(`Also changes ${call}: ${before} → ${after}`, "arrow-swap"),
    ),
  ];
  return preview(row).holding(children, isOpen);
}

function questionRow({ call, answers }: Question, report: Report): Row {
  const rows = answers.map(({ value, fixes, can_be_a_test }) => {
    const row = new Row(value, "arrow-right", `keeps fix ${fixes.map((at) => at + 1).join(", ")}`);
    Object.assign(row, { answer: { uri: report.root, call, value }, contextValue: can_be_a_test ? "answer" : "" });
    return row.running("mutemapr.chooseAnswer", row);
  });
  return new Row(`What should ${call} give?`, "comment-discussion").holding(rows, true);
}

function diagnosisRows(report: Report, isOpen: boolean): Row[] {
  const methods = methodsOf(report.failures.map(({ test }) => test)).slice(0, MOST_FAILURES);
  const failures = methods.flatMap(({ firstCase, label }) => {
    const failure = report.failures.find(({ test }) => test === firstCase);
    if (!failure) return [];
    const row = new Row(`${label} fails: ${failure.message.replace(/\s+/g, " ") || failure.exception}`, "error");
    return failure.frames[0] ? placed(row, failure.frames[0], report) : row;
  });
  const suspects = report.causes
    .flatMap((cause) => cause.suspicious.slice(0, SUSPECTS_OF_A_CAUSE))
    .flatMap((at) => report.suspicious.slice(at, at + 1))
    .map((suspect, at) =>
      placed(new Row(suspect.source, "search"), suspect, report).holding(
        suspect.why.map((reason) => new Row(reason)),
        at === 0,
      ),
    );
  return failures.length > 0
    ? [new Row("Why the tests fail", "debug").holding([...failures, ...suspects], isOpen)]
    : [];
}

function placed(row: Row, { file, line }: Place, report: Report): Row {
  row.description = `${path.basename(file)}:${line}`;
  return row.opening(vscode.Uri.joinPath(vscode.Uri.parse(report.root), file), line);
}
