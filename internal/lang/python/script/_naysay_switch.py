"""Python's access to the switch (see the Go package probe).

The first woven file to be loaded runs this with HOME, KEY, MARKER and
EXPRESSIONS set, and all get the same module from the attribute KEY of sys.
Built-ins are captured now, because tests may mock them.
"""

from __future__ import annotations

import mmap
import sys
from _frozen_importlib_external import SourceFileLoader
from os import O_RDWR, _exit, close, write
from os import open as open_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    HOME: str
    KEY: str
    EXPRESSIONS: str
    MARKER: int

MUTANTS, TESTS, RECORDING, CRASH_IN_TEST, ATTACHED = range(5)
CURRENT, PENDING, SEQUENCE, HEADER_WORDS = 7, 8, 9, 12
COUNT, ON, CRASH = 2, 3, 4
CRASH_STATUS = 86


class Detached:
    """The modes of a process that has no switch, and so behaves as the original."""

    def __getitem__(self, mutant: int) -> int:
        return 0


woven: Any = type(sys)("_naysay")
# A function calls entered(marker, 1) as it starts. With a switch, that is a method of hits, which is quickest.
woven.entered = lambda *_: None
modes: Any = Detached()
words: Any = None
hits: Any = None
follows: Any = None
# The hits of each test, which has no rows unless the trial is recorded.
matrix: Any = None


def attach() -> None:
    """Maps the switch of the trial that is under way."""
    global modes, words, hits, follows, matrix
    try:
        descriptor = open_file(HOME + "/switch", O_RDWR)  # noqa: F821
    except OSError:
        return
    memory = memoryview(mmap.mmap(descriptor, 0))
    close(descriptor)
    words = memory.cast("I")
    count = words[MUTANTS]
    at = HEADER_WORDS + (count + 3) // 4
    hits, follows, matrix = (
        words[at : at + count],
        words[at + count : at + 2 * count],
        words[at + 2 * count + 2 * words[TESTS] :],
    )
    modes = woven.modes = memory[4 * HEADER_WORDS :][:count]
    woven.entered = hits.__setitem__
    words[ATTACHED] = 1


def crash() -> None:
    write(2, b"naysay: forced crash, to see the tests go red\n")
    _exit(CRASH_STATUS)


def live(mutant: int) -> bool:
    return modes[mutant] != 0  # type: ignore[no-any-return]


def fire(mutant: int) -> bool:
    """Records that the mutant's edit would make a difference now, and says whether to make it."""
    mode = modes[mutant]
    if not mode:
        return False
    step = mode == COUNT
    hits[mutant] = hits[mutant] + 1 if step else 1
    if words[RECORDING]:
        cell = words[CURRENT] * words[MUTANTS] + mutant
        matrix[cell] = matrix[cell] + 1 if step else 1
    if mode == ON:
        words[PENDING] = 1
        return True
    if step and words[PENDING]:
        words[PENDING] = 0
        if not follows[mutant]:
            follows[mutant] = words[SEQUENCE] = words[SEQUENCE] + 1
    if mode == CRASH:
        crash()
    return False


def loaded() -> Any:
    """Fires the loaded marker. Each woven file calls it first."""
    if words is not None:
        hits[MARKER] = 1  # noqa: F821
        if words[CRASH_IN_TEST] and not words[TESTS]:
            crash()
    return woven


def begin_test() -> None:
    if words[CRASH_IN_TEST]:
        crash()
    words[PENDING] = 0


def drain() -> list[tuple[int, int]]:
    """Returns what has fired since the last call, with its counts."""
    row, found = matrix[: len(hits)], []
    text = row.tobytes()
    rest = text.lstrip(b"\0")
    while rest:
        mutant = (len(text) - len(rest)) // 4
        found.append((mutant, row[mutant]))
        row[mutant] = 0
        rest = text[4 * mutant + 4 :].lstrip(b"\0")
    return found


woven.__dict__.update(
    fire=fire, live=live, modes=modes, loaded=loaded, attach=attach, begin_test=begin_test, drain=drain
)
exec(SourceFileLoader("_naysay", EXPRESSIONS).get_code("_naysay"), woven.__dict__)  # type: ignore[arg-type]  # noqa: F821, S102
attach()
setattr(sys, KEY, woven)  # noqa: F821
