"""Writing files so that a crash leaves the old one or the new one, and text stays text."""

import hashlib
import json
import re
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

# A spreadsheet runs a cell that starts with one of these. A plain negative number is harmless.
_FORMULA = r"^(['=+@\t\r]|-.*[^0-9.].*)"


def key(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=repr).encode()).hexdigest()[:32]


def file_name(*parts: Any) -> str:
    """A name that is safe on any file system, and distinct for distinct parts."""
    text = "-".join(map(str, parts))
    safe = re.sub(r"[^a-z0-9_-]+", "_", text.lower())
    return safe if safe == text else f"{safe[:80]}-{key(text)[:6]}"


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` once it is whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.part")
    try:
        with partial.open("wb") as file:
            yield file
        partial.replace(path)
    except OSError as error:
        error.filename = error.filename or str(path)
        raise
    finally:
        partial.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as file:
        file.write(text.encode())


def as_text(column: Any) -> Any:
    """Text that a spreadsheet would run, or that starts with `'`, gets a `'` in front."""
    return column.astype("str").str.replace(f"(?s){_FORMULA}", r"'\1", regex=True)


def csv_text(frame: Any, header: bool = True) -> str:
    escaped = {name: as_text(frame[name]) for name, dtype in frame.dtypes.items() if dtype.kind == "O"}
    return frame.assign(**escaped).to_csv(index=False, header=header, lineterminator="\n")


def read_csv(path: Path, text: list[str]) -> Any:
    """A table that `csv_text` wrote, with the named columns as text, exactly as they were."""
    import pandas as pd

    numbers = pd.read_csv(path, nrows=0).columns.difference(text)
    frame = pd.read_csv(
        path,
        dtype=dict.fromkeys(text, "str"),
        keep_default_na=False,
        na_values={name: [""] for name in numbers},
    )
    return frame.assign(**{name: frame[name].str.removeprefix("'") for name in text if name in frame})
