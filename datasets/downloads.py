"""Gets a dataset's files: from the mirror folder, else upstream, else a pinned second source."""

import gzip
import hashlib
import os
import shutil
import sys
import tempfile
import zipfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from bench.core.errors import BenchError, Unavailable
from bench.store.cache import DOWNLOADS, Cache
from bench.store.files import key

GITHUB = "https://raw.githubusercontent.com/"
_LARGE_MIB = 20


@dataclass(frozen=True)
class Download:
    """One file. Its hash covers the content and not the container, since archives get repacked."""

    name: str
    sources: tuple[str, ...]
    sha256: str | None
    # None for a large file whose size is not known.
    mib: float | None = 1

    @property
    def path(self) -> Path:
        return Cache.default().root / DOWNLOADS / self.name

    @property
    def present(self) -> bool:
        return self.path.is_file()

    def _content(self, path: Path) -> list[bytes]:
        """What the hash covers: a tar's files, a zip as it is, or else the one file, from whatever holds it."""
        from bench.data.containers import members, only_file

        if self.name.endswith(".zip"):
            return [path.read_bytes()]
        if self.name.endswith(".tar.gz"):
            return [file.read() for file in sorted(members(path), key=lambda file: file.path.name)]
        named = [file for file in members(path) if file.path.name == self.name.removesuffix(".gz")]
        return [(named or [only_file(path)])[0].read()]

    def _fault(self, path: Path) -> str | None:
        """Why a file is not this one, if it is not."""
        if self.sha256 is None:
            return None if zipfile.is_zipfile(path) else "it is not a whole zip archive"
        digest = hashlib.sha256()
        try:
            for data in self._content(path):
                digest.update(data)
        except BenchError:
            return "it is cut short or damaged"
        return None if digest.hexdigest() == self.sha256 else "its content has the wrong hash"

    def _download(self, url: str, arrived: Path) -> str | None:
        """Bring a file to `arrived`, or say why not. What a broken download got is kept for the next one."""
        from .transfer import Failed, transfer

        if self.mib is None or self.mib >= _LARGE_MIB:
            size = "which may be large" if self.mib is None else f"about {self.mib:,.0f} MB"
            print(f"Downloading {self.name}, {size}, from {url}", file=sys.stderr)
        begun = self.path.with_name(f"{self.name}.{key(url)[:8]}.begun")
        with suppress(FileNotFoundError):
            begun.replace(arrived)  # so that no other process adds to it
        resumed = arrived.exists()
        try:
            transfer(url, arrived)
            if resumed and self._fault(arrived):  # the file may have changed in between
                arrived.unlink()
                transfer(url, arrived)
        except (Failed, KeyboardInterrupt) as error:
            if arrived.exists() and arrived.stat().st_size:
                arrived.replace(begun)
            if isinstance(error, Failed):
                return str(error)
            raise
        return None

    def _keep(self, arrived: Path) -> Path:
        """Move a verified file into the cache, in the container that its name promises."""
        with arrived.open("rb") as file:
            packed = file.read(2) == b"\x1f\x8b"
        if not self.name.endswith((".zip", ".tar.gz")) and not (packed and self.name.endswith(".gz")):
            content = self._content(arrived)[0]
            arrived.write_bytes(gzip.compress(content, 1) if self.name.endswith(".gz") else content)
        return arrived.replace(self.path)

    def _mirrored(self) -> list[str]:
        """The mirror's copies, under our name or as a source offers the file."""
        mirror = os.environ.get("BENCH_MIRROR")
        names = [self.name, *(url.rpartition("/")[2] for url in self.sources), self.name.removesuffix(".gz")]
        paths = [Path(mirror or "").expanduser() / name for name in dict.fromkeys(names)]
        return [str(path) for path in paths if mirror and path.is_file()]

    def fetch(self) -> Path:
        """The verified file. It appears in the cache whole or not at all."""
        if self.present and not self._fault(self.path):
            return self.path
        offline = bool(os.environ.get("BENCH_OFFLINE"))
        faults = [f"BENCH_OFFLINE is set, so {self.sources[0]} was not tried"] if offline else []
        self.path.parent.mkdir(parents=True, exist_ok=True)
        for source in (*self._mirrored(), *(() if offline else self.sources)):
            with tempfile.TemporaryDirectory(dir=self.path.parent, prefix=".") as folder:
                arrived, fault = Path(folder) / self.name, None
                if source in self.sources:
                    fault = self._download(source, arrived)
                else:
                    shutil.copyfile(source, arrived)
                if not (fault := fault or self._fault(arrived)):
                    return self._keep(arrived)
            faults.append(f"{source}: {fault}")
        raise Unavailable(
            f"Cannot get {self.name} ({'; '.join(faults)}). Put that file, or what one of these addresses gives, in a "
            f"folder and set BENCH_MIRROR to it. Or save it as {self.path}."
        )
