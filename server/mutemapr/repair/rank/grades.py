"""The chance that a patch is right: a logistic model of its features, which `mutemapr-train grade` fits."""

import json
from collections.abc import Mapping
from math import exp
from pathlib import Path
from typing import Literal, NamedTuple, get_args

from mutemapr.errors import UserError
from mutemapr.model.bundle import SHIPPED
from mutemapr.repair.weights import WEIGHTS

# From the best down.
Grade = Literal["likely", "uncertain", "workaround"]
GRADES: tuple[Grade, ...] = get_args(Grade)
# The lowest grade that is written into the user's files.
Requirement = Literal["likely", "uncertain", "any"]

FILE = "ranker.json"
FORMAT = 1
BIAS = "bias"


class Coefficients(NamedTuple):
    # For our own patches.
    found: Mapping[str, float]
    # For those of others, of which only the evidence is known.
    given: Mapping[str, float]

    @staticmethod
    def of(bundle: Path | None) -> "Coefficients":
        """A bundle without any takes the shipped ones."""
        file = bundle / FILE if bundle and (bundle / FILE).exists() else SHIPPED / FILE
        try:
            fields = json.loads(file.read_bytes())
            if fields["format"] > FORMAT:
                raise UserError(f"{file} was written by a newer MuTemAPR. Upgrade it.")
            return Coefficients(*({k: float(v) for k, v in fields[e].items()} for e in Coefficients._fields))
        except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
            raise UserError(f"{file} is damaged. Write it again with `mutemapr-train grade`.") from error

    def written(self) -> str:
        return json.dumps({"format": FORMAT, **self._asdict()}, indent=2) + "\n"


def confidence_of(features: Mapping[str, float], coefficients: Mapping[str, float]) -> float:
    odds = coefficients[BIAS] + sum(coefficients.get(name, 0) * value for name, value in features.items())
    return 1 / (1 + exp(min(30, -odds)))


def grade_of(confidence: float) -> Grade:
    if confidence >= WEIGHTS.least_for_likely:
        return "likely"
    return "uncertain" if confidence >= WEIGHTS.least_for_uncertain else "workaround"


def meets(grade: Grade, required: Requirement) -> bool:
    return required == "any" or GRADES.index(grade) <= GRADES.index(required)
