"""`wurst-lower-hashtables`: splits each access into finding the store, finding the row, and using it.

    %v = wurst.hashtable_load int %h[%p, %c]      %store = wurst.hashtable_store int %h
                                                  %row = wurst.row %store[%p]
                                                  %v = wurst.row_load %row[%c]

All three are inline table accesses in Lua, and later passes share and hoist them. Removing an entry
makes no row. With `split_globals`, a global that holds a hashtable gets one more global for each store
that is taken from it. They are all set together, so the store is one read away.
"""

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Attribute, SSAValue
from xdsl.passes import ModulePass

from wurst_dialect import attributes, ops
from wurst_dialect.builder import Builder, constant_op
from wurst_dialect.editing import defining_op, erase, replace, set_name, walk
from wurst_dialect.program import Program
from wurst_dialect.types import ANY


@dataclass(frozen=True)
class LowerHashtablesPass(ModulePass):
    """Turns hashtable loads and saves into accesses of stores and rows."""

    name = "wurst-lower-hashtables"

    split_globals: bool = False

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        nested = walk(op)
        stores = _Stores(Program(op), self.split_globals)
        for access in nested:
            if type(access) is ops.HashtableLoadOp or type(access) is ops.HashtableSaveOp:
                table = access.inputs[0]
                _lower(access, stores.store_of(access))
                if table.first_use is None and type(read := defining_op(table)) is ops.GetOp:
                    erase(read)
        for assignment in nested if stores.globals else ():
            if type(assignment) is ops.SetOp:
                b = Builder.before(assignment)
                for store, name in stores.globals.get(assignment.symbol, {}).items():
                    b.set(name, (), _take_store(b, assignment.inputs[0], attributes.string(store)))


class _Stores:
    def __init__(self, program: Program, split_globals: bool) -> None:
        self.program = program
        self.split_globals = split_globals
        self.globals: dict[str, dict[str, str]] = {}
        """For each global hashtable, the global of each of its stores."""

    def store_of(self, access: ops.HashtableAccessOp) -> SSAValue:
        read = defining_op(access.inputs[0])
        if self.split_globals and type(read) is ops.GetOp and not read.inputs:
            holder = self.program.storage[read.symbol]
            if not holder.is_open and not holder.has("initializer"):
                # Read where the hashtable was, since the global may change before the access.
                return Builder.before(read).get(self.global_for(holder, access.store), (), ANY)
        return _take_store(Builder.before(access), access.inputs[0], access.kind)

    def global_for(self, holder: ops.StorageOp, store: str) -> str:
        known = self.globals.setdefault(holder.symbol, {})
        if store not in known:
            known[store] = self.program.fresh_name(f"{holder.symbol}_{store}")
            declared = self.program.add(ops.GlobalOp.of(known[store], ANY, (), holder.location), after=holder)
            declared.attributes["hashtable_store"] = attributes.UNIT
        return known[store]


def _take_store(b: Builder, table: SSAValue, kind: Attribute) -> SSAValue:
    return b.make(ops.HashtableStoreOp, (table,), (ANY,), kind=kind).results[0]


def _lower(access: ops.HashtableAccessOp, store: SSAValue) -> None:
    b = Builder.before(access)
    _, parent, child, *saved = access.inputs
    removes = bool(saved) and (constant := constant_op(saved[0])) is not None and constant.value is None
    row = b.op(ops.RowCreateOp if saved and not removes else ops.RowOp, store, parent)
    set_name(store, "store")
    set_name(row, "row")
    if saved:
        b.make(ops.RowSaveOp, (row, child, *saved))
    replace(access, [] if saved else [b.op(ops.RowLoadOp, row, child)])
