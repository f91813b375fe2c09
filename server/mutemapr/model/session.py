"""The trained model, as the search and the fault ranking use it."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from tree_sitter import Node

from mutemapr.java.snapshot import Snapshot
from mutemapr.java.syntax.nodes import member_of
from mutemapr.model.bundle import Bundle
from mutemapr.model.earlier import Earlier
from mutemapr.model.features import Bag, encode
from mutemapr.model.focus import Focus, Setting, kind_of
from mutemapr.model.graph import Graph, location_windows, unmarked_graph
from mutemapr.model.outline import Outline
from mutemapr.model.runtime import Floats, Runtime
from mutemapr.rules.holes import Action, Hole
from mutemapr.templates.derivation import NO_EDIT, Derivation

T = TypeVar("T")
Rows = NDArray[np.integer]

_KEPT_STEPS = 256
_KEPT_BAGS = 4096
_NO_ROWS = np.empty(0, np.int16)


class Model:
    def __init__(self, folder: Path | None = None) -> None:
        bundle = Bundle.open(folder)
        self._vocabulary, self.prior_counts = bundle.tables()
        self.runtime = Runtime(bundle)
        self.device = self.runtime.device
        self._outline = lru_cache(maxsize=16)(Outline)
        # Holes and relations have few distinct bags, which serve all statements.
        self.vector_of = lru_cache(_KEPT_BAGS)(lambda bag: self.embed([bag]))

    def scorer(
        self,
        snapshot: Snapshot,
        statement: Node,
        later_faults: Sequence[Node] = (),
        earlier: Earlier | None = None,
    ) -> "ModelScorer":
        outline = self._outline(snapshot, member_of(statement))
        return ModelScorer(self, Focus(outline, statement, later_faults, earlier))

    def fault_scores(self, snapshot: Snapshot, member: Node) -> dict[int, float]:
        """For the start offset of each statement, how likely it is to be the member's faulty one."""
        outline = self._outline(snapshot, member)
        logits: dict[int, list[float]] = {}
        for span in location_windows(outline):
            graph, statements = unmarked_graph(outline, span)
            _, scores, _ = self.encode(graph)
            for position in statements:
                start = outline.entries[position].node.start_byte
                logits.setdefault(start, []).append(scores[0, graph.rows[position]])
        means = np.array([np.mean(scores) for scores in logits.values()], np.float32)
        return dict(zip(logits, np.exp(_log_softmax(means)).tolist(), strict=True))

    def embed(self, bags: Sequence[Bag]) -> Floats:
        return self.runtime.embed(encode(bags, self._vocabulary))

    def encode(self, graph: Graph) -> list[Floats]:
        return self.runtime.encode(self.embed(graph.nodes), graph.edges)


