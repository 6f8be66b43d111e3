"""`bench.predict()`: what the evaluated pipeline says about the end of a stream, in the user's own names."""

import difflib
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from bench.core.errors import BenchError
from bench.core.outcomes import Wish
from bench.core.plugins import Method, Task
from bench.discovery.registry import choose_one, registered
from bench.engine.devices import check_device
from bench.engine.examples import in_users_terms, write_rows
from bench.engine.planning import Cell, Conditions, jobs_for
from bench.store.cache import Cache
from bench.store.files import file_digest, key, replacing
from bench.store.ownership import claim, sparing

from .single_cell import finished, inputs_of, loaded, protocol_for, refusal


def _mark(path: Path) -> str:
    """Predictions look like anyone's edge list, so the cache notes which ones we wrote."""
    return key("prediction", file_digest(path))


def _is_prediction(path: Path) -> bool:
    return Cache.default().note(_mark(path)) is not None


def _known(sources: Any, names: list[str]) -> tuple[str, ...]:
    wanted = tuple(map(str, sources if isinstance(sources, Iterable) and not isinstance(sources, str) else [sources]))
    known = set(names)
    # Where both sides of a graph use one id, names say which side they are on.
    wanted = tuple(f"source:{name}" if name not in known and f"source:{name}" in known else name for name in wanted)
    for name in wanted:
        if name not in known:
            nearest = difflib.get_close_matches(name, names[:100_000], n=1) or names[:1]
            raise BenchError(f"--source {name!r} is no node of the dataset. Did you mean {nearest[0]!r}?")
    return wanted


def predict(
    method: Any,
    dataset: Any,
    task: Any = "link-prediction",
    out: str | os.PathLike[str] | None = None,
    *,
    top: int | None = None,
    sources: Any = None,
    new: bool = False,
    seed: int = 0,
    protocol: str | None = None,
    device: str = "cpu",
    **data_options: Any,
) -> pd.DataFrame:
    """Return a task's predictions, and write them to the CSV file `out` if it is given.

    For links these are each source's `top` likeliest next targets (10): source, target, score, rank.
    For events they are the latest period's, the most suspect first: source, target, time, score.

    Args:
        method, dataset, task, seed, protocol, device, data_options: As for `bench.run`.
        sources: The name of a node, or several, to predict for. None means all.
        new: Leave out pairs that have been linked before.
    """
    path = None if out is None else Path(out)
    if top is not None and top < 1:
        raise BenchError(f"--top must be above 0, not {top}.")
    inputs = inputs_of(dataset, data_options, method, task)
    if path:
        with sparing(inputs):
            claim(path, _is_prediction)
        if path.suffix.lower() != ".csv":
            raise BenchError(f"--out must end in .csv, and {path.name} does not.")
    choice, asked = choose_one(Method, method), choose_one(Task, task)
    if not asked.plugin.predict:
        able = ", ".join(name for name, entry in registered(Task).items() if entry.plugin.predict)
        raise BenchError(f"The task {asked.label} makes no predictions. These do: {able}.")
    check_device(device)
    rules = protocol_for(choice.plugin, protocol)
    data, read = loaded(choice, dataset, data_options, rules, path)
    wish = Wish(top, None if sources is None else _known(sources, data.graph.names), new)
    cell = Cell(choice, data, asked, seed, Conditions(rules, device), wish=wish)
    if cell.obstacle:
        raise refusal(cell, cell.obstacle)
    cache = Cache.default()
    with finished(cell, jobs_for([cell])[0], cache) as outcome:
        rows = in_users_terms(outcome.table, data.graph)
    cache.trim()
    if path:
        with sparing([*inputs, *read, *outcome.method_used.files, *outcome.task_used.files]):
            claim(path, _is_prediction)
            with replacing(path) as file:
                write_rows(rows, file)
        cache.store_note(_mark(path), {"rows": len(rows)})
    return rows.astype({"source": "str", "target": "str"})
