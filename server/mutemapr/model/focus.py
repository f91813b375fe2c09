"""The features of everything that the decoder meets while it edits one statement."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from functools import cache
from typing import Any, NamedTuple

from tree_sitter import Node

from mutemapr.java.syntax.nodes import text
from mutemapr.java.types.kinds import UNKNOWN, Type
from mutemapr.model.earlier import Earlier
from mutemapr.model.features import Bag, bucket, likeness, name_features, type_features
from mutemapr.model.graph import marked_graph
from mutemapr.model.outline import Outline
from mutemapr.model.repetition import Repetition
from mutemapr.model.sequel import SEQUEL
from mutemapr.model.usage import phrases
from mutemapr.rules.holes import Action, Hole
from mutemapr.rules.nearby import sub_words

NO_NODE = -1

Steps = Sequence[tuple[Hole, Action]]


class SiteContext(NamedTuple):
    """What the edit changes, and the tokens on either side of it."""

    name: str = ""
    type: Type = UNKNOWN
    code: str = ""
    span: range = range(0)
    before: tuple[str, ...] = ()
    after: tuple[str, ...] = ()
    beside: frozenset[str] = frozenset()  # the sub-words of the other names in its statement


class Setting(NamedTuple):
    """All that the relations of a hole's actions depend on."""

    site: Action | None
    previous: str  # the token that was chosen last
    step: int


