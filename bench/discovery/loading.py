"""Turns whatever stands for a dataset (a name, a path, a function, a table) into a graph."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from bench.core import parameters
from bench.core.errors import BenchError, describe, existing
from bench.core.graph import TemporalGraph
from bench.core.plugins import Dataset
from bench.data.options import DataOptions
from bench.store.cache import Cache
from bench.store.files import key

from . import labels
from .registry import Choice, choose, is_path, registered

_OPTIONS = parameters.declared(lambda options=DataOptions(): None, 0)
_ARCHIVE_SUFFIXES = {".gz", ".bz2", ".xz", ".zst", ".zip"}


@dataclass(frozen=True)
class Data:
    """A dataset under the name that results give it."""

    label: str
    title: str
    graph: TemporalGraph
    # The catalogue's own entry, unchanged: only such data is compared with published figures.
    standard: bool = False
    citation: str = ""
    values: dict[str, Any] = field(default_factory=dict)


def _read(source: Any, settings: Mapping[str, Any]) -> TemporalGraph:
    from bench.data.reading import read

    if isinstance(source, TemporalGraph):
        return source
    settings = dict(settings)
    # From Python, these may be tables or mappings.
    on_nodes = settings.pop("labels", None), settings.pop("node_features", None)
    for name in ("columns", "event_features", "event_labels"):
        if isinstance(value := settings.get(name), list | tuple | range | int):
            settings[name] = str(value) if isinstance(value, int) else ",".join(map(str, value)) or None
        elif not isinstance(value, str | None):
            raise BenchError(f"{name} takes the names of columns, not a {type(value).__name__}.")
    options = DataOptions(**parameters.validate("data", _OPTIONS, settings))
    return read(source, options, *on_nodes)


def _scored_as_asked(graph: TemporalGraph, settings: Mapping[str, Any]) -> TemporalGraph:
    """A short stream is scored from halfway, unless the user gave a history that it can honour."""
    if "history" not in settings or graph.first_scored or not graph.scored_steps.start < graph.history < len(graph):
        return graph
    recorded = graph.recorded and replace(graph.recorded, first_scored=graph.history)
    return replace(graph, first_scored=graph.history, recorded=recorded)


def _compact_key(choice: Choice[Dataset]) -> str:
    values = choice.values()
    files = [Path(value).stat() for value in values.values() if isinstance(value, str) and Path(value).is_file()]
    return key(choice.entry.version, values, [(file.st_size, file.st_mtime_ns) for file in files])


def downloads(choice: Choice[Dataset]) -> list[Any]:
    return list(choice.plugin.downloads(choice.values())) if choice.plugin.downloads else []


def at_hand(name: str) -> bool:
    """Whether a registered dataset can be had without the network."""
    choice = choose(Dataset, name)[0]
    if all(file.present for file in downloads(choice)):
        return True
    return Cache.default().graph_path(_compact_key(choice)).exists()


def _build(choice: Choice[Dataset]) -> TemporalGraph:
    plugin, cache = choice.plugin, Cache.default()
    if plugin.downloads and (graph := cache.graph(_compact_key(choice))):
        return graph
    try:
        with choice.entry.sources.importable():
            made = plugin(**parameters.arguments(plugin.function, Dataset.given, choice.values()))
    except (BenchError, OSError):
        raise
    except Exception as error:
        raise BenchError(f"The dataset {choice.label} failed: {describe(error)}") from error
    graph = _read(made, {})
    if plugin.downloads:
        cache.store_graph(_compact_key(choice), graph)
    return graph


@dataclass(frozen=True)
class Request:
    """A dataset whose name, path and parameters are checked, but which is not read yet."""

    label: str
    source: Any
    settings: dict[str, Any] = field(default_factory=dict)

    @property
    def takes_options(self) -> bool:
        return not isinstance(self.source, Choice | TemporalGraph)

    @property
    def title(self) -> str:
        named = isinstance(self.source, Choice) and self.label == self.source.label
        return self.source.title if named else self.label

    def load(self) -> Data:
        if not isinstance(self.source, Choice):
            settings = self.settings if self.takes_options else {}
            return Data(self.label, self.title, _scored_as_asked(_read(self.source, settings), settings))
        choice = self.source
        standard = choice.entry.built_in and not choice.settings and self.label == choice.label
        graph = _scored_as_asked(_build(choice), choice.settings)
        return Data(self.label, self.title, graph, standard, choice.plugin.citation, choice.values())


def _stem(path: Path) -> str:
    path = path.resolve() if path.is_dir() else path
    path = path.with_suffix("") if path.suffix.lower() in _ARCHIVE_SUFFIXES else path
    return path.name.removeprefix("out.") if path.is_dir() or path.name.startswith("out.") else path.stem


def _named(wanted: Any) -> tuple[str | None, Any]:
    """`Ours=edges.csv` as the user's name and the rest. A folder, like a file, may have an equals sign in its path."""
    if not isinstance(wanted, str) or any(map(os.path.isdir, (wanted, wanted.rpartition("[")[0]))):
        return None, wanted
    return labels.split(wanted.strip())


