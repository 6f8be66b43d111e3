"""What a neural event model is, for the loop in fitting.py."""

import numpy as np
import torch
from torch import nn

from bench.core.arrays import Array

from ..neural.torch_tools import tensor
from ..neural.training import uses_bfloat16
from .history import History, Recent, distinct_ends
from .time_code import time_code
from .training_settings import Training

# A short training split gets smaller batches, so that an epoch still has about this many steps.
_LEAST_STEPS, _LEAST_BATCH = 64, 16


def rounded_up(values: Array) -> Array:
    """The values, with up to an eighth more that repeat them. Each new shape costs torch a kernel, and milliseconds."""
    step = 1 << max(0, len(values).bit_length() - 4)
    return np.concatenate([values, values[: -len(values) % step]])


def two_layers(inputs: int, hidden: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.ReLU(inplace=True), nn.Linear(hidden, outputs))


class Decoder(nn.Module):  # type: ignore[misc]
    """Two layers from a pair's vectors to its logit. The last is in float32, since coarser scores would tie."""

    def __init__(self, inputs: int, hidden: int, dropout: float, rng: np.random.Generator) -> None:
        super().__init__()
        self.hidden, self.dropout, self.rng = nn.Linear(inputs, hidden), dropout, rng
        self.weights = nn.Parameter(torch.randn(hidden) / hidden**0.5)
        self.bias = nn.Parameter(torch.zeros(()))

    def forward(self, *vectors: torch.Tensor) -> torch.Tensor:
        joined = torch.cat(vectors, 1)
        if self.training and self.dropout:
            kept = self.rng.random(joined.shape, np.float32) >= self.dropout
            joined = joined * torch.from_numpy(kept).to(joined) / (1 - self.dropout)
        return (self.hidden(joined).relu().float() * self.weights).sum(1) + self.bias


class EventModel(nn.Module):  # type: ignore[misc]
    """Subclasses define `forward(source, target, time)`, from three arrays to a logit per pair.

    In training, `history` also holds the events to come, and `history.latest` hides them. A model that keeps
    a state of its own sets `in_order`, and defines `forget` and `catch_up`.
    """

    in_order = False

    def __init__(self, history: History, settings: Training) -> None:
        super().__init__()
        self.history, self.settings = history, settings
        self.batch_size = min(settings.batch_size, max(_LEAST_BATCH, len(history.stream.training) // _LEAST_STEPS))
        on_gpu_by_default = settings.precision == "auto" and settings.device != "cpu"
        self.in_bfloat16 = uses_bfloat16(settings.precision) and not on_gpu_by_default

    def forget(self) -> None:
        """Returns its state to before the first event."""

    def catch_up(self, stop: int) -> None:
        """The history's first `stop` events are past, and may enter its state."""

    def autocast(self) -> torch.autocast:
        return torch.autocast(self.settings.device, torch.bfloat16, enabled=self.in_bfloat16)

    def tensor(self, *parts: Array) -> torch.Tensor:
        """Arrays side by side, on the model's device."""
        present = [part for part in parts if part.shape[-1]] or parts
        return tensor(np.concatenate(present, -1) if len(present) > 1 else present[0], self.settings.device)

    def event_tokens(self, recent: Recent) -> torch.Tensor:
        """Each event's time code and features."""
        return self.tensor(time_code(recent.ages), self.history.event_features(recent.events))


class NodeModel(EventModel):
    """A model whose ends do not see each other. Subclasses define `embed(nodes, time)`, with `dim` columns."""

    def __init__(self, history: History, settings: Training, rng: np.random.Generator, dim: int) -> None:
        super().__init__(history, settings)
        self.decoder = Decoder(2 * dim, dim, settings.dropout, rng)

    def embed(self, nodes: Array, time: Array) -> torch.Tensor:
        raise NotImplementedError

    def forward(self, source: Array, target: Array, time: Array) -> torch.Tensor:
        nodes, times, places = distinct_ends(source, target, time)
        ends = self.embed(rounded_up(nodes), rounded_up(times)).index_select(0, self.tensor(places.T.ravel()))
        return self.decoder(ends.view(len(time), -1))
