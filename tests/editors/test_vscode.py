import json
import os
import re
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.editors.vscode import program, vscode
from tests.lsp.client import SERVER

pytestmark = pytest.mark.editor

BUGGY, FIXED = "subtotal > DISCOUNT_THRESHOLD", "subtotal >= DISCOUNT_THRESHOLD"
WITH_SERVER = [Path(SERVER).parent, *os.get_exec_path()]


def test_from_the_light_bulb_to_a_repair_and_back(tmp_path, shop):
    with vscode(tmp_path / "home", shop, WITH_SERVER) as window:
        window.open("Cart.java", 30)
        page = window.page
        window.wait_until_ready()

        actions = window.quick_fixes(BUGGY)
        expect(actions.filter(has_text="(untested)")).to_have_count(5)
        page.keyboard.press("Enter")
        expect(page.locator(".tab.dirty")).to_have_count(1)
        page.keyboard.press("Control+z")
        expect(page.locator(".tab.dirty")).to_have_count(0)

        window.open("CartTest.java")
        window.lens().dblclick()
        expect(window.notification("MuTemAPR").get_by_role("button", name="Cancel")).to_have_count(1)
        expect(window.row("discountAtThreshold fails: expected: <1000> but was: <0>")).to_be_visible()
        window.wait_for_repair()
        expect(window.row("Turns green: CartTest#discountAtThreshold")).to_be_visible()
        expect(window.row("Still failing: ShippingTest#heavyParcel")).to_be_visible()
        expect(window.row("expected 1000.")).to_be_visible()  # where the explanation ends
        assert window.cut_off_rows() == []
        window.row("1. Likely").click()
        changed = page.locator(
            ".monaco-diff-editor .editor.modified .margin-view-overlays > div:has(.insert-sign)"
        )
        expect(changed.locator(".line-numbers")).to_have_text("36")
        expect(page.locator(".tab", has_text="CartTest.java")).to_be_visible()
        window.screenshot("repair")
        window.press("1. Likely", "Apply This Fix")
        expect(page.locator(".monaco-diff-editor")).to_have_count(0)
        expect(window.line(FIXED)).to_be_visible()
        expect(window.row("Applied: ")).to_be_visible()
        page.keyboard.press("Control+z")
        expect(page.locator(".tab.dirty")).to_have_count(0)

        window.run("MuTemAPR: Repair Until Tests Pass")
        expect(window.row("The best fix of 2 failing tests")).to_be_visible()
        window.row(re.compile(r"Changes Cart\.java:36, Shipping\.java:19")).click()
        expect(page.locator(".multiDiffEditor .multiDiffEntry:visible")).to_have_count(2)
        window.open("Cart.java", 30)
        window.line(BUGGY).click()
        page.locator(".codicon-lightbulb-autofix, .codicon-gutter-lightbulb-auto-fix").click()
        expect(actions.first).to_contain_text(re.compile(r"\(likely; passes \d+ tests\)"))
        window.screenshot("quick-fix")
        page.keyboard.press("Enter")
        expect(page.locator(".tab.dirty")).to_have_count(2)
        page.keyboard.press("Control+z")
        expect(page.locator(".tab.dirty")).to_have_count(0)


def test_each_ending_is_told_with_a_next_step(tmp_path, shop):
    tests = shop / "src/test/java/shop"
    (tests / "CoinTest.java").write_text("""package shop;
        class CoinTest { @org.junit.jupiter.api.Test void everyOtherRun() throws Exception {
            var mark = new java.io.File(System.getProperty("java.io.tmpdir"), "mark");
            org.junit.jupiter.api.Assertions.assertFalse(!mark.delete() && mark.createNewFile());
        } }""")
    with vscode(tmp_path / "home", shop, WITH_SERVER) as window:
        page = window.page
        window.open("CoinTest.java")
        window.wait_until_ready()
        window.lens().click()
        expect(window.row("Flaky: CoinTest#everyOtherRun both passed and failed")).to_be_visible()

        window.open("CartTest.java")
        window.lens("Repair until this test passes").first.click()
        expect(window.row("This test passes.")).to_be_visible()

        window.lens().click()
        expect(window.row("The best fix")).to_be_visible()
        window.row("1. Likely").locator(".monaco-tl-twistie").click()
        window.press("keeps fix 1", "Add as a Test")
        expect(window.line(re.compile(r"void\stest\w+1\(\)"))).to_be_visible()
        expect(
            window.row("CartTest.java has changed since this repair began, so its fixes are dropped")
        ).to_be_visible()
        expect(window.row(BUGGY)).to_be_visible()

        window.line(re.compile(r"void\stest\w+1\(\)")).click()
        page.keyboard.press("End")
        page.keyboard.insert_text(" int broken = ;")
        window.row("Repair again").click()
        expect(window.row(re.compile(r"illegal start of expression.*CartTest\.java:\d+"))).to_be_visible()

        page.keyboard.press("Control+z")
        window.row("Repair again").click()
        window.run("MuTemAPR: Restart Server")
        expect(window.notification("disposed")).to_have_count(0)
        window.wait_until_ready()


