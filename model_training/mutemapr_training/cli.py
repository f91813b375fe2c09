"""The `mutemapr-train` command."""

import sys

from mutemapr.cli.program import PlainHelp, program, run
from mutemapr_training.augment.command import augment
from mutemapr_training.bench.command import bench
from mutemapr_training.corpus.command import mine
from mutemapr_training.evaluate.command import evaluate
from mutemapr_training.evaluate.mask_commands import coverage, gaps, links, mask
from mutemapr_training.export.command import export
from mutemapr_training.grade.command import grade
from mutemapr_training.reproduce import reproduce
from mutemapr_training.train.command import train

app = program(
    "Train, measure and reproduce MuTemAPR's model.", mine, augment, train, export, bench, grade, reproduce
)
app.add_typer(evaluate, name="evaluate")
for command in (mask, coverage, gaps, links):
    evaluate.command(cls=PlainHelp)(command)


def main() -> None:
    try:
        run(app, "mutemapr-train")
    except ModuleNotFoundError as error:
        remedy = "Install the `train` extra: run `pip install '.[train]'` in a clone."
        print(f"mutemapr-train: this command needs {error.name}. {remedy}", file=sys.stderr)
        sys.exit(2)
