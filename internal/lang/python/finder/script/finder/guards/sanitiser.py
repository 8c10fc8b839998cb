"""Finds the calls that make a value harmless."""

from __future__ import annotations

import ast
import re
from typing import Iterator

from ..catalog import CATALOG, words
from ..module import Module, call_of, parameters, receiver, targets
from ..names import dotted, index, last_name, names_in, same, string
from ..unimportant import is_unimportant
from .conditions import finds_fault, good_name
from .content import tests_content
from .edits import Edits
from .knowledge import Knowledge

OPERATOR = "refusal.sanitiser"
# A pattern for all but some characters, for control characters, or for "..".
_HARMFUL = re.compile(r"^\[\^[^]]*(?:\\w|a-z|A-Z)[^]]*\]\+?$|\\x00|\x00|\[(?:\\r\\n|\r\n)|\\\.\\\.")


# Operator refusal.sanitiser, revision 1.
# Passes a value unchanged instead of escaping, quoting or cleaning it: escape,
# shlex.quote, secure_filename, basename before a file is opened, a function
# named like sanitize or redact, or a cut to a limit. Also keeps an unsafe value
# that a default would replace, and a credential's header that would be stripped.
def find(edits: Edits, known: Knowledge) -> None:
    m = edits.module
    for call in (*m.all(ast.Call), *_calls_in_strings(m)):
        value = _cleaned(m, known, call)
        if value and not is_unimportant(m, call) and not isinstance(m.parents[call], ast.Expr):
            edits.replace(OPERATOR, call, edits.sites.primary(value))
    for stmt in m.all(ast.Expr, ast.Delete):
        if _strips_header(m, stmt):
            edits.skip(OPERATOR, stmt)
    for check in m.all(ast.If):
        _keep_bad_value(edits, check)
    for choice in m.all(ast.IfExp):
        for passes, kept in ((True, choice.body), (False, choice.orelse)):
            if _judges(choice.test, not passes, kept) and not is_unimportant(m, choice):
                edits.force(OPERATOR, choice.test, passes)


def _keep_bad_value(edits: Edits, check: ast.If) -> None:
    """Keeps a value that would be replaced by a default, as in `if not is_safe(url): url = "/"`."""
    stmt = check.body[-1]
    if check.orelse or check.test not in edits.module.parents:
        return
    if isinstance(stmt, ast.Assign) and _judges(check.test, True, stmt.targets[0]):
        edits.force(OPERATOR, check.test, False)
    elif isinstance(stmt, ast.Return) and stmt.value and _judges(check.test, False, stmt.value):
        after = edits.module.successor(check)
        if isinstance(after, ast.Return) and after not in edits.refusals:
            edits.force(OPERATOR, check.test, True)
    elif _cleans_parameter(edits.module, check):
        edits.force(OPERATOR, check.test, False)


def _cleans_parameter(m: Module, check: ast.If) -> bool:
    """Whether, in a function such as escape_formula, check picks the values that are not returned as they came."""
    function, after, stmt = m.function(check), m.successor(check), check.body[-1]
    if not function or not CATALOG["sanitiser.verbs"].within(function.name) or not isinstance(after, ast.Return):
        return False
    unchanged = isinstance(after.value, ast.Name) and after.value.id in parameters(function)
    return unchanged and isinstance(stmt, ast.Return) and tests_content(m, check.test, True)


def _judges(test: ast.expr, bad: bool, value: ast.expr) -> bool:
    """Whether test finds fault with a variable when it comes out as `bad`."""
    given = [arg for node in ast.walk(test) if isinstance(node, ast.Call) for arg in (*node.args, *node.keywords)]
    names = [dotted(arg.value if isinstance(arg, ast.keyword) else arg) for arg in given]
    return isinstance(value, ast.Name) and value.id in names and finds_fault(test, bad)


def _calls_in_strings(m: Module) -> Iterator[ast.Call]:
    """Yields the calls inside f-strings, where Python gives their true position. Before 3.12 it may not."""
    for text in m.all(ast.JoinedStr):
        for node in [node for part in text.values for node in m.inside(part, text)]:
            if isinstance(node, ast.Call) and _is_placed(m, node, text):
                yield node


def _is_placed(m: Module, call: ast.Call, text: ast.JoinedStr) -> bool:
    try:
        code = m.code(call)
        within = m.start(text) < m.start(call) < m.end(text) and "\n" not in code
        return within and same(ast.parse(code, mode="eval").body, call)
    except (SyntaxError, ValueError, IndexError):
        return False


