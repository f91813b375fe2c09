import { spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import * as readline from "node:readline";
import * as vscode from "vscode";
import { inEnvironment, onPath } from "./executables";

const PYTHONS = ["python3", "python", "py", "python3.14", "python3.13", "python3.12", "python3.11"];
const PYTHON_IS_FIT = "import sys, venv, ensurepip; sys.exit(sys.version_info < (3, 11))";
// Most of it is ONNX Runtime, whose build for these platforms has CUDA support in it.
const DOWNLOAD_MB = process.arch === "x64" && process.platform !== "darwin" ? 300 : 50;

type Step = [program: string, ...args: string[]];

/** The wheel that the extension carries, in a Python environment of its own. */
export class OwnCopy {
  private readonly environment: string;
  /** Written last, so that an interrupted installation does not count. It holds the extension's version. */
  private readonly receipt: string;
  private readonly version: string;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly log: vscode.LogOutputChannel,
  ) {
    this.environment = path.join(context.globalStorageUri.fsPath, "server");
    this.receipt = path.join(this.environment, "installed");
    this.version = (context.extension.packageJSON as { version: string }).version;
  }

  installed(): string | undefined {
    const executable = inEnvironment(this.environment, "mutemapr");
    const isCurrent = fs.existsSync(this.receipt) && fs.readFileSync(this.receipt, "utf8") === this.version;
    return isCurrent && fs.existsSync(executable) ? executable : undefined;
  }

  /** Asks the user, and says whether the server was installed. */
  async offer(): Promise<boolean> {
    const { tool, steps } = await this.plan();
    const question =
      `MuTemAPR needs its server. Install it with ${tool}, in a folder of the extension's own? ` +
      `This downloads about ${DOWNLOAD_MB} MB of Python packages.`;
    if ((await vscode.window.showInformationMessage(question, "Install", "Not Now")) !== "Install") return false;

    const options = { location: vscode.ProgressLocation.Notification, title: "Installing MuTemAPR", cancellable: true };
    return vscode.window.withProgress(options, async (_, cancellation) => {
      const abort = new AbortController();
      cancellation.onCancellationRequested(() => {
        abort.abort();
      });
      await fs.promises.rm(this.environment, { recursive: true, force: true });
      for (const step of steps) {
        if (await this.succeeds(step, abort.signal)) continue;
        if (abort.signal.aborted) return false;
        throw new Error(`${tool} could not install the server. The log has its output.`);
      }
      await fs.promises.writeFile(this.receipt, this.version);
      return true;
    });
  }

  private async plan(): Promise<{ tool: string; steps: Step[] }> {
    const folder = this.context.asAbsolutePath("dist");
    const name = fs.readdirSync(folder).find((file) => file.endsWith(".whl"));
    if (!name) throw new Error("This build of the extension carries no server. Set mutemapr.serverPath.");
    const wheel = path.join(folder, name);
    const ownPython = inEnvironment(this.environment, "python");

    const uv = onPath("uv");
    if (uv) {
      const create: Step = [uv, "venv", "--no-project", "--python", ">=3.11", this.environment];
      return {
        tool: "uv",
        steps: [create, [uv, "pip", "install", "--compile-bytecode", "--python", ownPython, wheel]],
      };
    }
    for (const python of PYTHONS.flatMap((candidate) => onPath(candidate) ?? [])) {
      if (!(await this.succeeds([python, "-I", "-c", PYTHON_IS_FIT]))) continue;
      const create: Step = [python, "-I", "-m", "venv", this.environment];
      return { tool: "Python", steps: [create, [ownPython, "-I", "-m", "pip", "install", wheel]] };
    }
    throw new Error(
      "The server needs uv, or Python 3.11 or later with its venv module, and neither is on PATH. " +
        "Install one of them (uv: https://docs.astral.sh/uv/), then restart VS Code.",
    );
  }

  private async succeeds([program, ...args]: Step, signal?: AbortSignal): Promise<boolean> {
    this.log.info([program, ...args].join(" "));
    // Away from the workspace, whose configuration files uv would read.
    const child = spawn(program, args, { cwd: os.homedir(), signal, stdio: ["ignore", "pipe", "pipe"] });
    for (const input of [child.stdout, child.stderr]) {
      readline.createInterface({ input }).on("line", (line) => {
        this.log.info(line);
      });
    }
    try {
      await once(child, "close");
    } catch (error) {
      this.log.warn(String(error));
    }
    return child.exitCode === 0;
  }
}
