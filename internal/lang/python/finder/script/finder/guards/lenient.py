"""Makes the edits that keep a guard's value and drop only its refusal.

That takes a try statement, so the plain edit defines a helper, never_refusing. An edit is one range of the file, and a
mutant is reported where that starts. So the helper is plain code where the guard is on the first line of its
statement, and otherwise text that an expression runs.
"""

from __future__ import annotations

import ast
import textwrap

from ..module import Module

# This is what Dependency in expressions.py does when its mutant is on.
_DEPENDENCY = """\
class never_refusing:
    def __init__(self, guard): self.__wrapped__ = guard
    {async_}def __call__(self, /, **given):
        try: return {await_}self.__wrapped__(**given)
        except Exception: return {result}
    # FastAPI and dependency_overrides take it for the guard itself.
    def __getattr__(self, name): return getattr(vars(self).get("__wrapped__"), name)
    def __eq__(self, other): return self.__wrapped__ == other
    def __hash__(self): return hash(self.__wrapped__)
"""

# This is what any_dependency in expressions.py does.
_ANY_DEPENDENCY = """\
def never_refusing(guard):
    import inspect
    called = guard if inspect.isroutine(guard) else guard.__call__
    if inspect.isgeneratorfunction(called) or inspect.isasyncgenfunction(called): return guard
    if inspect.iscoroutinefunction(called):
{awaited}    else:
{plain}    return never_refusing(guard)
"""

_DECORATOR = """\
def never_refusing(guard):
    from functools import wraps
    def decorate(view):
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
        return call
    return decorate
"""


def dependency(awaited: bool, result: str) -> str:
    """Returns a helper whose dependency gives its argument called result, or None, where the guard would refuse."""
    return _helper(_DEPENDENCY, awaited, result=f'given.get("{result}")' if result else "None")


def any_dependency() -> str:
    """Returns such a helper for a dependency whose code is unknown, which may be async or not."""
    awaited, plain = (textwrap.indent(dependency(each, ""), " " * 8) for each in (True, False))
    return _ANY_DEPENDENCY.format(awaited=awaited, plain=plain)


def decorator(awaited: bool, position: int, count: int, names: list[str]) -> str:
    """Returns a helper whose decorator calls the view even if the guard refuses.

    The view then gets None for what the guard would have passed: count arguments at a position, and the named ones.
    """
    positional = f"*args[:{position}], {'None, ' * count}*args[{position}:]" if position else f"{'None, ' * count}*args"
    named = f"**{{**{dict.fromkeys(names)!r}, **named}}" if names else "**named"
    return _helper(_DECORATOR, awaited, arguments=f"{positional}, {named}")


def _helper(template: str, awaited: bool, **more: str) -> str:
    return template.format(async_="async " * awaited, await_="await " * awaited, **more)


def inline(helper: str, guard: str, one_line: bool = False) -> str:
    """Returns an expression that defines the helper and applies it to guard."""
    text = ascii(helper) if one_line else f'"""\n{helper}"""'
    # It is a single call, since before Python 3.9 a decorator can be no more than that.
    return f'next(exec({text}, scope) or scope["never_refusing"](guard) for scope, guard in [({{}}, {guard})])'


def edit(m: Module, node: ast.expr, helper: str, guard: str, form: str = "{}") -> tuple[str, tuple[int, int]]:
    """Returns the text and the range of an edit that replaces node by form, with the lenient guard in its {}."""
    stmt = m.statement(node)
    decorators = getattr(stmt, "decorator_list", [])
    start = m.text.rindex("@", 0, m.start(decorators[0])) if decorators else m.start(stmt)
    # A class would take the helper for a field, and FastAPI looks the names in annotations up in the module alone.
    visible = m.scope(stmt) is m.tree or (node in decorators and m.function(stmt))
    if visible and m.starts_line(stmt) and "\n" not in m.text[start : m.start(node)] and not isinstance(stmt, ast.If):
        indentation = m.indentation(stmt)
        defined = textwrap.indent(helper, indentation).lstrip() + indentation + m.text[start : m.start(node)]
        return defined + form.replace("{}", f"never_refusing({guard})", 1), (start, m.end(node))
    return form.replace("{}", inline(helper, guard), 1), (m.start(node), m.end(node))