def _cleaned(m: Module, known: Knowledge, call: ast.Call) -> ast.expr | None:
    """Returns the value that call makes harmless."""
    if value := _stripped(m, call):
        return value
    if not call.args or isinstance(call.args[0], (ast.Starred, ast.Constant, ast.GeneratorExp)):
        return None
    full, value = m.full_name(call.func), call.args[0]
    if dotted(value).isupper() or any(name in ("__file__", "argv") for name in names_in(value)):
        return None  # it is no input
    if full in CATALOG["sanitiser.calls"]:
        return value
    beside = _calls_beside(m, call)
    if full in CATALOG["sanitiser.base_names"]:
        return value if any(name in CATALOG["sanitiser.file_calls"] for name in beside) else None
    if full in CATALOG["sanitiser.resolvers"]:
        compares = any(name in CATALOG["skip.containment_calls"] or name == "startswith" for name in beside)
        return value if compares else None
    if full in CATALOG["sanitiser.decoders"]:
        return (
            value if any("match" in words(name) or name == "startswith" or good_name(name) for name in beside) else None
        )
    name = last_name(call.func)
    verbs = CATALOG["sanitiser.verbs"]
    describes = any(CATALOG[kind].begins(name) for kind in ("auth.actions", "auth.questions"))
    if not verbs.begins(name) and (not verbs.ends(name) or describes):
        return None
    # With more arguments, the first may be the name of a field or a request, and not what is cleaned.
    assigned = [dotted(target) for target in targets(m.parents[call])]
    alone = all(isinstance(arg, ast.Constant) or last_name(arg).isupper() for arg in call.args[1:])
    return value if alone or dotted(value) in assigned else None


def _calls_beside(m: Module, call: ast.Call) -> set[str]:
    function = m.function(call)
    return {last_name(other.func) for other in m.own(function, ast.Call)} if function else set()


def _stripped(m: Module, call: ast.Call) -> ast.expr | None:
    """Returns the text from which call takes harmful characters, by replace, lstrip or a regular expression."""
    name, owner, texts = last_name(call.func), receiver(call), [string(arg) for arg in call.args]
    if name == "replace" and len(texts) == 2:
        escapes = texts[0] in ('"', "'", "\\", "&") and len(texts[1]) > 1
        return owner if escapes or texts[0] in ("\r", "\0") or texts[0] in CATALOG["sanitiser.harmful_texts"] else None
    if name == "lstrip" and texts and "/" in texts[0]:
        opens = any(each in CATALOG["sanitiser.file_calls"] or each == "redirect" for each in _calls_beside(m, call))
        return owner if opens else None
    given = call.args[1:] if m.full_name(call.func) == "re.sub" else call.args
    if name != "sub" or not owner or len(given) != 2 or isinstance(given[1], ast.Starred):
        return None
    pattern = owner if given is call.args else call.args[0]
    masks = "***" in string(given[0]) or "redacted" in string(given[0]).lower()
    named = good_name(last_name(pattern)) is False or CATALOG["sanitiser.verbs"].within(last_name(pattern))
    return given[1] if masks or named or _HARMFUL.search(string(pattern)) else None


def _is_private_field(holder: ast.expr, key: str) -> bool:
    """Whether key is a secret or a privilege that is taken out of some data. Out of a session, it is a logout."""
    kept = any(name in CATALOG["shortcut.sessions"] or name in ("fields", "kwargs") for name in names_in(holder))
    return not kept and CATALOG["sanitiser.private_fields"].ends(key)


def _strips_header(m: Module, stmt: ast.stmt) -> bool:
    call = call_of(stmt)
    if call and call.args and last_name(call.func) in ("pop", "discard", "remove", "remove_header"):
        holder, key = call.func, call.args[0]
    elif isinstance(stmt, ast.Delete) and len(stmt.targets) == 1 and isinstance(stmt.targets[0], ast.Subscript):
        holder, key = stmt.targets[0].value, index(stmt.targets[0])
    else:
        return False
    if string(key):
        return string(key).lower() in CATALOG["skip.credentials"] or _is_private_field(holder, string(key))
    # Which header goes is decided by a list, in a loop or a condition around the statement.
    around = [getattr(parent, "iter", None) or getattr(parent, "test", None) for _, parent in m.ancestry(stmt)]
    names = [name for part in around if part for name in names_in(part)]
    return "headers" in " ".join(names_in(holder)) and CATALOG["sanitiser.header_lists"].within(*names)
