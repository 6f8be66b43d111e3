"""A paragraph and a bibliography that are true of the methods, datasets and tasks in some tables."""

import re

from .scores import Scores
from .statistics import FEWEST_SEEDS, LEVEL
from .views import View
from .wording import counted, listed, span


def _task(scores: Scores, view: View) -> str:
    about = scores.run.tasks[view.task]
    scored = [one for one in view.methods if any(one in scores.column(view.task, name) for name in view.datasets)]
    scorers = [one for one in scored if scores.run.methods[one].scores or scores.run.methods[one].takes_events]
    own = [] if about.measures_cost else [view.method_name(scores, one) for one in scorers]
    sentences = [about.description] if about.description else []
    if own:
        whose = "its" if len(own) == 1 else "their"
        sentences.append(f"{listed(own)} gave {whose} own scores, with no classifier of ours.")
    return f"{about.title}: {' '.join(sentences)}" if sentences else ""


def paragraph(scores: Scores, views: list[View]) -> str:
    run = scores.run
    columns = [(view, scores.column(view.task, dataset)) for view in views for dataset in view.datasets]
    seeds = {len(column[method].by_seed) for view, column in columns for method in view.methods if method in column}
    names = {method: view.method_name(scores, method) for view in views for method in view.methods}
    unchecked = [name for method, name in names.items() if run.methods[method].precomputed]
    sentences = [
        f"We evaluated with dyngraph-bench {run.versions.get('dyngraph-bench', '')} under its {run.protocol} protocol"
        + (f", with {span(seeds, 'seed')}." if seeds else "."),
        "All methods were scored on the same examples.",
    ]
    if unchecked:
        sentences.append(f"The vectors of {listed(unchecked)} were computed elsewhere and not checked for leakage.")
    if len(unchecked) < len(names):
        sentences.append(f"Each {'other ' if unchecked else ''}method answered before it was shown what came next.")
    sentences.append(run.protocol_summary)
    tuned = {record.method for record in run.cells if record.tuned}
    if searched := [name for method, name in names.items() if method in tuned]:
        trials = counted(run.tune, "trial")
        sentences.append(f"{listed(searched)} had {trials} per dataset and task, on data before the scored part.")
    sentences += [_task(scores, view) for view in views]
    if max(seeds, default=0) >= FEWEST_SEEDS:
        sentences.append(
            "We give the mean and standard deviation over seeds, and compare methods by a paired t-test over seeds "
            f"at the {LEVEL:.0%} level, with Holm's correction."
        )
    return " ".join(filter(None, sentences))


def bibliography(scores: Scores, views: list[View]) -> list[str]:
    """Each entry once. A citation may hold several."""
    run = scores.run
    citations = [about.citation for about in (*run.methods.values(), *run.tasks.values())]
    citations += [about.citation for about in run.datasets.values()]
    citations += [row.citation for view in views for row in view.published]
    entries = [entry.strip() for text in citations for entry in re.split(r"\n\s*\n(?=\s*@)", text)]
    # BibTeX stops at a repeated key, however the two entries are worded.
    by_key = {entry.partition(",")[0].partition("{")[2].strip().lower() or entry: entry for entry in entries if entry}
    return sorted(by_key.values())
