"""What the torch models share: seeding, and the way from arrays to tensors."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import torch

from bench.core.arrays import Array


@contextmanager
def seeded(rng: np.random.Generator) -> Iterator[None]:
    """Modules built in here draw their weights from `rng`, and torch's global generator is left as it was."""
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(int(rng.integers(2**63)))
        yield


def tensor(values: Array, device: str) -> torch.Tensor:
    return torch.from_numpy(values).to(device)


def leaf(values: Array, device: str) -> torch.Tensor:
    """Rows of a table, whose gradient goes back to that table."""
    return tensor(values, device).requires_grad_()


def sums(values: torch.Tensor, groups: torch.Tensor, count: int) -> torch.Tensor:
    """The sum of the rows in each of `count` groups."""
    return values.new_zeros(count, *values.shape[1:]).index_add_(0, groups, values)
