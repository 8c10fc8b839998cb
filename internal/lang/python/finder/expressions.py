"""What woven expressions call. Every public name is an attribute of _naysay."""

from __future__ import annotations

import _operator

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Awaitable, Callable, Iterator, Sequence
    from typing import Any, NoReturn

    modes: Sequence[int] = ()

    def fire(n: int) -> bool: ...


# Bound now, since the subject's tests may mock builtins.
_type, _id, _len, _iter, _repr, _zip, _range = type, id, len, iter, repr, zip, range
_getattr, _setattr, _own, _Exception = getattr, setattr, object.__getattribute__, Exception

# Types go by identity: a metaclass can redefine hashing and equality.
_NUMBERS = {id(bool), id(int), id(float)}
_TEXTS = {id(str), id(bytes)}
_SCALARS = _NUMBERS | _TEXTS | {id(type(None))}
_ORDERED = {id(list), id(tuple), id(dict), id(range), id(type({}.items())), id(type({}.keys()))}
_ORDERED |= _TEXTS | {id(type({}.values()))}
_TESTABLE = _SCALARS | _ORDERED | {id(set), id(frozenset)}

_OPERATIONS: dict[str, Callable[[Any, Any], Any]] = {
    prefix + name: getattr(_operator, prefix + name, None) or getattr(_operator, name + "_")
    for name in ("add", "sub", "mul", "truediv", "floordiv", "mod", "and", "or", "xor", "lshift", "rshift")
    for prefix in ("", "i")
}
_OPERATIONS.update(lt=_operator.lt, le=_operator.le, gt=_operator.gt, ge=_operator.ge)


def _all_among(kinds: set[int], values: tuple[object, ...]) -> bool:
    return not [None for value in values if _id(_type(value)) not in kinds]


def testable(*values: object) -> bool:
    """Whether taking the truth of each value runs none of the subject's code."""
    return _all_among(_TESTABLE, values)


def scalars(*values: object) -> bool:
    """Whether the values can be compared for equality with no effect."""
    return _all_among(_SCALARS, values)


def numbers(*values: object) -> bool:
    """Whether the values can be put in order with no effect and no error."""
    return _all_among(_NUMBERS, values)


def throw(*what: Any) -> NoReturn:
    """A raise statement, for where only an expression keeps the line whole."""
    __tracebackhide__ = True
    if not what:
        raise  # noqa: PLE0704
    if _len(what) == 1:
        raise what[0]
    raise what[0] from what[1]


def otherwise(n: int, value: Any, instead: Any) -> Any:
    """`value or instead` when the mutant is on."""
    if not modes[n] or (_id(_type(value)) in _TESTABLE and value):
        return value
    return (value or instead) if fire(n) else value


def unless(n: int, value: Any, instead: Any) -> Any:
    """`value and instead` when the mutant is on."""
    if not modes[n] or (_id(_type(value)) in _TESTABLE and not value):
        return value
    return (value and instead) if fire(n) else value


def _differs(a: Any, b: Any, old: str, new: str) -> bool:
    kinds = {_id(_type(a)), _id(_type(b))}
    if old in ("lt", "le", "gt", "ge") and _len(kinds) == 1 and kinds <= _TEXTS:
        return a == b  # type: ignore[no-any-return]
    if not kinds <= _NUMBERS:
        return True
    if "shift" in old and a and b:
        return True  # trying could take all memory
    try:
        x, y = _OPERATIONS[old](a, b), _OPERATIONS[new](a, b)
    except _Exception:
        return True
    return _type(x) is not _type(y) or x != y or (not x and _repr(x) != _repr(y))


class _Operand:
    """Stands in for a left operand, whose method Python tries first."""

    __slots__ = ("n", "new", "old", "value")

    def __init__(self, n: int, old: str, new: str, value: Any) -> None:
        self.n, self.old, self.new, self.value = n, old, new, value

    def apply(self, right: Any) -> Any:
        on = _differs(self.value, right, self.old, self.new) and fire(self.n)
        return _OPERATIONS[self.new if on else self.old](self.value, right)


for _name in _OPERATIONS:
    setattr(_Operand, f"__{_name}__", _Operand.apply)


