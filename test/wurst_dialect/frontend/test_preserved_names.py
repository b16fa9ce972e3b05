import pytest
from lupa.lua53 import LuaRuntime
from support import PIPELINES, run

from wurst_dialect.diagnostics import CompileError
from wurst_dialect.frontend import compile_source

SOURCE = """package Shop
native visit()
native report(int gold)
@preserveName int gold = 5
@preserveName int array unused
class Till
    @preserveName static function take(int amount) returns int
        gold += amount
        return gold
init
    gold = 6
    visit()
    report(gold)
"""


@pytest.mark.parametrize("pipeline", PIPELINES)
def test_other_lua_reads_writes_and_calls_by_name(pipeline):
    host = "function visit() Shop_gold = Till_take(Shop_gold) + 100 end function report(n) reported = n end"
    script = run(SOURCE, pipeline).script
    assert LuaRuntime().execute(f"{host} {script} main() return reported, Shop_unused[3]") == (112, 0)


@pytest.mark.parametrize(
    ("declarations", "message"),
    [
        ("@preserveName function main()", "`main` cannot be preserved"),
        ("@preserveName function f()\n@preserveName function f(int i)", "`f` cannot be preserved"),
        ("@preserveName function f<T:>(T t)", "has one name to preserve"),
        ("class C\n\t@preserveName int field", "has one name to preserve"),
    ],
)
def test_refusals(declarations, message):
    with pytest.raises(CompileError, match=message):
        compile_source(f"package P\n{declarations}")
