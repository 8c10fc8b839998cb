"""What the runners share: reading a trial's request, and writing its journal.

The journal has a JSON list on each line, written unbuffered so that it survives a kill.
"""

from __future__ import annotations

import itertools
import json
import os
import re
import sys
import time
import traceback
from functools import partial
from types import FrameType
from typing import Any, Iterable

import _naysay_fork
import _naysay_site

# Tests mock these, and freezegun replaces any global that is one of the clocks.
clock = partial(time.clock_gettime, time.CLOCK_MONOTONIC)
encode = json.JSONEncoder().encode
write, getpid = os.write, os.getpid

VARIABLE = "NAYSAY_REQUEST"
FRAMES_SHOWN = 6
PROCESS_EVENTS = {"subprocess.Popen", "os.system", "os.exec", "os.posix_spawn", "os.spawn", "os.fork", "os.forkpty"}
# This stands for any file among those that were read as text.
ANY_FILE = "*"
ANY_VARIABLE = "*"


class Trial:
    """One run of the tests. The keys of its request are those of the Go type request."""

    def __init__(self) -> None:
        # Removed from the environment, so that a runner which a test starts behaves as usual.
        self.path = os.environ.pop(VARIABLE)
        self.load_request(self.path)
        self.switch: Any = eval(self.request["Switch"], {}) if self.request["Switch"] else None
        self.server = _naysay_fork.ForkServer() if self.request["Serve"] else None
        # The base names of the files that were opened, other than to import them.
        self.texts: set[str] = set()
        if self.request["Watch"]:
            sys.addaudithook(self.audit)
        self.variables: set[str] = set()
        if self.request["WatchVariables"]:
            self.watch_variables()

    def load_request(self, path: str) -> None:
        with open(path, encoding="utf-8") as file:
            self.request: dict[str, Any] = json.load(file)
        self.pid = getpid()
        self.journal = os.open(self.request["Journal"], os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
        self.log = os.open(self.request["Log"], os.O_RDONLY) if self.request["Log"] else None
        self.started = 0.0

    def audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event in PROCESS_EVENTS:
            self.texts.add(ANY_FILE)
        elif event == "open" and isinstance(arguments[0], (str, bytes, os.PathLike)):
            path = os.fsdecode(arguments[0])
            if not is_import(sys._getframe().f_back):
                self.texts.add(path.rpartition(os.sep)[2])

    def watch_variables(self) -> None:
        """Notes each variable as it is first read, since a mutant may end the process at any time."""
        environ: Any = type(os.environ)
        get, iterate = environ.__getitem__, environ.__iter__

        def seen(name: str) -> None:
            if name not in self.variables:
                self.variables.add(name)
                write(self.journal, encode(["variables", [name]]).encode() + b"\n")

        def get_seen(mapping: Any, key: Any) -> Any:
            seen(key.decode("utf-8", "replace") if isinstance(key, bytes) else str(key))
            return get(mapping, key)

        def iterate_seen(mapping: Any) -> Any:
            seen(ANY_VARIABLE)
            return iterate(mapping)

        environ.__getitem__, environ.__iter__ = get_seen, iterate_seen

    def note(self, *entry: object) -> None:
        if getpid() == self.pid:  # not in a process that a test forked
            write(self.journal, encode(entry).encode() + b"\n")

    def drain(self) -> list[tuple[int, int]]:
        if not self.request["Record"] or getpid() != self.pid:
            return []
        hits: list[tuple[int, int]] = self.switch.drain()
        while self.log is not None and (lines := os.read(self.log, 1 << 24)):
            hits += [(int(line), 1) for line in lines.split() if line.isdigit()]
        return hits

    def collected(self) -> None:
        """Is called when the tests are loaded. A server returns from it once for each trial, in a child."""
        if self.server is not None:
            if obstacle := self.server.obstacle():
                self.note("obstacle", f"{obstacle} once the tests are loaded")
                os._exit(0)
            before, path = self.request["Env"], self.server.serve()
            os.close(self.journal)
            self.load_request(path)
            _naysay_fork.change_environment(before, self.request["Env"])
            self.switch.attach()
        self.note("outside", self.drain())

    def leaves_out(self, name: str) -> bool:
        skip = self.request["Skip"]
        return name in self.request["Without"] or bool(skip) and any(re.search(skip, one) for one in spellings(name))

    def choose(self, names: Iterable[str]) -> list[str | None]:
        """Returns a unique name for each test that is to run, and None for the others."""
        wanted = None if self.request["Tests"] is None else set(self.request["Tests"])
        seen: dict[str, int] = {}
        chosen: list[str | None] = []
        for name in names:
            seen[name] = seen.get(name, 0) + 1
            own = name if seen[name] == 1 else f"{name} #{seen[name]}"
            unwanted = wanted is not None and wanted.isdisjoint(spellings(own))
            chosen.append(None if unwanted or self.leaves_out(own) else own)
        return chosen

    def begin(self, name: str) -> None:
        if hits := self.drain():
            self.note("outside", hits)
        self.note("begin", name)
        if self.switch is not None:
            self.switch.begin_test()
        self.started = clock()

    def end(self, outcome: str) -> None:
        self.note("end", outcome, clock() - self.started, self.drain())

    def fail(self, name: str, assertion: bool, text: str, place: str) -> None:
        self.note("fail", name, assertion, text, place)

    def finish(self) -> None:
        """Says what the tests loaded and read."""
        self.note("outside", self.drain())
        if self.request["Watch"]:
            # Not getattr, which would trigger the import of a lazy module.
            spaces = [
                object.__getattribute__(m, "__dict__")
                for m in list(sys.modules.values())
                if issubclass(type(m), type(sys))
            ]
            self.note("modules", [space["__file__"] for space in spaces if isinstance(space.get("__file__"), str)])
            # multiprocessing starts its interpreters without an audit event.
            spawns = "multiprocessing.spawn" in sys.modules
            self.note("texts", [ANY_FILE] if spawns else list(self.texts))


def is_import(opener: FrameType | None) -> bool:
    """Whether the frame that opens a file is that of a loader, about to compile it."""
    callers = [frame.f_code for frame, _ in itertools.islice(traceback.walk_stack(opener), 1, 3)] if opener else []
    if callers and callers[0].co_name == "get_code" and "importlib" in callers[0].co_filename:
        return True
    # pytest loads test files itself, through pathlib, to rewrite their assertions.
    return any(code.co_name == "_rewrite_test" and "_pytest" in code.co_filename for code in callers)


def spellings(name: str) -> list[str]:
    """Returns a test's whole name and its function's. Either selects it, or matches --skip."""
    return [name, re.split(r"::|\.", name.partition("[")[0])[-1]]


def describe(error: BaseException) -> tuple[str, str]:
    """Returns a short description of a failure, and its place in the tests."""
    mirror = _naysay_site.settings["Mirror"] + os.sep
    frames = [(frame.f_code, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    places = [
        f"{code.co_filename[len(mirror) :]}:{line}: in {code.co_name}"
        for code, line in frames
        if code.co_filename.startswith(mirror)
    ]
    try:
        message = str(error)
    except Exception:  # noqa: BLE001 (a mutant may have broken __str__ in any way)
        message = "(it cannot be shown)"
    text = "\n".join([*places[-FRAMES_SHOWN:], f"{type(error).__name__}: {message[:2000]}"])
    return text, f"{places[0]} {type(error).__name__}" if places else ""
