import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.editors.vscode import program
from tests.lsp.client import SERVER
from tests.tools import jdk, missing

HERE = Path(__file__).parent
# On Linux, Neovim reports changes on disk only when told to. VS Code always does.
WATCHING = """vim.lsp.config("*", {
  capabilities = { workspace = { didChangeWatchedFiles = { dynamicRegistration = true } } },
})
"""


def seen_by(script, home, shop, *arguments, set_up=""):
    manual = (HERE.parents[1] / "docs" / "editors.md").read_text(encoding="utf-8")
    (init := home / "init.lua").write_text(set_up + re.search(r"```lua\n(.*?)```", manual, re.DOTALL)[1])
    environment = os.environ | {
        "PATH": os.pathsep.join([str(Path(SERVER).parent), *os.get_exec_path()]),
        "XDG_STATE_HOME": str(home),
    }
    command = [program("nvim"), "--headless", "--clean", "-n", "-u", init, "src/main/java/shop/Cart.java"]
    done = subprocess.run(
        [*command, "-l", HERE / script, *arguments],
        cwd=shop,
        env=environment,
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.mark.editor
def test_the_documented_set_up_suggests_and_repairs(tmp_path, shop):
    seen = seen_by("neovim.lua", tmp_path, shop)
    assert seen["encoding"] == "utf-8"
    assert seen["untested"].endswith("(untested)")
    assert seen["undone"]
    # The example's other bug is named if ShippingTest has run.
    assert re.search(r"\(likely; passes \d+ tests(; 1 still fails)?\)$", seen["verified"])
    assert seen["first"] == "MuTemAPR: The best fix of 1 failing test is graded likely."
    assert re.match(
        r"A likely fix here repairs.*with both 10000.*It also changes", seen["diagnostic"], re.DOTALL
    )
    assert re.fullmatch(r"Add a test: `.*` should give \d+", seen["last"])
    assert re.fullmatch(r"MuTemAPR: These \d+ tests pass\.", seen["status"])


@pytest.mark.slow
def test_a_repair_holds_while_jdt_ls_builds_and_both_offer_quick_fixes(tmp_path, shop):
    """JDT LS is the server inside Red Hat's Java extension."""
    home = os.environ.get("JDTLS_HOME") or missing("Eclipse JDT LS; name it with JDTLS_HOME")
    # JDT LS is kept offline: it resolves no host, and takes the libraries that Maven has fetched.
    (hosts := tmp_path / "hosts").touch()
    subprocess.run([program("mvn"), "--quiet", "test-compile"], cwd=shop, check=True)
    shutil.rmtree(shop / "target")
    jdtls = [sys.executable, Path(home, "bin/jdtls"), "--java-executable", jdk(25) / "bin/java"]
    jdtls += [f"--jvm-arg=-Djdk.net.hosts.file={hosts}"]
    jdtls += ["-data", tmp_path / "data", "-configuration", tmp_path / "configuration"]
    seen = seen_by("beside_jdtls.lua", tmp_path, shop, *jdtls, set_up=WATCHING)

    assert ((shop / ".classpath").exists(), seen["builds_during_the_repair"] > 0) == (True, True)
    reports = seen["reports"]
    # One run, which nothing has outdated.
    assert [each["is_final"] for each in reports] == [False] * (len(reports) - 1) + [True]
    assert not any(each.get("changed_since") for each in reports)
    assert f"{reports[-1]['fixes'][0]['title']} (likely; passes 10 tests)" in seen["actions"]
    assert "Remove 'unused' and all assignments" in seen["actions"]
    assert "subtotal >= DISCOUNT_THRESHOLD" in (shop / "src/main/java/shop/Cart.java").read_text()
    assert "+ extraWeight *" in (shop / "src/main/java/shop/Shipping.java").read_text()
