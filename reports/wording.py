"""Numbers, lists and names as a report writes them."""

import re
from collections.abc import Iterable

from bench.store.files import file_name

from .statistics import ROUNDING

_TERMINAL_CODES = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)")


def printable(text: str) -> str:
    """One line, without control characters."""
    if text.isprintable():
        return text
    kept = (character if character.isprintable() else " " for character in _TERMINAL_CODES.sub("", text))
    return " ".join("".join(kept).split())


def number(value: float, digits: int, signed: bool = False) -> str:
    return f"{value:{'+' if signed else ''}z,.{digits}f}".replace("-", "−")


def score(value: float, digits: int) -> str:
    """As `number`, but a small score does not turn into zero."""
    if abs(value) > ROUNDING and not round(value, digits):
        return f"{value:.2g}".replace("-", "−")
    return number(value, digits)


def listed(words: Iterable[str]) -> str:
    *first, last = words
    return f"{', '.join(first)} and {last}" if first else last


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def span(counts: Iterable[int], noun: str) -> str:
    """Such as "1 seed" or "3 to 5 seeds"."""
    ordered = sorted(set(counts))
    return (f"{ordered[0]} to " if len(ordered) > 1 else "") + counted(ordered[-1], noun)


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def slug(title: str) -> str:
    """A file name: the title's words where they are plain, and with a hash where they are not."""
    plain = title.lower().translate(str.maketrans(" @", "--", ".,:()'"))
    return file_name(plain)
