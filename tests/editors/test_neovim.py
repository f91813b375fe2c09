import json
import os
import re
import subprocess
from pathlib import Path

import pytest

from tests.editors.vscode import program
from tests.lsp.client import SERVER

pytestmark = pytest.mark.editor

HERE = Path(__file__).parent


def test_the_documented_set_up_suggests_and_repairs(tmp_path, shop):
    manual = (HERE.parents[1] / "docs" / "editors.md").read_text(encoding="utf-8")
    (init := tmp_path / "init.lua").write_text(re.search(r"```lua\n(.*?)```", manual, re.DOTALL)[1])
    environment = os.environ | {
        "PATH": os.pathsep.join([str(Path(SERVER).parent), *os.get_exec_path()]),
        "XDG_STATE_HOME": str(tmp_path),
    }
    command = [program("nvim"), "--headless", "--clean", "-n", "-u", init, "src/main/java/shop/Cart.java"]
    done = subprocess.run(
        [*command, "-l", HERE / "neovim.lua"],
        cwd=shop,
        env=environment,
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stderr
    seen = json.loads(done.stdout)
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
