"""One look per method, in every figure. Marker and dashes tell methods apart where colour cannot."""

from .model import Style
from .scores import Scores

# Okabe and Ito's colours, then Paul Tol's muted ones: both sets are made for colour-blind readers.
_COLOURS = ["#56B4E9", "#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7"]
_COLOURS += ["#332288", "#882255", "#999933", "#44AA99", "#AA4499", "#117733", "#CC6677", "#DDCC77"]
# Any further polygon looks like the circle. Eleven shapes and fourteen colours give 154 looks.
_MARKERS = ["o", "s", "^", "v", "D", "P", "X", "*", "<", ">", "d"]
_DASHES = ["--", "-.", "-"]
_BASELINE_GREYS, _BASELINE_MARKERS = ["#222222", "#777777"], ["x", "+", "1", "2", "3", "4", "|"]


def style(index: int) -> Style:
    return Style(_COLOURS[index % len(_COLOURS)], _MARKERS[index % len(_MARKERS)], _DASHES[(index + 1) % len(_DASHES)])


def styles(scores: Scores) -> dict[str, Style]:
    baselines = list(filter(scores.is_baseline, scores.methods))
    others = [method for method in scores.methods if method not in (*scores.familiar, *baselines)]
    looks = {method: style(index) for index, method in enumerate([*scores.familiar, *others])}
    for index, method in enumerate(baselines):
        looks[method] = Style(_BASELINE_GREYS[index % 2], _BASELINE_MARKERS[index % len(_BASELINE_MARKERS)], ":")
    return looks
