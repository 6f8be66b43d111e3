"""A folder that we write into, and the ledger of what we wrote there."""

import json
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import IO

from bench.core.errors import BenchError

from . import format_1
from .files import clear_partials, file_digest, replacing, write_text
from .ownership import claim, objection

# A line per file: its hash and its name. A line is added before its file is replaced, so a crash disowns nothing.
_LEDGER = ".bench-files"
# Every report has these.
_REPORT = (
    "report.md",
    "report.html",
    "comparisons.csv",
    "snapshots.csv",
    ".report.json",
    "tables/protocol.tex",
    "tables/references.bib",
)
_HEADER = "# The files that dyngraph-bench wrote here. It replaces and deletes no others.\n"


class Folder:
    """Files go by their paths within it, such as "tables/references.bib"."""

    def __init__(self, root: Path) -> None:
        self.root = root

    @cached_property
    def _ledger(self) -> defaultdict[str, set[str]]:
        hashes = defaultdict(set)
        if (self.root / _LEDGER).is_file():
            for line in (self.root / _LEDGER).read_bytes().splitlines():
                with suppress(ValueError, TypeError):  # the header, or a line that a crash cut short
                    digest, name = json.loads(line)
                    hashes[name].add(digest)
        else:
            for name in format_1.written(self.root, _REPORT):
                hashes[name].add(file_digest(self.root / name))
        return hashes

    def _path(self, name: str) -> Path:
        if Path(name).is_absolute() or ".." in Path(name).parts:
            raise BenchError(f"{name!r} does not lie within {self.root}.")
        return self.root / name

    def _is_ours(self, path: Path) -> bool:
        return file_digest(path) in self._ledger.get(path.relative_to(self.root).as_posix(), ())

    def _lines(self) -> str:
        entries = ([digest, name] for name, digests in sorted(self._ledger.items()) for digest in sorted(digests))
        return _HEADER + "".join(f"{json.dumps(entry)}\n" for entry in entries)

    def open_ledger(self) -> None:
        """Begin the ledger, before anything else makes the folder look like one of ours."""
        if not (self.root / _LEDGER).exists():
            write_text(self.root / _LEDGER, self._lines())

    def check(self) -> None:
        """Refuse now, and not after the work, if a report would meet a file that is not ours."""
        claim(self.root / _LEDGER, lambda path: path.read_bytes().startswith(_HEADER[:30].encode()))
        shown = [name for name in self._ledger if name.startswith(("tables/", "figures/"))]
        for name in (*_REPORT, *shown):
            claim(self._path(name), self._is_ours)

    def names(self, folder: str) -> list[str]:
        """The files that we wrote into one of its folders."""
        return [name for name in self._ledger if name.startswith(f"{folder}/")]

    def read(self, name: str) -> bytes | None:
        path = self._path(name)
        return path.read_bytes() if path.is_file() else None

    def _enter(self, name: str, digest: str) -> None:
        self.open_ledger()
        if digest not in self._ledger[name]:
            self._ledger[name].add(digest)
            with (self.root / _LEDGER).open("a", encoding="utf-8") as ledger:
                ledger.write(f"\n{json.dumps([digest, name])}\n")

    @contextmanager
    def writing(self, name: str) -> Iterator[IO[bytes]]:
        claim(self._path(name), self._is_ours)
        with replacing(self._path(name), lambda whole: self._enter(name, file_digest(whole))) as file:
            yield file
        self._ledger[name] = {file_digest(self._path(name))}

    def write(self, name: str, content: str | bytes) -> None:
        content = content.encode() if isinstance(content, str) else content
        if self.read(name) == content:
            self._enter(name, file_digest(self._path(name)))
        else:
            with self.writing(name) as file:
                file.write(content)

    def remove(self, name: str) -> None:
        """Delete a file if it is ours. Either way it is ours no longer."""
        if not objection(self._path(name), self._is_ours):
            self._path(name).unlink(missing_ok=True)
        self._ledger.pop(name, None)

    def tidy(self) -> None:
        """Drop the ledger's old lines, and what a killed run had half written."""
        write_text(self.root / _LEDGER, self._lines())
        for folder in {self.root, *(self._path(name).parent for name in self._ledger)}:
            clear_partials(folder)
