"""Vectors under the user's node names, as CSV, npz or word2vec text."""

import re
import zipfile
from collections.abc import Iterable
from pathlib import Path
from typing import IO, NamedTuple
from urllib.parse import quote

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from bench.core.arrays import Array
from bench.core.errors import BenchError

from .files import as_text, read_csv, replacing
from .ownership import claim

WORD2VEC = (".txt", ".vec", ".emb")
SUFFIXES = (".csv", ".npz", *WORD2VEC)


class Named(NamedTuple):
    """Rows of vectors, each with its snapshot and its node's name."""

    snapshot: Array
    node: Array
    vectors: Array


def _write_csv(file: IO[bytes], blocks: Iterable[Named]) -> None:
    for block in blocks:
        columns = {"snapshot": block.snapshot, "node": as_text(pd.Series(block.node))}
        columns |= {f"x{index}": column for index, column in enumerate(block.vectors.T.copy())}
        options = pyarrow.csv.WriteOptions(include_header=not file.tell(), quoting_header="none")
        pyarrow.csv.write_csv(pa.table(columns), file, options)


def _write_npz(file: IO[bytes], blocks: Iterable[Named]) -> None:
    snapshot, node, vectors = map(np.concatenate, zip(*blocks, strict=True))
    np.savez(file, snapshot=snapshot, node=node.astype(str), vectors=vectors)


def _write_word2vec(file: IO[bytes], blocks: Iterable[Named]) -> None:
    """The format has one vector per name, so each node gets its latest."""
    latest = {name: row for block in blocks for name, row in zip(block.node, block.vectors, strict=True)}
    vectors = np.array(list(latest.values()))
    file.write(f"{len(vectors)} {vectors.shape[1]}\n".encode())
    for name, row in zip(latest, vectors, strict=True):
        word = re.sub(r"[\s%]", lambda match: quote(match[0]), name)
        file.write((word + (" %.9g" * len(row)) % tuple(row.tolist()) + "\n").encode())


def is_export(path: Path) -> bool:
    """Whether a file is in the very form that `write` gives it. The formats have no room for a mark."""
    try:
        if path.suffix.lower() == ".npz":
            with zipfile.ZipFile(path) as archive:
                return archive.namelist() == [f"{part}.npy" for part in Named._fields]
        with path.open("rb") as file:
            header, row = (file.readline(2**24).decode() for _ in range(2))
        if path.suffix.lower() == ".csv":
            return bool(re.fullmatch(r"snapshot,node(,x\d+)+\n", header) and re.match(r'\d+,"', row))
        numbers = row.split()[1:]
        as_ours = [f"{float(np.float32(number)):.9g}" for number in numbers]
        return bool(re.fullmatch(rf"\d+ {len(numbers)}\n", header)) and numbers == as_ours
    except (ValueError, zipfile.BadZipFile):
        return False


def write(path: Path, blocks: Iterable[Named]) -> None:
    claim(path, is_export)
    writer = {".csv": _write_csv, ".npz": _write_npz}.get(path.suffix.lower(), _write_word2vec)
    with replacing(path) as file:
        writer(file, blocks)


def read(path: Path) -> Named:
    if path.suffix.lower() not in (".csv", ".npz"):
        raise BenchError(
            f"{path}: a method is a .py file, or vectors per snapshot in a .csv or .npz file. "
            "Word2vec text has no snapshots, so scoring it would leak the future."
        )
    try:
        if path.suffix.lower() == ".npz":
            with np.load(path) as archive:
                snapshot, node, vectors = (archive[part] for part in Named._fields)
        else:
            frame = read_csv(path, ["node"])
            snapshot, node = frame.pop("snapshot").to_numpy(), frame.pop("node").to_numpy()
            vectors = frame.to_numpy()
        found = Named(snapshot.astype(np.int64, casting="same_kind"), node.astype(str), vectors.astype(np.float32))
        if found.vectors.ndim != 2 or not len(found.vectors) == len(node) == len(snapshot):
            raise ValueError("the arrays differ in length")
    except (KeyError, ValueError, TypeError, zipfile.BadZipFile) as error:
        raise BenchError(
            f"{path} is not in the form that `bench embed` writes: snapshot, node, then the coordinates ({error})."
        ) from None
    twice = pd.DataFrame({"snapshot": found.snapshot, "node": found.node}).duplicated().to_numpy()
    for faulty, fault in ((twice, "two vectors"), (~np.isfinite(found.vectors).all(axis=1), "a missing number")):
        if faulty.any():
            row = faulty.argmax()
            raise BenchError(f"{path}: node {str(found.node[row])!r} has {fault} at snapshot {found.snapshot[row]}.")
    return found
