"""`mutemapr-train bench`."""

from pathlib import Path
from typing import Annotated

import typer

from mutemapr.errors import UserError


def bench(
    folder: Annotated[Path, typer.Argument(help="Holds one folder for each bug.")],
    out: Annotated[Path, typer.Option(help="For the results. Bugs that it already holds are not run again.")],
    only: Annotated[list[str] | None, typer.Option(help="Names of bugs, with * and ?. Repeatable.")] = None,
    timeout: Annotated[int, typer.Option(min=1, help="Seconds of search for each bug.")] = 120,
    model: Annotated[
        Path | None, typer.Option(exists=True, help="A bundle to use for the shipped one.")
    ] = None,
    prior_only: Annotated[
        bool, typer.Option("--prior-only", help="Rank by frequency, without the network.")
    ] = False,
) -> None:
    """Run `mutemapr repair` on known bugs, and compare its fixes with the real ones."""
    from mutemapr_training.bench.bug import find_bugs
    from mutemapr_training.bench.running import run_once
    from mutemapr_training.bench.table import row_of, summary, write_rows

    bugs = find_bugs(folder, only or ())
    options = [
        *(["--model", str(model.resolve())] if model else []),
        *(["--prior-only"] if prior_only else []),
    ]
    try:
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UserError(f"Cannot write results to {out}: {error.strerror}.") from error
    rows = []
    for number, bug in enumerate(bugs, 1):
        rows.append(row := row_of(bug, run_once(bug, timeout, options, out)))
        write_rows(rows, out / "results.csv")
        typer.echo(f"{number}/{len(bugs)} {row.bug}: {row.outcome} in {row.total_seconds} s", err=True)
    typer.echo(summary(rows))
