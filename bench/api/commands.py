"""How a run was asked for, in words that can be shared: no private folder and no host name."""

import inspect
import os
import re
import shlex
from collections.abc import Callable, Mapping
from contextvars import ContextVar
from functools import partial
from pathlib import Path
from typing import Any

from bench.core.errors import printable

# The words after `bench`, while the command line is the caller.
typed: ContextVar[list[str] | None] = ContextVar("typed", default=None)
# Where a path may begin: a word, a value, or the rest of a short flag.
_START = r"(?:^|(?<=[=|])|(?<=^-[mdt])|(?<==['\"]))"
_HIDDEN_ADDRESS = "ADDRESS"


def _public(word: str) -> str:
    """A path within the working folder stays. Any other loses its folders."""
    word = re.sub(rf"{_START}{re.escape(str(Path.cwd()))}(?=/|$)", ".", word)
    word = re.sub(rf"{_START}{re.escape(str(Path.home()))}/?$", "~", word)
    # A comma before `key=` ends a setting. Two steps up may come down again through a home folder.
    return printable(re.sub(rf"{_START}(?:/|~|\.\./\.\.)(?:(?!,[\w-]+=)[^\[\]|])*/(?=[^/\[\]])", "", word))


def _spelled(value: Any) -> str:
    if isinstance(value, str | os.PathLike):
        return repr(_public(str(value)))
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_spelled, value))}]"
    if isinstance(value, dict) and len(value) <= 20:
        return f"{{{', '.join(f'{_spelled(name)}: {_spelled(one)}' for name, one in value.items())}}}"
    if value is None or isinstance(value, int | float):
        return str(value)
    if isinstance(value, partial):
        keywords = [f"{name}={_spelled(one)}" for name, one in value.keywords.items()]
        return f"partial({', '.join([*map(_spelled, (value.func, *value.args)), *keywords])})"
    if callable(value) and hasattr(value, "noun"):  # a plugin; importing its class would slow `bench --help`
        return value.name
    return value.__name__ if inspect.isroutine(value) else f"<{type(value).__name__}>"


def command(function: Callable[..., Any], arguments: Mapping[str, Any]) -> str:
    """What was typed or, from Python, the call with the arguments that are not its defaults."""
    address = arguments.get("scheduler")
    if (words := typed.get()) is not None:
        hidden = (word.replace(address, _HIDDEN_ADDRESS) if address else word for word in words)
        return shlex.join(["bench", *map(_public, hidden)])
    given = {**arguments, "scheduler": address and _HIDDEN_ADDRESS}
    defaults = {name: _spelled(one.default) for name, one in inspect.signature(function).parameters.items()}
    spelled = {name: _spelled(value) for name, value in given.items() if name != "quiet"}
    changed = [f"{name}={text}" for name, text in spelled.items() if text != defaults.get(name)]
    return f"bench.{function.__name__}({', '.join(changed)})"
