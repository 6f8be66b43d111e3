"""Sees which files a user's code reads, through Python's audit events."""

import ast
import os
import sys
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, lru_cache
from pathlib import Path
from types import FrameType
from typing import Any

from bench.core.errors import is_library, is_own
from bench.core.outcomes import Usage
from bench.discovery import code
from bench.discovery.importing import top_of, users_file
from bench.discovery.sources import Sources
from bench.store.ownership import is_cache_name

from .usage import ABSENT, digest

_SYSTEM_FOLDERS = ("/proc/", "/sys/", "/dev/", "/etc/")
# People edit such files, also while a job runs. Any other that changes then is the job's own work.
_EDITED = (".py", ".json", ".yaml", ".yml", ".toml", ".ini", ".cfg")
# Compiled readers open such files unseen.
_READ_NATIVELY = (".h5", ".hdf5", ".keras", ".safetensors", ".parquet", ".feather", ".arrow", ".onnx", ".mat", ".nc")
# A file's times come from a clock that may lag by this many seconds.
_CLOCK_TICK = 0.02
_HANDING = ("subprocess.Popen", "os.system", "sqlite3.connect", "ctypes.dlopen")
_EVENTS = {"open", "os.rename", "os.listdir", "os.scandir", *_HANDING}
_watches: list["Watch"] = []
_busy = threading.local()


def _is_of_interest(path: Path) -> bool:
    ours = is_own(path) or is_cache_name(path.name) or "__pycache__" in path.parts
    return not (ours or str(path).startswith(_SYSTEM_FOLDERS) or is_library(path))


@lru_cache(maxsize=64)
def _words(text: bytes) -> list[str]:
    """The strings in a module that may name a file."""
    with suppress(SyntaxError, ValueError):
        constants = (node.value for node in ast.walk(code.parse(text)) if isinstance(node, ast.Constant))
        return [word for word in constants if isinstance(word, str) and word.isprintable() and " " not in word]
    return []


class Watch:
    """The files read so far, each with its hash at that moment."""

    def __init__(self, active: bool) -> None:
        self.active, self.start = active, time.time() - _CLOCK_TICK
        self.read: dict[Path, str] = {}
        self.written: set[Path] = set()
        # They were made or changed between the start and their first reading.
        self.fresh: set[Path] = set()
        # They were handed to a program, which may as well have written them.
        self.handed: set[Path] = set()

    def _has_changed(self, path: Path) -> bool:
        return not path.exists() or self.start <= path.stat().st_ctime <= time.time() + 1

    def note(self, path: Path, handed: bool = False) -> None:
        if path in self.read or path in self.written or not _is_of_interest(path):
            return
        if handed:
            self.handed.add(path)
        if os.path.exists(path):  # noqa: PTH110 (it raises for no path)
            if not (path.is_file() or path.is_dir()):
                return
            if self._has_changed(path):
                self.fresh.add(path)
        made_by_the_job = path in self.fresh and path.suffix not in _EDITED
        self.read[path] = ABSENT if made_by_the_job else digest(path)

    def _is_input(self, path: Path) -> bool:
        if path in self.written:
            return False
        if path in self.handed and path.suffix != ".py" and self._has_changed(path):
            return False
        if path in self.fresh:
            return path.suffix in _EDITED and path.exists()
        if self.read[path] == ABSENT:
            return path.suffix in _EDITED or not os.path.exists(path)  # noqa: PTH110
        return True

    def inputs(self) -> dict[Path, str]:
        """What was read, less what the job wrote itself."""
        return {path: then for path, then in list(self.read.items()) if self._is_input(path)}

    def _note_unseen(self, texts: list[bytes], values: Iterable[Any], folders: list[str]) -> None:
        """No event tells of a compiled reader, or of a test for a file, so go by the names in the code."""
        words = [*(word for text in texts for word in _words(text)), *(one for one in values if isinstance(one, str))]
        tests = any(test in text for text in texts for test in (b"exists(", b"isfile(", b"is_file("))
        for word in words:
            if (native := word.endswith(_READ_NATIVELY)) or (tests and word.endswith(_EDITED)):
                for path in (Path(folder, word) for folder in folders):
                    if os.path.isfile(path) == native:  # noqa: PTH113
                        self.note(path)

    def usage(self, sources: Sources, values: Iterable[Any], place: list[str]) -> Usage:
        """What was read beyond these sources."""
        if not self.active:
            return Usage()
        with _unwatched():
            for name, module in list(sys.modules.items()):  # an earlier job may have imported them
                if top_of(name) in sources.shared and (path := users_file(module)) and path.is_file():
                    self.note(path)
            covered = {Path(path) for path, _ in sources.local.values()}
            modules = [path for path in self.inputs().keys() - covered if path.suffix == ".py" and path.is_file()]
            texts = [path.read_bytes() for path in modules]
            self._note_unseen([*texts, *(text for _, text in sources.local.values())], values, place)
            imported = Sources()
            imported.add_modules({top_of(name) for text in texts for _, name in code.read(text, "").imports})
            files = {str(path): then for path, then in self.inputs().items() if path not in covered}
            return Usage(files, imported.libraries(), place if files else [])


