"""Tables in booktabs style, and figures, for a paper."""

import re
import unicodedata
from collections.abc import Iterable

from .model import Cell, Chart, Table
from .wording import printable

_SPECIAL = {mark: f"\\{mark}" for mark in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",  # at the start of a row, it would be read as the length after \\
    "]": "{]}",
    "*": "{*}",
    "−": "$-$",
    "–": "--",
    "±": r"$\pm$",
    "†": r"\dag{}",
    "×": r"$\times$",
    "≤": r"$\le$",
    "≥": r"$\ge$",
    "’": "'",
}


def _character(character: str) -> str:
    """pdflatex stops at a character that its default fonts lack, so those appear by code point."""
    base, *accents = list(unicodedata.normalize("NFD", character))
    settable = base.isascii() and base.isprintable() and set(accents) <= set("\u0300\u0301\u0302\u0303\u0308")
    fits = (settable and ord(character) < 256) or character in "ßøØåÅæÆçÇłŁ"
    return _SPECIAL.get(character) or (character if fits else f"(U+{ord(character):04X})")


def escape(text: str) -> str:
    return "".join(map(_character, " ".join(printable(text).split())))


def _cell(cell: Cell) -> str:
    text = escape(cell.text)
    text = rf"\textbf{{{text}}}" if cell.bold else text
    text = rf"\underline{{{text}}}" if cell.underlined else text
    text = rf"\textit{{{text}}}" if cell.italic else text
    text += rf"{{\scriptsize\,$\pm${cell.margin}}}" if cell.margin else ""
    text += f" ({escape(cell.aside)})" if cell.aside else ""
    mark = rf"\textsuperscript{{{escape(cell.mark)}}}"
    mark = mark if cell.value is None else rf"\rlap{{{mark}}}"  # so that the digits stay in line
    return text + (mark if cell.mark else "")


def _line(cells: Iterable[str]) -> str:
    return " & ".join(cells) + r" \\"


def _unnumbered(title: str) -> str:
    """LaTeX numbers tables and figures itself."""
    return re.sub(r"^(Table|Figure) \w+\. ", "", title)


def table(model: Table) -> str:
    columns = "".join("r" if model.is_numeric(at) else "l" for at in range(len(model.header)))
    parts = [_line(escape(heading.text) for heading in model.header)]
    for label, rows in model.bands:
        lines = [_line([rf"\multicolumn{{{len(columns)}}}{{l}}{{\footnotesize\textsc{{{label}}}}}"])] if label else []
        parts.append("\n".join(lines + [_line(map(_cell, row.cells)) for row in rows]))
    body = "\n\\midrule\n".join(parts)
    notes = rf"\par\smallskip{{\footnotesize\raggedright {escape(' '.join(model.notes))}\par}}" if model.notes else ""
    return rf"""% Needs \usepackage{{booktabs,graphicx}}
\begin{{table}}[htbp]
\centering
\caption{{{escape(f"{_unnumbered(model.title)}. {model.caption}")}}}
\label{{tab:{model.name}}}
\smallskip
\resizebox{{\ifdim\width>\linewidth\linewidth\else\width\fi}}{{!}}{{%
\begin{{tabular}}{{{columns}}}
\toprule
{body}
\bottomrule
\end{{tabular}}}}
{notes}
\end{{table}}
"""


def figure(chart: Chart) -> str:
    return rf"""% Needs \usepackage{{graphicx}}
\begin{{figure}}[htbp]
\centering
\includegraphics{{figures/{chart.name}.pdf}}
\caption{{{escape(_unnumbered(chart.caption))}}}
\label{{fig:{chart.name}}}
\end{{figure}}
"""
