"""Single questions to the analyses, at the edges of what each knows."""

import pytest
from support.sketches import call, func, loop, named, program_of, when, work

from transforms.analysis.aliasing import MAX_LOOKBACK, are_distinct
from transforms.analysis.call_graph import CallGraph
from transforms.analysis.constants import find_constants
from transforms.analysis.effects import GAME, Effects
from transforms.analysis.escape import MAX_CALL_DEPTH, EscapeAnalysis, Origin
from transforms.analysis.frequency import HOT, LOOP_TRIPS, frequency_of, function_frequencies
from transforms.analysis.game_reads import game_read
from transforms.analysis.hierarchy import Hierarchy
from transforms.analysis.index_flow import Use
from transforms.analysis.live_objects import LiveObjects
from transforms.analysis.purity import native_call
from transforms.analysis.ranges import WHOLE, Ranges
from transforms.analysis.startup import MAX_DEPTH, stored_before_read
from wurst_dialect.editing import last_op

BOX, NEW = "wurst.class @Box(1)", "%made = wurst.new @Box\n"
READ = "%x = wurst.get @total : int\n"


def test_a_new_object_is_no_parameter_however_late_it_is_made():
    program = program_of(BOX, func("f", work(MAX_LOOKBACK + 1) + NEW))
    made, given = [named(program, "made")], program.functions["f"].parameters[2:]
    assert are_distinct(made, given)
    assert are_distinct(given, made)


def test_equal_keys_that_are_no_ints():
    program = program_of(func("f", '%a = wurst.constant "k" : string  %b = wurst.constant "k" : string'))
    assert not are_distinct([named(program, "a")], [named(program, "b")])


def test_a_native_is_no_callback():
    program = program_of("wurst.native @Nothing()", func("f", "%code = wurst.func_ref @Nothing"))
    assert not CallGraph(program).callbacks


def test_a_function_is_no_operation_of_a_native():
    program = program_of(func("g", "", "", "int", "%n"), func("f", f"%x = {call('g')} : int"))
    assert native_call(named(program, "x"), "substring", program) is None


@pytest.mark.parametrize(
    ("operands", "is_known"), [("%made, %null", True), ("%made, %made", False), ("%found, %none", False)]
)
def test_not_null_decides_only_a_test_for_null(operands, is_known):
    values = NEW + "%null = wurst.constant null : object  %none = wurst.constant null : handle\n"
    values += "%found = wurst.from_index %n : handle\n"
    program = program_of(BOX, func("main", f"{values} %same = wurst.eq {operands}", "export"))
    assert (named(program, "same") in find_constants(CallGraph(program)).values) == is_known


def test_an_initialiser_that_never_comes_to_its_store():
    stuck = func("stuck", "wurst.loop %l () { wurst.continue %l }\n" + work(1))
    program = program_of(stuck, func("main", "wurst.protected_call @stuck(%n, %c, %o)\n" + READ, "export"))
    assert find_constants(CallGraph(program)) == ({}, [])


def test_the_start_follows_each_function_once():
    """There are 4 ** 19 ways to the last."""
    chain = [func(f"f{n}", call(f"f{n + 1}") * 4) for n in range(1, MAX_DEPTH)]
    program = program_of(*chain, func(f"f{MAX_DEPTH}", work(1)), func("main", call("f1"), "export"))
    assert stored_before_read(CallGraph(program)) == {"total"}


def test_an_abort_sets_off_no_trigger():
    unseen = "wurst.native @Start() attributes {own_callbacks}"
    program = program_of(unseen, func("open", work(1), "export"), func("f", when("wurst.abort")))
    effects = Effects(program)
    assert not effects.of_function("f").writes & (GAME | effects.place("total"))


@pytest.mark.parametrize(("attributes", "may_fail"), [("sleeps", False), ("", True)])
def test_an_unknown_native_may_fail(attributes, may_fail):
    program = program_of(f"wurst.native @Do() attributes {{{attributes}}}", func("f", "wurst.call @Do()"))
    assert Effects(program).may_fail("f") == may_fail


def test_a_native_without_callbacks_may_still_change_the_event():
    effects = Effects(
        program_of(
            'wurst.native @Ask() -> int attributes {effect = "reads", depends_on = "event"}',
            'wurst.native @Do() attributes {effect = "writes", changes = "event"}',
            func("asks", "%x = wurst.call @Ask() : int"),
            func("does", "wurst.call @Do()"),
        )
    )
    assert effects.of_function("asks").reads & effects.of_function("does").writes


def escapes_of(*functions, cost=lambda _: 1):
    program = program_of(BOX, *functions)
    return EscapeAnalysis(program, Hierarchy(program), cost), program


def factory(name, body):
    return func(name, body, "", "object", "%made")


def product_of(name, result="%made"):
    return f"{result} = {call(name)} : object\n"


def test_an_object_that_comes_back_to_its_loop():
    back = f"%back = {call('same', o='%held')} : object"
    escapes, _ = escapes_of(
        func("same", "", "", "object", "%o"),
        func(
            "f", f"wurst.loop %l (%held = %o) {{ {back} {when('wurst.break %l')} wurst.continue %l(%back) }}"
        ),
    )
    assert not escapes.parameter("f", 2, None).returned


def test_a_factory_whose_loop_carries_the_object():
    carried = f"wurst.loop %l (%held = %made) {{ {when('wurst.return %held')} wurst.continue %l(%held) }}"
    escapes, program = escapes_of(factory("make", NEW + carried), func("f", product_of("make", "%x")))
    assert escapes.origin(named(program, "x")) == Origin("Box", 1)


