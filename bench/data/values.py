"""Reads a column of cells as names, numbers or weights."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from bench.core.arrays import Array

from .columns import Columns

MISSING = ("", "na", "n/a", "#n/a", "nan", "nat", "null", "?")
TRUTHS = {"true": 1, "yes": 1, "false": 0, "no": 0}
_GAP = r"[ '’\xa0\x{202f}]"


def as_names(ids: Any) -> Any:
    """Where all ids are whole numbers, `7.0` is 7 that has been through a column of floats."""
    if pc.any(pc.match_substring(ids, ".0")).as_py() and pc.all(pc.match_substring_regex(ids, r"^\d+(\.0+)?$")).as_py():
        return pc.replace_substring_regex(ids, r"\.0+$", "")
    return ids


def distinct_texts(cells: Any) -> tuple[pd.Series, Array]:
    """The different cells, and each row's position among them."""
    encoded = cells.cast(pa.string()).fill_null("").dictionary_encode().combine_chunks()
    return encoded.dictionary.to_pandas().astype("str"), encoded.indices.to_numpy()


def numbers(columns: Columns, role: str) -> Array:
    """NaN where a cell is no number. A column settles for itself whether its comma is a decimal one."""
    try:
        return columns.cells[role].cast(pa.float64(), safe=False).to_numpy()
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
        texts, codes = distinct_texts(columns.cells[role])
    texts = texts.str.replace("−", "-")
    grouped = texts.str.fullmatch(rf"[-+]?\d{{1,3}}({_GAP}\d{{3}})+([.,]\d*)?")
    texts = texts.where(~grouped, texts.str.replace(_GAP, "", regex=True))
    readings = []
    for point, group in ((".", ","), (",", ".")):
        valid = texts.str.fullmatch(rf"[-+]?(\d*|[1-9]\d{{0,2}}(\{group}\d{{3}})+)(\{point}\d*)?([eE][-+]?\d+)?")
        plain = texts.where(valid).str.replace(group, "").str.replace(point, ".")
        readings.append(pd.to_numeric(plain, errors="coerce").to_numpy(float, na_value=np.nan))
    usual, continental = readings
    if np.isnan(usual).sum() == np.isnan(continental).sum() and (differ := np.abs(usual - continental) > 0).any():
        columns.refuse(differ[codes], role, "could have a decimal comma or a thousands separator. Write it without.")
    return min(readings, key=lambda reading: np.isnan(reading).sum())[codes]


def weights(columns: Columns) -> Array:
    values = numbers(columns, "weight")
    if (faulty := ~((values >= 0) & (values <= np.finfo(np.float32).max))).any():
        columns.refuse(faulty, "weight", "is not a finite number of at least 0. Mend it, or leave out --weighted.")
    return values.astype(np.float32)
