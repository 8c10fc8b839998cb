"""Finds the rules that a schema, a form or a model declares."""

from __future__ import annotations

import ast

from ..catalog import CATALOG
from ..module import FUNCTIONS, Module, targets
from ..names import dotted, index, integer, is_constant, last_name, string
from ..project import Definition
from . import writable
from .edits import Edits, either, subject
from .knowledge import Knowledge

OPERATOR = "refusal.constraint"


# Operator refusal.constraint, revision 1.
# Drops one rule of pydantic, marshmallow, DRF, WTForms, Django or SQLAlchemy:
# a bound, a pattern, a validator, required, unique, read-only, extra="forbid",
# a type such as EmailStr or Literal[…], or a limit on a body's size. Also
# turns off a safe mode: autoescape=True, yaml.safe_load, a file's mode 0o600.
def find(edits: Edits, known: Knowledge) -> None:
    m = edits.module
    if any(name.startswith(("alembic", "django.db.migrations")) for name in m.imports.values()):
        return  # a migration repeats the rules of the models
    calls = m.all(ast.Call)
    fields = [field for field in m.all(ast.AnnAssign) if isinstance(m.scope(field), ast.ClassDef)]
    routes = [function for function in m.functions() if function.decorator_list]
    typed: list[ast.AnnAssign | ast.arg] = [*fields, *(a for f in routes for a in (*f.args.args, *f.args.kwonlyargs))]
    for each in typed:
        if each.annotation:
            calls += [node for node in m.inside(each.annotation, each) if isinstance(node, ast.Call)]
            if isinstance(each, ast.AnnAssign) and _is_schema(m, known, m.scope(each)):
                _widen_type(edits, known, each.annotation)
    for call in calls:
        if _is_rule_maker(m, call):
            _drop_arguments(edits, call)
        _drop_rule(edits, known, call)
    for stmt in m.all(ast.Assign):
        _drop_setting(edits, last_name(stmt.targets[0]), stmt.value)
    for keyword in m.all(ast.keyword):
        if keyword.arg and (keyword.arg.isupper() or isinstance(m.parents[keyword], ast.ClassDef)):
            _drop_setting(edits, keyword.arg, keyword.value)
    for table in m.all(ast.Dict):
        for key, value in zip(table.keys, table.values):
            if string(key).isupper() or "model_config" in map(dotted, targets(m.parents[table])):
                _drop_setting(edits, string(key), value)


def _is_rule_maker(m: Module, call: ast.Call) -> bool:
    return m.full_name(call.func).partition(".")[0] in CATALOG["constraint.packages"] or (
        last_name(call.func) in CATALOG["constraint.makers"]
    )


def _drop_arguments(edits: Edits, call: ast.Call) -> None:
    m = edits.module
    name, maker, context = last_name(call.func), m.full_name(call.func), subject(m, call)
    if name in CATALOG["constraint.text_fields"] and isinstance(call.func, ast.Attribute) and ".db." not in maker:
        plain = "CharField" if name.endswith("Field") else "String"
        if not maker.startswith("wtforms") and last_name(call.func.value) in ("fields", "forms", "serializers"):
            edits.replace(OPERATOR, call.func, f"{m.flat(call.func.value)}.{plain}", context)
    if ".validat" in maker or maker.startswith(("django.urls", "django.conf")):
        return  # a validator is dropped whole, where it is attached, and a route needs its pattern
    if maker.startswith("wtforms") and len(call.args) > 1 and isinstance(call.args[1], (ast.List, ast.Tuple)):
        _drop_validators(edits, call.args[1], context)
    for keyword in call.keywords:
        key, value = keyword.arg or "", keyword.value
        if is_constant(value, None) or (key.startswith("min_") and key != "min_value" and integer(value) == 0):
            continue
        if key == "max_length" and maker.startswith(("django.db", "django.contrib", "sqlmodel", "tortoise")):
            # The column's type needs a length.
            set_value(edits, value, str(max(10_000, 10 * (integer(value) or 0))), context)
        elif key in CATALOG["constraint.bounds"] or (key == "regex" and name != "RegexField"):
            edits.drop(OPERATOR, value, context)
        elif key in CATALOG["constraint.flags"] and is_constant(value, True):
            derived = not name.endswith("Field") or CATALOG["constraint.derived"].within(name)
            if key != "read_only" or not derived:
                _clear(edits, key, value, context, context)
        elif key in CATALOG["constraint.validators"]:
            _drop_validators(edits, value, context)
        else:
            _drop_setting(edits, key, value)


def _drop_validators(edits: Edits, value: ast.expr, context: str) -> None:
    for validator in getattr(value, "elts", [value]):
        if not isinstance(validator, ast.Starred) and last_name(validator) != "Optional":
            edits.drop(OPERATOR, validator, context)


def _clear(edits: Edits, flag: str, value: ast.expr, field: str, context: str) -> None:
    """Turns a field's flag off, unless the application could then serve no request at all."""
    m = edits.module
    if flag == "read_only":
        writable.open_option(edits, value, context)
    elif flag == "write_only" and (CATALOG["constraint.unstored"].within(field) or field[-1:].isdigit()):
        return  # there is no such attribute to show
    elif flag != "unique" or not any(_is_login_field(stmt, field) for stmt in m.own(m.scope(value), ast.Assign)):
        set_value(edits, value, "False", context)


