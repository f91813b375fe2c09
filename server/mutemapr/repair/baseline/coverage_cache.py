"""Keeps what passing test classes covered, for as long as the classes that they need stay the same."""

import contextlib
import hashlib
import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from mutemapr.jvm.footprint import ANY_FILE, Footprint
from mutemapr.jvm.jdk import Jdk
from mutemapr.jvm.outcome import EntryClass, Outcome, Probes, Survey
from mutemapr.project.description import Module
from mutemapr.repair.baseline.dependencies import Dependencies
from mutemapr.repair.workspace.build import Build
from mutemapr.storage import cache_folder, entry_name, mark_used, write_whole

_FOLDER = "coverage-3"


class CoverageCache:
    """One file for each module. One that cannot be read or written is done without."""

    def __init__(self, build: Build, dependencies: Dependencies, jdk: Jdk) -> None:
        self._build, self._program, self._dependencies, self._jdk = build, build.program, dependencies, jdk
        self._setting = cache(self._setting_of)

    def read(self) -> Survey:
        survey = Survey()
        for module in self._program.project.modules:
            with contextlib.suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
                stored = json.loads(self._file(module).read_bytes())
                if stored["setting"] == self._setting(module.name):
                    survey |= self._still_valid(module, stored)
                    mark_used(self._file(module))
        return survey

    def write(self, survey: Survey, modules: Sequence[Module]) -> None:
        outcomes: dict[EntryClass, list[Outcome]] = defaultdict(list)
        for outcome in survey.outcomes:
            outcomes[outcome.test[:2]].append(outcome)
        passed = [
            entry
            for entry in survey.entries - survey.without_engine
            if not any(each.failure for each in outcomes[entry])
        ]
        for module in modules:
            needs = {
                entry: self._needs(entry, outcomes[entry])
                for entry in passed
                if entry[0] == module.name and self._rests_on_class_path(entry, survey, module)
            }
            files = {file: at for at, file in enumerate(sorted(set[str]().union(*needs.values())))}
            stored = {
                "setting": self._setting(module.name),
                "files": [(file, self._dependencies.digest(file), *self._probes(file)) for file in files],
                "initialisers": sorted(survey.covered_by_initialisers),
                "classes": {
                    entry[1]: (
                        [files[file] for file in needed],
                        [each.written() for each in outcomes[entry]],
                        [sorted(survey.footprints[entry].reads), sorted(survey.footprints[entry].writes)],
                    )
                    for entry, needed in needs.items()
                },
            }
            with contextlib.suppress(OSError):
                write_whole(self._file(module), json.dumps(stored))

    def _rests_on_class_path(self, entry: EntryClass, survey: Survey, module: Module) -> bool:
        """Any other file that it reads may change unnoticed."""
        footprint = survey.footprints.get(entry)
        if footprint is None or ANY_FILE in footprint.reads or not self._dependencies.is_java(entry):
            return False
        return all(
            file.suffix != ".java" and any(map(file.is_relative_to, module.launch.classpath))
            for file in footprint.files_read
        )

    def _still_valid(self, module: Module, stored: dict[str, Any]) -> Survey:
        """Probes are numbered anew whenever a file changes its length."""
        renumbered = np.full(max((first + count for *_, first, count in stored["files"]), default=0), -1)
        unchanged = set()
        for at, (file, digest, first, count) in enumerate(stored["files"]):
            now, count_now = self._probes(file)
            if digest == self._dependencies.digest(file) and bool(count) == bool(count_now):
                unchanged.add(at)
                kept = min(count, count_now)
                renumbered[first : first + kept] = range(now, now + kept)
        early = {int(renumbered[each]) for each in stored["initialisers"] if each < len(renumbered)} - {-1}
        survey, runnable = Survey(covered_by_initialisers=early), set(self._build.test_classes(module))
        for entry, (needs, messages, footprint) in stored["classes"].items():
            if entry in runnable and unchanged.issuperset(needs):
                survey.entries.add((module.name, entry))
                survey.footprints[module.name, entry] = Footprint(*map(frozenset, footprint))
                for outcome in (Outcome.read(module.name, each) for each in messages):
                    covered: Probes = renumbered[outcome.covered].astype(np.int32)
                    survey.outcomes.append(replace(outcome, covered=covered))
        return survey

    def _needs(self, entry: EntryClass, outcomes: Sequence[Outcome]) -> set[str]:
        covered = np.unique(np.concatenate([np.empty(0, np.int32), *(each.covered for each in outcomes)]))
        return self._dependencies.needs(entry, (str(file.path) for file in self._program.files_with(covered)))

    def _probes(self, file: str) -> tuple[int, int]:
        """The first, and how many."""
        source = self._program.files.get(Path(file))
        probes = source.probes() if source and source.first_probe is not None else range(0)
        return probes.start, len(probes)

    def _file(self, module: Module) -> Path:
        return cache_folder(_FOLDER) / f"{entry_name(module.folder / module.name)}.json"

    def _setting_of(self, module_name: str) -> str:
        """All that the tests rest on, but for the classes that we compile."""
        project = self._program.project
        launch = next(module.launch for module in project.modules if module.name == module_name)
        ours = {each.name for unit in self._program.units for each in self._build.classes(unit)}
        stamps = [stamp for entry in launch.classpath for stamp in self._stamps(entry, ours)]
        setting = launch, self._jdk, project.settings.never_edit, project.writable, stamps
        return hashlib.sha256(ascii(setting).encode()).hexdigest()

    def _stamps(self, entry: Path, ours: set[str]) -> Iterator[object]:
        if entry.is_file():
            yield entry.stat().st_mtime_ns
        for file in sorted(entry.rglob("*")) if entry.is_dir() else ():
            name = file.relative_to(entry).as_posix()
            is_ours = file.suffix == ".java" or name.removesuffix(".class").replace("/", ".") in ours
            with contextlib.suppress(OSError):
                if file.is_file() and not is_ours:
                    yield name, hashlib.sha256(file.read_bytes()).hexdigest()  # a build copies resources anew
