"""The flags for a data file, which several commands share."""

import functools
import inspect
from collections.abc import Callable
from typing import Annotated, Any

from typer import Option

_FLAGS: dict[str, tuple[Any, str]] = {
    "snapshots": (str | None, "The cut: a count (10), a duration (7d), a calendar unit (month), or each."),
    "equal_count": (bool, "With a count, give snapshots equal numbers of events, not equal durations."),
    "drop_empty": (bool, "Leave out snapshots with no events."),
    "columns": (str | None, "The columns in order, as in time,source,target,_,weight. _ skips one."),
    "date_order": (str | None, "day-first or month-first, for dates such as 03/04/2020."),
    "labels": (str | None, "A file of node, label and, if labels change, time."),
    "history": (int | None, "L: the methods' history length and the first scored step (10)."),
    "directed": (bool, "Keep the direction of edges."),
    "bipartite": (bool, "Sources and targets are two separate sets of nodes."),
    "weighted": (bool, "Use the weight column or, if there is none, the number of events."),
    "cumulative": (bool, "A snapshot holds all edges so far."),
}


def with_data_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command these flags. Those that the user sets arrive in its `**data`."""

    @functools.wraps(command)
    def wrapper(**given: Any) -> None:
        unset = {name for name in _FLAGS if given[name] is None or given[name] is False}
        command(**{name: value for name, value in given.items() if name not in unset})

    own = list(inspect.signature(command).parameters.values())[:-1]
    flags = [
        inspect.Parameter(
            name,
            inspect.Parameter.KEYWORD_ONLY,
            default=False if kind is bool else None,
            annotation=Annotated[kind, Option(f"--{name.replace('_', '-')}", help=f"Data file: {text}")],
        )
        for name, (kind, text) in _FLAGS.items()
    ]
    wrapper.__dict__["__signature__"] = inspect.Signature(own + flags)
    wrapper.__annotations__ = {parameter.name: parameter.annotation for parameter in own + flags}
    return wrapper
