"""An edit in the making: a template, a site, and the actions that fill the site's holes."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from tree_sitter import Node

from mutemapr.java.snapshot import Snapshot
from mutemapr.rules.holes import Action, Hole
from mutemapr.rules.ingredients import NO_EXTRAS, Extras
from mutemapr.templates.catalogue import TEMPLATES
from mutemapr.templates.place import Place
from mutemapr.templates.rendering import render
from mutemapr.templates.template import Edit, Site, Template

MAX_ACTIONS = 24
NO_EDIT = Action("no-edit")

# The index of each action of a derivation among the choices of its hole.
Choices = tuple[int, ...]


@dataclass(frozen=True, slots=True, eq=False)
class Derivation:
    place: Place
    steps: tuple[tuple[Hole, Action], ...]
    pending: tuple[Hole, ...]

    @staticmethod
    def start(snapshot: Snapshot, statement: Node, extras: Extras = NO_EXTRAS) -> Derivation:
        place = Place(snapshot, statement, extras)
        return Derivation(place, (), (Hole("template", partial(_template_actions, place)),))

    @property
    def hole(self) -> Hole | None:
        """The next hole to fill; None once the edit is complete."""
        return self.pending[0] if self.pending else None

    def then(self, action: Action) -> Derivation:
        steps = (*self.steps, (self.pending[0], action))
        return Derivation(self.place, steps, (*action.holes, *self.pending[1:]))

    def along(self, path: Choices, masked: bool = True) -> Derivation:
        derivation = self
        for index in path:
            derivation = derivation.then(derivation.pending[0].choices(masked)[index])
        return derivation

    def with_template(self, name: str) -> Derivation:
        """The first step, without the cost of asking every other template whether it applies."""
        return self.then(self.place.memo(_choices)[name])

    def no_edit(self) -> Derivation:
        return self.then(NO_EDIT)

    def edit(self) -> Edit | None:
        """The edit of a complete derivation; None if it changes nothing."""
        template, *actions = (action for _, action in self.steps)
        return None if template is NO_EDIT else render(self.place, template.name, actions)


def _template_actions(place: Place) -> Iterator[Action]:
    yield NO_EDIT
    for template in TEMPLATES:
        vetoes = []
        for site in template.sites(place):
            vetoes.append(site.checked().veto)
            if site.veto is None:
                break
        if vetoes:
            choice = place.memo(_choices)[template.name]
            choice.veto = vetoes[-1]
            yield choice


def _choices(place: Place) -> dict[str, Action]:
    return {
        each.name: Action(
            f"template:{each.name}",
            name=each.name,
            rest=Hole(f"site:{each.name}", partial(_checked_sites, place, each)),
        )
        for each in TEMPLATES
    }


def _checked_sites(place: Place, template: Template) -> Iterator[Site]:
    return map(Site.checked, place.memo(template.listed))
