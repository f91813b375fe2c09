"""`mutemapr-train reproduce`"""

import math
from pathlib import Path
from typing import Annotated

import typer

from mutemapr.errors import UserError
from mutemapr_training.augment.command import augment
from mutemapr_training.corpus.command import mine
from mutemapr_training.corpus.workers import Scheduler, Workers
from mutemapr_training.export.card import Card
from mutemapr_training.export.command import export
from mutemapr_training.figures import Figures, Share
from mutemapr_training.train.command import train
from mutemapr_training.train.configurations import Name

# How many mutants to make, and the share of real faults that get a second and a third.
_AUGMENTATION = {Name.DEFAULT: (8000, 0.0), Name.PAPER: (0, 1.0), Name.SMOKE: (100, 1.0)}
_STANDARD_ERRORS = 3

_NEEDS = f"""With the shipped manifest this needs 15 GB of disk, most of it clones in your cache folder,
and 6 GB of memory for each training process. `default` takes about 4 core-hours, and `paper` about 20.
Run it again to resume. A figure passes within {_STANDARD_ERRORS} standard errors of the model card's."""


def reproduce(
    out: Annotated[
        Path, typer.Option(help="Where the data sets, the run and the model go.", file_okay=False)
    ],
    config: Name = Name.DEFAULT,
    manifest: Annotated[
        Path | None, typer.Option(help="As for `mine`.", show_default="the shipped model's")
    ] = None,
    clones: Annotated[
        Path | None, typer.Option(help="As for `mine`.", show_default="the user's cache")
    ] = None,
    seed: Annotated[int, typer.Option(min=0)] = 0,
    workers: Workers = None,
    scheduler: Scheduler = None,
    processes: Annotated[int, typer.Option(min=1, help="As for `train`.")] = 1,
) -> None:
    """Mine, augment, train, export and evaluate. Exits with 1 if the figures are not the shipped model's."""
    from mutemapr.model.bundle import SHIPPED
    from mutemapr_training.evaluate.examination import examine
    from mutemapr_training.evaluate.trials import Examination

    if config is Name.TEAM:
        raise UserError(f"The configuration {config} continues from a model. Use it with `train`.")
    shipped = Card.read(SHIPPED)
    typer.echo(_NEEDS, err=True)
    mined, augmented, run, model = (out / name for name in ("mined", "augmented", "run", "model"))
    mine(mined, manifest=manifest, clones=clones, seed=seed, workers=workers, scheduler=scheduler)
    augment(mined, augmented, *_AUGMENTATION[config], seed, workers, scheduler)
    train([mined, augmented], run, config, seed=seed, workers=workers, processes=processes)
    export(run, model)
    figures = examine(mined, Examination(model), workers)
    Card.read(model).with_figures(figures).write(model)
    report, agrees = compare(figures, shipped.figures)
    typer.echo(report)
    if not agrees:
        raise typer.Exit(1)


def compare(figures: Figures, shipped: Figures) -> tuple[str, bool]:
    """A table of the figures that both have, and whether there are some and all of them agree."""
    verdicts = {name: _agree(share, shipped[name]) for name, share in figures.items() if name in shipped}
    rows = [
        f"| {name} | {figures[name]} | {shipped[name]} | {'yes' if agrees else 'NO'} |"
        for name, agrees in verdicts.items()
    ]
    table = "\n".join(["| Figure | Here | Model card | Agrees |", "| --- | --- | --- | --- |", *rows])
    return table, bool(verdicts) and all(verdicts.values())


def _agree(here: Share, card: Share) -> bool:
    """A share near zero has next to no standard error, so it may be off by as many hits."""
    return math.isclose(
        here.value, card.value, abs_tol=_STANDARD_ERRORS * max(card.standard_error, 1 / card.of)
    )
