"""What one confined command gets: a home and a temporary folder of its own, and the means that hold it."""

import contextlib
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from mutemapr.confinement import landlock
from mutemapr.confinement.shadow import link_all, unfold

_HOME_VARIABLES = {
    "XDG_CACHE_HOME": ".cache",
    "XDG_CONFIG_HOME": ".config",
    "XDG_DATA_HOME": ".local/share",
    "XDG_STATE_HOME": ".local/state",
    "APPDATA": "AppData/Roaming",
    "LOCALAPPDATA": "AppData/Local",
}
_MOST_ENTRIES_UNFOLDED = 50


@dataclass(frozen=True)
class Protection:
    """What the kernel offers. The worker's agent stands in for what it lacks."""

    landlock: bool
    seccomp: bool

    @property
    def is_complete(self) -> bool:
        """Only then may the scratch folder hold links to originals."""
        return self.landlock and self.seccomp

    def __str__(self) -> str:
        agent = "the worker's agent, which sees neither native code nor child processes"
        if not (self.landlock or self.seccomp):
            return f"Writes and the network are refused by {agent}"
        writes = "the kernel (Landlock)" if self.landlock else "the kernel (seccomp)"
        return f"Writes are refused by {writes}, and the network by {'seccomp' if self.seccomp else agent}"


@cache
def protection() -> Protection:
    """seccomp is tried, since a container or WSL may hold a filter that rules ours out."""
    if sys.platform != "linux":
        return Protection(landlock=False, seccomp=False)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve()
        (folder / "scratch").mkdir()
        sandbox = Sandbox(Limits(folder / "scratch", (), Protection(False, True)), has_network=False)
        command, _ = sandbox.confined(["/bin/sh", "-c", ': > "$0"', folder / "outside"], {})
        subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True)
        return Protection(landlock.is_available(), sandbox.has_refused())


@dataclass(frozen=True)
class Limits:
    scratch: Path
    # Further folders that may be written.
    allowed: tuple[Path, ...]
    protection: Protection


class Sandbox:
    def __init__(self, limits: Limits, has_network: bool) -> None:
        self.folder = folder = Path(tempfile.mkdtemp(prefix="sandbox-", dir=limits.scratch))
        self.home, self.temporary, self.journal = folder / "home", folder / "tmp", folder / "journal"
        # Read by the supervisor and by the worker's agent.
        self.settings = folder / "settings.json"
        self._limits, self._has_network = limits, has_network
        self.home.mkdir()
        self.temporary.mkdir()
        self.journal.touch()
        if limits.protection.is_complete:
            self._shadow_home()
        else:
            self._link_allowed_folders()

    def has_refused(self, apart_from: Path | None = None) -> bool:
        """Whether it has refused the network, or a write outside that folder."""
        events = (each.partition(" ") for each in os.fsdecode(self.journal.read_bytes()).split("\0"))
        return any(
            kind == "network"
            or (kind == "refused" and not (apart_from and Path(file).is_relative_to(apart_from)))
            for kind, _, file in events
        )

    def confined(
        self, command: Sequence[str | Path], environment: Mapping[str, str], is_build: bool = False
    ) -> tuple[list[str | Path], dict[str, str]]:
        """The command to start instead, and what to add to our own environment for it."""
        protection, environment = self._limits.protection, {**self._environment(), **environment}
        settings = {
            "scratch": self._limits.scratch,
            "allowed": self._limits.allowed,
            "folder": self.folder,
            "journal": self.journal,
            "hasNetwork": self._has_network,
            "usesLandlock": protection.landlock,
            "usesSeccomp": protection.seccomp,
            "isBuild": is_build,
            "environment": environment,
        }
        self.settings.write_text(json.dumps(settings, default=str))
        if not (protection.landlock or protection.seccomp):
            return list(command), environment
        return [sys.executable, "-P", "-m", "mutemapr.confinement.supervisor", self.settings, *command], {}

    def _environment(self) -> dict[str, str]:
        moved = {name: self.home / place for name, place in _HOME_VARIABLES.items() if name in os.environ}
        moved |= dict.fromkeys(("HOME", "USERPROFILE") if os.name == "nt" else ("HOME",), self.home)
        moved |= dict.fromkeys(("TMP", "TEMP") if os.name == "nt" else ("TMPDIR",), self.temporary)
        return {name: str(path) for name, path in moved.items()}

    def _shadow_home(self) -> None:
        """Libraries keep their files in hidden folders, and some resolve a link before they write."""
        with contextlib.suppress(OSError):
            link_all(Path.home().iterdir(), self.home)
        for link in self.home.glob(".*"):
            with contextlib.suppress(OSError):
                if link.name == ".cache" or len(list(link.iterdir())) <= _MOST_ENTRIES_UNFOLDED:
                    unfold(link)

    def _link_allowed_folders(self) -> None:
        home = Path.home().resolve()
        for folder in self._limits.allowed:
            if home in folder.parents:
                link = self.home / folder.relative_to(home)
                with contextlib.suppress(OSError):
                    link.parent.mkdir(parents=True, exist_ok=True)
                    link.symlink_to(folder)
