"""The little Lua that scripts need besides the program: defaults, error reports, hashtables and casts.

Each piece has a name, and a script holds only the pieces that it names.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import cast

from xdsl.dialects.builtin import IntegerAttr
from xdsl.ir import Attribute, SSAValue

from lua_dialect.builder import LuaBuilder
from lua_dialect.lexicon import ABORT
from transforms.lowering.trace_support import trace_pieces
from wurst_dialect import ops
from wurst_dialect.ops.storage import HASHTABLE_STORES
from wurst_dialect.types import BOOL, HANDLE, INT, OBJECT, REAL, STRING, ScalarType

Refer = Callable[[str], SSAValue]
"""Gives the Lua variable that has a name."""

JASS_ARRAY_SIZE = 32768
"""Reads fill an array only up to here, so that probing with handle ids or hashes takes no memory."""

REPORT = "__wurst_report"
ON_ERROR = "__wurst_on_error"
EMPTY_ROW = "__wurst_empty_row"
NULL_HASHTABLE = "__wurst_null_hashtable"
NULL_STORE = "__wurst_null_store"
NEW_ROW = "__wurst_new_row"
PACK = "table.pack"
_DEFAULT_NAMES: dict[Attribute, str] = {
    INT: "int",
    OBJECT: "int",
    REAL: "real",
    BOOL: "bool",
    STRING: "string",
}


def needed_by(op: ops.WurstOp) -> str:
    """The piece or library function that an op's Lua names each time that it runs; empty if none."""
    kind = type(op)
    if kind is ops.ToIndexOp:
        return "__wurst_handle_index" if op.inputs[0].type is HANDLE else "__wurst_string_index"
    if kind is ops.FromIndexOp:
        return "__wurst_handles" if op.results[0].type is HANDLE else "__wurst_strings"
    return _NEEDED.get(kind, "")


def abort(b: LuaBuilder) -> None:
    b.call(b.global_("error"), [b.const(ABORT), b.const(0)])


def protected_call(b: LuaBuilder, refer: Refer, function: str, arguments: Sequence[SSAValue]) -> SSAValue:
    return b.call(b.global_("xpcall"), [refer(function), refer(ON_ERROR), *arguments])


def callback(b: LuaBuilder, refer: Refer, function: ops.CallableOp) -> SSAValue:
    """What the game is given for a function reference. After an error its result is nil."""
    is_variadic = bool(function.parameter_types)
    with b.inside(b.new_block()) as body:
        call = protected_call(b, refer, function.symbol, [b.vararg()] if is_variadic else [])
        if function.return_types:
            b.return_([b.locals(["ok", "result"], [call])[1]])
    return b.function(body, is_variadic)


def new_table(
    b: LuaBuilder,
    refer: Refer,
    element: Attribute,
    dimensions: int,
    fills: bool = False,
    table: SSAValue | None = None,
) -> SSAValue:
    """An array whose unset elements read as the default, through a metatable that its type shares.

    One that `fills` keeps a default that it has given, so that the next read of it is no call.
    """
    kind, table = _DEFAULT_NAMES.get(element, "nil"), table or b.table()
    if dimensions == 1 and kind == "nil":
        return table
    metatable = f"__wurst_{kind}_{'rows' if dimensions > 1 else 'fill' if fills else 'default'}"
    return b.call(b.global_("setmetatable"), [table, refer(metatable)])


def filled_table(b: LuaBuilder, element: Attribute, size: Attribute) -> SSAValue:
    """A table with the default at each index from 0 up to `size`."""
    default = b.const(cast(ScalarType, element).default)
    return b.table([(b.const(0), default), *[(None, default)] * (cast(IntegerAttr, size).value.data - 1)])


def _on_miss(b: LuaBuilder, write_body: Callable[[SSAValue, SSAValue], SSAValue]) -> SSAValue:
    """A metatable whose `__index` returns what `write_body` makes of the table and the key."""
    with b.inside(b.new_block("t", "key")) as body:
        b.return_([write_body(*body.args)])
    return b.table([(b.const("__index"), b.function(body))])


def _default(element: Attribute, b: LuaBuilder, refer: Refer) -> SSAValue:
    return _on_miss(b, lambda table, key: b.const(cast(ScalarType, element).default))


def _fill(element: Attribute, b: LuaBuilder, refer: Refer) -> SSAValue:
    def keep_default(table: SSAValue, key: SSAValue) -> SSAValue:
        default = b.const(cast(ScalarType, element).default)
        with b.inside(b.new_block()) as in_range:
            b.assign([b.index(table, key)], [default])
        bounds = b.binary(">=", key, b.const(0)), b.binary("<", key, b.const(JASS_ARRAY_SIZE))
        b.if_([b.binary("and", *bounds)], [in_range])
        return default

    return _on_miss(b, keep_default)


def _rows(element: Attribute, b: LuaBuilder, refer: Refer) -> SSAValue:
    return _on_miss(b, lambda table, key: _stored(b, table, key, new_table(b, refer, element, 1)))


