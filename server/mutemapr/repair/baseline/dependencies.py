"""Which files name which, read from their classes. It stands in for coverage where there is none."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache

from mutemapr.jvm.outcome import EntryClass
from mutemapr.repair.workspace.build import Build

# A test that uses any other library, such as a container, may reach code that nothing names.
_PLAIN_LIBRARIES = (
    *("junit.", "org.junit.", "org.opentest4j.", "org.testng.", "org.apiguardian."),
    *("org.assertj.", "org.hamcrest.", "org.mockito.", "org.easymock."),
    *("com.google.common.", "org.apache.commons.", "org.slf4j.", "lombok.", "javax.swing.", "javax.xml."),
)
# These run classes that they find by scanning.
_SCANNERS = ("org.junit.platform.suite.",)


class Dependencies:
    """A file is named by its path, and a generated class by its module and its name."""

    def __init__(self, build: Build) -> None:
        self._build = build
        self._classes = defaultdict(list)
        # Not those in other languages, which may reach anything.
        self._entries: dict[EntryClass, str] = {
            (module.name, each.name): each.source or f"{unit.module.name} {each.name}"
            for module in build.program.project.modules
            for unit in build.test_units(module)
            for each in build.classes(unit)
        }
        self._tests: set[str] = set()
        declared: dict[str, set[str]] = defaultdict(set)
        self._declared = declared
        for unit in build.program.units:
            for each in build.classes(unit):
                file = each.source or f"{unit.module.name} {each.name}"
                self._classes[file].append((unit, each))
                declared[each.name].add(file)
                if unit.is_test:
                    self._tests.add(file)
        self._named: dict[str, set[str]] = {}
        self._users: dict[str, set[str]] = defaultdict(set)
        self._open: set[str] = set()
        for file, classes in self._classes.items():
            mentions = {name for _, each in classes for name in each.mentions}
            self._named[file] = {other for name in mentions for other in declared.get(name, ())}
            for other in self._named[file]:
                self._users[other].add(file)
            foreign = (name for name in mentions if name not in declared and file in self._tests)
            if any(each.loads_by_name for _, each in classes) or not all(map(_is_plain, foreign)):
                self._open.add(file)
        self.using_files = {
            f for f, classes in self._classes.items() if any(c.uses_files for _, c in classes)
        }
        self._open |= self.using_files & self._tests  # such a test may read the changed source
        self.digest = cache(self._digest)

    def affected(self, entries: Iterable[EntryClass], files: Iterable[str]) -> list[EntryClass]:
        """Those that may run code of these files."""
        reached = _closure({*files, *self._open}, lambda file: self._users.get(file, ()))
        return [each for each in entries if each not in self._entries or self._entries[each] in reached]

    def reaching(self, files: Iterable[str]) -> set[EntryClass]:
        """Of the classes that it has."""
        return set(self.affected(self._entries, files))

    def declaring(self, classes: Iterable[str]) -> set[str]:
        return {file for name in classes for file in self._declared.get(name, ())}

    def is_java(self, entry: EntryClass) -> bool:
        return entry in self._entries

    def mentions(self, entry: EntryClass) -> set[str]:
        classes = self._classes.get(self._entries.get(entry, ""), ())
        return {name for _, each in classes if each.name == entry[1] for name in each.mentions}

    def closest_first(self, entries: Iterable[EntryClass], to: Sequence[EntryClass]) -> list[EntryClass]:
        """A main file that both name counts for more, the fewer others name it."""

        def named(entry: EntryClass) -> set[str]:
            return self._named.get(self._entries.get(entry, ""), set())

        def closeness(entry: EntryClass) -> float:
            return sum(1 / len(self._users[file]) for file in theirs & named(entry))

        theirs = {file for each in to for file in named(each)} - self._tests
        return sorted(entries, key=closeness, reverse=True)

    def needs(self, entry: EntryClass, covered: Iterable[str]) -> set[str]:
        """Its test code, the files that it ran, and what those name: interfaces and constants do not run."""
        used = _closure({self._entries[entry]}, lambda file: self._named[file] & self._tests).union(covered)
        return used.union(*(self._named.get(file, ()) for file in used))

    def inherits_or_holds_tests(self, entry: EntryClass) -> bool:
        """Gradle hands every class to the framework, helpers too."""
        files = _closure({self._entries[entry]}, lambda file: self._named[file] & self._tests)
        return any(each.test_methods for file in files for _, each in self._classes[file])

    def count_tests(self, entries: Iterable[EntryClass]) -> int:
        """By their declarations, so a parameterised test counts once and an inherited one not at all."""
        files = {self._entries[each] for each in entries if each in self._entries}
        return sum(each.test_methods for file in files for _, each in self._classes[file])

    def _digest(self, file: str) -> str:
        classes = sorted(self._classes.get(file, ()), key=lambda pair: pair[1].name)
        content = b"".join(self._build.class_file(unit, each.name).read_bytes() for unit, each in classes)
        return hashlib.blake2b(content, digest_size=12).hexdigest()


def _is_plain(name: str) -> bool:
    return name.startswith(_PLAIN_LIBRARIES) and not name.startswith(_SCANNERS)


def _closure(start: set[str], neighbours: Callable[[str], Iterable[str]]) -> set[str]:
    reached, pending = set(start), list(start)
    while pending:
        new = set(neighbours(pending.pop())) - reached
        reached |= new
        pending += new
    return reached
