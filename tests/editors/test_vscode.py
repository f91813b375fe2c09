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

BUGGY = "subtotal > DISCOUNT_THRESHOLD"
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
        page.locator(".codelens-decoration a", has_text="Repair until these tests pass").click()
        expect(window.notification("MuTemAPR").get_by_role("button", name="Cancel")).to_be_visible()
        best = window.list.locator(".monaco-list-row").first
        expect(best).to_contain_text("Turns green: CartTest#discountAtThreshold")
        previewed = window.first_changed_line()
        page.keyboard.press("Enter")
        expect(page.locator(".monaco-diff-editor")).to_have_count(0)
        expect(window.line(previewed)).to_be_visible()
        page.keyboard.press("Control+z")
        expect(page.locator(".tab.dirty")).to_have_count(0)
        expect(window.line(previewed)).to_have_count(0)

        window.run("MuTemAPR: Repair Until Tests Pass")
        expect(best).to_contain_text(
            re.compile(r"Cart\.java:\d+, Shipping\.java:\d+|Shipping\.java:\d+, Cart")
        )
        expect(page.locator(".monaco-diff-editor .editor.modified")).to_contain_text(
            re.compile(r"Cart\.java,\sfrom.*Shipping\.java,\sfrom")
        )
        window.screenshot("repair")
        page.keyboard.press("Escape")
        expect(page.locator(".monaco-diff-editor")).to_have_count(0)

        window.line(BUGGY).click()
        page.locator(".codicon-lightbulb-autofix, .codicon-gutter-lightbulb-auto-fix").click()
        expect(actions.first).to_contain_text(re.compile(r"\(passes \d+ tests\)"))
        window.screenshot("quick-fix")
        page.keyboard.press("Enter")
        expect(page.locator(".tab.dirty")).to_have_count(2)
        page.keyboard.press("Control+z")
        expect(page.locator(".tab.dirty")).to_have_count(0)


def test_a_flaky_test_is_called_so_and_an_outdated_fix_is_refused(tmp_path, shop):
    tests = shop / "src/test/java/shop"
    (tests / "CoinTest.java").write_text("""package shop;
        class CoinTest { @org.junit.jupiter.api.Test void everyOtherRun() throws Exception {
            var mark = new java.io.File(System.getProperty("java.io.tmpdir"), "mark");
            org.junit.jupiter.api.Assertions.assertFalse(!mark.delete() && mark.createNewFile());
        } }""")
    with vscode(tmp_path / "home", shop, WITH_SERVER) as window:
        window.open("CoinTest.java")
        window.wait_until_ready()
        lens = window.page.locator(".codelens-decoration a", has_text="Repair until these tests pass")
        lens.click()
        expect(window.notification("Flaky, so set aside: CoinTest#everyOtherRun")).to_be_visible()
        expect(window.notification("already pass")).to_have_count(0)

        window.open("CartTest.java")
        lens.click()
        best = window.list.locator(".monaco-list-row").first
        expect(best).to_contain_text(re.compile(r"Still failing: [^·]*ShippingTest#heavyParcel"))
        window.first_changed_line()
        (tests / "CartTest.java").write_text((tests / "CartTest.java").read_text() + "// changed\n")
        window.page.keyboard.press("Enter")
        expect(window.notification("CartTest.java has changed since this fix was tested")).to_be_visible()
        expect(window.page.locator(".tab.dirty")).to_have_count(0)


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
