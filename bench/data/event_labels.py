"""Turns a column into event labels: 1 for the class to find, 0 for the other, and -1 where there is none."""

import operator
import re
import shlex
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from bench.core.arrays import Array
from bench.core.errors import BenchError
from bench.core.graph import UNLABELLED

from .clues import ask
from .columns import Columns
from .values import MISSING, TRUTHS, distinct_texts, numbers

_ORDINARY = ("-", "normal", "normal.", "benign", "none", "ok", "legit", "legitimate", "genuine", "clean", "ham")
_UNKNOWN = (*MISSING, "unknown", "unlabelled", "unlabeled")
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


class Rule(NamedTuple):
    """Which cells are the class to find, as in `rating<0`. With `kind=1 vs 2`, all others are unlabelled."""

    column: str
    sign: str = ""
    value: str = ""


def split_rule(text: str, header: list[str]) -> Rule:
    match = re.fullmatch(r"(.+?)\s*(!=|<=|>=|=|<|>)\s*(.*)", text)
    return Rule(*match.groups()) if match and text not in header else Rule(text)


def _question(columns: Columns, cells: pd.DataFrame) -> BenchError:
    column = columns.heading("label") or str(columns.places["label"] + 1)
    texts, values = cells["text"].tolist(), cells["number"]
    if len(cells) == 1:
        offers = {"!=": f"{texts[0]!r} against empty cells"}
    elif set(values) == {-1, 0, 1}:
        offers = {"=1 vs 0": "-1 is unlabelled", "<0": "-1 against the others"}
    elif values.notna().all() and len(cells) > 2:
        offers = {f"<={values.min():g}": "the lowest", f">={values.max():g}": "the highest"}
    else:
        offers = {f"={texts[0]}": "the rarest", f"!={texts[-1]}": "all but the commonest"}
        offers = {f"={texts[0]}": "the rarer", f"={texts[1]}": "the commoner"} if len(cells) == 2 else offers
    cause = f"{columns.title('label')} holds {', '.join(map(repr, texts[-6:]))}, and the class to find is unclear"
    options = {f"--event-labels {shlex.quote(column + rule)}": meaning for rule, meaning in offers.items()}
    return ask(columns.name, cause, options)


def _implied(columns: Columns, cells: pd.DataFrame) -> tuple[str, str]:
    """`cells` has the distinct labels, the rarest first."""
    values = set(cells["number"]) if cells["number"].notna().all() else set()
    if values and values <= {0, 1}:
        return "=", "1"
    if values and min(values) < 0 < max(values) and values != {-1, 0, 1}:
        return "<", "0"
    ordinary = cells["word"][cells["word"].isin(_ORDINARY)].unique()
    if len(ordinary) == 1 and len(cells) > 1:
        return "!=", ordinary[0]
    raise _question(columns, cells)


def _equals(cells: pd.DataFrame, value: str) -> pd.Series:
    word = value.strip().lower()
    return (cells["word"] == word) | (cells["number"] == TRUTHS.get(word, pd.to_numeric(word, errors="coerce")))


def read(columns: Columns, option: str | None) -> Array:
    texts, rows = distinct_texts(columns.cells["label"])
    cells = pd.DataFrame({"text": texts, "word": texts.str.lower(), "count": np.bincount(rows)})
    firsts = np.unique(rows, return_index=True)[1]
    each = replace(
        columns, cells={"label": pa.chunked_array([texts.tolist()])}, place=lambda row: columns.place(firsts[row])
    )
    cells["number"] = cells["word"].map(TRUTHS).astype(float).fillna(pd.Series(numbers(each, "label")))
    known = ~cells["word"].isin(_UNKNOWN)
    if not known.any():
        raise BenchError(f"{columns.name}: {columns.title('label')} has no labels.")

    _, sign, value = split_rule(option or "", columns.headings)
    if not sign:
        sign, value = _implied(columns, cells[known].sort_values(["count", "text"]))
    wanted, versus, other = value.partition(" vs ")
    if sign in _COMPARISONS:
        if pd.isna(limit := pd.to_numeric(value, errors="coerce")):
            raise BenchError(f"--event-labels {option}: {value!r} is not a number.")
        if (worded := (known & cells["number"].isna()).to_numpy()).any():
            columns.refuse(worded[rows], "label", "is not a number.")
        found = _COMPARISONS[sign](cells["number"], limit)
    else:
        named = _equals(cells, wanted)
        found = named if sign == "=" else ~named
        known = named | (_equals(cells, other) if versus else known)
    labels = np.where(known, found, UNLABELLED).astype(np.int8)[rows]
    meaning = f"{columns.title('label')} {sign} {value if value[:1].isalnum() else repr(value)}"
    if not (labels == 1).any() or not (labels == 0).any():
        shown = ", ".join(map(repr, texts[:6]))
        raise BenchError(f"{columns.name}: {meaning} leaves the labelled events in one class. The column has {shown}.")
    columns.inferred["to find"] = meaning
    return labels
