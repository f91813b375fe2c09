"""`mutemapr-train evaluate mask`, `coverage`, `gaps` and `links`"""

from collections.abc import Callable, Sequence
from itertools import chain
from pathlib import Path
from typing import Annotated, TypeVar

import typer

from mutemapr.errors import UserError
from mutemapr_training.corpus.workers import Workers, executor, run_all
from mutemapr_training.figures import Trial, table, tally

Job = TypeVar("Job")

Data = Annotated[Path, typer.Argument(help="A data set written by `mine`.")]
Model = Annotated[Path | None, typer.Option(help="A bundle.", show_default="the shipped one")]
Validation = Annotated[bool, typer.Option("--validation", help="Use that split, not the test split.")]


def mask(
    projects: Annotated[list[Path], typer.Argument(help="Folders of Java projects.")],
    statements: Annotated[int, typer.Option(min=1, help="How many to draw from each project.")] = 100,
    seed: int = 0,
    model: Model = None,
    libraries: Annotated[bool, typer.Option(help="Let the table see the class path.")] = True,
    unmasked: Annotated[bool, typer.Option(help="Measure without the mask too.")] = True,
    failures: Annotated[Path | None, typer.Option(help="Add each refused suggestion to this file.")] = None,
    workers: Workers = None,
) -> None:
    """How many of the top 30 suggestions for random statements compile under javac."""
    from mutemapr_training.evaluate.mask_compiling import CompileCheck

    _report(CompileCheck(statements, seed, model, libraries, unmasked, failures), projects, workers)


def coverage(data: Data, validation: Validation = False, workers: Workers = None) -> None:
    """How many real one-statement fixes the edit language expresses, and how many the mask allows."""
    from mutemapr_training.evaluate.mask_coverage import Coverage
    from mutemapr_training.train.slices import slices

    check = Coverage("validation" if validation else "test")
    _report(check, list(slices(data, 500, check.split)), workers)


def gaps(data: Data, workers: Workers = None) -> None:
    """Why one-statement fixes of the training and validation splits are not expressible."""
    from mutemapr_training.evaluate.gaps import findings, table
    from mutemapr_training.train.slices import slices

    with executor(workers, scheduler=None) as pool:
        found = run_all(pool, findings, list(slices(data, 200)), "Evaluating")
    typer.echo(table(chain.from_iterable(found)))


def links(data: Data, model: Model = None, workers: Workers = None) -> None:
    """Where the validation split's fixes at several places are lost, and how their places relate."""
    from mutemapr_training.evaluate.links import Links
    from mutemapr_training.train.slices import slices

    check = Links("validation", model)
    _report(check, list(slices(data, 500, check.split)), workers)


def _report(check: Callable[[Job], list[Trial]], jobs: Sequence[Job], workers: int | None) -> None:
    with executor(workers, scheduler=None) as pool:
        figures = tally(chain.from_iterable(run_all(pool, check, jobs, "Evaluating")))
    if not figures:
        raise UserError("The data set has no real fixes in that split.")
    typer.echo(table(figures))
