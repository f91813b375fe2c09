"""`mutemapr-train evaluate`"""

import json
from pathlib import Path
from typing import Annotated

import typer

from mutemapr.errors import UserError
from mutemapr_training.corpus.workers import Workers

evaluate = typer.Typer(
    help="Measure on real fixes from held-out repositories.", no_args_is_help=True, rich_markup_mode=None
)


@evaluate.command()
def accuracy(
    data: Annotated[Path, typer.Argument(help="A data set written by `mine`.")],
    model: Annotated[Path | None, typer.Option(help="A bundle.", show_default="the shipped one")] = None,
    validation: Annotated[
        bool, typer.Option("--validation", help="Use that split, not the test split.")
    ] = False,
    beam: Annotated[int, typer.Option(min=1, max=500, help="How many edits to look at for each fix.")] = 10,
    mask: Annotated[bool, typer.Option(help="Decode under the semantic rules.")] = True,
    record: Annotated[bool, typer.Option("--record", help="Write the figures into the model card.")] = False,
    plot: Annotated[Path | None, typer.Option(help="Draw accuracy by beam size into this PNG file.")] = None,
    as_json: Annotated[bool, typer.Option("--json")] = False,
    workers: Workers = None,
) -> None:
    """How the model ranks human fixes and faulty statements, beside the baselines."""
    from mutemapr_training.evaluate.examination import examine, plot_beams
    from mutemapr_training.evaluate.trials import Examination
    from mutemapr_training.export.card import Card
    from mutemapr_training.figures import table

    if record and (model is None or validation or not mask):
        raise UserError("--record needs --model, and takes figures from the test split under the mask only.")
    card = Card.read(model) if record and model else None
    figures = examine(data, Examination(model, "validation" if validation else "test", beam, mask), workers)
    if as_json:
        typer.echo(json.dumps({"schema": 1, "figures": {name: s._asdict() for name, s in figures.items()}}))
    else:
        typer.echo(table(figures))
    if card and model:
        card.with_figures(figures).write(model)
    if plot:
        plot_beams(figures, plot)
