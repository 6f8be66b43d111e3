"""Gets a dataset's files: from the mirror folder, else upstream, else a pinned second source."""

import gzip
import hashlib
import os
import shutil
import sys
import tarfile
import tempfile
import zipfile
from dataclasses import dataclass
from pathlib import Path

from bench.core.errors import BenchError, Unavailable
from bench.store.cache import DOWNLOADS, Cache

GITHUB = "https://raw.githubusercontent.com/"
_LARGE_MIB = 20
_TIMEOUT_SECONDS = (5, 60)  # to connect, and between bytes


@dataclass(frozen=True)
class Download:
    """One file. Its hash covers the content and not the container, since archives get repacked."""

    name: str
    sources: tuple[str, ...]
    sha256: str | None
    mib: float = 1

    @property
    def path(self) -> Path:
        return Cache.default().root / DOWNLOADS / self.name

    @property
    def present(self) -> bool:
        return self.path.is_file()

    def _fault(self, path: Path) -> str | None:
        """Why a file is not this one, if it is not."""
        from bench.data.rows import read_bytes, tar_members

        if self.sha256 is None:
            return None if zipfile.is_zipfile(path) else "it is not a whole zip archive"
        digest = hashlib.sha256()
        try:
            if self.name.endswith(".tar.gz"):
                for _, data in tar_members(path):
                    digest.update(data)
            else:
                digest.update(path.read_bytes() if self.name.endswith(".zip") else read_bytes(path))
        except (BenchError, tarfile.TarError, EOFError):
            return "it is cut short or damaged"
        return None if digest.hexdigest() == self.sha256 else "its content has the wrong hash"

    def _obtain(self, source: str, folder: Path) -> Path:
        """The file from one source, in a scratch folder, in the container that its name promises."""
        import pooch

        from bench.data.rows import read_bytes

        if "://" not in source:
            return Path(shutil.copyfile(source, folder / self.name))
        if self.mib >= _LARGE_MIB:
            print(f"Downloading {self.name}, about {self.mib:,.0f} MB, from {source}", file=sys.stderr)
        arrived = folder / Path(source).name
        pooch.HTTPDownloader(progressbar=sys.stderr.isatty(), timeout=_TIMEOUT_SECONDS, chunk_size=2**16)(
            source, str(arrived), None
        )
        if arrived.suffix == Path(self.name).suffix:
            return arrived
        (folder / self.name).write_bytes(gzip.compress(read_bytes(arrived), 1))
        return folder / self.name

    def fetch(self) -> Path:
        """The verified file. It appears in the cache whole or not at all."""
        import requests

        if self.present and not self._fault(self.path):
            return self.path
        mirror, offline = os.environ.get("BENCH_MIRROR"), bool(os.environ.get("BENCH_OFFLINE"))
        faults = [f"BENCH_OFFLINE is set, so {self.sources[0]} was not tried"] if offline else []
        mirrored = [str(path) for path in [Path(mirror or "").expanduser() / self.name] if mirror and path.is_file()]
        self.path.parent.mkdir(parents=True, exist_ok=True)
        for source in mirrored if offline else (*mirrored, *self.sources):
            with tempfile.TemporaryDirectory(dir=self.path.parent, prefix=".") as folder:
                try:
                    arrived = self._obtain(source, Path(folder))
                    if not (fault := self._fault(arrived)):
                        return arrived.replace(self.path)
                except requests.HTTPError as error:
                    fault = f"HTTP {getattr(error.response, 'status_code', 'error')}"
                except (requests.ConnectionError, requests.Timeout):
                    fault = "no connection"
                except (requests.RequestException, BenchError):
                    fault = "it is cut short or damaged"
            faults.append(f"{source}: {fault}")
        raise Unavailable(
            f"Cannot get {self.name} ({'; '.join(faults)}). Put that file in a folder and set BENCH_MIRROR "
            f"to it, or save it as {self.path}."
        )
