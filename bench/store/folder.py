"""A folder that we write into."""

from pathlib import Path

from .files import replacing


class Folder:
    """Files go by their paths within it, such as "tables/references.bib"."""

    def __init__(self, root: Path) -> None:
        self.root = root

    def read(self, name: str) -> bytes | None:
        path = self.root / name
        return path.read_bytes() if path.is_file() else None

    def write(self, name: str, content: str | bytes) -> None:
        with replacing(self.root / name) as file:
            file.write(content.encode() if isinstance(content, str) else content)

    def remove(self, name: str) -> None:
        (self.root / name).unlink(missing_ok=True)
