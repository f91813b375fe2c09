"""Runs one module's tests in a JVM that is replaced whenever a test has spoilt it."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from threading import Event

from mutemapr.errors import UserError
from mutemapr.jvm.jdk import Jdk
from mutemapr.jvm.mirror import Mirror
from mutemapr.jvm.outcome import WHOLE_CLASS, Group, Outcome, Trial, probes_of
from mutemapr.jvm.worker import QUICK_START, Message, StoppedError, Worker, WorkerLostError, worker_jar
from mutemapr.project.description import Module
from mutemapr.project.patterns import regex_of

JVM_ENDED = "The JVM ended"

# For candidates. The build's own arguments come later, and win.
_FOR_CANDIDATES = (
    *QUICK_START,
    "-Xmx768m",
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:-BytecodeVerificationRemote",
    "-XX:-OmitStackTraceInFastThrow",
    # Many candidates recurse without end. These make a stack overflow cheaper.
    "-XX:StackReservedPages=0",
    "-XX:MaxJavaStackTraceDepth=128",
)
# The worker keeps the limits itself. This is for a JVM that has frozen.
_EXTRA_PATIENCE = 60
_LONGEST_ARGUMENT = 30_000


@dataclass
class Survey:
    outcomes: list[Outcome] = field(default_factory=list)
    covered_by_initialisers: set[int] = field(default_factory=set)


class Runner:
    def __init__(
        self, jdk: Jdk, module: Module, classpath: Sequence[Path], mirror: Mirror, stop: Event, is_fast: bool
    ) -> None:
        """A fast one suits many short runs. Any other is set up just as the build's own."""
        self._jdk, self._module, self._mirror, self._stop = jdk, module, mirror, stop
        self._is_fast = is_fast
        self._classpath = [mirror.relocated(str(e)) if e.is_dir() else str(e) for e in classpath]
        self._folders = [moved for moved, e in zip(self._classpath, classpath, strict=True) if e.is_dir()]
        self._worker: Worker | None = None

    def survey(
        self,
        groups: Sequence[Group],
        layers: Sequence[Path] | None = None,
        probes: int = 0,
        watch: Callable[[Outcome], None] = lambda outcome: None,
    ) -> Survey:
        """Runs every test, and tells all about each.

        With `layers`, the project's classes are loaded afresh, from those folders first.
        """
        survey, remaining = Survey(), list(groups)
        while remaining:
            worker = self._send([Trial(remaining)], layers, probes=probes, isDetailed=True)
            running: Message | None = None
            try:
                patience = max(group.millis for group in remaining) / 1000 + _EXTRA_PATIENCE
                while "outcomes" not in (reply := worker.receive(patience, self._stop)):
                    if "finished" in reply:
                        survey.outcomes.append(Outcome.read(self._module.name, reply["finished"]))
                        watch(survey.outcomes[-1])
                    entry = remaining.pop(0).entry if "entered" in reply else (running or {})["entry"]
                    running = reply.get("started") or {"entry": entry, "id": WHOLE_CLASS, "name": entry}
            except WorkerLostError as error:
                if running is None:
                    raise self._cannot_start(error) from error
                ending = {"failure": JVM_ENDED, "message": str(error)[-300:], "ranAway": True}
                ending["isContainer"] = running["id"] == WHOLE_CLASS
                survey.outcomes.append(Outcome.read(self._module.name, running | ending))
            else:
                survey.covered_by_initialisers.update(probes_of(reply["coveredByInitialisers"]).tolist())
                self._clean_up(reply)
        return survey

    def trials(self, trials: Sequence[Trial], layers: Sequence[Path]) -> Iterator[list[Outcome] | None]:
        """The outcomes of each trial; None for one that ended the JVM."""
        done = 0
        while done < len(trials):
            worker = self._send(trials[done:], layers)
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
            self._worker = Worker(self._command(), folder, {"PWD": str(folder), **environment})
        return self._worker

    def close(self) -> None:
        if self._worker:
            self._worker.close()

    def _send(self, trials: Sequence[Trial], layers: Sequence[Path] | None, **more: object) -> Worker:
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
            {"candidate": number, "failureLimit": limit, "groups": [group._asdict() for group in groups]}
            for groups, number, limit in trials
        ]
        folders = None if layers is None else [*layers, *self._folders]
        worker = self.start()
        worker.send({"folders": folders, "selection": selection, "trials": listed, **more})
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

    def _command(self) -> list[str | Path]:
        launch = self._module.launch
        temporary = self._mirror.folder.with_name("tmp")
        temporary.mkdir(exist_ok=True)
        properties = [f"-D{name}={value}" for name, value in launch.system_properties.items()]
        own = [self._mirror.relocated(each) for each in (*launch.jvm_arguments, *properties)]
        ours = [f"-Djava.io.tmpdir={temporary}", "-XX:-UsePerfData"]
        if self._is_fast:
            ours += _FOR_CANDIDATES
            if any(each.startswith(("-Xms", "-XX:MaxRAM")) for each in own):
                ours.remove("-Xmx768m")
        classpath = ["-cp", os.pathsep.join([*self._classpath, str(worker_jar())])]
        if len(classpath[1]) > _LONGEST_ARGUMENT and self._jdk.version > 8:
            file = temporary.with_name("classpath")
            file.write_text('-cp "{}"'.format(classpath[1].replace("\\", "\\\\").replace('"', '\\"')))
            classpath = [f"@{file}"]
        return [self._jdk.java, *ours, *own, *classpath, "mutemapr.runner.Runner"]

    def _cannot_start(self, error: WorkerLostError) -> UserError:
        return UserError(
            f"The JVM for the tests of {self._module.name} does not start. Check that the tests run in the "
            f"build, and that the JDK in {self._jdk.home} is the right one (--java-home).\n{error}"
        )
