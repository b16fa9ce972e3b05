"""Chooses which names live in Lua locals, which functions reach as upvalues.

An upvalue saves a hash look-up on each use, but a chunk has 200 locals. The hottest names get one of
the chunk's own, and have no global at all. The rest stay globals, and the hot functions are put in
`do … end` groups, each with aliases for the tables, functions and natives that its members use.
"""

from collections import Counter
from dataclasses import dataclass, field
from typing import cast

from xdsl.dialects.builtin import IntegerAttr
from xdsl.ir import Block

from lua_dialect.lexicon import MAX_LOCALS
from transforms.lowering import support
from transforms.lowering.registers import LOOP_WEIGHT
from transforms.lowering.symbols import is_entry
from wurst_dialect import ops
from wurst_dialect.editing import ops_of
from wurst_dialect.program import Program

CHUNK_LOCALS = 110
"""Only these can hold a scalar, since an alias of one would go stale. The rest of the 200 are for groups."""

GROUP_ALIASES = MAX_LOCALS - CHUNK_LOCALS - 5
"""A few locals stay free for later passes on the lua dialect."""


@dataclass
class Group:
    functions: list[ops.FuncOp] = field(default_factory=list[ops.FuncOp])
    aliases: dict[str, None] = field(default_factory=dict[str, None])


@dataclass
class Layout:
    chunk_locals: list[str]
    groups: list[Group]


def plan_layout(program: Program) -> Layout:
    """Only functions with a `heat` attribute count, so without any the script is all globals."""
    cold = Group()
    wanted: dict[ops.FuncOp, Counter[str]] = {}
    total = Counter[str]()
    for function in program.functions.values():
        heat = function.attributes.get("heat")
        if heat is None:
            cold.functions.append(function)
        else:
            wanted[function] = uses = Counter[str]()
            _count_uses(function.body, cast(IntegerAttr, heat).value.data, uses)
            total.update(uses)

    def is_movable(name: str) -> bool:
        symbol = program.symbols.get(name)
        return symbol is None or not (is_entry(symbol) or symbol.has("extern"))

    def can_alias(name: str) -> bool:
        storage = program.storage.get(name)
        return is_movable(name) and (storage is None or bool(storage.index_types))

    # A scalar gets a chunk local or nothing, so it goes ahead of a table that is used as often.
    ranked = sorted(filter(is_movable, total), key=lambda n: total[n] * (1 if can_alias(n) else LOOP_WEIGHT))
    chunk_locals = dict.fromkeys(ranked[::-1][:CHUNK_LOCALS])
    groups = [cold]
    for function, uses in wanted.items():
        aliases = [name for name, _ in uses.most_common() if name not in chunk_locals and can_alias(name)]
        del aliases[GROUP_ALIASES:]
        group = groups[-1]
        if not aliases:
            group = cold
        elif group is cold or len(group.aliases.keys() | aliases) > GROUP_ALIASES:
            groups.append(group := Group())
        group.functions.append(function)
        group.aliases.update(dict.fromkeys(aliases))
    return Layout(list(chunk_locals), groups)


def _count_uses(block: Block, weight: int, uses: Counter[str]) -> None:
    for op in ops_of(block):
        if op.regions:
            repeats = type(op) is not ops.IfOp and type(op) is not ops.BlockOp
            for region in op.regions:
                _count_uses(region.block, weight * LOOP_WEIGHT if repeats else weight, uses)
        elif "target" in op.properties:
            if type(op) is not ops.FuncRefOp and (name := cast(ops.SymbolUser, op).symbol) != support.REPORT:
                uses[name] += weight
        elif name := support.needed_by(op):
            uses[name] += weight
