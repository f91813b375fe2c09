"""The process that repairs one project."""

import os
import sys
from collections.abc import Callable
from contextlib import closing
from threading import Event

import psutil

from mutemapr.children.channel import answer_jobs, take_standard_streams
from mutemapr.lsp.children.jobs import RepairJob, SessionSettings
from mutemapr.repair.report.result import Result
from mutemapr.repair.session import RepairSession


class Repairer:
    def __init__(self) -> None:
        self._warm: tuple[SessionSettings, RepairSession] | None = None

    def answer(self, job: RepairJob, report: Callable[[str | Result], None], cancel: Event) -> Result:
        setup = job.setup
        if self._warm is None or self._warm[0] != setup:
            self.close()
            self._warm = setup, RepairSession(setup.root, setup.options, setup.model)
        return self._warm[1].repair(job.request, report, cancel, on_interim=report)

    def close(self) -> None:
        if self._warm:
            self._warm[1].close()
            self._warm = None


def main() -> None:
    streams = take_standard_streams()
    # The editor and the quick fixes come first.
    if sys.platform == "win32":
        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.nice(5)
    with closing(Repairer()) as repairer:
        answer_jobs(streams, repairer.answer)


if __name__ == "__main__":
    main()
