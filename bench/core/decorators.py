"""`@method`, `@task` and `@dataset`. A wrong option is refused on the line that declares it."""

import os
from collections.abc import Callable, Collection, Mapping
from dataclasses import fields
from functools import partial
from numbers import Real
from typing import Any, get_args

from .errors import BenchError, unknown
from .graph import TRAITS
from .parameters import declared, name_of
from .plugins import Dataset, Function, Method, Metric, Plugin, Takes, Task


def method(function: Function | None = None, /, **options: Any) -> Any:
    """Declare a method: a generator `(snapshots, rng, *, parameter=default)`.

    For each `Snapshot` it yields a float array, with a row for each of `graph.active` or for all
    `graph.num_nodes`. It gets the next snapshot only after that. Use it bare, or with options.

    Options:
        name, title, citation: Its name in commands and in tables, and a BibTeX entry.
        takes: "events" makes it an event method, `(stream, rng)`: see `EventStream`. With "both", it also
            runs under the snapshot protocols, where each snapshot's edges are one turn of events.
        scores: The one task for which it yields a function `score(u, v)` in place of vectors.
        search: For `--tune`, a list of choices or a (low, high) range per parameter.
        refuses: Kinds of graph that it cannot take: "directed", "weighted", "bipartite", "cumulative".
        files: Files that only another process or compiled code reads for it, relative to its own.
        footprint: `(nodes, parameters) -> bytes`, so that a dataset too large is refused at once.
        baseline: It stands in the baselines' band, and may be at chance.
    """
    return _declare(Method, options, function)


def task(function: Function | None = None, /, **options: Any) -> Any:
    """Declare a task: a generator `(evaluation, *, parameter=default)` of `Score(snapshot, metric, value)`.

    The harness averages each metric over its snapshots. Raise `NotApplicable` if there is nothing to score.

    Options:
        name, title, citation, refuses, files: As for `method`.
        metrics: The names, or `Metric`s, that get a table, the main one first; or `(protocol) -> metrics`.
        lower_is_better: The direction of the metrics that give none of their own.
        takes: "events" or "both", for a task that has a form under the event protocols.
        needs_labels, needs_event_labels: It does not apply to a dataset without such labels.
        prepare: `(graph, seed, *, parameter=default) -> graph` makes the stream that methods embed.
            It also gets the protocol if its third argument is `protocol`.
        describe: `(protocol, parameters) -> str`, for the report's paragraph on the protocol.
        scorers: Another task's name. The methods and baselines that score its pairs compete here too.
        predict: For `bench predict`, `(evaluation, wish)` yields `Rows`.
        measures_cost: Its scores are time or memory, so they depend on the machine.
    """
    return _declare(Task, options, function)


def dataset(function: Function | None = None, /, **options: Any) -> Any:
    """Declare a dataset: a function `(*, parameter=default)` that returns anything that `bench.load` takes.

    Options:
        name, title, citation, files: As for `method`.
        licence: The terms of the data, which `bench fetch` prints.
    """
    return _declare(Dataset, options, function)


def _list_of(*types: type) -> Callable[[Any], bool]:
    def holds(value: Any) -> bool:
        listed = isinstance(value, Collection) and not isinstance(value, str)
        return listed and all(isinstance(item, types) for item in value)

    return holds


def _is_space(values: Any) -> bool:
    if isinstance(values, list):
        return bool(values)
    return isinstance(values, tuple) and len(values) == 2 and _list_of(Real)(values) and values[0] <= values[1]


def _is_metrics(value: Any) -> bool:
    return callable(value) or (_list_of(str, Metric)(value) and len(value) > 0)


def _is_search(value: Any) -> bool:
    return isinstance(value, Mapping) and all(map(_is_space, value.values()))


# For each option: a test of its value, and what it takes in words.
_RULES: dict[str, tuple[Callable[[Any], bool], str]] = {
    "name": (lambda value: isinstance(value, str) and bool(value), "text"),
    "takes": (lambda value: value in get_args(Takes), '"snapshots", "events" or "both"'),
    "predicting": (lambda value: isinstance(value, Mapping), "a dict of parameters"),
    "cost": (lambda value: isinstance(value, Real), "a number"),
    "files": (_list_of(str, os.PathLike), "a list of paths"),
    "refuses": (_list_of(str), f"a list of any of {', '.join(TRAITS)}"),
    "metrics": (_is_metrics, "a list of names"),
    "search": (_is_search, "a list of choices or a (low, high) tuple for each parameter"),
}
_ITS_OWN = ("function", "title")
_RULES |= dict.fromkeys(
    ("title", "citation", "licence", "scores", "scorers"), (lambda value: isinstance(value, str), "text")
)
_RULES |= dict.fromkeys(("footprint", "prepare", "predict", "describe", "downloads"), (callable, "a function"))
_FLAG = (lambda value: isinstance(value, bool), "True or False")


def _declare(sort: type[Plugin], options: dict[str, Any], function: Function | None) -> Any:
    if function is None:
        return partial(_declare, sort, options)
    if not callable(function):
        raise BenchError(f"@{sort.noun} takes its options by name, as in @{sort.noun}(name={function!r}).")
    if isinstance(function, partial) and isinstance(function.func, sort):  # a variant of a declared one
        options = {name: value for name, value in vars(function.func).items() if name not in _ITS_OWN} | options
        function = partial(function.func.function, *function.args, **function.keywords)
    defaults = {option.name: option.default for option in fields(sort) if option.name != "function"}
    for name, value in options.items():
        if name not in defaults:
            raise unknown(f"option of @{sort.noun}:", name, defaults)
        holds, wanted = _RULES.get(name, _FLAG)
        if value is not defaults[name] and not holds(value):
            hint = f" Did you mean {name}=[{value!r}]?" if isinstance(value, str) and holds([value]) else ""
            raise BenchError(f"@{sort.noun}: {name}={value!r} is not valid; it takes {wanted}.{hint}")
    if sort is Method and options.get("takes") == "both" and not options.get("scores"):
        raise BenchError('@method: takes="both" needs `scores`, the task whose pairs it scores on snapshots.')
    for trait in options.get("refuses", ()):
        if trait not in TRAITS:
            raise unknown("kind of graph in `refuses`:", trait, TRAITS)
    for name in options.get("search", ()):
        if name not in (parameters := declared(function, sort.given)):
            raise unknown("parameter in `search`:", name, parameters)
    return sort(function, **{"name": name_of(function), **options})
