"""Finds plugins: built in, installed through an entry point, in a file, or passed as a function."""

from __future__ import annotations

import hashlib
import importlib
import importlib.metadata
import inspect
import os
import pkgutil
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from types import ModuleType
from typing import Any, Generic, TypeVar

from bench.core import parameters
from bench.core.errors import BenchError, describe, existing, unknown
from bench.core.plugins import Method, Plugin, Task
from bench.core.seeding import seeded_globals

from . import labels
from .importing import FILE_PREFIX
from .sources import Sources

P = TypeVar("P", bound=Plugin)
_registered: dict[type[Plugin], dict[str, Any]] = {}
# The code that runs each sort of plugin, and so shapes its results.
_HARNESS = {
    "method": ["bench.core.feed", "bench.core.event_feed", "bench.core.alignment"],
    "task": ["bench.core.evaluation"],
    "dataset": ["bench.data.reading"],
}


@dataclass(frozen=True)
class Parcel:
    """What another process needs in order to get the same plugin."""

    sources: Sources
    # Where to import it from, or else its pickle. The pickle travels and is never stored.
    address: tuple[str, str] | bytes

    @property
    def built_in(self) -> bool:
        return isinstance(self.address, tuple) and self.address[0].startswith("bench.")

    @contextmanager
    def opened(self) -> Iterator[Any]:
        with self.sources.importable():
            if isinstance(self.address, bytes):
                import cloudpickle

                yield cloudpickle.loads(self.address)
            else:
                yield getattr(importlib.import_module(self.address[0]), self.address[1])


@dataclass(eq=False)
class Entry(Generic[P]):
    """A plugin, and where it came from."""

    plugin: P
    address: tuple[str, str] | None = None
    sources: Sources = field(default_factory=Sources)
    # The file that the user named.
    file: Path | None = None

    @property
    def built_in(self) -> bool:
        return self.address is not None and self.address[0].startswith("bench.")

    @cached_property
    def parameters(self) -> dict[str, parameters.Parameter]:
        found = parameters.declared(self.plugin.function, self.plugin.given)
        return found | self.plugin.stream_parameters if isinstance(self.plugin, Task) else found

    @cached_property
    def parcel(self) -> Parcel:
        self.sources.add_modules(_HARNESS[self.plugin.noun])
        if self.address:
            module = self.address[0]
            self.sources.add_modules([module], within=module.partition(".")[0])
            return Parcel(self.sources, self.address)
        import cloudpickle

        self.sources.add_modules(_modules_used_by(self.plugin.function))
        try:
            return Parcel(self.sources, cloudpickle.dumps(self.plugin))
        except Exception as error:
            raise BenchError(f"{self.plugin.name} cannot be sent to a worker process: {error}") from None

    @cached_property
    def version(self) -> str:
        """A hash of the plugin's code, of all that it imports and of the files that it declares."""
        digest = hashlib.sha256(f"{self.parcel.address!r} {self.parcel.sources.digest()}".encode())
        for name in self.plugin.files:
            folder = Path(parameters.underlying(self.plugin.function).__code__.co_filename).parent
            with existing(folder / name).open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        return digest.hexdigest()


def _modules_used_by(function: Any) -> set[str]:
    """A function from a notebook has no file to read, so ask what its globals and its code name."""
    bound = [*function.args, *function.keywords.values()] if isinstance(function, partial) else []
    function = parameters.underlying(function)
    cells = [cell.cell_contents for cell in function.__closure__ or ()]
    values = [function, *function.__globals__.values(), *cells, *bound]
    names = {value.__name__ for value in values if isinstance(value, ModuleType)}
    for value in values:
        if inspect.isfunction(value) or inspect.isclass(value):
            names.add(value.__module__)
        if inspect.isfunction(value) and value.__globals__ is function.__globals__:
            names.update(value.__code__.co_names)
    return {name for name in names if name and name != "__main__"}


