"""Puts a torch module's parameters under our Adam, started from our generator and not torch's global one."""

import numpy as np
import torch

from bench.core.arrays import Array

from .tables import Weights


def leaf(values: Array, device: str) -> torch.Tensor:
    return torch.from_numpy(values).to(device).requires_grad_()


class SharedWeights:
    """Takes a module built on the `meta` device. On the CPU, its parameters are our arrays' memory."""

    def __init__(self, module: torch.nn.Module, rng: np.random.Generator, rate: float, device: str) -> None:
        self.weights, state, fan_in = [], {}, 1
        for name, parameter in module.named_parameters():
            fan_in = parameter.shape[1] if parameter.dim() > 1 else fan_in  # a bias follows its matrix
            self.weights.append(Weights(rng.uniform(-1, 1, parameter.shape) / fan_in**0.5, rate))
            state[name] = torch.from_numpy(self.weights[-1].values).to(device)
        module.load_state_dict(state, assign=True)
        self.parameters = list(module.parameters())

    def step(self) -> None:
        for weights, parameter in zip(self.weights, self.parameters, strict=True):
            if parameter.grad is not None:
                weights.step(parameter.grad.cpu().numpy())
                parameter.grad = None
                if not parameter.is_cpu:
                    parameter.data.copy_(torch.from_numpy(weights.values))
