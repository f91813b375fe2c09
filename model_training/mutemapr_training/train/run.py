"""The folder of a training run: what it was asked to do, and what it has come to."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from mutemapr.errors import UserError
from mutemapr.model.vocabulary import Vocabulary
from mutemapr_training.network.dimensions import Dimensions

VERSION = 1


@dataclass(frozen=True)
class Run:
    folder: Path
    configuration: dict[str, Any]
    name: str  # of the configuration
    seed: int
    base: str | None  # the checksum of the weights that it continues from
    vocabulary: list[str]
    prior: dict[str, int]
    repositories: list[str]  # trained on
    chunks: list[str]  # their names are checksums of the data and the featuriser

    @staticmethod
    def open(folder: Path) -> "Run":
        try:
            record = json.loads((folder / "run.json").read_bytes())
            if record.pop("version") > VERSION:
                raise UserError(f"The run in {folder} was made by a newer MuTemAPR. Upgrade this one.")
            return Run(folder, **record)
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            raise UserError(f"{folder} holds no readable run of `mutemapr-train train`: {error}") from error

    def begin(self) -> None:
        """Records the run, unless the folder holds the checkpoint of a different one."""
        record = {"version": VERSION, **asdict(self)}
        del record["folder"]
        content, path = json.dumps(record), self.folder / "run.json"
        if self.checkpoint.exists():
            before, now = vars(Run.open(self.folder)), json.loads(content)
            if changed := [key for key in now if before.get(key, VERSION) != now[key]]:
                what = (
                    "data or code"
                    if changed[0] in ("vocabulary", "prior", "repositories", "chunks")
                    else changed[0]
                )
                raise UserError(f"{self.folder} holds a run with a different {what}. Choose another --out.")
        else:
            self.folder.mkdir(parents=True, exist_ok=True)
            path.write_text(content, encoding="utf-8")

    @property
    def dimensions(self) -> Dimensions:
        return Dimensions(**self.configuration["dimensions"])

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