def test_a_function_with_two_results_is_no_factory():
    escapes, program = escapes_of(
        func("two", NEW, "", "object, object", "%made, %o"),
        func("f", f"%a, %x = {call('two')} : object, object"),
    )
    assert escapes.origin(named(program, "x")) is None


@pytest.mark.parametrize(("depth", "is_found"), [(MAX_CALL_DEPTH, True), (MAX_CALL_DEPTH + 1, False)])
def test_a_chain_of_factories(depth, is_found):
    chain = [factory(f"f{n}", product_of(f"f{n + 1}") if n < depth else NEW) for n in range(1, depth + 1)]
    escapes, program = escapes_of(*chain, func("f", product_of("f1", "%x")))
    assert (escapes.origin(named(program, "x")) is not None) == is_found


def test_a_factory_is_studied_once():
    asked = []
    escapes, program = escapes_of(
        factory("make", NEW), func("f", product_of("make", "%x")), cost=lambda name: asked.append(name) or 1
    )
    first = escapes.origin(named(program, "x"))
    asked.clear()
    assert (escapes.origin(named(program, "x")), asked) == (first, [])


def test_a_block_is_no_loop():
    program = program_of(func("f", f"wurst.block %b {{ {READ} wurst.break %b }}"))
    assert frequency_of(named(program, "x").owner) == 1


def test_what_repeats_stays_hot_inside_a_loop_of_one_trip():
    once = (
        f"%one = wurst.constant 1 : int  wurst.for %l %i = %one to %one {{ {when(READ)} wurst.continue %l }}"
    )
    assert frequency_of(named(program_of(func("f", once)), "x").owner, HOT) == HOT


@pytest.mark.parametrize(
    ("body", "attributes", "name", "entries"),
    [
        pytest.param(when(call("g") + "wurst.abort"), "", "g", 0, id="on the way to an abort"),
        pytest.param(loop(call("f")), "", "f", LOOP_TRIPS**2, id="a recursion counts once"),
        pytest.param(when(call("f")), "runs = 10.0 : f64", "f", 10, id="a measured recursion"),
    ],
)
def test_entries_below_a_loop(body, attributes, name, entries):
    program = program_of(func("g"), func("f", body, attributes), func("main", loop(call("f")), "export"))
    assert function_frequencies(CallGraph(program))[name] == entries


@pytest.mark.parametrize(("attributes", "is_same"), [(', depends_on = "position"', True), ("", False)])
def test_only_a_known_getter_gives_the_default_for_null(attributes, is_same):
    program = program_of(f"""
wurst.native @Get(handle) -> int attributes {{effect = "reads"{attributes}}}
wurst.func @f(%u: handle) {{
  %null = wurst.constant null : handle  %zero = wurst.constant 0 : int  %none = wurst.eq %u, %null
  %guarded = wurst.if %none -> int {{ wurst.yield %zero }} else {{
    %bare = wurst.call @Get(%u) : int  wurst.yield %bare
  }}
  wurst.return
}}""")
    questions = {game_read(named(program, x).owner, program).question(program) for x in ("guarded", "bare")}
    assert (len(questions) == 1) == is_same


@pytest.mark.parametrize(
    ("store", "keys"),
    [
        ("wurst.set @keyed[%n, %any], %any", [False, True, False]),
        ("wurst.hashtable_save int %t[%n, %n], %n", [False, True, True, False]),
    ],
)
def test_a_stored_value_is_no_key(store, keys):
    values = "%any = wurst.erase %n  %t = wurst.hashtable_new\n"
    program = program_of("wurst.global @keyed[int, any] : any", func("f", values + store))
    op = last_op(program.functions["f"].body).prev_op
    assert [Use(op, position).is_key for position in range(len(keys))] == keys


@pytest.mark.parametrize(("type_", "facts"), [("object", 1), ("handle", 0)])
def test_only_objects_take_up_facts_of_liveness(type_, facts):
    test = f"%null = wurst.constant null : {type_}  %some = wurst.ne %x, %null"
    program = program_of(
        f"wurst.func @f(%x: {type_}) {{ {test} {when('wurst.abort', '%some')} wurst.return }}"
    )
    counts = []
    LiveObjects(Effects(program)).walk(program.functions["f"], {}, lambda _, known: counts.append(len(known)))
    assert max(counts) == facts


@pytest.mark.parametrize("type_", ["int", "real"])
def test_only_ints_have_ranges(type_):
    use = f"%x = wurst.neg %a : {type_}"
    test = "%less = wurst.lt %a, %b  wurst.if %less"
    program = program_of(f"wurst.func @f(%a: {type_}, %b: {type_}) {{ {test} {{ {use} }} wurst.return }}")
    known = Ranges(program.functions["f"]).operands(named(program, "x").owner)
    assert (known == [WHOLE]) == (type_ == "real")


def test_a_loop_with_only_its_end_known():
    body = "%nine = wurst.constant 9 : int\n" + loop(READ).replace("to %n", "to %nine")
    assert frequency_of(named(program_of(func("f", body)), "x").owner) == LOOP_TRIPS


def test_a_function_that_gives_no_object_is_not_studied():
    asked = []
    functions = func("g", "", "", "int", "%n"), func("f", f"%x = {call('g')} : int")
    escapes, program = escapes_of(*functions, cost=lambda name: asked.append(name) or 1)
    assert (escapes.origin(named(program, "x")), asked) == (None, [])
