"""Compiles and runs programs in this process, for every test that needs to see what a program does.

run(source).output                        through the release pipeline
run(source, "minimal").calls              the calls of natives with effects, in order
run(ir_text, "wurst-cse", seconds=5)      any list of passes; the lowering follows by itself
same_in_every_pipeline(source).output
"""

import os
from pathlib import Path

import pytest
from xdsl.context import Context
from xdsl.dialects.builtin import Builtin

from ir_support.recursion import deep_recursion
from tools.readers import read_ir
from transforms.headless.play import observe
from transforms.pass_lists import parse_passes
from wurst_dialect.dialect import Wurst
from wurst_dialect.frontend import compile_source

PIPELINES = ("minimal", "spec", "release")

# Upstream's test programs expect these of their host.
HOST_NATIVES = """
function natives.BJDebugMsg(message) print("BJDebugMsg: " .. message) end
local evaluate, execute = natives.TriggerEvaluate, natives.TriggerExecute
function natives.TriggerEvaluate(trigger)
  local holds = evaluate(trigger)
  execute(trigger)
  return holds
end
"""


def outside_folder(variable):
    """The folder of some outside code. The test is skipped without it."""
    if not os.environ.get(variable):
        pytest.skip(f"set {variable} to run this")
    return Path(os.environ[variable])


def module_of(source, **options):
    """`source` is Wurst, IR text or a module. The options are those of `compile_source`."""
    if not isinstance(source, str):
        return source
    if "wurst.func " not in source:
        return compile_source(source, **options)
    context = Context()
    context.load_dialect(Builtin)
    context.load_dialect(Wurst)
    return read_ir(context, source.encode(), "input.mlir")


def passes_of(pipeline):
    """A pipeline's short name, or passes with commas between them."""
    return parse_passes(f"wurst-{pipeline}" if pipeline in PIPELINES else pipeline)


class _Verify:
    name = "verify"

    def apply(self, context, module):
        module.verify()


def run(
    source, pipeline="release", *, natives="", verify=True, allow_faults=False, game_numbers=False, **options
):
    """Plays a program, and gives its `output`, `calls`, `faults`, `messages` and `script`.

    The IR is verified after each pass. `natives` is Lua that adds to the table `natives`, and other natives
    give their default. Numbers have 64 bits, as under host.lua, unless `game_numbers` is set. The other
    options are `seconds`, `step_limit`, `libs` and `jass_api`.
    """
    frontend = {name: options.pop(name) for name in ("libs", "jass_api") if name in options}
    passes = [item for step in passes_of(pipeline) for item in ((step, _Verify()) if verify else (step,))]
    with deep_recursion():
        module = module_of(source, **frontend)
        seen = observe(module, passes, natives=HOST_NATIVES + natives, game_numbers=game_numbers, **options)
    verdicts = {"success": "testSuccess\n", "failure": "testFail: {}\n"}
    ending = "".join(verdicts.get(fault.kind, "").format(fault.message) for fault in seen.faults)
    unexpected = [
        text.render()
        for fault, text in zip(seen.faults, seen.messages, strict=True)
        if fault.kind not in verdicts
    ]
    assert allow_faults or not unexpected, "\n".join(unexpected)
    return seen._replace(output=seen.output + ending)


def same_in_every_pipeline(source, pipelines=PIPELINES, **options):
    """Checks that each pipeline gives the output and the calls of the first, and gives the last run."""
    reference, *others = [run(source, pipeline, **options) for pipeline in pipelines]
    for pipeline, seen in zip(pipelines[1:], others, strict=True):
        assert seen.output == reference.output, pipeline
        assert seen.calls == reference.calls, pipeline
    return others[-1] if others else reference
