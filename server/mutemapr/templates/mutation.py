"""Runs templates in reverse, to plant faults whose fixes are known."""

from dataclasses import dataclass
from itertools import islice
from random import Random

from tree_sitter import Node

from mutemapr.java.snapshot import Snapshot
from mutemapr.java.syntax.source import Splice
from mutemapr.rules.holes import Action, Hole
from mutemapr.rules.ingredients import Neighbourhood
from mutemapr.rules.nearby import sub_words
from mutemapr.templates.catalogue import BY_NAME
from mutemapr.templates.derivation import Derivation
from mutemapr.templates.place import Place
from mutemapr.templates.recognition import recognise_near
from mutemapr.templates.rendering import render
from mutemapr.templates.retyping import adds_type_error
from mutemapr.templates.template import Site

_ATTEMPTS = 2
_MOST_ACTIONS = 8
_MOST_CHARACTERS_LOST = 60  # more can seldom be written back, and finding that out is slow
_ODDS_OF_ENDING = 6
_NEAR_MISSES = {"slip:next", "slip:previous", "slip:double", "slip:tenfold", "slip:negative"}
_FITS = {"fit:no": 0.01, "fit:unknown": 0.1, "fit:yes": 0.3}
# Class names are common in any method, yet nobody writes `Override.class.isEnum()` by mistake.
_ODD_HEADS = {"class": 0.1, "class-literal": 0.001, "super": 0.1}
_ODDS_OF_NAMESAKE = 6


@dataclass(frozen=True)
class Mutation:
    template: str
    splices: tuple[Splice, ...]  # from the clean text to the faulty one
    snapshot: Snapshot  # faulty
    statement: Node  # in the faulty snapshot
    fix: Derivation
    undo: tuple[Splice, ...]  # from the faulty text to the clean one


def mutate(snapshot: Snapshot, statement: Node, template: str, rng: Random) -> Mutation | None:
    """A fault at this statement that the template fixes under the mask; None if none was found."""
    reverse = BY_NAME[template].reverse
    place = Place(snapshot, statement)
    sites = list(reverse(place)) if reverse else []
    rng.shuffle(sites)
    for site in islice((each for each in sites if each.checked().veto is None), _ATTEMPTS):
        actions = _filled(site, place.around, rng)
        edit = render(place, template, actions) if actions else None
        if edit is not None and len(edit.splices) == 1 and not adds_type_error(place, edit):
            (splice,) = edit.splices
            clean = snapshot.data[splice.start : splice.end].decode()
            if sum(map(len, clean.split())) - sum(map(len, splice.text.split())) > _MOST_CHARACTERS_LOST:
                continue
            faulty = snapshot.edited(edit.splices)
            undo = (Splice(splice.start, splice.start + len(splice.text.encode()), clean),)
            if found := recognise_near(faulty, undo, templates=[template]):
                return Mutation(template, edit.splices, faulty, *found, undo)
    return None


def _filled(site: Site, around: Neighbourhood, rng: Random) -> list[Action] | None:
    actions: list[Action] = [site]
    pending = site.holes
    replaced = set(sub_words(around.snapshot.data[site.start : site.end].decode()))
    while pending:
        if len(actions) == _MOST_ACTIONS or not pending[0].legal:
            return None
        actions.append(_draw(pending[0], around, replaced, rng))
        pending = actions[-1].holes + pending[1:]
    return actions


def _draw(hole: Hole, around: Neighbourhood, replaced: set[str], rng: Random) -> Action:
    """As a slip of the mind would: something short, of the right type, written close by and named alike."""
    legal = hole.legal
    ending = next((action for action in legal if action.label == "end"), None)
    if ending and rng.randrange(_ODDS_OF_ENDING + 1):
        return ending

    def weight(action: Action) -> float:
        familiar = min(around.own_words[action.name], 4) + min(around.words[action.name], 4) / 4
        fit = min((_FITS.get(trait, 1.0) for trait in action.traits), default=1.0)
        is_close = action.node is not None or not _NEAR_MISSES.isdisjoint(action.traits)
        alike = 1 if replaced.isdisjoint(sub_words(action.name)) else _ODDS_OF_NAMESAKE
        return fit * alike * _ODD_HEADS.get(action.label, 1.0) * (familiar + (1.0 if is_close else 0.005))

    return rng.choices(legal, [weight(action) for action in legal])[0]
