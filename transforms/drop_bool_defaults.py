"""`wurst-drop-bool-defaults`: lets a bool array read as nil where that does as well as false.

    wurst.global @wall[int] : bool          wurst.global @wall[int] : bool attributes {unset_is_nil}

Such an array needs no metatable, so reading an unset element costs no call. It is sound when each
read only ever decides a branch, since Lua takes nil for false there.
"""

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import SSAValue
from xdsl.passes import ModulePass

from wurst_dialect import attributes, ops
from wurst_dialect.editing import parent_of, walk
from wurst_dialect.program import Program
from wurst_dialect.types import BOOL

UNSET_IS_NIL = "unset_is_nil"


@dataclass(frozen=True)
class DropBoolDefaultsPass(ModulePass):
    """Drops the metatable of bool arrays that are only tested."""

    name = "wurst-drop-bool-defaults"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        storage = Program(op).storage
        arrays = {
            name: array
            for name, array in storage.items()
            if array.type is BOOL and len(array.index_types) == 1
        }
        for nested in walk(op) if arrays else ():
            if (
                type(nested) is ops.GetOp
                and nested.symbol in arrays
                and not is_only_tested(nested.results[0])
            ):
                del arrays[nested.symbol]
        for array in arrays.values():
            array.attributes[UNSET_IS_NIL] = attributes.UNIT


def is_only_tested(value: SSAValue) -> bool:
    return all(
        type(user := use.operation) in (ops.IfOp, ops.NotOp)
        or (type(user) is ops.YieldOp and is_only_tested(parent_of(user).results[use.index]))
        for use in value.uses
    )
