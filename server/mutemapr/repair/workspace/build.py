"""A program's classes, as javac makes them and with probes."""

import hashlib
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Literal

from mutemapr.errors import CompileError
from mutemapr.jvm.compiler import CompiledClass, Compiler, CompilerSettings, Piece, Source
from mutemapr.jvm.outcome import top_level
from mutemapr.jvm.process import worker_jar
from mutemapr.jvm.scratch_copy import remove
from mutemapr.project.description import Launch, Module
from mutemapr.project.order import built_classes, in_order
from mutemapr.repair.patch import Patch
from mutemapr.repair.workspace.program import BuildUnit, Program
from mutemapr.repair.workspace.scratch import Scratch
from mutemapr.repair.workspace.services import write_services

Flavour = Literal["uninstrumented", "instrumented"]

_SHOWN_ERRORS = 5
# Anonymous and local classes, and Groovy's closures.
_NAMELESS = re.compile(r"\$(\d[^$]*|_.*closure\d+)$")
_LOMBOK = "lombok.launch.AnnotationProcessorHider$AnnotationProcessor"


@dataclass(frozen=True)
class _Output:
    # Of all that went into it.
    digest: str
    folder: Path
    classes: tuple[CompiledClass, ...]


class Build:
    def __init__(
        self,
        program: Program,
        compiler: Compiler,
        scratch: Scratch,
        earlier: "Build | None" = None,
        patch: Patch | None = None,
        progress: Callable[[str], None] = lambda message: None,
    ) -> None:
        """Compiles the program with the patch, but for the units that the `earlier` build has."""
        self.program = program
        self._owners = {output: unit for unit in program.units for output in unit.sources.outputs}
        self._outputs: dict[BuildUnit, _Output] = {}
        self._test_classes: dict[str, list[str]] = {}
        # The compiler is not confined, so it never runs a processor that a patch has changed.
        self._with_processors = earlier if earlier and patch else self
        reusable = {output.digest: output for output in earlier._outputs.values()} if earlier else {}
        changed = {file: file.patched(patch).decode() for file in program.files_in(patch)} if patch else {}
        self.units_in_order = self._in_order()
        for unit in self.units_in_order:
            files = dict.fromkeys([*program.files_of(unit), *(each for each in changed if each.unit is unit)])
            sources = [Source(f.path, [Piece(changed.get(f, f.text))], f.first_probe) for f in files]
            digest = self._digest(unit, sources)
            if digest not in reusable:
                progress(f"Compiling {'the tests of ' * unit.is_test}{unit.module.name}")
                reusable[digest] = self._compile(unit, sources, digest, compiler, scratch)
            self._outputs[unit] = reusable[digest]
        self._services: dict[str, Path] = (
            earlier._services if earlier and patch else self._services_by_module(scratch)
        )

    @cached_property
    def has_resources(self) -> bool:
        """Of its own: lists of services, or what annotation processors wrote."""
        files = (
            file for each in self._outputs.values() for file in (each.folder / "instrumented").rglob("*")
        )
        return bool(self._services) or any(each.suffix != ".class" and each.is_file() for each in files)

    def classes(self, unit: BuildUnit) -> tuple[CompiledClass, ...]:
        return self._outputs[unit].classes

    def class_file(self, unit: BuildUnit, name: str) -> Path:
        return self._outputs[unit].folder / "uninstrumented" / f"{name.replace('.', '/')}.class"

    def test_classes(self, module: Module) -> list[str]:
        """In the build's order."""
        if module.name not in self._test_classes:
            self._test_classes[module.name] = in_order(
                self.classes_run_by(module, module.launch), module.launch
            )
        return self._test_classes[module.name]

    def classes_run_by(self, module: Module, launch: Launch) -> list[str]:
        """Those in other languages too, as the build compiled them."""
        ours = {each.name for unit in self.test_units(module) for each in self.classes(unit)}
        others = (name for name in built_classes(launch) if top_level(name) not in ours)
        # A framework finds the inner classes of a test class by itself, but not always the static ones.
        return sorted(
            name for name in {*ours, *others} if launch.runs_class(name) and not _NAMELESS.search(name)
        )

    def test_units(self, module: Module) -> list[BuildUnit]:
        """Those whose classes it runs. A module that stands for an execution runs those of another."""
        owners = (self._owners.get(folder) for folder in module.launch.class_folders)
        return list(dict.fromkeys([self._unit(module, is_test=True), *filter(None, owners)]))

    def launch_classpath(self, module: Module, flavour: Flavour) -> list[Path]:
        own = [self._outputs[self._unit(module, is_test)].folder / flavour for is_test in (True, False)]
        others = self._with_our_classes(module.launch.classpath, flavour)
        return list(dict.fromkeys([*own, *others, *filter(None, [self._services.get(module.name)])]))

    def settings_for_edits(self, unit: BuildUnit, overlay: Path) -> CompilerSettings:
        """For single files. Lombok changes their classes; other processors only write new ones."""
        folder = self._outputs[unit].folder
        settings = self._settings(unit, folder)
        lombok = tuple(jar for jar in settings.processor_path if jar.name.startswith("lombok"))
        options = settings.options
        if "-processor" in options:
            at = options.index("-processor")
            options = options[:at] + options[at + 2 :]
        uses_lombok = bool(lombok) and "-proc:none" not in options
        options = tuple(option for option in options if not option.startswith("-proc:"))
        return replace(
            settings,
            options=options + (("-processor", _LOMBOK) if uses_lombok else ("-proc:none",)),
            classpath=(overlay, folder / "uninstrumented", *settings.classpath, worker_jar()),
            processor_path=lombok,
        )

    def discard(self, successor: "Build") -> None:
        """Removes the classes that the successor does not share."""
        for folder in set(self._services.values()) - set(successor._services.values()):
            remove(folder)
        for output in set(self._outputs.values()) - set(successor._outputs.values()):
            remove(output.folder)

    def _services_by_module(self, scratch: Scratch) -> dict[str, Path]:
        folders = {}
        for module in (each for each in self.program.project.modules if each.launch.uses_module_path):
            units = dict.fromkeys(filter(None, map(self._owners.get, module.launch.classpath)))
            folders[module.name] = scratch.new_folder("services")
            write_services((unit.sources for unit in units), folders[module.name])
        return folders

    def _compile(
        self, unit: BuildUnit, sources: Sequence[Source], digest: str, compiler: Compiler, scratch: Scratch
    ) -> _Output:
        folder = scratch.new_folder("classes")
        uninstrumented, instrumented = folder / "uninstrumented", folder / "instrumented"
        uninstrumented.mkdir()
        instrumented.mkdir()
        if not sources:
            return _Output(digest, folder, ())
        compilation = compiler.compile(self._settings(unit, folder), sources, uninstrumented, instrumented)
        if compilation.errors:
            remove(folder)
            raise _compile_error(unit, compilation.errors)
        for resource in [p for p in uninstrumented.rglob("*") if p.suffix != ".class" and p.is_file()]:
            copy = instrumented / resource.relative_to(uninstrumented)  # written by an annotation processor
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(resource.read_bytes())
        return _Output(digest, folder, compilation.classes)

    def _settings(self, unit: BuildUnit, folder: Path) -> CompilerSettings:
        sources = unit.sources
        main = (
            [self._outputs[self._unit(unit.module, is_test=False)].folder / "uninstrumented"]
            if unit.is_test
            else []
        )
        # The build's own outputs hold what it compiled from other languages.
        classpath = (*main, *self._with_our_classes(sources.classpath, "uninstrumented"), *sources.outputs)
        path = sources.classpath if sources.processor_path is None else sources.processor_path
        processors = tuple(self._with_processors._with_our_classes(path, "uninstrumented"))
        return CompilerSettings(
            sources.compiler_arguments, classpath, processors, folder / "generated", unit.is_test
        )

    def _with_our_classes(self, classpath: Iterable[Path], flavour: Flavour) -> list[Path]:
        entries = []
        for entry in classpath:
            if (owner := self._owners.get(entry)) in self._outputs:
                entries.append(self._outputs[owner].folder / flavour)
            entries.append(entry)
        return list(dict.fromkeys(entries))

    def _in_order(self) -> list[BuildUnit]:
        order: list[BuildUnit] = []
        seen: set[BuildUnit] = set()

        def visit(unit: BuildUnit) -> None:
            if unit not in seen:
                seen.add(unit)
                for needed in self._needs(unit):
                    visit(needed)
                order.append(unit)

        for unit in self.program.units:
            visit(unit)
        return order

    def _needs(self, unit: BuildUnit) -> list[BuildUnit]:
        entries = (*unit.sources.classpath, *(unit.sources.processor_path or ()))
        main = [self._unit(unit.module, is_test=False)] if unit.is_test else []
        return main + [self._owners[entry] for entry in entries if entry in self._owners]

    def _unit(self, module: Module, is_test: bool) -> BuildUnit:
        return next(unit for unit in self.program.units if unit.module is module and unit.is_test == is_test)

    def _digest(self, unit: BuildUnit, sources: Sequence[Source]) -> str:
        needed = [self._outputs[each].digest for each in self._needs(unit) if each in self._outputs]
        digest = hashlib.sha256(repr((unit.module.name, unit.is_test, unit.sources, needed)).encode())
        for source in sources:
            digest.update(ascii((source.path, source.first_probe)).encode() + source.pieces[0].text.encode())
        return digest.hexdigest()


def _compile_error(unit: BuildUnit, errors: Sequence[str]) -> CompileError:
    more = len(errors) - _SHOWN_ERRORS
    shown = "\n".join([*errors[:_SHOWN_ERRORS], *([f"... and {more} more"] if more > 0 else [])])
    subject = f"The tests of {unit.module.name} do" if unit.is_test else f"{unit.module.name} does"
    return CompileError(
        f"{subject} not compile. Fix these errors first, or check --java-home and the class path.\n{shown}",
        errors,
    )
