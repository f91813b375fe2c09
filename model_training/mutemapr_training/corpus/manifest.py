"""The repositories to mine, each pinned to a commit."""

import csv
import re
from dataclasses import dataclass
from pathlib import Path

from mutemapr.errors import UserError
from mutemapr_training.corpus import git

SHIPPED = Path(__file__).with_name("manifest.csv")
SPLITS = ("train", "validation", "test", "time", "exclude")


@dataclass(frozen=True)
class Repository:
    location: str  # a git URL or a local folder
    commit: str = "HEAD"
    split: str = "time"
    licence: str = ""

    @property
    def is_remote(self) -> bool:
        return bool(re.match(r"\w+://|[\w.-]+@[\w.-]+:", self.location))

    @property
    def name(self) -> str:
        """`owner/name` for a URL, else the folder's name."""
        if self.is_remote:
            return "/".join(re.split(r"[/:@]", self.location.rstrip("/").removesuffix(".git"))[-2:])
        return Path(self.location).resolve().name

    @property
    def file_name(self) -> str:
        return self.name.replace("/", "+")

    def opened(self, clones: Path) -> tuple[Path, str]:
        """The folder that holds it, after cloning or updating it if need be, and the commit's full id."""
        folder = clones / self.file_name if self.is_remote else Path(self.location)
        if self.is_remote and not folder.exists():
            git.clone(self.location, folder)
        elif self.is_remote and not git.has_pinned(folder, self.commit):
            git.fetch(self.location, folder)
        return folder, git.resolve(folder, self.commit)


def read_manifest(path: Path = SHIPPED) -> list[Repository]:
    """Local folders are relative to the manifest."""
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            rows = [[cell.strip() for cell in row] for row in csv.reader(file)]
    except (OSError, UnicodeError, csv.Error) as error:
        raise UserError(f"Cannot read the manifest {path} as UTF-8 CSV: {error}") from error
    lines = [(number, row) for number, row in enumerate(rows, start=1) if any(row)]
    columns = [name.lower() for name in lines[0][1]] if lines else []
    if not {"repository", "commit", "split"} <= set(columns):
        raise UserError(f"{path} must begin with the comma-separated header repository,commit,split.")
    return [_repository(path, number, dict(zip(columns, row, strict=False))) for number, row in lines[1:]]


def _repository(manifest: Path, line: int, row: dict[str, str]) -> Repository:
    location, commit, split = row.get("repository"), row.get("commit"), row.get("split", "").lower()
    if not location or not commit:
        raise UserError(f"{manifest}, line {line}: give both a repository and a commit.")
    if split not in SPLITS:
        raise UserError(f"{manifest}, line {line}: the split is {split!r}, not one of {', '.join(SPLITS)}.")
    if not Repository(location).is_remote:
        location = str(manifest.parent / location)
    return Repository(location, commit, split, row.get("licence", ""))