def test_a_parameterised_failure_is_one_entry_whose_long_message_can_be_read(tmp_path, shop):
    (shop / "src/test/java/shop/WordsTest.java").write_text("""package shop;
        class WordsTest {
            @org.junit.jupiter.params.ParameterizedTest
            @org.junit.jupiter.params.provider.ValueSource(ints = {1, 2, 3})
            void each(int n) { throw new Error("long words ".repeat(25) + "end " + Shipping.cost(n)); }
        }""")
    with vscode(tmp_path / "home", shop, WITH_SERVER) as window:
        window.open("WordsTest.java")
        window.wait_until_ready()
        window.lens().click()
        expect(window.row(re.compile(r"end \d+"))).to_be_visible()
        expect(window.page.locator(".part.panel .monaco-list-row", has_text="fails: ")).to_have_text(
            [re.compile(r"WordsTest#each \(3 cases: .*, …\) fails: long words")]
        )
        assert window.cut_off_rows() == []


def test_auto_save_and_format_on_save_leave_a_fix_in_the_right_folders_light_bulb(tmp_path, shop):
    for name, old, new in (("Cart", BUGGY, FIXED), ("Shipping", "+ weight *", "+ extraWeight *")):
        file = shop / f"src/main/java/shop/{name}.java"
        file.write_text(file.read_text().replace(old, new))
    (other := tmp_path / "other/src/main/java").mkdir(parents=True)
    (other / "Other.java").write_text("class Other {}\n")
    workspace = tmp_path / "both.code-workspace"
    workspace.write_text(json.dumps({"folders": [{"path": "other"}, {"path": "shop"}]}))
    (shop / ".vscode").mkdir()
    (shop / ".vscode/settings.json").write_text(json.dumps({"mutemapr.repair.onSave": True}))
    settings = {
        "files.autoSave": "afterDelay",
        "editor.formatOnSave": True,
        "files.trimTrailingWhitespace": True,
    }
    with vscode(tmp_path / "home", workspace, WITH_SERVER, settings=settings) as window:
        page = window.page
        window.open("Cart.java", 20)
        window.wait_until_ready()
        page.keyboard.press("End")
        page.keyboard.insert_text(" sum++;   ")
        page.keyboard.press("Control+s")  # which trims the line
        window.run("MuTemAPR: Focus on Repair View")
        expect(window.row("The best fix")).to_be_visible()
        window.open("Other.java")
        page.keyboard.insert_text("// changed\n")
        expect(page.locator(".tab.dirty")).to_have_count(0)
        window.press("1. ", "Apply This Fix")
        expect(window.row("These 10 tests pass.")).to_be_visible()


def test_an_untrusted_workspace_gets_quick_fixes_and_runs_nothing(tmp_path, shop):
    trace = tmp_path / "ran"
    for script in (shop / "server", shop / "mvnw"):
        script.write_text(f"#!/bin/sh\ntouch '{trace}'\n")
        script.chmod(0o755)
    (shop / ".vscode").mkdir()
    (shop / ".vscode" / "settings.json").write_text(json.dumps({"mutemapr.serverPath": str(shop / "server")}))

    with vscode(tmp_path / "home", shop, WITH_SERVER, trusted=False) as window:
        window.open("Cart.java", 30)
        window.wait_until_ready()
        window.run("MuTemAPR: Repair Until Tests Pass")
        expect(window.notification("needs a trusted workspace")).to_be_visible()
        expect(window.quick_fixes(BUGGY).filter(has_text="(untested)")).to_have_count(5)
    assert not trace.exists()


def test_without_a_server_it_says_what_it_needs_and_offers_to_install(tmp_path, shop):
    tools = tmp_path / "tools"
    tools.mkdir()
    for name in ("dirname", "uname", "readlink", "node"):  # for code-server's own launcher
        (tools / name).symlink_to(program(name))

    with vscode(tmp_path / "home", shop, [tools]) as window:
        window.open("Cart.java", 30)
        expect(window.notification("needs uv, or Python 3.11")).to_be_visible()
        expect(window.status.locator(".codicon-warning")).to_be_visible()

        (tools / "python3").symlink_to(Path(sys.executable).resolve())
        window.run("MuTemAPR: Restart Server")
        offer = window.notification(re.compile(r"Install it with Python.*about \d+ MB"))
        offer.get_by_role("button", name="Not Now").click()

        (tools / "mutemapr").symlink_to(SERVER)
        window.status.click()
        window.wait_until_ready()
