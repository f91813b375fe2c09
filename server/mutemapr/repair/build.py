"""A program's classes, as javac makes them and with probes."""

import hashlib
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from mutemapr.errors import UserError
from mutemapr.jvm.compiler import CompiledClass, Compiler, Piece, Setup, Source
from mutemapr.jvm.mirror import remove
from mutemapr.jvm.worker import worker_jar
from mutemapr.project.description import Launch, Module
from mutemapr.project.order import built_classes, in_order
from mutemapr.repair.program import Program, Unit
from mutemapr.repair.scratch import Scratch

Flavour = Literal["plain", "probed"]

_SHOWN_ERRORS = 5
# Anonymous and local classes, and Groovy's closures.
_NAMELESS = re.compile(r"\$(\d[^$]*|_.*closure\d+)$")
_LOMBOK = "lombok.launch.AnnotationProcessorHider$AnnotationProcessor"


class CompileError(UserError):
    pass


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
        changed: Mapping[Path, str] | None = None,
        progress: Callable[[str], None] = lambda message: None,
    ) -> None:
        """Compiles the program with the `changed` texts, but for the units that the `earlier` build has."""
        self.program = program
        self._owners = {output: unit for unit in program.units for output in unit.sources.outputs}
        self._outputs: dict[Unit, _Output] = {}
        self._test_classes: dict[str, list[str]] = {}
        # The compiler is not confined, so it never runs a processor that a candidate has changed.
        self._with_processors = earlier if earlier and changed else self
        reusable = {output.digest: output for output in earlier._outputs.values()} if earlier else {}
        for unit in self._in_order():
            sources = [
                Source(file.path, [Piece((changed or {}).get(file.path, file.text))], file.first_probe)
                for file in program.files_of(unit)
            ]
            digest = self._digest(unit, sources)
            if digest not in reusable:
                progress(f"Compiling {'the tests of ' * unit.is_test}{unit.module.name}")
                reusable[digest] = self._compile(unit, sources, digest, compiler, scratch)
            self._outputs[unit] = reusable[digest]

    def classes(self, unit: Unit) -> tuple[CompiledClass, ...]:
        return self._outputs[unit].classes

    def class_file(self, unit: Unit, name: str) -> Path:
        return self._outputs[unit].folder / "plain" / f"{name.replace('.', '/')}.class"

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
        others = (name for name in built_classes(launch) if name.partition("$")[0] not in ours)
        # A framework finds the inner classes of a test class by itself, but not always the static ones.
        return sorted(
            name for name in {*ours, *others} if launch.runs_class(name) and not _NAMELESS.search(name)
        )

    def test_units(self, module: Module) -> list[Unit]:
        """Those whose classes it runs. A module that stands for an execution runs those of another."""
        owners = (self._owners.get(folder) for folder in module.launch.class_folders)
        return list(dict.fromkeys([self._unit(module, is_test=True), *filter(None, owners)]))

    def launch_classpath(self, module: Module, flavour: Flavour) -> list[Path]:
        own = [self._outputs[self._unit(module, is_test)].folder / flavour for is_test in (True, False)]
        return list(dict.fromkeys([*own, *self._with_our_classes(module.launch.classpath, flavour)]))

    def setup_for_edits(self, unit: Unit, layer: Path) -> Setup:
        """For single files. Lombok changes their classes; other processors only write new ones."""
        folder = self._outputs[unit].folder
        setup = self._setup(unit, folder)
        lombok = tuple(jar for jar in setup.processor_path if jar.name.startswith("lombok"))
        options = setup.options
        if "-processor" in options:
            at = options.index("-processor")
            options = options[:at] + options[at + 2 :]
        uses_lombok = bool(lombok) and "-proc:none" not in options
        options = tuple(option for option in options if not option.startswith("-proc:"))
        return replace(
            setup,
            options=options + (("-processor", _LOMBOK) if uses_lombok else ("-proc:none",)),
            classpath=(layer, folder / "plain", *setup.classpath, worker_jar()),
            processor_path=lombok,
        )

    def discard(self, successor: "Build") -> None:
        """Removes the classes that the successor does not share."""
        for output in set(self._outputs.values()) - set(successor._outputs.values()):
            remove(output.folder)

    def _compile(
        self, unit: Unit, sources: Sequence[Source], digest: str, compiler: Compiler, scratch: Scratch
    ) -> _Output:
        folder = scratch.new_folder("classes")
        plain, probed = folder / "plain", folder / "probed"
        plain.mkdir()
        probed.mkdir()
        if not sources:
            return _Output(digest, folder, ())
        compilation = compiler.compile(self._setup(unit, folder), sources, plain, probed)
        if compilation.errors:
            remove(folder)
            raise _compile_error(unit, compilation.errors)
        for resource in [p for p in plain.rglob("*") if p.suffix != ".class" and p.is_file()]:
            copy = probed / resource.relative_to(plain)  # written by an annotation processor
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(resource.read_bytes())
        return _Output(digest, folder, compilation.classes)

    def _setup(self, unit: Unit, folder: Path) -> Setup:
        sources = unit.sources
        main = (
            [self._outputs[self._unit(unit.module, is_test=False)].folder / "plain"] if unit.is_test else []
        )
        # The build's own outputs hold what it compiled from other languages.
        classpath = (*main, *self._with_our_classes(sources.classpath, "plain"), *sources.outputs)
        path = sources.classpath if sources.processor_path is None else sources.processor_path
        processors = tuple(self._with_processors._with_our_classes(path, "plain"))
        return Setup(sources.compiler_arguments, classpath, processors, folder / "generated", unit.is_test)

    def _with_our_classes(self, classpath: Iterable[Path], flavour: Flavour) -> list[Path]:
        entries = []
        for entry in classpath:
            if (owner := self._owners.get(entry)) in self._outputs:
                entries.append(self._outputs[owner].folder / flavour)
            entries.append(entry)
        return list(dict.fromkeys(entries))

    def _in_order(self) -> list[Unit]:
        order: list[Unit] = []
        seen: set[Unit] = set()

        def visit(unit: Unit) -> None:
            if unit not in seen:
                seen.add(unit)
                for needed in self._needs(unit):
                    visit(needed)
                order.append(unit)

        for unit in self.program.units:
            visit(unit)
        return order

    def _needs(self, unit: Unit) -> list[Unit]:
        entries = (*unit.sources.classpath, *(unit.sources.processor_path or ()))
        main = [self._unit(unit.module, is_test=False)] if unit.is_test else []
        return main + [self._owners[entry] for entry in entries if entry in self._owners]

    def _unit(self, module: Module, is_test: bool) -> Unit:
        return next(unit for unit in self.program.units if unit.module is module and unit.is_test == is_test)

    def _digest(self, unit: Unit, sources: Sequence[Source]) -> str:
        needed = [self._outputs[each].digest for each in self._needs(unit) if each in self._outputs]
        digest = hashlib.sha256(repr((unit.module.name, unit.is_test, unit.sources, needed)).encode())
        for source in sources:
            digest.update(ascii((source.path, source.first_probe)).encode() + source.pieces[0].text.encode())
        return digest.hexdigest()


def _compile_error(unit: Unit, errors: Sequence[str]) -> CompileError:
    more = len(errors) - _SHOWN_ERRORS
    shown = "\n".join([*errors[:_SHOWN_ERRORS], *([f"... and {more} more"] if more > 0 else [])])
    subject = f"The tests of {unit.module.name} do" if unit.is_test else f"{unit.module.name} does"
    return CompileError(
        f"{subject} not compile. Mend these errors first, or check --java-home and the class path.\n{shown}"
    )
