"""`wurst-lower-hashtables`: splits each access into finding the row and using it.

    %v = wurst.hashtable_load int %h[%p, %c]      %row = wurst.row int %h[%p]
                                                  %v = wurst.row_load %row[%c]

Both halves are inline table accesses in Lua, and later passes share and hoist the rows. Removing an
entry only writes to a row that has it, so it makes no row.
"""

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass

from wurst_dialect import ops
from wurst_dialect.builder import Builder, constant_op
from wurst_dialect.editing import replace, set_name, walk
from wurst_dialect.types import ANY


@dataclass(frozen=True)
class LowerHashtablesPass(ModulePass):
    """Turns hashtable loads and saves into accesses of rows."""

    name = "wurst-lower-hashtables"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        for access in walk(op):
            if type(access) is not ops.HashtableLoadOp and type(access) is not ops.HashtableSaveOp:
                continue
            b = Builder.before(access)
            table, parent, child, *saved = access.inputs
            # Storing nil leaves the shared empty row empty.
            removes = (
                bool(saved) and (constant := constant_op(saved[0])) is not None and constant.value is None
            )
            find = ops.RowCreateOp if saved and not removes else ops.RowOp
            row = b.make(find, (table, parent), (ANY,), kind=access.properties["kind"]).results[0]
            set_name(row, "row")
            if saved:
                b.make(ops.RowSaveOp, (row, child, *saved))
            replace(access, [] if saved else [b.op(ops.RowLoadOp, row, child)])
