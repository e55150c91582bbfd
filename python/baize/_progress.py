"""A line of progress on standard error, for long work on a terminal or in a notebook."""

import contextlib
import sys
import threading
import time
from collections.abc import Iterator

DELAY = 1.0  # s: shorter work shows nothing
INTERVAL = 0.2  # s between updates


def is_watched() -> bool:
    """Whether someone sees the line. Only the main thread draws, so that lines never mix."""
    if threading.current_thread() is not threading.main_thread():
        return False
    try:
        return sys.stderr.isatty() or type(sys.stderr).__module__.startswith("ipykernel")
    except (AttributeError, ValueError):  # It is None, or closed.
        return False


class Progress:
    def __init__(self, is_wanted: bool) -> None:
        self._start = time.monotonic()
        self._due = self._start + DELAY if is_wanted else float("inf")
        self._width = 0

    def count(self, unit: str, done: int, total: int) -> None:
        now = time.monotonic()
        if now < self._due:
            return
        self._due = now + INTERVAL
        if is_watched():
            left = (now - self._start) * (total - done) / done if done else 0
            self.show(f"{unit} {done} of {total}", f", about {left:.0f} s left" if left else "")

    def show(self, what: str, outlook: str = "") -> None:
        line = f"baize: {what}, {time.monotonic() - self._start:.0f} s{outlook}"
        self._width = max(self._width, len(line))
        self._write(f"\r{line:{self._width}}")

    def close(self) -> None:
        if self._width:
            self._write(f"\r{'':{self._width}}\r")

    @staticmethod
    def _write(text: str) -> None:
        with contextlib.suppress(OSError):  # A terminal that has gone must not stop the run.
            print(text, end="", file=sys.stderr, flush=True)


@contextlib.contextmanager
def waiting(what: str, is_wanted: bool) -> Iterator[None]:
    """Shows the time that passes while the block is in one long call."""
    if not (is_wanted and is_watched()):
        yield
        return
    progress, finished = Progress(True), threading.Event()

    def tick() -> None:
        while not finished.wait(DELAY):
            progress.show(what)
        progress.close()

    ticker = threading.Thread(target=tick, daemon=True)
    ticker.start()
    try:
        yield
    finally:
        finished.set()
        ticker.join()
