"""Runs one module's tests in a confined JVM that is replaced whenever a test has spoilt it."""

import os
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from threading import Event
from typing import Literal

import numpy as np

from mutemapr.confinement.sandbox import Limits, Sandbox
from mutemapr.errors import UserError
from mutemapr.jvm.command import runner_command
from mutemapr.jvm.external import ExternalAccess
from mutemapr.jvm.footprint import FILE, TEMPORARY_FILE, Footprint
from mutemapr.jvm.jdk import Jdk, find_jdk
from mutemapr.jvm.outcome import WHOLE_CLASS, Group, Outcome, Survey, Trial, Watch, probes_of
from mutemapr.jvm.process import Jvm, JvmLostError, Message, StoppedError
from mutemapr.jvm.scratch_copy import ScratchCopy, remove
from mutemapr.jvm.steps import Carving, Replay
from mutemapr.jvm.values import Observation
from mutemapr.project.description import Module
from mutemapr.project.order import admitted_classes
from mutemapr.project.patterns import regex_of

# What is to be seen of a run, beside its outcome.
Lens = Watch | Observation | Carving | Replay | Literal["slice"]

JVM_ENDED = "The JVM ended"

# The worker keeps the limits itself. This is for a JVM that has frozen, and allows for a context's start.
_EXTRA_PATIENCE = 150
_ONLY_A_RUNAWAY = 1 << 30


@dataclass(frozen=True)
class Conditions:
    """What all the test JVMs of a session have in common."""

    jdk: Jdk
    limits: Limits
    external: ExternalAccess
    stop: Event


