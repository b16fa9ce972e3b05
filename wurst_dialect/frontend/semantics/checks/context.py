"""The state of checking one body: locals, closures, errors, and the conversions between types."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

from wurst_dialect.diagnostics import Diagnostic, Pos
from wurst_dialect.frontend.semantics import tree
from wurst_dialect.frontend.semantics.checks.state import Checking
from wurst_dialect.frontend.semantics.messages import Note
from wurst_dialect.frontend.semantics.relations import (
    UnionType,
    common_supertype,
    fits,
    is_erased,
    is_int,
    is_number,
)
from wurst_dialect.frontend.semantics.scopes import Scope
from wurst_dialect.frontend.semantics.symbols import Local, Symbol
from wurst_dialect.frontend.semantics.types import (
    BOOL,
    CODE,
    ERROR,
    INT,
    INT_LITERAL,
    NO_BINDINGS,
    NULL,
    REAL,
    STRING,
    VOID,
    ArrayType,
    ClassType,
    EnumType,
    Type,
    TypeParam,
    VarargType,
    is_index,
)
from wurst_dialect.frontend.syntax import ast

_Rule = TypeVar("_Rule", bound=Callable[..., object])

# The rules for expressions and statements call each other from many modules, so they meet in these tables.
_EXPRESSIONS: dict[type[ast.Node], Callable[[Context, Any, Type | None], tree.Expr]] = {}
_STATEMENTS: dict[type[ast.Node], Callable[[Context, Any, list[tree.Stmt]], bool]] = {}


def checks(kind: type[ast.Expr] | type[ast.Stmt]) -> Callable[[_Rule], _Rule]:
    """Registers the rule for a kind of node.

    That of an expression takes the type that its place wants, if known, and returns the typed expression.
    That of a statement appends to a list, and returns whether control can reach what follows.
    """

    def register(rule: _Rule) -> _Rule:
        table: dict[type[ast.Node], Any] = _EXPRESSIONS if issubclass(kind, ast.Expr) else _STATEMENTS
        table[kind] = rule
        return rule

    return register


class Loop:
    def __init__(self, on_return: tree.Stmt | None = None, is_vararg: bool = False) -> None:
        self.on_return = on_return
        """Closes the iterator."""
        self.is_vararg = is_vararg
        self.has_break = False


class BodyState:
    """A function body, or the body of a closure inside it."""

    def __init__(self, returns: Type | None, *, may_return: bool = True) -> None:
        self.returns = returns
        """None while a closure's result is being inferred."""
        self.may_return = may_return
        self.loops: list[Loop] = []
        self.in_block_expr = False
        self.closure: Local | None = None
        """`it`."""
        self.captures: dict[Local, Pos] = {}
        self.closure_returns: list[tree.Return] = []


class Alias(NamedTuple):
    """A name that stands for an expression, which is made anew at each use."""

    expand: Callable[[Pos], tree.Expr]


class Upcoming(NamedTuple):
    """A local is in scope in all its block. This stands in for it until its declaration is reached."""

    node: ast.LocalVar
    block: list[tree.Stmt]
    depth: int


