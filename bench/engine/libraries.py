"""Libraries that some platforms lack. Only the built-in methods that need one go without."""

import traceback

from bench.discovery.importing import top_of

# Each alone, or with another that it is of no use without.
_OPTIONAL = (["gensim"], ["tensorflow", "keras"], ["torch"])


def lacking(error: BaseException) -> str | None:
    """What to tell the user, if the error comes from importing one of them."""
    if not isinstance(error, ImportError):
        return None
    modules = [frame.f_globals.get("__name__") for frame, _ in traceback.walk_tb(error.__traceback__)]
    for name in (top_of(module or "") for module in (error.name, *reversed(modules))):
        for needed in (group for group in _OPTIONAL if name in group):
            advice = f"pip install {' '.join(needed)}"
            return f"it needs {' with '.join(needed)}, which is not installed or does not load here: {advice}"
    return None
