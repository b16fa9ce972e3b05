"""Each line that ends in `// ! NAME` gets that warning, and no other line gets any."""

import re

import pytest

from wurst_dialect.diagnostics import CompileError
from wurst_dialect.frontend import compile_program
from wurst_dialect.frontend.files import source_from_text

PRELUDE = """package Base
public native use1(int i)
public native coin() returns bool
public interface Action
    function run()
public function later(Action action)
    action.run()
public tuple pair(int a, int b)
public class Thing
    int n
    int array[2] cells
endpackage
package Main
import Base
"""

CAPTURES = """
function counted() returns int
    var n = 0
    later() ->
        n++ // ! captured-assignment
    return n
function best() returns int
    var top = 0
    later() ->
        if top < 5
            top = 5 // ! captured-assignment
    return top
function neverReadAgain()
    var done = false
    later() ->
        done = true // ! captured-assignment
function seenByNoSibling()
    var n = 0
    later() ->
        n = 2 // ! captured-assignment
        use1(n)
    later(() -> use1(n))
function nested()
    var n = 0
    later() ->
        use1(n)
        later() ->
            n++ // ! captured-assignment
            use1(n)
function ownState()
    var ticks = 0
    use1(ticks)
    while coin()
        later() ->
            if ticks > 3
                return
            ticks++
function ownFieldOfATuple()
    var at = pair(0, 0)
    while at.a < 3
        later() ->
            while at.b < 3
                at.b++
        at.a++
    later() ->
        at.b += 2 // ! captured-assignment
"""

VALUES = """
int written = 0 // ! unused-variable
int read = 0
public int exported = 0
int _spare = 0
function locals(int _ignored, int unused) // ! unused-parameter
    let never = 1 // ! unused-variable
    let _meant = 1
    var onlyCounted = 0 // ! unused-variable
    onlyCounted++
    var overwritten = 1 // ! unused-value
    overwritten = 2
    use1(overwritten)
    overwritten = 3 // ! unused-value
    written = read
function quiet()
    var chosen = 0
    if coin()
        chosen = 1
    else
        chosen = 2
    var thing = new Thing()
    use1(chosen + thing.n)
    thing = null
    var previous = 5
    for i = 0 to 3
        if coin()
            previous = 6
            continue
        use1(previous)
        previous = 7
function copyOfATuple(pair given)
    var copy = given
    use1(copy.a)
    copy.a = 1 // ! unused-value
function itself(Thing thing, Thing other)
    read = read // ! self-assignment
    thing.n = thing.n // ! self-assignment
    thing.cells[1] = thing.cells[1] // ! self-assignment
    thing.n = other.n
    thing.cells[0] = thing.cells[1]
    for i = 0 to 3
        i += 1 // ! changed-loop-variable
"""

CLASSES = """
class Parent
    private int hidden = 1 // ! unused-private
    private int stored = 1 // ! unused-private
    private int shown = 1
    private construct(int _a, int _b)
    construct()
        stored = shown
        later(() -> destroy this)
        if helper()
            destroy this // ! destroy-in-constructor
    private function helper() returns bool
        return coin()
    private function nobodyCalls() // ! unused-private
    @compiletime private static function define()
    function hook(int forChildren)
        use1(1)
    function stub(int forLater)
        skip
    function plain(int unused) // ! unused-parameter
        use1(1)
class Child extends Parent
    override function hook(int forChildren)
        use1(2)
module Saving
    int version = 1
    function save(Thing into)
        wurstForFields((_name, value) -> use1(value + into.n))
class Saved
    use Saving
"""

IMPORTS = """import Unneeded // ! unused-import
import OnlyActs
import Passes
import Extends
import Converts
import Types
import Settings
import public Handed
class Old<T>
init
    use1(passed + (1).twice() + limit)
    new Old<pair>()
    Kind _kind = null
endpackage
package Unneeded
import public Base
public int unneeded
endpackage
package OnlyActs
init
    skip
endpackage
package Passed
public int passed
endpackage
package Passes
import public Passed
endpackage
package Extends
public function int.twice() returns int
    return 2 * this
endpackage
package Converts
import Base
public function pairToIndex(pair p) returns int
    return p.a
public function pairFromIndex(int i) returns pair
    return pair(i, 0)
endpackage
package Types
public class Kind
endpackage
package Settings
@configurable public int limit = 1
endpackage
package Settings_config
@config int limit = 2
endpackage
package Handed
public int handed
endpackage
package Gathers
import Handed
"""


def warnings_of(inputs, **options):
    found = []
    compile_program(inputs, slips=True, warnings=found, **options)
    return found


@pytest.mark.parametrize("text", [CAPTURES, VALUES, CLASSES, IMPORTS], ids=lambda text: text.split()[1])
def test_marked_lines(text):
    lines = (PRELUDE + text).split("\n")
    marks = [(n, mark[1]) for n, line in enumerate(lines, 1) if (mark := re.search("// ! (.*)", line))]
    found = warnings_of([source_from_text("T.wurst", PRELUDE + text)])
    assert [(warning.line, warning.name) for warning in found] == marks


def test_libraries_jass_and_faulty_programs_get_none(tmp_path):
    (tmp_path / "Lib.wurst").write_text("package Lib\npublic function f(int unused)\n\tlet never = 1")
    jass = "function g takes integer a returns nothing\nlocal integer b = 1\nset b = b\nendfunction"
    own = [source_from_text("A.wurst", "package A\nimport Lib\ninit\n\tf(1)"), source_from_text("m.j", jass)]
    assert warnings_of(own, libs=[tmp_path]) == []
    found = []
    faulty = source_from_text("B.wurst", "package B\ninit\n\tlet a = 1\ninit\n\tmissing()")
    with pytest.raises(CompileError):
        compile_program([faulty], slips=True, warnings=found)
    assert found == []


def test_a_hidden_package_is_named_and_its_cycle_is_not(tmp_path):
    (tmp_path / "Assets.wurst").write_text("package Assets\nimport public Objects\npublic int icon = 1")
    (tmp_path / "Objects.wurst").write_text("package Objects")
    own = source_from_text("mine/Objects.wurst", "package Objects\nimport Assets\ninit\n\ticon++")
    (warning,) = warnings_of([own], libs=[tmp_path])
    assert (warning.name, warning.file) == ("hidden-package", "mine/Objects.wurst")
    assert warnings_of([tmp_path], libs=[tmp_path]) == []
