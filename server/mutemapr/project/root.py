"""Finds the top of the build that a file belongs to, by looking at build files alone."""

from pathlib import Path
from xml.etree import ElementTree

from mutemapr.project.description import BuildTool

GRADLE_SETTINGS = ("settings.gradle", "settings.gradle.kts")
GRADLE_SCRIPTS = ("build.gradle", "build.gradle.kts", *GRADLE_SETTINGS)


def find_root(path: Path) -> Path | None:
    """The top of the Maven reactor or Gradle build around `path`; None if there is no build file."""
    path = path.resolve()
    nearest = next((folder for folder in (path, *path.parents) if tool_of(folder) != "plain"), None)
    if nearest is None:
        return None
    if tool_of(nearest) == "gradle":
        return next((f for f in (nearest, *nearest.parents) if _has(f, GRADLE_SETTINGS)), nearest)
    root = nearest
    for folder in nearest.parents:
        if root in listed_modules(folder):
            root = folder
    return root


def tool_of(folder: Path) -> BuildTool:
    return (*tools_of(folder), "plain")[0]


def tools_of(folder: Path) -> list[BuildTool]:
    """Those that have a build file there. Maven comes first, unless only Gradle has a wrapper."""
    files: dict[BuildTool, tuple[str, ...]] = {"maven": ("pom.xml",), "gradle": GRADLE_SCRIPTS}
    tools = [tool for tool, names in files.items() if _has(folder, names)]
    return tools[::-1] if _has(folder, ("gradlew",)) and not _has(folder, ("mvnw",)) else tools


def listed_modules(folder: Path) -> list[Path]:
    """The folders that the POM in `folder` names as modules, in any profile."""
    names = (module.text or "" for module in read_pom(folder).iterfind(".//{*}modules/{*}module"))
    paths = ((folder / name.strip()).resolve() for name in names)
    return [path.parent if path.suffix == ".xml" else path for path in paths]


def read_pom(folder: Path) -> ElementTree.Element:
    """A missing or broken POM reads as an empty one: it is for Maven to say what is wrong with it."""
    try:
        return ElementTree.parse(folder / "pom.xml").getroot()
    except (OSError, ElementTree.ParseError, LookupError, ValueError):
        return ElementTree.Element("project")


def _has(folder: Path, names: tuple[str, ...]) -> bool:
    return any((folder / name).is_file() for name in names)
