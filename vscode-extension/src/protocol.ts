/** What the server takes and gives on top of LSP. docs/editors.md describes it. */

export const REPAIR_COMMAND = "mutemapr.repair";

export interface RepairRequest {
  uri: string;
  tests?: string[];
}

export interface Fix {
  id: string;
  title: string;
  verified: boolean;
  confirmed_by: "jvm" | "build";
  tests_passed: number;
  tests_not_run: number;
  turned_green: string[];
  still_failing: string[];
  warnings: string[];
  edits: { file: string; line: number }[];
}

export type Report =
  | { status: "error"; message: string }
  | {
      status: "repaired" | "already-passing" | "partial" | "not-repaired";
      failing_tests: string[];
      external_tests: string[];
      flaky_tests: string[];
      not_run: { what: string; why: string }[];
      tests_passed: number;
      notes: string[];
      fixes: Fix[];
    };
