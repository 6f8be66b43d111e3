"""The cache of graphs, vectors and scores. Entries are named by content, and a damaged one counts as absent."""

import json
import os
import shutil
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import platformdirs

from bench.core import records
from bench.core.evaluation import Cost
from bench.core.feed import Update
from bench.core.graph import TemporalGraph
from bench.core.outcomes import Hardware, Outcome

from .files import key, replacing, write_text

COMPUTED = ("graphs", "vectors", "scores")
DOWNLOADS = "downloads"
_DAMAGE = (OSError, ValueError, KeyError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error)


@cache
def _reader(kind: type) -> Callable[[Any], Any]:
    from pydantic import TypeAdapter

    return TypeAdapter(kind).validate_python


@dataclass(frozen=True)
class VectorsRecord:
    """What making a job's vectors took, and where."""

    cost: Cost
    hardware: Hardware


@dataclass(frozen=True)
class Cache:
    root: Path

    @classmethod
    def default(cls) -> "Cache":
        folder = os.environ.get("BENCH_CACHE") or platformdirs.user_cache_dir("dyngraph-bench")
        return cls(Path(folder).expanduser().resolve())

    def graph_path(self, name: str) -> Path:
        return self.root / "graphs" / f"{name}.npz"

    def graph(self, name: str) -> TemporalGraph | None:
        try:
            with self.graph_path(name).open("rb") as file:
                return records.load(TemporalGraph, file)
        except _DAMAGE:
            return None

    def store_graph(self, name: str, graph: TemporalGraph) -> None:
        with replacing(self.graph_path(name)) as file:
            records.save(graph, file)

    def outcome(self, name: str) -> Outcome | None:
        try:
            checksum, record = json.loads((self.root / "scores" / f"{name}.json").read_bytes())
            return _reader(Outcome)(record) if checksum == key(name, record) else None
        except (*_DAMAGE, TypeError):
            return None

    def store_outcome(self, name: str, outcome: Outcome) -> None:
        record = asdict(outcome)
        write_text(self.root / "scores" / f"{name}.json", json.dumps([key(name, record), record]))

    def _vectors_path(self, name: str) -> Path:
        return self.root / "vectors" / f"{name}.npz"

    def vectors_record(self, name: str) -> VectorsRecord | None:
        """What was noted about a job's vectors, if they are here and whole."""
        try:
            with zipfile.ZipFile(self._vectors_path(name)) as archive:
                record = _reader(VectorsRecord)(json.loads(archive.read("record.json")))
                whole = len(archive.namelist()) == 3 * len(record.cost.seconds) + 1
                return record if whole and archive.testzip() is None else None
        except _DAMAGE:
            return None

    def store_vectors(self, name: str, updates: Iterable[Update], record: Callable[[], VectorsRecord]) -> None:
        """Write updates as they come, so that a long stream never sits in memory."""
        with replacing(self._vectors_path(name)) as file, zipfile.ZipFile(file, "w") as archive:
            for index, update in enumerate(updates):
                for part, array in zip(Update._fields, update, strict=True):
                    with archive.open(f"{part}_{index}.npy", "w", force_zip64=True) as member:
                        np.save(member, np.asarray(array))
            archive.writestr("record.json", json.dumps(asdict(record())))

    def updates(self, name: str) -> Iterator[Update]:
        with np.load(self._vectors_path(name)) as archive:
            for index in range(len(archive) // 3):
                size, nodes, vectors = (archive[f"{part}_{index}"] for part in Update._fields)
                yield Update(int(size), nodes, vectors)

    def size(self, part: str) -> tuple[int, int]:
        """The number of files in one part of the cache, and their bytes."""
        sizes = [path.stat().st_size for path in (self.root / part).glob("*")]
        return len(sizes), sum(sizes)

    def clear(self, part: str) -> None:
        if (self.root / part).exists():
            shutil.rmtree(self.root / part)
