"""A module's declarations by name and kind."""

from collections.abc import Iterable
from typing import Any, TypeVar, cast

from xdsl.dialects.builtin import ModuleOp

from wurst_dialect import ops
from wurst_dialect.editing import erase, insert, ops_of

_Symbol = TypeVar("_Symbol", bound=ops.SymbolOp)


class Program:
    """An index of a module, in the module's order. `add` and `remove` keep it true."""

    def __init__(self, module: ModuleOp) -> None:
        self.module = module
        self.symbols: dict[str, ops.SymbolOp] = {}
        self.functions: dict[str, ops.FuncOp] = {}
        self.natives: dict[str, ops.NativeOp] = {}
        self.storage: dict[str, ops.StorageOp] = {}
        self.classes: dict[str, ops.ClassOp] = {}
        self._suffixes: dict[str, int] = {}
        self._by_kind = cast(
            "dict[type, dict[str, ops.SymbolOp]]",
            {
                ops.FuncOp: self.functions,
                ops.NativeOp: self.natives,
                ops.GlobalOp: self.storage,
                ops.FieldOp: self.storage,
                ops.ClassOp: self.classes,
            },
        )
        self._index(cast("list[ops.SymbolOp]", ops_of(module.body.block)))

    def _index(self, declarations: Iterable[ops.SymbolOp]) -> None:
        by_kind, symbols = self._by_kind, self.symbols
        for op in declarations:
            if (of_its_kind := by_kind.get(type(op))) is not None:
                name: Any = op.properties["sym_name"]
                symbols[name.data] = of_its_kind[name.data] = op

    def fresh_name(self, wanted: str) -> str:
        """`wanted`, with a number after it if a symbol has that name."""
        name = wanted
        while name in self.symbols:
            self._suffixes[wanted] = suffix = self._suffixes.get(wanted, 0) + 1
            name = f"{wanted}{suffix}"
        return name

    def add(self, op: _Symbol, after: ops.SymbolOp | None = None) -> _Symbol:
        insert(op, self.module.body.block, None if after is None else after.next_op)
        self._index((op,))
        return op

    def remove(self, op: ops.SymbolOp) -> None:
        del self.symbols[op.symbol], self._by_kind[type(op)][op.symbol]
        erase(op)
