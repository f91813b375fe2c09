"""Real VS Code with the packaged extension: code-server, shown in Chromium."""

import json
import os
import re
import shutil
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
from playwright.sync_api import expect, sync_playwright

from tests.lsp.client import PATIENCE

VSIX = Path(__file__).parents[2] / "vscode-extension" / "mutemapr.vsix"
_SETTINGS = {
    "workbench.startupEditor": "none",
    "workbench.colorTheme": "Dark Modern",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "chat.disableAIFeatures": True,
    "editor.minimap.enabled": False,
    "files.autoSave": "off",
    "files.refactoring.autoSave": False,
    "git.enabled": False,
    "extensions.ignoreRecommendations": True,
    "security.workspace.trust.startupPrompt": "never",
    "telemetry.telemetryLevel": "off",
    "mutemapr.repair.timeout": PATIENCE,
}
_BROWSER_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


def program(name):
    found = shutil.which(name)
    assert found, f"{name} is not on PATH; docs/architecture.md says how to install it"
    return Path(found)


class Window:
    def __init__(self, page):
        self.page = page
        self.status = page.locator(".statusbar-item", has_text=re.compile(r"^\s*MuTemAPR\s*$"))
        self.list = page.locator(".quick-input-widget")
        self.code = page.locator(".editor-instance .monaco-editor .view-lines").last

    def wait_until_ready(self):
        expect(self.status.locator(".codicon-wrench")).to_be_visible()

    def notification(self, text):
        return self.page.locator(".notification-list-item", has_text=text)

    def row(self, text):
        """In the view of the repair."""
        return self.page.locator(".part.panel .monaco-list-row", has_text=text).first

    def cut_off_rows(self):
        labels = self.page.locator(".part.panel .monaco-list-row .monaco-icon-label-container")
        widths = labels.evaluate_all("all => all.map(e => [e.textContent, e.scrollWidth, e.clientWidth])")
        assert widths
        return [text for text, needed, given in widths if needed > given]

    def press(self, text, button):
        self.row(text).hover()
        self.row(text).get_by_role("button", name=button).click()

    def lens(self, title="Repair until these tests pass"):
        return self.page.locator(".codelens-decoration a", has_text=title)

    def wait_for_repair(self):
        expect(self.row(re.compile("The best fix|No (real )?fix|pass(es)?\\.|Flaky"))).to_be_visible()
        self.wait_until_ready()

    def run(self, command):
        self.page.keyboard.press("F1")
        self.list.locator("input").fill(f">{command}")
        self.list.locator(".monaco-list-row", has_text=command).first.click()

    def open(self, name, line=1):
        """Tries again if need be: on a busy machine, the click can hit the list before it is filtered."""
        for _ in range(5):
            self.page.locator(".command-center-center").click()
            self.list.locator("input").fill(f"{name}:{line}")
            self.list.locator(".monaco-list-row", has_text=name).first.click()
            with suppress(AssertionError):
                # A child, and so no part of a diff.
                editor = self.page.locator(f".editor-instance > .monaco-editor[data-uri$='/{name}']")
                expect(editor).to_be_visible(timeout=10_000)
                expect(self.page.locator(".statusbar")).to_contain_text(f"Ln {line},", timeout=10_000)
                return
        raise AssertionError(f"{name} does not open at line {line}")

    def line(self, text):
        return self.code.locator(".view-line", has_text=text)

    def quick_fixes(self, text):
        """Asks again if need be: VS Code gives up on a slow answer when the cursor has only just moved."""
        actions = self.page.locator(".action-widget .monaco-list-row.action")
        nothing = self.page.locator(".monaco-editor-overlaymessage")
        self.line(text).click()
        for _ in range(10):
            self.page.keyboard.press("Control+.")
            expect(actions.or_(nothing).first).to_be_visible()
            if actions.count():
                break
            self.page.keyboard.press("Escape")
            expect(nothing).to_have_count(0)
        return actions

    def screenshot(self, name):
        if folder := os.environ.get("MUTEMAPR_SCREENSHOTS"):
            self.page.mouse.move(0, 0)  # or it brings up a tooltip
            self.page.screenshot(path=Path(folder) / f"{name}.png")


@contextmanager
def vscode(home, folder, path, trusted=True, settings=None):
    """Shows a folder or a workspace. The editor keeps its state in `home`, and has `path` as PATH."""
    assert VSIX.exists(), "run `make vsix` first"
    (home / "User").mkdir(parents=True)
    (home / "User" / "settings.json").write_text(json.dumps(_SETTINGS | (settings or {})))
    launcher = program("code-server")
    command = [launcher, "--config", home / "config.yaml", "--user-data-dir", home]
    command += ["--extensions-dir", home / "extensions"]
    # code-server takes `node` from PATH, and under an older one than its own it activates no extension.
    (home / "bin").mkdir()
    if (node := launcher.with_name("node")).exists():
        (home / "bin" / "node").symlink_to(node)
    environment = os.environ | {
        "PATH": os.pathsep.join(map(str, [home / "bin", *path])),
        "EXTENSIONS_GALLERY": "{}",
        # Keeps it from taking PATH from a login shell.
        "VSCODE_CLI": "1",
    }
    subprocess.run([*command, "--install-extension", VSIX], env=environment, check=True)

    command += ["--bind-addr", "127.0.0.1:0", "--auth", "none"]
    command += ["--disable-telemetry", "--disable-update-check", "--disable-proxy"]
    command += ["--disable-workspace-trust"] if trusted else []
    with _serving(command, environment) as address, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program("chromium"), args=_BROWSER_FLAGS)
        page = browser.new_page(viewport={"width": 1400, "height": 1000})
        page.set_default_timeout(PATIENCE * 1000)
        expect.set_options(timeout=PATIENCE * 1000)
        window = Window(page)
        try:
            page.goto(f"{address}?{'folder' if folder.is_dir() else 'workspace'}={folder}")
            expect(page.get_by_role("treeitem").first).to_be_visible()
            yield window
        except BaseException:
            window.screenshot("failure")
            raise
        finally:
            browser.close()


@contextmanager
def _serving(command, environment):
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as server:
        try:
            announced = (re.search(r"listening on (http://\S+)", line) for line in server.stdout)
            yield next(filter(None, announced))[1]
        finally:
            parent = psutil.Process(server.pid)
            for process in [parent, *parent.children(recursive=True)]:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
