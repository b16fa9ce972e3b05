"""The one table of names that mean something: where the language meets the game.

A function is an intrinsic only if its signature fits too, so a program may use these names for its own ends.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from enum import Enum, auto
from functools import partial
from typing import TypeAlias

from xdsl.ir import SSAValue

from wurst_dialect import attributes, ops
from wurst_dialect import types as ir
from wurst_dialect.builder import Builder
from wurst_dialect.frontend.semantics import tree, types
from wurst_dialect.frontend.semantics.symbols import Function, Package, Variable

Emitter: TypeAlias = Callable[[Builder, Sequence[SSAValue]], SSAValue | None]
"""Builds the ops that stand for a function's body, from its parameters."""

ENTRY_POINTS = ("main", "config")
EXECUTE = "ExecuteFunc"


class Magic(Enum):
    """Intrinsics that need to see the call, or the whole program."""

    COMPILETIME = auto()
    STACK_TRACE = auto()
    CALL_ANNOTATED = auto()
    HANDLE_ID = auto()
    MAY_ABORT = auto()
    TYPE_NAME = auto()
    MAX_TYPE_ID = auto()
    INSTANCE_COUNT = auto()
    MAX_INSTANCE_COUNT = auto()


_MAGIC = {
    "getStackTraceString()string": Magic.STACK_TRACE,
    "callFunctionsWithAnnotation(string)": Magic.CALL_ANNOTATED,
    "native GetHandleId(handle)int": Magic.HANDLE_ID,
    "GetHandleIdBJ(handle)int": Magic.HANDLE_ID,
    "handle.getHandleId()int": Magic.HANDLE_ID,
    "native I2S(int)string": Magic.MAY_ABORT,
    "native typeIdToTypeName(int)string": Magic.TYPE_NAME,
    "native maxTypeId()int": Magic.MAX_TYPE_ID,
    "native instanceCount(int)int": Magic.INSTANCE_COUNT,
    "native maxInstanceCount(int)int": Magic.MAX_INSTANCE_COUNT,
}
_MAGIC_NAMES = frozenset(re.findall(r"(\w+)\(", " ".join(_MAGIC)))


def magic(function: Function) -> Magic | None:
    if function.name == "compiletime":
        return Magic.COMPILETIME if len(function.params) == 1 and function.this is None else None
    if function.name not in _MAGIC_NAMES or (function.is_extension and not function.package.is_library):
        return None
    return _MAGIC.get(_signature(function))


def magic_constant(variable: Variable) -> Callable[[Builder], SSAValue] | None:
    if variable.package.name == "MagicFunctions" and variable.owner is None and variable.type is types.BOOL:
        if variable.name == "isLua":
            return lambda b: b.constant(True, ir.BOOL)
        if variable.name == "compiletime":
            return lambda b: b.op(ops.IsCompiletimeOp)
    return None


def is_abort(call: tree.Call) -> bool:
    """`I2S(1 div 0)` is how Wurst code ends its thread."""
    match call.args:
        case [tree.Binary(op="div", left=tree.Constant(value=1), right=tree.Constant(value=0))]:
            return magic(call.function) is Magic.MAY_ABORT
        case _:
            return False


def converters(jass: Package) -> dict[types.Type, Function]:
    """For each handle type that is a number in disguise, the native that makes one from its id."""
    return {
        symbol.returns: symbol
        for symbol in jass.symbols
        if symbol.name.startswith("Convert") and isinstance(symbol, Function) and symbol.kind == "native"
    }


def enum_like_handles(converted: Iterable[types.Type]) -> set[types.Type]:
    """Those types and their parents. Their ids are the same on every client."""
    found: set[types.Type] = set()
    for type_ in converted:
        while isinstance(type_, types.HandleType) and type_.name not in ("handle", "agent"):
            found.add(type_)
            type_ = type_.parent
    return found


def accepts_null(type_: types.HandleType) -> bool:
    """To the Jass API, a null filter means no filter."""
    return type_.name == "boolexpr" or (type_.parent is not None and accepts_null(type_.parent))


def touches_hashtables(function: Function) -> bool:
    """Our hashtables are not the game's, so we compile the `blizzard.j` functions that pass them."""
    return any(t.name == "hashtable" for t in (function.returns, *(p.type for p in function.params)))


