"""Reads a diff as people and tools save one. git applies it, to copies of the files that it names."""

import codecs
import os
import re
import subprocess
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from mutemapr.errors import UserError
from mutemapr.repair.verify.given import Given
from mutemapr.repair.workspace.paths import repository_root

MAX_BYTES = 20_000_000

_HEADER = re.compile(rb"^(?:diff |--- |\+\+\+ |Index: ).*", re.MULTILINE)
_HAS_PREFIXES = re.compile(rb'^(\+\+\+ "?[bwi2]/|diff --git "?[aic1]/)', re.MULTILINE)
_COLOURS = re.compile(rb"\x1b\[[0-9;]*m")
# A fence of Markdown or the signature of a mail, with the words that follow.
_TRAILER = re.compile(rb"^(```.*|-- \r?\n\d.*)\n(?:(?!diff |--- ).*\n)*", re.MULTILINE)
_LAST_BLANKS = re.compile(rb"^([ +\\-].*\n)(?:\r?\n)+(?=diff |--- |\Z)", re.MULTILINE)
_NEXT_FILE = re.compile(rb"^([ +\\-].*\n)(?=--- .*\n\+\+\+ .*\n@@)", re.MULTILINE)
# Hunks that a person or a model wrote have wrong counts, or no context. git would drop or misplace lines.
_LENIENT = ("--recount", "--unidiff-zero", "--whitespace=nowarn")


class _RefusedError(UserError):
    """No other reading of the diff can help."""


def read_file(file: Path) -> bytes:
    try:
        with file.open("rb") as stream:
            return stream.read(MAX_BYTES + 1)
    except OSError as error:
        raise UserError(f"Cannot read {file}: {error.strerror}.") from error


def applied(name: str, diff: bytes, root: Path, start: Path, encoding: str) -> Given:
    """Its paths may begin at `start`, the `root` or the top of the repository. None may leave the root."""
    if len(diff) > MAX_BYTES:
        raise UserError(f"{name} is over the limit of {MAX_BYTES // 10**6} MB for a patch.")
    diff, bases = _tidied(diff, root, start), list(dict.fromkeys([start, root, repository_root(root)]))
    problems = []
    with TemporaryDirectory(prefix="mutemapr-patch-") as scratch:
        for number, (text, has_crlf, options) in enumerate(_readings(diff, encoding)):
            try:
                return _tried(name, text, has_crlf, options, bases, root, Path(scratch, str(number)))
            except _RefusedError:
                raise
            except UserError as error:
                problems.append(str(error))
    telling = next((each for each in problems if "does not apply" in each), problems[0])
    raise UserError(f"{name} cannot be applied to {root}. git says: {telling}")


def _tidied(diff: bytes, root: Path, start: Path) -> bytes:
    if diff.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):  # as PowerShell's `>` saves it
        diff = diff.decode("utf-16", "replace").encode()
    diff = diff.removeprefix(codecs.BOM_UTF8)
    diff = _COLOURS.sub(b"", diff) if re.search(rb"^\x1b\[[0-9;]*m(diff|---)", diff, re.MULTILINE) else diff
    diff = _TRAILER.sub(b"", diff.removesuffix(b"\n") + b"\n")
    diff = _NEXT_FILE.sub(rb"\1diff -u\n", _LAST_BLANKS.sub(rb"\1", diff))  # or git counts on into it
    top, back = os.fsencode(f"{root}/"), os.fsencode(os.path.relpath(root, start)) + b"/"
    return _HEADER.sub(lambda line: line[0].replace(b" " + top, b" " + back.removeprefix(b"./")), diff)


