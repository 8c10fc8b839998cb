"""Runs each mutant plain, woven and on, and woven and off. Prints whatever disagrees."""

import base64
import inspect
import itertools
import json
import sys
import types

INPUTS = list(itertools.product([0, 1, 2, 3, None], repeat=2))
IDLE, PROBED, ON = range(3)


def settle(value):
    if inspect.isgenerator(value):
        return "generator", list(value)
    if inspect.iscoroutine(value):
        try:
            value.send(None)
        except StopIteration as stop:
            return stop.value
    return value


def observe(code, switch, fired):
    """Returns, for each call, all that it did, and the mutants that it fired."""
    notes = []
    scope = {"__name__": "subject", "SWITCH": switch, "note": lambda x: (notes.append(repr(x)), x)[1]}
    fired.clear()
    exec(code, scope)
    loading, seen = set(fired), {}
    for name, function in list(scope.items()):
        if inspect.isfunction(function) and function.__module__ == "subject" and not name.startswith("_"):
            for args in INPUTS:
                notes.clear()
                fired.clear()
                try:
                    outcome = repr(settle(function(*args)))
                except BaseException as error:
                    outcome = repr((error, error.__cause__, error.__context__, error.__suppress_context__))
                seen[f"{name}{args}"] = (outcome, list(notes)), loading | fired
    return seen


def check(case, expressions):
    def load(source):
        return compile(base64.b64decode(source), case["Name"], "exec", dont_inherit=True)

    def fire(n):
        if modes[n]:
            fired.add(n)
        return modes[n] == ON

    def differ(what, got, want):
        for call in [call for call in want if got[call][0] != want[call][0]][:1]:
            print(f"{case['Name']}: {what}: {call} gives {got[call][0]}, want {want[call][0]}")

    fired, modes = set(), [IDLE] * len(case["Mutants"])
    scope = {"fire": fire, "live": modes.__getitem__, "modes": modes}
    exec(expressions, scope)
    switch = types.SimpleNamespace(**{name: value for name, value in scope.items() if not name.startswith("_")})
    woven = load(case["Woven"])
    original = observe(load(case["Original"]), None, fired)
    differ("idle", observe(woven, switch, fired), original)
    modes[:] = [PROBED] * len(modes)
    probed = observe(woven, switch, fired)
    differ("probed", probed, original)
    for n, mutant in enumerate(case["Mutants"]):
        modes[:] = [IDLE] * len(modes)
        modes[n] = ON
        plain = observe(load(mutant["Plain"]), None, fired)
        differ(mutant["Name"] + " on", observe(woven, switch, fired), plain)
        differ(mutant["Name"] + " unfired", plain, {call: seen for call, seen in probed.items() if n not in seen[1]})


with open(sys.argv[1], encoding="utf-8") as file:
    request = json.load(file)
for each in request["Cases"]:
    check(each, request["Expressions"])
