"""Repairs of the example through a real server process, with javac and JUnit behind it."""

import re
import shutil
from pathlib import Path

import psutil
import pytest

from mutemapr.project.loading import load_project
from tests.lsp.client import AUTOMATIC, Editor, Refused

BUGGY, FIXED = "subtotal > DISCOUNT_THRESHOLD", "subtotal >= DISCOUNT_THRESHOLD"
FAILING = "shop.CartTest#discountAtThreshold"
CANCELLED, FAILED = -32800, -32803


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    """With the bug in Cart.java alone, which has Windows line ends."""
    example = Path(__file__).parents[2] / "examples" / "shop"
    folder = tmp_path_factory.mktemp("repairs") / "my shöp"
    shutil.copytree(example, folder, ignore=shutil.ignore_patterns("target"))
    shipping, cart = source(folder, "Shipping"), source(folder, "Cart")
    shipping.write_text(shipping.read_text().replace("+ weight *", "+ extraWeight *"))
    text = cart.read_text().replace(f"if ({BUGGY}", f"/* 😀 */ if ({BUGGY}")
    cart.write_text(text, encoding="utf-8", newline="\r\n")
    return folder


@pytest.fixture(scope="module")
def warm_editor(shop):
    with Editor(shop) as editor:
        yield editor


@pytest.fixture(scope="module")
def without_maven(shop):
    """The settings that spare each repair two runs of the build."""
    (module,) = load_project(shop).modules
    return {"classpath": [str(each) for each in module.launch.classpath if each.suffix == ".jar"]}


@pytest.fixture
def editor(warm_editor, shop, without_maven):
    """Leaves the files and the buffers as they were."""
    warm_editor.configure(without_maven)
    saved = {file: file.read_bytes() for file in shop.glob("src/**/*.java")}
    warm_editor.notifications.clear()
    yield warm_editor
    for uri in list(warm_editor.texts):
        warm_editor.close(uri)
    for file, data in saved.items():
        if file.read_bytes() != data:
            file.write_bytes(data)
            warm_editor.report_change(file)


def source(shop, name):
    return shop / "src" / ("test" if name.endswith("Test") else "main") / "java" / "shop" / f"{name}.java"


def resolve(editor, fix):
    return editor.request("codeAction/resolve", title="", data={"id": fix["id"]})["edit"]


def has_diagnostics(editor):
    return any(editor.diagnostics.values())


def descendants(editor):
    return psutil.Process(editor.process.pid).children(recursive=True)


def start_and_wait(editor, shop):
    """Returns once the repair process has spoken."""
    editor.notifications.clear()
    request = editor.start_repair(shop)
    editor.wait_until(lambda: editor.progress_messages("repair"))
    return request


def slow_down_tests(editor, shop):
    uri = editor.open(source(shop, "CartTest"))
    editor.type(uri, "CostsNothing() {", "CostsNothing() throws Exception { Thread.sleep(600_000);")
    return uri


def test_a_repair_leaves_diagnostics_and_verified_actions_until_the_code_changes(editor, shop):
    editor.configure({})
    saved = source(shop, "Cart").read_bytes()
    uri = editor.open(source(shop, "Cart"))
    report = editor.repair(source(shop, "Cart"))
    best = report["fixes"][0]
    assert (report["status"], report["failing_tests"]) == ("repaired", [FAILING])
    assert (best["verified"], best["confirmed_by"]) == (True, "build")
    assert best["turned_green"] == [FAILING]
    assert editor.progress_messages("repair")
    assert source(shop, "Cart").read_bytes() == saved

    row = best["edits"][0]["line"] - 1
    [diagnostic] = [each for each in editor.diagnostics[uri] if each["range"]["start"]["line"] == row]
    assert diagnostic["message"].startswith(
        f"A likely fix here repairs 1 failing test.\n{best['explanation']}"
    )
    assert f"It also changes `{best['also_changes'][0]['call']}`" in diagnostic["message"]
    others = [each["message"] for each in editor.diagnostics[uri] if each is not diagnostic]
    assert any(re.match(r"Possible cause of 1 failing test\.\n.*It ran in", each, re.S) for each in others)
    assert not any("No real fix" in each for each in others)
    [link] = diagnostic["relatedInformation"]
    assert link["location"]["uri"] == source(shop, "CartTest").as_uri()
    lines = source(shop, "CartTest").read_text().splitlines()
    assert "void discountAtThreshold" in lines[link["location"]["range"]["start"]["line"]]

    actions = editor.actions(uri, diagnostic["range"]["start"], triggerKind=AUTOMATIC)
    assert actions[0]["title"] == f"{best['title']} (likely; passes {best['tests_run']} tests)"
    assert actions[0]["diagnostics"] == [diagnostic]
    assert actions[0]["edit"] == resolve(editor, best)
    actions = [each for each in actions if "edit" in each]
    assert len({editor.preview(action["edit"])[uri] for action in actions}) == len(actions) == 5
    for action in actions:
        assert bool(action.get("isPreferred")) == ("(likely; " in action["title"])
    repaired = [editor.preview(resolve(editor, fix))[uri] for fix in report["fixes"]]
    assert editor.texts[uri].replace(BUGGY, FIXED) in repaired

    editor.type(uri, "public class", "public final class")
    editor.wait_until(lambda: not has_diagnostics(editor))
    assert editor.actions(uri, BUGGY, triggerKind=AUTOMATIC) == []
    assert not any(action.get("isPreferred") for action in editor.actions(uri, BUGGY))
    with pytest.raises(Refused, match=r"Cart\.java has changed") as refusal:
        resolve(editor, best)
    assert refusal.value.code == FAILED


