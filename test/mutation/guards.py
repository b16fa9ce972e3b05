"""Finds the guards of a source file by their syntax alone. docs/trust.md states the rule."""

import ast
import re
from collections.abc import Iterator
from typing import NamedTuple

_ASSUMES_THE_WORST = re.compile(r"_?(WHOLE|ANYTHING|EVERYTHING|UNKNOWN|VARYING|ANY)\w*")
_EDITS = re.compile(
    r"done|erase\w*|replace\w*|move\w*|dissolve|unroll|set_operands?|drop_\w+|exit_like|splice\w*|insert\w*"
)
_FORGETS = re.compile(r"_?(pop|clear|discard|(forget|kill|escape|invalidate)\w*)")


class Guard(NamedTuple):
    condition: ast.expr
    forced: bool
    """The value that the condition always has once the guard is removed."""
    function: str


def guards_of(tree: ast.Module) -> list[Guard]:
    found = dict.fromkeys(_within(tree, None))
    return sorted(found, key=lambda guard: (guard.condition.lineno, guard.condition.col_offset))


def _within(node: ast.AST, function: ast.FunctionDef | None) -> Iterator[Guard]:
    for condition, forced in _conditions(node, function) if function else ():
        for operand, value in _operands(condition, forced):
            yield Guard(operand, value, function.name)
    for child in ast.iter_child_nodes(node):
        yield from _within(child, node if isinstance(node, ast.FunctionDef) else function)


def _conditions(node: ast.AST, function: ast.FunctionDef) -> Iterator[tuple[ast.expr, bool]]:
    """Those of this one node that can hold a pass back, each with the value that lets it go on."""
    gives = ast.unparse(function.returns) if function.returns else ""
    match node:
        case ast.If(test, body, otherwise):
            if _gives_up(body, gives) or _calls(body, _FORGETS) or isinstance(body[0], ast.Delete):
                yield test, False
            elif _gives_up(otherwise, gives) or (not otherwise and _goes_ahead(test, body, gives)):
                yield test, True
            # It may be a test for safety, or one for danger.
            if gives == "bool" and [ast.unparse(statement) for statement in body] == ["return True"]:
                yield test, False
        case ast.IfExp(test, first, second) if _is_refusal(first, gives) != _is_refusal(second, gives):
            yield test, _is_refusal(second, gives)
        case ast.Return(ast.expr() as value) if gives == "bool":
            yield from _deciding(value)
        case ast.Assign(value=value) if _is_test(value):
            yield from _deciding(value)
        case ast.AugAssign(op=ast.BitAnd(), value=value) if _is_test(value):
            yield value, True
        case ast.comprehension(ifs=[ast.BoolOp() as test]):
            yield test, True


def _deciding(answer: ast.expr) -> Iterator[tuple[ast.expr, bool]]:
    """A predicate can lose each operand of its outermost `and` or `or`."""
    match answer:
        case ast.BoolOp(operator):
            yield answer, isinstance(operator, ast.And)
        case ast.UnaryOp(ast.Not(), inner) | ast.Call(ast.Name("any" | "all"), [ast.GeneratorExp(inner)]):
            yield from _deciding(inner)
        case ast.IfExp(_, first, second):
            yield from (*_deciding(first), *_deciding(second))


def _operands(condition: ast.expr, forced: bool) -> list[tuple[ast.expr, bool]]:
    """The smallest changes that give the condition this value more often."""
    found = []
    match condition:
        case ast.UnaryOp(ast.Not(), inner):
            found = _operands(inner, not forced)
        case ast.Call(ast.Name("any" | "all"), [ast.GeneratorExp(inner)]):
            found = _operands(inner, forced)
        case ast.BoolOp(operator, values):
            each = [_operands(value, forced) for value in values if not _only_shields(value, values)]
            if forced and isinstance(operator, ast.And) and _picks_a_kind(values[0]):
                del each[0]
            # In `a and b`, forcing either to be false is one and the same change.
            are_separate = isinstance(operator, ast.And) == forced
            found = [part for parts in each if are_separate or len(parts) > 1 for part in parts]
            if are_separate:
                return found
    return found if len(found) > 1 else [(condition, forced)]


def _only_shields(operand: ast.expr, operands: list[ast.expr]) -> bool:
    """As in `op is None or op.regions`. It decides nothing: without it Python fails, or pyright does."""
    match operand:
        case ast.Compare(
            ast.Name(name) | ast.NamedExpr(ast.Name(name)), [ast.Is() | ast.IsNot()], [ast.Constant(None)]
        ):
            later = operands[operands.index(operand) + 1 :]
            return any(isinstance(n, ast.Name) and n.id == name for other in later for n in ast.walk(other))
    return False


def _gives_up(body: list[ast.stmt], gives: str) -> bool:
    match body:
        case [ast.Expr(ast.Call(ast.Attribute(attr="missed"))), *rest] if rest:
            return _gives_up(rest, gives)
        case [*_, ast.Return(ast.JoinedStr() as reason)]:
            return _is_refusal(reason, gives)
        case [ast.Return(value)]:
            return value is None or _is_refusal(value, gives)
        case [ast.Continue() | ast.Break() | ast.Raise()]:
            return True
    return False


def _is_refusal(value: ast.expr, gives: str) -> bool:
    """Nothing, the worst case of an analysis, or in a function that gives an obstacle, its reason."""
    match value:
        case ast.Constant(str()) | ast.JoinedStr():
            return gives == "str | None"
        case ast.Constant(None | False) | ast.List([]) | ast.Tuple([]) | ast.Dict([]):
            return gives != "str | None"
        case ast.Name(name):
            return bool(_ASSUMES_THE_WORST.fullmatch(name))
    return False


def _goes_ahead(test: ast.expr, body: list[ast.stmt], gives: str) -> bool:
    """It has several conditions, edits the IR, or gives a result where the function may also refuse."""
    if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And):
        return True
    if _picks_a_kind(test):
        return False
    may_refuse = gives == "bool" or gives.strip("'").endswith("| None")
    last = body[-1]
    return (
        _calls(body, _EDITS)
        or (may_refuse and isinstance(last, ast.Return))
        or ast.unparse(last).removeprefix("self.") == "changed = True"
    )


def _picks_a_kind(test: ast.expr) -> bool:
    """It chooses the code for one kind of op. So easy a crash would flatter the figure."""
    match test:
        case ast.Compare(ast.Call(ast.Name("type")) | ast.Name("kind"), [ast.Is() | ast.In()]):
            return True
        case ast.Call(ast.Name("isinstance")):
            return True
    return False


def _calls(body: list[ast.stmt], names: re.Pattern[str]) -> bool:
    for statement in body:
        match statement:
            case ast.Expr(ast.Call(ast.Name(name) | ast.Attribute(attr=name))) if names.fullmatch(name):
                return True
    return False


def _is_test(value: ast.expr) -> bool:
    """Not an `or` that picks a value."""
    if isinstance(value, ast.BoolOp):
        return isinstance(value.op, ast.And) or any(map(_is_test, value.values))
    return isinstance(value, ast.Compare) or (
        isinstance(value, ast.UnaryOp) and isinstance(value.op, ast.Not)
    )
