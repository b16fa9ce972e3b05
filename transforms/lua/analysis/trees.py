"""Walks over Lua functions. They follow operands, since an expression runs where it is used."""

from collections.abc import Iterator

from xdsl.ir import Operation, SSAValue, Use

from lua_dialect import ops

_TREE_NODES = frozenset(
    (
        ops.IndexOp,
        ops.BinaryOp,
        ops.UnaryOp,
        ops.CallOp,
        ops.TableOp,
        ops.ParenOp,
        ops.VarargOp,
        ops.FunctionOp,
    )
)
_FUNCTIONS = (ops.FunctionOp, ops.LocalFunctionOp, ops.ChunkOp)


def subexpression(value: SSAValue) -> ops.Expression | None:
    """The op that computes `value`, unless it is a variable, a constant or a global."""
    op = value.owner
    return op if type(op) in _TREE_NODES else None  # pyright: ignore[reportReturnType]


def expressions(op: ops.LuaOp) -> list[ops.Expression]:
    """The expression trees under `op`, each op after its operands."""
    found: list[ops.Expression] = []
    pending = list(op.inputs)
    while pending:
        if (inner := subexpression(pending.pop())) is not None:
            found.append(inner)
            pending += inner.inputs
    found.reverse()
    return found


def nested_statements(op: ops.LuaOp) -> Iterator[ops.LuaOp]:
    """The statements in the bodies of `op` at any depth, but not those of closures made there."""
    for region in op.regions:
        for statement in ops.statements(region.block):
            yield statement
            if statement.regions and type(statement) is not ops.LocalFunctionOp:
                yield from nested_statements(statement)


def function_of(op: Operation | None) -> Operation | None:
    """The function or chunk whose body holds `op`."""
    while op is not None:
        op = op.parent_op()
        if type(op) in _FUNCTIONS:
            break
    return op


def only_use(op: Operation) -> Use:
    use = op.results[0].first_use
    assert use is not None
    return use


def is_target(use: Use) -> bool:
    op = use.operation
    return type(op) is ops.AssignOp and use.index < op.target_count.data


def is_indexed(use: Use) -> bool:
    """Whether the use is the `t` of `t[k]`."""
    return use.index == 0 and type(use.operation) is ops.IndexOp


def bindings(op: ops.LuaOp) -> tuple[tuple[SSAValue, ...], tuple[SSAValue, ...]]:
    """What a statement declares or assigns, and the values that it gives them."""
    if type(op) is ops.AssignOp:
        return op.targets, op.values
    if type(op) is ops.LocalOp:
        return op.results, op.inputs
    return (op.results if type(op) is ops.LocalFunctionOp else ()), ()


def changed_variables(op: ops.LuaOp) -> set[SSAValue]:
    """The variables that a statement, with its bodies, declares or assigns."""
    changed: set[SSAValue] = set()
    for statement in (op, *nested_statements(op)):
        changed.update(target for target in bindings(statement)[0] if ops.is_variable(target))
        if isinstance(statement, ops.ForLoop):
            changed.update(statement.block.args)
    return changed
