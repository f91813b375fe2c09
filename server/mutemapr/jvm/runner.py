"""Runs one module's tests in a JVM that is replaced whenever a test has spoilt it."""

from collections.abc import Callable, Iterator, Sequence, Set
from dataclasses import dataclass, field, replace
from pathlib import Path
from threading import Event

from mutemapr.errors import UserError
from mutemapr.jvm.command import runner_command
from mutemapr.jvm.door import Door
from mutemapr.jvm.jdk import Jdk
from mutemapr.jvm.mirror import Mirror
from mutemapr.jvm.outcome import WHOLE_CLASS, Entry, Group, Outcome, Trial, probes_of
from mutemapr.jvm.worker import Message, StoppedError, Worker, WorkerLostError
from mutemapr.project.description import Module
from mutemapr.project.patterns import regex_of

JVM_ENDED = "The JVM ended"

# The worker keeps the limits itself. This is for a JVM that has frozen, and allows for a context's start.
_EXTRA_PATIENCE = 150


@dataclass
class Survey:
    outcomes: list[Outcome] = field(default_factory=list)
    covered_by_initialisers: set[int] = field(default_factory=set)
    # Those that ran, with or without tests in them.
    entries: set[Entry] = field(default_factory=set)

    def __or__(self, other: "Survey") -> "Survey":
        early = self.covered_by_initialisers | other.covered_by_initialisers
        return Survey(self.outcomes + other.outcomes, early, self.entries | other.entries)

    def without(self, entries: Set[Entry]) -> "Survey":
        outcomes = [each for each in self.outcomes if each.test[:2] not in entries]
        return Survey(outcomes, self.covered_by_initialisers, self.entries - entries)


@dataclass(frozen=True)
class Conditions:
    """What all the test JVMs of a session have in common."""

    jdk: Jdk
    door: Door
    stop: Event


