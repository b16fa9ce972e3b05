"""Every pass works around ops of another dialect.

Some of a program's ops are disguised as such. After the passes they are turned back, and it plays as before.
"""

import random
import subprocess
import sys
from pathlib import Path

import pytest
from generator import checking
from generator.random_program import generate
from support import module_of, passes_of, run
from support.random_ir import random_module
from xdsl.context import Context
from xdsl.dialects.builtin import DictionaryAttr, StringAttr
from xdsl.ir import Block, Region
from xdsl.irdl import (
    IRDLOperation,
    irdl_op_definition,
    region_def,
    traits_def,
    var_operand_def,
    var_result_def,
)
from xdsl.passes import ModulePass
from xdsl.traits import MemoryReadEffect, Pure

from tools.wurst_opt.main import main as wurst_opt
from transforms import PASSES
from transforms.analysis.effects import EVERYTHING, NOTHING, Effects
from transforms.outside_ops import stand_ins
from transforms.pass_manager import PassManager
from wurst_dialect import attributes, ops
from wurst_dialect.dialect import Wurst
from wurst_dialect.editing import insert, move, ops_of, replace, replace_uses, walk
from wurst_dialect.program import Program
from wurst_dialect.regions import EXITS
from wurst_dialect.types import LABEL, ContainerType, ScalarType

TESTS = Path(__file__).parents[1]
BY_NAME = {cls.name: cls for cls in Wurst.operations}


class Disguise(IRDLOperation):
    inputs = var_operand_def()  # Not what a wurst op means by this name.
    outputs = var_result_def()


@irdl_op_definition
class Anything(Disguise):
    name = "my.anything"


@irdl_op_definition
class Computes(Disguise):
    name = "my.computes"
    traits = traits_def(Pure())


@irdl_op_definition
class Reads(Disguise):
    name = "my.reads"
    traits = traits_def(MemoryReadEffect())


@irdl_op_definition
class Once(Disguise):
    name = "my.once"
    body = region_def()


def disguise(op):
    """A global is named by a string, so that no pass can tell which one it is."""
    held = dict(op.properties)
    if isinstance(op, ops.AccessOp):
        held["target"] = StringAttr(op.symbol)
    cls = {ops.Effect.PURE: Computes, ops.Effect.READS: Reads}.get(op.EFFECT, Anything)
    facts = {"was": StringAttr(op.name), "held": DictionaryAttr(held), "had": DictionaryAttr(op.attributes)}
    new = cls.create(operands=op.inputs, result_types=op.result_types, attributes=facts)
    insert(new, op.parent, op)
    replace(op, new.results)


def wrap(op):
    once = Once.create(result_types=op.result_types, regions=[Region(body := Block())])
    insert(once, op.parent, op)
    for old, new in zip(op.results, once.results, strict=True):
        replace_uses(old, new)
    move(op, body)
    body.add_op(ops.YieldOp(*op.results))


def hide_some(module, seed):
    rng, program = random.Random(seed), Program(module)
    share = rng.choice([0.03, 0.3])
    for op in reversed(walk(module)):
        code = [op, *walk(op)]
        values = [value for each in code for value in (*each.operands, *each.results)]
        if (
            rng.random() > share
            or isinstance(op, ops.SymbolOp | ops.CompiletimeOp | ops.CompiletimeStateOp)
            or type(op) in EXITS
            or any(type(each) in (ops.ReturnOp, ops.AbortOp) for each in code)
            or any(value.type is LABEL or isinstance(value.type, ContainerType) for value in values)
        ):
            continue
        storage = program.storage[op.symbol] if isinstance(op, ops.AccessOp) else None
        if op.regions or isinstance(op, ops.CallingOp | ops.NewOp) or rng.random() < 0.2:
            wrap(op)
        elif storage is None or (isinstance(storage.type, ScalarType) and not storage.has("constant")):
            disguise(op)


def turn_back(module):
    for op in reversed(walk(module)):
        if type(op) is Once:
            *body, end = ops_of(op.body.block)
            for each in body:
                move(each, op.parent, op)
            replace(op, end.inputs)
        elif isinstance(op, Disguise):
            held = dict(op.attributes["held"].data)
            if isinstance(held.get("target"), StringAttr):
                held["target"] = attributes.symbol(held["target"].data)
            old = BY_NAME[op.attributes["was"].data].make(list(op.operands), op.result_types, held)
            old.attributes = dict(op.attributes["had"].data)
            insert(old, op.parent, op)
            replace(op, old.results)


class Step(ModulePass):
    name = "step"

    def __init__(self, change):
        object.__setattr__(self, "change", change)

    def apply(self, ctx, op):
        self.change(op)
        op.verify()


