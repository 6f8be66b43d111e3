"""Libraries that some platforms lack. Only the built-in methods that need one go without."""

import traceback

from bench.discovery.importing import top_of

_OPTIONAL = ("gensim", "keras", "tensorflow", "torch")


def lacking(error: BaseException) -> str | None:
    """What to tell the user, if the error comes from importing one of them."""
    if not isinstance(error, ImportError):
        return None
    modules = [frame.f_globals.get("__name__") for frame, _ in traceback.walk_tb(error.__traceback__)]
    for name in (top_of(module or "") for module in (error.name, *reversed(modules))):
        if name in _OPTIONAL:
            return f"it needs {name}, which is not installed or does not load here: pip install {name}"
    return None
