"""Tables of examples and predictions, from a task's rows to the user's own names and dates."""

from typing import IO, Any

from bench.core.graph import TemporalGraph
from bench.core.outcomes import Rows, frame_of
from bench.store.files import csv_text

_ROWS_AT_ONCE = 500_000


def named(parts: list[Rows], graph: TemporalGraph) -> Any:
    """In the worker, since a task's stream may number its nodes anew."""
    import pandas as pd

    frame, names = frame_of(parts), pd.Categorical(graph.names)
    return frame.assign(**{end: names.take(frame[end].to_numpy()) for end in ("source", "target")})


def in_users_terms(table: Any, graph: TemporalGraph) -> Any:
    from bench.data.profiles import as_written

    return table.assign(time=as_written(graph, table["time"].to_numpy())) if "time" in table else table


def write_rows(table: Any, file: IO[bytes]) -> None:
    for start in range(0, max(len(table), 1), _ROWS_AT_ONCE):
        file.write(csv_text(table.iloc[start : start + _ROWS_AT_ONCE], header=not start).encode())
