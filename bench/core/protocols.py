"""The protocols: the rules by which scores are made. Tasks ask a protocol's fields, and never its name."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from .errors import unknown
from .graph import TemporalGraph
from .splitting import Split

Negatives = Literal["uniform", "historical", "inductive", "unseen", "ranked"]


@dataclass(frozen=True)
class ReadOut:
    """What a classifier gets to know of a pair's two vectors."""

    name: str
    # Their coordinates as the method gave them, or rotated onto the snapshot before, or not at all.
    coordinates: Literal["own", "aligned"] | None
    # What no rotation changes: their dot product, cosine, distance and lengths.
    invariants: bool


@dataclass(frozen=True)
class Protocol:
    name: str
    # A sentence for the report, on what all tasks have in common under it.
    summary: str
    # Whom a pair may join: the nodes that were `active` one step earlier, or all those `seen` so far.
    candidates: Literal["active", "seen"]
    # The kinds of false pair that a true one has to beat.
    negatives: tuple[Negatives, ...]
    # Every method gets these, and the one that did best on earlier steps is used. The first is the default.
    read_outs: tuple[ReadOut, ...]
    # Whether a classifier may be tested on a node or an edge whose answer it was trained on.
    retests: bool
    # With a split, the last events are tested one by one. Without, whole snapshots are.
    split: Split | None = None

    @property
    def feeds(self) -> Literal["snapshots", "events"]:
        return "events" if self.split else "snapshots"

    def stream(self, graph: TemporalGraph) -> TemporalGraph:
        """A dataset as this protocol has it."""
        return self.split.of(graph) if self.split else graph

    def for_tuning(self, stream: TemporalGraph) -> TemporalGraph:
        """A stream cut off before anything that is scored."""
        if not self.split:
            return stream.head(stream.scored_steps.start)
        return replace(self.split, held_out=0).of(stream.keeping(np.arange(stream.splits[1])))


_ANY_SPACE = (ReadOut("own", "own", True), ReadOut("aligned", "aligned", True), ReadOut("invariants", None, True))

STRICT = Protocol(
    name="strict",
    summary="No classifier was tested on an answer that it was trained on.",
    candidates="seen",
    negatives=("uniform", "historical", "ranked"),
    read_outs=_ANY_SPACE,
    retests=False,
)
PAPER = Protocol(
    name="paper",
    summary="",
    candidates="active",
    negatives=("uniform",),
    read_outs=(ReadOut("own", "own", False),),
    retests=True,
)
_SPLIT = (
    "Events were split by time into 70% for training, 15% for validation and 15% for the test. "
    "A snapshot method got each snapshot once it had closed."
)
DYGLIB = Protocol(
    name="dyglib",
    summary=f"{_SPLIT} The training events of a tenth of the nodes were deleted, as in DyGLib.",
    candidates="seen",
    negatives=("uniform", "historical", "inductive", "unseen"),
    read_outs=_ANY_SPACE,
    retests=False,
    split=Split(held_out=0.1),
)
TGB = Protocol(
    name="tgb",
    summary=_SPLIT,
    candidates="seen",
    negatives=("ranked",),
    read_outs=_ANY_SPACE,
    retests=False,
    split=Split(),
)
PROTOCOLS = {protocol.name: protocol for protocol in (STRICT, PAPER, DYGLIB, TGB)}
DEFAULT = STRICT


def named(name: str) -> Protocol:
    if name not in PROTOCOLS:
        raise unknown("protocol", name, PROTOCOLS)
    return PROTOCOLS[name]