@dataclass(frozen=True, eq=False)
class Choice(Generic[P]):
    """A plugin as the user asked for it: under a label, with some parameters set."""

    entry: Entry[P]
    label: str
    settings: dict[str, Any]
    # Whether the label is the user's own name for it.
    is_named: bool = False

    @property
    def plugin(self) -> P:
        return self.entry.plugin

    @property
    def title(self) -> str:
        if self.is_named:
            return self.label
        return (self.plugin.title or self.plugin.name) + self.label.removeprefix(self.plugin.name)

    def values(self, **filled: Any) -> dict[str, Any]:
        """Every parameter's value: the user's, else the planner's, else the default."""
        declared = self.entry.parameters
        return {name: self.settings.get(name, filled.get(name, declared[name].default)) for name in declared}


def _declared_in(module: ModuleType, kind: type[P]) -> dict[str, P]:
    """A module's plugins by attribute. Those that it only imports count if it has none of its own."""

    def is_imported(plugin: P) -> bool:
        home = sys.modules.get(plugin.function.__module__, module)
        return home is not module and any(value is plugin for value in vars(home).values())

    found = {attribute: value for attribute, value in vars(module).items() if isinstance(value, kind)}
    return {attribute: plugin for attribute, plugin in found.items() if not is_imported(plugin)} or found


def registered(kind: type[P]) -> dict[str, Entry[P]]:
    """The built-in and installed plugins of one kind, by name."""
    if kind not in _registered:
        _registered[kind] = _discover(kind)
    return _registered[kind]


def _discover(kind: type[P]) -> dict[str, Entry[P]]:
    entries: dict[str, Entry[P]] = {}
    package = importlib.import_module(f"bench.{kind.noun}s")
    for found in pkgutil.iter_modules(package.__path__, f"{package.__name__}."):
        if not found.ispkg:
            for attribute, plugin in _declared_in(importlib.import_module(found.name), kind).items():
                name = plugin.name.replace("_", "-")
                entries[name] = Entry(replace(plugin, name=name), (found.name, attribute))
    for point in importlib.metadata.entry_points(group=f"dyngraph_bench.{kind.noun}s"):
        try:
            plugin = point.load()
            if not isinstance(plugin, kind) or point.name in entries:
                raise BenchError(f"it must be a @{kind.noun} with a name of its own")
            entries[point.name] = Entry(replace(plugin, name=point.name), (point.module, point.attr))
        except Exception as error:  # one broken package must not take the others down
            print(f"Skipped the installed {kind.noun} {point.name!r}: {describe(error)}", file=sys.stderr)
    return entries


def _from_file(kind: type[P], path: Path) -> list[Entry[P]]:
    sources = Sources(folder=str(path.resolve().parent))
    name = FILE_PREFIX + kind.noun
    sources.add_file(name, path.resolve())
    with sources.importable(), seeded_globals(0):  # the file may seed them as it loads
        try:
            module = importlib.import_module(name)
        except (Exception, SystemExit) as error:
            raise BenchError(f"Cannot import {path}: {describe(error)}") from error
        plugins = _declared_in(module, kind)
    if not plugins:
        raise BenchError(f"{path} has no function marked with @{kind.noun}. Import it from bench.")
    return [Entry(plugin, (name, attribute), sources, path.resolve()) for attribute, plugin in plugins.items()]


def is_path(kind: type[Plugin], name: str) -> bool:
    return name not in registered(kind) and (os.sep in name or "." in name or Path(name).exists())


def _entries(kind: type[P], name: str) -> list[Entry[P]]:
    if not is_path(kind, name):
        if name not in registered(kind):
            raise unknown(kind.noun, name, registered(kind))
        return [registered(kind)[name]]
    file, colon, function = name.rpartition(".py:")
    path = existing(f"{file}.py" if colon else name)
    if path.suffix == ".py":
        found = _from_file(kind, path)
        entries = {entry.plugin.name: entry for entry in found}
        if len({id(entry.plugin) for entry in found}) > len(entries):
            raise BenchError(f"{path} has two {kind.noun}s of one name. Give one @{kind.noun}(name=...).")
        if colon and function not in entries:
            raise unknown(f"{kind.noun} of {path}:", function, entries)
        return [entries[function]] if colon else list(entries.values())
    if kind is not Method:
        raise BenchError(f"A {kind.noun} file must be a Python file, and {path} is not.")
    from .precomputed import precomputed

    return [Entry[Any](precomputed(path), file=path.resolve())]


