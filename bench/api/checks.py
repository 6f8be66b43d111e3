"""Conformance checks for any method, each named for the property that it tests."""

import random
import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from bench.core.arrays import Array
from bench.core.block_model import block_model
from bench.core.errors import ContractError, ReadAhead, describe
from bench.core.feed import snapshots_of
from bench.core.outcomes import Outcome, Score, Status
from bench.core.plugins import Kind, Method, Task
from bench.core.protocols import DYGLIB, PAPER
from bench.core.questions import NotFinite, ReadsCompany
from bench.core.seeding import seeded_globals
from bench.discovery.registry import choose_one, registered

from .subjects import Subject, conversations, swelling_snapshots

# Scores may differ by this share of their range, as batches of another size round differently in bfloat16.
_ROUNDING = 0.01


class Verdict(NamedTuple):
    check: str
    # "passed", "failed" or "skipped"
    status: str
    detail: str = ""


class Skipped(Exception):
    pass


def _require(holds: Any, remedy: str) -> None:
    if not holds:
        raise ContractError(remedy)


def _same(first: list[Array], second: list[Array]) -> bool:
    return all(np.array_equal(a, b) for a, b in zip(first, second, strict=False))


def _is_write(error: Exception) -> bool:
    return isinstance(error, ValueError) and "read-only" in str(error)


def _needs_snapshots(subject: Subject) -> None:
    if subject.method.kind is Kind.EVENT_SCORER:
        raise Skipped("it takes events")


def same_seed_same_answer(subject: Subject) -> None:
    _require(
        _same(subject.answers(), subject.answers()),
        "Two runs with one seed differ. Draw randomness from `rng` or from the global generators, seed others "
        "with int(rng.integers(2**31)), and keep no state outside the function.",
    )


def seed_is_heeded(subject: Subject) -> str | None:
    answers, draws = [], []
    for seed in (0, 1):
        with seeded_globals(seed):
            answers.append(subject.unseeded_answers(None, seed))
            torch = sys.modules.get("torch")
            draws.append(
                {"random": random.random(), "numpy": np.random.random(), "torch": torch and torch.rand(1).item()}
            )
    fixed = [name for name, draw in draws[0].items() if draw is not None and draw == draws[1][name]]
    if fixed:
        raise ContractError(
            f"It seeds the generator of {fixed[0]} with a constant, so --seeds cannot vary it. "
            "Take that line out: the harness seeds random, numpy and torch for each job."
        )
    return "every seed gives the same answer, which is right only if it draws nothing" if _same(*answers) else None


def input_untouched(subject: Subject) -> None:
    _needs_snapshots(subject)
    given = list(snapshots_of(subject.graph))
    subject.answers(given)
    for used, fresh in zip(given, snapshots_of(subject.graph), strict=True):
        arrays = [[each.adjacency.toarray(), each.active, *each.events] for each in (used, fresh)]
        _require(_same(*arrays), f"Snapshot {used.index} was changed. Work on graph.adjacency.copy().")


