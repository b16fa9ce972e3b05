"""The syntax tree of Wurst and Jass.

Nodes compare and hash by identity and never change after parsing, so later stages keep their facts in
dictionaries, and one module's or generic's tree serves all its instances. `pos` is where a caret helps most:
the name of a declaration, call or member, the operator of an operation, the keyword of a statement.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeVar, cast, dataclass_transform

from wurst_dialect.diagnostics import Pos, SourceFile

_Class = TypeVar("_Class")


@dataclass_transform(eq_default=False)
def node(cls: type[_Class]) -> type[_Class]:
    # Generating a `__repr__` and a docstring for each class would double this module's import time.
    cls.__doc__ = cls.__doc__ or cls.__name__
    return dataclass(slots=True, eq=False, repr=False)(cls)


@node
class Node:
    pos: Pos

    def __repr__(self) -> str:
        names: tuple[str, ...] = getattr(self, "__match_args__", ())
        shown = (repr(getattr(self, name.lstrip("_"))) for name in names[1:] if name != "is_passive")
        return f"{type(self).__name__}({', '.join(shown)})"


def walk(root: object) -> Iterator[Node]:
    """The nodes in a node or a list of them, each before its children. It enters no `Body`."""
    pending = [root]
    while pending:
        item = pending.pop()
        if isinstance(item, Node):
            yield item
            names: tuple[str, ...] = getattr(item, "__match_args__", ())
            pending += [getattr(item, name) for name in names[:0:-1]]
        elif isinstance(item, list | tuple):
            pending += reversed(cast("Sequence[object]", item))


# Types


@node
class TypeExpr(Node):
    pass


@node
class NamedType(TypeExpr):
    """`name<args>`, or `scope.name<args>`."""

    name: str
    args: Sequence[TypeExpr] = ()
    scope: TypeExpr | None = None


@node
class ThisType(TypeExpr):
    """`thistype`, or `scope.thistype`."""

    scope: TypeExpr | None = None


@node
class ArrayType(TypeExpr):
    """`element array`, or `element array[size]`."""

    element: TypeExpr
    size: Expr | None = None


# Expressions. Parentheses leave no node.


@node
class Expr(Node):
    pass


@node
class IntLiteral(Expr):
    """Decimal, hex, octal or `'hfoo'`, with a minus before it if any; already wrapped to 32 bits."""

    value: int


@node
class RealLiteral(Expr):
    value: float


@node
class StringLiteral(Expr):
    """The text with its escapes resolved."""

    value: str


@node
class BoolLiteral(Expr):
    value: bool


@node
class NullLiteral(Expr):
    pass


@node
class This(Expr):
    pass


@node
class Super(Expr):
    pass


@node
class Name(Expr):
    """A variable (`it` too), or a class, enum, module or package before a dot."""

    name: str


@node
class TypeReceiver(Expr):
    """`Box<int>` in `Box<int>.make()`."""

    type: NamedType


@node
class Member(Expr):
    """`receiver.name`. `dots` is `.`, `..` or `?.`."""

    receiver: Expr
    name: str
    dots: str = "."


@node
class Index(Expr):
    """`target[index]`: an array element, or a call of `op_index` or `op_indexAssign`."""

    target: Name | Member
    index: Expr


@node
class Call(Expr):
    """`name<type_args>(args)`, with `compiletime(x)` among them. A trailing closure is the last argument."""

    name: str
    type_args: Sequence[TypeExpr]
    args: list[Expr]


@node
class MethodCall(Expr):
    """`receiver.name<type_args>(args)`. `dots` is `.`, `..` (yields the receiver) or `?.`."""

    receiver: Expr
    name: str
    type_args: Sequence[TypeExpr]
    args: list[Expr]
    dots: str = "."


@node
class New(Expr):
    name: str
    type_args: Sequence[TypeExpr]
    args: list[Expr]


@node
class Destroy(Expr):
    operand: Expr


@node
class Unary(Expr):
    """`op` is `-` or `not`."""

    op: str
    operand: Expr


@node
class Binary(Expr):
    """`op` is one of `+ - * / % div mod < <= > >= == != and or`, or `jass%`, the truncating int remainder.

    Chains lean left and can be thousands long: walk `left` with a loop.
    """

    op: str
    left: Expr
    right: Expr


@node
class Conditional(Expr):
    condition: Expr
    if_true: Expr
    if_false: Expr


@node
class Cast(Expr):
    operand: Expr
    type: TypeExpr


@node
class InstanceOf(Expr):
    operand: Expr
    type: TypeExpr


@node
class FunctionRef(Expr):
    """`function name`, or `function scope.name`."""

    name: str
    scope: str | None = None


@node
class Closure(Expr):
    """`(params) -> body`. An indented body, `begin ... end` and `skip` are all a `BlockExpr`."""

    params: list[Param]
    body: Expr


@node
class BlockExpr(Expr):
    """`begin ... end`. Its value is that of a final `return`."""

    body: list[Stmt]


@node
class ArrayLiteral(Expr):
    """`[a, b]`, only as the initial value of a variable."""

    items: list[Expr]


# Statements


@node
class Stmt(Node):
    pass


@node
class LocalVar(Stmt):
    """`let` (constant), `var`, `Type name`, a Jass `local`, or the variable of a `for`."""

    name: str
    type: TypeExpr | None
    value: Expr | None
    constant: bool = False


@node
class Assign(Stmt):
    """`target = value`, or with `op` `target op= value`. `x++` is `x += 1`."""

    target: Name | Member | Index
    value: Expr
    op: str | None = None


@node
class ExprStmt(Stmt):
    expr: Expr


@node
class If(Stmt):
    """A whole `if`, `else if`, ..., `else` chain, flat."""

    arms: list[tuple[Expr, list[Stmt]]]
    otherwise: list[Stmt] | None


@node
class SwitchCase(Node):
    values: list[Expr]
    body: list[Stmt]


@node
class Switch(Stmt):
    subject: Expr
    cases: list[SwitchCase]
    default: list[Stmt] | None


@node
class While(Stmt):
    condition: Expr
    body: list[Stmt]


@node
class Loop(Stmt):
    """A Jass `loop`. Its `exitwhen c` is parsed as `if c` with a `break`."""

    body: list[Stmt]


@node
class ForRange(Stmt):
    """`for variable = start to|downto stop step step`. The variable has no `value`."""

    variable: LocalVar
    start: Expr
    stop: Expr
    step: Expr | None
    downward: bool
    body: list[Stmt]


@node
class ForEach(Stmt):
    """`for variable in|from source`."""

    variable: LocalVar
    style: Literal["in", "from"]
    source: Expr
    body: list[Stmt]


@node
class Return(Stmt):
    value: Expr | None


@node
class Break(Stmt):
    pass


@node
class Continue(Stmt):
    pass


@node
class Skip(Stmt):
    pass


# Declarations


@node
class Annotation(Node):
    """`@name(args)`. The name is as written, without the `@`."""

    name: str
    args: Sequence[Expr] = ()


@node
class Modifiers:
    """`words` are among public, private, protected, readonly, static, override, abstract and constant."""

    words: tuple[str, ...] = ()
    annotations: tuple[Annotation, ...] = ()

    def __repr__(self) -> str:
        return repr([*self.words, *self.annotations])

    def annotation(self, lower_case_name: str) -> Annotation | None:
        """Annotations ignore case: `@Test` is `@test`."""
        for annotation in self.annotations:
            if annotation.name.lower() == lower_case_name:
                return annotation
        return None


NO_MODIFIERS = Modifiers()


@node
class Body:
    """The statements of a function. Those of a dependency are parsed on first use, which can raise."""

    _statements: list[Stmt] | Callable[[], list[Stmt]]
    is_empty: bool
    mentions_compiletime: bool = False
    """Whether it may hold a `compiletime(...)`, which runs even if the body is never reached."""
    between: tuple[int, int] | None = None
    """The offsets of the tokens before and after it, unless it is parsed on first use."""

    def __repr__(self) -> str:
        return repr(self.statements)

    @property
    def statements(self) -> list[Stmt]:
        if callable(self._statements):
            self._statements = self._statements()
        return self._statements


@node
class Param(Node):
    """Only the parameter of a closure may lack a type."""

    name: str
    type: TypeExpr | None
    vararg: bool = False


@node
class TypeParam(Node):
    """`bounds` is None for `<T>`, empty for `<T:>`, and lists the type classes of `<T: A and B>`."""

    name: str
    bounds: Sequence[TypeExpr] | None


@node
class Decl(Node):
    modifiers: Modifiers
    name: str


@node
class VarDecl(Decl):
    """A global or a field. `constant` is true for `let` and `constant`."""

    type: TypeExpr | None
    value: Expr | None
    constant: bool


@node
class FunctionDecl(Decl):
    """A function, a method, an extension function (it has a `receiver`), or a native (it has no `body`).

    An abstract or interface method has an empty body.
    """

    type_params: Sequence[TypeParam]
    params: list[Param]
    returns: TypeExpr | None
    body: Body | None
    receiver: TypeExpr | None = None
    is_jass: bool = False


@node
class ConstructorDecl(Decl):
    """Named `construct`. A leading `super(args)` or `this(args)` is the body's first statement: an
    `ExprStmt` of a `Call` named `super` or `this`."""

    params: list[Param]
    body: Body


@node
class OnDestroyDecl(Decl):
    """Named `ondestroy`."""

    body: Body


@node
class InitDecl(Decl):
    """Named `init`."""

    body: Body


@node
class ModuleUse(Decl):
    """`use name<type_args>`."""

    type_args: Sequence[TypeExpr]


class ConstantTable(NamedTuple):
    """A library's class of nothing but literal constants. It can have thousands, so each is parsed alone."""

    names: Collection[str]
    parse: Callable[[str], list[Decl]]


