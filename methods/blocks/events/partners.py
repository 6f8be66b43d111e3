"""Each node's distinct partners so far, in either direction."""

import numpy as np
from numba import njit

from bench.core.arrays import Array, Growing

from .pair_index import ABSENT, PairIndex, number_of

_FIRST, _COUNT = 0, 1
_PARTNER, _NEXT = 0, 1


@njit(cache=True, nogil=True)
def _link(nodes: Array, links: Array, linked: int, numbers: Array, u: Array, v: Array) -> None:
    for row, number in enumerate(numbers):
        if number == linked:
            links[number, _PARTNER], links[number, _NEXT] = v[row], nodes[u[row], _FIRST]
            nodes[u[row], _FIRST] = number
            nodes[u[row], _COUNT] += 1
            linked += 1


@njit(cache=True, nogil=True)
def _shared(nodes: Array, links: Array, table: Array, u: Array, v: Array) -> Array:
    sums = np.zeros(len(u))
    for row in range(len(u)):
        # The end with fewer partners is walked, so a hub costs nothing.
        few, many = (u[row], v[row]) if nodes[u[row], _COUNT] <= nodes[v[row], _COUNT] else (v[row], u[row])
        link = nodes[few, _FIRST]
        for _ in range(nodes[few, _COUNT]):
            partner, link = links[link, _PARTNER], links[link, _NEXT]
            if number_of(table, many, partner) != ABSENT:
                sums[row] += 1 / np.log(max(nodes[partner, _COUNT], 2))
    return sums


class Partners:
    """A linked list per node."""

    def __init__(self) -> None:
        self.pairs, self.nodes, self.links = PairIndex(), Growing(2, dtype=np.int32), Growing(2, dtype=np.int32)

    def add(self, source: Array, target: Array, num_nodes: int) -> None:
        apart, linked = source != target, len(self.pairs)
        u, v = np.concatenate([source[apart], target[apart]]), np.concatenate([target[apart], source[apart]])
        numbers = self.pairs.add(u, v)
        _link(self.nodes.to(num_nodes + 1), self.links.to(len(self.pairs)), linked, numbers, u, v)

    def shared(self, u: Array, v: Array) -> Array:
        """The sum of 1/ln(degree) over each pair's common partners. Rounding keeps equal sums tied in any order."""
        return _shared(self.nodes.values, self.links.values, self.pairs.table, u, v).round(9)