def check(source, pipeline, seed):
    module = module_of(source)
    PassManager(passes_of("wurst-minimal,wurst-specialize-varargs")).run(module)
    hide_some(module, seed)
    for step in passes_of(pipeline):
        step.apply(Context(), module)
        module.verify()
    turn_back(module)
    after, before = (run(each, "minimal", allow_faults=True, verify=False) for each in (module, source))
    assert after.output == before.output


@pytest.mark.parametrize("seed", range(3))
def test_random_control_flow(seed):
    check(random_module(seed), "release", seed)


@pytest.mark.parametrize("name", ["language_classes", "semantics_calls", "native_reenters"])
def test_programs(name):
    check((TESTS / "programs" / f"{name}.wurst").read_text("utf-8"), "release", seed=0)


@pytest.mark.parametrize("seed", range(8))
def test_generated_programs(seed, monkeypatch):
    """Odd seeds take the passes in a random order."""
    steps = {"hide": Step(lambda module: hide_some(module, seed)), "show": Step(turn_back)}
    monkeypatch.setattr(checking, "_load", lambda name, load=checking._load: steps.get(name) or load(name))
    passes = checking.random_pipeline(seed) if seed % 2 else checking.named_pipelines()["release"]
    middle = passes.removeprefix("wurst-run-compiletime,").split(",wurst-run-compiletime")[0]
    start = checking.named_pipelines()["minimal"]
    assert checking.check(generate(seed), f"{start},wurst-specialize-varargs,hide,{middle},show") is None


def test_each_pass_alone():
    pipelines = ("wurst-emit", "wurst-to-lua", "wurst-release", "wurst-spec", "wurst-minimal")
    module = module_of((TESTS / "transforms/composition.wurst").read_text("utf-8"))
    PassManager(passes_of("wurst-minimal,wurst-specialize-varargs")).run(module)
    hide_some(module, seed=0)
    for name in PASSES:
        if name.startswith("wurst-") and name not in pipelines:
            passes_of(name)[0].apply(Context(), copy := module.clone())
            copy.verify()


def test_an_analysis_sees_declared_effects():
    module = module_of(
        "wurst.func @pure() {\n wurst.return\n}\nwurst.func @reads() {\n wurst.return\n}\n"
        "wurst.func @anything() {\n wurst.return\n}"
    )
    for function, cls in zip(module.ops, (Computes, Reads, Anything), strict=True):
        insert(cls.create(), function.body, function.body.first_op)
    with stand_ins(module):
        effects = Effects(Program(module))
    assert effects.of_function("pure") == NOTHING
    assert effects.of_function("reads") == (EVERYTHING, 0)
    assert effects.of_function("anything").writes & effects.place("any global")
    assert [type(function.body.first_op) for function in module.ops] == [Computes, Reads, Anything]


PLUGIN = (TESTS.parent / "docs/adding-an-op.md").read_text("utf-8").split("```")[1].removeprefix("python")
RAISE = """
class Raise(FunctionPass):
    name = "raise"

    def prepare(self, program):
        return Driver([fold(ops.AddOp)(lambda op: Builder.before(op).op(MaxOp, *op.inputs))]).rewrite
"""
PRINTS_A_SUM = """
wurst.native @println(string)
wurst.global @g : int = 3
wurst.func @main() attributes {{export}} {{
  %a = wurst.get @g : int
  %b = wurst.constant 5 : int
  %r = {} %a, %b : int
  %s = wurst.int_to_string %r
  wurst.call @println(%s)
  wurst.return
}}
"""


def test_an_installed_dialect_needs_no_option(tmp_path):
    universe = "Universe(all_dialects={'my': lambda: My}, all_passes={'lower-max': lambda: LowerMax})"
    (tmp_path / "my.py").write_text(f"{PLUGIN}from xdsl.universe import Universe\nUNIVERSE = {universe}\n")
    (info := tmp_path / "my-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: my\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[xdsl.universe]\nmy = my:UNIVERSE\n")
    (tmp_path / "a.mlir").write_text(PRINTS_A_SUM.format("my.max"))
    words = [sys.executable, "-m", "tools.wurst_opt", "a.mlir", "-p", "wurst-release,lower-max", "-t", "run"]
    assert subprocess.check_output(words, cwd=tmp_path, text=True) == "5\n"


def test_behaviour_is_compared_again_once_they_are_lowered(tmp_path, capsys):
    (plugin := tmp_path / "my.py").write_text(PLUGIN + RAISE)
    (file := tmp_path / "a.mlir").write_text(PRINTS_A_SUM.format("wurst.add"))
    passes = "raise,wurst-cse,lower-max"
    assert wurst_opt([str(file), "--load", str(plugin), "-p", passes, "--check-behaviour"]) != 0
    assert "lower-max changes" in capsys.readouterr().err
