"""A table as a PDF of its own size, with its caption and notes. It needs no LaTeX."""

import io
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape

import matplotlib as mpl
from reportlab import platypus
from reportlab.lib.enums import TA_LEFT, TA_RIGHT
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont

from .model import Cell, Table
from .wording import printable

# Lengths are in points. A table taller than an A4 page goes on, under its header again.
_SIZE, _PADDING, _MARGIN = 8, 4, 12
_WIDEST_COLUMN, _NARROWEST_PAGE, _TALLEST_PAGE = 260, 320, 842
# reportlab copies the rest of a table at each page break, so a long one is given to it in parts.
_ROWS_AT_ONCE = 500
_FACES = {
    "normal": "DejaVuSans",
    "bold": "DejaVuSans-Bold",
    "italic": "DejaVuSans-Oblique",
    "boldItalic": "DejaVuSans-BoldOblique",
}
_LEFT, _RIGHT = (
    ParagraphStyle("cell", fontName=_FACES["normal"], fontSize=_SIZE, leading=1.25 * _SIZE, alignment=side)
    for side in (TA_LEFT, TA_RIGHT)
)
_PROSE = ParagraphStyle("prose", _LEFT, fontSize=_SIZE - 1, spaceBefore=4, spaceAfter=4)
_STYLE = [
    ("LINEABOVE", (0, 0), (-1, 0), 0.8, "black"),
    ("LINEBELOW", (0, -1), (-1, -1), 0.8, "black"),
    ("FONTNAME", (0, 0), (-1, -1), _FACES["normal"]),
    ("VALIGN", (0, 0), (-1, -1), "TOP"),
    *((f"{side}PADDING", (0, 0), (-1, -1), _PADDING) for side in ("LEFT", "RIGHT")),
    *((f"{side}PADDING", (0, 0), (-1, -1), 1.5) for side in ("TOP", "BOTTOM")),
]


@cache
def _characters() -> set[int]:
    """Registers the figures' font, and returns what it can set."""
    for face in _FACES.values():
        pdfmetrics.registerFont(
            TTFont(face, Path(mpl.get_data_path(), "fonts", "ttf", f"{face}.ttf"), asciiReadable=False)
        )
    pdfmetrics.registerFontFamily(_FACES["normal"], **_FACES)
    return set(pdfmetrics.getFont(_FACES["normal"]).face.charToGlyph)


def _text(text: str) -> str:
    return escape("".join(one if ord(one) in _characters() else f"(U+{ord(one):04X})" for one in printable(text)))


def _cell(cell: Cell) -> str:
    text = _text(cell.text)
    for tag, wanted in (("b", cell.bold), ("u", cell.underlined), ("i", cell.italic)):
        text = f"<{tag}>{text}</{tag}>" if wanted else text
    text += f'<font size="{_SIZE - 2}"> ±{cell.margin}</font>' if cell.margin else ""
    text += f" ({_text(cell.aside)})" if cell.aside else ""
    return text + (f'<super rise="3" size="{_SIZE - 2}">{_text(cell.mark)}</super>' if cell.mark else "")


def _width(paragraph: Any) -> float:
    natural = sum(pdfmetrics.stringWidth(part.text, part.fontName, part.fontSize) for part in paragraph.frags)
    return min(natural, _WIDEST_COLUMN) + 2 * _PADDING + 1


def _grids(model: Table) -> Iterator[Any]:
    sides = [_RIGHT if model.is_numeric(at) else _LEFT for at in range(len(model.header))]
    lines, band_starts = [[_text(heading.text) for heading in model.header]], []
    for label, rows in model.bands:
        band_starts.append(len(lines) - 1)
        lines += [[f"<b>{label}</b>", *[""] * (len(sides) - 1)]] if label else []
        lines += [list(map(_cell, row.cells)) for row in rows]
    header, *body = (list(map(platypus.Paragraph, line, sides)) for line in lines)
    widths = [max(map(_width, column)) for column in zip(header, *body, strict=True)]
    for start in range(0, len(body) or 1, _ROWS_AT_ONCE):
        part = body[start : start + _ROWS_AT_ONCE]
        ruled = [0, *(at - start for at in band_starts if start < at < start + len(part))]
        style = [*_STYLE, *(("LINEBELOW", (0, at), (-1, at), 0.4, "black") for at in ruled)]
        yield platypus.LongTable([header, *part], widths, style=style, repeatRows=1, splitInRow=1)


def table(model: Table) -> bytes:
    caption = platypus.Paragraph(f"<b>{_text(model.title)}.</b> {_text(model.caption)}", _PROSE)
    story = [caption, *_grids(model), *(platypus.Paragraph(_text(note), _PROSE) for note in model.notes)]
    width = max(story[1].wrap(0, _TALLEST_PAGE)[0], _NARROWEST_PAGE)
    height = sum(part.wrap(width, _TALLEST_PAGE)[1] + _PROSE.spaceAfter for part in story)
    file = io.BytesIO()
    margins = {f"{side}Margin": _MARGIN / 2 for side in ("left", "right", "top", "bottom")}  # the frame adds as much
    size = width + 2 * _MARGIN, min(height + 2 * _MARGIN, _TALLEST_PAGE)
    # Publishers refuse a font that is not embedded, as the default one would be.
    settings = {"title": printable(model.title), "invariant": True, "initialFontName": _FACES["normal"]}
    platypus.SimpleDocTemplate(file, pagesize=size, **settings, **margins).build(story)
    return file.getvalue()
