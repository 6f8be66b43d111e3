"""The parameter groups of the neural models. Importing them loads no framework."""

from dataclasses import dataclass
from typing import Annotated

from annotated_types import MinLen

from bench.core.parameters import Count, Natural, NonNegative, Positive

from .training import Precision


@dataclass(frozen=True)
class Lstm:
    hidden: Count = 128
    encoder_layers: Count = 1
    attention: bool = False
    lstm_rate: Positive = 0.001
    lstm_epochs: Natural = 1
    min_steps: Natural = 20
    batch_size: Count = 128
    sampled_nodes: Count = 64
    precision: Precision = "auto"
    device: str = "cpu"


@dataclass(frozen=True)
class Autoencoder:
    dim: Count = 128
    hidden: Annotated[tuple[Count, ...], MinLen(1)] = (500, 300)
    # An edge's squared error weighs beta² times a non-edge's.
    beta: Positive = 5.0
    penalty: NonNegative = 1e-6
    learning_rate: Positive = 0.001
    epochs: Natural = 3
    min_steps: Natural = 20
    batch_size: Count = 128
    sampled_columns: Count = 256
    device: str = "cpu"


@dataclass(frozen=True)
class Dyngraph2vec(Autoencoder):
    lookback: Count = 2
    # False trains a new model on all windows so far at each snapshot, as the authors do.
    warm_start: bool = True


# The LSTMs' scores suffer from the noise of fewer columns, and their steps hardly slow with more.
RECURRENT = Dyngraph2vec(sampled_columns=1024)
