"""Libraries that some platforms lack. Only the built-in methods that need one go without."""

import traceback

from bench.discovery.importing import top_of

# What to install for each. Neither TensorFlow nor Keras is of use without the other.
_OPTIONAL = {name: group for group in (["gensim"], ["tensorflow", "keras"], ["torch"]) for name in group}


def lacking(error: BaseException) -> str | None:
    """What to tell the user, if the error comes from importing one of them."""
    if not isinstance(error, ImportError):
        return None
    modules = [frame.f_globals.get("__name__") for frame, _ in traceback.walk_tb(error.__traceback__)]
    for name in (top_of(module or "") for module in (error.name, *reversed(modules))):
        if needed := _OPTIONAL.get(name):
            advice = f"pip install {' '.join(needed)}"
            return f"it needs {' with '.join(needed)}, which is not installed or does not load here: {advice}"
    return None
