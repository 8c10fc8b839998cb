"""Shifts readings of the clock, and disables checks of expiry and start times."""

from __future__ import annotations

import ast
from typing import Iterator

from .catalog import CATALOG, words
from .module import Function, Module, parameters, receiver, targets
from .names import dotted, integer, is_constant, last_name, names_in
from .sites import Sites, without_not
from .unimportant import in_loop_test, is_unimportant

_DAYS = 36525
_SECONDS = str(_DAYS * 86400)
_DELTA = f'__import__("datetime").timedelta({_DAYS})'

_MIRRORED = {ast.Lt: ">", ast.LtE: ">=", ast.Gt: "<", ast.GtE: "<="}


def find(sites: Sites) -> None:
    m = sites.module
    for call in m.all(ast.Call):
        if (_is_reader(m, call) or _is_injected(m, call)) and not _is_unobserved(m, call):
            for operator, sign in (("clock.ahead", "+"), ("clock.behind", "-")):
                if not (in_loop_test(m, call) and sign == "-"):
                    sites.replace(operator, call, _shifted(m, call, sign))
    for node in m.all(ast.Compare):
        if len(node.ops) == 1 and type(node.ops[0]) in _MIRRORED and not is_unimportant(m, node):
            _disable_limit(sites, node)
    for flag in m.all(ast.Call, ast.Attribute):
        name = last_name(flag)
        asks = (
            CATALOG["clock.expired"].ends(name)
            and not CATALOG["clock.actions"].within(name)
            and "not" not in words(name)
        )
        if asks and m.is_tested(flag) and not is_unimportant(m, flag) and not in_loop_test(m, flag):
            sites.force("clock.expiry", flag, False)


def _reads_wall(m: Module, call: ast.Call) -> bool:
    name = m.full_name(call.func)
    if dotted(call.func).partition(".")[0] in _parameters_at(m, call):
        return False
    return (
        name in CATALOG["clock.second_readers"]
        or name in CATALOG["clock.date_readers"]
        or (name in CATALOG["clock.struct_readers"] and not call.args)
    )


def _parameters_at(m: Module, node: ast.AST) -> list[str]:
    function = m.function(node)
    return parameters(function) if function else []


def _is_reader(m: Module, call: ast.Call) -> bool:
    return _reads_wall(m, call) or m.full_name(call.func) in CATALOG["clock.monotonic_readers"]


def _is_injected(m: Module, call: ast.Call) -> bool:
    """Whether call is like self.clock() or now()."""
    name = last_name(call.func).lstrip("_")
    if call.args or call.keywords or m.full_name(call.func).startswith(("sqlalchemy.", "func.")):
        return False
    return name in CATALOG["clock.injected"] or (name == "time" and last_name(receiver(call)).lstrip("_") == "clock")


# Operator clock.ahead, revision 1.
# Runs one reading of the clock a century ahead: time.time, datetime.now and
# their kin, or an injected now() or clock(). Not one that is only logged.
#
# Operator clock.behind, revision 1.
# Runs one reading of the clock a century behind: time.time, datetime.now and
# their kin, or an injected now() or clock(). Not one that is only logged.
def _shifted(m: Module, call: ast.Call, sign: str) -> str:
    name, code = m.full_name(call.func), m.code(call)
    if name in CATALOG["clock.struct_readers"]:
        return f'{m.code(call.func)}(__import__("time").time() {sign} {_SECONDS})'
    if _is_reader(m, call):
        seconds = _SECONDS + " * 10**9" if name.endswith("_ns") else _SECONDS
        century = _DELTA if name in CATALOG["clock.date_readers"] else seconds
        return f"({code} {sign} {century})"
    return f"(lambda t: t {sign} ({_SECONDS} if isinstance(t, (int, float)) else {_DELTA}))({code})"


