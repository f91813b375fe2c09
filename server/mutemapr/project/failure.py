"""Turns the log of a failed build into one message: the cause, then the remedy."""

import re

from mutemapr.errors import CompileError, UserError

_MAX_LINES = 12
_MAX_LINE_LENGTH = 500
_NOISE = ("\tat ", "Picked up JAVA_TOOL_OPTIONS")
_TERMINAL_CODES = re.compile(r"\x1b\[[0-9;]*[A-Za-z]|[\x00-\x08\x0b-\x1f\x7f]")
_MAVEN_ADVICE = re.compile(r"-> \[Help 1\]|To see the full stack trace")
_JAVAC_ERROR = re.compile(r"^\S.*\.java:\d+: error: .*", re.MULTILINE)
_IN_A_SOURCE = r"\.java:\[?\d+"
_OUT_OF_STACK = "java.lang.StackOverflowError"
_GRADLE_CAUSE = re.compile(r"\* What went wrong:\n(.*?)(?:\n\* Try:|\Z)", re.DOTALL)

_REMEDIES = (
    (
        r"JAVA_HOME|No compiler is provided",
        "Install a JDK, and name it with JAVA_HOME or --java-home.",
    ),
    (
        r"invalid (target|source) release|release version \S+ not supported|option \S+ is no longer supported"
        r"|Unsupported class file major version|UnsupportedClassVersionError|requires JVM"
        r"|invalid flag: --release|matching toolchains|Cannot find a Java installation",
        "The build needs another version of Java: name that JDK with --java-home.",
    ),
    (
        _IN_A_SOURCE,
        "Only code that compiles can be repaired: fix the compile errors first.",
    ),
    (
        r"(Could not|Failed to) (resolve|transfer|find|download|collect)|could not be resolved|offline mode"
        r"|Non-resolvable|UnknownHostException|failed to fetch|Downloading https?:",
        "Something that the build needs is not on this machine. Check its name and the network, "
        "then get `{command}` to pass.",
    ),
)


def build_failure(title: str, command: str, log: str, more: str = "") -> UserError:
    cause = "\n".join(f"  {line}" for line in _lines(log))
    remedies = (remedy for pattern, remedy in _REMEDIES if re.search(pattern, cause))
    remedy = next(remedies, "Get `{command}` to pass, then try again.").format(command=command)
    message = f"{title} could not build the project:\n{cause or '  (it printed nothing)'}\n{remedy}{more}"
    errors = [each for each in _lines(log) if re.search(_IN_A_SOURCE, each)]
    return CompileError(message, errors) if errors else UserError(message)


def cause_of(log: str) -> str:
    """On one line."""
    return " ".join(" ".join(_lines(log)).split())[:_MAX_LINE_LENGTH] or "It printed nothing."


def _lines(log: str) -> list[str]:
    lines = (line.rstrip()[:_MAX_LINE_LENGTH] for line in _cause(_TERMINAL_CODES.sub("", log)))
    return list(dict.fromkeys(filter(None, lines)))[:_MAX_LINES]


def _cause(log: str) -> list[str]:
    if gradle := _GRADLE_CAUSE.search(log):
        return _JAVAC_ERROR.findall(log) or gradle[1].splitlines()
    if (
        _OUT_OF_STACK in log and "com.sun.tools.javac" in log
    ):  # Maven takes javac's last warning for the error
        return [f"The compiler ran out of stack ({_OUT_OF_STACK})."]
    errors = re.findall(r"^\[(?:ERROR|FATAL)\] ?(.*)", _MAVEN_ADVICE.split(log)[0], re.MULTILINE)
    return errors or [line for line in log.splitlines() if not line.startswith(_NOISE)][-_MAX_LINES:]
