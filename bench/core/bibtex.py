"""Writes the BibTeX entry that a plugin gives as its citation."""

import re


def entry(authors: str, year: int, title: str, conference: str = "", *, journal: str = "") -> str:
    words = [re.sub(r"[^a-z0-9]", "", word) for word in (authors.partition(",")[0] + " " + title).lower().split()]
    label = f"{words[0]}{year}{next(word for word in words[1:] if len(word) > 3)}"
    kind, venue = ("article", "journal") if journal else ("inproceedings", "booktitle")
    fields = {"author": authors, "title": f"{{{title}}}", venue: journal or conference, "year": year}
    return f"@{kind}{{{label},\n" + "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items()) + "}"
