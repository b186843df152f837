"""Interrupts a computation that has used too much CPU time, with no signals, which Windows lacks.

The wall clock plays no part, so a busy machine gives the same results. Code inside one long C call cannot be
interrupted like this; for that, the worker is killed from outside.
"""

from __future__ import annotations

import ctypes
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

_Result = TypeVar("_Result")
_deadlines: list[float] = []
_busy = threading.RLock()


class _OutOfTime(BaseException):
    """Not an Exception, so that no library's broad handler swallows it."""


@contextmanager
def uninterrupted() -> Iterator[None]:
    """An import that is cut short leaves its library broken for good."""
    with _busy:
        yield


def within(seconds: float, action: Callable[[], _Result]) -> _Result | None:
    """None if it took longer."""
    thread, lock, done = ctypes.c_ulong(threading.get_ident()), threading.Lock(), threading.Event()
    deadline = time.process_time() + seconds

    def watch() -> None:
        while not done.wait(max(deadline - time.process_time(), 0.05)):
            with _busy, lock:
                if not done.is_set() and time.process_time() >= deadline:
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(_OutOfTime))

    _deadlines.append(deadline)
    try:
        try:
            threading.Thread(target=watch, daemon=True).start()
            return action()
        finally:
            with lock:
                done.set()
    except (_OutOfTime, SystemError):  # the second, if it struck inside a call back from C
        if time.process_time() < min(_deadlines):
            raise
        if any(outer <= time.process_time() for outer in _deadlines[:-1]):
            raise
        return None
    finally:
        done.set()
        _deadlines.pop()
