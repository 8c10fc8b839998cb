"""Reports how the probe tests of `naysay fix` go. Its JSON is that of the Go type seed.Outcome."""

from __future__ import annotations

import builtins
import dis
import inspect
import json
import os
import signal
import sys
import time
from base64 import b64encode
from functools import partial
from types import ModuleType, TracebackType
from typing import Any

import _naysay_site

# Tests mock these, and freezegun replaces any global that is one of the clocks.
clock = partial(time.clock_gettime, time.CLOCK_MONOTONIC)
encode = json.JSONEncoder().encode
open_file, write, close = os.open, os.write, os.close

# After this many seconds a probe is taken to hang, and the alarm ends the process.
PATIENCE = 3
LONGEST = 1 << 14
MOST_KEYS = 12
FIRST_ERROR_STATUS, FIRST_SERVER_STATUS = 400, 500


def describe(value: object, deep: bool = True) -> dict[str, Any]:
    def scalar(kind: str, data: bytes) -> dict[str, Any]:
        return {"Kind": kind, "Data": b64encode(data).decode()} if len(data) <= LONGEST else {"Kind": "other"}

    if value is None:
        return {"Kind": "none"}
    if type(value) in (bool, int, float):
        return scalar("bool" if isinstance(value, bool) else "number", encode(value).encode())
    if isinstance(value, (str, bytes)):
        return scalar("bytes", value) if isinstance(value, bytes) else scalar("text", value.encode("utf-8", "replace"))
    if isinstance(value, dict):
        keys = [key for key in value if isinstance(key, str) and deep][:MOST_KEYS]
        return {"Kind": "map", "Keys": keys, "Items": [describe(value[key], False) for key in keys]}
    return {"Kind": "list" if isinstance(value, (list, tuple)) else "other"}


def is_own_file(path: object) -> bool:
    return path in _naysay_site.settings["Modules"].values()


def is_own(thing: object) -> bool:
    """Whether a class or a function is declared in the project's source."""
    return is_own_file(getattr(sys.modules.get(getattr(thing, "__module__", "")), "__file__", None))


def key_of(kind: type) -> str:
    return f"{kind.__module__}.{kind.__name__}"


def label_of(kind: type, names: dict[str, Any]) -> dict[str, Any]:
    """Describes an exception's class, with a way to write it among some global names, if there is one."""
    name = kind.__name__
    ways = [name] if getattr(builtins, name, None) is kind else [key for key, value in names.items() if value is kind]
    for key, value in names.items():
        if isinstance(value, ModuleType) and not key.startswith(("_", "@")) and vars(value).get(name) is kind:
            ways.append(f"{key}.{name}")
    # The place to import it from is the nearest public module that has it.
    parts = kind.__module__.split(".")
    modules = [".".join(parts[:end]) for end in range(len(parts), 0, -1)]
    public = [m for m in modules if "._" not in "." + m and getattr(sys.modules.get(m), name, None) is kind]
    code = ways[0] if ways else f"from {public[0]} import {name}" if public else ""
    return {"Kind": "type", "Name": name, "Package": kind.__module__, "Own": is_own(kind), "Code": code}


def is_meant(error: BaseException, trace: TracebackType) -> bool:
    """Whether an exception is the project's way of refusing, and not an accident."""
    while trace.tb_next is not None:
        trace = trace.tb_next
    code = trace.tb_frame.f_code
    raised = is_own_file(code.co_filename) and dis.opname[code.co_code[trace.tb_lasti]] == "RAISE_VARARGS"
    builtin = type(error).__module__ == "builtins"
    return (raised or not builtin) and not isinstance(error, Warning)


class Probe:
    """One probe test. It is a context manager around the test's body, and lets no exception out."""

    def __init__(self, number: int, names: dict[str, Any]) -> None:
        self.names = names
        self.outcome: dict[str, Any] = {"ID": number}
        self.path = os.path.join(os.environ["TMPDIR"], "naysay-outcomes")
        self.calling = False
        self.began = clock()

    def report(self) -> None:
        descriptor = open_file(self.path, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
        write(descriptor, encode(self.outcome).encode() + b"\n")
        close(descriptor)

    def __enter__(self) -> Probe:  # noqa: PYI034 (Self needs Python 3.11)
        self.report()
        signal.alarm(PATIENCE)
        return self

    def see(self, part: int, value: Any) -> Any:
        """Records the value of a part."""
        self.outcome.setdefault("Values", {}).setdefault(part, describe(value))
        return value

    def callee(self, part: int, function: Any, positional: int, named: tuple[str, ...], last: bool) -> Any:
        """Records the parameters that a call leaves out and, for the seed's own call, the names of the others."""
        try:
            parameters = list(inspect.signature(function).parameters.values())
        except (TypeError, ValueError):
            parameters = []
        plain = [p for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
        if is_own(function):
            spare = [p.name for p in plain[positional:] if p.name not in named and not p.name.startswith("_")]
            self.outcome.setdefault("Values", {})[part] = {"Kind": "other", "Keys": spare}
        if last:
            self.outcome.update(Parameters=[p.name for p in plain], Foreign=not is_own(function))
        return function

    def call(self) -> None:
        """Says that the set-up is done."""
        self.calling = True

    def saw(self, result: object) -> bool:
        """Takes the result of the call, and says whether it was accepted. The second time, it only sets Again."""
        status = getattr(result, "status_code", None)
        label = {"Kind": "result", "Name": "False", "Own": True} if result is False else None
        if isinstance(status, int):
            self.outcome["Foreign"] = False  # a test client, which leads into the project's views
            label = {"Kind": "status", "Name": str(status), "Own": True} if status >= FIRST_ERROR_STATUS else None
        if "Ending" in self.outcome:
            self.outcome["Again"] = label is None
        elif isinstance(status, int) and status >= FIRST_SERVER_STATUS:
            self.outcome.update(Ending="crashed")
        else:
            self.outcome.update(
                Ending="refused" if label else "accepted", Labels=[label] if label else [], Nothing=result is None
            )
        return label is None

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> bool:
        if kind and error is not None and trace and self.calling and "Ending" not in self.outcome:
            meant, label = is_meant(error, trace), label_of(kind, self.names)
            self.outcome.update(
                Ending="refused" if meant else "crashed",
                Labels=[label] if meant and label["Code"] else [],
                Also=[key_of(base) for base in kind.__mro__],
                Message=str(error)[:LONGEST],
            )
        signal.alarm(0)
        self.outcome.setdefault("Ending", "unready")
        self.outcome["Seconds"] = clock() - self.began
        self.report()
        return True
