"""Which commit messages announce a bug fix, and which paths hold production code."""

import re

_FIX = re.compile(
    r"\b(fix(e[sd]|ing)?|(bug|hot)fix\w*|bugs?|bz|npes?|regression"
    r"|\w*(null ?pointer|outofbounds|classcast)\w*"
    r"|incorrect(ly)?|wrong(ly)?|broken|crash\w*|correct(ed|s|ly)?|off.by.one|overflows?|leaks?|fails?"
    r"|(infinite|endless) (loop|recursion)|(not|n't) work(s|ing)?"
    r"|(throws?|causes?|prevents?|avoids?) \w+exception)\b",
    re.IGNORECASE,
)

_NOT_A_BUG = re.compile(
    r"\b(typos?|spell\w*|grammar|wording|java-?docs?|docs?|documentation|comments?|licen[cs]e|copyright"
    r"|logging|logger|(log|debug|trace|error|exception|warning) (messages?|msg|levels?|output|statements?)"
    r"|(check|code ?)?style|formatting|indent\w*|cosmetic|polish\w*|clean ?up|refactor\w*|renam\w+"
    r"|warn(ings?)?|findbugs|spotbugs|sonar\w*|pmd|lint|coverity|inspections?|deprecat\w+"
    r"|revert\w*|compil(e|er|ation) (errors?|issues?|problems?|failures?)"
    r"|fix\w* (the )?(build|compil(e|ation)|merge|logs?|messages?)"
    r"|(fix\w*|flaky|failing|broken)( (?!add|and|with)\w+){0,3} \w*tests?|tests? (fix\w*|fail\w*))\b",
    re.IGNORECASE,
)
_TICKET = re.compile(r"\b[A-Z]{2,}\d?[A-Z\d]*-\d+\b|#\d+|\b(gh-|[Ii]ssue:? |PR:? )\d+")
_IMPROVEMENT = re.compile(
    r"\b(optimi[sz]|perf|speed|fast|improv|simpl|un(used|needed|necessary)|redundant|remov|dead code"
    r"|replac|use\b|up(grad|dat)|bump|version|release|increas|reduc|log(s|ged)?\b|debug|messages?\b"
    r"|test|suggested|todo)",
    re.IGNORECASE,
)
_TEST_PATH = re.compile(
    r"(^|/)((\w+[-_.])*(tests?|testcases?|testsuite|testdata|[a-z]+Test|testFixtures)([-_.]\w+)*|src/it)/"
    r"|(^|/)Test[A-Z]\w*\.java$|(Tests?|TestCase|[a-z]IT)\.java$"
)


def announces_fix(message: str, pattern: str | None = None) -> bool:
    """The pattern may match anywhere. What kind of change it is, the first paragraph says."""
    found = re.search(pattern, message, re.IGNORECASE) if pattern else _FIX.search(message)
    return bool(found) and not _NOT_A_BUG.search(_summary(message))


def hints_at_fix(message: str) -> bool:
    """It names a ticket and no other purpose. Many fixes only repeat the title of their bug report."""
    summary = _summary(message)
    return (
        bool(_TICKET.search(message)) and not _IMPROVEMENT.search(summary) and not _NOT_A_BUG.search(summary)
    )


def is_production(path: str) -> bool:
    return path.endswith(".java") and not _TEST_PATH.search(path)


def _summary(message: str) -> str:
    return message.partition("\n\n")[0]
