"""Each public function is called with every pair of inputs. note(x) records x and returns it."""
from __future__ import annotations

import time
import types


class Loud:
    def __init__(self, value):
        self.value = value

    def __bool__(self):
        return note(bool(self.value))

    def __eq__(self, other):
        return note("eq")

    def __ne__(self, other):
        return note("ne")

    def __lt__(self, other):
        return note("")

    def __iadd__(self, other):
        note("iadd")
        return self

    def __repr__(self):
        return "Loud"


def truth(a, b):
    if Loud(a) and Loud(b):
        note("both")
    assert Loud(a) or Loud(b), note("neither")
    return Loud(a) == b, Loud(a) < b, note(a) or note(b), not a


def harmless(a, b):
    if a is not None and a > 1 or b == 2:
        note("yes")
    return a or b


def chains(a, b):
    return 0 < a <= b < 3, 0 <= note(a) < note(b)


def arithmetic(a, b):
    note(a + b)
    note(a | b | 1)
    note(a & b ^ 2)
    note(a >> b)
    return a * b % 3, a // b


def updates(a, b):
    box = types.SimpleNamespace(n=a, rows=[a, b], loud=Loud(a))
    alias = box.rows
    note(box).n += note(b)
    (box.rows)[note(0)] *= b
    box.rows += (lambda: [b])()
    box.loud += b
    a -= b
    return a, box, alias


def _require(ok, why):
    if not ok:
        raise ValueError(why)


def helped(a, b):
    failures = []
    _require(a != b, note("same"))
    if a:
        failures += ["a"]
    return failures


def worklist(a, b):
    work, seen = [a], set()
    for item in work:
        if (item, b) in seen:
            return "twice"
        seen.add((item, b))
        if item and len(work) < 3:
            work.append(b)
    for item in map(note, work):
        note(item)
    return any(work)


def _login_required(view):
    return lambda a: view(a) if a else "denied"


def guarded(a, b):
    @_login_required
    def view(user):
        return "secret"

    def has_role(role):
        if role == 3:
            return False
        return role == b

    return view(a), has_role(a)


def expiry(a, b):
    deadline = 10**9 * a
    return time.time() > deadline
