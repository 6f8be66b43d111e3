"""`bench new`: writes a short working adapter."""

import keyword
from pathlib import Path

from bench.core.errors import BenchError

_ADAPTER = '''\
import numpy as np

from bench import method


@method
def {name}(snapshots, rng, *, dim: int = 128, memory: float = 0.5):
    """A random projection of each neighbourhood, with fading memory."""
    # Locals are your state, keyword defaults are your parameters, and rng is all your randomness.
    basis = state = np.empty((0, dim))
    for graph in snapshots:
        # graph has: index, num_nodes, adjacency (CSR), active, events and directed.
        arrivals = graph.num_nodes - len(basis)
        basis = np.vstack([basis, rng.normal(size=(arrivals, dim))])
        state = memory * np.vstack([state, np.zeros((arrivals, dim))]) + graph.adjacency @ basis
        # Yield once per snapshot: a row for each of graph.active, or for all graph.num_nodes.
        yield state
'''


def new_adapter(name: str) -> Path:
    path = Path(name if name.endswith(".py") else f"{name}.py")
    function = path.stem.replace("-", "_")
    if not function.isidentifier() or keyword.iskeyword(function) or function in ("np", "method"):
        raise BenchError(f"{path.stem!r} cannot name a Python function. Try something like my_method.")
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(_ADAPTER.format(name=function))
    except FileExistsError:
        raise BenchError(f"{path} exists already. Choose another name.") from None
    return path
