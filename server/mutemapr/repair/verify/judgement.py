"""The verdict on a given patch, from runs of the tests."""

from collections.abc import Callable, Set
from dataclasses import dataclass, replace
from typing import Literal

from mutemapr.errors import UserError
from mutemapr.jvm.outcome import EntryClass
from mutemapr.project.description import NotRun, Project
from mutemapr.project.reports import without_arguments
from mutemapr.repair.confirm.confirmer import Confirmation
from mutemapr.repair.diagnose.failure import Failure
from mutemapr.repair.report.review import NewTest, Review
from mutemapr.repair.verify.given import Files, Given, texts_of
from mutemapr.repair.verify.runs import Run
from mutemapr.repair.verify.tampering import changed_tests

_UNCOMPILABLE = "they do not build with the patched code, so the patch's own version ran in their place"


@dataclass(frozen=True)
class Judgement:
    review: Review
    confirmed_by: Literal["jvm", "build"] = "jvm"
    # Those that have to be fixed, as they fail without the patch. None if the baseline tells.
    targets: tuple[Failure, ...] | None = None
    turned_green: tuple[str, ...] = ()
    still_failing: tuple[str, ...] = ()
    # They failed before, and need not be fixed.
    others_failing: tuple[str, ...] = ()
    tests_passed: int = 0
    tests_failed: int = 0
    tests_not_run: int = 0
    # Those that ran, if not all did that can reach it.
    classes: Set[EntryClass] | None = None
    not_run: tuple[NotRun, ...] = ()

    @property
    def is_verified(self) -> bool:
        review = self.review
        return not (
            review.compile_errors or review.broken_tests or self.still_failing or review.hides_failures
        )

    @property
    def is_asked_for(self) -> bool:
        """Whether any test fails without it."""
        return bool(self.turned_green) or any(each.fails_without_patch for each in self.review.new_tests)


def of_confirmation(confirmation: Confirmation) -> Judgement:
    """For a patch of nothing but main code."""

    def methods(names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(map(without_arguments, names)))

    failures, failing = Run.of(confirmation.failing).failures, methods(confirmation.still_failing)
    wanted = methods((*confirmation.broken, *failing))
    return Judgement(
        Review(
            confirmation.compile_errors,
            methods(confirmation.broken),
            tuple(failures[e] for e in wanted if e in failures),
        ),
        turned_green=tuple(each for each in methods(confirmation.turned_green) if each not in failures),
        still_failing=failing,
        others_failing=methods(confirmation.others_failing),
        tests_passed=confirmation.tests_passed,
        tests_failed=confirmation.tests_failed,
        tests_not_run=confirmation.tests_not_run,
        classes=confirmation.classes,
    )


def of_runs(
    given: Given,
    project: Project,
    run: Callable[[Files], Run],
    is_wanted: Callable[[str], bool],
    aside: Set[str],
) -> Judgement:
    """The tests `aside` are flaky, or need what they may not have."""
    before, after = (_without(run(each), aside) for each in (given.old, given.new))
    if before.errors:
        raise UserError(f"The project does not build without the patch. {before.errors[0]}")
    if after.errors:
        return Judgement(
            Review(after.errors), targets=tuple(f for t, f in before.failures.items() if is_wanted(t))
        )
    main, beside = given.in_main_code(project), given.beside_main_code(project)
    original = after if not beside else _without(run({**given.old, **main}), aside) if main else before
    not_run = (NotRun(f"The original tests, with {given.name}", _UNCOMPILABLE),) if original.errors else ()
    # These vanish through the main code, as after an assumption.
    ran = (each for each in before.statuses if "#" in each and before.runs(each) and not original.errors)
    lost = [each for each in ran if not (original.runs(each) or after.runs(each))]
    texts = (texts_of(each, project) for each in (given.old, given.new))
    changed = tuple(each for each in changed_tests(before, original, after, *texts) if each.test not in lost)
    added = [
        each for each in after.statuses if after.runs(each) and not (before.runs(each) or original.runs(each))
    ]
    on_old_code = run({**given.old, **beside}) if main and added else after
    new_tests = tuple(
        NewTest(each, bool(on_old_code.errors) or each in on_old_code.failures) for each in added
    )
    worse = [each for each in after.failures if after.count(each, "failed") > before.count(each, "failed")]
    targets = [each for each in before.failures if is_wanted(each)]
    failing = [each for each in targets if each in after.failures]
    hidden = {each.test for each in changed if each.hides_failure}
    failures = tuple(after.failures[each] for each in dict.fromkeys([*worse, *failing]))
    return Judgement(
        Review((), tuple(dict.fromkeys([*worse, *lost])), failures, changed, new_tests),
        targets=tuple(before.failures[each] for each in targets),
        turned_green=tuple(
            e for e in before.failures if e not in after.failures and e not in (*hidden, *lost)
        ),
        still_failing=tuple(failing),
        others_failing=tuple(e for e in after.failures if e not in (*failing, *worse)),
        tests_passed=after.total("passed"),
        tests_failed=after.total("failed"),
        not_run=not_run,
    )


def _without(run: Run, tests: Set[str]) -> Run:
    if tests.isdisjoint(run.statuses):
        return run
    statuses = {name: each for name, each in run.statuses.items() if name not in tests}
    return replace(run, statuses=statuses, failures={n: e for n, e in run.failures.items() if n not in tests})