class Runner:
    def __init__(
        self,
        conditions: Conditions,
        module: Module,
        classpath: Sequence[Path],
        scratch_copy: ScratchCopy,
        megabytes: int,
        tuning: Sequence[str] = (),
        is_first_run: bool = False,
    ) -> None:
        """But for the options in `tuning`, its JVM is set up as the build's. A first run has no candidate."""
        self._conditions, self._stop = conditions, conditions.stop
        self._module, self._copy, self._megabytes, self._tuning = module, scratch_copy, megabytes, tuning
        self._jdk = find_jdk(module.launch.java_home) if module.launch.java_home else conditions.jdk
        self._has_network = conditions.external.admits(is_first_run)
        self._running: tuple[Jvm, Sandbox] | None = None
        self.follow(classpath)

    def follow(self, classpath: Sequence[Path], restarts: bool = False) -> None:
        """A JVM that goes on running takes only classes from the new folders."""
        self._entries = [self._copy.relocated(str(e)) if e.is_dir() else str(e) for e in classpath]
        self._folders = [moved for moved, e in zip(self._entries, classpath, strict=True) if e.is_dir()]
        if restarts:
            self.close()

    def survey(
        self,
        groups: Sequence[Group],
        overlays: Sequence[Path] | None = None,
        probes: int = 0,
        watch: Callable[[Outcome], None] = lambda outcome: None,
        millis_for_optional: int = 0,
        until_runaway: bool = False,
    ) -> Survey:
        """Runs every test, and tells all about each.

        With `overlays`, the project's classes are loaded afresh, from those folders first.
        """
        if self._module.launch.isolates_classes and overlays is None and len(groups) > 1:
            survey = Survey()
            for group in (each for each in groups if not each.is_optional):
                survey |= self.survey([group], None, probes, watch, 0, until_runaway)
                self.close()
            return survey
        survey, remaining = Survey(), list(groups)
        more = {"probes": probes, "isDetailed": True, "millisForOptional": millis_for_optional}
        with self._conditions.external.turn(self._has_network):
            while remaining and not (until_runaway and any(each.ran_away for each in survey.outcomes)):
                trial = Trial(remaining, failure_limit=_ONLY_A_RUNAWAY * until_runaway)
                self._follow(self._send([trial], overlays, **more), remaining, survey, watch)
        return survey

    def trials(
        self, trials: Sequence[Trial], overlays: Sequence[Path], lens: Lens | None = None, probes: int = 0
    ) -> Iterator[list[Outcome] | None]:
        """The outcomes of each trial; None for one that ended the JVM."""
        done = 0
        with self._conditions.external.turn(self._has_network):
            while done < len(trials):
                jvm = self._send(trials[done:], overlays, probes=probes, **_asking_for(lens))
                for trial in trials[done:]:
                    done += 1
                    millis = sum(group.millis * len(group.ids or range(100)) for group in trial.groups)
                    try:
                        reply = jvm.receive(millis / 1000 + _EXTRA_PATIENCE, self._stop)
                    except JvmLostError:
                        self._copy.refresh()
                        yield None
                        break
                    is_interrupted = self._clean_up(reply)
                    yield [Outcome.read(self._module.name, each) for each in reply["outcomes"]]
                    if is_interrupted:
                        break

    def close(self) -> None:
        if self._running:
            jvm, sandbox = self._running
            self._running = None
            jvm.close()
            remove(sandbox.folder)

    def start(self) -> Jvm:
        if self._running is None or not self._running[0].is_alive:
            self.close()
            launch, scratch_copy = self._module.launch, self._copy
            folder = Path(scratch_copy.relocated(str(launch.working_folder)))
            folder.mkdir(parents=True, exist_ok=True)
            sandbox = Sandbox(self._conditions.limits, self._has_network)
            command = runner_command(
                self._jdk,
                launch,
                self._entries,
                scratch_copy,
                sandbox,
                self._megabytes,
                self._tuning,
            )
            environment = {name: scratch_copy.relocated(value) for name, value in launch.environment.items()}
            command, environment = sandbox.confined(command, {"PWD": str(folder), **environment})
            self._running = Jvm(command, folder, environment), sandbox
        return self._running[0]

    def _follow(
        self, jvm: Jvm, remaining: list[Group], survey: Survey, watch: Callable[[Outcome], None]
    ) -> None:
        """Leaves in `remaining` the groups that a new JVM has to run."""
        module, group = self._module.name, remaining[0]
        running: Message | None = None
        heard = time.monotonic()
        try:
            patience = max(each.millis for each in remaining) / 1000 + _EXTRA_PATIENCE
            while "outcomes" not in (reply := jvm.receive(patience, self._stop)):
                heard = time.monotonic()
                if "entered" in reply:
                    group = remaining.pop(0)
                    survey.entries.add((module, group.entry))
                elif "finished" in reply:
                    survey.outcomes.append(Outcome.read(module, reply["finished"]))
                    watch(survey.outcomes[-1])
                elif "left" in reply:
                    self._note_departure(reply, survey)
                running = reply.get("started") or {
                    "entry": group.entry,
                    "id": WHOLE_CLASS,
                    "name": group.entry,
                }
        except JvmLostError as error:
            if running is None:
                raise self._cannot_start(error) from error
            millis = int(1000 * (time.monotonic() - heard))
            ending = {"failure": JVM_ENDED, "message": str(error)[-300:], "ranAway": True, "millis": millis}
            ending |= {"isContainer": running["id"] == WHOLE_CLASS, "wasStopped": millis > group.millis / 10}
            survey.outcomes.append(Outcome.read(module, running | ending))
            return
        remaining.clear()
        survey.covered_by_initialisers.update(probes_of(reply["coveredByInitialisers"]).tolist())
        outside = reply["externalEntries"]  # a class's clean-up comes after its outcomes
        survey.outcomes = [
            replace(each, is_external=True) if each.test.entry in outside else each
            for each in survey.outcomes
        ]
        self._clean_up(reply)

    def _note_departure(self, reply: Message, survey: Survey) -> None:
        entry = self._module.name, reply["left"]
        if not reply["hasEngine"]:
            survey.without_engine.add(entry)
        if (
            covered := probes_of(reply.get("covered", ""))
        ).size:  # a clean-up counts for all, as a set-up does
            survey.outcomes = [
                replace(each, covered=np.union1d(each.covered, covered)) if each.test[:2] == entry else each
                for each in survey.outcomes
            ]
        if seen := reply.get("footprint"):
            footprint = Footprint(
                frozenset(self._named(seen["reads"])), frozenset(self._named(seen["writes"]))
            )
            survey.footprints[entry] = survey.footprints.get(entry, Footprint()) | footprint

    def _named(self, names: Iterable[str]) -> Iterator[str]:
        """A file as it is called in every JVM: after its original. What we have built has none."""
        assert self._running
        sandbox, scratch = self._running[1], self._conditions.limits.scratch
        for name in names:
            path = Path(os.path.normpath(name.removeprefix(FILE)))
            if not name.startswith(FILE):
                yield name
            elif path.is_relative_to(sandbox.temporary):
                yield f"{TEMPORARY_FILE}{path.relative_to(sandbox.temporary)}"
            elif path.is_relative_to(sandbox.home):
                yield f"{FILE}{Path.home() / path.relative_to(sandbox.home)}"
            elif not (original := self._copy.original_of(path) or path).is_relative_to(scratch):
                yield f"{FILE}{original}"

    def _send(self, trials: Sequence[Trial], overlays: Sequence[Path] | None, **more: object) -> Jvm:
        if self._stop.is_set():
            raise StoppedError
        listed = [
            {"candidate": number, "failureLimit": limit, "groups": list(map(_message, groups))}
            | ({"variation": variation._asdict()} if variation else {})
            | ({"intervention": intervention._asdict()} if intervention else {})
            for groups, number, limit, variation, intervention in trials
        ]
        folders = None if overlays is None else [*overlays, *self._folders]
        jvm = self.start()
        request = {"folders": folders, "isolatesClasses": self._module.launch.isolates_classes}
        jvm.send({**request, "selection": self._selection, "trials": listed, **more})
        return jvm

    @cached_property
    def _selection(self) -> Message:
        launch = self._module.launch
        has_testng = any(entry.name.startswith("testng") for entry in launch.classpath)
        return {
            "framework": launch.framework,
            "includedEngines": launch.included_engines,
            "excludedEngines": launch.excluded_engines,
            "includedTags": launch.included_tags,
            "excludedTags": launch.excluded_tags,
            "includedMethods": [regex_of(each).pattern for each in launch.method_filter.includes],
            "excludedMethods": [regex_of(each).pattern for each in launch.method_filter.excludes],
            "suiteFiles": [self._copy.relocated(str(each)) for each in launch.suite_files],
            "suiteClasses": admitted_classes(launch) if has_testng else [],
        }

    def _clean_up(self, report: Message) -> bool:
        """Whether the worker has left the rest of its trials undone."""
        if report["needsNewJvm"]:
            self.close()
        written = [Path(each) for each in report["filesWritten"]]
        if report["filesUsed"] or written:
            if not Path(self._copy.relocated(str(self._module.launch.working_folder))).is_dir():
                self.close()
            self._copy.refresh(None if report["filesUsed"] or report["needsNewJvm"] else written)
        return bool(report["needsNewJvm"] or report["filesUsed"] or written)

    def _cannot_start(self, error: JvmLostError) -> UserError:
        return UserError(
            f"The JVM for the tests of {self._module.name} does not start. Check that the tests run in the "
            f"build, and that the JDK in {self._jdk.home} is the right one (--java-home).\n{error}"
        )


def _asking_for(lens: Lens | None) -> Message:
    if isinstance(lens, Watch):
        return {"watch": lens._asdict()}
    if isinstance(lens, Observation):
        return {"observation": {"operands": lens.operands, "isDetailed": lens.is_detailed}}
    if isinstance(lens, Carving):
        return {"carves": [(each.start, each.stop) for each in lens.reach]}
    if isinstance(lens, Replay):
        return {"calls": [[step.written() for step in call] for call in lens.calls]}
    return {"slices": lens == "slice"}


def _message(group: Group) -> Message:
    limits = {"millis": group.millis, "ticks": group.ticks}
    return {"entry": group.entry, "ids": group.ids, "isOptional": group.is_optional, **limits}
