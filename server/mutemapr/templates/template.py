"""What a template consists of."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from mutemapr.java.syntax.source import Splice
from mutemapr.rules.holes import Action
from mutemapr.rules.precedence import ANY
from mutemapr.rules.rule import Rule
from mutemapr.templates.place import Place


@dataclass(eq=False, slots=True)
class Site(Action):
    """One way to apply a template: its parts replace the bytes from `start` to `end`.

    This one description serves to apply the edit, to recognise it in a real fix and to title it.
    In the title, `{0}` and `{1}` are the code of the slots, `{subject}` is `subject`, `{name}` is the last
    action's, and `{do}` is the last slot's statement in words.
    """

    start: int = 0
    end: int = 0
    title: str = ""
    subject: str = ""
    needs: int = ANY  # the precedence that its place requires, when `rest` continues its code

    def checked(self) -> "Site":
        """Vetoed, too, if it is a dead end. Finding that out is costly, so it waits until somebody asks."""
        self.veto = self.veto or Rule.HOLES_CAN_BE_FILLED.unless(all(h.can_be_filled for h in self.holes))
        return self


Sites = Callable[[Place], Iterable[Site]]


@dataclass(frozen=True, eq=False)
class Template:
    number: int
    name: str
    sites: Sites
    reverse: Sites | None  # the sites that plant a fault of the kind that this template fixes
    checks_for_null: bool = False  # and goes on, or leaves quietly
    can_throw: bool = False  # it can add a `throw`
    follows_failure: bool = False  # it applies only where a failing test points to it
    is_retyped: bool = False  # its holes cannot tell all, so a finished edit is typed again
    odds_if_new: float = 1.0  # a bundle that has never seen it rates it like any other that is new
    fits_anywhere: bool = False  # or nearly, so it plants a fault only when no other template can

    def listed(self, place: Place) -> list[Site]:
        return list(self.sites(place))


@dataclass(frozen=True)
class Edit:
    """A finished change to one statement."""

    template: str
    title: str
    line: int
    splices: tuple[Splice, ...]
    actions: tuple[Action, ...] = field(default=(), compare=False, repr=False)  # the site, then its fillers
