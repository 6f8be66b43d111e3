"""The cache of graphs, vectors and scores. Entries are named by content, and a damaged one counts as absent."""

import json
import os
import shutil
import tempfile
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, dataclass, field
from functools import cache
from pathlib import Path
from typing import IO, Any

import numpy as np
import platformdirs

from bench.core import records
from bench.core.errors import BenchError
from bench.core.evaluation import Cost
from bench.core.feed import Update
from bench.core.graph import TemporalGraph
from bench.core.outcomes import Hardware, Outcome, Usage

from . import eviction
from .files import hold, key, replacing, write_text
from .ownership import is_download

DEFAULT_GIB = 10
# One job's vectors may take this much of the bound.
_LARGEST_SHARE = 0.5
_unsettled: Counter[Path] = Counter()
# In the order in which they are given up.
COMPUTED = ("vectors", "graphs", "scores")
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
    # How many jobs shared the machine.
    workers: int = 1
    used: Usage = field(default_factory=Usage)


class Vectors:
    """A job's vectors in an open file, which another run cannot take away by deleting it."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._archive = file, zipfile.ZipFile(file)
        self.record: VectorsRecord = _reader(VectorsRecord)(json.loads(self._archive.read("record.json")))

    def is_whole(self) -> bool:
        count = len(Update._fields) * len(self.record.cost.seconds) + 1
        return len(self._archive.namelist()) == count and self._archive.testzip() is None

    def _array(self, name: str) -> Any:
        with self._archive.open(f"{name}.npy") as member:
            return np.lib.format.read_array(member)

    def updates(self) -> Iterator[Update]:
        for index in range(len(self.record.cost.seconds)):
            size, nodes, vectors = (self._array(f"{part}_{index}") for part in Update._fields)
            yield Update(int(size), nodes, vectors)

    def close(self) -> None:
        self._file.close()


def _bound() -> float:
    text = os.environ.get("BENCH_CACHE_GIB") or str(DEFAULT_GIB)
    with suppress(ValueError):
        if float(text) >= 0:
            return float(text) * 2**30
    raise BenchError(f"BENCH_CACHE_GIB takes a number of GiB, such as {DEFAULT_GIB}, and not {text!r}.")


@dataclass(frozen=True)
class Cache:
    root: Path
    # The bytes that what was computed may take.
    bound: float = float("inf")

    @classmethod
    def default(cls) -> "Cache":
        folder = os.environ.get("BENCH_CACHE") or platformdirs.user_cache_dir("dyngraph-bench")
        return cls(Path(folder).expanduser().resolve(), _bound())

    def graph_path(self, name: str) -> Path:
        return self.root / "graphs" / f"{name}.npz"

    def graph(self, name: str) -> TemporalGraph | None:
        eviction.touch(self.graph_path(name))
        try:
            with self.graph_path(name).open("rb") as file:
                return records.load(TemporalGraph, file)
        except _DAMAGE:
            return None

    def store_graph(self, name: str, graph: TemporalGraph) -> None:
        with replacing(self.graph_path(name)) as file:
            records.save(graph, file)

    @contextmanager
    def sharing(self, graphs: Iterable[TemporalGraph]) -> Iterator[None]:
        """Put graphs where workers look for them. No run deletes them before the block ends."""
        with ExitStack() as stack:
            for name, graph in {graph.fingerprint: graph for graph in graphs}.items():
                if self.graph(name) is None:
                    self.store_graph(name, graph)
                hold(stack.enter_context(self.graph_path(name).open("rb")))
            yield

    def _small_path(self, name: str) -> Path:
        return self.root / "scores" / f"{name}.json"

    def note(self, name: str) -> dict[str, Any] | None:
        try:
            checksum, record = json.loads(self._small_path(name).read_bytes())
        except (*_DAMAGE, TypeError):
            return None
        eviction.touch(self._small_path(name))
        return record if checksum == key(name, record) else None

    def store_note(self, name: str, record: dict[str, Any]) -> None:
        write_text(self._small_path(name), json.dumps([key(name, record), record]))

    def outcome(self, name: str) -> Outcome | None:
        try:
            return _reader(Outcome)(self.note(name))
        except ValueError:
            return None

    def store_outcome(self, name: str, outcome: Outcome) -> None:
        self.store_note(name, asdict(outcome))

    def _vectors_path(self, name: str) -> Path:
        return self.root / "vectors" / f"{name}.npz"

    def vectors(self, name: str) -> Vectors | None:
        """A job's vectors, if they are here and whole."""
        with suppress(*_DAMAGE), ExitStack() as stack:
            found = Vectors(stack.enter_context(self._vectors_path(name).open("rb")))
            if found.is_whole():
                eviction.touch(self._vectors_path(name))
                stack.pop_all()
                return found
        return None

    def store_vectors(self, name: str, updates: Iterable[Update], record: Callable[[], VectorsRecord]) -> Vectors:
        """Write updates as they come, so that a long stream never sits in memory.

        The file has no name until its size is known. So a killed job leaves nothing, and vectors
        too large to keep can be scored without pushing others out.
        """
        path = self._vectors_path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        with ExitStack() as stack:
            file = stack.enter_context(tempfile.TemporaryFile(dir=path.parent))
            with zipfile.ZipFile(file, "w") as archive:
                for index, update in enumerate(updates):
                    for part, array in zip(Update._fields, update, strict=True):
                        with archive.open(f"{part}_{index}.npy", "w", force_zip64=True) as member:
                            np.save(member, np.asarray(array))
                archive.writestr("record.json", json.dumps(asdict(record())))
            if (size := file.tell()) <= self.bound * _LARGEST_SHARE:
                self._make_room(size)
                file.seek(0)
                with replacing(path) as kept:
                    shutil.copyfileobj(file, kept, 2**20)
            made = Vectors(file)
            stack.pop_all()
            return made

    def drop_if_too_large(self, name: str) -> None:
        with suppress(OSError):
            if self._vectors_path(name).stat().st_size > self.bound * _LARGEST_SHARE:
                self._vectors_path(name).unlink()

    def _make_room(self, size: int) -> None:
        # Looking through a full cache takes longer than a small job, so small entries are settled together.
        _unsettled[self.root] += size
        if _unsettled[self.root] > self.bound / 1000:
            del _unsettled[self.root]
            self.trim(size)

    def trim(self, room: int = 0) -> None:
        """Drop the least recently used vectors, then graphs, then scores, until the bound leaves this much room."""
        eviction.shrink((self.root / part for part in COMPUTED), self.bound - room)

    def size(self, part: str) -> tuple[int, int]:
        """The number of entries in one computed part of the cache, and their bytes."""
        found = eviction.entries(self.root / part)
        return len(found), sum(entry.size for entry in found)

    def downloads(self, names: Iterable[str]) -> list[Path]:
        """The catalogue's files that are here, whole or begun."""
        folder, names = self.root / DOWNLOADS, list(names)
        return [path for path in (*folder.glob("*"), *folder.glob(".*/*")) if is_download(path, folder, names)]

    def clear_downloads(self, names: Iterable[str]) -> None:
        for path in self.downloads(names):
            path.unlink()
            if path.parent.name != DOWNLOADS and not any(path.parent.iterdir()):
                path.parent.rmdir()

    def clear(self, part: str) -> None:
        eviction.shrink([self.root / part], 0)
