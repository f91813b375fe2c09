import pytest
import typer

from mutemapr.errors import UserError
from mutemapr.model.bundle import SHIPPED
from mutemapr_training.corpus import dataset
from mutemapr_training.corpus.manifest import read_manifest
from mutemapr_training.export.card import Card
from mutemapr_training.figures import Share
from mutemapr_training.reproduce import compare, reproduce
from mutemapr_training.train.configurations import CONFIGURATIONS, Name
from tests.training.corpus.helpers import BOUND, CART, shop

FIXES = {
    "train": [BOUND, ("count > limit", "count >= limit")],
    "validation": [("gap > 0", "gap >= 0")],
    "test": [("n < copies", "n <= copies")],
}


def test_every_stage_runs_and_a_toy_model_is_not_taken_for_the_shipped_one(tmp_path, capsys):
    rows = ["repository,commit,split"]
    for split, fixes in FIXES.items():
        history = shop(tmp_path / split)
        for fix in fixes:
            history.change("Fix the bound", CART, fix)
        rows.append(f"{split},HEAD,{split}")
    (tmp_path / "manifest.csv").write_text("\n".join(rows))
    out = tmp_path / "out"
    dataset.write_library(out / "mined", {})  # listing the JDK is slow, and tested with `mine`

    with pytest.raises(typer.Exit) as stop:
        reproduce(out, Name.SMOKE, tmp_path / "manifest.csv", tmp_path / "clones", workers=1)

    printed = capsys.readouterr()
    assert stop.value.exit_code == 1
    assert "GB of disk" in printed.err.partition("Mining")[0]
    assert "| one statement: expressible | 100.0% (1 of 1) |" in printed.out
    assert Card.read(out / "model").figures["one statement: model, top 1"].of == 1


def test_the_shipped_model_has_the_manifest_s_data_and_the_default_configuration():
    card = Card.read(SHIPPED)
    assert {each.name for each in read_manifest() if each.split == "train"} == set(card.licences)
    default = CONFIGURATIONS[Name.DEFAULT]
    assert (card.configuration, card.steps, card.batch_size) == ("default", default.steps, default.batch_size)


def test_a_configuration_that_needs_a_model_is_refused(tmp_path):
    with pytest.raises(UserError, match="continues from a model"):
        reproduce(tmp_path, Name.TEAM)


@pytest.mark.parametrize(("hits", "agrees"), [(200, True), (165, True), (160, False), (240, False)])
def test_a_figure_may_be_three_standard_errors_off(hits, agrees):
    assert compare({"first": Share(hits, 1000)}, {"first": Share(200, 1000)})[1] is agrees


def test_nothing_to_compare_is_no_agreement():
    assert not compare({"first": Share(1, 2)}, {})[1]
