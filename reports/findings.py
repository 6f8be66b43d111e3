"""The report's opening: who wins each task, how the best baseline does, and whether the two can be told apart."""

from collections import Counter, defaultdict
from statistics import median

from bench.core.outcomes import Status

from .columns import Comparison
from .model import Cell, Row, Section, Table, cells, plain_table
from .scores import Scores
from .statistics import FEWEST_SEEDS, LEVEL
from .views import View
from .wording import counted, listed, number, score

_MEANINGS = {
    "Dataset": "Where they met.",
    "Winner": "The best mean score, baselines included.",
    "Score": "The winner's.",
    "Against": "The runner-up; and the best baseline or, where a baseline wins, the best method.",
    "Lead": "How much better the winner's mean score is.",
    "Snapshots ahead": "The scored snapshots in which the winner is the better of the two.",
    "Told apart": f"By a paired t-test over seeds, at the {LEVEL:.0%} level after Holm's correction.",
}
_TOLD_APART = {True: "yes", False: "no", None: "too few seeds"}
# More datasets than this are counted, and left to the table to name.
_MOST_NAMED = 3
_ADVISED_SEEDS = 5
_OUTCOMES = ["clearly ahead", "ahead", "too close to tell", "level", "behind", "clearly behind"]


def _snapshots_ahead(found: Comparison) -> Cell:
    if not found.steps:
        return Cell("–")
    level = found.steps - found.steps_won - found.steps_lost
    return Cell(
        f"{found.steps_won} of {found.steps}", found.steps_won / found.steps, aside=f"{level} level" * bool(level)
    )


class _Contest:
    """The methods and baselines on one dataset."""

    def __init__(self, scores: Scores, view: View, dataset: str) -> None:
        self.scores, self.where = scores, scores.run.datasets[dataset].title
        self.column = scores.column(view.task, dataset)
        self.ranked = self.column.ranked(view.methods)
        self.told_apart = self.column.told_from_best(self.ranked)
        self.baseline = next(filter(scores.is_baseline, self.ranked), None)
        self.method = next((one for one in self.ranked if not scores.is_baseline(one)), None)

    def _title(self, method: str) -> str:
        return self.scores.run.methods[method].title

    def _printed(self, method: str) -> str:
        return score(self.column[method].mean, self.column.metric.digits)

    def _name(self, method: str) -> str:
        return f"the baseline {self._title(method)}" if self.scores.is_baseline(method) else self._title(method)

    @property
    def winner(self) -> str:
        """In words. Scores that print alike are a tie, as they are in the tables."""
        names = [self._name(one) for one in self.ranked if self._printed(one) == self._printed(self.ranked[0])]
        if len(names) == 1:
            return f"{names[0]} wins"
        return f"{listed(names) if len(names) <= 3 else counted(len(names), 'method')} tie"

    @property
    def is_close(self) -> bool:
        """Whether a sole winner was tested against some other, and could not be told from it."""
        return self.winner.endswith("wins") and not all(self.told_apart.values())

    @property
    def baseline_title(self) -> str:
        assert self.baseline
        return self._title(self.baseline)

    @property
    def outcome(self) -> str:
        """How the best method does against the best baseline."""
        assert self.method and self.baseline
        if self._printed(self.method) == self._printed(self.baseline):
            return "level"
        side, loser = ("ahead", self.baseline) if self.ranked[0] == self.method else ("behind", self.method)
        return {True: f"clearly {side}", False: "too close to tell", None: side}[self.told_apart.get(loser)]

    def rows(self) -> list[Row]:
        winner, runner_up = self.ranked[:2]
        roles = defaultdict(list, {runner_up: ["runner-up"]})
        rival, role = (self.method, "best method") if winner == self.baseline else (self.baseline, "best baseline")
        if rival:
            roles[rival].append(role)
        first = Cell(self._title(winner), aside="baseline" if winner == self.baseline else "")
        rows = []
        for other, its_roles in roles.items():
            lead = abs(self.column[winner].mean - self.column[other].mean)
            row = cells(
                self.where,
                first,
                Cell(self._printed(winner), self.column[winner].mean),
                Cell(self._title(other), aside=", ".join(its_roles)),
                Cell(number(lead, self.column.metric.digits), lead),
                _snapshots_ahead(self.column.compare(winner, other)),
                _TOLD_APART[self.told_apart.get(other)],
            )
            rows.append(Row(row, (winner, other)))
        return rows


def _wins(contests: list[_Contest]) -> str:
    by_winner = defaultdict(list)
    for contest in contests:
        by_winner[contest.winner].append(contest)
    parts = []
    for winner, won in sorted(by_winner.items(), key=lambda item: -len(item[1])):
        if len(contests) <= _MOST_NAMED or len(won) == 1:
            parts.append(f"{winner} on {listed(one.where + ' (not clearly)' * one.is_close for one in won)}")
        else:
            clear = sum(not one.is_close for one in won)
            doubt = f" ({clear or 'none'} clearly)" if clear < len(won) else ""
            parts.append(f"{winner} on {_share(len(won), len(contests))}{doubt}")
    return f"{'; '.join(parts)}."


