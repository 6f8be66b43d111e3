"""The protocols: the rules by which scores are made. Tasks ask a protocol's fields, and never its name."""

from dataclasses import dataclass
from typing import Literal

from .errors import unknown

Negatives = Literal["uniform", "historical", "ranked"]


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
PROTOCOLS = {protocol.name: protocol for protocol in (STRICT, PAPER)}
DEFAULT = STRICT


def named(name: str) -> Protocol:
    if name not in PROTOCOLS:
        raise unknown("protocol", name, PROTOCOLS)
    return PROTOCOLS[name]
