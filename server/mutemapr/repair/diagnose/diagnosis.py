"""All that is known of where the fault is."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from mutemapr.repair.baseline.coverage import Coverage
from mutemapr.repair.baseline.outcomes import Baseline
from mutemapr.repair.diagnose.causes import Cause, causes_of
from mutemapr.repair.diagnose.edit_record import EditRecord
from mutemapr.repair.diagnose.examination import Examination
from mutemapr.repair.diagnose.examiner import Examiner
from mutemapr.repair.diagnose.futility import Futility
from mutemapr.repair.diagnose.locator import Locator
from mutemapr.repair.diagnose.places import Places
from mutemapr.repair.diagnose.reasons import Reasons
from mutemapr.repair.diagnose.signs import with_signs
from mutemapr.repair.diagnose.suspect import Suspect, weighed
from mutemapr.repair.execution.pool import Worker
from mutemapr.repair.judge.trials import Trials
from mutemapr.repair.weights import WEIGHTS


@dataclass(frozen=True)
class Diagnosis:
    baseline: Baseline
    locator: Locator
    places: Places
    edits: EditRecord
    # The name of the version that the user's changes count from.
    version: str
    # Most suspicious first.
    suspects: Sequence[Suspect]
    examination: Examination = Examination()  # noqa: RUF009 - frozen
    is_examined: bool = False

    def examined(self, trials: Trials, seconds: float, worker: Worker) -> "Diagnosis":
        found = Examiner(self.baseline, trials, self.places, worker).examine(self.suspects, seconds)
        if not found.runs:
            return replace(self, is_examined=True)
        suspects = with_signs(
            self.suspects, found, Coverage(list(self.baseline.targets.values())), self.places
        )
        return replace(
            self, suspects=weighed(suspects, WEIGHTS.second_look), examination=found, is_examined=True
        )

    def with_verdicts(self) -> "Diagnosis":
        """Those of the search so far, and the build's on which tests really fail."""
        weights = WEIGHTS.second_look if self.examination.runs else WEIGHTS.first_look
        suspects = [replace(e, signs={**e.signs, **self.edits.signs(e.statement)}) for e in self.suspects]
        runs = [each for each in self.examination.runs if each.test.test in self.baseline.targets]
        examination = replace(self.examination, runs=runs)
        return replace(
            self, suspects=weighed(suspects, weights | WEIGHTS.after_edits), examination=examination
        )

    def causes(self) -> list[Cause]:
        return causes_of(self.suspects, self.examination, self.baseline, self.places)

    def reasons(self) -> Reasons:
        return Reasons(self.baseline, self.examination, self.edits, self.places, self.version)

    def futility(self) -> Futility:
        return Futility(self.examination, self.baseline, self.places)
