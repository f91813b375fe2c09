"""`mutemapr-train mine`."""

from pathlib import Path
from typing import Annotated

import typer
from platformdirs import user_cache_path

from mutemapr_training.corpus.workers import Scheduler, Workers, executor


def mine(
    out: Annotated[Path, typer.Option(help="The folder of the data set.", file_okay=False)],
    repositories: Annotated[
        list[str] | None,
        typer.Argument(help="Git URLs or folders, each split by time.", show_default="the shipped manifest"),
    ] = None,
    manifest: Annotated[
        Path | None, typer.Option(help="A CSV file with repository, commit and split.")
    ] = None,
    exclude: Annotated[
        list[Path] | None, typer.Option(help="Drop look-alikes of the Java code in this folder. Repeatable.")
    ] = None,
    message_pattern: Annotated[
        str | None, typer.Option(help="A regular expression that the message of a fix commit matches.")
    ] = None,
    clones: Annotated[
        Path | None,
        typer.Option(help="Where URLs are cloned to.", show_default="the user's cache", file_okay=False),
    ] = None,
    seed: Annotated[int, typer.Option(help="Picks the clean files and orders unrelated faults.")] = 0,
    workers: Workers = None,
    scheduler: Scheduler = None,
) -> None:
    """Mine small bug fixes and clean files from git histories. Run it again to resume."""
    from mutemapr_training.corpus.library import store_jdk
    from mutemapr_training.corpus.manifest import SHIPPED, Repository, read_manifest
    from mutemapr_training.corpus.mining import mine_all

    listed = [Repository(location) for location in repositories or []]
    if manifest or not listed:
        listed += read_manifest(manifest or SHIPPED)
    clones = clones or user_cache_path("mutemapr") / "clones"
    store_jdk(out)
    with executor(workers, scheduler) as pool:
        report = mine_all(
            listed, exclude or [], message_pattern, seed, clones.absolute(), out.absolute(), pool
        )

    for reason in report.skipped:
        typer.echo(f"Skipped {reason}", err=True)
    for (split, origin, faults), count in sorted(report.kept.items()):
        typer.echo(f"{count:>8,}  {split}, {origin}" + (f", {faults}-fault" if faults else ""))
    for reason, count in sorted(report.dropped.items()):
        typer.echo(f"{count:>8,}  dropped: {reason}")
    if not any(faults for _, _, faults in report.kept):
        typer.echo(
            "No small fix was found. If your fix commits are worded otherwise, give --message-pattern."
        )
