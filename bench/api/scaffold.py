"""`bench new`: writes a short working adapter."""

import keyword
from pathlib import Path

from bench.core.errors import BenchError, unknown

# Names that the templates use themselves.
_TAKEN = ("np", "method", "torch", "nn", "functional", "pairwise", "Network", "Memory")
_TEMPLATES = {path.stem: path for path in sorted(Path(__file__).with_name("templates").glob("*.txt"))}


def new_adapter(name: str, template: str = "numpy") -> Path:
    if template not in _TEMPLATES:
        raise unknown("template", template, _TEMPLATES)
    text = _TEMPLATES[template].read_text(encoding="utf-8")
    path = Path(name if name.endswith(".py") else f"{name}.py")
    function = path.stem.replace("-", "_")
    if not function.isidentifier() or keyword.iskeyword(function) or function in _TAKEN:
        raise BenchError(f"{path.stem!r} cannot name a Python function. Try something like my_method.")
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text.replace("def NAME(", f"def {function}("))
    except FileExistsError:
        raise BenchError(f"{path} exists already. Choose another name.") from None
    return path
