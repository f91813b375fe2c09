"""What a trace tells of the right fixes: whether their lines were searched, and what became of them."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path, PurePath
from typing import Any

from mutemapr.errors import UserError
from mutemapr.java.syntax.source import Splice, spliced
from mutemapr_training.bench.bug import Bug
from mutemapr_training.bench.comparison import Change, text_before, tokens_of

_NOT_CODE = re.compile(
    rb"""("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')|//[^\n]*|/\*.*?\*/|\bimport [^;]*;""", re.S
)


@dataclass
class Story:
    # In any round.
    searched: set[tuple[str, int]] = field(default_factory=set)
    # Whether a right fix was tested, and whether one withstood all that it was put to.
    was_tested: bool = False
    has_held: bool = False


def story_of(bug: Bug, trace: Path, right: Sequence[Change]) -> Story:
    story, root, held = Story(), PurePath(), dict[str, bool]()
    recogniser = Recogniser(bug, right)
    name_of = cache(lambda path: PurePath(path).relative_to(root).as_posix())
    try:
        with trace.open("rb") as lines:
            for event in map(
                json.loads, (each for each in lines if each.endswith(b"\n"))
            ):  # it may be cut off
                if event["event"] == "baseline":
                    root = PurePath(event["root"])
                elif event["event"] == "suspects":
                    story.searched |= {(name_of(each["file"]), each["line"]) for each in event["suspects"]}
                elif event["event"] == "verdict":
                    if recogniser.is_right(
                        [(name_of(path), *rest) for path, *rest in event["patch"]["splices"]]
                    ):
                        held[event["patch"]["id"]] = event["verdict"] == "plausible"
                elif event.get("patch", {}).get("id") in held and _refutes(event):
                    held[event["patch"]["id"]] = False
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise UserError(f"{trace} is damaged. Delete it to do without.") from error
    story.was_tested, story.has_held = bool(held), any(held.values())
    return story


def _refutes(event: dict[str, Any]) -> bool:
    is_unverified = not event.get("verified", True) or event.get("objection") or event.get("still_failing")
    return event["event"] == "refutation" or bool(is_unverified)


class Recogniser:
    """A trace has many thousands of patches. Few add and remove the same characters as a right fix."""

    def __init__(self, bug: Bug, right: Sequence[Change]) -> None:
        self._right = right
        self._before = cache(lambda name: text_before(bug, name).encode())
        self._balances = [
            _balance([(_code(tokens_of(self._before(name))), _code(after)) for name, after in each.items()])
            for each in right
        ]

    def is_right(self, splices: Sequence[tuple[Any, ...]]) -> bool:
        spans = [(self._before(name)[start:end], text.encode()) for name, start, end, text in splices]
        if _balance(spans) not in self._balances:
            return False
        files = defaultdict(list)
        for name, start, end, text in splices:
            files[name].append(Splice(start, end, text))
        return {
            name: tokens_of(spliced(self._before(name), own)) for name, own in files.items()
        } in self._right


def _code(tokens: Sequence[bytes | None]) -> bytes:
    return b"".join(filter(None, tokens))


def _balance(spans: Sequence[tuple[bytes, bytes]]) -> tuple[Counter[int], Counter[int]]:
    before, after = (
        Counter(byte for pair in spans for byte in b"".join(_NOT_CODE.sub(rb"\1", pair[side]).split()))
        for side in (0, 1)
    )
    return before - after, after - before
