"""Building blocks for methods. Importing them is cheap: compiled code loads on first use."""

from bench.alignment import align

from .skipgram import SkipGram
from .vectors import NodeVectors
from .walks import BiasedWalks, Corpus, Walks

__all__ = ["BiasedWalks", "Corpus", "NodeVectors", "SkipGram", "Walks", "align"]
