"""Reads a module's text for what can change a result: its code, and the names that it imports."""

import ast
import hashlib
import importlib.util
import threading
from functools import lru_cache
from typing import NamedTuple

_DECORATORS = ("method", "task", "dataset")
# Options that only reports read.
_WORDING = ("title", "citation", "licence", "describe")
# Before Python 3.11.8, threads that parse at once share a counter, and one raises SystemError.
_parsing = threading.RLock()


class Code(NamedTuple):
    # A hash that comments, docstrings, layout and citations do not enter.
    digest: str
    # The name that each import binds and the dotted name that it stands for, in functions too.
    imports: list[tuple[str, str]]


def parse(text: bytes) -> ast.Module:
    with _parsing:
        return ast.parse(text)


def _names(tree: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}


def _strip_wording(tree: ast.Module) -> None:
    before = _names(tree)
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef) and ast.get_docstring(node) is not None:
            del node.body[0]
        elif isinstance(node, ast.Call) and ast.unparse(node.func).removeprefix("bench.") in _DECORATORS:
            node.keywords = [keyword for keyword in node.keywords if keyword.arg not in _WORDING]
    wording = before - _names(tree)
    for statement in tree.body:
        if isinstance(statement, ast.ImportFrom):
            statement.names = [alias for alias in statement.names if (alias.asname or alias.name) not in wording]
    tree.body = [one for one in tree.body if not isinstance(one, ast.ImportFrom) or one.names]


def _imports(tree: ast.Module, package: str) -> list[tuple[str, str]]:
    found = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            found += [(alias.asname or alias.name, alias.name) for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and (package or not node.level):
            base = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            found += [(alias.asname or alias.name, f"{base}.{alias.name}") for alias in node.names]
        elif isinstance(node, ast.Call) and "import" in ast.unparse(node.func):
            words = [word.value for word in node.args[:1] if isinstance(word, ast.Constant)]
            found += [(word, word) for word in words if isinstance(word, str) and word[:1].isalpha()]
    return found


@lru_cache(maxsize=1024)
def read(text: bytes, package: str) -> Code:
    try:
        tree = parse(text)
        _strip_wording(tree)
        return Code(hashlib.sha256(ast.dump(tree).encode()).hexdigest(), _imports(tree, package))
    except (SyntaxError, ImportError):  # a broken module fails when it is run
        return Code(hashlib.sha256(text).hexdigest(), [])
