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
class Attention:
    dim: Count = 128
    heads: Count = 16
    # What the random pairs weigh in the loss, against the walks' pairs.
    negatives: Count = 1
    residual: bool = False
    weight_decay: NonNegative = 0.0005
    learning_rate: Positive = 0.01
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
    # False trains a new model on all windows so far at each snapshot.
    warm_start: bool = True


# The LSTMs' scores suffer from the noise of fewer columns, and their steps hardly slow with more.
RECURRENT = Dyngraph2vec(sampled_columns=1024)


@dataclass(frozen=True)
class Forecasting:
    """For graph networks that learn from each snapshot's links."""

    dim: Count = 128
    hidden: Count = 64
    learning_rate: Positive = 0.003
    # At most so many steps per snapshot, and `patience` of them without a better held-out loss.
    steps: Natural = 10
    patience: Count = 3
    device: str = "cpu"


FORECASTING_SEARCH = {"learning_rate": (3e-4, 3e-2), "hidden": [32, 64, 128]}
