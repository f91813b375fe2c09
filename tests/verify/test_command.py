import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.repair.projects import git
from tests.verify.test_verifier import diff

SHOP = Path(__file__).parents[2] / "examples/shop"
CART = "src/main/java/shop/Cart.java", "subtotal > DISCOUNT", "subtotal >= DISCOUNT"
SHIPPING = "src/main/java/shop/Shipping.java", "+ weight *", "+ extraWeight *"


@pytest.fixture
def shop(tmp_path):
    return shutil.copytree(SHOP, tmp_path / "shop", ignore=shutil.ignore_patterns("target"))


def run(folder, *arguments, given=b""):
    command = [sys.executable, "-m", "mutemapr", "verify", "--project", folder, *arguments]
    done = subprocess.run(command, input=given, capture_output=True)
    return done.returncode, done.stdout.decode()


def test_a_test_that_the_pom_excludes_is_named_by_the_builds_own_run(shop):
    exclusion = (
        "pom.xml",
        "<properties>",
        "<properties><surefire.excludes>**/ShippingTest.java</surefire.excludes>",
    )
    code, out = run(shop, "-", given=diff(shop, CART, exclusion))
    assert code == 1
    assert out.startswith("stdin: Not verified: it passes only by changing the tests.\n")
    assert "shop.ShippingTest#heavyParcelPaysForExtraWeight was excluded. As it was, it does not pass" in out
    assert "stdin changes pom.xml, so Maven itself has judged it." in out


def test_a_right_patch_is_verified_and_no_file_changes(shop, tmp_path):
    (patch := tmp_path / "fix.diff").write_bytes(diff(shop, CART, SHIPPING))
    sources = {each: each.read_bytes() for each in shop.glob("src/**/*.java")}
    code, out = run(shop, patch, "--json", "--verify", "affected")
    (fix,) = json.loads(out)["fixes"]
    assert (code, fix["grade"], fix["tests_passed"], fix["broken_tests"], fix["compile_errors"]) == (
        0,
        "likely",
        10,
        [],
        [],
    )
    assert (fix["diff"].encode(), sources) == (
        patch.read_bytes(),
        {each: each.read_bytes() for each in sources},
    )
    code, out = run(shop, tmp_path / "missing.diff", "--json")
    assert (code, json.loads(out)["status"]) == (2, "error")


def test_a_working_tree_that_maven_cannot_compile_gets_a_verdict(shop):
    for command in (["init"], ["add", "."], ["commit", "-m", "First"]):
        git(shop, *command)
    (shop / CART[0]).write_text((shop / CART[0]).read_text().replace("return 0;", "return zero;"))
    code, out = run(shop)
    assert (code, out.splitlines()[0]) == (1, "The working tree: Not verified: it does not build.")
    assert "Cart.java:[39,16] cannot find symbol" in out
