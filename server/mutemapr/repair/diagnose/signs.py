"""The signs of the second look: what the failing runs, the tests' names and its shape say of a statement."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from math import log, log1p
from statistics import fmean

from tree_sitter import Node

from mutemapr.java.syntax.nodes import CALLS, children, member_of, part, statements, text
from mutemapr.repair.baseline.coverage import Coverage
from mutemapr.repair.diagnose.examination import Examination, Run
from mutemapr.repair.diagnose.places import Places
from mutemapr.repair.diagnose.sites import own_nodes
from mutemapr.repair.diagnose.suspect import Suspect
from mutemapr.repair.judge.verdict import Kind

_Signs = dict[str, float]

_WORD = re.compile(r"[A-Z]?[a-z]{3,}|[A-Z]{3,}(?![a-z])")
_EVERYDAY_WORDS = {"test", "assert", "equals", "this", "string"}
_MOST_WORDS = 2
_EASILY_WRONG = ("binary_expression", "decimal_integer_literal", "true", "false")
_ORDERINGS = ("<", "<=", ">", ">=")


def with_signs(
    suspects: Sequence[Suspect], examination: Examination, failing: Coverage, places: Places
) -> list[Suspect]:
    """weights.py says what each means."""
    classes = {re.sub(r".*\.|Tests?(Case)?$", "", each.name.partition("#")[0]) for each in failing.tests}
    words = _words(each.name.partition("#")[2].partition("[")[0] for each in failing.tests)
    signs, members = {}, defaultdict(list)
    for suspect in suspects:
        node, sites = places.node(suspect), examination.sites_of(suspect.statement)
        seen = [_of_run(run, suspect, sites, examination, places) for run in examination.runs]
        own = {name: fmean(each[name] for each in seen) for name in seen[0]}
        ran = len(failing.through(places.probes(suspect))) or len(failing.tests)  # no test runs a constant
        signs[suspect] = own | _of_shape(node) | _of_names(node, words)
        signs[suspect] |= {
            "helps_many": own["helps"] * log(len(seen)),
            "rarity": _rarity(sites, examination),
            "failures_elsewhere": log1p(len(failing.tests) - ran),
            "class_tested": suspect.statement.path.stem in classes,
        }
        members[suspect.statement.path, member_of(node)].append(signs[suspect])
    for neighbours in members.values():
        shared = {f"member_{name}": max(each[name] for each in neighbours) for name in ("in_slice", "helps")}
        for each in neighbours:
            each |= shared
    return [replace(each, signs={**each.signs, **signs[each]}) for each in suspects]


def _of_run(
    run: Run, suspect: Suspect, sites: Sequence[int], examination: Examination, places: Places
) -> _Signs:
    distance = min(
        (run.distances[each] for each in places.lines(suspect) if each in run.distances), default=None
    )
    values = run.values or {}
    helpful = [
        (each.intervention, values[site])
        for site in sites
        for each in run.experiments.get(site, ())
        if each.result >= Kind.GETS_FURTHER
    ]
    flipped = run.best_at([each for each in sites if examination.sites[each].is_condition])
    orders = [each.order for site in sites if site in values for each in values[site].evaluations[-1:]]
    return {
        "in_slice": distance is not None,
        "closeness": 0 if distance is None else 1 / (1 + distance),
        "age": 1 - max(orders) / (1 + run.last_order) if orders else 0,
        "helps": bool(helpful),
        "helps_last": any(tried.evaluation == seen.total for tried, seen in helpful),
        "boundary": any(
            each.number == tried.evaluation and "equal" in each.traits
            for tried, seen in helpful
            for each in seen.evaluations
            if examination.sites[tried.site].comparison in _ORDERINGS
        ),
        "flipped_in_vain": flipped is not None and flipped <= Kind.FAILS,
    }


def _rarity(sites: Sequence[int], examination: Examination) -> float:
    """Of the failing runs' trait that surprises most after the passing ones, in nats."""
    best, runs = 0.0, examination.runs
    for site in sites:
        usual = [each[site] for each in examination.passing if site in each]
        own = [run.values[site].traits for run in runs if run.values and site in run.values]
        for trait in frozenset().union(*own) if usual else ():
            surprise = -log((sum(trait in each for each in usual) + 0.5) / (len(usual) + 1))
            best = max(best, surprise * sum(trait in each for each in own) / len(runs))
    return best


def _of_shape(node: Node) -> _Signs:
    own, block = list(own_nodes(node)), node.parent
    body = children(block) if block and block.parent == member_of(node) else []
    branch = statements(part(node, "consequence")) if node.type == "if_statement" else iter(())
    return {
        "operators": log1p(sum(each.type in _EASILY_WRONG for each in own)),
        "opens_member": body[:1] == [node],
        "delegates": body == [node] and any(each.type in CALLS for each in own),
        "is_throw": node.type == "throw_statement",
        "guards_throw": next(branch, node).type == "throw_statement" and node.type == "if_statement",
    }


def _of_names(node: Node, words: set[str]) -> _Signs:
    names = (text(each) for each in own_nodes(node) if each.type.endswith("identifier"))
    member = map(text, member_of(node).children_by_field_name("name"))
    return {
        "words_of_test": min(_MOST_WORDS, len(words & _words(names))),
        "member_words_of_test": min(_MOST_WORDS, len(words & _words(member))),
    }


def _words(names: Iterable[str]) -> set[str]:
    return {word.lower() for name in names for word in _WORD.findall(name)} - _EVERYDAY_WORDS
