"""`bench.report()`: renders finished folders again."""

import os
from pathlib import Path

from bench.store.results import Results

from .publishing import publish, show


def report(*folders: str | os.PathLike[str], out: str | os.PathLike[str] | None = None, quiet: bool = False) -> Path:
    """Render a results folder again. Several are merged into `out`, which defaults to the first."""
    first, *others = (Results.read(Path(folder)) for folder in folders)
    for other in others:
        first.check_fits(other, str(folders[0]))
        first = first.merged(other)
    target = Path(out or folders[0])
    Results.at(target)
    document = publish(first, target, figures=True)
    if not quiet:
        show(document, target)
    return target / "report.html"
