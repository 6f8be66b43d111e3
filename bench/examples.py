"""`--export`: writes the pairs and stars that a run scored, so that others can check them."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd

from .errors import NotApplicable
from .evaluation import Evaluation
from .files import csv_text, replacing
from .jobs import prepared
from .parameters import arguments
from .planning import Cell
from .recording import file_name


def export_examples(cells: Iterable[Cell], out: Path) -> None:
    for name, cell in {cell.name[1:]: cell for cell in cells if not cell.obstacle}.items():
        task, values = cell.task.plugin, cell.task.values()
        if not task.examples:
            continue
        names = np.array(cell.data.graph.names, object)
        with suppress(NotApplicable), replacing(out / "examples" / f"{file_name(*name)}.csv") as file:
            graph = prepared(cell.data.graph, task, values, cell.seed)
            evaluation = Evaluation(graph, cell.seed, cell.conditions.strict)
            for columns in task.examples(evaluation, **arguments(task.examples, 1, values)):
                frame = pd.DataFrame(columns | {end: names[columns[end]] for end in ("source", "target")})
                file.write(csv_text(frame, header=not file.tell()).encode())
