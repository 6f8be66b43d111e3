"""Turns the data options into flags, which several commands share."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import Field, fields
from typing import Annotated, Any

from typer import Option

from bench.data.options import DataOptions


def _flag(option: Field[Any]) -> inspect.Parameter:
    """Values stay text here, and are checked where those from brackets and from Python are."""
    word = option.name.replace("_", "-")
    spelling, kind = f"--{word}", (bool | None if option.type in (bool, bool | None) else str | None)
    if option.type == bool | None:  # left to a guess, which can be overruled either way
        spelling += f"/--no-{word}"
    flag = Option(spelling, help=f"Data file: {option.metadata['help']}", show_default=False)
    return inspect.Parameter(
        option.name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[kind, flag]
    )


def with_data_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command these flags. Those that the user sets arrive in its `**data`."""
    flags = [_flag(option) for option in fields(DataOptions)]

    @functools.wraps(command)
    def wrapper(**given: Any) -> None:
        unset = {flag.name for flag in flags if given[flag.name] is None}
        command(**{name: value for name, value in given.items() if name not in unset})

    own = list(inspect.signature(command).parameters.values())[:-1]
    wrapper.__dict__["__signature__"] = inspect.Signature(own + flags)
    wrapper.__annotations__ = {parameter.name: parameter.annotation for parameter in own + flags}
    return wrapper
