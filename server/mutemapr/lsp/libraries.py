"""The signatures of the JDK and the class path. They load in the background, and are unknown until then."""

import asyncio
from pathlib import Path
from typing import NamedTuple

from pygls.lsp.server import LanguageServer

from mutemapr.errors import UserError
from mutemapr.jvm.signatures import library_sources
from mutemapr.lsp.background import Background
from mutemapr.lsp.children.jobs import Signatures
from mutemapr.lsp.notices import log, progress


class _Key(NamedTuple):
    classpath: tuple[Path, ...]
    java_home: Path | None
    release: int | None


class Libraries:
    def __init__(self, server: LanguageServer, background: Background) -> None:
        self._server = server
        self._background = background
        self._nothing = Signatures()
        self._loads: dict[_Key, asyncio.Task[Signatures | None]] = {}

    def signatures(
        self, classpath: tuple[Path, ...], java_home: Path | None, release: int | None
    ) -> Signatures:
        """The best that is ready now: everything, the JDK alone, or nothing."""
        jdk = self._ready(_Key((), java_home, None))
        return self._ready(_Key(classpath, java_home, release)) or jdk or self._nothing

    def forget_class_paths(self) -> None:
        self._loads = {key: load for key, load in self._loads.items() if not key.classpath}

    def _ready(self, key: _Key) -> Signatures | None:
        if key not in self._loads:
            self._loads[key] = self._background.start(self._load(key))
        load = self._loads[key]
        return load.result() if load.done() and not load.exception() else None

    async def _load(self, key: _Key) -> Signatures | None:
        async with progress(self._server, "Reading the class path" if key.classpath else "Reading the JDK"):
            try:
                return Signatures(await asyncio.to_thread(library_sources, *key))
            except UserError as error:
                log(self._server, f"Quick fixes go without library types. {error}")
                return None
