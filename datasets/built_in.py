"""The datasets that need no download."""

from typing import Annotated

from annotated_types import Ge

from bench import TemporalGraph, dataset
from bench.core.bibtex import entry
from bench.core.block_model import block_model
from bench.core.parameters import Count, Fraction, Natural, Positive
from bench.data.options import Cut

from . import credits
from .formats import bundled


@dataset(title="CollegeMsg", citation=credits.COLLEGEMSG)
def collegemsg(*, cut: Cut = Cut("7d")) -> TemporalGraph:
    """Private messages on a university's social network (built in)."""
    return bundled("collegemsg/collegemsg.csv.gz", cut)


@dataset(
    title="PubMed",
    citation=entry(
        "Namata, Galileo and London, Ben and Getoor, Lise and Huang, Bert",
        2012,
        "Query-driven Active Surveying for Collective Classification",
        "Workshop on Mining and Learning with Graphs",
    ),
)
def pubmed(*, cut: Cut = Cut("year", history=5)) -> TemporalGraph:
    """Citations among diabetes papers of 3 topics, 1990 to 2009 (built in)."""
    return bundled("pubmed/pubmed-edges.csv.gz", cut, "pubmed/pubmed-nodes.csv.gz", range(1990, 2010))


@dataset(title="SBM")
def sbm(
    *,
    nodes: Annotated[int, Ge(10)] = 300,
    snapshots: Count = 12,
    communities: Count = 3,
    degree: Positive = 10.0,
    mixing: Fraction = 0.15,
    drift: Fraction = 0.03,
    seed: Natural = 0,
) -> TemporalGraph:
    """A block model whose nodes drift between communities (built in)."""
    return block_model(nodes, snapshots, communities, degree, mixing, drift, seed=seed)
