"""Both dialects can be built, read and rewritten in xDSL's usual ways."""

from pathlib import Path

import pytest
from generator import checking
from generator.random_program import generate
from support import module_of, passes_of, run
from support.random_ir import random_module
from xdsl.builder import ImplicitBuilder
from xdsl.context import Context
from xdsl.dialects import arith
from xdsl.dialects.builtin import Builtin, ModuleOp, StringAttr, i32
from xdsl.ir import Block

from lua_dialect import ops as lua
from lua_dialect.builder import LuaBuilder
from lua_dialect.printer import print_lua
from tools.readers import read_ir
from tools.targets import ir_text
from wurst_dialect import ops
from wurst_dialect.dialect import Wurst
from wurst_dialect.types import BOOL, INT, OBJECT, REAL, STRING, SlotType, TupleType

FILECHECK = Path(__file__).parents[1] / "filecheck"


def test_an_implicit_builder_takes_ops_however_they_are_made():
    block = Block(arg_types=[INT, i32])
    with ImplicitBuilder(block) as (a, i):
        arith.AddiOp.build(operands=[i, i], result_types=[i32])
        ops.AddOp.build(operands=[a, a], result_types=[INT])
        ops.MulOp.create(operands=[a, a], result_types=[INT])
        ops.SubOp(a, a)
    assert [op.name for op in block.ops] == ["arith.addi", "wurst.add", "wurst.mul", "wurst.sub"]


def test_a_program_from_constructors_runs():
    module, pair = ModuleOp([]), TupleType.of([("x", INT), ("y", INT)])
    with ImplicitBuilder(module.body):
        ops.NativeOp("println", [STRING])
        ops.GlobalOp("cells", INT, [INT])
        ops.ClassOp("Box", 1)
        ops.FieldOp("size", "Box", INT)
        main = ops.FuncOp("main")
    main.attributes["export"] = lua.UNIT
    with ImplicitBuilder(main.body):
        one, four = ops.ConstantOp(1, INT), ops.ConstantOp(4, INT)
        loop = ops.ForOp(one, four, initial=[one])
        with ImplicitBuilder(loop.body) as (label, i, product):
            ops.ContinueOp(label, ops.MulOp(product, i))
        box, slot, table = ops.NewOp("Box"), ops.LocalOp(SlotType(INT)), ops.HashtableNewOp()
        ops.SetOp("size", [box], loop)
        ops.StoreOp(slot, ops.GetOp("size", [box], INT))
        ops.HashtableSaveOp("int", table, one, one, ops.LoadOp(slot))
        saved = ops.EnsureOp(ops.HashtableLoadOp("int", table, one, one), INT)
        both = ops.InsertOp(ops.TupleOp([one, one], pair), 1, saved)
        choice = ops.IfOp(ops.LtOp(ops.ToRealOp(one), ops.ConstantOp(2, REAL)), [INT])
        for arm, index in zip(choice.regions, (1, 0), strict=True):
            with ImplicitBuilder(arm):
                ops.YieldOp(ops.ExtractOp(both, index))
        ops.CallOp("println", [ops.IntToStringOp(choice)])
        ops.ReturnOp()
    module.verify()
    assert run(module).output == "24\n"


def test_a_script_from_constructors_prints():
    chunk = lua.ChunkOp()
    with ImplicitBuilder(chunk.body):
        table = lua.LocalOp([lua.TableOp([(None, lua.ConstOp(1)), (lua.ConstOp(b"k"), lua.ConstOp(2))])])
        loop = lua.ForOp(lua.ConstOp(1), lua.UnaryOp("#", table))
        with ImplicitBuilder(loop.body) as (i,):
            choice = lua.IfOp([lua.BinaryOp("<", i, lua.ConstOp(2))])
            with ImplicitBuilder(choice.arms[0]):
                lua.AssignOp([lua.IndexOp(table, i)], [lua.CallOp(lua.GlobalOp("f"), [i])])
        lua.ReturnOp(table)
    table.results[0].name_hint, i.name_hint = "t", "i"
    (module := ModuleOp([chunk])).verify()
    text = "local t = {1, k = 2} for i = 1, #t do if (i < 2) then t[i] = f(i) end end return t"
    assert " ".join(print_lua(module).split()) == text


@pytest.mark.parametrize("dialect", [Wurst, lua.Lua], ids=lambda dialect: dialect.name)
def test_every_op_has_a_constructor(dialect):
    assert [cls for cls in dialect.operations if cls.__init__.__module__.startswith("xdsl")] == []


def test_the_usual_accessors_work():
    module = module_of("""wurst.func @f(%a: int, %o: object) -> bool {
      %b = wurst.call @f(%a, %o) : bool
      wurst.return %b
    }""")
    call = module.body.block.first_op.body.first_op
    assert call.arguments.types == call.operands[:].types == (INT, OBJECT)
    assert call.outputs.types == call.results[:1].types == (BOOL,)
    call.operands[0] = call.operands[1]
    assert call.inputs == tuple(call.arguments) == (call.operands[1],) * 2
    builder = LuaBuilder()
    one = builder.const(1)
    assert builder.call(one, [one]).owner.arguments.types == (one.type,)
    assert builder.local("x", one).owner.variables.types == (one.type,)


@pytest.mark.parametrize("dialect", ["wurst", "lua"])
def test_an_attribute_survives_printing_on_every_op(dialect):
    context = Context()
    for each in (Builtin, Wurst, lua.Lua):
        context.load_dialect(each)
    module = read_ir(context, (FILECHECK / f"{dialect}_dialect/ops.mlir").read_bytes(), "")
    for number, op in enumerate(module.walk()):
        op.attributes["mine"] = StringAttr(str(number))
    parsed = read_ir(context, ir_text(module).encode(), "")
    assert [op.attributes for op in parsed.walk()] == [op.attributes for op in module.walk()]


@pytest.mark.parametrize("seed", range(2))
def test_stock_passes_keep_the_output_of_dense_control_flow(seed):
    source = random_module(seed)
    stock = run(source, "wurst-promote-slots,cse,canonicalize,dce,cse", allow_faults=True)
    assert stock.output == run(source, "minimal", allow_faults=True, verify=False).output


@pytest.mark.parametrize("seed", range(4))
def test_stock_passes_keep_what_generated_programs_do(seed, monkeypatch):
    monkeypatch.setattr(checking, "_load", lambda name: passes_of(name)[0])
    start = checking.named_pipelines()["spec" if seed % 2 else "minimal"]
    assert checking.check(generate(seed), f"{start},cse,canonicalize,dce,cse") is None
