"""Logistic regression, drawn towards what is believed of each feature beforehand."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from mutemapr.repair.rank.checks import DODGES
from mutemapr.repair.rank.grades import BIAS, Coefficients, confidence_of
from mutemapr_training.grade.examples import Example

# Our search seldom makes these dodges, so the examples say little of them. Others' patches have them often.
_PRIOR = dict.fromkeys(DODGES, -1.0) | dict.fromkeys(
    ("constant-condition", "swallows-exception", "copies-expected-value", "special-case", "breaks-equality"),
    -3.5,
)
# All that is known of a patch from elsewhere. Its size and shape are not like those of ours.
_OF_ANY_PATCH = (
    *DODGES,
    *("passing_calls_changed", "passing_states_changed", "paths_changed"),
    *("failure_left_nearby", "new_crashes", "new_throws", "throws_lost"),
)
# Assumed of others' patches that pass the tests. One study of language models' patches found about as many.
_SHARE_THAT_IS_RIGHT = 0.7
_RIDGE = 2.0
_STEPS = 25


def fitted(examples: Sequence[Example]) -> Coefficients:
    examples = [each for each in examples if each.leads_group]
    sizes = Counter((each.benchmark, each.bug) for each in examples)
    # The patches of one bug are far from independent.
    weights = np.array([sizes[each.benchmark, each.bug] ** -0.5 for each in examples])
    is_right = np.array([each.is_right for each in examples])
    right = weights @ is_right / weights.sum()
    balanced = weights * np.where(
        is_right, _SHARE_THAT_IS_RIGHT / right, (1 - _SHARE_THAT_IS_RIGHT) / (1 - right)
    )
    names = sorted({name for each in examples for name in each.features} | set(DODGES))
    return Coefficients(_fit(examples, names, weights), _fit(examples, _OF_ANY_PATCH, balanced))


def left_out_confidences(examples: Sequence[Example]) -> list[float]:
    """Each by a fit on the other projects."""
    projects = {each.project for each in examples}
    fits = {project: fitted([each for each in examples if each.project != project]) for project in projects}
    return [confidence_of(each.features, fits[each.project].found) for each in examples]


def _fit(examples: Sequence[Example], names: Sequence[str], weights: np.ndarray) -> Mapping[str, float]:
    """Newton's method."""
    rows = np.array([[1, *(each.features.get(name, 0) for name in names)] for each in examples], float)
    labels = np.array([each.is_right for each in examples], float)
    prior = np.array([0, *(_PRIOR.get(name, 0) for name in names)])
    # So that a feature's unit does not matter, where it is large.
    ridge = _RIDGE * np.maximum(rows.var(axis=0), 0.25) * (np.arange(len(prior)) > 0) + 1e-3
    found = prior * 0
    for _ in range(_STEPS):
        chances = 1 / (1 + np.exp(-rows @ found))
        slope = rows.T @ (weights * (chances - labels)) + ridge * (found - prior)
        curvature = (rows.T * weights * chances * (1 - chances)) @ rows + np.diag(ridge)
        found -= np.linalg.solve(curvature, slope)
    found = np.where(prior < 0, np.minimum(found, 0), found)  # a warning never speaks for a patch
    return dict(zip([BIAS, *names], found.round(3).tolist(), strict=True))
