"""A repair's messages name options of the command line. These are the editor's ways to the same ends."""

import re
from dataclasses import replace

from mutemapr.project.description import NotRun
from mutemapr.repair.report.result import Result

_PHRASES = {
    r" Name a line with --at\.": " Ask for a quick fix on the line that you suspect.",
    r"pass --allow-external \(.*?\)": "turn on the setting mutemapr.repair.allowExternal",
    r"leave it out with --test '.*'": "leave it out with tests.exclude in mutemapr.toml",
    r"name it with --test to run and repair it": "use its own lens to run and repair it",
    r"name it with --test": "use its own lens",
    r"--test does not name it": "it was not asked for",
    r"--test names one of its own classes": "you use the lens of one of its own classes",
    r"Give --test a name": "Give a name",
    r"with --encoding": "in the build file",
    r"--build-tool \w+ chooses the other": "Only the command line can choose the other",
    r"--source-dir and --test-dir need": "The settings mutemapr.sourceDirs and mutemapr.testDirs need",
}
_SETTINGS = {
    "--timeout": "repair.timeout",
    "--allow-external": "repair.allowExternal",
    "--java-home": "javaHome",
    "--classpath": "classpath",
    "--source-dir": "sourceDirs",
    "--test-dir": "testDirs",
}


def for_editor(message: str) -> str:
    for phrase, other in _PHRASES.items():
        message = re.sub(phrase, other, message)
    return re.sub(
        rf"(?<![\w-])({'|'.join(_SETTINGS)})(?![\w-])",
        lambda flag: f"the setting mutemapr.{_SETTINGS[flag[1]]}",
        message,
    )


def with_editors_advice(result: Result) -> Result:
    not_run = tuple(NotRun(what, for_editor(why)) for what, why in result.not_run)
    return replace(result, notes=tuple(map(for_editor, result.notes)), not_run=not_run)
