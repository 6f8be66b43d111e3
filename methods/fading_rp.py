"""fading-rp: fixed random vectors, smoothed over a graph whose edges fade. It follows FastRP.

Nothing is trained and the space never rotates, so a classifier carries across snapshots. Few
hops suit links and many suit classes, so each has a block of the coordinates: the far block
starts from its own last answer, and so keeps spreading from one snapshot to the next. The last
four coordinates tell how busy a node is.
"""

from typing import Annotated

import numpy as np
from annotated_types import Ge

from bench import method
from bench.core.arrays import Growing, distinct
from bench.core.parameters import Count, Fraction

from .blocks import NodeVectors
from .blocks.citations import FASTRP
from .blocks.counts import degrees, faded, jump, undirected
from .blocks.signature import Answers, Rng, Snapshots

_ACTIVITY = 4


@method(citation=FASTRP, search={"decay": (0.5, 0.98), "near_hops": [1, 2, 3], "far_hops": [4, 8, 16]})
def fading_rp(
    snapshots: Snapshots,
    rng: Rng,
    *,
    dim: Annotated[int, Ge(8)] = 128,
    decay: Fraction = 0.9,
    near_hops: Count = 2,
    far_hops: Count = 6,
    far_share: Fraction = 0.5,
    carry: Fraction = 0.9,
    forget_below: Fraction = 0.1,
) -> Answers:
    """Random projections over a fading history of edges, with no training."""
    from .blocks.smoothing import smooth
    from .blocks.walks.corpus import among

    far = int((dim - _ACTIVITY) * far_share)
    near = dim - _ACTIVITY - far
    bases, spread, memory, faded_degrees = NodeVectors(near + far), NodeVectors(far), None, Growing(dtype=float)
    length = np.sqrt(6 * (near + far))  # makes half a row about 1 long
    for graph in snapshots:
        memory = faded(memory, decay, undirected(graph))
        memory.data[memory.data < forget_below * np.median(graph.events.weight if len(graph.active) else 0)] = 0
        memory.eliminate_zeros()
        nodes = distinct(np.concatenate([np.flatnonzero(np.diff(memory.indptr)), graph.active]))
        local, active = among(memory, nodes), np.searchsorted(nodes, graph.active)
        basis, last = bases.at(graph, rng), spread.at(graph)
        close = smooth(local, nodes, near_hops, basis[:, :near], length, basis[:, :near], 0)
        last[nodes] = smooth(local, nodes, far_hops, basis[:, near:], (1 - carry) * length, last, carry)
        degree, usual = degrees(graph), faded_degrees.to(graph.num_nodes)
        activity = [
            np.log1p(decay * usual + degree),
            np.log1p(degree),
            jump(degree, (1 - decay) * usual),
            np.ones(len(degree)),
        ]
        usual[:] = decay * usual + degree
        yield np.hstack([close[active], last[graph.active], np.column_stack(activity)[graph.active]], dtype=np.float32)
