"""The built-in tasks' metrics, each with its title and with what it means."""

from typing import Literal

from bench import Metric

_MEASURES = {
    "auc": ("AUC", "The chance that a true example outscores a false one; guessing gives 0.5."),
    "ap": ("AP", "The mean precision at each true example, in order of score."),
    "mrr": ("MRR", "The mean of 1 / the true target's rank among its rivals."),
    "macro_f1": ("macro-F1", "The mean of the classes' F1 scores."),
    "micro_f1": ("micro-F1", "The share of nodes that get their right class."),
}
_MEASURES |= {f"hits_{k}": (f"Hits@{k}", f"How often the true target has a rank of {k} or better.") for k in (1, 3, 10)}
_VARIANTS = {
    "historical": (" against historical negatives", "False pairs are earlier links that are absent now."),
    "inductive": (" against inductive negatives", "False pairs are links first seen in the test and absent now."),
    "unseen": (" on nodes unseen in training", "Only events with an end that training lacks count."),
    "new": (" on new links", "Only pairs that were never linked before count as true."),
    "repeated": (" on repeated links", "Only pairs that were linked before count as true."),
}
_VARIANTS |= {age: (f", {age}", f"Only a star's {age} snapshot counts.") for age in ("first", "second", "third")}


def metrics(*names: str, role: Literal["score", "detail"] = "score") -> list[Metric]:
    """A name is a measure, such as `auc`, or a measure and a variant, such as `auc_new`."""
    found = []
    for name in names:
        measure, _, variant = (name, "", "") if name in _MEASURES else name.partition("_")
        (title, meaning), (suffix, more) = _MEASURES[measure], _VARIANTS[variant] if variant else ("", "")
        found.append(Metric(name, title + suffix, role, meaning=f"{meaning} {more}".strip()))
    return found
