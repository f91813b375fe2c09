"""`mutemapr-train export`"""

from pathlib import Path
from typing import Annotated

import typer


def export(
    run: Annotated[Path, typer.Argument(help="A folder written by `train`.")],
    out: Annotated[Path, typer.Option(help="The bundle's folder, for `mutemapr --model`.")],
) -> None:
    """Turn a run's best weights into a bundle."""
    from mutemapr_training.export.bundling import write
    from mutemapr_training.train.run import Run

    write(Run.open(run), out)
    typer.echo(f"Wrote the model. Use it with --model {out}")
