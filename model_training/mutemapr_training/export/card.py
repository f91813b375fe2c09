"""The model card: card.json for `reproduce`, and MODEL_CARD.md for people."""

import json
from collections import defaultdict
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from mutemapr.errors import UserError
from mutemapr_training.figures import Figures, Share, table

VERSION = 1


@dataclass(frozen=True)
class Card:
    configuration: str
    seed: int
    steps: int
    batch_size: int
    parameters: int
    base: str | None  # the checksum of the weights that it continues from
    licences: dict[str, str]  # by training repository
    figures: Figures = field(default_factory=dict)

    @staticmethod
    def read(folder: Path) -> "Card":
        try:
            record = json.loads((folder / "card.json").read_bytes())
            if record.pop("version") > VERSION:
                raise UserError(f"The model card in {folder} is from a newer MuTemAPR. Upgrade this one.")
            figures = {name: Share(*share) for name, share in record.pop("figures").items()}
            return Card(**record, figures=figures)
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            raise UserError(f"{folder} holds no readable model card: {error}") from error

    def with_figures(self, figures: Figures) -> "Card":
        return replace(self, figures=figures)

    def write(self, folder: Path) -> None:
        record = json.dumps({"version": VERSION, **asdict(self)})
        (folder / "card.json").write_text(record + "\n", encoding="utf-8")
        (folder / "MODEL_CARD.md").write_text(self._markdown(), encoding="utf-8")

    def _markdown(self) -> str:
        by_licence = defaultdict(list)
        for repository, licence in self.licences.items():
            by_licence[licence or "not recorded"].append(f"`{repository}`")
        sources = "\n".join(
            f"| {licence} | {', '.join(names)} |" for licence, names in sorted(by_licence.items())
        )
        start = f"the weights with SHA-256 `{self.base}`" if self.base else "random weights"
        figures = table(self.figures) if self.figures else "None recorded."
        return f"""# Model card

A graph transformer of {self.parameters:,} parameters that ranks small edits of a Java statement, and the
statements of a method by how likely they are to be faulty. Its output is a guess until tests confirm it.

## Training

Configuration `{self.configuration}`, seed {self.seed}: {self.steps:,} steps of {self.batch_size} examples,
from {start}.

It learnt from fix commits of these repositories, and from faults made up in their code. The bundle holds
none of their code or strings, only weights and those names that at least three repositories share.

| Licence | Repositories |
| --- | --- |
{sources}

## Figures

On real fix commits of the test split, by `mutemapr-train evaluate accuracy`.

{figures}
"""
