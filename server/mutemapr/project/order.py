"""The order in which a build runs test classes. Tests that share state depend on it."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from mutemapr.project.description import Launch


def built_classes(launch: Launch) -> list[str]:
    """Those in the build's folders of test classes, as the file system lists them."""
    files_first = launch.order == "files first"
    return [name for folder in launch.class_folders for name in _classes_in(folder, "", files_first)]


def admitted_classes(launch: Launch) -> list[str]:
    """Of the built ones, those that the build hands to the test framework."""
    return list(filter(launch.runs_class, built_classes(launch)))


def in_order(names: Iterable[str], launch: Launch) -> list[str]:
    """Where the build leaves it to the file system, those that it has not compiled yet come last."""
    if launch.order.endswith("alphabetical"):
        return sorted(names, reverse=launch.order.startswith("reverse"))
    places = {name: at for at, name in enumerate(built_classes(launch))}
    return sorted(names, key=lambda name: (places.get(name, len(places)), name))


def _classes_in(folder: Path, package: str, files_first: bool) -> Iterator[str]:
    entries = list(os.scandir(folder)) if folder.is_dir() else []
    for entry in sorted(entries, key=lambda each: files_first and each.is_dir()):
        if entry.is_dir(follow_symlinks=False):
            yield from _classes_in(Path(entry), f"{package}{entry.name}.", files_first)
        elif entry.name.endswith(".class") and "-" not in package + entry.name:  # not module-info
            yield package + entry.name.removesuffix(".class")
