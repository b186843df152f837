"""Interrupts a computation that runs too long, with no signals, which Windows lacks.

Code inside one long C call cannot be interrupted like this. For that, the worker is killed from outside.
"""

from __future__ import annotations

import ctypes
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

_deadlines: list[float] = []


class OutOfTime(BaseException):
    """Not an Exception, so that no library's broad handler swallows it."""

    def is_outer(self) -> bool:
        """Whether a limit that is still in force has passed too."""
        return any(deadline <= time.monotonic() for deadline in _deadlines)


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    thread, lock, is_running = ctypes.c_ulong(threading.get_ident()), threading.Lock(), True

    def interrupt() -> None:
        with lock:
            if is_running:
                ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(OutOfTime))

    timer = threading.Timer(seconds, interrupt)
    timer.daemon = True
    _deadlines.append(time.monotonic() + seconds)
    timer.start()
    try:
        yield
    finally:
        _deadlines.pop()
        with lock:
            is_running = False
        timer.cancel()
