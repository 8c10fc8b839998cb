"""Writes the plain edits that keep a guard's value and drop only its refusal.

A plain edit is one expression, which can neither catch an exception nor rely on naysay. So it defines what it needs
by exec.
"""

from __future__ import annotations

# This is what Dependency in expressions.py does when its mutant is on.
_DEPENDENCY = """\
class Lenient:
 __wrapped__ = staticmethod(guard)
 def __getattr__(self, name): return getattr(guard, name)
 def __hash__(self): return hash(guard)
 def __eq__(self, other): return guard == other
 {async_}def __call__(self, /, **given):
  try: return {await_}guard(**given)
  except Exception: return given.get({result!r})
lenient = Lenient()"""

_DECORATOR = """\
from functools import wraps
def lenient(view):
 @wraps(guard(view))
 {async_}def call(*args, **named):
  reached = []
  @wraps(view)
  {async_}def mark(*args, **named):
   reached.append(True)
   return {await_}view(*args, **named)
  try: answer = {await_}guard(mark)(*args, **named)
  except Exception:
   if reached: raise
  return answer if reached else {await_}view({arguments})
 return call"""


def dependency(guard: str, awaited: bool, result: str) -> str:
    """Returns a dependency that gives its argument called result, or None, where guard would refuse."""
    return _defined(_DEPENDENCY, guard, awaited, result=result)


def decorator(guard: str, awaited: bool, position: int, count: int, names: list[str]) -> str:
    """Returns a decorator that calls the view even if guard refuses.

    The view then gets None for what guard would have passed: count arguments at a position, and the named ones.
    """
    positional = f"*args[:{position}], {'None, ' * count}*args[{position}:]" if count else "*args"
    named = f"**{{**{dict.fromkeys(names)!r}, **named}}" if names else "**named"
    return _defined(_DECORATOR, guard, awaited, arguments=f"{positional}, {named}")


def _defined(template: str, guard: str, awaited: bool, **more: str) -> str:
    source = template.format(async_="async " * awaited, await_="await " * awaited, **more)
    # It is a single call, since before Python 3.9 a decorator can be no more than that.
    return f"next(exec({source!r}, scope) or scope['lenient'] for scope in [{{'guard': {guard}}}])"
