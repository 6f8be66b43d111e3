"""Tables for a paper, in booktabs style."""

import re
import unicodedata

from .model import Cell, Table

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
}


def _character(character: str) -> str:
    """pdflatex stops at a character that its default fonts lack, so those appear by code point."""
    base, *accents = list(unicodedata.normalize("NFD", character))
    settable = base.isascii() and base.isprintable() and set(accents) <= set("\u0300\u0301\u0302\u0303\u0308")
    fits = (settable and ord(character) < 256) or character in "ßøØåÅæÆçÇłŁ"
    return _SPECIAL.get(character) or (character if fits else f"(U+{ord(character):04X})")


def escape(text: str) -> str:
    return "".join(map(_character, " ".join(text.split())))


def _cell(cell: Cell) -> str:
    text = escape(cell.text)
    text = rf"\textbf{{{text}}}" if cell.bold else text
    text = rf"\underline{{{text}}}" if cell.underlined else text
    text += rf"{{\scriptsize\,$\pm${cell.margin}}}" if cell.margin else ""
    return text + (rf"\textsuperscript{{{cell.mark}}}" if cell.mark else "")


def table(model: Table) -> str:
    def line(cells: list[str]) -> str:
        return " & ".join(cells) + r" \\"

    columns = "".join("r" if model.is_numeric(at) else "l" for at in range(len(model.header)))
    bands = ["\n".join(line(list(map(_cell, row))) for row in band) for band in model.bands if band]
    notes = rf"\par\smallskip{{\footnotesize {escape(' '.join(model.notes))}\par}}" if model.notes else ""
    caption = re.sub(r"^Table \w+\. ", "", model.title)  # LaTeX numbers it
    body = "\n\\midrule\n".join([line(list(map(escape, model.header))), *bands])
    return rf"""% Needs \usepackage{{booktabs,graphicx}}
\begin{{table}}[htbp]
\centering
\caption{{{escape(caption)}}}
\label{{tab:{model.name}}}
\resizebox{{\ifdim\width>\linewidth\linewidth\else\width\fi}}{{!}}{{%
\begin{{tabular}}{{{columns}}}
\toprule
{body}
\bottomrule
\end{{tabular}}}}
{notes}
\end{{table}}
"""
