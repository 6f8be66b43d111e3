"""Trains an event model against random negatives, and then answers a stream with it."""

import logging
from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch
from torch import nn

from bench import EventStream
from bench.core.arrays import Array, distinct
from bench.core.events import Events

from ..neural.torch_tools import seeded
from .event_model import EventModel, NodeModel, rounded_up
from .history import History
from .sampling import Sampling
from .training_settings import EventAnswers

# The share of all steps over which the rate rises.
_WARM_UP = 0.05
_ROWS_AT_ONCE = 256


class Batch(NamedTuple):
    """Distinct events, how often each occurs, and a random target for each."""

    source: Array
    target: Array
    time: Array
    repeats: Array
    rival: Array
    # How many events of the history are earlier than all of these.
    past: int


def run_end(times: Array, start: int, size: int) -> int:
    """Where a run of `size` events from `start` ends, if it takes in all that share its last time."""
    return int(np.searchsorted(times, times[min(start + size, len(times)) - 1], "right"))


def batches(model: EventModel, start: int, stop: int, rng: np.random.Generator, shuffled: bool) -> list[Batch]:
    """The history's events from `start` to `stop`, with rivals among the targets up to `stop`."""
    ends, times, size = model.history.ends.values[:stop], model.history.times.values[:stop], model.batch_size
    source, target = ends.T
    rows = start + np.lexsort((target[start:], source[start:], times[start:]))
    differs = (np.diff(ends[rows], axis=0) != 0).any(axis=1) | (np.diff(times[rows]) != 0)
    firsts = np.flatnonzero(np.append(True, differs))
    rows, repeats = rows[firsts], np.diff(firsts, append=len(rows))
    rivals, order = rng.choice(distinct(target), len(rows)), rng.permutation(len(rows))
    if shuffled:
        runs = [(0, order)]
    else:
        order, bounds = order[np.argsort(times[rows[order]], kind="stable")], [start]
        while bounds[-1] < stop:
            bounds.append(run_end(times, bounds[-1], size))
        cuts = np.searchsorted(start + firsts, bounds)
        runs = [(past, order[low:high]) for past, (low, high) in zip(bounds, pairwise(cuts), strict=False)]
    return [
        Batch(source[rows[part]], target[rows[part]], times[rows[part]], repeats[part], rivals[part], past)
        for past, run in runs
        for part in np.array_split(run, max(1, len(run) // size))
    ]


def _logits(model: EventModel, batch: Batch) -> torch.Tensor:
    """A row for the true pairs, and one for their rivals."""
    with model.autocast():
        model.catch_up(batch.past)
        columns = np.tile(batch.source, 2), np.append(batch.target, batch.rival), np.tile(batch.time, 2)
        return model(*map(rounded_up, columns))[: 2 * len(batch.time)].view(2, -1)


def learn(model: EventModel, optimiser: torch.optim.Optimizer, batch: Batch) -> None:
    true, false = _logits(model, batch)
    losses = nn.functional.softplus(false) + nn.functional.softplus(-true)
    loss = losses @ model.tensor(batch.repeats).float()
    optimiser.zero_grad()
    (loss / model.batch_size).backward()
    optimiser.step()


@torch.no_grad()
def _average_precision(model: EventModel, validation: list[Batch]) -> float:
    from sklearn.metrics import average_precision_score

    scores = torch.cat([_logits(model, batch) for batch in validation], 1).cpu().numpy()
    if not np.isfinite(scores).all():
        return 0.0
    repeats = np.concatenate([batch.repeats for batch in validation])
    return average_precision_score(np.repeat([1, 0], len(repeats)), scores.ravel(), sample_weight=np.tile(repeats, 2))


def _rates(peak: float, epoch: int, epochs: int, steps: int) -> Iterator[float]:
    for step in range(steps):
        progress = (epoch + (step + 0.5) / steps) / epochs
        yield peak * min(progress / _WARM_UP, 1 - progress)


def fit(model: EventModel, training: Events, validation: Events, rng: np.random.Generator) -> float:
    """Keeps the weights of the best epoch, or of the last if there is no validation split, and gives its score."""
    settings, history = model.settings, model.history
    history.add(training)
    history.add(validation)
    held_out = batches(model, len(training), len(history), rng, not model.in_order) if len(validation) else []
    optimiser = torch.optim.Adam(model.parameters(), fused=True)
    best_score, best_epoch, best_weights = -1.0, 0, None
    for epoch in range(settings.epochs):
        model.train().forget()
        steps = batches(model, 0, len(training), rng, not model.in_order)
        for batch, rate in zip(steps, _rates(settings.learning_rate, epoch, settings.epochs, len(steps)), strict=True):
            optimiser.param_groups[0]["lr"] = rate
            learn(model, optimiser, batch)
        score = _average_precision(model.eval(), held_out) if held_out else epoch
        logging.getLogger(__name__).info("Epoch %d: validation AP %.4f", epoch + 1, score)
        if score > best_score:
            best_score, best_epoch, best_weights = score, epoch, deepcopy(model.state_dict())
        elif epoch - best_epoch >= settings.patience:
            break
    model.load_state_dict(best_weights)
    model.eval().requires_grad_(False)
    return best_score


def _in_parts(model: EventModel, function: Callable[..., torch.Tensor], *columns: Array) -> Array:
    with torch.inference_mode(), model.autocast():
        starts = range(0, len(columns[0]), _ROWS_AT_ONCE)
        parts = [function(*(column[start : start + _ROWS_AT_ONCE] for column in columns)) for start in starts]
    return torch.cat(parts).float().cpu().numpy() if parts else np.empty(0)


def answers(
    stream: EventStream,
    rng: np.random.Generator,
    build: Callable[[History], EventModel],
    samplings: Sequence[Sampling] = ("latest",),
) -> EventAnswers:
    """A whole event method, given how to build its model. Of several samplings, the best on validation answers."""
    scores = {}
    for sampling in samplings:
        logging.getLogger(__name__).info("Sampling: %s", sampling)
        with seeded(rng):
            model = build(History(stream, spread=sampling == "spread"))
        scores[model] = fit(model.to(model.settings.device), stream.training, stream.validation, rng)
    model = max(scores, key=scores.__getitem__)
    history = model.history
    for layer in model.modules():
        if model.in_bfloat16 and isinstance(layer, nn.Linear):
            layer.bfloat16()  # once, and not for each question
    history.clear()
    model.forget()
    score = partial(_in_parts, model, model)
    answer = (score, partial(_in_parts, model, model.embed)) if isinstance(model, NodeModel) else score
    for events in stream:
        history.add(events)
        with model.autocast():
            model.catch_up(len(history))
        yield answer
