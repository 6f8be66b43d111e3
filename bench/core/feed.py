"""Feeds a method one snapshot at a time, and checks each answer. This is what withholds the future."""

import time
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from .arrays import Array, Growing
from .errors import ContractError, ReadAhead
from .graph import Snapshot, TemporalGraph
from .parameters import arguments
from .plugins import Method
from .questions import Examiner, Scorer, finite

_ENDED = object()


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


class _Gate:
    """The iterator that a method gets. It holds one snapshot at most, and no way to the next."""

    def __init__(self) -> None:
        self.waiting: Snapshot | None = None
        self.read_ahead = False

    def __iter__(self) -> "_Gate":
        return self

    def __next__(self) -> Snapshot:
        snapshot, self.waiting = self.waiting, None
        if snapshot is None:
            self.read_ahead = True
            raise ReadAhead
        return snapshot


class Feed:
    """One run of a method over a stream. `seconds` has the time spent in it, per snapshot."""

    def __init__(self, method: Method, values: Mapping[str, Any], rng: np.random.Generator) -> None:
        self.method, self.values, self.rng = method, values, rng
        self.seconds: list[float] = []

    def _answers(self, snapshots: Iterable[Snapshot]) -> Iterator[tuple[int, int, Array, Any]]:
        gate, answers = _Gate(), None
        keywords = arguments(self.method.function, Method.given, self.values)
        for snapshot in snapshots:
            index, size, active = snapshot.index, snapshot.num_nodes, snapshot.active.copy()
            gate.waiting, start, answer = snapshot, time.perf_counter(), _ENDED
            try:
                answers = answers or self.method(gate, self.rng, **keywords)
                if not isinstance(answers, Iterator):
                    raise ContractError("The method returned a value. Use `yield`, once per snapshot.")
                answer = next(answers, _ENDED)
            except ReadAhead:
                pass
            self.seconds.append(time.perf_counter() - start)
            if gate.read_ahead:  # also when the method swallowed the error
                raise ReadAhead(
                    f"The method read ahead: it asked for snapshot {index + 1} before answering "
                    f"snapshot {index}. Yield once per snapshot inside the loop; do not collect the stream."
                )
            if answer is _ENDED:
                raise ContractError(f"The method stopped before answering snapshot {index}.")
            if gate.waiting is not None:
                raise ContractError(f"The method yielded without reading snapshot {index}. Yield once for each.")
            yield index, size, active, answer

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
            yield partial(examiner.ask, answer)


def snapshots_of(graph: TemporalGraph) -> Iterator[Snapshot]:
    return map(graph.snapshot, range(len(graph)))


def matrices(updates: Iterable[Update]) -> Iterator[Array]:
    """Z_t for each t, read-only. Each is overwritten by the next, so copy what must last."""
    rows = Latest()
    for update in updates:
        matrix = rows.apply(update)
        matrix.flags.writeable = False
        yield matrix
