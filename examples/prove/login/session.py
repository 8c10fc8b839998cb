"""A login with two factors, as a state machine, and the rule that it must keep."""

from __future__ import annotations

import json
import sys
from collections.abc import Callable

# An event that is not listed leaves the state as it is.
TRANSITIONS = {
    ("closed", "password"): "half-open",
    ("half-open", "code"): "open",
    ("half-open", "logout"): "closed",
    ("half-open", "timeout"): "closed",
    ("open", "logout"): "closed",
    ("open", "timeout"): "closed",
}


def ends_open(transitions: dict[tuple[str, str], str], trace: list[str]) -> bool:
    state = "closed"
    for event in trace:
        state = transitions.get((state, event), state)
    return state == "open"


def rule(trace: list[str]) -> bool:
    """Whether a session may be open. It reads the history, and shares no state with the machine."""
    ends = [i for i, event in enumerate(trace) if event in ("logout", "timeout")]
    since = trace[max(ends, default=-1) + 1 :]
    return "password" in since and "code" in since[since.index("password") :]


PREDICATES: dict[str, Callable[[list[str]], bool]] = {
    "machine": lambda trace: ends_open(TRANSITIONS, trace),
    "rule": rule,
    "code-alone": lambda trace: ends_open({**TRANSITIONS, ("closed", "code"): "open"}, trace),
    "half-open-for-ever": lambda trace: ends_open({**TRANSITIONS, ("half-open", "timeout"): "half-open"}, trace),
}

for line in sys.stdin:
    print(json.dumps(PREDICATES[sys.argv[1]](json.loads(line))))