def operand(n: int, old: str, new: str, value: Any) -> Any:
    """The left operand of an operation that the mutant replaces."""
    if modes[n] and (_id(_type(value)) in _SCALARS or fire(n)):
        return _Operand(n, old, new, value)
    return value


def update(n: int, old: str, new: str, value: Any, right: Any) -> Any:
    """The result of `value += right` and its kin."""
    on = modes[n] and _differs(value, right, old, new) and fire(n)
    return _OPERATIONS[new if on else old](value, right)


class _Holder:
    """Stands in for the x of `x.a += y` or `x[k] += y`, so that all is evaluated once."""

    def __init__(self, *state: Any) -> None:
        _own(self, "__dict__")["state"] = state

    def __getattribute__(self, name: str) -> Any:
        n, old, new, held = _own(self, "state")
        return operand(n, old, new, _getattr(held, name))

    def __setattr__(self, name: str, value: Any) -> None:
        _setattr(_own(self, "state")[3], name, value)

    def __getitem__(self, key: Any) -> Any:
        n, old, new, held = _own(self, "state")
        return operand(n, old, new, held[key])

    def __setitem__(self, key: Any, value: Any) -> None:
        _own(self, "state")[3][key] = value


def holder(n: int, old: str, new: str, held: Any) -> Any:
    return _Holder(n, old, new, held) if modes[n] else held


def decorator(chosen: Any) -> Any:
    """The decorator, or for None one that changes nothing."""
    return (lambda function: function) if chosen is None else chosen


def keywords(**given: Any) -> dict[str, Any]:
    """The keyword arguments, since the subject may have redefined dict."""
    return given


def attempt(n: int, call: Callable[[], Any], instead: Callable[[], Any]) -> Any:
    """The result of call, or that of `instead` if it raises when the mutant is on."""
    __tracebackhide__ = True
    try:
        return call()
    except _Exception:
        if not fire(n):
            raise
    return instead()


async def attempt_async(n: int, call: Callable[[], Awaitable[Any]], instead: Callable[[], Any]) -> Any:
    __tracebackhide__ = True
    try:
        return await call()
    except _Exception:
        if not fire(n):
            raise
    return instead()


class Dependency:
    """Stands in for a dependency of FastAPI, whose refusal the mutant drops.

    It equals the original, so that a test's dependency_overrides still apply. If the original refuses, the result is
    its argument called `result`, or None.
    """

    def __init__(self, n: int, original: Any, result: str) -> None:
        self._naysay_mutant, self.__wrapped__, self._naysay_result = n, original, result

    def __getattr__(self, name: str) -> Any:
        return _getattr(_own(self, "__wrapped__"), name)

    def __hash__(self) -> int:
        return hash(self.__wrapped__)

    def __eq__(self, other: object) -> bool:
        return bool(self.__wrapped__ == other)

    def __call__(self, /, **given: Any) -> Any:
        instead = given.get(self._naysay_result)
        return attempt(self._naysay_mutant, lambda: self.__wrapped__(**given), lambda: instead)


class AsyncDependency(Dependency):
    async def __call__(self, /, **given: Any) -> Any:
        instead = given.get(self._naysay_result)
        return await attempt_async(self._naysay_mutant, lambda: self.__wrapped__(**given), lambda: instead)


def any_dependency(n: int, original: Any) -> Any:
    """The stand-in for a dependency that may be async or not. One that yields has none."""
    import inspect

    called = original if inspect.isroutine(original) else original.__call__
    if inspect.isgeneratorfunction(called) or inspect.isasyncgenfunction(called):
        return original
    return (AsyncDependency if inspect.iscoroutinefunction(called) else Dependency)(n, original, "")


def first(n: int, items: Any) -> Any:
    """The items, or only the first when the mutant is on."""
    if not modes[n]:
        return items
    if _id(_type(items)) in _ORDERED:
        return _watch(n, _iter(items))
    return (item for _, item in _zip(_range(1), items)) if fire(n) else items


def _watch(n: int, items: Iterator[Any]) -> Iterator[Any]:
    # Lazily, since a loop may end early, or add to its own list.
    for item in items:
        yield item
        break
    for item in items:
        if not fire(n):
            yield item
            yield from items
        break
