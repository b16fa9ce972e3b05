"""Any pass runs on any valid IR, in any order, and a pipeline can be cut anywhere and piped."""

import random
import re
from functools import cache
from pathlib import Path

import pytest
from support import module_of, passes_of
from xdsl.context import Context
from xdsl.dialects.builtin import Builtin

from lua_dialect.ops import Lua
from lua_dialect.printer import print_lua
from tools.readers import read_ir
from tools.targets import ir_text, is_lua
from tools.wurst_opt.behaviour import Player
from transforms import PASSES, load_pass
from transforms.headless.differences import differences
from transforms.pipelines import Pipeline
from wurst_dialect.diagnostics import CompileError
from wurst_dialect.dialect import Wurst

SOURCE = Path(__file__).with_name("composition.wurst").read_text()
CUTS = [
    "wurst-specialize-varargs",
    "wurst-promote-slots",
    "wurst-inline-deeply",
    "wurst-mark-hot",
    "wurst-to-lua",
]
"""Every pass is tried on the frontend's IR, and on that of `wurst-release` after each of these."""
SINGLE_PASSES = [name for name in PASSES if not issubclass(load_pass(name), Pipeline)]


def context():
    ctx = Context()
    for dialect in (Builtin, Wurst, Lua):
        ctx.load_dialect(dialect)
    return ctx


@cache
def stages():
    module = module_of(SOURCE)
    found = {"frontend": module.clone()}
    for step in passes_of("wurst-release,wurst-emit"):
        step.apply(context(), module)
        if step.name in CUTS:
            found.setdefault(step.name, module.clone())
    assert set(found) == {"frontend", *CUTS}
    return found


@cache
def reference():
    module = stages()["frontend"]
    behaviour = Player(module, seconds=0).play(module)
    assert re.fullmatch(r"\d+ \d+\n", behaviour.output)
    return behaviour


def apply_or_be_told(name, module, player):
    """False if the pass names another that must come first."""
    step = load_pass(name)()
    player.before(step, module)
    try:
        step.apply(context(), module)
    except CompileError as error:
        assert re.search(r"\brun ([\w-]+) (first|before)", str(error))[1] in PASSES
        return False
    module.verify()
    return True


@pytest.mark.parametrize("name", SINGLE_PASSES)
def test_a_pass_does_its_job_or_nothing_at_every_stage(name):
    for stage, original in stages().items():
        module = original.clone()
        player = Player(module, seconds=0)
        if apply_or_be_told(name, module, player) and not module.is_structurally_equivalent(original):
            # Lua IR declares no natives, so it cannot be played alone. test/lua runs its passes.
            assert is_lua(original) or differences(reference(), player.play(module)) == [], stage


@pytest.mark.parametrize("seed", range(6))
def test_passes_in_any_order(seed):
    names = [name for name in SINGLE_PASSES if name.startswith("wurst-") and name != "wurst-to-lua"]
    random.Random(seed).shuffle(names)
    module = stages()["frontend"].clone()
    player = Player(module, seconds=0)
    for name in names:
        attempt = module.clone()
        if apply_or_be_told(name, attempt, player):
            module = attempt
    assert differences(reference(), player.play(module)) == [], names


@pytest.mark.parametrize("pipeline", ["wurst-spec,wurst-emit", "wurst-stack-traces,wurst-release,wurst-emit"])
def test_every_stage_prints_and_parses_back(pipeline):
    """The IR goes through text after each pass that changes it, and still gives the same script."""
    direct, piped, text = module_of(SOURCE), module_of(SOURCE), None
    for step in passes_of(pipeline):
        step.apply(context(), direct)
        step.apply(context(), piped)
        before, text = text, ir_text(piped, locations=True)
        if text != before:
            parsed = read_ir(context(), text.encode(), "piped.mlir")
            assert parsed.is_structurally_equivalent(piped), step.name
            assert ir_text(parsed) == ir_text(piped), step.name
            piped = parsed
    assert print_lua(piped) == print_lua(direct)


@pytest.mark.parametrize("stage", ["frontend", *CUTS])
def test_the_generic_form_parses_back(stage):
    module = stages()[stage]
    assert read_ir(context(), ir_text(module, generic=True).encode(), "").is_structurally_equivalent(module)
