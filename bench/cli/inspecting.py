"""The commands about data: inspect and fetch."""

import json
from typing import Annotated, Any

from typer import Argument, Option, Typer, secho

from .data_flags import with_data_flags

commands = Typer()


def _some(names: list[str], count: int = 6) -> str:
    shown = ", ".join(name if name.isprintable() and "," not in name else repr(name) for name in names[:count])
    return shown + f" and {len(names) - count:,} more" * (len(names) > count) or "none"


def _summary(facts: dict[str, Any], names: list[str]) -> dict[str, str]:
    from bench.data.profiles import dropped_in_words

    lines = facts["inferred"] | {
        "unused": _some(facts["unused_columns"]),
        "names": _some(names),
        "times": f"{'dates' if facts['dated'] else 'numbers'}, from {facts['first_time']} to {facts['last_time']}",
        "graph": ", ".join(facts["traits"]) or "undirected, unweighted",
        "cut": facts["cut"],
        "scored": f"from snapshot {facts['first_scored']} (L = {facts['history']})",
        "classes": _some(facts["class_names"], 12),
        "features": f"{facts['node_features']} per node, {facts['event_features']} per event",
    }
    if facts["labelled_events"] is not None:
        rule = lines.pop("to find", "label 1")
        lines["to find"] = f"{rule}: {facts['events_to_find']:,} of {facts['labelled_events']:,} labelled events"
    return lines | {"dropped": dropped_in_words(facts)}


@commands.command()
@with_data_flags
def inspect(
    dataset: Annotated[str, Argument(help="A name, a file or a folder.")],
    as_json: Annotated[bool, Option("--json", help="Print JSON.")] = False,
    **data: Any,
) -> None:
    """Show what was read from a dataset, and how it was cut."""
    from bench.data.profiles import profile
    from bench.discovery.loading import load_one

    loaded = load_one(dataset, data)
    facts = profile(loaded.graph)
    if as_json:
        print(json.dumps(facts))
        return
    secho(
        f"{loaded.label}: {facts['nodes']:,} nodes, {facts['events']:,} events, {facts['snapshots']} snapshots",
        bold=True,
    )
    for name, value in _summary(facts, loaded.graph.names).items():
        print(f"  {name:10} {value}")
    counts = {"edges": "edges", "active": "active", "new nodes": "new_nodes", "repeated edges": "repeated_edges"}
    table = {"snapshot": [str(index) for index in range(facts["snapshots"])]}
    for title, name in {"first event": "snapshot_starts", "last event": "snapshot_ends"}.items():
        table[title] = ["" if time is None else str(time) for time in facts[name]]
    table |= {title: [f"{count:,}" for count in facts[f"{name}_per_snapshot"]] for title, name in counts.items()}
    widths = [2 + max(map(len, [title, *cells])) for title, cells in table.items()]
    print()
    for row in (list(table), *zip(*table.values(), strict=True)):
        secho("".join(map(str.rjust, row, widths)), bold=isinstance(row, list) or None)


@commands.command()
def fetch(names: Annotated[list[str], Argument(help="Names from `bench list`.")]) -> None:
    """Download and verify datasets."""
    from bench.discovery.loading import downloads, requests
    from bench.discovery.registry import Choice

    for request in requests(names, {}):
        if isinstance(request.source, Choice):
            for file in downloads(request.source):
                file.fetch()
            if licence := request.source.plugin.licence:
                print(f"{request.label}'s licence: {licence}")
        print(f"{request.label} is ready: {len(request.load().graph)} snapshots.")
