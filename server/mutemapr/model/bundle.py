"""A trained model on disk: a folder whose manifest gives its format and the checksum of each file."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mutemapr.errors import UserError
from mutemapr.model.vocabulary import Vocabulary

FORMAT = 2  # adds the dense encoder, and features for fixes at several places
SHIPPED = Path(__file__).with_name("shipped")

MANIFEST = "manifest.json"
TABLES = "tables.json"  # the vocabulary and the prior's counts
EMBEDDINGS = "embeddings.npy"
ENCODER = "encoder.onnx"
ACTIONS = "actions.onnx"
DECODER = "decoder.onnx"
WEIGHTS = "weights.safetensors"  # only for training on

_REMEDY = "Export the model again, or reinstall MuTemAPR if it is the shipped one."


@dataclass(frozen=True)
class Bundle:
    folder: Path
    checksums: Mapping[str, str]
    network: Mapping[str, Any]  # its dimensions

    @staticmethod
    def open(folder: Path | None = None) -> "Bundle":
        folder = folder or SHIPPED
        try:
            manifest = json.loads((folder / MANIFEST).read_bytes())
            if manifest["format"] > FORMAT:
                raise UserError(
                    f"The model in {folder} has format {manifest['format']}, "
                    f"and this MuTemAPR reads up to {FORMAT}. Upgrade MuTemAPR."
                )
            return Bundle(folder, dict(manifest["checksums"]), dict(manifest["network"]))
        except OSError as error:
            raise UserError(
                f"{folder} holds no model: cannot read {MANIFEST} ({error.strerror}). "
                "Give a folder written by `mutemapr-train export`."
            ) from error
        except (ValueError, KeyError, TypeError) as error:
            raise UserError(f"The model in {folder} has a damaged {MANIFEST}. {_REMEDY}") from error

    def read(self, name: str) -> bytes:
        try:
            content = (self.folder / name).read_bytes()
        except OSError as error:
            raise UserError(
                f"Cannot read {name} of the model in {self.folder}: {error.strerror}. {_REMEDY}"
            ) from error
        if _checksum(content) != self.checksums.get(name):
            raise UserError(f"The model in {self.folder} has a damaged {name}. {_REMEDY}")
        return content

    def tables(self) -> tuple[Vocabulary, dict[str, int]]:
        tables = json.loads(self.read(TABLES))
        return Vocabulary(tables["vocabulary"]), tables["prior"]


def write_bundle(folder: Path, files: Mapping[str, bytes], network: Mapping[str, Any]) -> None:
    """The manifest comes last, so a half-written bundle is refused."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)
    checksums = {name: _checksum(content) for name, content in files.items()}
    manifest = {"format": FORMAT, "network": network, "checksums": checksums}
    (folder / MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")


def tables_file(vocabulary: Vocabulary, prior: Mapping[str, int]) -> bytes:
    """On one line, so that git's conversion of line ends cannot break the checksum."""
    return json.dumps({"vocabulary": list(vocabulary), "prior": dict(sorted(prior.items()))}).encode()


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
