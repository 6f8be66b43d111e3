"""The dense middle of the dyngraph2vec family: Keras layers under Keras's Adam.

The first and last layers have a row per node and live in tables outside. A network gets the
first layer's sums and the sampled rows of the last, trains itself, and returns the gradients for both.
"""

import weakref
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from .tables import glorot

Tensor = Any
_LEAK = 0.3  # Keras's default
# Keras's random initialisers draw on Python's global generator, so `reset` fills the kernels.
_BLANK = {"kernel_initializer": "zeros"}


@dataclass(frozen=True)
class Architecture:
    """Everything that a traced step depends on."""

    encoder: str
    lookback: int
    dim: int
    hidden: tuple[int, ...]
    with_proximity: bool
    penalty: float
    device: str

    @property
    def recurrent(self) -> bool:
        return self.encoder != "dense"

    @property
    def input_width(self) -> int:
        return self.hidden[0] * (4 if self.encoder == "rnn" else 1)

    @property
    def input_count(self) -> int:
        """The plain autoencoder concatenates its rows, which adds their first-layer sums."""
        return self.lookback if self.recurrent else 1


class Bias(keras.layers.Layer):  # type: ignore[misc]
    """What is left of a dense layer whose kernel is a table."""

    def build(self, shape: tuple[int, ...]) -> None:
        self.bias = self.add_weight(shape=shape[-1:], initializer="zeros", name="bias")

    def call(self, sums: Tensor) -> Tensor:
        return tf.nn.bias_add(sums, self.bias)


