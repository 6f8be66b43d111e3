"""Suites: TOML files that name the cells to run, and the tables and figures to draw."""

import tomllib
from collections.abc import Iterator
from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from bench.core.errors import BenchError, existing, unknown

FOLDER = Path(__file__).with_name("suite_files")


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Cells(_Strict):
    """A grid. An axis left out means all of it."""

    methods: list[str] | None = None
    datasets: list[str] | None = None
    tasks: list[str] | None = None


class _View(_Strict):
    title: str
    task: str
    datasets: list[str] = Field(min_length=1)
    methods: list[str] = Field(min_length=1)
    metrics: list[str] = []


class Table(_View):
    # Show each score as its change from this method's.
    relative_to: str | None = None

    @property
    def compares_variants(self) -> bool:
        return self.relative_to is not None

    @property
    def labels(self) -> list[str]:
        return self.methods + ([self.relative_to] if self.relative_to else [])


class Figure(_View):
    """Bars per method or, given a parameter and its values, a curve per method."""

    parameter: str | None = None
    values: list[int | float | str] = []

    @property
    def compares_variants(self) -> bool:
        return self.parameter is not None

    def swept(self, method: str, value: int | float | str) -> str:
        opening = f"{method[:-1]}," if method.endswith("]") else f"{method}["
        return f"{opening}{self.parameter}={value}]"

    @property
    def labels(self) -> list[str]:
        if self.parameter is None:
            return self.methods
        return [self.swept(method, value) for method in self.methods for value in self.values]


class Suite(_Strict):
    title: str = ""
    protocol: str | None = None
    cells: list[Cells] = []
    table: list[Table] = []
    figure: list[Figure] = []

    @property
    def views(self) -> list[Table | Figure]:
        return [*self.table, *self.figure]

    def grids(self) -> Iterator[Cells]:
        yield from self.cells
        for view in self.views:
            yield Cells.model_construct(methods=view.labels, datasets=view.datasets, tasks=[view.task])


def built_in() -> dict[str, Path]:
    return {path.stem: path for path in sorted(FOLDER.glob("*.toml"))}


def read(name: str | Path) -> Suite:
    path = built_in().get(str(name))
    if path is None and not Path(name).suffix and not Path(name).is_file():
        raise unknown("suite", str(name), built_in())
    path = path or existing(name)
    try:
        suite = Suite.model_validate(tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except (tomllib.TOMLDecodeError, UnicodeError) as error:
        raise BenchError(f"{path} is not valid TOML: {error}") from None
    except ValidationError as error:
        problem = min(error.errors(), key=lambda problem: problem["type"] != "extra_forbidden")
        if problem["type"] == "extra_forbidden":
            keys = {key for model in (Suite, Cells, Table, Figure) for key in model.model_fields}
            raise unknown(f"key in {path}:", str(problem["loc"][-1]), keys) from None
        raise BenchError(f"{path}: {'.'.join(map(str, problem['loc']))}: {problem['msg']}.") from None
    if any(bool(figure.parameter) != bool(figure.values) for figure in suite.figure):
        raise BenchError(f"{path}: a figure needs both `parameter` and `values`, or neither.")
    if not any(suite.grids()):
        raise BenchError(f"{path} names nothing to run. Add a [[cells]], [[table]] or [[figure]] section.")
    return suite
