"""The parameters that all neural event models share. Importing them loads no framework."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

from annotated_types import Ge, Lt

from bench.core.parameters import Count, Positive
from bench.core.questions import Scorer

from ..neural.training import Precision

# What an event method yields: `score`, or `score, vectors`.
EventAnswers = Iterator[Scorer | tuple[Scorer, Scorer]]


@dataclass(frozen=True)
class Training:
    # The rate falls to zero over `epochs`. Training stops after `patience` of them without a better validation score.
    epochs: Count = 3
    patience: Count = 3
    learning_rate: Positive = 0.002
    batch_size: Count = 200
    dropout: Annotated[float, Ge(0), Lt(1)] = 0.0
    precision: Precision = "auto"
    device: str = "cpu"


TRAINING_SEARCH = {"learning_rate": (3e-4, 5e-3), "dropout": [0.0, 0.1, 0.3]}
