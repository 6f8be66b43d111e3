"""A file's bytes as a table. A format that a library reads is left to it, and one that none does is named."""

import ast
import io
import re
import zipfile

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet

from bench.core.arrays import Array
from bench.core.errors import BenchError

from .clues import Form
from .containers import Allowance, Member
from .layout import NoRows
from .rows import decode
from .tables import Table, from_frame, from_text

_FROM_PYTHON = "Load it in Python and pass its edges to bench.load, or save them as CSV."
_BINARY = {
    b"\xd0\xcf\x11\xe0": "an old Excel workbook (.xls). Save it as .xlsx or CSV.",
    b"PK\3\4": "an archive within an archive. Unpack it.",
    b"\x93NUMPY": f"a numpy array. {_FROM_PYTHON}",
    b"\x89HDF": f"an HDF5 file. {_FROM_PYTHON}",
    b"SQLite format": f"an SQLite database. {_FROM_PYTHON}",
}
_MARKUP = {
    r"(<[\s\S]*)?<gexf": "GEXF",
    r"(<[\s\S]*)?<graphml": "GraphML",
    r"<(\?xml|!doctype|html)": "XML or HTML",
    r"(Creator.*\s+)?graph\s*\[\s": "GML",
    r"\*(vertices|network)\s": "Pajek",
    r"(strict )?(di)?graph\s.*\{\s": "DOT",
}
_NETWORKX_ROW = re.compile(r"^(\S+)[ \t,](\S+)[ \t,](\{(?:'.*)?\})[ \t]*$", re.M)


def _parquet(data: bytes, name: str) -> pd.DataFrame:
    facts = pyarrow.parquet.read_metadata(pa.BufferReader(data))
    stored = sum(facts.row_group(group).total_byte_size for group in range(facts.num_row_groups))
    Allowance(name, len(data)).spend(max(stored, 2 * facts.num_rows * facts.num_columns))
    return pd.read_parquet(io.BytesIO(data))


def _sheet(data: bytes, form: Form, name: str) -> str:
    """As CSV, so that titles and headers are found as in any text, and a line is the sheet's row."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        Allowance(name, len(data)).spend(sum(part.file_size for part in archive.infolist()))
    sheets = pd.read_excel(io.BytesIO(data), sheet_name=None, header=None, dtype=object, keep_default_na=False)
    wide = [title for title, sheet in sheets.items() if sheet.shape[1] >= max(2, len(form.required))]
    if len(wide) > 1:
        raise BenchError(f"{name} has tables on the sheets {', '.join(wide)}. Save the one that you mean on its own.")
    sheet = sheets[(wide or list(sheets))[0]]
    return sheet.loc[:, (sheet != "").any()].to_csv(header=False, index=False, lineterminator="\n")


def _json(text: str, name: str) -> pd.DataFrame:
    lines = not re.match(r"\s*\[\s*[\[{\]]", text)
    try:
        frame = pd.read_json(io.StringIO(text), lines=lines, dtype=False, convert_axes=False, precise_float=True)
        if frame.empty or not any(isinstance(cell, list | dict) for cell in frame.iloc[0, :2]):
            return frame
    except (ValueError, TypeError, AttributeError):
        pass
    raise BenchError(f"{name} is JSON, but not an array or lines of flat records, one per edge. {_FROM_PYTHON}")


def _networkx(text: str, name: str) -> pd.DataFrame:
    """What `networkx.write_edgelist` writes: two names and a dict."""
    records = []
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip() and not line.startswith("# "):
            try:
                source, target, attributes = _NETWORKX_ROW.findall(line)[0]
                records.append({"source": source, "target": target} | ast.literal_eval(attributes))
            except (IndexError, ValueError, SyntaxError, TypeError):
                raise BenchError(f"{name}, line {number}: {line[:80]!r} is not two names and a plain dict.") from None
    frame = pd.DataFrame(records)
    return frame.fillna({"weight": 1})


def table_of(file: Member, form: Form) -> Table:
    data, name = file.read(), file.name
    try:
        if data.startswith(b"PAR1") or file.path.suffix.lower() in (".parquet", ".pq"):
            return from_frame(_parquet(data, name), form, name)
        if data.startswith(b"PK\3\4") and b"xl/workbook.xml" in data:
            data = _sheet(data, form, name).encode()
    except (pa.ArrowException, zipfile.BadZipFile, OSError, KeyError, ValueError, SyntaxError) as error:
        raise BenchError(f"Cannot read {name}: {error}") from None
    for mark, what in _BINARY.items():
        if data.startswith(mark):
            raise BenchError(f"{name} is {what}")
    if not data:
        raise NoRows(f"{name} has no rows.")
    text = decode(data, name)
    del data
    head = text[:4096].lstrip()
    for pattern, kind in _MARKUP.items():
        if re.match(pattern, head, re.I):
            raise BenchError(f"{name} is {kind}, which is not read. {_FROM_PYTHON}")
    if re.match(r'\{\s*"|\[\s*[\[{\]]', head):
        return from_frame(_json(text, name), form, name)
    if _NETWORKX_ROW.match(re.sub(r"\A(# .*\n)+", "", head)):
        return from_frame(_networkx(text, name), form, name)
    return from_text(text, form, name)


def matrix_of(file: Member) -> Array:
    """A .npy file with a row per node or event."""
    try:
        matrix = np.load(io.BytesIO(file.read()))
        return matrix.reshape(len(matrix), -1).astype(np.float32, copy=False)
    except (ValueError, EOFError, TypeError, AttributeError, MemoryError) as error:
        raise BenchError(f"{file.name} is not a .npy file of numbers: {error}") from None
