"""The types in every method's signature."""

from collections.abc import Iterator

import numpy as np

from bench.core.arrays import Array
from bench.core.feed import Scorer
from bench.core.graph import Snapshot

Snapshots = Iterator[Snapshot]
Rng = np.random.Generator
Answers = Iterator[Array]
Scorers = Iterator[Scorer]
