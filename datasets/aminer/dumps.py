"""Builds a co-authorship graph from an AMiner dump, as a stream: only matching papers are kept."""

import io
import itertools
import json
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, NamedTuple

import pandas as pd
import pyarrow as pa

from bench.core.errors import BenchError

from .venues import area


class Paper(NamedTuple):
    authors: list[str]
    year: int
    venue: str


def _streams(path: Path) -> Iterator[IO[bytes]]:
    if path.suffix != ".zip":
        with pa.input_stream(str(path), compression="detect") as stream:
            yield stream
        return
    with zipfile.ZipFile(path) as archive:
        for name in sorted(archive.namelist()):
            if name.endswith((".json", ".jsonl", ".txt")) and not Path(name).name.lower().startswith((".", "readme")):
                with archive.open(name) as member:
                    yield member


def _from_json(lines: Iterable[str], path: Path) -> Iterator[Paper]:
    for number, line in enumerate(lines, 1):
        try:
            if line.strip():
                record = json.loads(line)
                yield Paper(record.get("authors") or [], int(record.get("year") or 0), record.get("venue") or "")
        except (ValueError, AttributeError):
            raise BenchError(f"{path}, line {number}: not a JSON record of a paper.") from None


def _from_tags(lines: Iterable[str]) -> Iterator[Paper]:
    """Records of `#*` title, `#@` authors, `#t` year and `#c` venue."""
    fields: dict[str, str] = {}
    for line in itertools.chain(lines, ["#*"]):
        if line.startswith("#*"):
            if fields.get("#t", "").isdecimal():
                names = fields.get("#@", "")
                yield Paper(names.split(";" if ";" in names else ","), int(fields["#t"]), fields.get("#c", ""))
            fields = {}
        elif line.startswith(("#@", "#t", "#c")):
            fields.setdefault(line[:2], line[2:].strip())


def papers(path: Path) -> Iterator[Paper]:
    for stream in _streams(path):
        lines = io.TextIOWrapper(stream, "utf-8-sig", errors="replace")
        first = next((line for line in lines if line.strip()), "")
        whole = itertools.chain([first], lines)
        yield from _from_json(whole, path) if first.startswith("{") else _from_tags(whole)


def coauthorships(path: Path, years: range) -> tuple[pd.DataFrame, dict[str, str]]:
    """An event per pair of authors of a paper, and each author's main area. A tie gives no label."""
    events: list[tuple[str, str, int]] = []
    tallies: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for paper in papers(path):
        if paper.year in years and (field := area(paper.venue)):
            authors = list(dict.fromkeys(filter(None, map(str.strip, paper.authors))))
            events += [(*pair, paper.year) for pair in itertools.combinations(authors, 2)]
            for author in authors:
                tallies[author][field] += 1
    if not events:
        raise BenchError(f"{path} has no co-authored paper of {years[0]} to {years[-1]} at the 21 conferences.")
    labels = {
        author: tally.most_common(1)[0][0]
        for author, tally in tallies.items()
        if len(set(tally.values())) == len(tally)
    }
    return pd.DataFrame(events, columns=["source", "target", "year"]), labels
