import * as fs from "node:fs";
import * as path from "node:path";

const SUFFIX = process.platform === "win32" ? ".exe" : "";

export function isExecutable(file: string): boolean {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return fs.statSync(file).isFile();
  } catch {
    return false;
  }
}

/** Relative entries of PATH are skipped, since they could lead into an untrusted workspace. */
export function onPath(name: string): string | undefined {
  return (process.env.PATH ?? "")
    .split(path.delimiter)
    .filter((folder) => path.isAbsolute(folder))
    .map((folder) => path.join(folder, name + SUFFIX))
    .find(isExecutable);
}

export function inEnvironment(environment: string, name: string): string {
  return path.join(environment, process.platform === "win32" ? "Scripts" : "bin", name + SUFFIX);
}
