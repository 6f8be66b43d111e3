"""Tells the research area of a paper from the name of its venue."""

import re
from functools import lru_cache

DATA, VISION = "databases and data mining", "computer vision"

# Per conference: its area, its acronyms, and its full name without the words in _FILLER.
_CONFERENCES = {
    "VLDB": (DATA, "vldb|pvldb", "very large data ?bases|vldb endowment"),
    "SIGMOD": (DATA, "sigmod", "(sigmod )?management data"),
    "PODS": (DATA, "pods", "((sigmod|sigact|sigart|sigai) )*principles database systems"),
    "ICDE": (DATA, "icde", "data engineering"),
    "EDBT": (DATA, "edbt", "extending database technology( advances database technology)?"),
    "SIGKDD": (DATA, "kdd|sigkdd", "(sigkdd )?knowledge discovery data mining"),
    "ICDM": (DATA, "icdm", "data mining"),
    "DASFAA": (DATA, "dasfaa", "database systems advanced applications"),
    "SSDBM": (DATA, "ssdbm", "(scientific statistical|statistical scientific) database management"),
    "CIKM": (DATA, "cikm", "information knowledge management"),
    "PAKDD": (DATA, "pakdd", "pacific asia (advances )?knowledge discovery data mining"),
    "PKDD": (DATA, "pkdd|ecml pkdd", "european (principles|machine learning) .*knowledge discovery.*"),
    "SDM": (DATA, "sdm", "siam data mining"),
    "DEXA": (DATA, "dexa", "database expert systems applications"),
    "CVPR": (VISION, "cvpr", "computer vision pattern recognition"),
    "ICCV": (VISION, "iccv", "computer vision"),
    "ICIP": (VISION, "icip", "image processing"),
    "ICPR": (VISION, "icpr", "pattern recognition"),
    "ECCV": (VISION, "eccv", "european computer vision"),
    "ICME": (VISION, "icme", "multimedia expo"),
    "ACM-MM": (VISION, "mm|acm mm|acm multimedia", "multimedia"),
}
# Without the word "conference", these full names are journals or books.
_ALSO_A_JOURNAL = {"ICDE", "ICDM", "ICCV", "ICIP", "ICPR", "ACM-MM"}
_NOT_THE_MAIN_TRACK = re.compile(
    r"workshop|journal|transactions|\brecord\b|newsletter|explorations|bulletin|letters|\bj\b|companion|industrial|magazine|tutorial"
)
_FILLER = re.compile(
    r"\b(proceedings|of|the|on|in|and|for|acm|ieee|computer society|international|annual|conference|symposium|"
    r"st|nd|rd|th|twenty|thirty|forty|first|second|third|\w+(?<!heal)(?<!grow)th)\b"
)


@lru_cache(maxsize=2**16)
def conference(venue: str) -> str | None:
    """The conference that a venue string names, if it is one of ours. Journals and workshops are not."""
    text = re.sub(r"\(.*?\)|\b(volumes?|vol|part)\b.*", " ", venue.lower())
    if _NOT_THE_MAIN_TRACK.search(venue.lower()):
        return None
    words = " ".join(re.findall("[a-z]+", text))
    acronym, proceedings, title = words.partition("proceedings ")
    acronym = acronym.strip().removesuffix(" conference")
    name = " ".join(_FILLER.sub(" ", title if proceedings else words).split())
    met = re.search("conference|symposium|proceedings", words)
    for short, (_, acronyms, full) in _CONFERENCES.items():
        # Other conferences share acronyms, so proceedings go by their full name.
        if not proceedings and re.fullmatch(acronyms, acronym):
            return short
        if re.fullmatch(full, name) and (met or short not in _ALSO_A_JOURNAL):
            return short
    return None


def area(venue: str) -> str | None:
    short = conference(venue)
    return _CONFERENCES[short][0] if short else None
