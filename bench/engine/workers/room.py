"""Decides which jobs may run together, so that their memory fits."""

from dataclasses import dataclass

from bench.store.machine import cores, free_gib

from ..jobs import Job

# What a worker takes with a neural framework in it, and with none.
_FULL_WORKER_GIB, _BARE_WORKER_GIB = 1.1, 0.25


def default_workers() -> int:
    return max(1, min(cores(), int(free_gib() / _FULL_WORKER_GIB)))


@dataclass
class _Stay:
    family: str
    expected: float
    resident: float = 0


class Room:
    """The memory that jobs share, in GiB. A job on its own always has room."""

    def __init__(self, gib: float) -> None:
        self.gib = gib
        # By slot, the oldest first.
        self._stays: dict[int, _Stay] = {}
        self._peaks: dict[str, float] = {}

    def enter(self, slot: int, job: Job) -> bool:
        """Let a job in if it fits, by its method's word and by what its other seeds took."""
        expected = max(job.memory_gib + _BARE_WORKER_GIB, self._peaks.get(job.family, 0))
        taken = sum(max(stay.expected, stay.resident, self._peaks.get(stay.family, 0)) for stay in self._stays.values())
        if self._stays and taken + expected > self.gib:
            return False
        self._stays[slot] = _Stay(job.family, expected)
        return True

    def must_leave(self, slot: int, resident: float) -> bool:
        """Note what a job takes now. Where several have outgrown the room, the newest makes way."""
        stay = self._stays[slot]
        stay.resident = resident
        self._peaks[stay.family] = max(resident, self._peaks.get(stay.family, 0))
        is_full = sum(stay.resident for stay in self._stays.values()) > self.gib
        return is_full and len(self._stays) > 1 and slot == next(reversed(self._stays))

    def leave(self, slot: int) -> None:
        del self._stays[slot]
