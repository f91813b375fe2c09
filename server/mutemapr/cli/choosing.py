"""In a terminal, the user's answers narrow the fixes down, and the user picks the one to write."""

import os
import sys
from collections.abc import Sequence

import typer

from mutemapr.cli.program import printable
from mutemapr.repair.challenge.questions import Question
from mutemapr.repair.report.result import Repair, Result


def can_ask() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty() and "CI" not in os.environ


def chosen_fix(result: Result) -> Repair | None:
    left = list(range(len(result.fixes)))
    try:
        for question in result.questions:
            left = _narrowed(left, question)
        if not left:
            typer.echo("Then none of these fixes is right.")
            return None
        names = [f"Fix {at + 1}: {result.fixes[at].title} ({result.fixes[at].grade})" for at in left]
        at = _pick(
            "Write a fix into your sources?",
            dict(zip((at + 1 for at in left), names, strict=True)),
            "for none",
        )
    except typer.Abort:
        return None
    return None if at is None else result.fixes[at - 1]


def _narrowed(left: Sequence[int], question: Question) -> list[int]:
    """A fix whose answer is not known stays."""
    answers = [each for each in question.answers if set(each.fixes).intersection(left)]
    if len(answers) < 2:
        return list(left)
    options = dict(enumerate([*(each.value for each in answers), "Something else"], 1))
    if (number := _pick(f"What should `{question.call}` give?", options, "to skip")) is None:
        return list(left)
    wrong = {fix for at, each in enumerate(answers, 1) if at != number for fix in each.fixes}
    return [each for each in left if each not in wrong]


def _pick(question: str, options: dict[int, str], otherwise: str) -> int | None:
    typer.echo(
        printable("\n".join(["", question, *(f"  {number}. {text}" for number, text in options.items())]))
    )
    while answer := typer.prompt(f"A number, or Enter {otherwise}", "", show_default=False).strip():
        if answer in map(str, options):
            return int(answer)
    return None