class ModelScorer:
    """Scores the actions of derivations that start at one statement. The graph is encoded once.

    An action's vector is a sum: that of its kind, and those of its relations.
    Each term is computed once, however many holes and derivations share it.
    """

    def __init__(self, model: Model, focus: Focus) -> None:
        self._model = model
        self._focus = focus
        states, _, self._memory = model.encode(focus.graph)
        self._states = np.vstack([states[0], np.zeros_like(states[0, :1])])  # NO_NODE picks the zeros
        self._kinds = _Vectors(self._states.shape[1])
        self._bags = _Vectors(self._states.shape[1])
        # An action of each kind, by its row.
        self._examples: list[Action] = [NO_EDIT]
        self._chosen = lru_cache(_KEPT_STEPS)(self._rows_of_chosen)
        # For each relation, by what it relates the actions to.
        self._related_rows: list[dict[Hashable, Rows]] = [{} for _ in focus.relations]

    def log_probabilities(self, derivations: Sequence[Derivation], masked: bool) -> list[Floats]:
        self._note_kinds([each.pending[0] for each in derivations], masked)
        lengths = [len(each.steps) for each in derivations]
        rows = np.zeros((len(derivations), max(lengths) + 1, len(self._related_rows) + 2), np.intp)
        for own, derivation in zip(rows, derivations, strict=True):
            own[: len(derivation.steps) + 1] = self._input_rows(derivation)
        inputs = self._kinds.matrix[rows[..., 0]] + self._bags.matrix[rows[..., 1:]].sum(axis=2)
        states = self._model.runtime.decode(inputs, self._memory)[np.arange(len(lengths)), lengths]
        return [self._distribution(*pair, masked) for pair in zip(derivations, states, strict=True)]

    def _distribution(self, derivation: Derivation, state: Floats, masked: bool) -> Floats:
        kinds, setting = derivation.pending[0].notes[self, masked], self._focus.setting(derivation.steps)
        related = [
            self._related(known, relation, to, kinds)
            for known, relation, to in zip(self._related_rows, self._focus.relations, setting, strict=False)
        ]
        of_bags = self._bags.matrix[: len(self._bags.rows)] @ state
        return _log_softmax(self._kinds.matrix[kinds] @ state + sum(of_bags[rows] for rows in related))

    def _input_rows(self, derivation: Derivation) -> list[tuple[int, ...]]:
        """For each step, the action before it with its relations, and its hole."""
        steps = derivation.steps
        holes = [self._hole_row(hole) for hole in (*(hole for hole, _ in steps), derivation.pending[0])]
        rows = [(0, *(0 for _ in self._related_rows), holes[0])]
        for at, (_, action) in enumerate(steps):
            rows.append((*self._chosen(action, self._focus.setting(steps[:at])), holes[at + 1]))
        return rows

    def _note_kinds(self, holes: Sequence[Hole], masked: bool) -> None:
        """Of what each offers. All go through the network together, since a call costs more than a row."""
        new = {hole: hole.choices(masked) for hole in holes if (self, masked) not in hole.notes}
        rows = iter(self._kind_rows(list(chain.from_iterable(new.values()))))
        for hole, actions in new.items():
            hole.notes[self, masked] = np.fromiter(rows, np.int32, len(actions))

    def _hole_row(self, hole: Hole) -> int:
        if self not in hole.notes:
            hole.notes[self] = self._bag_row(self._focus.hole_features(hole))
        row: int = hole.notes[self]
        return row

    def _rows_of_chosen(self, action: Action, setting: Setting) -> tuple[int, ...]:
        return self._kind_rows([action])[0], *map(self._bag_row, self._focus.related(action, setting))

    def _related(
        self, known: dict[T, Rows], relation: Callable[[Action, T], Bag], to: T, kinds: Rows
    ) -> Rows:
        """The rows of the bags that relate these kinds of action to a site, a token or a step."""
        rows = known.get(to, _NO_ROWS)
        if len(rows) < len(self._examples):
            known[to] = rows = np.append(rows, np.full(len(self._kinds.matrix) - len(rows), -1, np.int16))
        if new := kinds[rows[kinds] < 0].tolist():
            rows[new] = [self._bag_row(relation(self._examples[kind], to)) for kind in new]
        return rows[kinds]

    def _kind_rows(self, actions: Sequence[Action]) -> list[int]:
        kinds, rows = list(map(kind_of, actions)), self._kinds.rows
        if new := {kind: each for kind, each in zip(kinds, actions, strict=True) if kind not in rows}:
            bags, nodes = zip(*map(self._focus.action_features, new.values()), strict=True)
            pointed = self._states[list(nodes)]
            self._kinds.add(new, self._model.runtime.action_vectors(self._model.embed(bags), pointed))
            self._examples += new.values()
        return [rows[kind] for kind in kinds]

    def _bag_row(self, bag: Bag) -> int:
        if bag not in self._bags.rows:
            self._bags.add([bag], self._model.vector_of(bag))
        return self._bags.rows[bag]


class _Vectors:
    """A matrix that grows, with a key for each row. The first row is that of the empty bag: zeros."""

    def __init__(self, width: int) -> None:
        self.rows: dict[Hashable, int] = {(): 0}
        self.matrix: Floats = np.zeros((64, width), np.float32)

    def add(self, keys: Iterable[Hashable], vectors: Floats) -> None:
        start, end = len(self.rows), len(self.rows) + len(vectors)
        if end > len(self.matrix):
            self.matrix = np.pad(self.matrix, ((0, end * 3 // 2 - len(self.matrix)), (0, 0)))
        self.matrix[start:end] = vectors
        self.rows.update(zip(keys, range(start, end), strict=True))


def _log_softmax(logits: Floats) -> Floats:
    normalised: Floats = logits - np.logaddexp.reduce(logits)
    return normalised
