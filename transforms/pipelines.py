"""The named pipelines: one table, in order, with the reason for each place."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import ClassVar

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass
from xdsl.utils.arg_spec import parse_pipeline

from ir_support.recursion import deep_recursion
from transforms import load_pass

# Letters name the pipelines that run a step: Minimal, Spec, Release, and Emit, which gives the lua dialect.
STEPS: list[tuple[str, str]] = [
    ("MSRE", "wurst-run-compiletime"),  # First, so that no pass spends time on code that dies here.
    ("MSR", "wurst-remove-dead-symbols"),
    ("SR", "wurst-elide-ensures"),
    ("SR", "wurst-specialize-varargs"),  # Before inlining, which takes no vararg function.
    ("MSRE", "wurst-scalarize-tuples"),  # It splits slots, so that only scalars are merged.
    ("MSRE", "wurst-promote-slots"),
    ("SR", "wurst-canonicalize"),
    ("SR", "wurst-propagate-constants"),  # Flags and constants make functions small enough to inline.
    ("R", "wurst-loop-tail-calls"),  # A loop can be inlined, and a recursion cannot.
    ("SR", "wurst-remove-dead-symbols"),  # So that the inliner counts only live callers.
    ("S", "wurst-inline"),
    ("R", "wurst-inline-deeply"),
    ("R", "wurst-trim-signatures"),
    ("R", "wurst-thread-jumps"),
    ("R", "wurst-unroll-loops"),  # Before loads are forwarded from one iteration to the next.
    ("R", "wurst-cache-captures"),  # For the closures that are left.
    # From here on calls are final, so the effect summaries are as exact as they get.
    ("R", "wurst-lower-hashtables{split_globals=true}"),  # The next steps share and hoist its rows.
    ("R", "wurst-forward-loads"),
    ("R", "wurst-fold-conditions"),
    ("S", "wurst-merge-branches"),  # It saves text but no time, so release builds do not wait for it.
    ("R", "wurst-join-branches"),
    ("R", "wurst-remove-receiver-checks"),  # Two reads of one receiver are now one value.
    ("R", "wurst-use-ranges"),  # A division that is known not to fail pins no store down.
    ("R", "wurst-hoist-save-restore"),  # Promotion would take the pairs apart.
    ("R", "wurst-promote-globals"),
    ("R", "wurst-hoist-invariants"),
    ("R", "wurst-count-loops"),  # Bounds and conditions now come from outside their loops.
    ("R", "wurst-remove-dead-stores"),  # After the reads that kept a store alive are gone.
    ("R", "wurst-lower-natives"),  # Late, since a call is easier to share and move than its expansion.
    ("R", "wurst-lower-div-mod{percent=true}"),
    ("R", "wurst-unswitch-loops"),  # The test of a divisor's sign is one that it moves out.
    ("R", "wurst-shift-counters"),  # The natives have added their offsets.
    ("R", "wurst-thread-jumps"),  # An `and` whose right side has gained statements.
    ("R", "wurst-shape-local-arrays"),
    ("R", "wurst-mark-hot"),
    ("SE", "wurst-lower-div-mod"),
    ("SR", "wurst-remove-dead-symbols"),
    ("E", "wurst-lower-hashtables"),
    ("E", "wurst-lower-stack-traces"),  # Only the calls that are left need to be recorded.
    ("E", "wurst-to-lua"),
    ("E", "lua-drop-array-defaults"),  # The other Lua passes would find their work done already.
    # L is `lua-release`, whose steps take any Lua.
    ("L", "lua-drop-array-defaults"),  # An array with no metatable is a fresh table for the steps below.
    ("L", "lua-split-tables"),  # Before forwarding takes away the reads that it looks for.
    ("L", "lua-forward-loads"),  # A known constant or variable is cheaper than a hoisted load.
    ("L", "lua-hoist-loads"),
    ("L", "lua-drop-dead-stores"),  # After the loads that kept a store alive are gone.
    ("L", "lua-cache-upvalues"),  # It gains least from a local, so it gets those that are left.
    ("L", "lua-raw-access"),
]


def _steps(letter: str) -> list[str]:
    return [step for letters, step in STEPS if letter in letters]


def _load(steps: Iterable[str]) -> list[ModulePass]:
    return [load_pass(spec.name).from_spec(spec) for spec in parse_pipeline(",".join(steps))]


@dataclass(frozen=True)
class Pipeline(ModulePass):
    """A pass that is a list of passes."""

    LETTER: ClassVar[str]

    def passes(self) -> list[ModulePass]:
        return _load(_steps(self.LETTER))

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        with deep_recursion():  # For drivers other than ours, such as xdsl-opt.
            for step in self.passes():
                step.apply(ctx, op)


class MinimalPipeline(Pipeline):
    """Only what emission needs. The reference in differential tests."""

    name = "wurst-minimal"
    LETTER = "M"


class SpecPipeline(Pipeline):
    """The five tasks of the hot-path spec, scalar tuples and local clean-ups."""

    name = "wurst-spec"
    LETTER = "S"


class ReleasePipeline(Pipeline):
    """Every optimisation."""

    name = "wurst-release"
    LETTER = "R"


class EmitPipeline(Pipeline):
    """Takes wurst IR at any stage to the lua dialect."""

    name = "wurst-emit"
    LETTER = "E"


class LuaReleasePipeline(Pipeline):
    """Every optimisation on the lua dialect."""

    name = "lua-release"
    LETTER = "L"


LOWERING = "wurst-to-lua"


def with_lowering(passes: Sequence[ModulePass]) -> list[ModulePass]:
    """The passes, and then those of `wurst-emit` unless they end in the lua dialect themselves."""
    if any(step.name == LOWERING for step in passes):
        return list(passes)
    # A whole pipeline leaves nothing for the steps that it shares with `wurst-emit`.
    done = next((letter for letter in "MSR" if _ends_with(passes, letter)), None)
    return [
        *passes,
        *_load(step for letters, step in STEPS if "E" in letters and not (done and done in letters)),
    ]


def _ends_with(passes: Sequence[ModulePass], letter: str) -> bool:
    names = [step.partition("{")[0] for step in _steps(letter)]
    return [step.name for step in passes[-len(names) :]] == names