def scores_stand_alone(subject: Subject) -> None:
    if subject.method.kind.has_vectors:
        raise Skipped("it gives vectors")
    rng = np.random.default_rng(0)
    for score, question in subject.turns():
        whole, again = score(*question), score(*question)
        # Few pairs, from the low end, change every count, mean and range that a scorer might take.
        some = rng.choice(np.argsort(whole)[: len(whole) // 2], len(whole) // 8, replace=False)
        moved = np.abs(score(*(column[some] for column in question)) - again[some]).mean()
        _require(
            moved <= 2 * np.abs(whole - again).mean() + _ROUNDING * np.ptp(whole) + 1e-5 * np.abs(whole).max(),
            "A pair's score depends on the pairs asked with it. Score each from the past alone: count and "
            "normalise nothing within a question, and put batch normalisation in eval mode.",
        )


def empty_snapshots(subject: Subject) -> None:
    _needs_snapshots(subject)
    bounds = subject.graph.bounds
    try:
        subject.answers(snapshots_of(replace(subject.graph, bounds=bounds[[0, 1, 1, 1, 2, 3, 3]])))
    except Exception as error:
        raise ContractError(
            f"{describe(error)} A snapshot may have no edges: yield the last vectors, or an array with no rows."
        ) from error


def new_nodes(subject: Subject) -> None:
    by_event = subject.method.kind is Kind.EVENT_SCORER
    try:
        if by_event:
            graph = subject.protocol.stream(conversations(400, 200))
            stops, last = [graph.splits[1], len(graph.events) - 1], len(graph.names) - 1
            for score, stop in zip(subject.evaluation(graph).event_scorers(stops), stops, strict=True):
                score(np.array([0, last, last + 1]), np.array([last, 0, last + 1]), graph.events.time[[stop] * 3])
        else:
            subject.answers(swelling_snapshots())
    except Exception as error:
        remedy = (
            "Nodes arrive, and a question calls an unseen one stream.num_nodes: give arrays stream.max_nodes rows."
            if by_event
            else "Nodes arrive and leave: grow your arrays to graph.num_nodes at each snapshot."
        )
        raise ContractError(f"{describe(error)} {remedy}") from error


def _scores_above_chance(subject: Subject) -> str:
    method = subject.method
    if method.kind is Kind.EVENT_SCORER:
        protocol, graph = DYGLIB, DYGLIB.stream(conversations(60, 2000))
    else:
        protocol, graph = PAPER, block_model(nodes=150, snapshots=6, degree=16, mixing=0.05, drift=0)
    by_event = (name for name, entry in registered(Task).items() if entry.plugin.takes != "snapshots")
    task = choose_one(Task, method.scores or next(by_event)).plugin
    found = task(subject.evaluation(task.stream(graph, 0, protocol, {}), protocol=protocol))
    main = task.metrics_under(protocol)[0].name
    mean = Outcome(Status.OK, scores=[item for item in found if isinstance(item, Score)]).means()[main]
    _require(mean > 0.6, f"It scores {mean:.2f}, and chance is 0.5. Likelier pairs need higher scores.")
    return f"{main} {mean:.2f}, chance 0.50"


def better_than_chance(subject: Subject) -> str:
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import cross_val_score
    from sklearn.preprocessing import scale

    if subject.method.baseline:
        raise Skipped("a baseline may be at chance")
    if not subject.method.kind.has_vectors:
        return _scores_above_chance(subject)
    graph = block_model(nodes=150, snapshots=6, degree=16, mixing=0.05, drift=0)
    last, nodes = subject.answers(snapshots_of(graph))[-1], graph.active(len(graph) - 1)
    features, classes = scale(last[nodes].astype(float)), graph.labels_at(len(graph) - 1)[nodes]
    mean = cross_val_score(LogisticRegression(max_iter=1000), features, classes, scoring="balanced_accuracy").mean()
    _require(
        mean > 0.6,
        f"It finds planted communities with accuracy {mean:.2f}; chance is 0.33. "
        "Check that row i belongs to graph.active[i], or to node i, and that training runs.",
    )
    return f"accuracy {mean:.2f} on planted communities, chance 0.33"


# The harness enforces three properties on every stream, so one ordinary run tests them.
CHECKS: dict[str, Callable[[Subject], str | None] | None] = {
    "shape": None,
    "finite values": None,
    "same seed, same answer": same_seed_same_answer,
    "seed is heeded": seed_is_heeded,
    "input untouched": input_untouched,
    "no reading ahead": None,
    "scores stand alone": scores_stand_alone,
    "empty snapshots": empty_snapshots,
    "new nodes": new_nodes,
    "better than chance": better_than_chance,
}
_BREAKS: dict[type, str] = {
    ReadAhead: "no reading ahead",
    NotFinite: "finite values",
    ReadsCompany: "scores stand alone",
}


def _broken_property(error: Exception) -> str:
    return "input untouched" if _is_write(error) else _BREAKS.get(type(error), "shape")


def verdicts(method: Any) -> Iterator[Verdict]:
    choice = choose_one(Method, method)
    graph = Subject.stream_for(choice.plugin)
    subject = Subject(choice.plugin, choice.values(history=graph.history), graph)
    with choice.entry.sources.importable():
        fault = None
        try:
            subject.answers()
        except Exception as error:
            fault = error
        for name, test in CHECKS.items():
            try:
                if fault:
                    raise fault if name == _broken_property(fault) else Skipped("mend the failure first")
                with seeded_globals(0):
                    detail = test and test(subject)
                yield Verdict(name, "passed", detail or "")
            except Skipped as reason:
                yield Verdict(name, "skipped", str(reason))
            except Exception as error:
                remedy = " Snapshots are read-only: work on a .copy()." if _is_write(error) else ""
                yield Verdict(name, "failed", describe(error) + remedy)


def check(method: Any) -> list[Verdict]:
    """Test a method, given by name, path or function. It runs in this process."""
    return list(verdicts(method))
