"""`mutemapr-train bench`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from mutemapr.errors import UserError
from mutemapr_training.corpus.workers import Scheduler, executor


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
    scheduler: Scheduler = None,
) -> None:
    """Run `mutemapr repair` on known bugs, and compare its fixes with the real ones."""
    from mutemapr_training.bench.bug import find_bugs
    from mutemapr_training.bench.running import run_once, trace_of
    from mutemapr_training.bench.table import plot_progress, row_of, summary, write_rows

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
    run_bug = partial(run_once, timeout=timeout, options=options, results=out.resolve())
    with executor(1, scheduler) as pool:
        # Here, not in a thread, which would outlive Ctrl-C and store the interrupted run as an error.
        runs = pool.map(run_bug, bugs) if scheduler else map(run_bug, bugs)
        for bug, run in zip(bugs, runs, strict=True):
            rows.append(row := row_of(bug, run, trace_of(bug, out)))
            write_rows(rows, out / "results.csv")
            typer.echo(f"{len(rows)}/{len(bugs)} {row.bug}: {row.outcome} in {row.total_seconds} s", err=True)
    plot_progress(rows, out / "results.png")
    typer.echo(summary(rows))