class Network:
    def __init__(self, net: Architecture) -> None:
        self.net, self.layers = net, dict[str, Any]()
        inputs = [tf.TensorSpec((None, net.input_width))] * net.input_count
        columns, matrix = tf.TensorSpec((None, net.hidden[0] + 1)), tf.TensorSpec((None, None))
        self.decode(self._encode([tf.zeros((1, net.input_width))] * net.input_count))  # builds the layers
        self.weights = [weight for layer in self.layers.values() for weight in layer.trainable_weights]
        self.starting_biases = [(weight, weight.numpy()) for weight in self.weights if weight.ndim == 1]
        self.optimiser = keras.optimizers.Adam()
        self.optimiser.build(self.weights)
        self.proximity = tf.Variable(0.0, trainable=False)
        self.update = tf.function(self._update, autograph=False, jit_compile=True)
        # Open shapes, so that growing tables never retrace. XLA needs fixed ones, so it gets the update alone.
        self.encode = tf.function(self._encode, autograph=False).get_concrete_function(inputs)
        self.step = tf.function(self._step, autograph=False).get_concrete_function(
            inputs, columns, matrix, matrix, tf.TensorSpec((None,))
        )

    def reset(self, rng: np.random.Generator, rate: float, proximity: float) -> None:
        for weight in self.weights:
            if weight.ndim > 1:
                weight.assign(glorot(rng, tuple(weight.shape)))
        for bias, start in self.starting_biases:
            bias.assign(start)
        for moment in self.optimiser.variables:
            moment.assign(tf.zeros(moment.shape, moment.dtype))
        self.optimiser.learning_rate = rate
        self.proximity.assign(proximity)

    def layer(self, name: str, kind: Callable[..., Any], *sizes: int, **options: Any) -> Any:
        """The layer of that name, made on first use."""
        if name not in self.layers:
            self.layers[name] = kind(*sizes, dtype="float32", **options)
        return self.layers[name]

    def _linear(self, name: str, values: Tensor, width: int, **options: Any) -> Tensor:
        return self.layer(name, keras.layers.Dense, width, **_BLANK, **options)(values)

    def _dense(self, name: str, values: Tensor, widths: tuple[int, ...]) -> Tensor:
        penalty = keras.regularizers.L1L2(self.net.penalty, self.net.penalty)
        for depth, width in enumerate(widths):
            values = tf.nn.leaky_relu(self._linear(f"{name}{depth}", values, width, kernel_regularizer=penalty), _LEAK)
        return values

    def _stack(self, name: str, sums: Tensor, widths: tuple[int, ...]) -> Tensor:
        """A dense stack, from its first layer's sums."""
        return self._dense(name, tf.nn.leaky_relu(self.layer(f"{name}bias", Bias)(sums), _LEAK), widths[1:])

    def first_lstm(self, projected: list[Tensor]) -> list[Tensor]:
        """An LSTM whose input kernel is a table, so that its inputs are already multiplied. Keras has none."""
        states, cell = list[Tensor](), None
        for sums in projected:
            gates = self.layer("first-bias", Bias)(sums)
            if states:
                gates += self._linear("first-recurrent", states[-1], gates.shape[-1], use_bias=False)
            admit, forget, candidate, emit = tf.split(gates, 4, 1)
            admitted = tf.sigmoid(admit) * tf.tanh(candidate)
            cell = admitted if cell is None else admitted + tf.sigmoid(forget + 1) * cell
            states.append(tf.sigmoid(emit) * tf.tanh(cell))
        return states

    def lstm(self, name: str, sequence: list[Tensor], width: int) -> list[Tensor]:
        cell = self.layer(name, keras.layers.LSTMCell, width, recurrent_initializer="zeros", seed=0, **_BLANK)
        # One row of zeros serves the whole batch, which spares the first step its largest product.
        state, outputs = [tf.zeros((1, width))] * 2, []
        for values in sequence:
            output, state = cell(values, state)
            outputs.append(output)
        return outputs

    def _encode(self, inputs: list[Tensor]) -> Tensor:
        net, widths = self.net, (*self.net.hidden, self.net.dim)
        if not net.recurrent:
            return self._stack("encoder", inputs[0], widths)
        if net.encoder == "rnn":
            sequence, widths = self.first_lstm(inputs), widths[1:]
        else:
            sequence = [self._stack(f"branch{position}-", sums, widths) for position, sums in enumerate(inputs)]
            widths = (net.hidden[0], net.dim)
        for depth, width in enumerate(widths):
            sequence = self.lstm(f"lstm{depth}", sequence, width)
        return sequence[-1]

    def decode(self, codes: Tensor) -> Tensor:
        return self._dense("decoder", codes, self.net.hidden[::-1])

    def _update(self, gradients: list[Tensor]) -> None:
        """The penalties' gradients are taken here, where XLA fuses them into Adam's pass over the weights."""
        with tf.GradientTape() as tape:
            penalty = sum((loss for layer in self.layers.values() for loss in layer.losses), tf.zeros(()))
        slopes = tape.gradient(penalty, self.weights)
        totals = [one if other is None else one + other for one, other in zip(gradients, slopes, strict=True)]
        self.optimiser.apply(totals, self.weights)

    def _step(
        self, inputs: list[Tensor], columns: Tensor, targets: Tensor, importance: Tensor, repeats: Tensor
    ) -> tuple[Tensor, list[Tensor], Tensor, Tensor]:
        """Trains. Returns the loss, its gradients for the inputs and the columns, and the last layer's mean input.

        A row stands for `repeats` nodes. With a proximity term, the inputs hold a neighbour of each
        target row after those rows.
        """
        count = tf.reduce_sum(repeats)
        with tf.GradientTape() as tape:
            tape.watch((inputs, columns))
            codes, loss = self._encode(inputs), 0.0
            if self.net.with_proximity:
                codes, neighbours = tf.split(codes, 2)
                loss = self.proximity * tf.reduce_sum(tf.square(codes - neighbours))
            # A constant input makes each column's last entry its bias.
            hidden = tf.concat([self.decode(codes), tf.ones((tf.size(repeats), 1))], 1)
            rows = tf.matmul(hidden, columns, transpose_b=True)
            loss = (loss + tf.reduce_sum(importance * tf.square(rows - targets))) / count
        for_weights, for_inputs, for_columns = tape.gradient(loss, (self.weights, inputs, columns))
        self.update(for_weights)
        return loss, for_inputs, for_columns, tf.linalg.matvec(hidden, repeats / count, transpose_a=True)


_idle: defaultdict[Architecture, list[Network]] = defaultdict(list)


def borrow(net: Architecture, owner: object) -> Network:
    """A network that is the owner's while it lives. Tracing one takes seconds, so it then serves the next."""
    network = _idle[net].pop() if _idle[net] else Network(net)
    weakref.finalize(owner, _idle[net].append, network)
    return network


def device_scope(device: str) -> Any:
    if keras.backend.backend() != "tensorflow":
        raise RuntimeError(f"Keras is set to run on {keras.backend.backend()}. Set KERAS_BACKEND=tensorflow.")
    if device == "cuda" and not tf.config.list_physical_devices("GPU"):
        raise RuntimeError("TensorFlow finds no GPU. Put tensorflow[and-cuda] in place of tensorflow-cpu.")
    return tf.device("GPU" if device == "cuda" else "CPU")
