"""Puts the script together: locals, support code, storage, functions, then the tables that hold functions."""

from collections.abc import Sequence

from xdsl.dialects.builtin import UNKNOWN_LOC, ModuleOp
from xdsl.ir import Operation, SSAValue
from xdsl.rewriter import Rewriter

from lua_dialect.builder import LuaBuilder
from lua_dialect.reader import read_into
from transforms.lowering import support
from transforms.lowering.layout import Group, plan_layout
from transforms.lowering.loops import FunctionWriter
from transforms.lowering.objects import ID_LISTS, ClassTable
from transforms.lowering.symbols import BIND, Symbols, is_game_name
from transforms.lowering.values import lua_constant
from wurst_dialect import ops
from wurst_dialect.program import Program


def write_script(program: Program, class_tables: dict[str, ClassTable], sleeping: set[Operation]) -> ModuleOp:
    return _ScriptWriter(program, sleeping).write(class_tables)


class _ScriptWriter:
    def __init__(self, program: Program, sleeping: set[Operation]) -> None:
        self.b = LuaBuilder()
        self.program = program
        self.symbols = Symbols(self.b, program, sleeping)
        self.layout = layout = plan_layout(program)
        self.hot_names = {*layout.chunk_locals, *(name for group in layout.groups for name in group.aliases)}

    def write(self, class_tables: dict[str, ClassTable]) -> ModuleOp:
        b, program, symbols, layout = self.b, self.program, self.symbols, self.layout
        natives = [name for name in layout.chunk_locals if is_game_name(program.symbols.get(name))]
        symbols.binds_on_entry = bool(natives) or len(layout.groups) > 1

        self.declare(layout.chunk_locals)
        for name in layout.chunk_locals:
            if "." in name and (name not in program.symbols or program.symbols[name].has("library")):
                self.define(name, symbols.global_(name))
        if symbols.binds_on_entry:
            b.assign([b.global_(BIND)], [b.table()])
            self.write_binder(natives)
        # Only at the end is it known which support code is named, and it has to come first.
        support_place = b.do(b.new_block())
        for name, storage in program.storage.items():
            if name not in class_tables and not storage.has("extern"):
                self.write_storage(storage)
        for group in layout.groups:
            self.write_group(group)
        b.location = UNKNOWN_LOC
        for function, name in symbols.callbacks.items():
            target = program.functions.get(function) or program.natives[function]
            self.define(name, support.callback(b, symbols.refer, target))
        for name, table in class_tables.items():
            entries = [
                (b.const(key), symbols.refer(f) if f else b.const(True)) for key, f in sorted(table.items())
            ]
            self.define(name, b.table(entries))
        self.write_support(support_place)
        return b.module

    def declare(self, names: Sequence[str]) -> None:
        if names:
            declared = self.b.locals([self.symbols.lua_name(name) for name in names])
            self.symbols.locals.update(zip(names, declared, strict=True))

    def define(self, name: str, value: SSAValue) -> None:
        self.b.assign([self.symbols.refer(name)], [value])

    def write_binder(self, names: Sequence[str]) -> None:
        b = self.b
        if names:
            with b.inside(b.new_block()) as body:
                for name in names:
                    self.define(name, self.symbols.hidden_global(name))
            slot = b.index(b.global_(BIND), b.binary("+", b.unary("#", b.global_(BIND)), b.const(1)))
            b.assign([slot], [b.function(body)])

    def write_storage(self, storage: ops.StorageOp) -> None:
        b = self.b
        b.location = storage.location
        if storage.has("unset_is_nil"):
            self.define(storage.symbol, b.table())
        elif storage.has("hashtable_store"):
            self.define(storage.symbol, self.symbols.refer(support.NULL_STORE))
        elif storage.has("hashtable_row"):
            self.define(storage.symbol, self.symbols.refer(support.EMPTY_ROW))
        elif lists := storage.text(ID_LISTS):
            with b.inside(b.new_block()) as body:
                b.return_([self.symbols.refer(name) for name in lists.split("\n")])
            self.define(storage.symbol, b.call(self.symbols.refer(support.ID_LINKS), [b.function(body)]))
        elif storage.index_types:
            dimensions, is_hot = len(storage.index_types), storage.symbol in self.hot_names
            table = support.new_table(b, self.symbols.refer, storage.type, dimensions, fills=is_hot)
            self.define(storage.symbol, table)
        elif isinstance(storage, ops.GlobalOp) and storage.initial_value is not None:
            self.define(storage.symbol, lua_constant(b, storage.initial_value))

    def write_group(self, group: Group) -> None:
        b, symbols = self.b, self.symbols
        scope = b.new_block() if group.aliases else b.block
        # A function's own name must be defined outside the aliases, or no other group would see it.
        homes = [symbols.refer(function.symbol) for function in group.functions]
        with b.inside(scope):
            self.declare(list(group.aliases))
            self.write_binder(list(group.aliases))
            for function, home in zip(group.functions, homes, strict=True):
                b.location = function.location
                b.assign([home], [FunctionWriter(b, symbols, function).write()])
        if group.aliases:
            b.do(scope)
            for name in group.aliases:
                del symbols.locals[name]

    def write_support(self, place: Operation) -> None:
        with self.b.inside(self.b.block, place):
            for text in support.pieces_for(self.symbols.pieces):
                read_into(self.b, text, self.symbols.locals)
        Rewriter.erase_op(place)