def _stored(b: LuaBuilder, table: SSAValue, key: SSAValue, value: SSAValue) -> SSAValue:
    row = b.local("row", value)
    b.assign([b.index(table, key)], [row])
    return row


def _index_map(null: str | None, reverse: str, b: LuaBuilder, refer: Refer) -> SSAValue:
    def count_up(table: SSAValue, key: SSAValue) -> SSAValue:
        _return_if(b, b.binary("==", key, b.const(null)), b.const(0))
        index = b.local("index", b.binary("+", b.unary("#", refer(reverse)), b.const(1)))
        b.assign([b.index(refer(reverse), index), b.index(table, key)], [key, index])
        return index

    return b.call(b.global_("setmetatable"), [b.table(), _on_miss(b, count_up)])


def _report(b: LuaBuilder, refer: Refer) -> SSAValue:
    with b.inside(b.new_block("message")) as body:
        b.call(b.global_("BJDebugMsg"), body.args)
    return b.function(body)


def _on_error(b: LuaBuilder, refer: Refer) -> SSAValue:
    with b.inside(b.new_block("problem")) as body:
        with b.inside(b.new_block()) as report:
            text = b.concat([b.const("lua error: "), b.call(b.global_("tostring"), body.args)])
            b.call(refer(REPORT), [text])
        b.if_([b.binary("~=", body.args[0], b.const(ABORT))], [report])
    return b.function(body)


def _new_hashtable(b: LuaBuilder, refer: Refer) -> SSAValue:
    with b.inside(b.new_block()) as body:
        b.return_([b.table((b.const(store), b.table()) for store in HASHTABLE_STORES)])
    return b.function(body)


def _empty_row(b: LuaBuilder, refer: Refer) -> SSAValue:
    ignores_stores = b.table([(b.const("__newindex"), b.function(b.new_block()))])
    return b.call(b.global_("setmetatable"), [b.table(), ignores_stores])


def _return_if(b: LuaBuilder, condition: SSAValue, value: SSAValue) -> None:
    with b.inside(b.new_block()) as arm:
        b.return_([value])
    b.if_([condition], [arm])


def _new_row(b: LuaBuilder, refer: Refer) -> SSAValue:
    with b.inside(b.new_block("store", "parent")) as body:
        store, parent = body.args
        _return_if(b, b.binary("==", store, refer(NULL_STORE)), refer(EMPTY_ROW))
        b.return_([_stored(b, store, parent, b.table())])
    return b.function(body)


def _flush(b: LuaBuilder, refer: Refer) -> SSAValue:
    """Code may hold on to a store, so they are emptied in place. The order of doing so shows nowhere."""
    with b.inside(b.new_block("hashtable", "parent")) as body:
        table, parent = body.args
        with b.inside(b.new_block()) as one_parent:
            for store in HASHTABLE_STORES:
                b.assign([b.index(b.field(table, store), parent)], [b.const(None)])
        with b.inside(b.new_block()) as everything:
            with b.inside(b.new_block("_", "store")) as each_store:
                with b.inside(b.new_block("key")) as each_row:
                    b.assign([b.index(each_store.args[1], each_row.args[0])], [b.const(None)])
                b.for_in([b.call(b.global_("pairs"), each_store.args[1:])], each_row)
            b.for_in([b.call(b.global_("pairs"), [table])], each_store)
        b.if_([b.binary("and", table, parent), table], [one_parent, everything])
    return b.function(body)


_NEEDED: dict[type, str] = {
    ops.RemainderOp: "math.fmod",
    ops.HashtableNewOp: "__wurst_new_hashtable",
    ops.HashtableFlushOp: "__wurst_flush",
    ops.RowOp: EMPTY_ROW,
}

PIECES: dict[str, Callable[[LuaBuilder, Refer], SSAValue]] = {
    **{f"__wurst_{kind}_fill": partial(_fill, type_) for type_, kind in _DEFAULT_NAMES.items()},
    **{f"__wurst_{kind}_default": partial(_default, type_) for type_, kind in _DEFAULT_NAMES.items()},
    **{
        f"__wurst_{kind}_rows": partial(_rows, type_)
        for type_, kind in {**_DEFAULT_NAMES, HANDLE: "nil"}.items()
    },
    "__wurst_handles": lambda b, refer: new_table(b, refer, HANDLE, 1),
    "__wurst_strings": lambda b, refer: new_table(b, refer, STRING, 1),
    "__wurst_handle_index": partial(_index_map, None, "__wurst_handles"),
    "__wurst_string_index": partial(_index_map, "", "__wurst_strings"),
    "__wurst_new_hashtable": _new_hashtable,
    "__wurst_flush": _flush,
    EMPTY_ROW: _empty_row,
    NULL_STORE: lambda b, refer: b.table(),
    NULL_HASHTABLE: lambda b, refer: b.table(
        (b.const(store), refer(NULL_STORE)) for store in HASHTABLE_STORES
    ),
    NEW_ROW: _new_row,
    REPORT: _report,
    ON_ERROR: _on_error,
    **trace_pieces(REPORT),
}
"""Builds each piece's value. A piece needs, to be built, only those before it."""
