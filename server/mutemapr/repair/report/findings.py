"""What is known of one repair once its tests have run."""

from collections.abc import Sequence
from dataclasses import dataclass

from mutemapr.jvm.outcome import Outcome
from mutemapr.repair.baseline.outcomes import needs_to_write
from mutemapr.repair.baseline.suite import Suite
from mutemapr.repair.baseline.targets import targeted
from mutemapr.repair.diagnose.failure import Failure, failure_of
from mutemapr.repair.diagnose.locator import Locator
from mutemapr.repair.diagnose.suspect import Suspect
from mutemapr.repair.judge.judge import Judge
from mutemapr.repair.request import Request
from mutemapr.repair.workspace.history import History
from mutemapr.repair.workspace.inputs import Inputs


@dataclass(frozen=True)
class Findings:
    request: Request
    suite: Suite
    judge: Judge
    history: History
    inputs: Inputs
    # None if no failure is left that a patch may be tested on.
    locator: Locator | None
    suspects: Sequence[Suspect]
    # On the monotonic clock.
    first_run_ended: float

    def asked_for(self) -> list[Outcome]:
        return targeted(self.request.tests, list(self.suite.baseline.outcomes.values()))

    def failures(self) -> tuple[Failure, ...]:
        failing = list(self.suite.baseline.targets.values()) or self.failing_external()
        return tuple(failure_of(each) for _, each in sorted({each.name: each for each in failing}.items()))

    def failing_external(self) -> list[Outcome]:
        """No patch may be tested on these. After a save, such a test fails because it is refused."""
        baseline = self.suite.baseline
        if self.request.is_after_save or baseline.allows_external:
            return []
        failing = (each for each in self.asked_for() if each.failure and each.is_external)
        return [each for each in failing if not needs_to_write(each) and not baseline.is_unfinished(each)]

    def undecided(self) -> list[Outcome]:
        """Those that we kept from passing or failing."""
        baseline = self.suite.baseline
        return [
            each
            for each in self.asked_for()
            if needs_to_write(each)
            or baseline.is_unfinished(each)
            or (each.failure and each.is_external and self.request.is_after_save)
        ]
