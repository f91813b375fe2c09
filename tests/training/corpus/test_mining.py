import pytest

from mutemapr.errors import UserError
from mutemapr_training.corpus import dataset
from mutemapr_training.corpus.command import mine
from mutemapr_training.corpus.manifest import Repository
from tests.training.corpus.helpers import BOUND, CART, SHOP, History, fixed, fixes, mined, shop

GAP = ("gap > 0", "gap > 1")


@pytest.fixture
def history(tmp_path):
    return shop(tmp_path / "my shop")


@pytest.fixture
def out(tmp_path):
    return tmp_path / "data"


def test_a_fix_is_stored_with_its_place_and_the_types_that_it_needs(history, out):
    history.change("Rename", "src/main/java/shop/goods/Price.java", ("int cents", "long cents"))
    history.change("Fix the bound", CART, BOUND, ("import java.util.List;", "import java.util.*;"))
    commit = history.git("rev-parse", "HEAD")
    history.change("Later", "src/main/java/shop/goods/Price.java", ("long cents", "short cents"))
    mined(out, history.listed())

    (fix,) = fixes(out)
    assert (fix.repository, fix.commit, fix.path, fix.origin) == ("my shop", commit, CART, "commit")
    assert fix.text.encode()[fix.faults[0].statement :].startswith(b"for (int i = 0; i <= items")
    assert fixed(fix) == fix.text.replace(*BOUND)
    assert "Größe" not in fix.text
    assert '"http://example.invalid/größe";\n' in fix.text
    stubs = fix.signatures.stubs
    assert stubs.keys() == {"shop.Cart", "shop.goods.Item", "shop.goods.Named", "shop.goods.Price"}
    assert b"long cents" in stubs["shop.goods.Price"]
    assert b"secret" not in stubs["shop.goods.Item"]
    assert b"return" not in stubs["shop.goods.Item"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252"])
def test_windows_files_give_the_same_fix(tmp_path, out, encoding):
    history = History(tmp_path / "shop")
    history.commit("Start", {CART: SHOP[CART].replace("\n", "\r\n").encode(encoding)})
    history.change("Fix the bound", CART, BOUND)
    mined(out, history.listed())
    (fix,) = fixes(out)
    assert "\r" not in fix.text
    assert fixed(fix) == fix.text.replace(*BOUND)


@pytest.mark.parametrize(
    ("message", "replacements", "trained", "tested"),
    [
        (
            "Fix the total",
            [("sum = 0", "sum = 1"), ("(sum, 0)", "(sum, 1)")],
            [("commit", 2)],
            [("commit", 2)],
        ),
        ("Fix two things", [BOUND, GAP], [("hunk", 1), ("hunk", 1)], []),
        ("Fix three things", [BOUND, ("sum = 0", "sum = 1"), GAP], [("hunk", 2), ("hunk", 1)], []),
        ("Fix it", [("gap > 0", "gap > least"), ("private int d", "int least; private int d")], [], []),
        ("SHOP-1 A full cart has no total", [BOUND], [("hunk", 1)], []),
        ("Count differently", [BOUND], [], []),
        ("Fix checkstyle", [BOUND], [], []),
        ("Fix the wrong word", [("a comment with", "a remark with")], [], []),
    ],
)
def test_message_and_shape_decide_what_a_commit_gives(history, out, message, replacements, trained, tested):
    history.change(message, CART, *replacements)
    for split, expected in (("train", trained), ("test", tested)):
        mined(out, history.listed(split))
        assert [(fix.origin, len(fix.faults)) for fix in fixes(out)] == expected
        assert [sample.path for sample in dataset.read(out) if not sample.faults] == [CART] * (
            split == "train"
        )


def test_a_fix_to_one_of_two_equal_methods_is_found_in_that_one(tmp_path, out):
    twins = "class A {\nint f(int a) { return a; }\nint g(int a) { return %s; }\n}\n"
    history = History(tmp_path / "twins")
    history.commit("Start", {"A.java": twins % "a"})
    history.commit("Fix the sign", {"A.java": twins % "-a"})
    mined(out, history.listed())
    assert [fixed(fix) for fix in fixes(out)] == [twins % "-a"]


def test_a_fix_may_bring_its_test(history, out):
    history.commit(
        "Fix it", {CART: SHOP[CART].replace(*BOUND), "src/test/java/CartTest.java": "class CartTest {}"}
    )
    mined(out, history.listed())
    assert [fix.origin for fix in fixes(out)] == ["commit"]


def test_a_repeated_fix_is_kept_once_and_out_of_training(tmp_path, history, out):
    fork = shop(tmp_path / "a fork")
    for repository in (history, fork):
        repository.change("Fix the bound", CART, BOUND)
        repository.change("Undo", CART, BOUND[::-1])
        repository.change("Fix the bound again", CART, BOUND)
    report = mined(out, history.listed("train"), fork.listed("test"))
    assert [(fix.repository, fix.split) for fix in fixes(out)] == [("a fork", "test")]
    assert report.dropped["duplicate"] == 3


def test_look_alikes_of_excluded_code_are_dropped(tmp_path, history, out):
    history.change("Fix the bound", CART, BOUND)
    method = SHOP[CART][SHOP[CART].index("public int total") : SHOP[CART].index("public String describe")]
    benchmark = History(tmp_path / "benchmark")
    benchmark.commit("Start", {"Other.java": "class Other { int f() { return 1; } }"})
    assert mined(out, history.listed(), exclude=[benchmark.folder]).kept.total() == 2

    benchmark.commit(
        "Copy", {"Other.java": f"class Other {{ {method.replace('int limit', 'final int most')} }}"}
    )
    assert not mined(out, history.listed(), exclude=[benchmark.folder]).kept
    assert mined(out, history.listed(), benchmark.listed("exclude")).dropped == {
        "look-alike": 2,
        "duplicate": 0,
    }


def test_a_teams_repository_is_split_by_time_with_its_own_pattern(history, out, capsys):
    for n in range(5, 15):
        history.change(f"Défaut {n}", CART, (f"discount = {n};", f"discount = {n + 1};"))
    history.change("Fix, but in other words", CART, BOUND)
    mine(out, [str(history.folder)], message_pattern=r"^défaut \d+", clones=out.parent / "clones", workers=1)

    assert [fix.split for fix in fixes(out)] == ["train"] * 8 + ["validation", "test"]
    assert "8  train, commit, 1-fault" in capsys.readouterr().out
    (clean,) = (sample for sample in dataset.read(out) if not sample.faults)
    assert "discount = 13;" in clean.text  # and not the held-out fixes
    snapshot = dataset.snapshot_of(clean)
    assert snapshot.index.lookup("java.util.concurrent.Phaser")


def test_a_url_is_cloned_pinned_and_updated(history, out):
    history.change("Fix the bound", CART, BOUND)
    url, pinned = history.folder.as_uri(), history.git("rev-parse", "HEAD")
    history.change("Fix the gap", CART, GAP)
    mined(out, Repository(url, pinned, "train"))
    assert len(fixes(out)) == 1

    history.change("Fix the cap", CART, ("added, 20", "added, 25"))
    mined(out, Repository(url, "HEAD", "train"))
    assert len(fixes(out)) == 3


def test_finished_repositories_are_not_mined_again(tmp_path, history, out):
    history.change("Fix the bound", CART, BOUND)
    mined(out, history.listed())
    written = {path: path.stat().st_mtime_ns for path in out.iterdir()}
    other = shop(tmp_path / "other")
    other.change("Fix the gap", CART, GAP)
    mined(out, history.listed(), other.listed("test"))
    assert {path: path.stat().st_mtime_ns for path in written} == written
    assert len(fixes(out)) == 2


def test_what_cannot_be_read_is_counted_and_skipped(tmp_path, history, out):
    history.change("Fix the bound", CART, BOUND)
    history.change("Fix it badly", CART, ("gap--;", "gap-- ) ("))
    report = mined(out, history.listed(), Repository(str(tmp_path / "missing")))
    assert len(fixes(out)) == 1
    assert report.dropped["unreadable"] == 2  # the commit, and the file as it left it
    assert [reason.partition(":")[0] for reason in report.skipped] == ["missing"]


def test_bad_input_is_explained(tmp_path, history, out):
    with pytest.raises(UserError, match="No repository could be mined"):
        mined(out, history.listed(commit="no-such-branch"))
    with pytest.raises(UserError, match="no regular expression"):
        mined(out, history.listed(), pattern="(fix")
    with pytest.raises(UserError, match="no Java file to exclude"):
        mined(out, history.listed(), exclude=[tmp_path / "missing"])
    with pytest.raises(UserError, match="2 repositories are named my shop"):
        mined(out, history.listed(), history.listed("test"))
