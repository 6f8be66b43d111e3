"""Turns columns into features. A row's features depend on that row alone, so they tell nothing of later ones."""

import hashlib
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from bench.core.arrays import Array
from bench.core.errors import BenchError

from .columns import Columns
from .values import MISSING, TRUTHS, distinct_texts, numbers

# One column per category would tell a method how many categories are yet to come.
CATEGORY_WIDTH = 16
_WITH_UNIT = r"[-+]?([$€£¥] ?|[A-Z]{3} )-?\d[\d.,]*|[-+]?\d[\d.,]*(\s?[%$€£¥°]|\s[A-Za-z]{1,3})"
_LARGEST = np.finfo(np.float32).max


def _codes(texts: pd.Series) -> Array:
    """A fixed pattern of 1 and -1 for each text."""
    digests = b"".join(hashlib.sha256(text.encode()).digest()[: CATEGORY_WIDTH // 8] for text in texts)
    return np.unpackbits(np.frombuffer(digests, np.uint8)).reshape(-1, CATEGORY_WIDTH).astype(np.float32) * 2 - 1


def _column(columns: Columns, role: str) -> Array:
    values = numbers(columns, role)
    if np.isnan(values).any():
        texts, rows = distinct_texts(columns.cells[role])
        words = texts.str.lower()
        missing = words.isin([*MISSING, "none", "-"]).to_numpy()
        values = np.where(np.isnan(values), words.map(TRUTHS).to_numpy(float, na_value=np.nan)[rows], values)
        worded = np.isnan(values) & ~missing[rows]
        if worded.sum() > np.isfinite(values).sum():
            if (priced := texts.str.fullmatch(_WITH_UNIT).to_numpy()[rows]).sum() > worded.sum() / 2:
                columns.refuse(priced, role, "has a unit. Write the bare numbers.")
            return (_codes(texts) * ~missing[:, None])[rows]
        if worded.any():
            columns.refuse(worded, role, "is not a number, as the others are.")
    if (faulty := np.abs(values) > _LARGEST).any():
        columns.refuse(faulty, role, "is too large.")
    return np.nan_to_num(values).astype(np.float32)[:, None]


def encoded(columns: Columns, roles: list[str]) -> Array:
    """A number stays as it is, true and false are 1 and 0, a category is a code, and a missing value is 0."""
    parts = []
    for role in roles:
        cells = columns.cells.pop(role)
        if pa.types.is_timestamp(cells.type):
            cells = cells.cast(pa.string())
        parts.append(_column(replace(columns, cells={role: cells}), role))
    return np.hstack(parts)


def checked(matrix: Array, name: str) -> Array:
    """An array's rows as features."""
    matrix = matrix[:, None] if matrix.ndim == 1 else matrix
    if (faulty := (matrix > _LARGEST) | (matrix < -_LARGEST)).any():
        raise BenchError(f"{name}: row {np.argwhere(faulty)[0, 0]} has a feature that is too large.")
    return np.nan_to_num(matrix.astype(np.float32), copy=False)


def unpadded(matrix: Array) -> Array:
    """Without the last columns, where they are all zero."""
    return matrix[:, : np.flatnonzero(matrix.any(axis=0)).max(initial=-1) + 1]
