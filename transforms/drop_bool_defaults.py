"""`wurst-drop-bool-defaults`: lets a bool array read as nil where that does as well as false.

    wurst.global @wall[int] : bool          wurst.global @wall[int] : bool attributes {unset_is_nil}

Such an array needs no metatable, so reading an unset element costs no call. It is sound when each
read only ever decides a branch, since Lua takes nil for false there.
"""

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation, SSAValue
from xdsl.passes import ModulePass

from wurst_dialect import attributes, ops
from wurst_dialect.editing import parent_of, walk
from wurst_dialect.program import Program
from wurst_dialect.types import BOOL, ArrayType


@dataclass(frozen=True)
class DropBoolDefaultsPass(ModulePass):
    """Drops the metatable of bool arrays that are only tested."""

    name = "wurst-drop-bool-defaults"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        arrays: dict[str | SSAValue, Operation] = {
            name: array
            for name, array in Program(op).storage.items()
            if array.type is BOOL and len(array.index_types) == 1
        }
        for nested in walk(op):
            if type(nested) is ops.LocalOp and nested.results[0].type == ArrayType(BOOL):
                arrays[nested.results[0]] = nested
            elif type(nested) is ops.GetOp or type(nested) is ops.LoadOp:
                array = nested.symbol if type(nested) is ops.GetOp else nested.inputs[0]
                if array in arrays and not _is_only_tested(nested.results[0]):
                    del arrays[array]
        for declaration in arrays.values():
            declaration.attributes["unset_is_nil"] = attributes.UNIT


def _is_only_tested(value: SSAValue) -> bool:
    pending, seen = [value], {value}
    for tested in pending:
        for use in tested.uses:
            user = use.operation
            if type(user) is ops.YieldOp:
                passed_on = [parent_of(user).results[use.index]]
            elif type(user) is ops.IfOp:
                # It may be written `c and x`, which is nil when `c` is.
                passed_on = [result for result in user.results if result.type is BOOL]
            elif type(user) is ops.NotOp:
                continue
            else:
                return False
            pending += [result for result in passed_on if result not in seen]
            seen.update(passed_on)
    return True
