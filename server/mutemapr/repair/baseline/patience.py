"""Gives the tests that the first run stopped more time, since a slow test is not a failing one."""

from dataclasses import replace

from mutemapr.jvm.outcome import EntryClass, Group, Survey
from mutemapr.project.description import Module
from mutemapr.project.reports import report_folders, reports_in
from mutemapr.repair.baseline.outcomes import Baseline, classes_of, merged
from mutemapr.repair.execution.pool import Worker

# Of the first run's limit, and of the time that a test is known to take.
_PATIENCE = 4
_HEADROOM = 3
# Probes saw only the start of such a test.
_TICKS_UNSEEN = 8


def waited_for(
    survey: Survey, stopped: set[EntryClass], module: Module, baseline: Baseline, worker: Worker
) -> Survey:
    """Runs them for longer and without probes, until one does not end even so."""
    reports = (each for each in reports_in(report_folders(module)) if each.tests)
    seconds = max(
        (r.seconds for r in reports if any(r.tests[0].suite in name for _, name in stopped)), default=0
    )
    limit = int(max(_PATIENCE * baseline.limit_millis, _HEADROOM * 1000 * seconds))
    # What a stopped class reads is not always known, so those that write anything come along.
    company = {entry for entry, each in survey.footprints.items() if each.writes}
    names = [name for name in baseline.build.test_classes(module) if (module.name, name) in stopped | company]
    last = max(names.index(name) for _, name in stopped)
    with worker.fresh_runner(baseline.build, module, "uninstrumented", is_first_run=True) as runner:
        again = runner.survey([Group(name, None, limit) for name in names[: last + 1]], until_runaway=True)
    ended = (stopped & again.entries) - classes_of(each for each in again.outcomes if each.ran_away)
    before = merged(survey.outcomes)
    outcomes = [
        replace(each, covered=old.covered, ticks=_TICKS_UNSEEN * old.ticks)
        if (old := before.get(each.test))
        else each
        for each in again.outcomes
        if each.test[:2] in ended
    ]
    baseline.limit_millis = max([baseline.limit_millis, *(_HEADROOM * each.millis for each in outcomes)])
    # They get no footprint, and so take part in every confirmation.
    return survey.without(ended) | Survey(outcomes, entries=ended)
