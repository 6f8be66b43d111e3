"""The sizes past which a run is refused before it takes any memory."""

from bench.core.errors import BenchError

MOST_CELLS = 100_000
MOST_TRIALS = 10_000


def check_cells(count: int) -> None:
    if count > MOST_CELLS:
        raise BenchError(
            f"This run has at least {count:,} cells (methods × datasets × tasks × seeds), and the limit is "
            f"{MOST_CELLS:,}. Ask for fewer --seeds, or split the run."
        )


def check_numbers(seeds: int, tune: int, **positive: float | None) -> None:
    for name, number in {"seeds": seeds, **positive}.items():
        if number is not None and not number > 0:
            raise BenchError(f"--{name} must be above 0, not {number}.")
    check_cells(seeds)
    if not 0 <= tune <= MOST_TRIALS:
        raise BenchError(f"--tune takes a number of trials up to the limit of {MOST_TRIALS:,}, not {tune}.")
