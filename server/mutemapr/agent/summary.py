"""A result in few enough words for an agent's context: the JSON, less what is empty, long or of no use."""

from collections.abc import Mapping, Sequence
from typing import Any

from mutemapr.repair.diagnose.wording import cut
from mutemapr.repair.report.formats import result_json
from mutemapr.repair.report.not_run import UNAFFECTED, UNREACHED
from mutemapr.repair.report.result import Result

_MOST_ITEMS = 5
_LONGEST_TEXT = 500
_LONGEST_DIFF = 4000
_OF_NO_USE = {
    *("schema", "stats", "score", "belief", "causes", "failing_tests", "edits", "alike"),
    *("warning_codes", "tests_run", "tests_not_run", "origin"),
}


def summary_of(result: Result) -> dict[str, Any]:
    answer = result_json(result)
    if result.status == "repaired" and not result.has_only_workarounds:
        del answer["suspicious"]
    for fix in answer["fixes"]:
        if fix["origin"] == "given":  # the agent has it
            del fix["diff"]
    classes = [each for each in answer["not_run"] if each["why"] in (UNAFFECTED, UNREACHED)]
    answer["not_run"] = [each for each in answer["not_run"] if each not in classes]
    return _short(answer | {"unaffected_test_classes": len(classes) or None})


def _short(fields: Mapping[str, Any]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in fields.items():
        if key not in _OF_NO_USE and value not in (None, "", []):
            found[key] = _shortened(key, value)
            if isinstance(value, list) and len(value) > len(found[key]):
                found[f"{key}_count"] = len(value)
    return found


def _shortened(key: str, value: Any) -> Any:
    if isinstance(value, str):
        return cut(value, _LONGEST_DIFF if key in ("diff", "call") else _LONGEST_TEXT)
    if isinstance(value, Sequence):
        return [_shortened(key, each) for each in (value if key == "fixes" else value[:_MOST_ITEMS])]
    return _short(value) if isinstance(value, Mapping) else value
