"""The commands that look around and set up: list, new and cache."""

import shlex
import textwrap
from typing import Annotated

from typer import Argument, Option, Typer, secho

commands = Typer()


@commands.command("list")
def list_all() -> None:
    """Show the methods, datasets, tasks and suites, with their parameters."""
    from bench.core.plugins import Dataset, Method, Task
    from bench.discovery.registry import registered
    from bench.store.suites import built_in

    for kind in (Method, Dataset, Task):
        secho(f"{kind.noun.capitalize()}s", bold=True)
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
def new(
    name: Annotated[str, Argument(help="The method's name.")],
    template: Annotated[str, Option(help="numpy, torch (a GCN with a GRU) or events (a memory model).")] = "numpy",
) -> None:
    """Write a short working adapter to start from."""
    from bench.api.scaffold import new_adapter

    path = new_adapter(name, template)
    typed = shlex.quote(str(path) if path.is_absolute() else f"./{path}")
    rest = "-d collegemsg --protocol dyglib --out events" if template == "events" else "-m node2vec -d sbm"
    print(f"Wrote {path}. Next:\n  bench check {typed}\n  bench run -m {typed} {rest}")


@commands.command()
def cache(
    clear: Annotated[bool, Option("--clear", help="Delete what was computed.")] = False,
    downloads: Annotated[bool, Option("--downloads", help="With --clear, delete downloads too.")] = False,
) -> None:
    """Show the cache's place, size and bound, or clear it."""
    from bench.core.plugins import Dataset
    from bench.discovery import loading
    from bench.discovery.registry import Choice, registered
    from bench.store.cache import COMPUTED, DOWNLOADS, Cache

    store = Cache.default()
    catalogue = [Choice(entry, name, {}) for name, entry in registered(Dataset).items()]
    names = {file.name for choice in catalogue for file in loading.downloads(choice)}
    for part in COMPUTED if clear else ():
        store.clear(part)
    if clear and downloads:
        store.clear_downloads(names)
    fetched = [path.stat().st_size for path in store.downloads(names)]
    sizes = {part: store.size(part) for part in COMPUTED} | {DOWNLOADS: (len(fetched), sum(fetched))}
    print(store.root)
    for part, (count, size) in sizes.items():
        print(f"  {part:10} {count:7,} files {size / 2**20:10,.1f} MiB")
    print(f"Downloads aside, it keeps at most {store.bound / 2**30:g} GiB (BENCH_CACHE_GIB).")
