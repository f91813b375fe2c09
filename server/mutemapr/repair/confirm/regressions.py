"""What a patch may not do to any test."""

from collections import Counter
from collections.abc import Iterable, Iterator

from mutemapr.jvm.outcome import Outcome, Test
from mutemapr.repair.baseline.outcomes import is_inside, passes


def regressions(before: dict[Test, Outcome], after: dict[Test, Outcome]) -> Iterator[str]:
    """The names of the tests that newly fail, are skipped, are gone, or reach outside the sandbox."""
    by_id = {(test.module, test.id): each for test, each in before.items() if not each.is_container}
    # The tests inside these could not run before.
    closed = [each for each in before.values() if each.is_container]
    for test, new in after.items():
        old = before.get(test) or by_id.get((test.module, test.id))
        if (new.refused_write and not (old and old.refused_write)) or _is_worse(old, new, closed):
            yield new.name
    for container in closed:
        if not any(is_inside(each, container) and not each.skipped for each in after.values()):
            yield container.name
    # By method, since the name of an invocation may hold a random value.
    yield from (name for _, _, name in _runs(before.values()) - _runs(after.values()))


def is_steady(test: Outcome, again: dict[Test, Outcome]) -> bool:
    """Whether a test that passed did so again, on the same code."""
    if test.test in again:
        return passes(test, again)
    return any(_method(each) == _method(test) and each.passed for each in again.values())


def _is_worse(old: Outcome | None, new: Outcome, closed: Iterable[Outcome]) -> bool:
    if old is None:
        return bool(new.failure) and not any(is_inside(new, each) for each in closed)
    return not old.failure if new.failure else new.skipped and not old.skipped


def _runs(tests: Iterable[Outcome]) -> Counter[tuple[str, str, str]]:
    runs: Counter[tuple[str, str, str]] = Counter()
    for each in tests:
        runs[_method(each)] += each.runs * (not each.is_container)
    return runs


def _method(test: Outcome) -> tuple[str, str, str]:
    return *test.test[:2], test.name.partition("[")[0]
