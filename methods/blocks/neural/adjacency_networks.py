"""The dense middle of the dyngraph2vec family, in TensorFlow.

The first and last layers have a row per node and live in tables outside. A network gets the
first layer's sums and the sampled rows of the last, and returns the gradients for both.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

import tensorflow as tf

Tensor = Any
# Gives the weights of a name and shape. Names that end in "bias" start at zero.
Lookup = Callable[..., Tensor]
_LEAK = 0.3  # Keras's default


@dataclass(frozen=True)
class Architecture:
    encoder: str
    lookback: int
    dim: int
    hidden: tuple[int, ...]
    proximity: float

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


def is_dense_kernel(name: str) -> bool:
    return not name.startswith("lstm") and not name.endswith("bias")


def _dense(weight: Lookup, name: str, values: Tensor, widths: tuple[int, ...]) -> Tensor:
    for layer, width in enumerate(widths):
        sums = values @ weight(f"{name}{layer}", values.shape[-1], width)
        values = tf.nn.leaky_relu(tf.nn.bias_add(sums, weight(f"{name}{layer}bias", width)), _LEAK)
    return values


def _stack(weight: Lookup, name: str, sums: Tensor, widths: tuple[int, ...]) -> Tensor:
    """A dense stack, from its first layer's sums."""
    first = tf.nn.leaky_relu(tf.nn.bias_add(sums, weight(f"{name}bias", sums.shape[-1])), _LEAK)
    return _dense(weight, name, first, widths[1:])


def _lstm(weight: Lookup, name: str, projected: list[Tensor]) -> list[Tensor]:
    """An LSTM over inputs that are already multiplied by its kernel."""
    width, states, cell = projected[0].shape[-1] // 4, list[Tensor](), None
    for gates in projected:
        if states:  # the first state is zero, so its product is skipped
            gates += states[-1] @ weight(f"{name}recurrent", width, 4 * width)
        admit, forget, candidate, emit = tf.split(tf.nn.bias_add(gates, weight(f"{name}bias", 4 * width)), 4, 1)
        admitted = tf.sigmoid(admit) * tf.tanh(candidate)
        cell = admitted if cell is None else admitted + tf.sigmoid(forget + 1) * cell
        states.append(tf.sigmoid(emit) * tf.tanh(cell))
    return states


def _lstms(weight: Lookup, sequence: list[Tensor], widths: tuple[int, ...]) -> Tensor:
    for layer, width in enumerate(widths):
        kernel = weight(f"lstm{layer}", sequence[0].shape[-1], 4 * width)
        sequence = _lstm(weight, f"lstm{layer}", tf.split(tf.concat(sequence, 0) @ kernel, len(sequence)))
    return sequence[-1]


def _encode(net: Architecture, weight: Lookup, inputs: list[Tensor]) -> Tensor:
    widths = (*net.hidden, net.dim)
    if not net.recurrent:
        return _stack(weight, "encoder", inputs[0], widths)
    if net.encoder == "rnn":
        return _lstms(weight, _lstm(weight, "lstm", inputs), widths[1:])
    codes = [_stack(weight, f"branch{position}-", sums, widths) for position, sums in enumerate(inputs)]
    return _lstms(weight, codes, (net.hidden[0], net.dim))


def decode(net: Architecture, weight: Lookup, codes: Tensor) -> Tensor:
    return _dense(weight, "decoder", codes, net.hidden[::-1])


class Network:
    """Traced once per architecture. Weights are arguments, so models and growing tables never retrace."""

    def __init__(self, net: Architecture) -> None:
        self.net = net
        self.shapes: dict[str, tuple[int, ...]] = {}

        def declare(name: str, *shape: int) -> Tensor:
            return tf.zeros(self.shapes.setdefault(name, shape))

        decode(net, declare, _encode(net, declare, [tf.zeros((1, net.input_width))] * net.input_count))
        weights = [tf.TensorSpec(shape) for shape in self.shapes.values()]
        inputs = [tf.TensorSpec((None, net.input_width))] * net.input_count
        columns, matrix = tf.TensorSpec((None, net.hidden[0] + 1)), tf.TensorSpec((None, None))
        self.encode = tf.function(self._codes, autograph=False).get_concrete_function(weights, inputs)
        self.gradients = tf.function(self._gradients, autograph=False).get_concrete_function(
            weights, inputs, columns, matrix, matrix
        )

    def _lookup(self, weights: list[Tensor]) -> Lookup:
        named = dict(zip(self.shapes, weights, strict=True))
        return lambda name, *shape: named[name]

    def _codes(self, weights: list[Tensor], inputs: list[Tensor]) -> Tensor:
        return _encode(self.net, self._lookup(weights), inputs)

    def _gradients(
        self, weights: list[Tensor], inputs: list[Tensor], columns: Tensor, targets: Tensor, importance: Tensor
    ) -> tuple[Tensor, Any, Tensor]:
        """The loss, its gradients for the weights, the inputs and the columns, and the last layer's mean input.

        With a proximity term, the inputs hold a neighbour of each target row after those rows.
        """
        variables, count = (weights, inputs, columns), tf.shape(targets)[0]
        with tf.GradientTape() as tape:
            tape.watch(variables)
            weight = self._lookup(weights)
            codes, loss = _encode(self.net, weight, inputs), 0.0
            if self.net.proximity:
                codes, neighbours = tf.split(codes, 2)
                loss = self.net.proximity * tf.reduce_sum(tf.square(codes - neighbours))
            # A constant input makes each column's last entry its bias.
            hidden = tf.concat([decode(self.net, weight, codes), tf.ones((count, 1))], 1)
            rows = tf.matmul(hidden, columns, transpose_b=True)
            loss = (loss + tf.reduce_sum(importance * tf.square(rows - targets))) / tf.cast(count, tf.float32)
        return loss, tape.gradient(loss, variables, unconnected_gradients="zero"), tf.reduce_mean(hidden, 0)


network = cache(Network)


def device_scope(device: str) -> Any:
    if device == "cuda" and not tf.config.list_physical_devices("GPU"):
        raise RuntimeError("TensorFlow finds no GPU. Install the `cuda` extra, or use --device cpu.")
    return tf.device("GPU" if device == "cuda" else "CPU")
