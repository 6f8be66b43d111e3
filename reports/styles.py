"""One look per method, in every figure. Marker and dashes tell methods apart where colour cannot."""

from .scores import PAPER_METHODS, Scores

# Okabe and Ito's colours, then Paul Tol's muted ones: both sets are made for colour-blind readers.
COLOURS = ["#56B4E9", "#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7"]
COLOURS += ["#332288", "#882255", "#999933", "#44AA99", "#AA4499", "#117733", "#CC6677", "#DDCC77"]
MARKERS = ["o", "s", "^", "v", "D", "P", "X", "*", "<", ">", "p", "h", "d", "H", "8"]
_DASHES = ["--", "-.", "-"]
_BASELINE_GREYS, _BASELINE_MARKERS = ["#222222", "#777777"], ["x", "+", "1", "2", "3", "4", "|"]


def style(index: int) -> tuple[str, str, str]:
    return COLOURS[index % len(COLOURS)], MARKERS[index % len(MARKERS)], _DASHES[(index + 1) % len(_DASHES)]


def styles(scores: Scores) -> dict[str, tuple[str, str, str]]:
    """The paper's five look the same in every report."""
    baselines = list(filter(scores.is_baseline, scores.methods))
    others = [method for method in scores.methods if method not in (*PAPER_METHODS, *baselines)]
    looks = {method: style(index) for index, method in enumerate([*PAPER_METHODS, *others])}
    for index, method in enumerate(baselines):
        looks[method] = _BASELINE_GREYS[index % 2], _BASELINE_MARKERS[index % len(_BASELINE_MARKERS)], ":"
    return looks