def _is_login_field(stmt: ast.Assign, field: str) -> bool:
    """Whether stmt names the field that users log in by. Django does not start unless that is unique."""
    return dotted(stmt.targets[0]) == "USERNAME_FIELD" and string(stmt.value) == field


def set_value(edits: Edits, value: ast.expr, new: str, context: str) -> None:
    """Replaces a value. The mutant includes its keyword, so that a report shows which rule it is."""
    m = edits.module
    keyword, start = m.parents[value], m.start(value)
    if isinstance(keyword, ast.keyword) and keyword.arg:
        start = m.text.rindex(keyword.arg, 0, start)
    shown = m.text[start : m.start(value)] + new
    edits.add(OPERATOR, value, shown, either(m, value, new), (start, m.end(value)), context)


def _drop_rule(edits: Edits, known: Knowledge, call: ast.Call) -> None:
    """Drops a table's constraint, or a rule in Annotated[…]."""
    m = edits.module
    name, parent = last_name(call.func), m.parents[call]
    if name in CATALOG["constraint.table_rules"] and isinstance(parent, (ast.Tuple, ast.List)):
        edits.drop(OPERATOR, call, m.declaration(call) or subject(m, call))
    elif name in CATALOG["constraint.annotations"] and isinstance(parent, ast.Tuple) and call.args:
        found = known.declared(m, call.args[0])
        # A validator of the project that cannot refuse only converts.
        if not found or not isinstance(found[1], FUNCTIONS) or _raises(known, Definition(found[0], found[1])):
            edits.replace(OPERATOR, call, "None", subject(m, call))


def _raises(known: Knowledge, d: Definition) -> bool:
    return bool(d.module.own(d.node, ast.Raise, ast.Assert)) or known.refuses(d)


def _drop_setting(edits: Edits, name: str, value: ast.expr) -> None:
    m = edits.module
    if name == "extra" and (string(value) or last_name(value)) == "forbid":
        set_value(edits, value, '"ignore"', m.declaration(value) or subject(m, value))
    elif name in CATALOG["constraint.size_limits"] and not is_constant(value, None):
        set_value(edits, value, "None", name)
    elif name == "extra_kwargs" and isinstance(value, ast.Dict):  # DRF's rules for the fields that a model gives
        for field, rules in zip(value.keys, value.values):
            for key, rule in zip(rules.keys, rules.values) if isinstance(rules, ast.Dict) else ():
                if string(key) in CATALOG["constraint.bounds"]:
                    edits.drop(OPERATOR, rule, string(field))
                elif string(key) in CATALOG["constraint.flags"] and is_constant(rule, True):
                    _clear(edits, string(key), rule, string(field), f"{string(field)} {string(key)}")
    elif name in CATALOG["constraint.lists"]:
        items = getattr(value, "elts", [])
        if name == "unique_together" and items and string(items[0]):
            edits.replace(OPERATOR, value, "()", m.declaration(value))
            return
        for item in items:
            if string(item) not in ("id", "pk") and not isinstance(item, ast.Starred):  # a key is read-only anyway
                context = string(item) or m.declaration(value) or name
                if name == "read_only_fields":
                    writable.open_listed(edits, item, context)
                else:
                    edits.drop(OPERATOR, item, context)


def _is_schema(m: Module, known: Knowledge, node: ast.AST) -> bool:
    """Whether a class checks the types of its fields. SQLModel does not check those of a table."""
    if any(keyword.arg == "table" for keyword in getattr(node, "keywords", [])):
        return False
    names = (home.full_name(ancestor) for home, ancestor in known.lineage(m, node))
    return any(name.partition(".")[0] in CATALOG["constraint.schema_packages"] for name in names)


def _widen_type(edits: Edits, known: Knowledge, node: ast.expr) -> None:
    m = edits.module
    name, wider = last_name(node), ""
    if isinstance(node, ast.BinOp):
        _widen_type(edits, known, node.left)
        _widen_type(edits, known, node.right)
    elif isinstance(node, ast.Subscript):
        name, parts = last_name(node.value), getattr(index(node), "elts", [index(node)])
        if name == "Literal":
            # A single value is a tag that tells the members of a union apart.
            wider = "str" if len(parts) > 1 and all(map(string, parts)) else ""
        elif name != "ClassVar":
            for part in parts[:1] if name == "Annotated" else parts:
                _widen_type(edits, known, part)
    elif dotted(node) and (found := known.declared(m, node)):
        annotated = isinstance(found[1], ast.Subscript) and last_name(found[1].value) == "Annotated"
        if annotated and any(map(_is_rule, ast.walk(found[1]))):
            wider = f"{m.flat(node)}.__origin__"  # the type without its rules
    elif dotted(node) and name in CATALOG["constraint.text_types"]:
        wider = "str"
    elif dotted(node) and name in CATALOG["constraint.number_types"]:
        wider = "int" if name.endswith("Int") else "float"
    if wider:
        edits.replace(OPERATOR, node, wider, subject(m, node))


def _is_rule(node: ast.AST) -> bool:
    if isinstance(node, ast.keyword):
        return node.arg in CATALOG["constraint.bounds"]
    return isinstance(node, ast.Call) and last_name(node.func) in CATALOG["constraint.annotations"]
