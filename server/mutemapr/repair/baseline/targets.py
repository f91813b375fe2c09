"""Which tests `--test` means. Its patterns are those of Maven's -Dtest."""

import re
from collections.abc import Iterable, Sequence
from difflib import get_close_matches

from mutemapr.errors import UserError
from mutemapr.java.syntax.declared_tests import declared_tests
from mutemapr.jvm.outcome import EntryClass, Outcome, top_level
from mutemapr.project.team import TeamSettings
from mutemapr.repair.workspace.program import Program

_WILDCARDS = {"**.": r"(?:.*\.)?", "**": ".*", "*": r"[^.]*", "?": "."}
_ONE_PATTERN = re.compile(r"\s*!?%regex\[.*?\](?=\s*(?:,|$))|[^,]+")


def targeted(patterns: Sequence[str], outcomes: Sequence[Outcome]) -> list[Outcome]:
    """All of them if there is no pattern."""
    includes, excludes = _parsed(patterns)
    for pattern in includes:
        if not any(pattern.matches(each.name, each.test.entry) for each in outcomes):
            raise _no_match(pattern.text, [each.name for each in outcomes])
    return [each for each in outcomes if _admitted(includes, excludes, each.name, each.test.entry)]


def refuse_disabled(patterns: Sequence[str], program: Program) -> None:
    """For a pattern that names only such tests."""
    for pattern in _parsed(patterns)[0]:
        files = (
            each for each in program.files.values() if each.unit.is_test and each.path.stem in pattern.text
        )
        declared = (each for file in files for each in declared_tests(file.data) if "#" in each.name)
        if (named := [e for e in declared if pattern.matches(e.name, "")]) and all(
            e.is_disabled for e in named
        ):
            raise UserError(f"{pattern.text} is disabled, so it does not run.")


def is_targeted(patterns: Sequence[str], name: str) -> bool:
    return _admitted(*_parsed(patterns), name, "")


def is_wanted(patterns: Sequence[str], settings: TeamSettings, name: str) -> bool:
    """Of a test that the build has run, which knows nothing of the team's settings."""
    team = (*settings.include, *(f"!{each}" for each in settings.exclude))
    return is_targeted(patterns, name) and is_targeted(team, name)


def names_any(patterns: Sequence[str], classes: Iterable[str]) -> bool:
    """Whether a pattern names one of the classes, or a method of it."""
    includes = [each for each in _parsed(patterns)[0] if each.text.partition("#")[0].strip("*")]
    return any(each.matches_class(name) for name in classes for each in includes)


def named_entries(
    patterns: Sequence[str], entries: Sequence[EntryClass], classes: Sequence[str]
) -> list[EntryClass]:
    """Those that hold the targeted tests. None at all if that only shows by running them, as in a suite."""
    named: list[EntryClass] = []
    for pattern in _parsed(patterns)[0]:
        matching = set(filter(pattern.matches_class, classes))
        if classes and not matching:
            raise _no_match(pattern.text.partition("#")[0], classes)
        outer = matching | {top_level(name) for name in matching}
        if not (own := [each for each in entries if each[1] in outer]):
            return []
        named += own
    return list(dict.fromkeys(named))


def _admitted(includes: Sequence["_Pattern"], excludes: Sequence["_Pattern"], name: str, entry: str) -> bool:
    is_included = not includes or any(each.matches(name, entry) for each in includes)
    return is_included and not any(each.matches(name, entry) for each in excludes)


def _parsed(patterns: Sequence[str]) -> tuple[list["_Pattern"], list["_Pattern"]]:
    """Includes and excludes."""
    listed = [each.strip() for text in patterns for each in _ONE_PATTERN.findall(text)]
    includes = [_Pattern(each) for each in listed if each and not each.startswith("!")]
    return includes, [_Pattern(each[1:]) for each in listed if each.startswith("!")]


class _Pattern:
    def __init__(self, text: str) -> None:
        self.text = text
        self._is_regex = text.startswith("%regex[") and text.endswith("]")
        owner, _, methods = (text[len("%regex[") : -1] if self._is_regex else text).partition("#")
        if not self._is_regex:
            dotted = re.sub(r"\.(java|class)$", "", owner).replace("/", ".") or "*"
            owner = rf"(?:.*[.$])?{_translated(dotted)}(?:\$.*)?"
            methods = "|".join(_translated(each).replace("[^.]", ".") for each in methods.split("+"))
        try:
            self._owner = re.compile(owner.strip() or ".*")
            self._methods = re.compile(rf"(?:{methods or '.*'})(?:\[.*)?", re.DOTALL)
        except re.error as error:
            raise UserError(f"The pattern {text} is no regular expression: {error}.") from error

    def matches(self, name: str, entry: str) -> bool:
        owner, _, method = name.partition("#")
        # When a class's set-up fails, none of its methods is heard of.
        return any(map(self.matches_class, (owner, entry or owner))) and (
            not method or bool(self._methods.fullmatch(method))
        )

    def matches_class(self, name: str) -> bool:
        return bool(self._owner.fullmatch(name.replace(".", "/") + ".class" if self._is_regex else name))


def _translated(pattern: str) -> str:
    return "".join(
        _WILDCARDS.get(part) or re.escape(part) for part in re.split(r"(\*\*\.|\*\*|\*|\?)", pattern)
    )


def _no_match(pattern: str, known: Sequence[str]) -> UserError:
    short = {re.sub(r"^[^#]*\.", "", name).partition("[")[0] for name in known}
    names = sorted(short if "#" in pattern else {name.partition("#")[0] for name in short})
    close = get_close_matches(re.sub(r"^[^#]*\.", "", pattern), names, 1)
    hint = f"Did you mean {close[0]}?" if close else "Give --test a name such as CartTest or CartTest#total."
    return UserError(f"No test matches {pattern}. {hint}")
