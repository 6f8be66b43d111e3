"""Chooses parameters on validation steps, which end before the first scored step."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from bench.core.errors import BenchError
from bench.store.manifest import CellName, Trial

from .execution import Workers, outcomes
from .planning import Cell


def require_optuna() -> Any:
    try:
        import optuna
    except ImportError:
        raise BenchError("--tune needs the `tune` extra: pip install '.[tune]'.") from None
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    return optuna


def _space(cell: Cell) -> dict[str, Any]:
    """What the user set by hand stays as it is."""
    if cell.obstacle or cell.task.plugin.measures_cost:
        return {}
    return {name: values for name, values in cell.method.plugin.search.items() if name not in cell.method.settings}


def _suggest(trial: Any, name: str, values: Any) -> Any:
    if isinstance(values, list):
        return trial.suggest_categorical(name, values)
    low, high = values
    draw = trial.suggest_int if isinstance(low, int) and isinstance(high, int) else trial.suggest_float
    return draw(name, low, high, log=low > 0 and high >= 10 * low)


def tuned(cells: list[Cell], trials: int, workers: Workers, advance: Callable[[], None]) -> list[Cell]:
    """The cells with the best values of `trials` tries each. The first try is the defaults."""
    optuna = require_optuna()
    leaders = [cell for cell in cells if cell.seed == 0 and _space(cell)]
    # Validation is a run on the stream cut short, so the scored steps are out of its reach.
    whole = {cell.data.label: (cell.data, cell.conditions.protocol) for cell in leaders}
    heads = {label: replace(data, graph=rules.for_tuning(data.graph)) for label, (data, rules) in whole.items()}
    sampler = optuna.samplers.TPESampler
    studies = {cell.name: optuna.create_study(direction="maximize", sampler=sampler(seed=0)) for cell in leaders}
    best: dict[tuple[str, ...], tuple[float, dict[str, Any]]] = {}
    tried: dict[CellName, list[Trial]] = {cell.name: [] for cell in leaders}
    for number in range(trials):
        asked = {name: study.ask() for name, study in studies.items()} if number else {}
        tries = []
        for cell in leaders:
            space = _space(cell).items()
            values = {
                name: _suggest(asked[cell.name], name, choices) if number else cell.values[name]
                for name, choices in space
            }
            tries.append(
                replace(
                    cell, conditions=replace(cell.conditions, export=False), data=heads[cell.data.label], tuned=values
                )
            )
        for cell, outcome in outcomes(tries, workers):
            score = outcome.means().get(cell.main_metric.name)
            tried[cell.name].append(Trial(values=dict(cell.tuned), score=score))
            quality = -score if score is not None and cell.main_metric.lower_is_better else score
            if number:
                failed = optuna.trial.TrialState.FAIL if quality is None else None
                studies[cell.name].tell(asked[cell.name], quality, state=failed)
            if quality is not None and (cell.name[:3] not in best or quality > best[cell.name[:3]][0]):
                best[cell.name[:3]] = quality, dict(cell.tuned)
        advance()
    chosen = {name: values for name, (_, values) in best.items()}
    return [replace(cell, tuned=chosen.get(cell.name[:3], {}), trials=tried.get(cell.name, [])) for cell in cells]