def _is_unobserved(m: Module, node: ast.expr, depth: int = 0) -> bool:
    """Whether a value is only used in logging."""
    stmt, function = m.statement(node), m.function(node)
    if is_unimportant(m, node):
        return True
    if not function or not isinstance(stmt, ast.Assign) or not isinstance(stmt.targets[0], ast.Name) or depth > 2:
        return False
    name = stmt.targets[0].id
    uses = [
        use
        for use in ast.walk(function)
        if use in m.parents and isinstance(use, (ast.Name, ast.JoinedStr)) and use is not stmt.targets[0]
        if name in names_in(use)
    ]
    return bool(uses) and all(_is_unobserved(m, use, depth + 1) for use in uses)


def _time_direction(m: Module, node: ast.expr, depth: int = 0) -> int:
    """Returns 1 if node's value grows as time passes, as now - start does, -1 if it shrinks, and otherwise 0."""
    if isinstance(node, ast.BinOp):
        right = _time_direction(m, node.right, depth)
        return _time_direction(m, node.left, depth) or (-right if isinstance(node.op, ast.Sub) else right)
    if isinstance(node, ast.Call):
        if _is_reader(m, node) or _is_injected(m, node):
            return 1
        name = last_name(node.func)
        if name in CATALOG["clock.converting_functions"] and node.args:
            return _time_direction(m, node.args[0], depth)
        if name in CATALOG["clock.converting_methods"]:
            inner = receiver(node)
            return _time_direction(m, inner, depth) if inner else 0
        return int(not node.args and words(name) in (("get", "timestamp"), ("get", "time"), ("current", "time")))
    if isinstance(node, ast.Attribute) and node.attr in ("days", "seconds"):
        return _time_direction(m, node.value, depth)
    if isinstance(node, ast.Name) and depth < 3:
        # Follow a variable to its values, but not to a sum: deadline = now() + ttl is fixed once it is computed.
        values = [v for v in m.values(node) if not (isinstance(v, ast.BinOp) and isinstance(v.op, ast.Add))]
        moving = next(filter(None, (_time_direction(m, value, depth + 1) for value in values)), 0)
        if moving and not CATALOG["clock.starts"].within(node.id) and not CATALOG["clock.ends"].within(node.id):
            return moving
    name = last_name(node)
    return int(
        CATALOG["clock.now"].within(name) or words(name)[-2:] == ("current", "time") or words(name)[:1] == ("elapsed",)
    )


# Operator clock.swap, revision 1.
# Swaps earlier and later in a comparison of a time with the present.
#
# Operator clock.expiry, revision 1.
# Keeps an expiry from ever coming: now > deadline, now - seen > ttl and
# token.is_expired() are never true, and now < deadline always is.
#
# Operator clock.future, revision 1.
# Lets a time that is still to come pass as one that has been:
# now < not_before, issued > now + skew and age < 0 are never true.
def _disable_limit(sites: Sites, node: ast.Compare) -> None:
    m = sites.module
    left, right = node.left, node.comparators[0]
    moving, fixed = (left, right) if _time_direction(m, left) else (right, left)
    direction = _time_direction(m, moving)
    if not direction or _time_direction(m, fixed):
        return
    # late is the comparison's value once enough time has passed. starts says whether it checks the start of a
    # period, as opposed to its end.
    late = (isinstance(node.ops[0], (ast.Gt, ast.GtE)) == (moving is left)) == (direction > 0)
    names = names_in(node)
    if integer(fixed) == 0 or isinstance(fixed, ast.UnaryOp):
        starts = direction > 0 and not CATALOG["clock.ends"].within(*names)
    elif CATALOG["clock.ends"].within(*names) or CATALOG["clock.ages"].within(*names):
        starts = False
    elif isinstance(moving, ast.BinOp):
        starts = isinstance(moving.op, ast.Add)
    else:
        opens = CATALOG["clock.starts"].within(*names) or any(words(name)[-2:] == ("not", "before") for name in names)
        starts = opens and not (isinstance(fixed, ast.BinOp) and isinstance(fixed.op, ast.Add))
    if not in_loop_test(m, node):
        sites.force("clock.future" if starts else "clock.expiry", node, late == starts)
        sites.replace_part("clock.swap", node, m.between(left, right), _MIRRORED[type(node.ops[0])])