@node
class ClassDecl(Decl):
    """A class, interface or module. What an interface extends is in `implements`."""

    kind: Literal["class", "interface", "module"]
    type_params: Sequence[TypeParam]
    extends: TypeExpr | None
    implements: Sequence[TypeExpr]
    _members: list[Decl] | ConstantTable | Callable[[], list[Decl] | ConstantTable]
    is_passive: bool = False
    """Whether it is known to have no static, annotated or compile-time member. Such a class of a library
    matters only where it is used, and its members are parsed then."""

    def _parsed(self) -> list[Decl] | ConstantTable:
        if callable(self._members):
            self._members = self._members()
        return self._members

    @property
    def members(self) -> list[Decl]:
        """Empty for a table of constants."""
        return parsed if isinstance(parsed := self._parsed(), list) else []

    @property
    def table(self) -> ConstantTable | None:
        return None if isinstance(parsed := self._parsed(), list) else parsed


@node
class InstanceDecl(Decl):
    """`implements Interface<Type>` in a package: an instance of a type class. Named after the interface."""

    interface: TypeExpr
    methods: list[FunctionDecl]


@node
class EnumMember(Node):
    name: str


@node
class EnumDecl(Decl):
    members: list[EnumMember]


@node
class TupleDecl(Decl):
    fields: list[Param]


@node
class NativeTypeDecl(Decl):
    """Wurst's `nativetype`, and Jass's `type`."""

    extends: TypeExpr | None


@node
class Import(Node):
    name: str
    public: bool = False
    initlater: bool = False


@node
class Package(Node):
    """Loading a program adds the implicit `import Wurst` to `imports`."""

    name: str
    imports: list[Import]
    decls: list[Decl]


@node
class File:
    """One source file. `jass_decls` stand outside any package and are visible everywhere.

    `is_library` marks a dependency or the Jass API, whose function bodies are checked only when reached.
    """

    source: SourceFile
    packages: list[Package]
    jass_decls: list[Decl]
    is_library: bool = False
