"""The resolvers of one member, put together. Each fills itself on demand."""

from tree_sitter import Node

from mutemapr.java.resolution.calls import Calls
from mutemapr.java.resolution.context import Context
from mutemapr.java.resolution.declarations import Declarations
from mutemapr.java.resolution.expressions import Expressions
from mutemapr.java.resolution.names import NameResolver
from mutemapr.java.resolution.targets import Targets
from mutemapr.java.types.classes import ClassSymbol


class Resolver(Context):
    def __init__(self, member: Node, symbol: ClassSymbol, declarations: Declarations) -> None:
        super().__init__(member, symbol, declarations)
        self.names: NameResolver = NameResolver(self)
        self.expressions: Expressions = Expressions(self)
        self.calls: Calls = Calls(self)
        self.targets: Targets = Targets(self)
