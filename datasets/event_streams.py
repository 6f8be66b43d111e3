"""The event streams of Poursafaei et al. (2022), on which DyGLib's tables are made."""

from bench.data.options import Cut

from . import credits
from .downloads import GITHUB, Download
from .formats import downloaded, event_stream

# The event protocols split at 70% and 85% of the events, and so at the ends of two of these snapshots.
FINE = Cut(60, equal_count=True, drop_empty=True)


def _copy(name: str, place: str, sha256: str) -> Download:
    return Download(name, (GITHUB + place,), sha256)


def _credit(*owners: str) -> str:
    return "\n\n".join([*owners, credits.EVENT_STREAMS])


uci = downloaded(
    "uci",
    "UCI",
    "CollegeMsg's messages as DyGLib has them, timed to the second.",
    [
        _copy(
            "ml_uci.csv.gz",
            "evaasun/STG/96c2d0578fefd6eac252648e7c06bff3b15438b0/processed_data/uci/ml_uci.csv",
            "5ba41c54e0f9fa1031924cf5ed34d6b3d5c38fd5468364a394900fb4474f302f",
        )
    ],
    event_stream(),
    FINE,
    _credit(credits.COLLEGEMSG),
)
dgb_enron = downloaded(
    "dgb-enron",
    "Enron (DGB)",
    "E-mail between Enron employees, as DyGLib has it.",
    [
        _copy(
            "ml_enron.csv.gz",
            "ComplexData-MILA/TGX/8076211960947d9ecb694cdd8d09f057474d2dfb/data/ml_enron.csv",
            "83777a7449e31ab486bb64242180a04beda61c23798b2fc1f6deea530fbd2cef",
        )
    ],
    event_stream(),
    FINE,
    _credit(),
)
canparl = downloaded(
    "canparl",
    "CanParl",
    "Members of Canada's parliament who voted alike, by year.",
    [
        _copy(
            "ml_CanParl.csv.gz",
            "ykrmm/SLATE/f13efe8343e808dd341889bd52f263331252136c/slate/data/CanParl/ml_CanParl.csv",
            "5d34ce04fd9c9c417d4e268e77a1512a8ba7ba7638bdeaf714217f657ca8edfb",
        ),
        _copy(
            "ml_CanParl.npy.gz",
            "ykrmm/SLATE/f13efe8343e808dd341889bd52f263331252136c/slate/data/CanParl/ml_CanParl.npy",
            "92067844ffe887662018ae5a73f2856dbf73feb7cb2f2969745892e213671228",
        ),
    ],
    event_stream(),
    Cut("each", history=5),
    _credit(credits.LAD),
)
wikipedia_bare = downloaded(
    "wikipedia-bare",
    "Wikipedia (no features)",
    "A month of edits to 1,000 pages, with bans as labels.",
    [
        _copy(
            "wikipedia-nofeatures.csv.gz",
            "TantalizingPotato/TE-Conv/b0806ccf5eaa13d31821b6f50b5c48c41f77b9b6/data/wikipedia.csv",
            "b68d35966dd1c013bce7432184778eb6edb0766ad65cd66bb5ca7ed9876c81ab",
        )
    ],
    event_stream(bipartite=True, labelled=True),
    FINE,
    _credit(credits.JODIE),
)
