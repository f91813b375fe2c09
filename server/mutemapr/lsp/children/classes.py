"""The project's classes, kept from one file to the next for as long as their sources stay the same."""

from functools import lru_cache

from mutemapr.java.types.index import Index, SourceFolders
from mutemapr.lsp.children.jobs import Context, Signatures

# An index keeps every syntax tree that it has read, so it is dropped once their sources are this large.
_MOST_BYTES = 4_000_000


class ProjectClasses:
    def __init__(self, context: Context) -> None:
        self._enter(context)
        self.index = Index([self], parent=_library_index(context.layout.libraries))
        # The hash of each answer that the index was given.
        self._given: dict[str, int] = {}
        self._bytes = 0

    def find(self, top_level_name: str) -> bytes | None:
        data = self._source(top_level_name)
        self._given[top_level_name] = hash(data)
        self._bytes += len(data or b"")
        return data

    def moved_to(self, context: Context) -> "ProjectClasses":
        """The same classes if they still hold. Reading their files again costs far less than parsing them."""
        if context == self.context:
            return self
        if context.layout != self.context.layout or self._bytes > _MOST_BYTES:
            return ProjectClasses(context)
        self._enter(context)
        # A snapshot takes its own classes from its own text.
        own = context.path and context.path.stem
        others = (name for name in self._given if name.rpartition(".")[2] != own)
        unchanged = all(hash(self._source(name)) == self._given[name] for name in others)
        return self if unchanged else ProjectClasses(context)

    def _enter(self, context: Context) -> None:
        self.context = context
        self._folders = SourceFolders(context.layout.source_roots, context.layout.encoding)

    def _source(self, top_level_name: str) -> bytes | None:
        file = top_level_name.replace(".", "/") + ".java"
        for path, data in self.context.buffers.items():
            if file.endswith(path.name) and any(
                root / file == path for root in self.context.layout.source_roots
            ):
                return data
        return self._folders.find(top_level_name)


# A build of many modules has as many class paths, and each index holds the classes that it has read.
@lru_cache(maxsize=3)
def _library_index(libraries: Signatures) -> Index:
    return Index(libraries.sources)