def _share(count: int, total: int) -> str:
    return f"all {total} datasets" if count == total else f"{count} of {total} datasets"


def _against_baselines(contests: list[_Contest]) -> str:
    contests = [contest for contest in contests if contest.method and contest.baseline]
    parts = []
    for outcome in _OUTCOMES:
        found = [contest for contest in contests if contest.outcome == outcome]
        if len(found) > _MOST_NAMED:
            names = [name for name, _ in Counter(one.baseline_title for one in found).most_common()]
            parts.append(f"{outcome} on {_share(len(found), len(contests))} ({' or '.join(names)})")
        elif found:
            parts.append(f"{outcome} on {listed(f'{one.where} ({one.baseline_title})' for one in found)}")
    return f" Against the best baseline, the best method is {'; '.join(parts)}." if parts else ""


def _table(title: str, contests: list[_Contest]) -> Table:
    table = plain_table(f"Winners: {title}", _MEANINGS, (row for contest in contests for row in contest.rows()))
    unused = [] if any(contest.told_apart for contest in contests) else ["Told apart"]
    if all(row.cells[-2].value is None for row in table.rows):
        unused.append("Snapshots ahead")
    kept = [at for at, heading in enumerate(table.header) if heading.text not in unused]
    rows = [Row([row.cells[at] for at in kept], row.methods) for row in table.rows]
    return Table(table.title, [table.header[at] for at in kept], rows)


def _cost(scores: Scores, view: View) -> str:
    """Compares on the datasets that all the measured methods have."""
    columns = {dataset: scores.column(view.task, dataset) for dataset in view.datasets}
    methods = [one for one in view.methods if not scores.is_baseline(one) and any(one in c for c in columns.values())]
    shared = [
        column
        for dataset, column in columns.items()
        if set(methods) <= column.keys() and not scores.on_unlike_hardware(view.task, dataset, methods)
    ]
    if len(methods) < 2 or not shared:
        return ""

    def ratio(method: str, other: str) -> float:
        return median(column[method].mean / max(column[other].mean, 1e-9) for column in shared)

    least, *_, most = sorted(methods, key=lambda method: ratio(method, methods[0]))
    cheapest, dearest = (scores.run.methods[method].title for method in (least, most))
    return f"{cheapest} needs the least. {dearest} needs the most, {ratio(most, least):,.1f} times as much."


def _without_scores(scores: Scores) -> list[str]:
    """Methods that no table could show a number for, and cells that failed."""
    scored = {name[0] for name in scores.places if name[0] in scores.column(name[2], name[1])}
    reasons = defaultdict(list)
    for method in scores.methods:
        its = [problem for place, problem in scores.problems.items() if place[0] == method]
        idle = its and method not in scored and all(problem.status == Status.NOT_APPLICABLE for problem in its)
        if idle and not scores.is_baseline(method):
            reasons[its[0].detail[:200].rstrip(".")].append(scores.run.methods[method].title)
    sentences = [f"No cell applies to {listed(methods)}: {reason}." for reason, methods in reasons.items()]
    if lacking := sum(problem.status != Status.NOT_APPLICABLE for problem in scores.problems.values()):
        sentences.append(f"Cells that failed or are outdated: {lacking}. The report's last sections give the causes.")
    return sentences


def _advice(contests: list[_Contest]) -> list[str]:
    if not all(contest.told_apart for contest in contests):
        return [f"A lead over fewer than {FEWEST_SEEDS} seeds is not tested. --seeds {_ADVISED_SEEDS} tests it."]
    if any(one.is_close and len(one.column[one.ranked[0]].by_seed) < _ADVISED_SEEDS for one in contests):
        return [f"With so few seeds the test is weak. --seeds {_ADVISED_SEEDS} tells more methods apart."]
    return []


def findings(scores: Scores, views: list[View], remarks: list[str]) -> Section:
    section, held = Section("Findings"), list[_Contest]()
    for view in views:
        title = f"{view.title} ({scores.main_metric(view.task).title})"
        if scores.measures_cost(view.task):
            if text := _cost(scores, view):
                section.bullets.append(f"{title}: {text}")
            continue
        contests = [_Contest(scores, view, dataset) for dataset in view.datasets]
        if contests := [contest for contest in contests if len(contest.ranked) > 1]:
            section.bullets.append(f"{title}: {_wins(contests)}{_against_baselines(contests)}")
            section.tables.append(_table(title, contests))
            held += contests
    section.bullets += remarks + _advice(held) + _without_scores(scores)
    return section