def replacement(function: Function) -> Emitter | None:
    """What to build in place of a native, or of a function's source."""
    if function.kind == "native":
        # `SaveUnitHandle`, `SaveItemHandle` and the rest are all `SaveHandle`.
        signature = re.sub(r"^(native (?:Save|Load))\w+(Handle\()", r"\1\2", _signature(function))
        return _HASHTABLE_NATIVES.get(signature)
    if function.package.name != "TypeCasting" or len(function.params) != 1 or function.this is not None:
        return None
    # The library finds a handle from its id by a trick that only the game's own hashtables allow.
    takes, returns = function.params[0].type, function.returns
    if function.name == f"{takes}ToIndex" and _is_counted(takes) and returns is types.INT:
        return lambda b, values: b.op(ops.ToIndexOp, values[0])
    if function.name == f"{returns}FromIndex" and _is_counted(returns) and takes is types.INT:
        type_ = ir.STRING if returns is types.STRING else ir.HANDLE
        return lambda b, values: b.op(ops.FromIndexOp, values[0], to=type_)
    return None


def _is_counted(type_: types.Type) -> bool:
    """A player's index is its number, which the library's source gets right."""
    return type_ is types.STRING or (isinstance(type_, types.HandleType) and type_.name != "player")


def _signature(function: Function) -> str:
    def spell(type_: types.Type) -> str:
        return "handle" if isinstance(type_, types.HandleType) else "" if type_ is types.VOID else type_.name

    name = function.name
    if function.kind == "native":
        name = f"native {name}"
    elif function.this:
        name = f"{spell(function.this.type)}.{name}"
    parameters = ",".join(spell(param.type) for param in function.params)
    return f"{name}({parameters}){spell(function.returns)}"


def _load(store: str, b: Builder, key: Sequence[SSAValue]) -> SSAValue:
    return b.make(ops.HashtableLoadOp, key, (ir.ANY,), kind=attributes.string(store)).results[0]


def _load_typed(store: str, type_: ir.ScalarType, b: Builder, key: Sequence[SSAValue]) -> SSAValue:
    return b.op(ops.EnsureOp, _load(store, b, key), to=type_)


def _have_saved(store: str, b: Builder, key: Sequence[SSAValue]) -> SSAValue:
    return b.op(ops.NeOp, _load(store, b, key), b.default(ir.ANY))


def _save(store: str, b: Builder, key_and_value: Sequence[SSAValue]) -> None:
    b.make(ops.HashtableSaveOp, key_and_value, kind=attributes.string(store))


def _save_and_confirm(store: str, b: Builder, key_and_value: Sequence[SSAValue]) -> SSAValue:
    _save(store, b, key_and_value)
    return b.op(ops.NeOp, key_and_value[0], b.default(ir.HANDLE))


def _remove(store: str, b: Builder, key: Sequence[SSAValue]) -> None:
    _save(store, b, (*key, b.default(ir.ANY)))


def _flush(b: Builder, key: Sequence[SSAValue]) -> None:
    b.make(ops.HashtableFlushOp, key)


def _hashtable_natives() -> dict[str, Emitter]:
    table: dict[str, Emitter] = {
        "native InitHashtable()handle": lambda b, _: b.op(ops.HashtableNewOp),
        "native FlushParentHashtable(handle)": _flush,
        "native FlushChildHashtable(handle,int)": _flush,
    }
    key = "handle,int,int"
    for store, type_, spelling, short, long in (
        ("int", ir.INT, "int", "Integer", "Integer"),
        ("real", ir.REAL, "real", "Real", "Real"),
        ("bool", ir.BOOL, "boolean", "Boolean", "Boolean"),
        ("string", ir.STRING, "string", "Str", "String"),
        ("handle", ir.HANDLE, "handle", "Handle", "Handle"),
    ):
        table[f"native Save{short}({key},{spelling})"] = partial(_save, store)
        table[f"native Save{short}({key},{spelling})boolean"] = partial(_save_and_confirm, store)
        table[f"native Load{short}({key}){spelling}"] = partial(_load_typed, store, type_)
        table[f"native HaveSaved{long}({key})boolean"] = partial(_have_saved, store)
        table[f"native RemoveSaved{long}({key})"] = partial(_remove, store)
    return table


_HASHTABLE_NATIVES = _hashtable_natives()
