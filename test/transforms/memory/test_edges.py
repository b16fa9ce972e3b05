"""Odd names and near misses for the passes on memory."""

import pytest
from support import module_of
from support.sketches import after, func, loop

from transforms.memory.keep_keys import KEPT

USE = 'wurst.native @use(int) attributes {effect = "writes"}\n'


def increment(place):
    return f"%old = wurst.get {place} : int  %new = wurst.add %old, %n : int  wurst.set {place}, %new\n"


@pytest.mark.parametrize("name", ["a b", "größe"])
def test_a_field_whose_name_suits_no_local(name):
    field = f'@"Box_{name}"'
    body = "%box = wurst.new @Box\n" + loop(increment(f"{field}[%box]") + "wurst.call @use(%new)")
    text = after(
        "wurst-replace-objects",
        USE,
        f"wurst.class @Box(1) wurst.field {field} of @Box : int",
        func("f", body),
    )
    assert "wurst.new" not in str(module_of(text))


@pytest.mark.parametrize("name", ["a b", "größe"])
def test_a_global_whose_name_suits_no_local(name):
    place = f'@"count_{name}"'
    text = after("wurst-promote-globals", f"wurst.global {place} : int", func("f", loop(increment(place))))
    module_of(text).verify()
    assert text.index("wurst.get") < text.index("wurst.for")


def test_globals_that_a_loop_only_reads_leave_room_for_one_that_it_changes(monkeypatch):
    monkeypatch.setattr("transforms.memory.promote_globals.MAX_PROMOTED", 1)
    reads = "%a = wurst.get @fixed : int  %b = wurst.get @fixed : int\n"
    text = after(
        "wurst-promote-globals", "wurst.global @fixed : int", func("f", loop(reads + increment("@total")))
    )
    assert text.index("wurst.get @total") < text.index("wurst.for")


def keyed(body):
    return f"""wurst.global @cells[int] : int
wurst.func @f(%u: handle, %s: string, %n: int) attributes {{export}} {{
  %t = wurst.hashtable_new  {body}  wurst.return
}}"""


HANDLE_KEY = "%id = wurst.to_index %u  wurst.hashtable_save int %t[%n, %id], %n\n"
MIXED_STRING = """%key = wurst.to_index %s  %next = wurst.add %key, %n : int
%other = wurst.hashtable_new  %same = wurst.eq %key, %next  %back = wurst.from_index %key : string
"""


def test_strings_keep_their_numbers_though_handles_do_not():
    text = after("wurst-keep-keys", keyed(HANDLE_KEY + MIXED_STRING))
    assert "wurst.to_index %u" not in text
    assert "wurst.from_index %key" in text


def test_a_module_is_marked_only_if_a_key_is_kept():
    assert KEPT in after("wurst-keep-keys", keyed(HANDLE_KEY))
    assert KEPT not in after("wurst-keep-keys", keyed(MIXED_STRING))


def test_a_number_that_a_first_run_gave_out_stays():
    text = keyed(HANDLE_KEY + "wurst.set @cells[%id], %n")
    once = after("wurst-keep-keys", text)
    assert "wurst.to_index" in once
    assert after("wurst-keep-keys,wurst-keep-keys", text) == once


def test_an_element_of_an_old_generic_needs_no_look_up():
    back = "%element = wurst.retype converted %id  %back = wurst.from_index %element : handle"
    text = after("wurst-keep-keys", keyed(HANDLE_KEY + back))
    assert "from_index" not in text
    assert "__wurst_handle_of" not in text


def test_a_value_from_inside_a_block_is_forwarded_as_its_result():
    block = """wurst.block %b {
  wurst.for %l %i = %n to %n {
    %sum = wurst.add %i, %n : int  wurst.set @total, %sum
    wurst.if %c { wurst.break %b }
    wurst.continue %l
  }
  wurst.abort
}"""
    text = after("wurst-forward-loads", func("f", block + "%x = wurst.get @total : int", "", "int", "%x"))
    assert "wurst.get" not in str(module_of(text))
