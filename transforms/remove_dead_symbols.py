"""`wurst-remove-dead-symbols`: removes the declarations that no root can reach, and storage that is never read.

    global @calls : int
    func @unused() { … }                      ->    func @main() attributes {export} {
    func @main() attributes {export} {                return
      set @calls, %one                              }
      return
    }

The roots are the `export`, `test` and `compiletime` functions. A method is reached only when a reached op
makes its class and another invokes its selector (rapid type analysis). The game may read `extern` globals.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import cast

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp, SymbolRefAttr
from xdsl.passes import ModulePass

from transforms.analysis.hierarchy import Hierarchy
from transforms.canonical.dead_code import remove_dead_code
from wurst_dialect import ops
from wurst_dialect.editing import erase, walk
from wurst_dialect.program import Program

ROOT_ATTRIBUTES = ("export", "test", "compiletime")


@dataclass(frozen=True)
class RemoveDeadSymbols(ModulePass):
    """Removes unreachable declarations and storage that is never read."""

    name = "wurst-remove-dead-symbols"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        remove_dead_symbols(Program(op))


def remove_dead_symbols(program: Program) -> list[ops.FuncOp]:
    """Keeps `program` true, and gives the functions that lost a store."""
    hierarchy = Hierarchy(program, ())
    references: dict[str, _References] = {}
    changed: dict[str, ops.FuncOp] = {}
    while True:
        reach = _Reachability(program, hierarchy, references)
        settled = True
        for name, function in program.functions.items():
            if name in reach.live and _erase_dead_stores(references[name], reach.live):
                remove_dead_code(function, program)
                del references[name]
                changed[name], settled = function, False
        if settled:
            break
    for name, symbol in list(program.symbols.items()):
        if name not in reach.live:
            program.remove(symbol)
        elif type(symbol) is ops.ClassOp and len(methods := symbol.methods) > len(reach.entries[name]):
            symbol.methods = {s: function for s, function in methods.items() if s in reach.entries[name]}
    return [function for name, function in changed.items() if name in reach.live]


@dataclass
class _References:
    """What one function's ops name."""

    symbols: list[str] = field(default_factory=list[str])
    made: list[str] = field(default_factory=list[str])
    invoked: list[tuple[str, str]] = field(default_factory=list[tuple[str, str]])
    stores: list[ops.SymbolUser] = field(default_factory=list[ops.SymbolUser])


def _references(function: ops.FuncOp) -> _References:
    found = _References()
    for op in cast("list[ops.SymbolUser]", walk(function)):
        if "target" not in op.properties:
            continue
        kind = type(op)
        if kind is ops.SetOp or kind is ops.ClearOp:
            found.stores.append(op)
        elif kind is not ops.GetOp or not _only_updates(op):
            found.symbols.append(op.symbol)
            if kind is ops.NewOp:
                found.made.append(op.symbol)
            elif type(op) is ops.InvokeOp:
                found.invoked.append((op.symbol, op.selector))
    return found


def _only_updates(read: ops.SymbolUser) -> bool:
    """Whether a read serves only a store to the same storage, as in `count = count + 1`."""
    op: ops.WurstOp = read
    while (use := op.results[0].first_use) is not None and op.results[0].has_one_use():
        op = cast(ops.WurstOp, use.operation)
        if type(op) is ops.SetOp:
            return op.symbol == read.symbol
        if type(op) is not ops.AddOp and type(op) is not ops.SubOp:
            break
    return False


def _erase_dead_stores(references: _References, live: set[str]) -> bool:
    dead = [store for store in references.stores if store.symbol not in live]
    for store in dead:
        erase(store)
    return bool(dead)


class _Reachability:
    """The live symbols, and the live selectors of each class."""

    def __init__(self, program: Program, hierarchy: Hierarchy, references: dict[str, _References]) -> None:
        self.program, self.hierarchy, self.references = program, hierarchy, references
        self.live: set[str] = set()
        self.entries: defaultdict[str, set[str]] = defaultdict(set)
        self._instances: defaultdict[str, set[str]] = defaultdict(set)
        self._selectors: defaultdict[str, set[str]] = defaultdict(set)
        self._pending = [
            name for name, function in program.functions.items() if any(map(function.has, ROOT_ATTRIBUTES))
        ]
        self._propagate()
        # A class with two parents joins their id spaces, and `instance_of` across them relies on that.
        families = {hierarchy.family(name) for name in program.classes if name in self.live}
        for name, cls in program.classes.items():
            if len(cls.extends.data) > 1 and hierarchy.family(name) in families:
                self._pending.append(name)
        self._propagate()

    def _propagate(self) -> None:
        pending = self._pending
        while pending:
            name = pending.pop()
            if name in self.live:
                continue
            self.live.add(name)
            symbol = self.program.symbols[name]
            for attribute in symbol.attributes.values():
                if type(attribute) is SymbolRefAttr:
                    pending.append(attribute.root_reference.data)
            if type(symbol) is ops.FuncOp:
                self._enter(symbol)
            elif type(symbol) is ops.FieldOp:
                pending.append(symbol.class_name)
            elif type(symbol) is ops.ClassOp:
                pending += symbol.parents

    def _enter(self, function: ops.FuncOp) -> None:
        if (found := self.references.get(function.symbol)) is None:
            found = self.references[function.symbol] = _references(function)
        self._pending += found.symbols
        self._pending += [s.symbol for s in found.stores if self.program.storage[s.symbol].has("extern")]
        for made in found.made:
            if made not in self._instances[made]:
                for ancestor in self.hierarchy.ancestors(made):
                    self._instances[ancestor].add(made)
                    for selector in self._selectors[ancestor]:
                        self._dispatch(made, selector)
        for static, selector in found.invoked:
            if selector not in self._selectors[static]:
                self._selectors[static].add(selector)
                for made in self._instances[static]:
                    self._dispatch(made, selector)

    def _dispatch(self, made: str, selector: str) -> None:
        if (function := self.hierarchy.implementation(made, selector)) is not None:
            self.entries[made].add(selector)
            self._pending.append(function)
