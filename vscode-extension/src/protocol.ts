/** What the server takes and gives on top of LSP. docs/editors.md describes it. */

export const REPAIR_COMMAND = "mutemapr.repair";
export const ANSWER_COMMAND = "mutemapr.answer";
export const REPORT_NOTIFICATION = "mutemapr/report";

export interface RepairRequest {
  uri: string;
  tests?: string[];
  timeout?: number;
}

export interface Place {
  file: string;
  line: number;
}

export interface Fix {
  id: string;
  title: string;
  grade: "likely" | "uncertain" | "workaround" | null;
  confidence: number | null;
  confirmed_by: "jvm" | "build";
  explanation: string | null;
  also_changes: { call: string; before: string; after: string }[];
  tests_passed: number;
  turned_green: string[];
  still_failing: string[];
  warnings: string[];
  edits: Place[];
}

export interface Question {
  call: string;
  answers: { value: string; fixes: number[]; can_be_a_test: boolean }[];
}

export interface Failure {
  test: string;
  exception: string;
  message: string;
  frames: Place[];
}

export interface Report {
  status: "repaired" | "already-passing" | "partial" | "not-repaired";
  root: string;
  summary: string;
  is_final: boolean;
  changed_since: string | null;
  stopped: string | null;
  stats: { seconds: number };
  failures: Failure[];
  suspicious: (Place & { source: string; why: string[] })[];
  causes: { suspicious: number[] }[];
  last_green: string | null;
  culprits: Place[];
  fixes: Fix[];
  questions: Question[];
  flaky_tests: string[];
  not_run: { what: string; why: string }[];
  notes: string[];
}

export interface Refusal {
  status: "error";
  message: string;
}
