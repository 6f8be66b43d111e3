"""Building blocks for methods. Importing them is cheap: compiled code loads on first use."""

from bench.core.alignment import align

from .skipgram.trainer import SkipGram
from .vectors import NodeVectors
from .walks.corpus import Corpus
from .walks.static import BiasedWalks, Walks

__all__ = ["BiasedWalks", "Corpus", "NodeVectors", "SkipGram", "Walks", "align"]
