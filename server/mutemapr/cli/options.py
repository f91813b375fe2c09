"""The options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

if TYPE_CHECKING:
    from mutemapr.project.description import ProjectOptions

Folder = Annotated[Path, Argument(metavar="FOLDER", help="The project's folder.")]
Tests = Annotated[
    list[str] | None,
    Option("--test", metavar="PATTERN", help="Only these failures count; as Maven's -Dtest."),
]
Verify = Annotated[
    Literal["affected", "full", "build"] | None,
    Option(
        "--verify",
        metavar="affected|full|build",
        help="Which tests confirm a fix.",
        show_default="affected, then the build if it is quick",
    ),
]
Since = Annotated[
    str | None, Option(metavar="REF", help="A commit in which the tests passed.", show_default="found")
]
AllowExternal = Annotated[
    bool, Option("--allow-external", help="Let candidates open sockets and start processes.")
]
Sarif = Annotated[Path | None, Option(metavar="FILE", help="Write the result as SARIF.")]
Trace = Annotated[Path | None, Option(metavar="FILE", help="Write every step, as JSON lines.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
Jobs = Annotated[
    int | None, Option(min=1, max=256, metavar="N", help="Test JVMs.", show_default="one a core")
]
Memory = Annotated[
    int | None, Option(min=1, metavar="MB", help="For all JVMs.", show_default="half the machine's")
]
Model = Annotated[Path | None, Option(metavar="DIR", help="A model bundle.", show_default="the shipped one")]
PriorOnly = Annotated[bool, Option("--prior-only", help="Rank by frequency, without the network.")]

JavaHome = Annotated[Path | None, Option(metavar="DIR", help="The JDK.", show_default="the build's")]
BuildTool = Annotated[
    Literal["maven", "gradle"] | None,
    Option(
        metavar="maven|gradle", help="For a project that has both builds.", show_default="the one that works"
    ),
]
Encoding = Annotated[str | None, Option(metavar="NAME", help="Of the sources.", show_default="the build's")]
Classpath = Annotated[
    str | None, Option(metavar="JARS", help="Without a build file: the jars, as for `java -cp`.")
]
SourceDirs = Annotated[
    list[Path] | None,
    Option(metavar="DIR", help="Without a build file: main code.", show_default="src/main/java"),
]
TestDirs = Annotated[
    list[Path] | None,
    Option(metavar="DIR", help="Without a build file: tests.", show_default="src/test/java"),
]


def of_project(
    classpath: Classpath,
    source_dir: SourceDirs,
    test_dir: TestDirs,
    encoding: Encoding,
    java_home: JavaHome,
    build_tool: BuildTool,
) -> "ProjectOptions":
    from mutemapr.project.description import ProjectOptions

    return ProjectOptions(
        classpath, tuple(source_dir or ()), tuple(test_dir or ()), encoding, java_home, build_tool
    )
