"""The files that a command reads, so that it can spare them."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from bench.core.errors import BenchError
from bench.core.graph import TemporalGraph
from bench.core.plugins import Method
from bench.discovery.loading import Request
from bench.discovery.precomputed import Playback
from bench.discovery.registry import Choice


def named_files(*arguments: Any) -> Iterator[Path]:
    """Every file that the arguments may name, in brackets too."""
    for argument in arguments:
        if isinstance(argument, Mapping):
            yield from named_files(*argument.values())
        elif isinstance(argument, list | tuple):
            yield from named_files(*argument)
        elif isinstance(argument, str | os.PathLike):
            text = str(argument).strip()
            source = text.rpartition("[")[0] if text.endswith("]") else text
            words = {text, source, source.partition("=")[2], *re.split(r"[][=,|:]", text)}
            paths = (os.path.expanduser(word.strip(" '\"")) for word in words)  # noqa: PTH111 (it never raises)
            yield from map(Path, filter(os.path.isfile, paths))


def folders_read(requests: Iterable[Request]) -> Iterator[Path]:
    """The folders that are datasets, the files in them, and the arrays that may belong to a table."""
    for request in requests:
        if isinstance(request.source, Path) and request.source.is_dir():
            yield request.source
            yield from request.source.rglob("*")
        elif isinstance(request.source, Path):
            yield from request.source.parent.glob("*.npy*")


def check_fit(method: Choice[Method], label: str, graph: TemporalGraph) -> None:
    playback = method.plugin.function
    if isinstance(playback, Playback) and (misfit := playback.misfit(graph)):
        raise BenchError(
            f"The vectors {method.label!r} were not made for {label} as it is cut now ({len(graph)} snapshots): "
            f"{misfit}. Give the data and the options, such as --snapshots, that they were made with."
        )
