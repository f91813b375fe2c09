"""The signatures of the JDK and the class path. They load in the background, and are unknown until then."""

import asyncio
from collections import OrderedDict
from pathlib import Path
from typing import NamedTuple

from pygls.lsp.server import LanguageServer

from mutemapr.errors import UserError
from mutemapr.java.index import Index
from mutemapr.jvm.signatures import library_sources
from mutemapr.lsp.background import Background
from mutemapr.lsp.notices import log, progress

# A build of many modules has as many class paths, and each index holds the classes that it has read.
_KEPT = 6


class _Key(NamedTuple):
    classpath: tuple[Path, ...]
    java_home: Path | None


class Libraries:
    def __init__(self, server: LanguageServer, background: Background) -> None:
        self._server = server
        self._background = background
        self._nothing = Index()
        self._loads: OrderedDict[_Key, asyncio.Task[Index | None]] = OrderedDict()

    def index(self, classpath: tuple[Path, ...], java_home: Path | None) -> Index:
        """The best that is ready now: everything, the JDK alone, or nothing."""
        jdk = self._ready(_Key((), java_home))
        return self._ready(_Key(classpath, java_home)) or jdk or self._nothing

    def forget_class_paths(self) -> None:
        self._loads = OrderedDict((key, load) for key, load in self._loads.items() if not key.classpath)

    def _ready(self, key: _Key) -> Index | None:
        if key not in self._loads:
            self._loads[key] = self._background.start(self._load(key))
        self._loads.move_to_end(key)
        if len(self._loads) > _KEPT:
            self._loads.popitem(last=False)
        load = self._loads[key]
        return load.result() if load.done() and not load.exception() else None

    async def _load(self, key: _Key) -> Index | None:
        async with progress(self._server, "Reading the class path" if key.classpath else "Reading the JDK"):
            try:
                return Index(await asyncio.to_thread(library_sources, *key))
            except UserError as error:
                log(self._server, f"Quick fixes go without library types. {error}")
                return None
