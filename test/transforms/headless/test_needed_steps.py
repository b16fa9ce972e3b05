"""Tests run after only the compile-time code that they can tell from its absence."""

import pytest

from transforms.headless.needed_steps import needs_of
from transforms.headless.testing import find_tests
from wurst_dialect.frontend import compile_source
from wurst_dialect.program import Program

SOURCE = """package P
nativetype hashtable extends handle
nativetype unit extends handle
native InitHashtable() returns hashtable
native SaveInteger(hashtable h, int a, int b, int v)
native LoadInteger(hashtable h, int a, int b) returns int
native GetRandomInt(int low, int high) returns int
native RemoveUnit(unit u)
@compiletimenative function check(int i)
function compiletime<T:>(T value) returns T
    return value
function hashtable.save(int a, int b, int v)
    SaveInteger(this, a, b, v)
interface Action
    function run()
class Box
    static let rows = InitHashtable()
    int n
    function put(int v)
        rows.save(this castTo int, 0, v)
    function get() returns int
        return LoadInteger(rows, this castTo int, 0)

var counter = 0
var source = false
var copied = 0
var late = 0
let shared = new Box()
let sharedId = compiletime(new Box() castTo int)
let table = InitHashtable()
let limit = 2 + compiletime(3)
Action kept = () -> begin
    late++
end
function next() returns int
    counter++
    return counter

@compiletime function advances()
    next()
let id = compiletime(next())
@compiletime function setsSource()
    source = true
@compiletime function copies()
    copied = source ? limit : 0
@compiletime function changesShared()
    shared.n = 1
@compiletime function changesById()
    (sharedId castTo Box).n = 1
@compiletime function fillsTable()
    table.save(1, 2, 3)
@compiletime function fillsItsOwnBox()
    new Box().put(1)
@compiletime function runsClosure()
    kept.run()
@compiletime function rolls()
    GetRandomInt(0, 1)
@compiletime function plays()
    RemoveUnit(null)

@Test function test()
    check({})
"""


def needs(expression, source=SOURCE):
    program = Program(compile_source(source.format(expression), tests=True))
    found = needs_of(program, find_tests(program))
    return [step.symbol for step in found.steps if "compiletime_" not in step.symbol], found.uses_game


@pytest.mark.parametrize(
    ("expression", "steps"),
    [
        ("limit", []),
        ("new Box()..put(2).get()", []),
        ("id", ["advances"]),
        ("source ? 1 : 0", ["setsSource"]),
        ("copied", ["setsSource", "copies"]),
        ("shared.n", ["changesShared"]),
        ("(sharedId castTo Box).n", ["changesById"]),
        ("LoadInteger(table, 1, 2)", ["fillsTable"]),
        ("late", ["runsClosure"]),
        ("GetRandomInt(0, 9)", ["rolls"]),
    ],
)
def test_what_an_expression_needs(expression, steps):
    assert needs(expression) == (steps, False)


def test_a_test_that_uses_the_game_needs_what_changes_it():
    assert needs("1)\n    RemoveUnit(null") == (["plays"], True)


def test_a_hashtable_with_other_keys_is_shared():
    source = SOURCE.replace("LoadInteger(rows, this castTo int, 0)", "LoadInteger(rows, 1, 0)")
    assert needs("new Box().get()", source) == (["fillsItsOwnBox"], False)
