"""Feeds a method one snapshot at a time, and checks each answer."""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from .arrays import Array, Growing
from .errors import ContractError
from .event_stream import on_snapshots
from .gate import Conversation, Gate, timed
from .graph import Snapshot, TemporalGraph
from .parameters import arguments
from .plugins import Method
from .questions import Examiner, Scorer, finite


class Update(NamedTuple):
    """The rows of the vectors that changed at one snapshot."""

    num_nodes: int
    nodes: Array
    vectors: Array


class Latest:
    """Each node's latest vector. A node that has had none has zeros."""

    def __init__(self) -> None:
        self._rows = Growing(0)

    def matrix(self, num_nodes: int, width: int) -> Array:
        if width != self._rows.values.shape[1]:  # a stream may begin with empty answers, of no width
            self._rows = Growing(width)
        return self._rows.to(num_nodes).view()

    def apply(self, update: Update) -> Array:
        matrix = self.matrix(update.num_nodes, update.vectors.shape[1])
        matrix[update.nodes] = update.vectors
        return matrix


class Feed:
    """One run of a method over a stream. `seconds` has the time spent in it, per snapshot."""

    def __init__(self, method: Method, values: Mapping[str, Any], rng: np.random.Generator) -> None:
        self.method, self.values, self.rng = method, values, rng
        self.seconds: list[float] = []

    def _answers(self, snapshots: Iterable[Snapshot]) -> Iterator[tuple[int, int, Array, Any]]:
        gate, method = Gate[Snapshot](), self.method
        function = partial(on_snapshots, method.function) if method.takes == "both" else method.function
        start = partial(function, gate, self.rng, **arguments(method.function, Method.given, self.values))
        conversation = Conversation(gate, start, "snapshot", self.seconds)
        for snapshot in snapshots:
            index, size, active = snapshot.index, snapshot.num_nodes, snapshot.active.copy()
            yield index, size, active, conversation.answer(snapshot, index)

    def updates(self, snapshots: Iterable[Snapshot]) -> Iterator[Update]:
        """The changed rows of each answer. A node that is left out keeps its last vector."""
        rows, width = Latest(), 0
        for index, size, active, answer in self._answers(snapshots):
            vectors = finite(answer, f"The answer to snapshot {index}", np.float32)
            if not len(active) and not vectors.size:
                yield Update(size, active, np.empty((0, width), np.float32))
                continue
            if vectors.ndim != 2 or len(vectors) not in (len(active), size) or not vectors.shape[1]:
                raise ContractError(
                    f"The answer to snapshot {index} has shape {vectors.shape}. Yield a row for each of "
                    f"the {len(active)} nodes in graph.active, or for all {size} (graph.num_nodes)."
                )
            if width not in (0, vectors.shape[1]):
                raise ContractError(
                    f"The answer to snapshot {index} has {vectors.shape[1]} columns, and earlier ones "
                    f"had {width}. Keep one width."
                )
            width = vectors.shape[1]
            matrix, whole = rows.matrix(size, width), len(vectors) == size
            changed = np.flatnonzero((vectors != (matrix if whole else matrix[active])).any(axis=1))
            update = Update(size, changed if whole else active[changed], vectors[changed])
            rows.apply(update)
            yield update

    def scorers(self, snapshots: Iterable[Snapshot]) -> Iterator[Scorer]:
        """Each answer as a function that keeps the order and the company of its pairs from giving anything away."""
        examiner = Examiner()
        for _, _, _, answer in self._answers(snapshots):
            if not callable(answer):
                raise ContractError("A method with `scores=` must yield a function score(u, v).")
            yield partial(examiner.ask, partial(timed, self.seconds, answer))


def snapshots_of(graph: TemporalGraph) -> Iterator[Snapshot]:
    return map(graph.snapshot, range(len(graph)))


def matrices(updates: Iterable[Update]) -> Iterator[Array]:
    """Z_t for each t, read-only. Each is overwritten by the next, so copy what must last."""
    rows = Latest()
    for update in updates:
        matrix = rows.apply(update)
        matrix.flags.writeable = False
        yield matrix
