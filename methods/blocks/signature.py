"""The types in every method's signature."""

from collections.abc import Iterator

import numpy as np

from bench.core.arrays import Array
from bench.core.graph import Snapshot
from bench.core.questions import Scorer

Snapshots = Iterator[Snapshot]
Rng = np.random.Generator
Answers = Iterator[Array]
Scorers = Iterator[Scorer]
