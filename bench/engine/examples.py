"""`--export`: writes the pairs and stars that a run scored, so that others can check them."""

from collections.abc import Iterable
from contextlib import suppress

import numpy as np
import pandas as pd

from bench.core.errors import NotApplicable
from bench.core.evaluation import Evaluation
from bench.core.parameters import arguments
from bench.store.files import csv_text, file_name
from bench.store.folder import Folder

from .planning import Cell


def export_examples(cells: Iterable[Cell], out: Folder) -> None:
    for name, cell in {cell.name[1:]: cell for cell in cells if not cell.obstacle}.items():
        task, values = cell.task.plugin, cell.task.values()
        if not task.examples:
            continue
        with suppress(NotApplicable), out.writing(f"examples/{file_name(*name)}.csv") as file:
            graph = task.stream(cell.data.graph, cell.seed, cell.conditions.protocol, values)
            names = np.array(graph.names, object)  # a task's stream may number its nodes anew
            evaluation = Evaluation(graph, cell.seed, cell.conditions.protocol)
            for columns in task.examples(evaluation, **arguments(task.examples, 1, values)):
                frame = pd.DataFrame(columns | {end: names[columns[end]] for end in ("source", "target")})
                file.write(csv_text(frame, header=not file.tell()).encode())