def _frames(frame: FrameType | None) -> Iterator[FrameType]:
    while frame:
        yield frame
        frame = frame.f_back


def _is_users(frame: FrameType) -> bool:
    name = frame.f_code.co_filename
    return not (name.startswith("<frozen") or is_own(Path(name)) or is_library(Path(name)))


def _in_library_import(frame: FrameType) -> bool:
    """Whether a library is reading its own settings as it loads."""
    for caller in _frames(frame):
        if _is_users(caller):
            return False
        if caller.f_code.co_name == "<module>" and caller.f_globals.get("__name__") != "__main__":
            return True
    return False


def _listed_by_user(frame: FrameType) -> bool:
    """Libraries and the import system list folders all the time, for ends of their own."""
    for caller in _frames(frame):
        module = top_of(str(caller.f_globals.get("__name__")))
        if module not in ("os", "glob", "pathlib"):
            return _is_users(caller)
    return False


def _paths(names: Iterable[Any]) -> list[Path]:
    texts = [os.fsdecode(name) for name in names if isinstance(name, str | bytes | os.PathLike)]
    return [Path(os.path.abspath(text)) for text in texts if "\0" not in text]  # noqa: PTH100 (links stay links)


def _accesses(event: str, arguments: tuple[Any, ...], frame: FrameType) -> tuple[list[Path], list[Path]]:
    """The paths that an event reads, and those that it writes."""
    if event == "open":
        paths = _paths(arguments[:1])
        if arguments[2] & (os.O_WRONLY | os.O_RDWR):
            return [], paths
        return [path for path in paths if not os.path.isdir(path)], []  # noqa: PTH112
    if event == "os.rename":
        return [], _paths(arguments[:2])
    if event in ("os.listdir", "os.scandir"):
        return _paths([arguments[0] or "."]) if _listed_by_user(frame) else [], []
    # A command's words, a database or a shared library. Only what is a file counts.
    words = arguments[1] if event == "subprocess.Popen" and isinstance(arguments[1], list) else arguments[:1]
    words = os.fsdecode(words[0]).split() if event == "os.system" else words
    return list(filter(os.path.isfile, _paths(words))), []


@contextmanager
def _unwatched() -> Iterator[None]:
    _busy.now = True
    try:
        yield
    finally:
        _busy.now = False


def _is_users_bytecode(path: Path) -> bool:
    return path.parent.name == "__pycache__" and _is_of_interest(path.parent.parent / f"{top_of(path.name)}.py")


def _hook(event: str, arguments: tuple[Any, ...]) -> None:
    if not _watches or event not in _EVENTS or getattr(_busy, "now", False) or not (frame := sys._getframe().f_back):
        return
    importing, is_bytecode = frame.f_code.co_filename.startswith("<frozen importlib"), False
    with _unwatched(), suppress(OSError, ValueError):  # the watched code will meet the fault itself
        read, written = _accesses(event, arguments, frame)
        is_bytecode = importing and any(map(_is_users_bytecode, read))
        read = [path for path in read if _is_of_interest(path) and (importing or not _in_library_import(frame))]
        for watch in _watches:
            watch.written.update(written, (path.parent for path in written))
            for path in read:
                watch.note(path, handed=event in _HANDING)
    if is_bytecode:
        # Bytecode goes by its source's size and second, so it can hide an edit. Python now reads the source.
        raise FileNotFoundError(arguments[0])


@cache
def _install_hook() -> None:
    sys.addaudithook(_hook)  # it cannot be removed


@contextmanager
def watching(active: bool = True) -> Iterator[Watch]:
    watch = Watch(active)
    if active:
        _install_hook()
        _watches.append(watch)
    try:
        yield watch
    finally:
        if active:
            _watches.remove(watch)
