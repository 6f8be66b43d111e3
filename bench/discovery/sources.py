"""The source code behind a plugin: read once, hashed for the cache key, and run as it was read.

Workers import users' modules from the text that was hashed, never from disk. So a file edited
during a run cannot store a result under the wrong key, and a cluster needs no shared folder.
"""

import hashlib
import importlib.abc
import importlib.metadata
import importlib.util
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from functools import cache
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path

from bench.core.errors import is_library, is_own

from . import code, importing


@dataclass
class Sources:
    """A plugin's modules, by import name, and the versions of the libraries that they import."""

    # The user's own modules, as (path, text).
    local: dict[str, tuple[str, bytes]] = field(default_factory=dict)
    # A hash per module of this package, and a version per library.
    installed: dict[str, str] = field(default_factory=dict)
    folder: str | None = None
    # The user's packages that Python finds by itself, as on PYTHONPATH, and not for lying beside the plugin.
    shared: set[str] = field(default_factory=set)

    def digest(self) -> str:
        texts = {name: code.read(text, "").digest for name, (_, text) in self.local.items()}
        return hashlib.sha256(repr(sorted((texts | self.installed).items())).encode()).hexdigest()

    def add_file(self, name: str, path: Path) -> None:
        """Record a module and, through its import statements, all that it depends on."""
        text = path.read_bytes()
        found = code.read(text, name if path.name == "__init__.py" else name.rpartition(".")[0])
        if is_own(path) or is_library(path):
            self.installed[name] = found.digest
        else:
            self.local[name] = (str(path), text)
        self.add_modules((imported for _, imported in found.imports), within=name.partition(".")[0])

    def add_modules(self, names: Iterable[str], within: str = "") -> None:
        """Record modules by name. Libraries go by their version, except the package `within`."""
        for name in names:
            top = name.partition(".")[0]
            for module, path in self._locate(name):
                if top not in ("bench", within) and is_library(path):
                    # A module that was dropped among the libraries by hand has no version.
                    self.installed[top] = version(top) or hashlib.sha256(path.read_bytes()).hexdigest()
                    break
                if module not in self.local and module not in self.installed and path.suffix == ".py":
                    self.add_file(module, path)

    def _locate(self, name: str) -> Sequence[tuple[str, Path]]:
        """The files of a dotted name and of its parents, found without importing any."""
        top = name.partition(".")[0]
        if top == "bench":
            return _own_files(name)
        if top in sys.stdlib_module_names:
            return ()
        beside = PathFinder.find_spec(top, [self.folder]) if self.folder else None
        elsewhere = None if beside and beside.origin else _installed_spec(top)
        spec = elsewhere if elsewhere and elsewhere.origin else beside or elsewhere
        if spec and spec is elsewhere:
            self.shared.add(top)
        return list(_files(spec, name))

    def importable(self) -> AbstractContextManager[None]:
        return importing.serving(self.local, self.folder, self.shared)

    def libraries(self) -> dict[str, str]:
        """The version of each library, by import name."""
        return {
            name: version for name, version in self.installed.items() if name in _distributions() and name != "bench"
        }


def _files(spec: ModuleSpec | None, name: str) -> Iterator[tuple[str, Path]]:
    """Follows a dotted name down from the spec of its first part."""
    top, *rest = name.split(".")
    while spec:
        if spec.has_location and spec.origin:
            yield top, Path(spec.origin)
        if not rest or not spec.submodule_search_locations:
            return
        spec = PathFinder.find_spec(rest[0], list(spec.submodule_search_locations))
        top = f"{top}.{rest.pop(0)}"


@cache
def _own_files(name: str) -> tuple[tuple[str, Path], ...]:
    """The modules that a name in this package stands for. Every plugin asks for the same ones."""
    found = list[tuple[str, Path]]()
    for module, path in _files(sys.modules["bench"].__spec__, name):
        if path.name != "__init__.py":
            found.append((module, path))
            continue
        # Our packages only gather names, so follow the one that was asked for.
        asked = name.removeprefix(module).removeprefix(".")
        gathered = code.read(path.read_bytes(), module).imports
        homes = [home for bound, home in gathered if asked in (bound, "*") and home.startswith("bench.")]
        found += [file for home in homes for file in _own_files(home)]
    return tuple(found)


def _installed_spec(name: str) -> ModuleSpec | None:
    try:
        return importlib.util.find_spec(name)
    except (ValueError, ImportError):  # `__main__`, and modules made in memory
        return None


_distributions = cache(importlib.metadata.packages_distributions)


def _release(distribution: importlib.metadata.Distribution) -> str:
    """Its version. One installed from a folder or a repository changes without a new number, so its code counts."""
    if distribution.read_text("direct_url.json") is None:
        return distribution.version
    modules = [line for line in (distribution.read_text("RECORD") or "").splitlines() if ".py," in line]
    return f"{distribution.version}+{hashlib.sha256(repr(sorted(modules)).encode()).hexdigest()[:8]}"


@cache
def releases(module: str) -> dict[str, str]:
    """The installed packages that provide a top-level module, and their versions."""
    return {name: _release(importlib.metadata.distribution(name)) for name in _distributions().get(module, [])}


def version(module: str) -> str:
    return " ".join(sorted(set(releases(module).values())))
