"""Hashes, saves and opens nested dataclasses of arrays, without a list of their fields."""

import hashlib
import json
import typing
from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from typing import IO, Any, TypeVar

import numpy as np

T = TypeVar("T")


def leaves(record: Any, without: tuple[str, ...] = (), prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Each array and plain value, under its dotted name."""
    for part in fields(record):
        if part.name not in without:
            value = getattr(record, part.name)
            if is_dataclass(value):
                yield from leaves(value, without, f"{prefix}{part.name}.")
            else:
                yield prefix + part.name, value


def digest(record: Any, without: tuple[str, ...]) -> str:
    total = hashlib.sha256()
    for name, value in leaves(record, without):
        if isinstance(value, np.ndarray):
            total.update(f"{name} {value.dtype} {value.shape}".encode())
            total.update(np.ascontiguousarray(value).ravel().data)
        else:
            total.update(json.dumps([name, value]).encode())
    return total.hexdigest()


def save(record: Any, file: IO[bytes]) -> None:
    arrays: dict[str, Any] = {}
    plain: dict[str, Any] = {}
    for name, value in leaves(record):
        (arrays if isinstance(value, np.ndarray) else plain)[name] = value
    np.savez(file, plain=np.frombuffer(json.dumps(plain).encode(), np.uint8), **arrays)


def load(kind: type[T], file: IO[bytes]) -> T:
    with np.load(file) as archive:
        values = dict(archive)
    values |= json.loads(values.pop("plain").tobytes())
    return _built(kind, values, "")


def _built(kind: Any, values: dict[str, Any], prefix: str) -> Any:
    hints, given = typing.get_type_hints(kind), {}
    for part in fields(kind):
        name = prefix + part.name
        if name in values:
            given[part.name] = values[name]
            continue
        nested = [one for one in (hints[part.name], *typing.get_args(hints[part.name])) if is_dataclass(one)]
        if not nested:
            raise KeyError(name)
        given[part.name] = _built(nested[0], values, f"{name}.")
    return kind(**given)