def _only(wanted: Any, found: list[Request]) -> Request:
    if len(found) > 1:
        raise BenchError(f"{wanted} holds several datasets. Name one, as in FILE.py:{found[0].label}.")
    return found[0]


def _request(wanted: Any, options: Mapping[str, Any]) -> list[Request]:
    if isinstance(wanted, Mapping):
        return [replace(_only(wanted[name], _request(wanted[name], options)), label=str(name)) for name in wanted]
    if isinstance(wanted, str | os.PathLike):
        text = str(wanted).strip()
        name, settings = (text, {}) if os.path.exists(text) else parameters.split(text)  # noqa: PTH110 (it may be long)
        own_name, rest = _named(wanted)
        if own_name:
            return _request({own_name: rest}, options)
        if is_path(Dataset, name) and not name.endswith(".py") and ".py:" not in name:
            path = existing(name)
            parameters.validate("data", _OPTIONS, settings)
            return [Request(_stem(path) + text.removeprefix(name), path, {**options, **settings})]
    elif not callable(wanted) or hasattr(wanted, "to_dict"):  # PyTorch Geometric's data can be called
        name = wanted.notes.get("name", "data") if isinstance(wanted, TemporalGraph) else "data"
        return [Request(name, wanted, dict(options))]
    return [Request(choice.label, choice) for choice in choose(Dataset, wanted)]


def requests(wanted: list[Any], options: Mapping[str, Any]) -> list[Request]:
    parameters.validate("data", _OPTIONS, {name: _OPTIONS.get(name, [0])[0] for name in options})
    found = [request for one in wanted for request in _request(one, options)]
    spelled: dict[str, str] = {}
    for own_name, rest in map(_named, wanted):
        if own_name and spelled.setdefault(own_name, rest) != rest:
            raise BenchError(f"Two different datasets are both named {own_name!r}. Rename one of them.")
    if options and not any(request.takes_options for request in found):
        name, value = next(iter(options.items()))
        raise BenchError(
            f"--{name.replace('_', '-')} applies to a data file, and none was given. A named dataset "
            f"takes its own parameters in brackets, as in 'collegemsg[{name}={value}]'; see `bench list`."
        )
    return found


def load_one(source: Any, options: Mapping[str, Any]) -> Data:
    return _only(source, requests([source], options)).load()


def load(source: Any, *, name: str | None = None, **options: Any) -> TemporalGraph:
    """Read a dataset: a name, a path, a DataFrame, a PyTorch Geometric `TemporalData`, or a list of snapshots.

    A snapshot is a networkx graph, a matrix, an array of edges, a DataFrame or a `Data`. The options are
    those of the command line, such as `snapshots="7d"`, `directed=True` or `event_features=["amount"]`.
    `labels` and `node_features` may also be mappings or DataFrames.
    """
    data = load_one(source, options)
    return replace(data.graph, notes=data.graph.notes | {"name": name or data.label})


def not_fetched() -> list[str]:
    return [name for name in registered(Dataset) if not at_hand(name)]
