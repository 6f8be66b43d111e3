"""The names that results give to methods and datasets."""

import os
import re
from collections.abc import Mapping
from typing import Any

from bench.core.errors import BenchError

# Up to the first equals sign outside brackets.
_NAME = re.compile(r"((?:[^=\[\]]|\[[^\[\]]*\])*)=(.*)", re.DOTALL)


def checked(name: Any) -> str:
    if not (isinstance(name, str) and name.strip() and name.isprintable()):
        raise BenchError(f"{name!r} cannot be a name. Write a line of text, as in 'Ours=./mine.py'.")
    return name.strip()


def split(text: str) -> tuple[str | None, str]:
    """`Ours=./mine.py[dim=64]` as the user's name and the rest. A file may have an equals sign in its path."""
    match = _NAME.fullmatch(text)
    paths = (text, text.rpartition("[")[0], text.rpartition(".py:")[0] + ".py")
    if not match or text.startswith(("./", "../", "/", "~/")) or any(map(os.path.isfile, paths)):
        return None, text
    return checked(match[1]), match[2].strip()


def brackets(settings: Mapping[str, Any]) -> str:
    return f"[{','.join(f'{key}={value}' for key, value in settings.items())}]" if settings else ""
