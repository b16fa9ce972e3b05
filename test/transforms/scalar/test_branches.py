"""What moves into a branch, and which results of constructs are threaded."""

import pytest
from support import module_of
from support.sketches import after, func, when, work

from transforms.scalar.thread_jumps import MAX_CHAIN

USE = 'wurst.native @use(int) attributes {effect = "writes"}  wurst.global @other : int\n'


@pytest.mark.parametrize(
    ("passed", "is_sunk"),
    [("%y = wurst.get @other : int", True), (when("wurst.return"), True), (when(work(1)), False)],
    ids=["a read", "an exit", "a store"],
)
def test_a_read_sinks_past_what_writes_nothing(passed, is_sunk):
    body = f"%x = wurst.get @total : int\n{passed}\n" + when("wurst.call @use(%x)")
    text = after("wurst-sink-operands", USE, func("f", body))
    assert (text.index("wurst.get @total") > text.rindex("wurst.if")) == is_sunk


CONSTANTS = "%no = wurst.constant false : bool  %one = wurst.constant 1 : int\n"
CHOICE = "wurst.if %c -> {} {{ wurst.yield {} }} else {{ {} }}"


@pytest.mark.parametrize(
    ("right_side", "is_threaded"),
    [
        ("%holds = wurst.lt %n, %one", False),
        (f"%x = {CHOICE.format('int', '%one', 'wurst.yield %n')}  %holds = wurst.lt %x, %n", True),
        (f"%x = {CHOICE.format('bool', '%no', 'wurst.abort')}  %holds = wurst.eq %x, %c", True),
    ],
    ids=["a comparison", "a choice of ints", "an abort"],
)
def test_only_an_expression_is_left_to_luas_and(right_side, is_threaded):
    found = f"%found = wurst.if %c -> bool {{ {right_side} wurst.yield %holds }} else {{ wurst.yield %no }}"
    body = CONSTANTS + found + when("wurst.call @use(%n)", "%found")
    assert ("wurst.if %found" not in after("wurst-thread-jumps", USE, func("f", body))) == is_threaded


def test_a_used_result_of_a_loop_keeps_no_other():
    body = """%r:3 = wurst.for %l %i = %n to %n (%a = %n, %b = %n, %d = %n) -> int, int, int {
  %product = wurst.mul %a, %i : int  %sum = wurst.add %d, %i : int
  wurst.continue %l(%product, %b, %sum)
}"""
    text = after("wurst-canonicalize", func("f", body, "", "int", "%r#2"))
    assert ("wurst.add" in text, "wurst.mul" in text) == (True, False)


@pytest.mark.parametrize("name", ["a b", "größe"])
def test_a_tuple_whose_elements_suit_no_local(name):
    text = after(
        "wurst-scalarize-tuples",
        f'wurst.func @f(%p: tuple<"{name}": int, y: int>) -> int {{'
        "%x = wurst.extract %p[0] : int  wurst.return %x }",
    )
    assert "tuple" not in str(module_of(text))


@pytest.mark.parametrize("sums", [0, MAX_CHAIN + 1])
def test_sums_of_a_result_are_no_chain_of_tests(sums):
    body = f"""{CONSTANTS}
%found = wurst.if %c -> bool {{
  {work(1)} %less = wurst.lt %n, %one  wurst.yield %less
}} else {{ wurst.yield %no }}
%x0 = wurst.if %found -> int {{ wurst.call @use(%n) wurst.yield %n }} else {{ wurst.yield %one }}
"""
    body += "".join(f"%x{k + 1} = wurst.add %x{k}, %n : int\n" for k in range(sums))
    assert "wurst.if %found" not in after("wurst-thread-jumps", USE, func("f", body))
