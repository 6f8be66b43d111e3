"""The commands about data: inspect and fetch."""

import json
from typing import Annotated, Any

from typer import Argument, Option, Typer, secho

from .data_flags import with_data_flags

commands = Typer()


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
    lines = facts.get("inferred", {}) | {
        "graph": ", ".join(facts["traits"]) or "undirected, unweighted",
        "cut": facts["cut"],
        "scored": f"from snapshot {facts['first_scored']} (L = {facts['history']})",
        "classes": facts["classes"] or "none",
        "dropped": ", ".join(f"{count:,} ({reason})" for reason, count in facts["dropped"].items()) or "nothing",
    }
    for name, value in lines.items():
        print(f"  {name:10} {value}")
    columns = {"edges": "edges", "active nodes": "active", "new nodes": "new_nodes", "repeated edges": "repeated_edges"}
    secho("\n" + "".join(f"{title:>16}" for title in ("snapshot", *columns)), bold=True)
    for row in zip(
        range(facts["snapshots"]), *(facts[f"{name}_per_snapshot"] for name in columns.values()), strict=True
    ):
        print("".join(f"{count:>16,}" for count in row))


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
