"""A method that lives in another language or environment, and speaks JSON lines."""

import inspect
import json
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from bench.core.errors import ContractError
from bench.core.graph import Snapshot
from bench.core.plugins import Method

PROTOCOL = 1


def _message(graph: Snapshot) -> dict[str, Any]:
    edges = graph.adjacency.tocoo()
    return {
        "index": graph.index,
        "num_nodes": graph.num_nodes,
        "directed": graph.directed,
        "active": graph.active.tolist(),
        "edges": {"source": edges.row.tolist(), "target": edges.col.tolist(), "weight": edges.data.tolist()},
        "events": {
            name: column.tolist()
            for name, column in zip(("source", "target", "time", "weight"), graph.events, strict=True)
        }
        | {"features": graph.events.features.tolist()},
        "names": graph.names,
        "node_features": graph.node_features.tolist(),
    }


def _converse(command: list[str], greeting: dict[str, Any], snapshots: Iterator[Snapshot]) -> Iterator[Any]:
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    assert process.stdin and process.stdout
    opening = json.dumps(greeting) + "\n"
    try:
        for graph in snapshots:
            with suppress(BrokenPipeError):  # the missing answer tells more
                process.stdin.write(f"{opening}{json.dumps(_message(graph))}\n".encode())
                process.stdin.flush()
            opening, line = "", process.stdout.readline()
            if not line:
                raise ContractError(f"The program ended with status {process.wait()} at snapshot {graph.index}.")
            try:
                answer = json.loads(line)
            except ValueError:
                raise ContractError(
                    f"The program printed {line[:80]!r}, which is not JSON. Print messages to standard error."
                ) from None
            yield answer
    finally:
        process.kill()
        with suppress(BrokenPipeError), process:
            pass


def program(command: Sequence[str], *, name: str, files: Sequence[str] = (), **defaults: Any) -> Method:
    """A method that runs `command`. Keywords are its parameters, with their defaults.

    Words of the command that name files beside the calling adapter become full paths, and their
    content enters the cache key, like that of `files`.
    """
    if isinstance(command, str):
        raise TypeError("give the command as a list of words, such as ['Rscript', 'embed.R']")
    folder = Path(inspect.stack(0)[1].frame.f_globals.get("__file__", "notebook")).absolute().parent
    words = [str(folder / word) if (folder / word).is_file() else str(word) for word in command]

    def converse(snapshots: Iterator[Snapshot], rng: np.random.Generator, **values: Any) -> Iterator[Any]:
        greeting = {"protocol": PROTOCOL, "seed": int(rng.integers(2**31)), "parameters": defaults | values}
        return _converse(words, greeting, snapshots)

    keywords = [inspect.Parameter(key, inspect.Parameter.KEYWORD_ONLY, default=defaults[key]) for key in defaults]
    given = list(inspect.signature(converse).parameters.values())[: Method.given]
    converse.__dict__["__signature__"] = inspect.Signature(given + keywords)
    read = [word for word in words if Path(word).is_absolute() and Path(word).is_file()]
    return Method(converse, name, files=[*read, *(str(folder / file) for file in files)])