def _readings(diff: bytes, encoding: str) -> Iterator[tuple[bytes, bool, list[str]]]:
    """The strictest first. Each tells whether line ends count."""
    plain = diff.replace(b"\r\n", b"\n")
    yield diff, True, []
    transcoded = plain.decode(errors="replace").encode(encoding, "replace").removeprefix("".encode(encoding))
    for options in ([], ["--ignore-whitespace"]):
        yield from ((each, False, options) for each in dict.fromkeys([plain, transcoded]))
    yield re.sub(rb"(?m)[ \t]+$", b"", plain), False, ["--ignore-whitespace"]


def _tried(
    name: str,
    diff: bytes,
    has_crlf: bool,
    options: list[str],
    bases: Sequence[Path],
    root: Path,
    folder: Path,
) -> Given:
    folder.mkdir()

    def git(*more: str) -> bytes:
        return _git_apply(folder, diff, [*options, *more])

    level, base, names = _placed(git, bases, (1,) if _HAS_PREFIXES.search(diff) else (0, 1))
    paths = {each: Path(os.path.realpath(base / each)) for each in names}
    for each, path in paths.items():
        if (
            not path.is_relative_to(root)
            or ".git" in path.relative_to(root).parts
            or ".." in Path(each).parts
        ):
            raise _RefusedError(f"{name} changes {each}, which is outside the project in {root}.")
    try:
        old = {path: path.read_bytes() if path.is_file() else None for path in paths.values()}
        for each, path in paths.items():
            if (data := old[path]) is not None:
                (folder / each).parent.mkdir(parents=True, exist_ok=True)
                (folder / each).write_bytes(data if has_crlf else data.replace(b"\r\n", b"\n"))
    except OSError as error:
        raise _RefusedError(f"Cannot read {error.filename}: {error.strerror}.") from error
    git(f"-p{level}")
    new: dict[Path, bytes | None] = {}
    for each, path in paths.items():
        if (copy := folder / each).is_symlink():
            raise _RefusedError(f"{name} makes {each} a symbolic link, which may lead out of the project.")
        data = copy.read_bytes() if copy.is_file() else None
        new[path] = (
            data.replace(b"\n", b"\r\n") if data and not has_crlf and b"\r\n" in (old[path] or b"") else data
        )
    changed = [path for path in new if new[path] != old[path]]
    return Given(name, {path: old[path] for path in changed}, {path: new[path] for path in changed})


def _placed(
    git: Callable[..., bytes], bases: Sequence[Path], levels: Sequence[int]
) -> tuple[int, Path, list[str]]:
    """How many parts to strip from its paths and where they start, so that most of them exists."""
    places = []
    for level in levels:
        listings = (git(f"-p{level}", "--numstat", "-z", *way) for way in ([], ["--reverse"]))
        entries = (each.split(b"\t", 2)[2] for listing in listings for each in listing.split(b"\0") if each)
        names = list(dict.fromkeys(map(os.fsdecode, entries)))
        places += [(level, base, names) for base in bases]

    def fit(base: Path, names: Sequence[str]) -> int:
        return sum(
            os.path.lexists(base / part) for each in map(Path, names) for part in (each, *each.parents)
        )

    return max(places, key=lambda each: fit(*each[1:]))


def _git_apply(folder: Path, diff: bytes, options: Sequence[str]) -> bytes:
    """Apart from any repository, and from the user's settings."""
    apart = {
        "GIT_CEILING_DIRECTORIES": str(folder.parent),
        "GIT_CONFIG_GLOBAL": os.devnull,
        "GIT_CONFIG_NOSYSTEM": "1",
    }
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")} | apart
    command = ["git", "apply", *_LENIENT, *options]
    try:
        done = subprocess.run(
            command, input=diff, cwd=folder, env=environment | {"LC_ALL": "C"}, capture_output=True
        )
    except OSError as error:
        raise _RefusedError("Patches are read with the help of git, which is not on PATH.") from error
    if done.returncode:
        raise UserError(
            " ".join(
                re.sub(r'error: | \(allow with ".*', "", os.fsdecode(done.stderr)).split("\n")[:4]
            ).strip()
        )
    return done.stdout
