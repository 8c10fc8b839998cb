"""Sets the wall clock of this process ahead, for code, tests and dependencies alike."""

from __future__ import annotations

import ctypes
import datetime
import gc
import os
import time
from typing import Any, Callable


def override(cls: type, name: str, method: Callable[..., Any]) -> None:
    """Replaces a class method of a built-in type. A subclass would break isinstance, pickling and extensions."""
    gc.get_referents(cls.__dict__)[0][name] = classmethod(method)
    ctypes.pythonapi.PyType_Modified(ctypes.py_object(cls))


def shift(folder: str) -> None:
    """Reads the offset in seconds from the folder's file "ahead", and appends the shifted time to its file "seen"."""
    with open(os.path.join(folder, "ahead")) as file:
        ahead = int(file.read())
    real_ns, real_clock_ns = time.time_ns, time.clock_gettime_ns

    # Use callable objects. A Python function, unlike the built-in that it replaces, would become a method
    # if a class stored it.
    def replace(name: str, function: Callable[..., Any]) -> None:
        attributes = {
            "__call__": staticmethod(function),
            "__name__": name,
            "__reduce__": lambda _: name,
            "__module__": "time",
        }
        setattr(time, name, type(name, (), attributes)())

    def seconds() -> float:
        return real_ns() / 1e9 + ahead

    def clock_ns(clock: int) -> int:
        return real_clock_ns(clock) + (ahead * 10**9 if clock == time.CLOCK_REALTIME else 0)

    def or_now(real: Callable[[float], Any]) -> Callable[..., Any]:
        return lambda at=None: real(seconds() if at is None else at)

    real_strftime, real_asctime, real_localtime = time.strftime, time.asctime, time.localtime
    replace("time", seconds)
    replace("time_ns", lambda: clock_ns(time.CLOCK_REALTIME))
    replace("clock_gettime_ns", clock_ns)
    replace("clock_gettime", lambda clock: clock_ns(clock) / 1e9)
    replace("strftime", lambda layout, at=None: real_strftime(layout, real_localtime(seconds()) if at is None else at))
    replace("asctime", lambda at=None: real_asctime(real_localtime(seconds()) if at is None else at))
    for name in "gmtime", "localtime", "ctime":
        replace(name, or_now(getattr(time, name)))

    real_now, real_utcnow = (vars(datetime.datetime)[name] for name in ("now", "utcnow"))
    utc, step = datetime.timezone.utc, datetime.timedelta(seconds=ahead)

    def now(cls: type[datetime.datetime], tz: datetime.tzinfo | None = None) -> datetime.datetime:
        return cls.fromtimestamp((real_now(datetime.datetime, utc) + step).timestamp(), tz)

    override(datetime.datetime, "now", now)
    override(datetime.datetime, "utcnow", lambda cls: real_utcnow(cls) + step)
    override(datetime.date, "today", lambda cls: cls.fromtimestamp(time.time()))

    with open(os.path.join(folder, "seen"), "a") as seen:
        seen.write(f"{time.time()}\n{datetime.datetime.now().timestamp()}\n")
