import json
import shutil

import pytest

from mutemapr.errors import UserError
from mutemapr.model.bundle import SHIPPED
from mutemapr_training.evaluate.command import accuracy
from mutemapr_training.evaluate.mask_commands import coverage, gaps, links
from mutemapr_training.export.card import Card
from mutemapr_training.figures import Share
from tests.training.model.helpers import write_data


def test_a_model_finds_the_kind_of_fix_that_it_learnt(smoke, tmp_path, capsys):
    model = shutil.copytree(smoke.model, tmp_path / "model")
    accuracy(smoke.mined, model, record=True, plot=tmp_path / "beams.png", as_json=True, workers=1)
    figures = {name: Share(**share) for name, share in json.loads(capsys.readouterr().out)["figures"].items()}
    assert figures["samples that could not be examined"] == (0, 8)
    assert figures["one statement: model, top 10"].of == 6
    assert figures["one statement: model, top 10"].hits >= 4
    assert figures["location: longest first, top 3"].of == 6
    assert figures["several places: the whole fix is among five quick fixes"].of == 2
    assert Card.read(model).figures == figures
    assert (tmp_path / "beams.png").stat().st_size


def test_links_tells_how_far_fixes_at_several_places_get(smoke, capsys):
    links(smoke.mined, smoke.model, workers=1)
    printed = capsys.readouterr().out
    assert "| 1. every edit is expressible | 100.0% (1 of 1) |" in printed
    assert "| a further place is changed by the same template | 0.0% (0 of 1) |" in printed
    assert "| 3. a further place is found first |" in printed


def test_a_fix_out_of_reach_counts_as_a_miss(smoke, tmp_path, capsys):
    new_string = ("String note", '"old"', '"zanzibar"')
    accuracy(write_data(tmp_path, {("x", "test"): 1}, bugs=[(new_string,)]), smoke.model, workers=1)
    assert "| one statement: model, top 10 | 0.0% (0 of 1) |" in capsys.readouterr().out


def test_coverage_counts_the_test_split_and_gaps_explain_the_others(tmp_path, capsys):
    bugs = [(("String note", '"old"', '"zanzibar"'),), (("int count", "1", "2"),)]
    data = write_data(tmp_path, {("x", "test"): 2, ("y", "train"): 2}, bugs=bugs)
    coverage(data, workers=1)
    assert "| expressible | 50.0% (1 of 2) |" in capsys.readouterr().out
    gaps(data, workers=1)
    assert set(capsys.readouterr().out.splitlines()[2:]) == {
        "| Another new string | 1 | 0 |",
        "| Expressible | 1 | 0 |",
    }


def test_data_without_held_out_fixes_is_refused(smoke):
    with pytest.raises(UserError, match="no real fixes in its test split"):
        accuracy(smoke.augmented, smoke.model, workers=1)


def test_the_shipped_card_has_figures_and_licences():
    card = Card.read(SHIPPED)
    assert "one statement: model, top 1" in card.figures
    assert card.licences and all(card.licences.values())