class Focus:
    def __init__(
        self,
        outline: Outline,
        statement: Node,
        later_faults: Sequence[Node] = (),
        earlier: Earlier | None = None,
    ) -> None:
        self._outline, self._earlier = outline, earlier
        self._marked = outline.position_of(statement) or 0
        self._resemblance = outline.usage.resemblance(statement)
        self.graph = marked_graph(outline, self._marked, self._resemblance, later_faults, earlier)
        entry = outline.entries[self._marked]
        self._ordinal = entry.ordinal
        own = [at for at in range(self._marked, entry.end) if outline.entries[at].ordinal == entry.ordinal]
        self._own_names = Counter(filter(None, (outline.entries[at].name for at in own)))
        clues = {clue for at in own for clue in outline.clues.of(at)}
        self._summary = tuple(f"own-{each}" for each in (f"kind:{entry.node.type}", *sorted(clues)))
        self._own_words = {word for name in self._own_names for word in sub_words(name)}
        self._site = cache(self._context_of)
        # Each relates an action to one field of a `Setting`.
        self.relations: list[Callable[[Action, Any], Bag]] = [self._beside_site, self._beside_previous]
        self._history: Bag = ()
        if earlier:
            repetition = Repetition(earlier, statement, outline.usage.counts)
            self.relations.append(repetition.at_step)
            self._history = repetition.summary

    def hole_features(self, hole: Hole, origin: str = "commit") -> Bag:
        """`origin` lets the model learn from mutants without taking their frequencies for real ones."""
        return (
            f"hole:{hole.label}",
            f"origin:{origin}",
            *("want-" + tag for tag in type_features(hole.expected)),
            *(self._summary if hole.label == "template" else ()),
            *(self._history if hole.label in ("template", SEQUEL) else self._history[:1]),
        )

    def action_features(self, action: Action) -> tuple[Bag, int]:
        """What an action is wherever it is offered, and the node of the graph whose state it takes on."""
        outline = self._outline
        if action.label.startswith(("template:", "no-edit")):
            return (f"action:{action.label}",), self.graph.rows.get(self._marked, NO_NODE)
        bag = [f"action:{action.label}", *(f"trait:{trait}" for trait in action.traits)]
        bag += type_features(action.type)
        position = outline.position_of(action.node)
        name = self._name_of(action)
        if position is not None:
            entry = outline.entries[position]
            bag += (f"kind:{entry.node.type}", f"size:{bucket(entry.end - position)}")
            if action.label != "copy":
                bag += outline.clues.of(position)
        elif name:
            position = self._closest(name)
        if position is not None:
            bag.append(f"distance:{bucket(outline.entries[position].ordinal - self._ordinal)}")
        if name:
            spelling = set(sub_words(action.name or name))
            shared = min(len(spelling & self._own_words), 3)
            bag += name_features(name)
            bag += (
                f"uses:{bucket(len(outline.occurrences.get(name, ())))}",
                f"nearby:{bucket(outline.usage.counts.get(name, 0))}",
                f"own:{min(self._own_names.get(name, 0), 2)}+{shared}+{min(len(spelling) - shared, 2)}",
                f"member:{likeness(name, outline.entries[0].name)}",
            )
            if name in outline.usage.nullable:
                bag.append("nullable:yes")
        if (token := self.token_of(action)) in self._resemblance:
            bag.append(f"echo:{self._resemblance[token]}")
        if self._earlier:
            bag += self._earlier.marks_of(token)
        return tuple(bag), NO_NODE if position is None else self.graph.rows.get(position, NO_NODE)

    def setting(self, steps: Steps) -> Setting:
        site = steps[1][1] if len(steps) > 1 else None
        previous = next(filter(None, (self.token_of(action) for _, action in steps[:1:-1])), "")
        return Setting(site, previous, len(steps))

    def related(self, action: Action, setting: Setting) -> list[Bag]:
        """How it goes with the site, with the choice before it, and with the edit before this one."""
        return [relation(action, to) for relation, to in zip(self.relations, setting, strict=False)]

    def _beside_site(self, action: Action, chosen: Action | None) -> Bag:
        site, usage, bag = self._site(chosen), self._outline.usage, []
        if action.type is site.type and site.type is not UNKNOWN:
            bag.append("site:same-type")
        if action.label == "copy" and action.node is not None:
            is_inside = action.node.start_byte in site.span and action.node.end_byte - 1 in site.span
            bag.append(f"copy:{is_inside}+{likeness(action.name, site.code)}")
        if token := self.token_of(action):
            if site.name and (like := likeness(token, site.name)) != "none":
                bag.append(f"like-site:{like}")
            if site.name and (trade := _trade(site, token)):
                bag.append(trade)
            if token in usage.counts:
                seen = (
                    ("after-site", sum(usage.pairs.get((other, token), 0) for other in site.before)),
                    ("before-site", sum(usage.pairs.get((token, other), 0) for other in site.after)),
                )
                bag += [f"{where}:{bucket(count)}" for where, count in seen if count]
        return tuple(bag)

    def _beside_previous(self, action: Action, previous: str) -> Bag:
        usage, token, bag = self._outline.usage, self.token_of(action), []
        if token and previous and (like := likeness(token, previous)) != "none":
            bag.append(f"like-previous:{like}")
        if token in usage.counts:
            seen = (("after-previous", (previous, token)), ("before-previous", (token, previous)))
            bag += [f"{where}:{bucket(usage.pairs[pair])}" for where, pair in seen if usage.pairs.get(pair)]
        return tuple(bag)

    def token_of(self, action: Action) -> str:
        return self._name_of(action) or action.label.partition("operator:")[2]

    def _name_of(self, action: Action) -> str:
        """A copy goes by the name at its top, so that `list.size()` is much like the method `size`."""
        if action.node is None or (action.name and action.label != "copy"):
            return action.name
        position = self._outline.position_of(action.node)
        return "" if position is None else self._outline.entries[position].name

    def _closest(self, name: str) -> int | None:
        positions = self._outline.occurrences.get(name, [])
        at = bisect_left(positions, self._marked)
        return min(positions[max(at - 1, 0) : at + 1], key=lambda p: abs(p - self._marked), default=None)

    def _context_of(self, action: Action | None) -> SiteContext:
        node = action.node if action else None
        position = self._outline.position_of(node)
        if action is None or node is None or position is None:
            return SiteContext()
        entry = self._outline.entries[position]
        span = range(node.start_byte, node.end_byte)
        if entry.is_statement:
            return SiteContext(span=span)
        data, statement = self._outline.snapshot.data, self._outline.entries[self._marked].node
        # An edit may replace the whole site or only its name or operator.
        core = node.child_by_field_name("name") or node.child_by_field_name("operator") or node
        before, after = set[str](), set[str]()
        for part in (node, core):
            before.update(
                *(p[-1:] for p in phrases(data[statement.start_byte : part.start_byte].decode())[-1:])
            )
            after.update(*(p[:1] for p in phrases(data[part.end_byte : statement.end_byte].decode())[:1]))
        type_ = self._outline.snapshot.type_of(node)
        name = self._name_of(action)
        beside = frozenset(self._outline.clues.words_beside(entry.ordinal, name))
        return SiteContext(name, type_, text(node), span, tuple(sorted(before)), tuple(sorted(after)), beside)


def kind_of(action: Action) -> Hashable:
    """All that an action's features and relations depend on. Many holes offer actions of one kind."""
    return action.label, action.name, action.type, action.node and action.node.id, action.traits


def _trade(site: SiteContext, name: str) -> str | None:
    """The words that the site has in common with its statement, which it would gain and lose by the name."""
    old, new = (site.beside.intersection(sub_words(each)) for each in (site.name, name))
    return f"trade:{min(len(new - old), 2)}-{min(len(old - new), 2)}" if new else None
