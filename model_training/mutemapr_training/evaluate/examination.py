"""Examines a bundle on a data set, on all cores."""

from itertools import chain
from pathlib import Path

from mutemapr.errors import UserError
from mutemapr.model.session import Model
from mutemapr_training.corpus.workers import executor, run_all
from mutemapr_training.evaluate.trials import BEAMS, Examination
from mutemapr_training.figures import Figures, tally
from mutemapr_training.train.slices import slices


def examine(data: Path, examination: Examination, workers: int | None) -> Figures:
    Model(examination.model)  # a bad bundle is one error, not one for each sample
    parts = list(slices(data, size=100, split=examination.split))
    with executor(workers, scheduler=None) as pool:
        figures = tally(chain.from_iterable(run_all(pool, examination, parts, "Evaluating")))
    if not figures:
        raise UserError(f"{data} has no real fixes in its {examination.split} split.")
    return figures


def plot_beams(figures: Figures, path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6, 3.5), layout="constrained")
    axes = figure.add_subplot(xlabel="beam size", ylabel="% of one-statement fixes found", xscale="log")
    for ranker in ("model", "prior"):
        shares = {beam: figures.get(f"one statement: {ranker}, top {beam}") for beam in BEAMS}
        points = {beam: 100 * share.value for beam, share in shares.items() if share is not None}
        axes.plot(list(points), list(points.values()), marker="o", label=ranker)
        axes.set_xticks(list(points), list(map(str, points)))
    if expressible := figures.get("one statement: expressible"):
        axes.axhline(100 * expressible.value, color="grey", linestyle=":", label="expressible")
    axes.set_ylim(bottom=0)
    axes.legend()
    figure.savefig(path)
