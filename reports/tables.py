"""Tables of scores as papers have them: methods down, datasets across."""

from dataclasses import replace

from bench.core.outcomes import Status

from . import published
from .columns import Column
from .model import TIED, Band, Cell, Heading, Row, Table
from .published import PublishedRow
from .scores import Scores
from .statistics import FEWEST_SEEDS, LEVEL, holm
from .views import View
from .wording import capitalised, counted, listed, number, score, span

_SHORT: dict[str, str] = {Status.NOT_APPLICABLE: "n/a", Status.OUT_OF_MEMORY: "memory"}
_NOTHING = Cell("–")
_UNCHECKED = "not checked for leakage"
_TEST = f"a paired t-test over seeds ({LEVEL:.0%} level, Holm's correction)"


def _figure(mean: float, deviation: float | None, digits: int) -> Cell:
    text, margin = score(mean, digits), ""
    if deviation is not None:
        margin = f"{deviation:.1g}" if "e" in text else number(deviation, len(text.partition(".")[2]))
    return Cell(text, mean, deviation, margin)


def _standings(column: Column, methods: list[str], digits: int, *, compete: bool, test: bool) -> dict[str, Cell]:
    """Scores that print alike share a place."""
    ranked = column.ranked(methods)
    cells = {one: _figure(column[one].mean, column[one].deviation, digits) for one in ranked}
    if not compete or len(ranked) < 2:
        return cells
    places = list(dict.fromkeys(cell.text for cell in cells.values()))
    told_apart = column.told_from_best(ranked) if test else {}
    for method, cell in cells.items():
        place = places.index(cell.text)
        tied = place > 0 and told_apart.get(method) is False
        cells[method] = replace(cell, bold=place == 0, underlined=place == 1, mark=TIED if tied else "")
    return cells


def _changes(column: Column, methods: list[str], reference: str) -> dict[str, Cell]:
    if reference not in column:
        return {}
    found = {method: column.compare(method, reference) for method in methods if method in column}
    told_apart = holm({method: one.p_value for method, one in found.items() if one.p_value is not None})
    digits = column.metric.digits
    return {
        method: Cell(
            number(one.difference, digits, signed=True),
            one.difference,
            one.deviation,
            margin="" if one.deviation is None else number(one.deviation, digits),
            aside=f"{one.steps_won}/{one.steps}" if one.steps else "",
            mark=TIED if one.p_value is not None and method not in told_apart else "",
        )
        for method, one in found.items()
    }


