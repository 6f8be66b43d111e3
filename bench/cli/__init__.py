"""The `bench` command: a thin layer over the Python interface."""

import io
import sys

import typer

from bench.api import commands
from bench.core.errors import BenchError, is_disk_full, printable

from . import browsing, inspecting, reporting, running

app = typer.Typer(
    help="A benchmark harness for dynamic graph embedding. Start with `bench run --all`.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for module in (running, reporting, inspecting, browsing):
    app.add_typer(module.commands)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a terminal may not have ± or a node's letters
    token = commands.typed.set(sys.argv[1:])
    try:
        app(prog_name="bench")
    except BenchError as error:
        print(printable(f"Error: {error}", lines=True), file=sys.stderr)
        sys.exit(2)
    except OSError as error:
        if error.filename is None:
            raise
        full = is_disk_full(error)
        advice = " The disk is full: free some space and run again. Finished cells are kept." if full else ""
        print(f"Error: {error.filename}: {error.strerror}.{advice}", file=sys.stderr)
        sys.exit(1 if full else 2)
    finally:
        commands.typed.reset(token)
