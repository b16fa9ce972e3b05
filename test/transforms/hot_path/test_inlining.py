"""The measured sizes behind the inliner's threshold, and inlining at its limits."""

import pytest
from support import module_of, outside_folder, passes_of, run, same_in_every_pipeline
from support.random_objects import random_program
from xdsl.context import Context

from transforms import remarks
from transforms.analysis.call_graph import CallGraph
from transforms.calls.inlining.body import SMALL_BODY, Body
from wurst_dialect.program import Program

HEAD = "package Test\n@extern native println(int i)\n@extern native Probe(int i) returns int\n"
TIDY = "wurst-promote-slots,wurst-canonicalize"

# Four common wrappers, and what `Body` measures for each.
SIZES = {"unit_getX": 1, "guarded_GetUnitX": 3, "real_floor": 8, "intDiv": 7}
SHAPES = """package Test
nativetype unit
@extern native GetUnitX(unit u) returns real
@extern native R2I(real r) returns int
@extern native consume(real x, int a, int b)
function guarded_GetUnitX(unit u) returns real
	if u == null
		return 0.
	return GetUnitX(u)
function unit.getX() returns real
	return guarded_GetUnitX(this)
function real.floor() returns int
	var whole = R2I(this)
	if this < 0 and this - whole != 0
		whole -= 1
	return whole
function intDiv(int a, int b) returns int
	return a div b
init
	unit u = null
	consume(u.getX(), u.getX().floor(), intDiv(7, 2))
"""


def compiled(source, pipeline, **options):
    module = module_of(source, **options)
    for step in passes_of(pipeline):
        step.apply(Context(), module)
    return Program(module)


def reasons(source, pipeline):
    with remarks.collect() as said:
        output = run(source, pipeline, verify=False).output
    return output, [remark.message for remark in said if "stays a call" in remark.message]


def test_the_threshold_is_just_above_the_largest_shape():
    functions = compiled(SHAPES, f"{TIDY},wurst-lower-div-mod").functions
    assert {name: Body(functions[name]).size for name in SIZES} == SIZES
    assert max(SIZES.values()) + 1 == SMALL_BODY


def test_the_standard_library_has_these_sizes():
    folders = {"libs": [outside_folder("WURST_STDLIB")], "jass_api": outside_folder("WURST_JASS_API")}
    source = "package Test\ninit\n\tprint(GetTriggerUnit().getX().floor())\n"
    functions = compiled(source, TIDY, **folders).functions
    sizes = [Body(functions[name]).size for name in ("unit_getX", "__wurst_safe_GetUnitX", "real_floor")]
    assert sizes == list(SIZES.values())[:3]


@pytest.mark.parametrize("inliner", ["wurst-inline", "wurst-inline-deeply"])
def test_a_chain_deeper_than_pythons_stack(inliner):
    depth = 1200
    chain = "".join(f"function f{n}(int x) returns int\n\treturn f{n + 1}(x) + 1\n" for n in range(depth))
    source = f"{HEAD}{chain}function f{depth}(int x) returns int\n\treturn x\ninit\n\tprintln(f0(Probe(0)))\n"
    assert run(source, inliner, verify=False).output == f"{depth}\n"


@pytest.mark.parametrize("inliner", ["wurst-inline", "wurst-inline-deeply{high_limit=300}"])
def test_inline_functions_that_double_at_each_level_say_why_they_stop(inliner):
    levels = "".join(
        f"@inline function f{n}(int x) returns int\n\treturn f{n + 1}(f{n + 1}(x))\n" for n in range(14)
    )
    source = f"{HEAD}{levels}function f14(int x) returns int\n\treturn x + Probe(x) + 1\n"
    output, kept = reasons(source + "init\n\tprintln(f0(0))\n", inliner)
    assert output == f"{2**14}\n"
    assert any("although it is marked @inline: caller_too_large" in reason for reason in kept)


@pytest.mark.parametrize(("low_limit", "stays"), [(1000, False), (10, True)])
def test_the_low_tier_bounds_a_plain_hot_call(low_limit, stays):
    source = f"""{HEAD}function mix(int x) returns int
	return ((x * x + 3) * x + 5) * x + (x - 1) * (x - 2) * Probe(x)
init
	for i = 1 to 100
		println(mix(i) + mix(i + 1))
"""
    _, kept = reasons(source, f"{TIDY},wurst-inline-deeply{{low_limit={low_limit}}}")
    assert any(reason.startswith("mix stays a call: caller_too_large") for reason in kept) == stays


@pytest.mark.parametrize("inliner", ["wurst-inline", "wurst-inline-deeply"])
@pytest.mark.parametrize(("count", "stays"), [(60, False), (90, True)])
def test_the_budget_of_locals(inliner, count, stays):
    def busy(middle):
        values = "".join(f"\tlet v{n} = Probe({n})\n" for n in range(count))
        return f"{values}\t{middle}\n" + "".join(f"\tprintln(v{n})\n" for n in range(count))

    source = f"{HEAD}@inline function inner()\n{busy('skip')}init\n{busy('inner()')}"
    output, kept = reasons(source, f"{TIDY},{inliner}")
    assert output == "0\n" * 2 * count
    assert any("inner stays a call" in reason and "too_many_locals" in reason for reason in kept) == stays


@pytest.mark.parametrize("inliner", ["wurst-inline", "wurst-inline-deeply"])
def test_nesting_stays_within_what_lua_parses(inliner):
    levels = "".join(
        f"@inline function f{n}()\n\tif Probe({n}) == 0\n\t\tf{n + 1}()\n\t\tProbe(0)\n" for n in range(250)
    )
    output, kept = reasons(f"{HEAD}{levels}function f250()\n\tprintln(1)\ninit\n\tf0()\n", inliner)
    assert output == "1\n"
    assert any("nested_too_deeply" in reason for reason in kept)


def test_a_closure_that_makes_closures_forever_is_not_unfolded_forever():
    source = f"""{HEAD}interface Again
	function run(Again self, int n) returns int
function wrap(Again inner) returns Again
	return (self, n) -> n == 0 ? 0 : inner.run(wrap(self), n - 1) + 1
init
	Again first = (self, n) -> n == 0 ? 0 : self.run(self, n - 1) + self.run(self, n - 1) + 1
	for i = 1 to 5
		println(first.run(first, i) + wrap(first).run(first, i))
"""
    assert len(same_in_every_pipeline(source, verify=False).output.split()) == 5


def test_growth_goes_to_the_hottest_calls():
    body = "\treturn ((x * x + 3) * x + 5) * x + (x - 1) * (x - 2) * Probe(x)\n"
    calls = "\t\tprintln(mix(i))\n" * 100
    loops = "".join(
        f"@noinline function {name}()\n\tfor i = 1 to {trips}\n{calls[: len(calls) // share]}"
        for name, trips, share in (("mild1", 8, 1), ("mild2", 8, 1), ("busy", 100000, 4), ("mild3", 8, 1))
    )
    source = f"{HEAD}function mix(int x) returns int\n{body}{loops}"
    source += "init\n\tmild1()\n\tmild2()\n\tbusy()\n\tmild3()\n"
    callers = [name for name, _ in CallGraph(compiled(source, f"{TIDY},wurst-inline-deeply")).callers["mix"]]
    assert "busy" not in callers
    assert len(callers) >= 150


@pytest.mark.parametrize("seed", range(8))
def test_random_programs_with_objects(seed):
    pipelines = ("minimal", f"{TIDY},wurst-inline,wurst-replace-objects", "release")
    same_in_every_pipeline(random_program(seed), pipelines, verify=seed == 0, allow_faults=True)
