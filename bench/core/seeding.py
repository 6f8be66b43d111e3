"""Seeds the global generators of random, numpy and torch, so that ordinary code needs no seeding of its own."""

import random
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from importlib.machinery import ModuleSpec
from typing import Any

import numpy as np


class _AfterImport:
    """A finder that finds nothing itself, and calls back once someone has imported a module."""

    def __init__(self, name: str, then: Callable[[Any], None]) -> None:
        self.name, self.then = name, then

    def find_spec(self, fullname: str, path: Any, target: Any = None) -> ModuleSpec | None:
        if fullname != self.name:
            return None
        later = sys.meta_path[sys.meta_path.index(self) + 1 :]
        spec: Any = next(filter(None, (finder.find_spec(fullname, path, target) for finder in later)), None)
        if spec and spec.loader:
            execute = spec.loader.exec_module

            def wrapped(module: Any) -> None:
                execute(module)
                if self in sys.meta_path:
                    self.then(module)

            spec.loader.exec_module = wrapped
        return spec


@contextmanager
def seeded_globals(seed: int) -> Iterator[None]:
    """Seed the three generators for the block, and leave them as they were. It never imports torch."""
    with ExitStack() as restore:

        def seed_torch(torch: Any) -> None:
            if torch.cuda.is_initialized():
                restore.callback(torch.cuda.set_rng_state_all, torch.cuda.get_rng_state_all())
            restore.callback(torch.set_rng_state, torch.get_rng_state())
            torch.manual_seed(seed)

        restore.callback(random.setstate, random.getstate())
        restore.callback(np.random.set_state, np.random.get_state())
        random.seed(seed)
        np.random.seed(seed % 2**32)
        if torch := sys.modules.get("torch"):
            seed_torch(torch)
        else:
            finder = _AfterImport("torch", seed_torch)
            sys.meta_path.insert(0, finder)
            restore.callback(sys.meta_path.remove, finder)
        yield
