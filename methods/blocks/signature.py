"""The types in every method's signature."""

from collections.abc import Iterator

import numpy as np

from bench.feed import Scorer
from bench.graph import Array, Snapshot

Snapshots = Iterator[Snapshot]
Rng = np.random.Generator
Answers = Iterator[Array]
Scorers = Iterator[Scorer]
