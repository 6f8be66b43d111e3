"""What two habits of the published CanParl runs are worth in AP. The harness allows neither by default."""

from dataclasses import replace
from functools import partial

import numpy as np
from measuring import compare

import bench
from bench.core.plugins import Method
from bench.core.protocols import DYGLIB
from bench.discovery.registry import choose_one
from bench.tasks import event_links
from bench.tasks.event_pairs import BATCH, EventPairs, batches
from bench.tasks.metrics import average_precision

# The authors' settings for CanParl. TPNet's λ of 10⁻⁵ per second is 28.4 per hundredth of nine years.
LONGEST_LIST, PATCH = 2048, 64
TPNET = "tpnet[fading=28.4,sampling=spread]"
SEEDS = range(3)


def evaluation_of(method, seed):
    choice, protocol = choose_one(Method, method), replace(DYGLIB, negatives=("uniform",))
    return bench.Evaluation.of(choice.plugin, choice.values(), protocol.stream(bench.load("canparl")), seed, protocol)


def padding(seed):
    """DyGLib pads a batch's true targets, and then its false ones, to their longest list. Shorter counts as true."""
    pairs, graph = EventPairs(evaluation_of("random", seed)), bench.load("canparl")
    # Its lists have the held-out nodes' events too, so count in the whole graph, by name.
    number = {name: node for node, name in enumerate(graph.names)}
    in_whole = np.array([number[name] for name in pairs.graph.names])
    source, target, time, _ = graph.events

    def patches(nodes, part):
        asked = zip(in_whole[nodes[part]], pairs.time[part], strict=True)
        longest = max(np.count_nonzero(((source == node) | (target == node)) & (time < now)) for node, now in asked)
        return np.full(part.stop - part.start, np.ceil(min(longest + 1, LONGEST_LIST) / PATCH))

    false = pairs.uniform()
    return np.mean(
        [average_precision(-patches(pairs.target, one), -patches(false, one)) for one in batches(len(pairs))]
    )


def tpnet(same_time, seed):
    """With `same_time`, the projections take in each batch of the file once it is scored, in training and test."""
    from bench.methods.blocks.events import fitting

    def in_file_order(model, start, stop, rng, shuffled):
        (source, target), time = model.history.ends.values[:stop].T, model.history.times.values
        rivals, parts = rng.choice(np.unique(target), stop), (start + np.r_[part] for part in batches(stop - start))
        return [fitting.Batch(source[k], target[k], time[k], np.ones(len(k)), rivals[k], int(k[0])) for k in parts]

    if same_time:
        fitting.batches = in_file_order
    items = event_links.scores(evaluation_of(TPNET, seed), event_links.Rules(reveal=BATCH if same_time else None))
    return next(item.value for item in items if isinstance(item, bench.Score) and item.metric == "ap")


def over_seeds(ap):
    return lambda: [ap(seed) for seed in SEEDS], lambda values: f"{np.mean(values):.4f} ±{np.std(values, ddof=1):.4f}"


if __name__ == "__main__":
    contenders = {
        "padded length alone": partial(over_seeds, padding),
        "TPNet, earlier times only": partial(over_seeds, partial(tpnet, False)),
        "TPNet, earlier batches": partial(over_seeds, partial(tpnet, True)),
    }
    compare("CanParl against random negatives", contenders, quality="AP")