class Context:
    def __init__(
        self,
        program: Checking,
        symbol: Symbol,
        this: Local | None,
        template_params: Sequence[TypeParam],
        body_state: BodyState,
    ) -> None:
        self.symbol = symbol
        self.scope: Scope = symbol.scope
        self.program = program
        self.this = this
        self.template_params = template_params
        decl = symbol.decl
        self.in_jass = decl.is_jass if isinstance(decl, ast.FunctionDecl) else self.scope.package.decl is None
        self.is_library = self.scope.is_library(symbol.pos)
        self.errors: list[Diagnostic] = []
        self.locals: dict[str, Local | Alias | Upcoming] = {}
        self.body_states = [body_state]
        self.discarded: ast.Expr | None = None
        """The expression of the statement at hand, whose value nobody needs."""
        self.indexed: ast.Expr | None = None
        """What stands before the `[` at hand."""
        self.needs_flow_analysis = False
        self.has_endless_loop = False
        self.variables: list[Local] = []
        """Those of `let`, `var` and the like, but not those of loops."""
        self.counters: set[Local] = set()
        self.assigns_locals = False
        self.has_deferred_code = False
        self.only_written: tuple[Pos, ...] = ()
        """The names in the assignment at hand that make no use of their variable."""
        self.overload_choices: dict[Pos, Symbol] = {}
        self.stored_forms: dict[tree.Expr, tree.Expr] = {}
        """For each result of `from_index`, the int that it was made from."""

    def expr(self, node: ast.Expr, wanted: Type | None = None) -> tree.Expr:
        return _EXPRESSIONS[type(node)](self, node, wanted)

    def statement(self, node: ast.Stmt, out: list[tree.Stmt]) -> bool:
        return _STATEMENTS[type(node)](self, node, out)

    def error(self, pos: Pos, message: str, *notes: Note) -> tree.Expr:
        self.errors.append(Diagnostic.at(pos, message, *notes))
        return invalid(pos)

    def warning(self, name: str, pos: Pos, message: str, *notes: Note) -> None:
        if not self.is_library:
            self.program.messages.warning(name, pos, message, *notes)

    def note_use(self, symbol: Symbol, pos: Pos) -> None:
        self.scope.namespace.note_use(symbol.scope.namespace)
        if pos not in self.only_written:
            self.program.uses.add(symbol.decl)
        if self.in_jass and pos[0].name.endswith(".j") and symbol.pos[0].name.endswith(".wurst"):
            self.error(pos, f"a Jass file cannot use `{symbol.name}`, which a Wurst file declares")
        if symbol.modifiers.annotations and (annotation := symbol.modifiers.annotation("deprecated")):
            advice = (f"note: {arg.value}" for arg in annotation.args if isinstance(arg, ast.StringLiteral))
            self.warning("deprecated", pos, f"`{symbol.name}` is deprecated", *advice)

    # Locals

    def new_local(self, name: str, pos: Pos, type_: Type) -> Local:
        local = Local(name, pos, type_)
        local.depth = len(self.body_states) - 1
        return local

    def use(self, local: Local, pos: Pos) -> tree.LocalRef:
        local.is_read = True
        if local.depth + 1 < len(self.body_states):
            if isinstance(local.type, ArrayType | VarargType):
                kind = "local array" if isinstance(local.type, ArrayType) else "vararg parameter"
                self.error(pos, f"a closure cannot capture the {kind} `{local.name}`")
            for body_state in self.body_states[local.depth + 1 :]:
                body_state.captures.setdefault(local, pos)
        return tree.LocalRef(pos, local.type, local)

    def evaluate_once(self, value: tree.Expr, name: str, out: list[tree.Stmt]) -> tree.Expr:
        """An expression that can be repeated at will, and has the value that `value` has after `out`."""
        if isinstance(value, tree.Constant):
            return value
        if isinstance(value, tree.LocalRef) and (
            value.local.is_constant or value.local.role in ("this", "temporary")
        ):
            return value
        value = self.settle(value)
        local = self.new_local(name, value.pos, INT if value.type is INT_LITERAL else value.type)
        out.append(tree.Declare(value.pos, local, value))
        return tree.LocalRef(value.pos, local.type, local)

    # Conversions

    def expr_or_enum_member(self, node: ast.Expr, wanted: Type) -> tree.Expr:
        """Right of an operator, an `=` or a `case`, an enum's member needs no qualifier."""
        if isinstance(wanted, EnumType) and isinstance(node, ast.Name) and node.name in wanted.members:
            return tree.Constant(node.pos, wanted, wanted.members[node.name])
        return self.expr(node, wanted)

    def expect(self, node: ast.Expr, wanted: Type, place: str) -> tree.Expr:
        return self.coerce(self.expr(node, wanted), wanted, place)

    def coerce(self, value: tree.Expr, wanted: Type, place: str) -> tree.Expr:
        """`place` completes "expected `int` ...". Null stands for the default of any type parameter."""
        if value.type is wanted:
            return value
        if fits(value.type, wanted, self.in_jass) or (value.type is NULL and isinstance(wanted, TypeParam)):
            return convert(value, wanted)
        return self.mismatch(value, wanted, place)

    def mismatch(self, value: tree.Expr, wanted: Type, place: str, *notes: Note) -> tree.Expr:
        found = "no value" if value.type is VOID else f"`{value.type}`"
        return self.error(
            value.pos, f"expected `{wanted}` {place}, found {found}", *_advice(value, wanted), *notes
        )

    def settle(self, value: tree.Expr) -> tree.Expr:
        """Gives a value a type that a variable can have, where its place asks for none."""
        type_ = value.type
        if isinstance(type_, UnionType):
            if common := common_supertype(type_):
                return convert(value, common)
            first, second = type_.options
            return self.error(value.pos, f"the branches have the unrelated types `{first}` and `{second}`")
        if type_ is VOID:
            return self.error(value.pos, "this expression has no value")
        if isinstance(type_, ArrayType):
            return self.error(value.pos, "an array is not a value", "help: pick an element with `[index]`")
        if isinstance(type_, VarargType):
            return self.error(value.pos, "a vararg parameter can only be looped over with `for ... in`")
        return value

    def discard(self, node: ast.Expr) -> tree.Stmt:
        self.discarded = node
        return self.drop(self.expr(node))

    def drop(self, value: tree.Expr) -> tree.Stmt:
        if isinstance(value, tree.Conditional) and isinstance(value.type, UnionType):
            arm = (value.condition, [self.drop(value.if_true)])
            return tree.If(value.pos, [arm], [self.drop(value.if_false)])
        return tree.Evaluate(value.pos, value if value.type is VOID else self.settle(value))

    def to_index(self, value: tree.Expr, type_: Type) -> tree.Expr:
        """The int that old generics store for a value of `type_`."""
        stored = self.stored_forms.get(value)
        if stored is not None and value.type is type_:
            return stored
        if type_ is INT or is_erased(type_):
            return value
        if is_index(type_):
            return tree.Cast(value.pos, INT, value)
        conversion = self.program.generics.conversion(type_, self.scope, value.pos)
        if conversion is None:
            return value
        return tree.Call(value.pos, INT, conversion.to_index, [value], NO_BINDINGS, is_conversion=True)

    def from_index(self, stored: tree.Expr, type_: Type) -> tree.Expr:
        """The value of `type_` behind a new node whose declared type is an old type parameter."""
        if type_ is INT or type_ is ERROR or is_erased(type_):
            stored.type = type_
            return stored
        stored.type = INT
        if is_index(type_):
            value = tree.Cast(stored.pos, type_, stored)
        elif conversion := self.program.generics.conversion(type_, self.scope, stored.pos):
            value = tree.Call(
                stored.pos, type_, conversion.from_index, [stored], NO_BINDINGS, is_conversion=True
            )
        else:
            return invalid(stored.pos)
        self.stored_forms[value] = stored
        return value


