"""Forks a child for each trial, from a process that has loaded the tests.

The protocol is that of the Go type proc.Server.
"""

from __future__ import annotations

import atexit
import gc
import os
import signal
import stat
import sys
import threading
from contextlib import suppress
from typing import Callable

REQUESTS, REPLIES = 3, 4


def shared_files() -> set[tuple[int, int]]:
    """Returns the open files and sockets, whose state all children would share."""
    found = set()
    for name in os.listdir("/dev/fd"):
        with suppress(OSError):
            info = os.fstat(int(name))
            # pytest captures output in files without a name, and the runner resets those.
            if stat.S_ISSOCK(info.st_mode) or stat.S_ISREG(info.st_mode) and info.st_nlink:
                found.add((info.st_dev, info.st_ino))
    return found


class ForkServer:
    """Create it before the tests are loaded, so that it can tell which files they leave open."""

    def __init__(self) -> None:
        os.set_inheritable(REQUESTS, False)
        os.set_inheritable(REPLIES, False)
        self.files = shared_files()
        # Returns the exit status. The runner replaces it once the tests have finished.
        self.status: Callable[[], int | None] = lambda: None
        # The first to be registered is the last to run.
        atexit.register(self.leave)

    def leave(self) -> None:
        """Exits without the interpreter's shutdown, which takes longer than most trials."""
        if (status := self.status()) is not None:
            for stream in sys.stdout, sys.stderr:
                with suppress(Exception):
                    stream.flush()
            os._exit(status)

    def obstacle(self) -> str:
        """Says what loading the tests has done that a fork would not carry over."""
        if threading.active_count() > 1:
            return "a thread is running"
        if shared_files() - self.files:
            return "a file or a socket is open"
        with suppress(ChildProcessError):
            os.waitpid(-1, os.WNOHANG)
            return "a child process is running"
        return ""

    def serve(self) -> str:
        """Forks for each request. It returns only in the child, with the path of the request."""
        child = 0

        def stop(*_: object) -> None:
            with suppress(OSError):
                if child:
                    os.killpg(child, signal.SIGKILL)
            os._exit(0)

        theirs = {
            signal.SIGTERM: signal.signal(signal.SIGTERM, stop),
            signal.SIGCHLD: signal.signal(signal.SIGCHLD, signal.SIG_DFL),
        }
        # fork reseeds the random module, but the tests may have chosen a seed as they loaded.
        random = sys.modules.get("random")
        state = random.getstate() if random and hasattr(random, "getstate") else None
        sys.stdout.flush()
        sys.stderr.flush()
        # Otherwise a garbage collection in a child would copy every page that it visits.
        gc.collect()
        gc.freeze()
        with open(REQUESTS, "rb") as requests:
            os.write(REPLIES, b"ready\n")
            for request in requests:
                child = os.fork()
                if child == 0:
                    os.setsid()
                    os.close(REPLIES)
                    for number, handler in theirs.items():
                        signal.signal(number, signal.SIG_DFL if handler is None else handler)
                    if random and state:
                        random.setstate(state)
                    return os.fsdecode(request.rstrip(b"\n"))
                os.write(REPLIES, b"%d\n" % child)
                _, status = os.waitpid(child, 0)
                child = 0
                os.write(REPLIES, b"%d\n" % status)
        os._exit(0)


def change_environment(before: dict[str, str], now: dict[str, str]) -> None:
    """Gives a child its trial's variables, except those that the tests changed as they loaded."""
    for name, value in now.items():
        if os.environ.get(name) == before.get(name):
            os.environ[name] = value
    tempfile = sys.modules.get("tempfile")
    if tempfile and tempfile.tempdir == before["TMPDIR"]:
        vars(tempfile)["tempdir"] = None
