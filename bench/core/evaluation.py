"""What a task is given."""

import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from . import alignment
from .event_feed import EventFeed
from .feed import Feed, Update, matrices, snapshots_of
from .graph import TemporalGraph
from .memory import PeakMemory
from .plugins import Kind, Method
from .protocols import DEFAULT, STRICT, Protocol
from .questions import Scorer


class Cost(NamedTuple):
    """What a method took on a stream: seconds per snapshot, and memory above the starting level."""

    seconds: list[float]
    peak_mib: float


def seeded(seed: int, purpose: str, step: int = 0) -> np.random.Generator:
    """Random numbers that depend on nothing else, so every method gets the same examples."""
    return np.random.default_rng([seed, zlib.crc32(purpose.encode()), step])


@dataclass(frozen=True)
class Evaluation:
    """One method's answers on one stream, ready to be scored. A task loops over `answers()` and yields `Score`s.

    Attributes:
        graph: The whole `TemporalGraph`, its future and its labels included.
        seed: The run's seed. Draw random numbers through `rng`.
        protocol: The rules that the user chose.
        kind: What the method is fed and what it answers.
        cost: The time and memory that making the vectors took.
        exporting: Whether the `Rows` that a task yields are kept.
    """

    graph: TemporalGraph
    seed: int = 0
    protocol: Protocol = DEFAULT
    kind: Kind = Kind.SNAPSHOT_VECTORS
    updates: Callable[[], Iterator[Update]] | None = None
    cost: Cost | None = None
    exporting: bool = True
    snapshot_feed: Callable[[], Feed] | None = None
    event_feed: Callable[[], EventFeed] | None = None
    # What each whole pass of an event method took, by its stops.
    passes: dict[tuple[int, ...], Cost] = field(default_factory=dict)

    @classmethod
    def of(
        cls, method: Method, values: Mapping[str, Any], graph: TemporalGraph, seed: int, protocol: Protocol
    ) -> "Evaluation":
        """An evaluation that runs the method afresh whenever its answers are asked for."""
        method = method.under(protocol)

        def feed() -> Feed:
            return Feed(method, values, np.random.default_rng(seed))

        return cls(
            graph,
            seed,
            protocol,
            method.kind,
            updates=lambda: feed().updates(snapshots_of(graph)),
            snapshot_feed=feed,
            event_feed=lambda: EventFeed(method, values, np.random.default_rng(seed)),
        )

    @property
    def steps(self) -> range:
        """The snapshots to score."""
        return self.graph.scored_steps

    @property
    def strict(self) -> bool:
        """Whether the protocol is `strict`."""
        return self.protocol == STRICT

    def rng(self, purpose: str, step: int = 0) -> np.random.Generator:
        """Random numbers that depend on the seed, `purpose` and `step` alone, so every method gets the same."""
        return seeded(self.seed, purpose, step)

    def answers(self, aligned: bool = False) -> Iterator[Any]:
        """For each snapshot in turn, a read-only row per node seen so far, or else the method's `score(u, v)`.

        `kind.has_vectors` says which. An answer is valid until the next is taken, so copy what must last.
        With `aligned`, each snapshot's changed rows are rotated onto the same nodes' last ones.
        """
        if not self.kind.has_vectors:
            assert self.snapshot_feed
            return self.snapshot_feed().scorers(snapshots_of(self.graph))
        assert self.updates
        return matrices(alignment.aligned(self.updates()) if aligned else self.updates())

    def event_scorers(self, stops: Sequence[int]) -> Iterator[Scorer]:
        """An event method's `score(source, target, time)` after each of these rising numbers of events."""
        assert self.event_feed
        feed = self.event_feed()
        with PeakMemory() as peak:
            yield from feed.scorers(self.graph, stops)
            self.passes[tuple(stops)] = Cost(feed.seconds, peak.mib)
