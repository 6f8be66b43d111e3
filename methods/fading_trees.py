"""fading-trees: scikit-learn's histogram boosting on a running summary of the past.

The summary has gaps, counts and faded counts for a pair in both directions and for each end in both roles,
and the paths among the ends' latest partners. An example is described as a question will be: from events
at earlier times alone.
"""

from typing import Annotated

from annotated_types import Ge

from bench import EventStream, method
from bench.core.parameters import Count, Positive

from .blocks.signature import Rng, Scorers


@method(
    takes="both",
    scores="link-prediction",
    search={"trees": [40, 80, 160], "leaves": [15, 31, 63], "learning_rate": (0.05, 0.3)},
)
def fading_trees(
    stream: EventStream,
    rng: Rng,
    *,
    trees: Count = 80,
    leaves: Annotated[int, Ge(2)] = 31,
    learning_rate: Positive = 0.12,
    examples: Annotated[int, Ge(1000)] = 30_000,
    use_validation: bool = True,
) -> Scorers:
    """Boosted trees on fading counts, gaps and short paths."""
    from sklearn.ensemble import HistGradientBoostingClassifier

    from .blocks.events.lessons import from_each_snapshot, from_the_past
    from .blocks.events.pair_trees import PairTrees

    classifier = HistGradientBoostingClassifier(
        max_iter=trees,
        max_leaf_nodes=leaves,
        learning_rate=learning_rate,
        min_samples_leaf=40,
        l2_regularization=20,
        max_features=0.2,
        max_bins=63,
        early_stopping=False,
        random_state=int(rng.integers(2**31)),
    )
    model = PairTrees(stream, classifier)
    if len(stream.training):
        known = len(stream.training) + (len(stream.validation) if use_validation else 0)
        yield from from_the_past(model, known, examples, rng)
    else:
        yield from from_each_snapshot(model, examples, rng)
