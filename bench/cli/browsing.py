"""The commands that look around and set up: list, inspect, fetch, new and cache."""

import json
import shlex
import textwrap
from typing import Annotated, Any

from typer import Argument, Option, Typer, secho

from .data_flags import with_data_flags

commands = Typer()


@commands.command("list")
def list_all() -> None:
    """Show the methods, datasets, tasks and suites, with their parameters."""
    from ..plugins import Dataset, Method, Task
    from ..registry import registered
    from ..suites import built_in

    for kind in (Method, Dataset, Task):
        secho(f"{kind.kind.capitalize()}s", bold=True)
        for name, entry in registered(kind).items():
            defaults = " ".join(
                f"{key}={str(default).lower() if isinstance(default, bool) else default}"
                for key, (default, _) in entry.parameters.items()
                if default is not None
            )
            band = " (baseline)" if getattr(entry.plugin, "baseline", False) else ""
            print(f"  {name:21} {entry.plugin.summary}{band}")
            for line in textwrap.wrap(defaults, 86):
                secho(" " * 24 + line, dim=True)
    secho("Suites", bold=True)
    for name, path in built_in().items():
        print(f"  {name:21} {path}")


@commands.command()
@with_data_flags
def inspect(
    dataset: Annotated[str, Argument(help="A name, a file or a folder.")],
    as_json: Annotated[bool, Option("--json", help="Print JSON.")] = False,
    **data: Any,
) -> None:
    """Show what was read from a dataset, and how it was cut."""
    from ..loading import load_one
    from ..profiles import profile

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
    from ..loading import downloads, requests
    from ..registry import Choice

    for request in requests(names, {}):
        if isinstance(request.source, Choice):
            for file in downloads(request.source):
                file.fetch()
            if licence := request.source.plugin.licence:
                print(f"{request.label}'s licence: {licence}")
        print(f"{request.label} is ready: {len(request.load().graph)} snapshots.")


@commands.command()
def new(name: Annotated[str, Argument(help="The method's name.")]) -> None:
    """Write a short working adapter to start from."""
    from ..scaffold import new_adapter

    path = new_adapter(name)
    typed = shlex.quote(str(path) if path.is_absolute() else f"./{path}")
    print(f"Wrote {path}. Next:\n  bench check {typed}\n  bench run -m {typed} -m node2vec -d sbm")


@commands.command()
def cache(
    clear: Annotated[bool, Option("--clear", help="Delete what was computed.")] = False,
    downloads: Annotated[bool, Option("--downloads", help="With --clear, delete downloads too.")] = False,
) -> None:
    """Show the cache's place and size, or clear it."""
    from ..cache import COMPUTED, DOWNLOADS, Cache

    store = Cache.default()
    print(store.root)
    for part in (*COMPUTED, DOWNLOADS):
        if clear and (downloads or part != DOWNLOADS):
            store.clear(part)
        count, size = store.size(part)
        print(f"  {part:10} {count:7,} files {size / 2**20:10,.1f} MiB")
