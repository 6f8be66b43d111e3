"""Hands a method one thing at a time, and gets its answer before the next. This is what withholds the future."""

import time
from collections.abc import Callable, Iterator
from typing import Any, Generic, Self, TypeVar

from .errors import ContractError, ReadAhead

T = TypeVar("T")
_ENDED = object()


class Gate(Generic[T]):
    """The iterator that a method gets. It holds one item at most, and no way to the next."""

    def __init__(self) -> None:
        self._waiting: T | None = None
        self._read_ahead = False

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> T:
        item, self._waiting = self._waiting, None
        if item is None:
            self._read_ahead = True
            raise ReadAhead
        return item


class Conversation(Generic[T]):
    """One run of a method's generator. `start` calls it on the gate, and `noun` names the items in errors."""

    def __init__(self, gate: Gate[T], start: Callable[[], Any], noun: str, seconds: list[float]) -> None:
        self.gate, self.start, self.noun, self.seconds = gate, start, noun, seconds
        self.answers: Any = None

    def answer(self, item: T, index: int) -> Any:
        gate, noun, answer = self.gate, self.noun, _ENDED
        gate._waiting, began = item, time.perf_counter()
        try:
            if self.answers is None:
                self.answers = self.start()
                if not isinstance(self.answers, Iterator):
                    raise ContractError(f"The method returned a value. Use `yield`, once per {noun}.")
            answer = next(self.answers, _ENDED)
        except ReadAhead:
            pass
        self.seconds.append(time.perf_counter() - began)
        if gate._read_ahead:  # also when the method swallowed the error
            raise ReadAhead(
                f"The method read ahead: it asked for {noun} {index + 1} before answering "
                f"{noun} {index}. Yield once per {noun} inside the loop; do not collect the stream."
            )
        if answer is _ENDED:
            raise ContractError(f"The method stopped before answering {noun} {index}.")
        if gate._waiting is not None:
            raise ContractError(f"The method yielded without reading {noun} {index}. Yield once for each.")
        return answer


def timed(seconds: list[float], score: Callable[..., T], *columns: Any) -> T:
    """Counts a scorer's work as part of the answer that gave it."""
    began = time.perf_counter()
    scores = score(*columns)
    seconds[-1] += time.perf_counter() - began
    return scores
