"""The protocols: the rules by which scores are made. Tasks ask a protocol's fields, and never its name."""

from dataclasses import dataclass
from typing import Literal

from .errors import unknown

Negatives = Literal["uniform", "historical", "ranked"]


@dataclass(frozen=True)
class Protocol:
    name: str
    # A sentence for the report, on what all tasks have in common under it.
    summary: str
    # Whom a pair may join: the nodes that were `active` one step earlier, or all those `seen` so far.
    candidates: Literal["active", "seen"]
    # The kinds of false pair that a true one has to beat.
    negatives: tuple[Negatives, ...]
    # Whether a classifier may be tested on a node or an edge whose answer it was trained on.
    retests: bool
    # Whether each snapshot's vectors are rotated onto the last ones before a task sees them.
    aligns: bool


PAPER = Protocol(name="paper", summary="", candidates="active", negatives=("uniform",), retests=True, aligns=False)
STRICT = Protocol(
    name="strict",
    summary="Vectors were aligned across snapshots by orthogonal Procrustes.",
    candidates="seen",
    negatives=("uniform", "historical", "ranked"),
    retests=False,
    aligns=True,
)
PROTOCOLS = {protocol.name: protocol for protocol in (STRICT, PAPER)}
DEFAULT = PAPER


def named(name: str) -> Protocol:
    if name not in PROTOCOLS:
        raise unknown("protocol", name, PROTOCOLS)
    return PROTOCOLS[name]
