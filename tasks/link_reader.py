"""Turns any method's vectors into scores for pairs, by a regression on the pairs of earlier steps."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from bench import Evaluation
from bench.core.arrays import Array
from bench.core.protocols import ReadOut

from .classifiers.logistic import Logistic
from .metrics import auc
from .read_outs import Operator, pair_features
from .reservoir import Reservoir

_PAIRS_AT_ONCE = 2048
# Read-outs are compared on at most this many of a step's pairs.
_TRIAL_PAIRS = 4000


@dataclass
class _Candidate:
    read_out: ReadOut
    examples: Reservoir
    model: Logistic = field(default_factory=lambda: Logistic(binary=True))
    # How many examples there had been at its last fit.
    fitted: int = 0
    # The sum of its AUCs on earlier steps.
    merit: float = 0.0

    def trained(self) -> Logistic:
        if self.fitted < self.examples.seen:
            self.model.fit(self.examples.features, self.examples.labels)
            self.fitted = self.examples.seen
        return self.model


class LinkReader:
    """Call `advance` for each snapshot, then `score` and `learn` with pairs of the snapshot after it."""

    def __init__(self, evaluation: Evaluation, operator: Operator, examples: int, ordered: bool) -> None:
        self.ordered, self.features = ordered, partial(pair_features, operator=operator, ordered=ordered)
        self.candidates = [
            _Candidate(read_out, Reservoir(examples, evaluation.rng("examples")))
            for read_out in evaluation.protocol.read_outs
        ]
        spaces = {candidate.read_out.coordinates == "aligned" for candidate in self.candidates}
        self.answers: dict[bool, Iterator[Array]] = {aligned: evaluation.answers(aligned) for aligned in spaces}
        self.vectors: dict[bool, Array] = {}
        self.rng = evaluation.rng("trials")

    def advance(self) -> None:
        self.vectors = {aligned: next(answers) for aligned, answers in self.answers.items()}

    @property
    def is_trained(self) -> bool:
        labels = self.candidates[0].examples.labels
        return 0 < labels.sum() < len(labels)

    @property
    def chosen(self) -> ReadOut:
        """The read-out that has done best on earlier steps."""
        return self._best.read_out

    @property
    def _best(self) -> _Candidate:
        return max(self.candidates, key=lambda candidate: candidate.merit)

    def _rows(self, candidate: _Candidate, u: Array, v: Array, rows: Array | slice) -> Array:
        vectors = self.vectors[candidate.read_out.coordinates == "aligned"]
        return self.features(candidate.read_out, vectors=vectors, u=u[rows], v=v[rows])

    def _margins(self, candidate: _Candidate, u: Array, v: Array) -> Array:
        model = candidate.trained()
        parts = (slice(start, start + _PAIRS_AT_ONCE) for start in range(0, len(u), _PAIRS_AT_ONCE))
        return np.concatenate([model.margin(self._rows(candidate, u, v, part)) for part in parts])

    def score(self, u: Array, v: Array) -> Array:
        return self._margins(self._best, u, v)

    def tile(self, targets: Array) -> Callable[[Array, slice], Array]:
        """For the Hadamard operator, a quick way to order many targets for each source as `score` would."""
        from .ranking.linear import linear_tile

        best = self._best
        vectors = self.vectors[best.read_out.coordinates == "aligned"]
        return linear_tile(best.read_out, best.trained().weights, vectors, targets, self.ordered)

    def learn(self, u: Array, v: Array, linked: Array) -> None:
        """Try each read-out on these pairs, then add them to what it is trained on."""
        if len(self.candidates) > 1 and self.is_trained:
            tried = self.rng.permutation(len(u))[:_TRIAL_PAIRS]
            for candidate in self.candidates if 0 < linked[tried].sum() < len(tried) else []:
                margins = self._margins(candidate, u[tried], v[tried])
                candidate.merit += auc(margins[linked[tried]], margins[~linked[tried]])
        for candidate in self.candidates:
            candidate.examples.add(linked, partial(self._rows, candidate, u, v))
