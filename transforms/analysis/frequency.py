"""A static guess of how often each function and op runs. It steers choices; nothing's meaning rests on it.

Code that runs once, at initialisation, has a frequency near 1. Code under a loop, a recursion or a
callback has at least `HOT`, however many conditions guard it. A path that ends in an abort has 0.
"""

from typing import cast

from xdsl.ir import Block, Operation

from transforms.analysis.call_graph import Callee, CallGraph
from wurst_dialect import ops
from wurst_dialect.builder import constant_op
from wurst_dialect.editing import last_op, parent_of

HOT = 2.0
"""From here on code is taken to run repeatedly."""

LOOP_TRIPS = 16.0
"""For a loop with unknown bounds, or a recursion: about the length of a list of players or units."""

CALLBACK_RUNS = 64.0
"""The game may run a callback every frame, so one outweighs a loop at initialisation."""

BRANCH_SHARE = 0.5
"""Either arm of an `if` is as likely as the other."""

TRUSTED = 1024.0
"""A function's frequency grows only with the fourth root beyond this.

Sums and products of guesses run away down a deep call graph: undamped, a real map's destructors come out
a thousand times hotter than the methods that it runs every frame.
"""

MOST = 2.0**30
"""Deeply nested loops would overflow without a bound."""


def trip_count(loop: Operation) -> float:
    if type(loop) is ops.ForOp:
        start, stop = map(constant_op, loop.inputs[:2])
        if start is not None and stop is not None:
            return max(1, (cast(int, stop.value) - cast(int, start.value)) // loop.step + 1)
    return LOOP_TRIPS


def frequency_of(op: Operation, entries: float = 1.0) -> float:
    """How often an op runs when its function is entered `entries` times. It reads the IR as it is now."""
    frequency, repeats = entries, entries >= HOT
    # A block that ends by leaving some loops runs at most once for all their iterations.
    leaving: Operation | None = None
    while type(parent := parent_of(op)) is not ops.FuncOp:
        if type(parent) is ops.IfOp:
            frequency *= BRANCH_SHARE
            exit_ = last_op(cast(Block, op.parent))
            if type(exit_) is ops.AbortOp:
                return 0.0
            if leaving is None and type(exit_) is ops.BreakOp:
                leaving = exit_.target
            elif type(exit_) is ops.ReturnOp:
                leaving = exit_
        elif leaving is None and type(parent) is not ops.BlockOp:
            trips = trip_count(parent)
            frequency *= trips
            repeats = repeats or trips >= HOT
        if leaving is parent:
            leaving = None
        op = parent
    return min(max(frequency, HOT) if repeats else frequency, MOST)


def function_frequencies(graph: CallGraph) -> dict[str, float]:
    """How often each function is entered. One that nothing calls counts as entered once."""
    edges = graph.edges
    called = {callee for callees in edges.values() for callee in callees}
    entries = {node: float(node in graph.roots or node not in called) for node in edges}
    entries.update(dict.fromkeys(graph.callbacks, CALLBACK_RUNS))
    for component in reversed(graph.edge_components):
        if graph.is_recursive(component):
            for node in component:
                entries[node] *= LOOP_TRIPS
        passed: set[Callee] = set()
        for node in reversed(component):
            passed.add(node)
            runs = entries[node] = min(entries[node], TRUSTED * (entries[node] / TRUSTED) ** 0.25)
            for callee, sites in edges[node].items():
                if callee in passed:
                    continue
                if sites:
                    share = sum(frequency_of(site, runs) for site in sites)
                else:
                    # Some targets take most of an invoke's runs, so an equal share would be too little.
                    share = max(runs / len(edges[node]) ** 0.5, min(runs, HOT))
                entries[callee] += share
    return {name: entries[name] for name in graph.sites}