def readings(m: Module) -> Iterator[ast.Call]:
    """Yields the calls that read the wall clock, with no way to inject one."""
    for call in m.all(ast.Call):
        if _reads_wall(m, call) and not _implements_clock(m, call) and not _is_fallback(m, call):
            yield call


def _implements_clock(m: Module, call: ast.Call) -> bool:
    """Whether call is the body of a clock function or method, which a test could replace."""
    scope, function = m.scope(call), m.function(call)
    if isinstance(scope, ast.Lambda):
        return not scope.args.args and _whole(m, call) is scope.body
    if not function or not isinstance(m.parents[_whole(m, call)], ast.Return):
        return False
    if m.is_method(function):
        return CATALOG["clock.clocks"].ends(function.name) and len(parameters(function)) <= 2
    return not parameters(function) and _is_taken_as_value(m, function)


def _is_taken_as_value(m: Module, function: Function) -> bool:
    return any(n.id == function.name and getattr(m.parents[n], "func", None) is not n for n in m.all(ast.Name))


def _whole(m: Module, node: ast.expr) -> ast.expr:
    """Returns int(datetime.now().timestamp()) for the datetime.now() in it."""
    while True:
        parent = m.parents[node]
        if isinstance(parent, ast.Attribute) or (
            isinstance(parent, ast.Call) and (node is parent.func or last_name(parent) in ("int", "float", "round"))
        ):
            node = parent
        else:
            return node


def _is_fallback(m: Module, call: ast.Call) -> bool:
    """Whether call is only a default, used when no clock or time was passed in."""
    value = _whole(m, call)
    parent = m.parents[value]
    if isinstance(parent, ast.BoolOp):
        return isinstance(parent.op, ast.Or) and value is not parent.values[0] and _is_given(m, parent.values[0])
    if isinstance(parent, ast.IfExp):
        return _lacks_clock(m, parent.test) == (value is parent.body)
    if not isinstance(parent, (ast.Assign, ast.AnnAssign, ast.Return)):
        return False
    around = m.parents[parent]
    if isinstance(around, ast.If) and _lacks_clock(m, around.test) == (parent in around.body):
        return True
    # It is a default too if an `if clock is not None:` beside it returns or assigns in its place.
    for other in m.place(parent)[0]:
        if isinstance(other, ast.If) and _lacks_clock(m, other.test) is False:
            goal = [dotted(target) for target in targets(parent)]
            if any(isinstance(s, type(parent)) and list(map(dotted, targets(s))) == goal for s in other.body):
                return True
    return False


def _lacks_clock(m: Module, test: ast.expr) -> bool | None:
    """Whether test is true when no clock or time is given, or None if it asks something else."""
    test, present = without_not(test, True)
    if isinstance(test, ast.Compare) and is_constant(test.comparators[0], None):
        present, test = present == isinstance(test.ops[0], (ast.IsNot, ast.NotEq)), test.left
    return not present if _is_given(m, test) else None


def _is_given(m: Module, node: ast.expr) -> bool:
    """Whether node could be a clock or a time that was passed in."""
    name = last_name(node)
    return bool(dotted(node)) and (
        CATALOG["clock.clocks"].within(name) or (name in _parameters_at(m, node) and _is_optional(m, node))
    )


def _is_optional(m: Module, node: ast.expr) -> bool:
    function = m.function(node)
    if not function:
        return False
    args = function.args
    pairs = [
        *zip(reversed(args.posonlyargs + args.args), reversed(args.defaults)),
        *zip(args.kwonlyargs, args.kw_defaults),
    ]
    return any(arg.arg == dotted(node) and is_constant(default, None) for arg, default in pairs)