def test_a_fix_is_applied_to_a_closed_file_and_the_unsaved_result_passes(editor, shop):
    assert editor.repair(shop, apply=True)["applied"]
    assert list(editor.texts) == [source(shop, "Cart").as_uri()]
    assert BUGGY in source(shop, "Cart").read_text(encoding="utf-8")
    workers = descendants(editor)
    report = editor.repair(shop, apply=True)
    assert (report["status"], report["applied"]) == ("already-passing", False)
    assert not has_diagnostics(editor)
    assert any(worker.name().startswith("java") for worker in set(workers) & set(descendants(editor)))


def test_a_lens_repairs_its_own_test_only(editor, shop):
    lenses = editor.lenses(editor.open(source(shop, "CartTest")))
    command = next(lens["command"] for lens in lenses if "emptyCart" in str(lens))
    report = editor.request("workspace/executeCommand", **command)
    assert report["status"] == "already-passing"


def test_a_change_on_disk_ends_the_findings(editor, shop):
    editor.repair(shop)
    editor.report_change(shop / ".gradle")
    editor.report_change(shop / "target" / "generated-sources" / "Generated.java")
    editor.report_change(source(shop, "Item"))  # late news of a change before the repair
    editor.lenses("untitled:none")
    assert has_diagnostics(editor)
    source(shop, "Item").write_text(source(shop, "Item").read_text() + "\n")
    editor.report_change(source(shop, "Item"))
    editor.wait_until(lambda: not has_diagnostics(editor))


@pytest.mark.parametrize("name", ["Cart", "CartTest"])
def test_a_fix_is_not_applied_after_typing_during_the_repair(editor, shop, name):
    uri = editor.open(source(shop, name))
    request = editor.start_repair(shop, apply=True)
    editor.wait_until(lambda: editor.progress_messages("repair"))
    editor.type(uri, "class Cart", "final class Cart")
    report = editor.result(request)
    assert (report["status"], report["applied"]) == ("repaired", False)
    assert f"{name}.java has changed" in editor.messages()[-1]
    assert not has_diagnostics(editor)


def test_a_fix_that_leaves_other_tests_failing_names_them_and_ranks_lower(editor, shop):
    editor.type(editor.open(source(shop, "Shipping")), "weight == 0", "weight != 0")
    fixes = editor.repair(shop, tests=["ShippingTest#lightParcelPaysBasePrice"])["fixes"]
    assert fixes[0]["still_failing"] == [FAILING]
    assert [each["tests_passed"] + len(each["still_failing"]) for each in fixes] == [10] * len(fixes)


def test_code_that_does_not_compile_is_an_error_that_names_the_place(editor, shop):
    editor.type(editor.open(source(shop, "Cart")), "return this;", "return that;")
    report = editor.repair(shop)
    assert report["status"] == "error"
    assert re.search(r"Cart\.java:14", report["message"])


def test_saving_repairs_in_the_background_if_the_setting_is_on(editor, shop, without_maven):
    uri = editor.open(source(shop, "Cart"))
    editor.configure(without_maven | {"repair": {"onSave": True}})
    editor.type(uri, "public class", "public final class")
    editor.save(uri)
    editor.wait_for_progress("Testing")
    editor.apply(editor.actions(uri, BUGGY, triggerKind=AUTOMATIC)[0]["edit"])
    editor.save(uri)
    editor.wait_for_progress("Testing", times=2)
    assert not has_diagnostics(editor)

    editor.type(uri, "sum += item.price()", "sum -= item.price()")
    editor.save(uri)
    editor.wait_for_progress("Testing", times=3)
    assert editor.actions(uri, "sum -=", triggerKind=AUTOMATIC)[0]["isPreferred"]


@pytest.mark.parametrize("through", ["request", "progress"])
def test_quick_fixes_are_served_during_a_repair_which_can_be_cancelled(editor, shop, through):
    slow = slow_down_tests(editor, shop)
    request = start_and_wait(editor, shop)
    assert editor.actions(editor.open(source(shop, "Cart")), BUGGY)
    assert not editor.has_answered(request)
    if through == "request":
        editor.notify("$/cancelRequest", id=request)
    else:
        editor.notify("window/workDoneProgress/cancel", token="repair")
    with pytest.raises(Refused) as refusal:
        editor.result(request)
    assert refusal.value.code == CANCELLED
    editor.close(slow)
    assert editor.repair(shop, tests=["ShippingTest"])["status"] == "already-passing"


