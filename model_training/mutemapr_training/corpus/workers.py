"""Running independent jobs on the local cores or on a Dask cluster, with a progress bar."""

import gc
import multiprocessing
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, ProcessPoolExecutor, ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from typing import Annotated, TypeVar

import typer
from rich.console import Console
from rich.progress import track

from mutemapr.errors import UserError

Job = TypeVar("Job")
Result = TypeVar("Result")

_RARELY = (500_000, 5, 5)  # at the usual rate, collecting garbage takes a third of the time

Workers = Annotated[int | None, typer.Option(min=1, help="Local processes.", show_default="all cores")]
Scheduler = Annotated[
    str | None,
    typer.Option(help="Run on the Dask cluster at this address. Its workers must see the same folders."),
]


@contextmanager
def executor(workers: int | None, scheduler: str | None) -> Iterator[Executor]:
    if scheduler:
        from distributed import Client

        try:
            client = Client(scheduler, timeout=10, set_as_default=False)
        except (OSError, ValueError) as error:
            raise UserError(f"No Dask scheduler answers at {scheduler}: {error}") from error
        with client:
            yield client.get_executor(pure=False)
        return
    spawn = multiprocessing.get_context("spawn")  # Arrow's threads do not survive a fork
    pool = (
        ThreadPoolExecutor(1)
        if workers == 1
        else ProcessPoolExecutor(workers, spawn, gc.set_threshold, _RARELY)
    )
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


def run_all(pool: Executor, work: Callable[[Job], Result], jobs: Sequence[Job], title: str) -> list[Result]:
    """The results, in the order of the jobs."""
    futures = [pool.submit(work, job) for job in jobs]
    for future in track(as_completed(futures), title, total=len(futures), console=Console(stderr=True)):
        future.result()
    return [future.result() for future in futures]
