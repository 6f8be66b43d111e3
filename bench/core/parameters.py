"""Plugin parameters: their spelling in `name[key=value]`, their defaults and their validation.

A keyword whose default is a dataclass is a group: its fields are the parameters, so that
methods can share settings without repeating them.
"""

import ast
import dataclasses
import functools
import inspect
import itertools
import math
import re
import typing
from collections.abc import Callable, Mapping
from typing import Annotated, Any, NamedTuple

from annotated_types import Ge, Gt, Le, Lt

from .errors import BenchError, unknown

Count = Annotated[int, Ge(1)]
Natural = Annotated[int, Ge(0)]
Positive = Annotated[float, Gt(0), Lt(float("inf"))]
NonNegative = Annotated[float, Ge(0), Lt(float("inf"))]
Fraction = Annotated[float, Ge(0), Le(1)]

MOST_VARIANTS = 1_000
REQUIRED = inspect.Parameter.empty
_BRACKETS = re.compile(r"(.+?)\[((?:\s*[\w-]+\s*(?:=.*)?)?)\]", re.DOTALL)
# Commas split settings only before another `key=`, so `columns=source,target,time` is one.
_NEXT_SETTING = re.compile(r",(?=\s*[\w-]+\s*=)")
_UNQUOTED_BAR = re.compile(r"""\s*\|\s*(?=(?:[^'"]|'[^']*'|"[^"]*")*$)""")


class Parameter(NamedTuple):
    default: Any
    annotation: Any


def split(text: str) -> tuple[str, dict[str, str]]:
    """`name[a=1,b=2]` as its name and its settings."""
    match = _BRACKETS.fullmatch(text.strip())
    if not match:
        return text.strip(), {}
    settings = {}
    for setting in filter(str.strip, _NEXT_SETTING.split(match[2])):
        key, equals, value = setting.partition("=")
        key = key.strip().replace("-", "_")
        if not equals or key in settings:
            raise BenchError(f"In {text!r}, write {key!r} once, as {key}=VALUE.")
        settings[key] = value.strip().strip("'\"")
    return match[1].strip(), settings


def variants(text: str) -> list[str]:
    """`name[a=1|2,b=3]` as `name[a=1,b=3]` and `name[a=2,b=3]`. A bar within quotes is part of the value."""
    match = _BRACKETS.fullmatch(text.strip())
    if not match:
        return [text]
    axes = []
    for setting in _NEXT_SETTING.split(match[2]):
        key, equals, value = setting.partition("=")
        values = _UNQUOTED_BAR.split(value)
        if len(values) > 1 and not all(values):
            raise BenchError(f"In {text!r}, {key.strip()!r} lacks a value beside a bar.")
        axes.append([key + equals + one for one in values])
    if (count := math.prod(map(len, axes))) > MOST_VARIANTS:
        raise BenchError(f"The grid of {match[1]} has {count:,} variants, and the limit is {MOST_VARIANTS:,}.")
    return [f"{match[1]}[{','.join(settings)}]" for settings in itertools.product(*axes)]


def _is_group(default: Any) -> bool:
    return dataclasses.is_dataclass(default) and not isinstance(default, type)


def is_plain(value: Any) -> bool:
    if isinstance(value, list | tuple):
        return all(map(is_plain, value))
    return value is REQUIRED or type(value) in (type(None), bool, int, float, str)


def _annotations(owner: Any) -> dict[str, Any]:
    try:
        return typing.get_type_hints(owner, include_extras=True)
    except NameError:  # names imported for type checkers alone
        return {}


def declared(function: Callable[..., Any], given: int) -> dict[str, Parameter]:
    """The parameters of a function after its first `given` arguments."""
    found: dict[str, Parameter] = {}
    hints = _annotations(underlying(function))
    for name, argument in list(inspect.signature(function).parameters.items())[given:]:
        default = argument.default
        if _is_group(default):
            fields = _annotations(type(default))
            found |= {key: Parameter(value, fields.get(key, Any)) for key, value in vars(default).items()}
        elif argument.kind not in (argument.VAR_KEYWORD, argument.VAR_POSITIONAL):
            implied = type(default) if isinstance(default, bool | float | str) else Any
            found[name] = Parameter(default, hints.get(name, implied))
    # Any other default is part of the code: it cannot be typed, recorded or sent to a worker.
    return {name: parameter for name, parameter in found.items() if is_plain(parameter.default)}


def _literal(text: str) -> Any:
    try:
        return ast.literal_eval(text.capitalize() if text in ("true", "false", "none") else text)
    except (ValueError, SyntaxError):
        return text


def validate(owner: str, parameters: Mapping[str, Parameter], settings: Mapping[str, Any]) -> dict[str, Any]:
    """The settings as values of their declared types."""
    from pydantic import TypeAdapter, ValidationError

    values = {}
    for name, value in settings.items():
        if name not in parameters:
            raise unknown(f"{owner} parameter", name, parameters)
        default, annotation = parameters[name]
        if isinstance(value, str) and annotation is not str:
            accepts_text = str in typing.get_args(annotation)
            value = value if accepts_text else _literal(value)
        if annotation is Any and isinstance(default, int):
            annotation = int | float
        try:
            values[name] = TypeAdapter(annotation).validate_python(value)
        except ValidationError as error:
            wanted = ", or ".join(problem["msg"].removeprefix("Input ") for problem in error.errors())
            raise BenchError(f"{owner}: {name}={settings[name]} is not valid; it {wanted}.") from None
    for name, parameter in parameters.items():
        if parameter.default is REQUIRED and name not in values:
            raise BenchError(f"{owner}: the parameter {name!r} has no default. Write {owner}[{name}=VALUE].")
    return values


def arguments(function: Callable[..., Any], given: int, values: Mapping[str, Any]) -> dict[str, Any]:
    """The keyword arguments that give a function these parameter values."""
    keywords = {}
    for name, argument in list(inspect.signature(function).parameters.items())[given:]:
        if _is_group(argument.default):
            fields = {key: values[key] for key in vars(argument.default) if key in values}
            keywords[name] = dataclasses.replace(argument.default, **fields)
        elif name in values:
            keywords[name] = values[name]
    return keywords


def underlying(function: Any) -> Any:
    """The function whose code runs when a partial, a wrapper or an object is called."""
    function = inspect.unwrap(function)
    if isinstance(function, functools.partial):
        return underlying(function.func)
    if inspect.ismethod(function):
        return underlying(function.__func__)
    return function if inspect.isroutine(function) or inspect.isclass(function) else type(function).__call__


def name_of(function: Any) -> str:
    if hasattr(function, "__name__"):
        return function.__name__
    return name_of(function.func) if isinstance(function, functools.partial) else type(function).__name__
