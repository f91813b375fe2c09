"""What a repair found, as the editor shows it: diagnostics, and the edits of its fixes."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from lsprotocol import types

from mutemapr.errors import UserError
from mutemapr.java.syntax.declared_tests import declared_tests
from mutemapr.lsp.documents import Documents
from mutemapr.project.description import Project
from mutemapr.repair.diagnose.failure import Failure
from mutemapr.repair.diagnose.wording import counted
from mutemapr.repair.report.result import Repair, Result

# Besides the lines that a verified fix changes.
_SUSPICIOUS_LINES = 3
_LINKED_TESTS = 10
_CLAIMS: dict[str | None, str] = {
    "likely": "A likely fix here repairs",
    "uncertain": "An uncertain fix here repairs",
    "workaround": "No real fix was found. A workaround here passes",
}
_TEST_NAME = re.compile(r"[\w.$]*(#[\w$]+)?")


@dataclass(frozen=True)
class Run:
    result: Result
    # In seconds since the epoch.
    began: float
    # When each file of the project last changed, in the editor or on disk. It is kept up to date.
    changed_at: Mapping[Path, float]

    def edited_since(self) -> Path | None:
        """Generated sources do not count, since the repair's own build may write them."""
        roots = source_roots(self.result.project)
        changed = (path for path, when in self.changed_at.items() if when > self.began)
        return next((p for p in changed if p.suffix != ".java" or any(map(p.is_relative_to, roots))), None)


@dataclass(frozen=True)
class Mark:
    run: Run
    uri: str
    diagnostic: types.Diagnostic
    # The verified fixes that change this line, best first.
    fixes: tuple[Repair, ...]


def marks_of(run: Run, documents: Documents) -> dict[tuple[Path, int], Mark]:
    """By file and line."""
    result = run.result
    verified = [
        e for e in result.fixes if e.verified and (e.grade != "workaround" or result.has_only_workarounds)
    ]
    places = [place for fix in verified for place in _places(fix)]
    suspects = {(e.path, e.line): (tests, e.why) for tests, e in result.leading_suspects(_SUSPICIOUS_LINES)}
    culprits = {(each.path, each.line) for each in result.culprits}
    link_to = cache(lambda failure: _link(failure, result, documents))
    marks = {}
    for path, line in dict.fromkeys([*places, *suspects, *culprits]):
        if document := documents.current(path):
            fixes = tuple(fix for fix in verified if (path, line) in _places(fix))
            tests, why = suspects.get((path, line), (result.failing_tests, ()))
            claim, reasons = "Possible cause of", [each.text for each in why]
            if fixes:
                tests, claim = result.failing_tests, _CLAIMS[fixes[0].grade]
                reasons = [*_evidence(fixes[0]), *reasons * (fixes[0].grade == "workaround")]
            if (path, line) in culprits:
                reasons.insert(0, f"The tests passed at {result.last_green}, before this change.")
            failures = [each for each in result.failures if each.test in tests][:_LINKED_TESTS]
            diagnostic = types.Diagnostic(
                range=document.text.range(*document.text.code_on(line - 1)),
                message="\n".join([f"{claim} {counted(len(tests), 'failing test')}.", *reasons]),
                severity=types.DiagnosticSeverity.Warning if fixes else types.DiagnosticSeverity.Information,
                source="MuTemAPR",
                related_information=list(filter(None, map(link_to, failures))),
            )
            marks[path, line] = Mark(run, document.uri, diagnostic, fixes)
    return marks


def edit_of(fix: Repair, run: Run, documents: Documents) -> types.WorkspaceEdit:
    """Refused once anything that it was tested with has changed. Not every editor reports every file."""
    if changed := run.edited_since() or run.result.changed_input():
        raise _outdated(changed)
    changes = []
    for change in fix.changes:
        repaired = documents.file_text(change.before)
        document = documents.current(change.path)
        if not (document and document.text.reads_as(repaired)):
            raise _outdated(change.path)
        changes.append((document, repaired, change.splices))
    return documents.edit(changes)


def source_roots(project: Project) -> list[Path]:
    return [root for module in project.modules for root in (*module.test.roots, *module.main.roots)]


def _evidence(fix: Repair) -> Iterator[str]:
    yield from [fix.explanation.text] if fix.explanation else ()
    yield from (f"It also changes `{call}`: {before} → {after}" for call, before, after in fix.also_changes)
    yield from fix.warnings.values()


def _outdated(file: Path) -> UserError:
    return UserError(f"{file.name} has changed since this fix was tested. Repair again.")


def _places(fix: Repair) -> list[tuple[Path, int]]:
    return [(edit.path, edit.line) for edit in fix.edits]


def _link(
    failure: Failure, result: Result, documents: Documents
) -> types.DiagnosticRelatedInformation | None:
    """Points at the test's method; at its class if the method is inherited."""
    test = failure.test
    method = match.group() if (match := _TEST_NAME.match(test)) else test
    owner = method.partition("#")[0]
    file = owner.partition("$")[0].replace(".", "/") + ".java"
    for root in source_roots(result.project):
        if document := documents.current(root / file):
            spans = {each.name: (each.start, each.end) for each in declared_tests(document.text.data)}
            start, end = spans.get(method) or spans.get(owner) or document.text.code_on(0)
            location = types.Location(document.uri, document.text.range(start, end))
            return types.DiagnosticRelatedInformation(location, f"{test} fails: {failure}")
    return None
