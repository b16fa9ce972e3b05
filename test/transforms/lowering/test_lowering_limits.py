"""Sizes at which the lowering changes to another shape."""

from support import run

from transforms.lowering.cases import MIN_CASES
from transforms.lowering.field_groups import MAX_NEAR_CLASSES
from transforms.lowering.lower_hashtables import MAX_OWN_ROWS
from transforms.lowering.objects import MIN_SHARED_RESETS


def script_of(symbols, body, attributes="export", passes="wurst-lower-div-mod"):
    main = f"wurst.func @main() attributes {{{attributes}}} {{\n{body}\nwurst.return\n}}"
    return run(f"{symbols}\n{main}", passes).script


def test_only_so_many_constant_keys_get_a_row_of_their_own():
    body = "%made = wurst.hashtable_new\nwurst.set @table, %made\n" + "".join(
        f"%k{n} = wurst.constant {n} : int\n%t{n} = wurst.get @table : handle\n"
        f"wurst.hashtable_save int %t{n}[%k{n}, %k{n}], %k{n}\n"
        for n in range(MAX_OWN_ROWS + 2)
    )
    table = "wurst.global @table : handle attributes {constant}"
    script = script_of(table, body, passes="wurst-lower-hashtables{split_globals=true}")
    assert script.count("\ntable_int_row") == MAX_OWN_ROWS


def test_hot_code_resets_a_few_fields_itself():
    symbols = "wurst.class @Box(1)\n" + "".join(
        f"wurst.field @Box_f{n} of @Box : int\n" for n in range(MIN_SHARED_RESETS)
    )
    body = "".join(f"%box{n} = wurst.new @Box\n" for n in range(3))
    assert "Box_reset(" in script_of(symbols, body)
    assert "Box_reset(" not in script_of(symbols, body, "export, heat = 64")


def test_a_class_without_fields_starts_no_new_group():
    last = MAX_NEAR_CLASSES
    symbols = "wurst.class @C0(1)\n" + "".join(
        f"wurst.field @f{n} of @C{n} : int\nwurst.class @C{n + 1}({n + 2}) extends @C{n}\n"
        for n in range(last)
    )
    assert "reset_all" not in script_of(symbols, f"%c = wurst.new @C{last}")


def test_a_search_of_the_cases_stops_at_an_empty_arm():
    body = f"wurst.if %is{MIN_CASES} {{\nwurst.yield\n}} else {{\nwurst.call @println(%n)\n}}"
    for key in reversed(range(MIN_CASES + 1)):
        test = f"%k{key} = wurst.constant {key} : int\n%is{key} = wurst.eq %n, %k{key}\n"
        arm = f"wurst.if %is{key} {{\nwurst.call @println(%k{key})\n}} else {{\n{body}\n}}"
        body = test + (body if key == MIN_CASES else arm)
    source = f"""wurst.native @println(int)
wurst.func @main() attributes {{export, heat = 64}} {{
  %last = wurst.constant {MIN_CASES} : int
  %beyond = wurst.constant {MIN_CASES + 1} : int
  wurst.for %l %n = %last to %beyond {{
    {body}
    wurst.continue %l
  }}
  wurst.return
}}"""
    seen = run(source, "wurst-lower-div-mod")
    assert seen.output == f"{MIN_CASES + 1}\n" and "(n < 4)" in seen.script
