"""EvolveGCN-H's network, in torch: a GCN whose weight matrices are the states of GRUs."""

from collections.abc import Sequence

import torch
from torch import nn
from torch.nn import functional

from .frames import Frame


class EvolvingKernel(nn.Module):  # type: ignore[misc]
    """A row per output unit. Each row is a state of one GRU, whose inputs are the highest-scoring nodes."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.initial = nn.Parameter(nn.init.xavier_uniform_(torch.empty(outputs, inputs)))
        self.scorer = nn.Parameter(torch.randn(inputs))
        # A bias per row. With the GRU's one alone, the rows converge and the vectors collapse onto a line.
        self.offsets = nn.Parameter(torch.randn(outputs, inputs))
        self.evolve = nn.GRUCell(inputs, inputs)

    def forward(self, values: torch.Tensor, kernel: torch.Tensor) -> torch.Tensor:
        direction = functional.normalize(self.scorer, dim=0)
        ranked = (values @ direction).detach().argsort(descending=True, stable=True)
        # A small snapshot repeats its last node.
        places = torch.arange(len(kernel), device=values.device).clamp(max=len(values) - 1)
        chosen = values.index_select(0, ranked[places])
        return self.evolve(chosen * torch.tanh(chosen @ direction)[:, None] + self.offsets, kernel)


class EvolvingNetwork(nn.Module):  # type: ignore[misc]
    def __init__(self, first: Frame, hidden: int, dim: int) -> None:
        super().__init__()
        width = first.inputs.shape[1]
        # A GRU's size is the square of its input's, so wide features are narrowed first.
        self.narrow = nn.Linear(width, dim) if width > dim else nn.Identity()
        self.lower, self.upper = EvolvingKernel(min(width, dim), hidden), EvolvingKernel(hidden, dim)

    def forward(self, window: Sequence[Frame]) -> torch.Tensor:
        """The vectors of the last frame's nodes, after the kernels have evolved through all frames."""
        lower, upper = self.lower.initial, self.upper.initial
        for frame in window:
            inputs = self.narrow(frame.inputs)
            lower = self.lower(inputs, lower)
            hidden = functional.rrelu(frame.convolve(inputs) @ lower.T)
            upper = self.upper(hidden, upper)
        return functional.rrelu(window[-1].convolve(hidden) @ upper.T)
