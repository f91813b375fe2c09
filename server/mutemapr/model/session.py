"""The trained model, as the search and the fault ranking use it."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
from tree_sitter import Node

from mutemapr.java.snapshot import Snapshot
from mutemapr.java.syntax.nodes import member_of
from mutemapr.model.bundle import Bundle
from mutemapr.model.features import Bag, encode
from mutemapr.model.focus import Focus, Setting
from mutemapr.model.graph import Graph, location_windows, unmarked_graph
from mutemapr.model.outline import Outline
from mutemapr.model.runtime import Floats, Runtime
from mutemapr.rules.holes import Action, Hole
from mutemapr.templates.derivation import Derivation

_KEPT_HOLES = 64  # a repair keeps hundreds of scorers alive, and a hole takes up to 300 kB


class Model:
    def __init__(self, folder: Path | None = None) -> None:
        bundle = Bundle.open(folder)
        self._vocabulary, self.prior_counts = bundle.tables()
        self.runtime = Runtime(bundle)
        self.device = self.runtime.device
        self._outline = lru_cache(maxsize=16)(Outline)

    def scorer(self, snapshot: Snapshot, statement: Node, later_faults: Sequence[Node] = ()) -> "ModelScorer":
        return ModelScorer(
            self, Focus(self._outline(snapshot, member_of(statement)), statement, later_faults)
        )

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
    """Scores the actions of derivations that start at one statement. The graph is encoded once."""

    def __init__(self, model: Model, focus: Focus) -> None:
        self._model = model
        self._focus = focus
        states, _, self._memory = model.encode(focus.graph)
        self._states = np.vstack([states[0], np.zeros_like(states[0, :1])])  # NO_NODE picks the zeros
        self._vectors: dict[Action, Floats] = {}
        self._options: dict[tuple[Hole, Setting, bool], Floats] = {}
        self._inputs: dict[tuple[Action, Setting], Floats] = {}
        self._holes: dict[Hole, Floats] = {}

    def log_probabilities(self, derivations: Sequence[Derivation], masked: bool) -> list[Floats]:
        holes = [derivation.hole for derivation in derivations if derivation.hole is not None]
        self._learn([action for hole in holes for action in hole.choices(masked)])
        longest = max(len(derivation.steps) for derivation in derivations)
        inputs = np.zeros((len(derivations), longest + 1, self._states.shape[1]), np.float32)
        for row, derivation, hole in zip(inputs, derivations, holes, strict=True):
            for step, (filled, action) in enumerate(derivation.steps):
                row[step] += self._hole(filled)
                row[step + 1] = self._input(action, self._focus.setting(derivation.steps[:step]))
            row[len(derivation.steps)] += self._hole(hole)
        states = self._model.runtime.decode(inputs, self._memory)
        return [
            _log_softmax(self._offered(hole, self._focus.setting(d.steps), masked) @ state[len(d.steps)])
            for state, d, hole in zip(states, derivations, holes, strict=True)
        ]

    def _learn(self, actions: Sequence[Action]) -> None:
        if new := [action for action in dict.fromkeys(actions) if action not in self._vectors]:
            bags, nodes = zip(*map(self._focus.action_features, new), strict=True)
            vectors = self._model.runtime.action_vectors(self._model.embed(bags), self._states[list(nodes)])
            self._vectors.update(zip(new, vectors, strict=True))

    def _in_setting(self, actions: Sequence[Action], setting: Setting) -> Floats:
        self._learn(actions)
        vectors = np.array([self._vectors[action] for action in actions]).reshape(-1, self._states.shape[1])
        return vectors + self._model.embed(self._focus.relations(actions, setting))

    def _offered(self, hole: Hole, setting: Setting, masked: bool) -> Floats:
        key = hole, setting, masked
        if key not in self._options:
            if len(self._options) >= _KEPT_HOLES:
                del self._options[next(iter(self._options))]
            self._options[key] = self._in_setting(hole.choices(masked), setting)
        return self._options[key]

    def _input(self, action: Action, setting: Setting) -> Floats:
        key = action, setting
        if key not in self._inputs:
            self._inputs[key] = self._in_setting([action], setting)[0]
        return self._inputs[key]

    def _hole(self, hole: Hole) -> Floats:
        if hole not in self._holes:
            self._holes[hole] = self._model.embed([self._focus.hole_features(hole)])[0]
        return self._holes[hole]


def _log_softmax(logits: Floats) -> Floats:
    normalised: Floats = logits - np.logaddexp.reduce(logits)
    return normalised
