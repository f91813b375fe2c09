"""Everything that the server knows. It changes on the main loop only; threads get immutable copies."""

from importlib.metadata import version

from pygls.lsp.server import LanguageServer

from mutemapr.lsp.background import Background
from mutemapr.lsp.documents import Documents
from mutemapr.lsp.projects import Projects
from mutemapr.lsp.protocol import Protocol
from mutemapr.lsp.repairs import Repairs
from mutemapr.lsp.settings import Configuration
from mutemapr.lsp.suggestions import Analysis, Suggestions


class Session(LanguageServer):
    def __init__(self, analysis: Analysis) -> None:
        super().__init__("MuTemAPR", version("mutemapr"), protocol_cls=Protocol)
        self.background = Background()
        self.configuration = Configuration(self)
        self.documents = Documents(self)
        self.projects = Projects(self, self.documents, self.background)
        self.suggestions = Suggestions(analysis, self.configuration, self.projects, self.background)
        self.repairs = Repairs(self, self.documents, self.background)
