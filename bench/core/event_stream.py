"""What an event method is given."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from .arrays import Array
from .errors import ContractError
from .events import Events, NodeFeatures
from .gate import Gate
from .graph import Snapshot
from .questions import Scorer

_NONE = Events(np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0), np.empty(0, np.float32))


class EventStream(Gate[Events]):
    """The past, for training, and then a loop over what has happened since the last question.

    The loop's first turn brings all events so far, those of training and validation included, so a model
    starts it with an empty memory. After each turn, yield `score(source, target, time)`. It gets three
    arrays and gives a number per pair, higher for the likelier, and must leave the model as it was.

    Nodes are numbered in order of first appearance. In a question, every node that has not appeared yet
    has the number `num_nodes`.

    Attributes:
        training, validation: The first two splits, as `Events`. Pass over them as often as you like.
        num_nodes: How many nodes have appeared so far.
        max_nodes: A size for arrays with a row per node that will never be too small.
        names: The name of each node so far.
        node_features: The latest features of each node so far, and a last row of zeros for the unseen.
        feature_history: The rows of node features up to the end of validation, for training on those that
            change. `feature_history.at(time, num_nodes)` gives them as they stood at a time.
        period: A natural span of time: a hundredth of the training split's, or one snapshot.
    """

    def __init__(
        self, training: Events = _NONE, validation: Events = _NONE, max_nodes: int = 0, period: float = 1.0
    ) -> None:
        super().__init__()
        self.training, self.validation, self.max_nodes, self.period = training, validation, max_nodes, period
        self.num_nodes, self.feature_history = 0, NodeFeatures()
        self.names: list[str] = []
        self.node_features: Array = np.zeros((1, 0), np.float32)


class _SnapshotsAsEvents(EventStream):
    """Each snapshot's edges as events, at the time of its index. An undirected edge comes both ways."""

    def __init__(self, snapshots: Iterator[Snapshot]) -> None:
        super().__init__()
        self._snapshots, self.index = snapshots, -1

    def __next__(self) -> Events:
        graph = next(self._snapshots)
        self.index, self.num_nodes, self.max_nodes = graph.index, graph.num_nodes, graph.num_nodes + 1
        self.names, self.node_features = graph.names, np.pad(graph.node_features, ((0, 1), (0, 0)))
        edges = graph.adjacency.tocoo()
        ends = edges.row.astype(np.int64), edges.col.astype(np.int64)
        return Events(*ends, np.full(edges.nnz, float(graph.index)), edges.data.copy())


def _at(score: Scorer, time: float, u: Array, v: Array) -> Array:
    return score(u.astype(np.int64), v.astype(np.int64), np.full(len(u), time))


def on_snapshots(
    function: Callable[..., Any], snapshots: Iterator[Snapshot], *args: Any, **kwargs: Any
) -> Iterator[Scorer]:
    """Runs an event method as a scorer of the next snapshot's pairs. It has no training split."""
    stream = _SnapshotsAsEvents(snapshots)
    for answer in function(stream, *args, **kwargs):
        yield partial(_at, parts_of(answer)[0], stream.index + 1.0)


def parts_of(answer: Any) -> tuple[Scorer, Scorer | None]:
    """An event method yields `score`, or `score, vectors` if it also has `vectors(nodes, time)`."""
    score, vectors = answer if isinstance(answer, tuple) and len(answer) == 2 else (answer, None)
    if not callable(score):
        raise ContractError("An event method must yield a function score(source, target, time).")
    return score, vectors
