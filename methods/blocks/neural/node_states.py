"""ROLAND's network, in torch: every layer keeps a state per node, which a GRU merges with its new output."""

import torch
from torch import nn

from .frames import Frame


class StatefulLayer(nn.Module):  # type: ignore[misc]
    def __init__(self, width: int, directed: bool) -> None:
        super().__init__()
        self.directions = (False, True) if directed else (False,)
        self.message = nn.Linear(len(self.directions) * width, width, bias=False)
        self.activate = nn.Sequential(nn.BatchNorm1d(width, track_running_stats=False), nn.PReLU())
        self.merge = nn.GRUCell(width, width)

    def forward(self, frame: Frame, values: torch.Tensor, state: torch.Tensor) -> torch.Tensor:
        heard = torch.cat([frame.convolve(values, backwards) for backwards in self.directions], 1)
        return self.merge(self.activate(self.message(heard) + values), state)


class StatefulNetwork(nn.Module):  # type: ignore[misc]
    def __init__(self, first: Frame, hidden: int, layers: int, dim: int) -> None:
        super().__init__()
        self.before = nn.Sequential(nn.Linear(first.inputs.shape[1], hidden), nn.PReLU())
        self.layers = nn.ModuleList(StatefulLayer(hidden, first.directed) for _ in range(layers))
        self.after = nn.Linear(hidden, dim)

    def states(self, frame: Frame, earlier: torch.Tensor) -> list[torch.Tensor]:
        """Each layer's new states, from the earlier ones as (node, layer, hidden)."""
        states = [self.before(frame.inputs)]
        for layer, state in zip(self.layers, earlier.unbind(1), strict=True):
            states.append(layer(frame, states[-1], state))
        return states[1:]

    def forward(self, frame: Frame, earlier: torch.Tensor) -> torch.Tensor:
        return self.after(self.states(frame, earlier)[-1])