class _Builder:
    def __init__(self, scores: Scores, view: View) -> None:
        self.scores, self.view = scores, view
        # Footnotes, lettered in order of first use.
        self.letters: dict[str, str] = {}
        self.seed_counts: set[int] = set()
        # A cost varies with the machine's load, which is not what seeds sample.
        self.tests = not scores.measures_cost(view.task)

    def _marks(self, notes: list[str], first: str = "") -> str:
        for note in notes:
            count = len(self.letters)
            self.letters.setdefault(note, chr(ord("a") + count % 26) * (1 + count // 26))
        return ",".join(filter(None, [first, *(self.letters[note] for note in notes)]))

    def _digits(self, metric: str) -> int:
        """Enough to quote the published figures as they stand."""
        return max([self.scores.metric(self.view.task, metric).digits, *(row.digits for row in self.view.published)])

    def _gap(self, method: str, dataset: str) -> Cell:
        problem = self.scores.problems.get((method, dataset, self.view.task))
        if problem is None:
            return _NOTHING
        note = f"{problem.status}: {problem.detail[:200]}"
        if problem.lacks_dataset:
            note = "The dataset is not available; the report's last sections say why."
        return Cell(_SHORT.get(problem.status, problem.status), mark=self._marks([note]))

    def _remarks(self, method: str, dataset: str) -> list[str]:
        said = self.scores.remarks.get((method, dataset, self.view.task), {})
        # The method's name carries that mark already.
        remarks = [remark for text in said.values() if (remark := text.removeprefix(_UNCHECKED).strip(" ;."))]
        if not remarks:
            return []
        others = " results.csv has the other seeds' remarks." if len(set(remarks)) > 1 else ""
        return [f"{remarks[0]}.{others}"]

    def _column(self, dataset: str, metric: str) -> dict[str, Cell]:
        scores, view = self.scores, self.view
        column = scores.column(view.task, dataset, metric)
        unlike = scores.on_unlike_hardware(view.task, dataset, [*view.methods, view.relative_to or ""])
        if view.relative_to:
            cells = _changes(column, view.methods, view.relative_to)
        else:
            compete = not unlike and column.metric.role != "share"
            cells = _standings(column, view.methods, self._digits(metric), compete=compete, test=self.tests)
        seeds = {method: len(column[method].by_seed) for method in cells}
        self.seed_counts |= set(seeds.values())
        most = max(seeds.values(), default=0)
        for method in view.methods:
            if method not in cells:
                cells[method] = self._gap(method, dataset)
                continue
            notes = self._remarks(method, dataset)
            if seeds[method] < most:
                untested = ", which is too few to test" if seeds[method] < FEWEST_SEEDS <= most else ""
                notes.append(f"Over {seeds[method]} of the {most} seeds{untested}.")
            if problem := scores.problems.get((method, dataset, view.task)):
                notes.append(f"Some seed has no score ({problem.status}).")
            if unlike:
                machines = [scores.run.machines.get(one) for one in scores.machines(view.task, dataset, method)]
                processors = sorted(one.processor if one else "an unknown machine" for one in machines)
                notes.append(f"Measured on {listed(processors)}; unlike hardware is not comparable.")
            cells[method] = replace(cells[method], mark=self._marks(notes, cells[method].mark))
        return cells

    def _heading(self, dataset: str, metric: str) -> Heading:
        about, measure = self.scores.run.datasets[dataset], self.scores.metric(self.view.task, metric)
        size = f" ({counted(about.nodes, 'node')}, {counted(about.events, 'event')})" if about.was_read else ""
        sentences = [f"{capitalised(measure.title)} on {about.title}{size}.", measure.meaning]
        meaning = " ".join(filter(None, [*sentences, _direction(measure.lower_is_better)]))
        return Heading(self.view.heading(self.scores, dataset, metric), meaning)

    def _measured_row(self, method: str, columns: list[dict[str, Cell]]) -> Row:
        about = self.scores.run.methods[method]
        mark = self._marks([f"Precomputed: {_UNCHECKED}."] if about.precomputed else [])
        name = Cell(self.view.method_name(self.scores, method), italic=about.baseline, mark=mark)
        band = Band.BASELINES if about.baseline else Band.METHODS
        return Row([name, *(column.get(method, _NOTHING) for column in columns)], (method,), band)

    def _published_row(self, row: PublishedRow, width: int) -> Row:
        cells = [Cell(row.name, mark=self._marks(row.notes))]
        for dataset, metric in self.view.columns:
            figure = row.figures.get((dataset, metric))
            cells.append(_figure(*figure, self._digits(metric)) if figure else _NOTHING)
        return Row(cells + [_NOTHING] * (width - len(cells)), band=Band.PUBLISHED)

    def _caption(self, rows: list[Row]) -> str:
        view, cells = self.view, [cell for row in rows if row.band is not Band.PUBLISHED for cell in row.cells]
        reference = view.relative_to and view.method_name(self.scores, view.relative_to)
        ours = " that we ran" if view.published else ""
        all_tested = min(self.seed_counts, default=0) >= FEWEST_SEEDS
        sentences = [f"Each score minus {reference}'s."] if reference else []
        if any(cell.margin for cell in cells):
            sentences.append(f"Mean ± standard deviation over {span(self.seed_counts, 'seed')}.")
        elif self.seed_counts:
            sentences.append(
                "One seed." if self.seed_counts == {1} else f"Means over {span(self.seed_counts, 'seed')}."
            )
        directions = {bool(self.scores.metric(view.task, metric).lower_is_better) for metric in view.metrics}
        if len(directions) == 1:
            sentences.append(_direction(*directions))
        if any(cell.aside for cell in cells):
            sentences.append("In brackets: the snapshots in which the method is ahead.")
        if any(cell.bold for cell in cells):
            sentences.append(f"Bold is the best{ours} in each column, and underline the second.")
        if any(TIED in cell.mark for cell in cells):
            sentences.append(f"{TIED} cannot be told from {reference or 'the best'} by {_TEST}.")
        elif self.tests and all_tested and any(cell.margin and (reference or cell.bold) for cell in cells):
            sentences.append(f"All others{ours} differ from {reference or 'the best'} by {_TEST}.")
        if any(row.band is Band.BASELINES for row in rows):
            sentences.append("Baselines are in italics.")
        if view.published:
            sentences.append("Published rows are quoted, with their own ±, and neither ranked nor tested.")
        return " ".join(sentences)

    def _caveats(self) -> list[str]:
        run, view = self.scores.run, self.view
        caveats = published.dataset_caveats(run, view.task) if view.published else {}
        notes = [published.general_caveat(run, view.task)] if view.published else []
        return notes + list(dict.fromkeys(caveats[dataset] for dataset in view.datasets if dataset in caveats))

    def table(self) -> Table:
        scores, view = self.scores, self.view
        header = [Heading("Method", "What made the scores."), *(self._heading(*column) for column in view.columns)]
        columns = [self._column(*column) for column in view.columns]
        ranks, shared = scores.mean_ranks(view.task, view.datasets, view.metrics[0], view.methods)
        ranked = shared > 1 and len(ranks) > 2 and len(view.metrics) == 1 and not scores.measures_cost(view.task)
        meaning = f"Mean rank is over the {shared} datasets on which every ranked method has a score; 1 is the best."
        if ranked:
            header.append(Heading("Mean rank", meaning))
            columns.append({method: Cell(f"{rank:.1f}", rank) for method, rank in ranks.items()})
        rows, quoted = [], view.published
        for row in view.rows:
            if isinstance(row, str):
                rows.append(self._measured_row(row, columns))
            elif row in quoted:
                rows.append(self._published_row(row, len(header)))
        metric = f" ({scores.metric(view.task, view.metrics[0]).title})" if len(view.metrics) == 1 else ""
        notes = [f"({letter}) {note}" for note, letter in self.letters.items()] + self._caveats()
        caption = self._caption(rows) + (f" {meaning}" if ranked and shared < len(view.datasets) else "")
        return Table(view.title + metric, header, rows, caption, notes, in_terminal=True)


def _direction(lower_is_better: bool | None) -> str:
    return f"{'Lower' if lower_is_better else 'Higher'} is better."


def score_table(scores: Scores, view: View) -> Table:
    return _Builder(scores, view).table()
