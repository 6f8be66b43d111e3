"""`--export`: writes the pairs and stars that a run scored, so that others can check them."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd

from bench.core.errors import NotApplicable
from bench.core.evaluation import Evaluation
from bench.core.parameters import arguments
from bench.store.files import csv_text, file_name, replacing

from .planning import Cell


def export_examples(cells: Iterable[Cell], out: Path) -> None:
    for name, cell in {cell.name[1:]: cell for cell in cells if not cell.obstacle}.items():
        task, values = cell.task.plugin, cell.task.values()
        if not task.examples:
            continue
        names = np.array(cell.data.graph.names, object)
        with suppress(NotApplicable), replacing(out / "examples" / f"{file_name(*name)}.csv") as file:
            graph = task.stream(cell.data.graph, cell.seed, cell.conditions.protocol, values)
            evaluation = Evaluation(graph, cell.seed, cell.conditions.protocol)
            for columns in task.examples(evaluation, **arguments(task.examples, 1, values)):
                frame = pd.DataFrame(columns | {end: names[columns[end]] for end in ("source", "target")})
                file.write(csv_text(frame, header=not file.tell()).encode())
