"""`mutemapr-train grade`."""

from pathlib import Path
from typing import Annotated

import typer

from mutemapr.errors import UserError


def grade(
    folders: Annotated[
        list[Path],
        typer.Argument(metavar="BUGS RESULTS...", help="Pairs: a folder of bugs, and what `bench` wrote."),
    ],
    out: Annotated[Path, typer.Option(help="For ranker.json, a table and a plot. It may be a model bundle.")],
) -> None:
    """Fit the ranker that grades fixes, and judge it on each project by a fit on the others."""
    from mutemapr.repair.rank.grades import FILE
    from mutemapr_training.grade.examples import examples_in
    from mutemapr_training.grade.figures import Graded, plot_calibration, summary, write_table
    from mutemapr_training.grade.fitting import fitted, left_out_confidences

    if len(folders) % 2:
        raise UserError("Give the folders in pairs: the bugs, and then their results.")
    examples = [each for pair in zip(folders[::2], folders[1::2], strict=True) for each in examples_in(*pair)]
    if any(len({e.project for e in examples if e.is_right == label}) < 2 for label in (True, False)):
        raise UserError("It takes right patches from two projects at least, and wrong ones too.")
    graded = list(map(Graded, examples, left_out_confidences(examples)))
    try:
        out.mkdir(parents=True, exist_ok=True)
        (out / FILE).write_text(fitted(examples).written(), encoding="utf-8")
        write_table(graded, out / "grades.csv")
        plot_calibration(graded, out / "grades.png")
    except OSError as error:
        raise UserError(f"Cannot write to {out}: {error.strerror}.") from error
    typer.echo("\n".join(summary(graded)))
