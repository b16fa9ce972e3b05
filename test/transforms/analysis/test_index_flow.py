"""Which ops look at a handle's number, and which make all handles keep theirs."""

import pytest
from support import module_of

from transforms.analysis.index_flow import IndexFlow
from wurst_dialect.editing import walk
from wurst_dialect.program import Program
from wurst_dialect.types import HANDLE

MODULE = """
wurst.native @keep(int)
wurst.native @show(string)
wurst.native @parse(string) -> int attributes {{effect = "pure"}}
wurst.class @Map(1)
wurst.class @Plain(2)
wurst.global @held : int
wurst.global @open : int attributes {{extern}}
wurst.global @cells[int] : int
wurst.global @keyed[int, any] : any
wurst.global @tables[int] : handle
wurst.func @main(%unit: handle, %n: int) -> int attributes {{export}} {{
  %zero = wurst.constant 0 : int
  %table = wurst.hashtable_new
  %other = wurst.hashtable_new
  %id = wurst.to_index %unit
  %element = wurst.retype converted %id
  %cast = wurst.retype to_int %element
  {body}
  wurst.return {result}
}}
"""
SUM = "%sum = wurst.add %id, %n : int\n"
KEY = "wurst.hashtable_save int %table[%n, %id], %n\n"
USE = "%x = wurst.ensure %a : int\n%y = wurst.mul %x, %n : int\n"
CLASSES = (
    "%m = wurst.new @Map\n%p = wurst.new @Plain\n%map = wurst.cast %m : int\n%plain = wurst.cast %p : int\n"
)
SAVED = CLASSES + "wurst.hashtable_save int %table[%map, %n], %cast\n"
LOADED = "%a = wurst.hashtable_load int %table[%n, %n]\n%x = wurst.ensure %a : int\n"

# The code, the ops that look at a number, and the obstacle.
CASES = {
    "keys": (KEY + "wurst.hashtable_flush %table[%id]", "", ""),
    "back to a handle": ("%h = wurst.from_index %id : handle", "", ""),
    "with null and with itself": ("%a = wurst.eq %id, %zero\n%b = wurst.eq %id, %cast", "", ""),
    "with an int": ("%a = wurst.eq %id, %n", "eq", ""),
    "an element as an int": ("%a = wurst.add %element, %n : int", "", ""),
    "an element that is cast": ("%a = wurst.add %cast, %n : int", "add", ""),
    "cast and back": ("%t = wurst.retype to_generic %cast\n%a = wurst.add %t, %n : int", "", ""),
    "an id as a T": ("%t = wurst.retype to_generic %id\n%a = wurst.add %t, %n : int", "add", ""),
    "as an object": ("%o = wurst.cast %id : object", "cast", ""),
    "an index": (
        "wurst.set @cells[%id], %n\n%a = wurst.get @cells[%n] : int\n%b = wurst.neg %a : int",
        "set",
        "",
    ),
    "through a global": (
        "wurst.set @held, %id\n%a = wurst.get @held : int\n%b = wurst.neg %a : int",
        "neg",
        "",
    ),
    "a local array's index": ("%l = wurst.local : array<int>\nwurst.store %l[%id], %n", "store", ""),
    "a loop's bound": ("wurst.for %l %i = %id to %n {\nwurst.continue %l\n}", "for", ""),
    "a keyed table's key": ("%k = wurst.erase %id\n%a = wurst.get @keyed[%n, %k] : any", "", ""),
    "a keyed table's value": (
        "%k = wurst.erase %id\nwurst.set @keyed[%n, %k], %k\n%a = wurst.get @keyed[%n, %k] : any\n" + USE,
        "mul",
        "",
    ),
    "a keyed table's row": ("%k = wurst.erase %n\n%a = wurst.get @keyed[%id, %k] : any", "get", ""),
    "as a string": ("%k = wurst.erase %id\n%s = wurst.ensure %k : string\nwurst.call @show(%s)", "", ""),
    "loaded": (SAVED + "%a = wurst.hashtable_load int %table[%map, %n]\n" + USE, "mul", ""),
    "loaded and compared": (SAVED + LOADED + "%b = wurst.eq %x, %n", "", ""),
    "loaded for a switch": (
        SAVED + LOADED + "".join(f"%b{i} = wurst.eq %x, %n\n" for i in range(5)),
        "eq eq eq eq eq",
        "",
    ),
    "loaded under any key": (SAVED + "%a = wurst.hashtable_load int %table[%n, %n]\n" + USE, "mul", ""),
    "under another class": (SAVED + "%a = wurst.hashtable_load int %table[%plain, %n]\n" + USE, "", ""),
    "in another store": (SAVED + "%a = wurst.hashtable_load real %table[%map, %n]\n" + USE, "", ""),
    "in another table": (SAVED + "%a = wurst.hashtable_load int %other[%map, %n]\n" + USE, "", ""),
    "a key is not loaded": (KEY + "%a = wurst.hashtable_load int %table[%n, %n]\n" + USE, "", ""),
    "loaded as an object": (
        SAVED + "%a = wurst.hashtable_load int %table[%n, %n]\n%x = wurst.ensure %a : int\n"
        "%o = wurst.cast %x : object\n%nil = wurst.constant null : any\n%has = wurst.ne %a, %nil",
        "",
        "",
    ),
    "through a saved table": (
        SAVED + "wurst.hashtable_save handle %other[%n, %n], %table\n"
        "%e = wurst.hashtable_load handle %other[%n, %n]\n%t = wurst.ensure %e : handle\n"
        "%a = wurst.hashtable_load int %t[%map, %n]\n" + USE,
        "mul",
        "",
    ),
    "shown": (KEY + "%s = wurst.int_to_string %id\nwurst.call @show(%s)", "int_to_string", ""),
    "a key elsewhere": (KEY + SUM + "wurst.hashtable_save int %other[%n, %sum], %n", "add", ""),
    "a key beside it": (
        KEY + SUM + "%a = wurst.hashtable_load int %table[%n, %sum]",
        "add",
        "hashtable_load",
    ),
    "parsed and compared": (
        "%s = wurst.int_to_string %id\n%i = wurst.call @parse(%s) : int\n%a = wurst.eq %i, %cast",
        "int_to_string eq",
        "eq",
    ),
    "computed into a T": (SUM + "%t = wurst.retype to_generic %sum", "add", "retype"),
    "kept by the game": ("wurst.call @keep(%id)", "call", "call"),
    "in the game's global": ("wurst.set @open, %id", "set", "set"),
    "in a tuple": ("%t = wurst.tuple %id, %n : tuple<a: int, b: int>", "tuple", "tuple"),
    "erased and compared": ("%a = wurst.erase %id\n%b = wurst.erase %n\n%c = wurst.eq %a, %b", "eq", "eq"),
    "returned to other Lua": ("", "return", "return"),
}


@pytest.mark.parametrize("name", CASES)
def test_observers_and_obstacle(name):
    body, observers, obstacle = CASES[name]
    module = module_of(MODULE.format(body=body, result="%n" if body else "%id"))
    reached = IndexFlow(Program(module), walk(module)).follow(HANDLE)
    assert " ".join(use.op.name.removeprefix("wurst.") for use in reached.observers) == observers
    assert (reached.obstacle.name.removeprefix("wurst.") if reached.obstacle else "") == obstacle
