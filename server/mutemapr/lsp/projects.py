"""What lies around a document: its project, source folders and libraries."""

from dataclasses import replace
from pathlib import Path

from pygls.lsp.server import LanguageServer

from mutemapr.errors import UserError
from mutemapr.java.types.index import source_root
from mutemapr.lsp.background import Background
from mutemapr.lsp.children.jobs import Context, SourceLayout
from mutemapr.lsp.documents import Document, Documents
from mutemapr.lsp.libraries import Libraries
from mutemapr.lsp.notices import log, progress, warn
from mutemapr.lsp.settings import Settings
from mutemapr.project.loading import build_root, load_project
from mutemapr.project.lookup import Surroundings, surroundings_of
from mutemapr.project.plain import expand_classpath
from mutemapr.project.root import find_root

_NOWHERE = Surroundings(root=None, source_roots=(), classpath=(), encoding="utf-8", java_home=None)


def root_of(path: Path, settings: Settings) -> Path:
    """The top of the build; for a project with no build file, the workspace folder."""
    return build_root(path, settings.project) or settings.folder or (path if path.is_dir() else path.parent)


class Projects:
    def __init__(self, server: LanguageServer, documents: Documents, background: Background) -> None:
        self._server = server
        self._documents = documents
        self._background = background
        self._libraries = Libraries(server, background)
        self._surroundings: dict[Path, Surroundings] = {}
        self._asked: set[Path] = set()
        self._repaired: set[Path] = set()
        self._disk_revision = 0

    def context_of(self, document: Document, settings: Settings) -> Context:
        """Answers at once with what is known, and starts finding out the rest."""
        around = _NOWHERE
        if path := document.path:
            if path not in self._surroundings:
                self._surroundings[path] = self._look_around(path, document, settings)
            around = self._surroundings[path]
        others = {other: each.text.data for other, each in self._documents.by_path().items() if other != path}
        libraries = self._libraries.signatures(
            around.classpath, settings.project.java_home or around.java_home, around.release
        )
        layout = SourceLayout(around.source_roots, around.encoding, libraries)
        return Context(document.uri, path, layout, others, self._disk_revision)

    def note_repair(self, root: Path) -> None:
        """Asking for one is consent to run its build."""
        self._repaired.add(root)
        self.descriptions_changed()

    def sources_changed(self) -> None:
        self._disk_revision += 1

    def descriptions_changed(self) -> None:
        """The build tool has answered, so more is known of where files lie."""
        self._surroundings.clear()

    def builds_changed(self) -> None:
        self.descriptions_changed()
        self._asked.clear()
        self._libraries.forget_class_paths()

    def _look_around(self, path: Path, document: Document, settings: Settings) -> Surroundings:
        options = settings.project
        around = surroundings_of(path)
        if not settings.trusted:
            around = replace(around, classpath=(), java_home=None)
        elif options.classpath:
            try:
                around = replace(around, classpath=expand_classpath(options.classpath, path.parent))
            except UserError as error:
                warn(self._server, f"mutemapr.classpath: {error}")
        if settings.ask_build_tool is not False and not options.is_plain:
            self._ask_build_tool(path, settings)
        roots = (*options.source_dirs, *options.test_dirs, *around.source_roots)
        if not any(path.is_relative_to(root) for root in roots):
            roots = (source_root(path, document.text.data.decode()), *roots)
        return replace(around, source_roots=roots)

    def _ask_build_tool(self, path: Path, settings: Settings) -> None:
        # A file that was merely opened, from a download say, gives no leave to run its build.
        root = find_root(path) if settings.folder else None
        if root and root not in self._asked and (settings.ask_build_tool or root in self._repaired):
            self._asked.add(root)
            self._background.start(self._load(root, settings))

    async def _load(self, root: Path, settings: Settings) -> None:
        async with progress(self._server, "Asking the build tool") as report:
            try:
                await self._background.in_turn(
                    root, lambda cancel: load_project(root, settings.project, report, cancel)
                )
            except UserError as error:
                log(self._server, f"Quick fixes go without the class path of {root}. {error}")
                return
            self.descriptions_changed()
            for path, document in self._documents.by_path().items():
                if path.is_relative_to(root):
                    self.context_of(document, settings)
