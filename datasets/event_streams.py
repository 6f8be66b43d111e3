"""The event streams of Poursafaei et al. (2022), on which DyGLib's tables are made. The counts are DyGLib's."""

from typing import Any

from bench.data.options import Cut

from . import credits
from .downloads import GITHUB, Download
from .formats import Format, downloaded, event_stream

ZENODO = "https://zenodo.org/record/7213796/files/"
# The event protocols split at 70% and 85% of the events, and so near the ends of two of these snapshots.
FINE = Cut(60, equal_count=True, drop_empty=True)
EACH = Cut("each", history=5)
BY_JODIE = credits.both(credits.JODIE, credits.EVENT_STREAMS)


def _copy(name: str, place: str, sha256: str, archive: str | None = None) -> Download:
    """A file at a pinned commit and, failing that, in the collection's own archive."""
    return Download(name, (GITHUB + place, *[f"{ZENODO}{archive}.zip"] * bool(archive)), sha256)


def _untested(
    name: str,
    title: str,
    archive: str,
    summary: str,
    form: Format,
    cut: Cut = FINE,
    citation: str = credits.EVENT_STREAMS,
) -> Any:
    """An archive with no known hash or size, which only its counts vouch for."""
    file = Download(f"{archive}.zip", (f"{ZENODO}{archive}.zip",), sha256=None, mib=None)
    return downloaded(name, title, f"{summary} (untested).", [file], form, cut, citation)


uci = downloaded(
    "uci",
    "UCI",
    "CollegeMsg's messages as DyGLib has them, timed to the second.",
    [
        _copy(
            "ml_uci.csv.gz",
            "evaasun/STG/96c2d0578fefd6eac252648e7c06bff3b15438b0/processed_data/uci/ml_uci.csv",
            "5ba41c54e0f9fa1031924cf5ed34d6b3d5c38fd5468364a394900fb4474f302f",
            "uci",
        )
    ],
    event_stream(1899, 59_835),
    FINE,
    credits.both(credits.COLLEGEMSG, credits.EVENT_STREAMS),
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
            "enron",
        )
    ],
    event_stream(184, 125_235),
    FINE,
    credits.EVENT_STREAMS,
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
            "CanParl",
        ),
        _copy(
            "ml_CanParl.npy.gz",
            "ykrmm/SLATE/f13efe8343e808dd341889bd52f263331252136c/slate/data/CanParl/ml_CanParl.npy",
            "92067844ffe887662018ae5a73f2856dbf73feb7cb2f2969745892e213671228",
            "CanParl",
        ),
    ],
    event_stream(734, 74_478),
    EACH,
    credits.both(credits.LAD, credits.EVENT_STREAMS),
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
    event_stream(9227, 157_474, bipartite=True),
    FINE,
    BY_JODIE,
)

wikipedia = _untested(
    "wikipedia",
    "Wikipedia",
    "wikipedia",
    "The same edits, with 172 features each",
    event_stream(9227, 157_474, True),
    FINE,
    BY_JODIE,
)
reddit = _untested(
    "reddit", "Reddit", "reddit", "A month of posts to subreddits", event_stream(10_984, 672_447, True), FINE, BY_JODIE
)
mooc = _untested(
    "mooc", "MOOC", "mooc", "Students' actions in an online course", event_stream(7144, 411_749, True), FINE, BY_JODIE
)
lastfm = _untested(
    "lastfm", "LastFM", "lastfm", "Listeners and their songs", event_stream(1980, 1_293_103, True), FINE, BY_JODIE
)
socialevo = _untested("socialevo", "Social Evo.", "SocialEvo", "Proximity in a dormitory", event_stream(74, 2_099_519))
flights = _untested(
    "flights", "Flights", "Flights", "Flights between airports, by day", event_stream(13_169, 1_927_145)
)
uslegis = _untested(
    "uslegis", "US Legis.", "USLegis", "US senators who sponsored bills together", event_stream(225, 60_396), EACH
)
untrade = _untested(
    "untrade", "UN Trade", "UNtrade", "Trade in food between nations, by year", event_stream(255, 507_497), EACH
)
unvote = _untested(
    "unvote", "UN Vote", "UNvote", "Nations that voted alike at the UN, by year", event_stream(201, 1_035_742), EACH
)
dgb_contacts = _untested(
    "dgb-contacts", "Contacts (DGB)", "Contacts", "Proximity among students", event_stream(692, 2_426_279)
)
