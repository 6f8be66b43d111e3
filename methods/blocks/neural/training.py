"""What the neural methods share about training: the schedule, and the precision of matrix products."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Literal, TypeVar

T = TypeVar("T")
Precision = Literal["auto", "float32", "bfloat16"]


def schedule(epoch: Callable[[], Sequence[T]], epochs: int, min_steps: int) -> Iterator[T]:
    """The batches of `epochs` whole epochs, and of more until there have been `min_steps`."""
    steps = 0
    for number in itertools.count():
        batches = epoch() if number < epochs or (epochs and steps < min_steps) else []
        if not batches:
            return
        yield from batches if number < epochs else batches[: min_steps - steps]
        steps += len(batches)


@cache
def uses_bfloat16(precision: Precision) -> bool:
    """`auto` means bfloat16 only where the processor has it; elsewhere it is emulated, and slow."""
    from llvmlite import binding

    if precision == "auto":
        return bool(binding.get_host_cpu_features().get("avx512bf16"))
    return precision == "bfloat16"