def invalid(pos: Pos) -> tree.Expr:
    return tree.Constant(pos, ERROR, None)


def convert(value: tree.Expr, wanted: Type) -> tree.Expr:
    """Makes explicit what `fits` allows."""
    type_ = value.type
    if type_ is wanted or type_ is ERROR or (wanted is INT and type_ is INT_LITERAL):
        return value
    if isinstance(value, tree.Conditional):
        branches = convert(value.if_true, wanted), convert(value.if_false, wanted)
        return tree.Conditional(value.pos, wanted, value.condition, *branches)
    if type_ is NULL:
        null = tree.Constant(value.pos, wanted, None)
        if isinstance(value, tree.Constant):
            return null
        return tree.Block(value.pos, wanted, [tree.Evaluate(value.pos, value)], null)
    if wanted is REAL and is_int(type_):
        if isinstance(value, tree.Constant) and isinstance(value.value, int):
            return tree.Constant(value.pos, REAL, float(value.value))
        return tree.Cast(value.pos, REAL, value)
    return value


def _advice(value: tree.Expr, wanted: Type) -> list[str]:
    found = value.type
    if found is INT and wanted is REAL:
        return ["help: only a literal turns into a real by itself; convert with `.toReal()`"]
    if found is REAL and wanted is INT:
        if isinstance(value, tree.Binary) and value.op in ("/", "%"):
            return [f"help: `{value.op}` gives a real; for ints, use `{'div' if value.op == '/' else 'mod'}`"]
        return ["help: convert with `.toInt()` or `.round()`"]
    if is_number(found) and wanted is STRING:
        return ["help: convert with `.toString()`"]
    if wanted is BOOL and (found.is_nullable or is_number(found)):
        return [f"help: compare it, as in `!= {'null' if found.is_nullable else 0}`"]
    if (
        wanted is INT
        and isinstance(value, tree.Constant)
        and re.fullmatch(r"\w{4}", text := str(value.value))
    ):
        return [f"help: an object id takes single quotes: `'{text}'`"] if found is STRING else []
    if found is CODE and isinstance(wanted, ClassType):
        return ["help: pass a closure, as in `() -> f()`"]
    if isinstance(found, ClassType) and isinstance(wanted, ClassType) and found.cls is wanted.cls:
        return ["note: the type arguments must be written out, and be the same"]
    if isinstance(found, ClassType) and isinstance(wanted, ClassType) and fits(wanted, found):
        return [f"help: if the object is known to be one, write `castTo {wanted}`"]
    return []