def _choice(entry: Entry[P], suffix: str, settings: Mapping[str, Any]) -> Choice[P]:
    name = entry.plugin.name
    if isinstance(entry.plugin, Method) and not _takes_stream(entry.plugin):
        raise BenchError(f"The method {name} must start with the arguments (snapshots, rng).")
    return Choice(entry, name + suffix, parameters.validate(name, entry.parameters, settings))


def _from_function(kind: type[P], wanted: Any) -> Choice[P]:
    """A partial that sets parameters is the same as setting them in brackets."""
    function = wanted.func if isinstance(wanted, partial) else wanted
    plugin = function if isinstance(function, kind) else kind(function, parameters.name_of(function))
    settings: dict[str, Any] = {}
    if isinstance(wanted, partial):
        declared = parameters.declared(plugin.function, kind.given)
        settings = {key: one for key, one in wanted.keywords.items() if key in declared and parameters.is_plain(one)}
        others = {key: one for key, one in wanted.keywords.items() if key not in settings}
        if wanted.args or others:
            plugin = replace(plugin, function=partial(plugin.function, *wanted.args, **others))
    known = [entry for entry in registered(kind).values() if entry.plugin.function is plugin.function]
    return _choice(known[0] if known else Entry(plugin), labels.brackets(settings), settings)


def _from_text(kind: type[P], text: str) -> list[Choice[P]]:
    if os.path.isfile(text):  # noqa: PTH113 (a grid may be too long for a path)
        return [_choice(entry, "", {}) for entry in _entries(kind, text)]
    name = parameters.split(text)[0]
    variants = parameters.variants(text) if kind is Method else [text]
    return [
        _choice(entry, variant.removeprefix(name).strip(), parameters.split(variant)[1])
        for entry in _entries(kind, name)
        for variant in variants
    ]


def _named(name: str, choices: list[Choice[P]]) -> list[Choice[P]]:
    """The variants of a grid keep, after the user's name, the settings that tell them apart."""
    first = choices[0]
    if any(choice.entry is not first.entry for choice in choices):
        raise BenchError(f"The name {name!r} needs one {first.plugin.noun}, as in {name}=FILE.py:{first.plugin.name}.")
    swept = [key for key, value in first.settings.items() if any(one.settings[key] != value for one in choices)]
    suffixes = [labels.brackets({key: parameters.split(one.label)[1][key] for key in swept}) for one in choices]
    return [replace(one, label=name + suffix, is_named=True) for one, suffix in zip(choices, suffixes, strict=True)]


def choose(kind: type[P], wanted: Any) -> list[Choice[P]]:
    """The plugins that a name, a path, a function or a dict of them stands for. A file may hold several."""
    if isinstance(wanted, Mapping):
        return [choice for name, one in wanted.items() for choice in _named(labels.checked(name), choose(kind, one))]
    if callable(wanted):
        return [_from_function(kind, wanted)]
    name, text = labels.split(str(wanted).strip()) if kind is Method else (None, str(wanted).strip())
    return _named(name, _from_text(kind, text)) if name else _from_text(kind, text)


def _takes_stream(method: Method) -> bool:
    try:
        inspect.signature(method.function).bind_partial(None, None)
    except TypeError:
        return False
    return True


def choose_one(kind: type[P], wanted: Any) -> Choice[P]:
    first, *others = choose(kind, wanted)
    if others and others[-1].entry is first.entry:
        raise BenchError(f"{wanted} is a grid, which only `bench run` takes. Name one, as in {first.label}.")
    if others:
        raise BenchError(f"{wanted} holds several {kind.noun}s. Name one, as in FILE.py:{first.plugin.name}.")
    return first
