"""The typed tree: what the checker makes of a function body.

Every name is resolved and all sugar is gone. After `types.specialise`, an operand has exactly the type that
its place wants, or a subtype (of a class, interface or handle). Operands are evaluated in the order of their
fields. `bindings` maps at least a symbol's `template_params` to types of the function that mentions it.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from wurst_dialect.frontend.semantics.symbols import Function, Local, Variable
from wurst_dialect.frontend.semantics.types import Bindings, ClassType, Type
from wurst_dialect.frontend.syntax.ast import Node, node


@node
class Expr(Node):
    type: Type


@node
class Stmt(Node):
    pass


@node
class Constant(Expr):
    """An enum member is an int. None is the type's default: null, or zero for a numeric `<T:>`."""

    value: int | float | bool | str | None


@node
class LocalRef(Expr):
    local: Local


@node
class GlobalRef(Expr):
    """A global or a static field."""

    variable: Variable
    bindings: Bindings


@node
class FieldRef(Expr):
    """The type of `object` is a `ClassType` that has `field.owner` among its ancestors."""

    object: Expr
    field: Variable


@node
class TupleField(Expr):
    tuple: Expr
    index: int


@node
class Element(Expr):
    """The only place for an expression of an `ArrayType`."""

    array: LocalRef | GlobalRef | FieldRef
    index: Expr


@node
class MakeTuple(Expr):
    items: list[Expr]


@node
class Unary(Expr):
    """`-` or `not`."""

    op: str
    operand: Expr


CAN_FAIL = ("div", "mod", "rem")
"""The operators that raise an error for a zero on their right."""


@node
class Binary(Expr):
    """Both operands have one type, except that `==` and `!=` also compare related classes or handles.

    `+ - * < <= > >=` take ints or reals, `/ %` reals, `div mod` ints, `concat` strings, `and or` booleans,
    and `== !=` anything, tuples too. `rem` is Jass's `%` on ints, which truncates. Chains lean left and can
    be long.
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
    """From int to real, or among ints, enums, objects and type parameters, which keeps the number."""

    operand: Expr
    is_written: bool = False
    """Whether it is a `castTo` in the source."""


@node
class InstanceOf(Expr):
    operand: Expr
    target: ClassType


@node
class TypeId(Expr):
    """`x.typeId`, or `C.typeId`."""

    of: Expr | ClassType


@node
class Call(Expr):
    """`args` has `this` first, if the function has one, and the values of a vararg parameter one by one.

    A virtual call runs `CheckedProgram.implementation(class of args[0], function)`.
    """

    function: Function
    args: list[Expr]
    bindings: Bindings
    is_virtual: bool = False
    is_conversion: bool = False
    """Whether the checker added it, to take a value into or out of old generics."""


@node
class InstanceCall(Expr):
    """`T.method(args)` of a type class. `CheckedProgram.instance_method` gives the function."""

    requirement: Function
    subject: Type
    args: list[Expr]


@node
class Execute(Expr):
    """`ExecuteFunc("name")`: runs the function as a callback of its own, and drops its result."""

    function: Function


@node
class FunctionRef(Expr):
    """A `code` value: a named function, or a closure that captures nothing."""

    function: Function
    bindings: Bindings


@node
class New(Expr):
    """Evaluates `args`, allocates an object of `type` with default fields, and calls `constructor` on it.

    `wurstNewInstance<T>()` has no constructor: `CheckedProgram.default_constructor` gives it.
    """

    constructor: Function | None
    args: list[Expr]


@node
class Destroy(Expr):
    """Calls `CheckedProgram.destructor` of the object's own class, if there is one, and then frees it."""

    operand: Expr


@node
class Closure(Expr):
    """A new object of a nameless subclass of `type`, in which `function` implements `method`.

    `constructor` is that of an abstract class, to call on the new object. Then the `captures` are copied into
    it. The body of `function` names those copies by the same `Local`s; an `Assign` there changes the copy and
    lasts between calls. `function.this` is the closure itself, and its type parameters are those around it.
    """

    method: Function
    function: Function
    captures: list[Local]
    constructor: Function | None


@node
class Block(Expr):
    """Statements, which never jump out of the block, and then a value. Without one, the type is VOID."""

    body: list[Stmt]
    value: Expr | None


@node
class Deferred(Expr):
    """Code without a value that is checked anew for each type that its `<T:>` `subject` stands for."""

    subject: Type
    check: Callable[[Type], Expr]


@node
class Declare(Stmt):
    """Without a value, the local starts with its default; an array starts empty."""

    local: Local
    value: Expr | None


@node
class Assign(Stmt):
    """The object and index of `target` are evaluated before `value`. A `TupleField` has a target inside."""

    target: LocalRef | GlobalRef | FieldRef | TupleField | Element
    value: Expr


@node
class Evaluate(Stmt):
    expr: Expr


@node
class If(Stmt):
    """A flat chain of `if` and `else if`; a `switch` too."""

    arms: Sequence[tuple[Expr, list[Stmt]]]
    otherwise: list[Stmt]


@node
class While(Stmt):
    """Without a condition, only a jump ends it."""

    condition: Expr | None
    body: list[Stmt]


@node
class ForRange(Stmt):
    """Until the variable passes `stop`. The bounds are evaluated once; `downward` subtracts the step.

    If `variable.is_reassigned`, the body steers the loop through it.
    """

    variable: Local
    start: Expr
    stop: Expr
    step: Expr
    downward: bool
    body: list[Stmt]


@node
class ForVararg(Stmt):
    """The only use of a vararg parameter."""

    variable: Local
    values: Local
    body: list[Stmt]


@node
class Break(Stmt):
    pass


@node
class Continue(Stmt):
    pass


@node
class Return(Stmt):
    """The end of a body with a result can be reached in Jass and after a `While` that never ends."""

    value: Expr | None


def nested_bodies(statement: Stmt) -> list[list[Stmt]]:
    if isinstance(statement, If):
        return [*(body for _, body in statement.arms), statement.otherwise]
    return [statement.body] if isinstance(statement, While | ForRange | ForVararg) else []
