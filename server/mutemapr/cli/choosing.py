"""In a terminal, the user's answers narrow the fixes down, and the user picks the one to write."""

import os
import sys

import typer

from mutemapr.cli.program import printable
from mutemapr.repair.report.result import Repair, Result


def can_ask() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty() and "CI" not in os.environ


def chosen_fix(result: Result) -> Repair | None:
    """The fixes keep the numbers that they were shown with."""
    left, skipped = result, set[str]()
    try:
        while question := next((each for each in left.questions if each.call not in skipped), None):
            values = dict(enumerate([*(each.value for each in question.answers), "Something else"], 1))
            if number := _pick(f"What should `{question.call}` give?", values, "to skip"):
                left = left.answered(question, values[number])
            skipped.add(question.call)
        if not left.fixes:
            typer.echo("Then none of these fixes is right.")
            return None
        names = {result.fixes.index(each) + 1: f"{each.title} ({each.grade})" for each in left.fixes}
        number = _pick("Which fix is to be written into your sources?", names, "for none")
    except typer.Abort:
        return None
    return result.fixes[number - 1] if number else None


def _pick(question: str, options: dict[int, str], otherwise: str) -> int | None:
    typer.echo(
        printable("\n".join(["", question, *(f"  {number}. {text}" for number, text in options.items())]))
    )
    while answer := typer.prompt(f"A number, or Enter {otherwise}", "", show_default=False).strip():
        if answer in map(str, options):
            return int(answer)
    return None