def test_a_repair_process_that_dies_is_reported_and_replaced_and_an_idle_one_ends(
    editor, shop, without_maven
):
    slow = slow_down_tests(editor, shop)
    request = start_and_wait(editor, shop)
    next(each for each in descendants(editor) if "mutemapr.lsp.children.repair" in each.cmdline()).kill()
    assert "repair process ended" in editor.result(request)["message"]

    editor.close(slow)
    editor.configure(without_maven | {"repair": {"keepWarm": 1}})
    assert editor.repair(shop, tests=["ShippingTest"])["status"] == "already-passing"
    assert_all_end(
        [each for each in descendants(editor) if "mutemapr.lsp.children.analysis" not in each.cmdline()]
    )


def test_no_process_outlives_a_server_that_is_killed(shop, without_maven):
    with Editor(shop, settings=without_maven) as editor:
        editor.repair(shop, tests=["ShippingTest"])
        workers = descendants(editor)
        editor.process.kill()
        editor.process.wait()
        assert_all_end(workers)


def assert_all_end(processes):
    assert processes
    _, alive = psutil.wait_procs(processes, timeout=30)
    assert not alive


def test_an_untrusted_workspace_runs_no_build(tmp_path, shop):
    copy = shutil.copytree(shop, tmp_path / "shop")
    (copy / "mvnw").write_text(f"touch '{tmp_path / 'ran'}'\n")
    with Editor(copy, settings={"repair": {"onSave": True}}, trusted=False) as editor:
        uri = editor.open(source(copy, "Cart"))
        editor.save(uri)
        assert editor.actions(uri, BUGGY)
        assert "trusted workspace" in editor.repair(copy)["message"]
        assert editor.lenses(editor.open(source(copy, "CartTest"))) == []
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("consent", ["repair", "setting"])
def test_without_workspace_trust_a_build_runs_only_after_consent(tmp_path, shop, consent):
    copy, trace = shutil.copytree(shop, tmp_path / "shop"), tmp_path / "ran"
    (copy / "mvnw").write_text(f"touch '{trace}'\n")
    with Editor(copy, trusted=None) as editor:
        uri = editor.open(source(copy, "Cart"))
        assert editor.actions(uri, BUGGY)
        editor.wait_for_progress("Reading the JDK")
        assert editor.actions(uri, BUGGY)
        assert (trace.exists(), "MuTemAPR: Asking the build tool" in editor.begun) == (False, False)
        if consent == "repair":
            editor.repair(copy)
        else:
            editor.configure({"askBuildTool": True})
            editor.actions(uri, BUGGY)
            editor.wait_for_progress("Asking the build tool")
    assert trace.exists()


def reports(editor):
    return [params for method, params in editor.notifications if method == "mutemapr/report"]


def test_the_diagnosis_arrives_before_the_fix_and_a_second_start_joins_the_first(editor, shop):
    first = start_and_wait(editor, shop)
    second = editor.start_repair(shop, token="again")
    report = editor.result(first)
    assert editor.result(second) == report
    early, with_fix, *_, last = reports(editor)
    assert (early["is_final"], early["fixes"], early["suspicious"][0]["method"]) == (
        False,
        [],
        "Cart.discount",
    )
    assert (with_fix["is_final"], bool(with_fix["fixes"]), last) == (False, True, report)
    assert [each["is_final"] for each in reports(editor)].count(True) == 1


def test_a_start_with_other_tests_replaces_the_first_and_a_disabled_test_is_called_so(editor, shop):
    uri = slow_down_tests(editor, shop)
    first = start_and_wait(editor, shop)
    editor.type(uri, "void emptyCart", "@org.junit.jupiter.api.Disabled void emptyCart")
    report = editor.repair(shop, token="other", tests=["shop.CartTest#emptyCartCostsNothing"])
    assert report["message"] == "shop.CartTest#emptyCartCostsNothing is disabled, so it does not run."
    assert editor.result(first)["message"] == "Another repair has taken the place of this one."
    passing = editor.repair(shop, tests=["shop.ShippingTest#lightParcelPaysBasePrice"])
    assert passing["summary"] == "This test passes."


def test_an_answer_narrows_the_fixes_and_becomes_a_test_that_holds_them_to_it(editor, shop):
    uri = editor.open(source(shop, "Cart"))
    report = editor.repair(shop)
    question = report["questions"][0]
    other = next(each for each in question["answers"] if 0 not in each["fixes"])
    actions = editor.actions(uri, {"line": report["fixes"][0]["edits"][0]["line"] - 1, "character": 8})
    action = next(e for e in actions if re.match(f"Add a test: .* should give {other['value']}$", e["title"]))
    narrowed = editor.request("workspace/executeCommand", **action["command"])
    assert [each["id"] for each in narrowed["fixes"]] == [report["fixes"][at]["id"] for at in other["fixes"]]
    (added,) = (text for each, text in editor.texts.items() if each.endswith("Test.java"))
    assert f"assertEquals({other['value']}, {question['call'].rpartition('; ')[2]});" in added
    editor.type(uri, BUGGY, FIXED)
    (failure,) = editor.repair(shop, timeout=0.1)["failures"]
    assert (failure["test"].partition("#test")[1], failure["expected"]) == ("#test", other["value"])
