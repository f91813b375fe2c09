"""The folder of a training run: what it was asked to do, and what it has come to."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from mutemapr.errors import UserError
from mutemapr.model.vocabulary import Vocabulary
from mutemapr_training.train.configurations import Configuration

VERSION = 2

_REQUEST = {
    "name": "a different configuration",
    "options": "a different configuration",
    "seed": "a different seed",
    "base": "a different model to start from",
    "repositories": "different data",
    "data": "different data",
}


@dataclass(frozen=True)
class Run:
    folder: Path
    configuration: Configuration
    name: str  # of the configuration
    options: dict[str, Any] | None  # that altered it. Version 1 did not record these
    seed: int
    base: str | None  # the checksum of the weights that it continues from
    vocabulary: list[str]
    prior: dict[str, int]
    repositories: list[str]  # trained on
    data: list[str] | None  # checksums. Those of version 1 cannot be computed again

    @staticmethod
    def open(folder: Path) -> "Run":
        try:
            record = json.loads((folder / "run.json").read_bytes())
            if (version := record.pop("version")) > VERSION:
                raise UserError(f"The run in {folder} was made by a newer MuTemAPR. Upgrade this one.")
            if version == 1:
                del record["chunks"]
                record.update(options=None, data=None)
            return Run(folder, **{**record, "configuration": Configuration.of(record["configuration"])})
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            raise UserError(f"{folder} holds no readable run of `mutemapr-train train`: {error}") from error

    def begin(self) -> "Run":
        """Records the run. One that is begun goes on as recorded, whatever the defaults are now."""
        if not self.checkpoint.exists():
            record = {"version": VERSION, **asdict(self)}
            del record["folder"]
            self.folder.mkdir(parents=True, exist_ok=True)
            (self.folder / "run.json").write_text(json.dumps(record), encoding="utf-8")
            return self
        begun = Run.open(self.folder)
        for field, what in _REQUEST.items():
            is_recorded = field == "base" or getattr(begun, field) is not None
            if is_recorded and getattr(begun, field) != getattr(self, field):
                raise UserError(f"{self.folder} holds a run with {what}. Choose another --out.")
        return begun

    @property
    def features(self) -> Vocabulary:
        return Vocabulary(self.vocabulary)

    @property
    def checkpoint(self) -> Path:
        return self.folder / "checkpoint.pt"

    @property
    def best(self) -> Path:
        """The weights that did best on the validation split. They appear when the run ends."""
        return self.folder / "best.safetensors"

    @property
    def curves(self) -> Path:
        return self.folder / "curves.csv"
