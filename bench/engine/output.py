"""What a job prints, as its log keeps it."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress

LOG_BYTES = 64 * 1024
_BEGIN, _END = b"\0warm-up\0", b"\0warmed\0"
# What TensorFlow and its logger say as they start.
_NOISE = re.compile(
    r"^(?:[IWE]\d{4} [\d:.]+ +\d+ \S+\] |[\d-]{10} [\d:.]+: [IWE] \S+\] |WARNING: All log messages before absl"
    r"|To enable the following instructions: ).*\n?",
    re.MULTILINE,
)


@contextmanager
def rehearsal() -> Iterator[None]:
    """In a worker: what the block prints stays in the log only if the process dies in it."""
    os.write(1, _BEGIN)
    yield
    with suppress(OSError):
        os.write(1, _END)


class Log:
    """The end of a worker's output."""

    def __init__(self) -> None:
        self._kept, self.printed = b"", 0

    def add(self, chunk: bytes) -> None:
        self.printed += len(chunk)
        rehearsed, end, rest = (self._kept + chunk).rpartition(_END)
        earlier = rehearsed.rpartition(_BEGIN)[0] if end else b""
        self._kept = (earlier + rest)[-LOG_BYTES:]

    def text(self, with_noise: bool) -> str:
        text = self._kept.replace(_BEGIN, b"").decode(errors="replace")
        text = text if with_noise else _NOISE.sub("", text)
        return text if text.strip() else ""
