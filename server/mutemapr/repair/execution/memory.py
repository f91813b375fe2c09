"""How many JVMs fit a memory budget. Sizes are in megabytes, and count a whole process."""

import math
import os
import re
from dataclasses import dataclass

import psutil

from mutemapr.errors import UserError
from mutemapr.jvm.process import HEAP_SHARE
from mutemapr.project.description import Project

WORKERS_PER_COMPILER = 3

_SMALLEST_JVM = 600
_HEAP_SIZE = re.compile(r"-Xm[sx](\d+)([kmg]?)", re.IGNORECASE)
_MEGABYTES = {"": 2**-20, "k": 2**-10, "m": 1, "g": 2**10}
# Unless the number of jobs is given, fewer of them are better than cramped ones.
_ROOMY_JVM = 1000


@dataclass(frozen=True)
class Budget:
    workers: int
    # For each compiler, and for all the JVMs of each worker.
    share: int
    # For one JVM that tests candidates. A worker keeps as many of these warm as fit.
    warm_jvm: int


def plan(project: Project, jobs: int | None, total: int | None) -> Budget:
    """By default one job for each core, in half of the machine's memory."""
    least = max(_SMALLEST_JVM, math.ceil(_heap_of_build(project) / HEAP_SHARE))
    needed = least * _shares(1)
    if total is not None and total < needed:
        raise UserError(f"The JVMs of this project need {needed} MB or more. Raise the limit of {total} MB.")
    memory = psutil.virtual_memory()
    total = total or max(needed, min(memory.total // 2, memory.available) >> 20)
    roomy = max(least, _ROOMY_JVM)
    wanted, each = (jobs, least) if jobs else (_cores(), roomy)
    workers = next((count for count in range(wanted, 1, -1) if _shares(count) * each <= total), 1)
    share = total // _shares(workers)
    return Budget(workers, share, min(share, roomy))


def _shares(workers: int) -> int:
    """One more worker confirms fixes."""
    return workers + 1 + math.ceil(workers / WORKERS_PER_COMPILER)


def _heap_of_build(project: Project) -> float:
    arguments = (each for module in project.modules for each in module.launch.jvm_arguments)
    sizes = filter(None, map(_HEAP_SIZE.fullmatch, arguments))
    return max((int(size[1]) * _MEGABYTES[size[2].lower()] for size in sizes), default=0)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
