"""Skip-gram with negative sampling, on gensim's settings: our compiled trainer, or gensim itself."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from bench.core.arrays import Array
from bench.core.parameters import Count, Natural, NonNegative, Positive
from bench.core.threads import threads

from ..vectors import fresh_rows
from ..walks.corpus import END, Corpus

FINAL_RATE = 1e-4


@dataclass(frozen=True)
class SkipGram:
    dim: Count = 128
    window: Count = 10
    negatives: Count = 5
    epochs: Natural = 1
    learning_rate: Positive = 0.025
    # Tokens more frequent than this share are thinned out; 0 keeps all.
    subsample: NonNegative = 0.001
    trainer: Literal["fast", "gensim"] = "fast"

    def train(
        self, corpus: Corpus, rng: np.random.Generator, start: Array | None = None, context: Array | None = None
    ) -> Array:
        """A vector for each of `corpus.nodes`, from the rows `start` or else from random ones.

        The output rows start at zero, unless `context` gives them. It is then updated in place.
        """
        shape = (len(corpus.nodes), self.dim)
        vectors = fresh_rows(rng, *shape) if start is None else np.array(start, np.float32)
        outputs = np.zeros(shape, np.float32) if context is None else context
        tokens = np.asarray(corpus.tokens, np.int32)
        if tokens.ndim == 2 and (tokens[:, -1] != END).any():
            tokens = np.column_stack([tokens, np.full(len(tokens), END, np.int32)])
        if vectors.shape != shape or outputs.shape != shape:
            raise ValueError(f"start and context need the shape {shape}: a row for each of corpus.nodes")
        if tokens.min(initial=END) < END or tokens.max(initial=END) >= len(vectors):
            raise ValueError("tokens must be positions in corpus.nodes, or -1")
        if self.epochs and tokens.size and tokens.max() > END:
            seed = int(rng.integers(2**31))
            (self._fast if self.trainer == "fast" else self._gensim)(tokens.ravel(), vectors, outputs, seed)
        return vectors

    def _fast(self, tokens: Array, vectors: Array, outputs: Array, seed: int) -> None:
        from .kernel import train

        rates = np.linspace(self.learning_rate, min(FINAL_RATE, self.learning_rate), self.epochs + 1)
        train(tokens, vectors, outputs, self.window, self.negatives, self.subsample, rates, seed)

    def _gensim(self, tokens: Array, vectors: Array, outputs: Array, seed: int) -> None:
        model, walks = self.gensim_model(tokens, seed)
        nodes = np.array(model.wv.index_to_key, int)
        model.wv.vectors[:], model.syn1neg[:] = vectors[nodes], outputs[nodes]
        model.train(walks, total_examples=len(walks), epochs=self.epochs)
        vectors[nodes], outputs[nodes] = model.wv.vectors, model.syn1neg

    def gensim_model(self, tokens: Array, seed: int) -> tuple[Any, list[list[str]]]:
        """An untrained Word2Vec with these settings and its vocabulary, and the walks as its sentences."""
        from gensim.models import Word2Vec

        words = np.array([str(node) for node in range(tokens.max() + 1)], object)
        pieces = (piece[piece != END] for piece in np.split(tokens, np.flatnonzero(tokens == END)))
        walks = [words[piece].tolist() for piece in pieces if len(piece)]
        model = Word2Vec(
            sg=1,
            vector_size=self.dim,
            window=self.window,
            negative=self.negatives,
            alpha=self.learning_rate,
            min_alpha=min(FINAL_RATE, self.learning_rate),
            sample=self.subsample,
            min_count=1,
            workers=threads(),
            seed=seed,
        )
        model.build_vocab(walks)
        return model, walks