class Runner:
    def __init__(
        self,
        conditions: Conditions,
        module: Module,
        classpath: Sequence[Path],
        mirror: Mirror,
        megabytes: int,
        tuning: Sequence[str] = (),
    ) -> None:
        """But for the options in `tuning`, its JVM is set up as the build's own."""
        self._jdk, self._door, self._stop = conditions.jdk, conditions.door, conditions.stop
        self._module, self._mirror = module, mirror
        entries = [mirror.relocated(str(e)) if e.is_dir() else str(e) for e in classpath]
        self._folders = [moved for moved, e in zip(entries, classpath, strict=True) if e.is_dir()]
        self._command = runner_command(self._jdk, module.launch, entries, mirror, megabytes, tuning)
        self._worker: Worker | None = None

    def survey(
        self,
        groups: Sequence[Group],
        layers: Sequence[Path] | None = None,
        probes: int = 0,
        watch: Callable[[Outcome], None] = lambda outcome: None,
        is_first_run: bool = False,
        millis_for_optional: int = 0,
    ) -> Survey:
        """Runs every test, and tells all about each.

        With `layers`, the project's classes are loaded afresh, from those folders first.
        """
        survey, remaining = Survey(), list(groups)
        with self._door.passage(is_first_run) as is_open:
            while remaining:
                more = {"probes": probes, "isDetailed": True, "millisForOptional": millis_for_optional}
                self._follow(
                    self._send([Trial(remaining)], layers, is_open, **more), remaining, survey, watch
                )
        return survey

    def trials(self, trials: Sequence[Trial], layers: Sequence[Path]) -> Iterator[list[Outcome] | None]:
        """The outcomes of each trial; None for one that ended the JVM."""
        done = 0
        with self._door.passage(is_first_run=False) as is_open:
            while done < len(trials):
                worker = self._send(trials[done:], layers, is_open)
                for trial in trials[done:]:
                    done += 1
                    millis = sum(group.millis * len(group.ids or range(100)) for group in trial.groups)
                    try:
                        reply = worker.receive(millis / 1000 + _EXTRA_PATIENCE, self._stop)
                    except WorkerLostError:
                        self._mirror.refresh()
                        yield None
                        break
                    is_interrupted = self._clean_up(reply)
                    yield [Outcome.read(self._module.name, each) for each in reply["outcomes"]]
                    if is_interrupted:
                        break

    def start(self) -> Worker:
        if self._worker is None or not self._worker.is_alive:
            self.close()
            launch, relocated = self._module.launch, self._mirror.relocated
            folder = Path(relocated(str(launch.working_folder)))
            folder.mkdir(parents=True, exist_ok=True)
            environment = {name: relocated(value) for name, value in launch.environment.items()}
            self._worker = Worker(self._command, folder, {"PWD": str(folder), **environment})
        return self._worker

    def close(self) -> None:
        if self._worker:
            self._worker.close()

    def _follow(
        self, worker: Worker, remaining: list[Group], survey: Survey, watch: Callable[[Outcome], None]
    ) -> None:
        """Leaves in `remaining` the groups that a new JVM has to run."""
        module = self._module.name
        running: Message | None = None
        try:
            patience = max(group.millis for group in remaining) / 1000 + _EXTRA_PATIENCE
            while "outcomes" not in (reply := worker.receive(patience, self._stop)):
                if "finished" in reply:
                    survey.outcomes.append(Outcome.read(module, reply["finished"]))
                    watch(survey.outcomes[-1])
                entry = remaining.pop(0).entry if "entered" in reply else (running or {})["entry"]
                survey.entries.add((module, entry))
                running = reply.get("started") or {"entry": entry, "id": WHOLE_CLASS, "name": entry}
        except WorkerLostError as error:
            if running is None:
                raise self._cannot_start(error) from error
            ending = {"failure": JVM_ENDED, "message": str(error)[-300:], "ranAway": True}
            ending["isContainer"] = running["id"] == WHOLE_CLASS
            survey.outcomes.append(Outcome.read(module, running | ending))
            return
        remaining.clear()
        survey.covered_by_initialisers.update(probes_of(reply["coveredByInitialisers"]).tolist())
        outside = reply["entriesGoingOutside"]  # a class's clean-up comes after its outcomes
        survey.outcomes = [
            replace(each, goes_outside=True) if each.test.entry in outside else each
            for each in survey.outcomes
        ]
        self._clean_up(reply)

    def _send(
        self, trials: Sequence[Trial], layers: Sequence[Path] | None, is_open: bool, **more: object
    ) -> Worker:
        if self._stop.is_set():
            raise StoppedError
        launch = self._module.launch
        selection = {
            "framework": launch.framework,
            "includedTags": launch.included_tags,
            "excludedTags": launch.excluded_tags,
            "includedMethods": [regex_of(each).pattern for each in launch.method_filter.includes],
            "excludedMethods": [regex_of(each).pattern for each in launch.method_filter.excludes],
        }
        listed = [
            {"candidate": number, "failureLimit": limit, "groups": list(map(_message, groups))}
            for groups, number, limit in trials
        ]
        folders = None if layers is None else [*layers, *self._folders]
        worker = self.start()
        worker.send(
            {"folders": folders, "selection": selection, "trials": listed, "mayGoOutside": is_open, **more}
        )
        return worker

    def _clean_up(self, report: Message) -> bool:
        """Whether the worker has left the rest of its trials undone."""
        if report["needsNewJvm"]:
            self.close()
        if report["filesUsed"]:
            if not Path(self._mirror.relocated(str(self._module.launch.working_folder))).is_dir():
                self.close()
            self._mirror.refresh()
        return bool(report["needsNewJvm"] or report["filesUsed"])

    def _cannot_start(self, error: WorkerLostError) -> UserError:
        return UserError(
            f"The JVM for the tests of {self._module.name} does not start. Check that the tests run in the "
            f"build, and that the JDK in {self._jdk.home} is the right one (--java-home).\n{error}"
        )


def _message(group: Group) -> Message:
    limits = {"millis": group.millis, "ticks": group.ticks}
    return {"entry": group.entry, "ids": group.ids, "isOptional": group.is_optional, **limits}
