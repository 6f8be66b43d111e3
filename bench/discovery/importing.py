"""Imports a user's modules from their recorded text, and keeps one plugin's modules from the next."""

import multiprocessing
import os
import sys
import tempfile
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from importlib.machinery import ExtensionFileLoader, ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import spec_from_file_location
from itertools import takewhile
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import psutil

from bench.core.errors import is_library, is_own

# A plugin's file is imported under a name that begins so, since its own may be that of a library.
FILE_PREFIX = "_bench_"
# The variable that names a folder which outlives no worker, even a killed one.
SCRATCH = "BENCH_SCRATCH"
Texts = dict[str, tuple[str, bytes]]
# A process that the plugin spawns imports this in the place of the plugin's file.
_STAND_IN = """\
import sys
from bench.discovery.importing import Recorded
sys.meta_path.insert(0, Recorded({modules!r}))
del sys.modules[__name__]
__import__(__name__)
"""


def top_of(name: str) -> str:
    return name.partition(".")[0]


class _TextLoader(SourceFileLoader):
    def __init__(self, name: str, path: str, text: bytes) -> None:
        super().__init__(name, path)
        self.text = text

    def get_code(self, fullname: str) -> CodeType:
        return self.source_to_code(self.text, self.path)


class Recorded:
    """A finder for modules given as (path, text)."""

    def __init__(self, modules: Texts) -> None:
        self.modules, self.known_path = modules, set(sys.path)
        self.tops = set(map(top_of, modules))

    def _is_shadowed(self, top: str) -> bool:
        """Whether the plugin has put a folder first on the path that has another module of this name."""
        spec = PathFinder.find_spec(top, list(takewhile(lambda entry: entry not in self.known_path, sys.path)))
        ours = self.modules.get(top)
        return bool(spec and spec.origin and not (ours and Path(spec.origin).resolve() == Path(ours[0]).resolve()))

    def find_spec(self, fullname: str, path: Sequence[str] | None, target: Any = None) -> ModuleSpec | None:
        if top_of(fullname) not in self.tops or self._is_shadowed(top_of(fullname)):
            return None
        if fullname in self.modules:
            file, text = self.modules[fullname]
            return spec_from_file_location(fullname, file, loader=_TextLoader(fullname, file, text))
        if any(name.startswith(f"{fullname}.") for name in self.modules):  # a folder with no __init__.py
            return PathFinder.find_spec(fullname, path) or ModuleSpec(fullname, None, is_package=True)
        return None


def _spec(module: Any) -> ModuleSpec | None:
    # Asking a lazy module for an attribute would load it.
    return vars(module).get("__spec__") if type(module) is ModuleType else None


def users_file(module: Any) -> Path | None:
    """The file or folder of a module that is neither ours nor a library's."""
    spec = _spec(module)
    if spec is None:
        return None
    # A namespace package looks for its parent to answer this, and the parent may be gone.
    with suppress(KeyError):
        for place in [spec.origin] if spec.has_location else spec.submodule_search_locations or ():
            path = Path(str(place))
            return None if is_own(path) or is_library(path) else path
    return None


def _take_out(tops: Collection[str]) -> dict[str, Any]:
    return {name: sys.modules.pop(name) for name in list(sys.modules) if top_of(name) in tops}


def _is_edited(name: str, path: str, text: bytes) -> bool:
    spec = _spec(sys.modules.get(name))
    if spec is None:
        return False
    if isinstance(spec.loader, _TextLoader):
        return spec.loader.text != text
    return Path(path).exists() and Path(path).stat().st_mtime > psutil.Process().create_time() + 1


def _users_packages(names: Collection[str]) -> set[str]:
    """Those among these modules that can be imported anew. Compiled code cannot."""
    specs = {name: spec for name in names if (spec := _spec(sys.modules[name]))}
    compiled = {top_of(name) for name, spec in specs.items() if isinstance(spec.loader, ExtensionFileLoader)}
    return {name for name in specs if "." not in name and name not in compiled and users_file(sys.modules[name])}


def _end_joblib_workers(earlier: set[Any]) -> None:
    """joblib keeps its processes for the next caller, with this plugin's code in them."""
    if any(child.name.startswith("LokyProcess") for child in set(multiprocessing.active_children()) - earlier):
        from joblib.externals.loky import get_reusable_executor

        get_reusable_executor(reuse=True).shutdown(kill_workers=True)


@contextmanager
def serving(modules: Texts, folder: str | None, shared: set[str]) -> Iterator[None]:
    """Import these modules from their text, and forget the user's modules afterwards.

    The `shared` packages may be libraries in all but their metadata, and many a library breaks when
    it is imported twice. So they are imported again only once they have been edited.
    """
    private = set(map(top_of, modules)) - shared
    _take_out({top_of(name) for name in modules if top_of(name) in shared and _is_edited(name, *modules[name])})
    hidden, path = _take_out(private), sys.path[:]
    present, children = set(sys.modules), set(multiprocessing.active_children())
    with ExitStack() as stack:
        for name in private:
            if name.startswith(FILE_PREFIX):
                sys.path.append(stack.enter_context(tempfile.TemporaryDirectory(dir=os.environ.get(SCRATCH))))
                Path(sys.path[-1], f"{name}.py").write_text(_STAND_IN.format(modules=modules), encoding="utf-8")
        sys.path.extend([folder] if folder else [])
        finder = Recorded(modules)
        sys.meta_path.insert(0, finder)
        try:
            yield
        finally:
            _end_joblib_workers(children)
            sys.meta_path.remove(finder)
            _take_out(private | _users_packages(sys.modules.keys() - present) - shared)
            sys.modules.update(hidden)
            for entry in set(sys.path) - set(path):
                sys.path_importer_cache.pop(entry, None)  # "lib" is another folder for the next plugin
            sys.path[:] = path
