import pytest
from support import run

from wurst_dialect.diagnostics import CompileError
from wurst_dialect.frontend import compile_program, compile_source
from wurst_dialect.frontend.files import source_from_text

VJASS = """
native println takes string s returns nothing
native I2S takes integer i returns string

function half takes integer this returns integer
    local integer step = 2
    return this / step
endfunction

library Base
    globals
        public constant integer LIMIT = 3
    endglobals
endlibrary

library Middle requires optional Base
endlibrary

scope Main initializer start uses Middle
    globals
        private integer array squares[4]
    endglobals

    private function interface Action takes nothing returns nothing

    module Counted
        static integer made = 0
    endmodule

    private struct Point extends array
        implement optional Counted
        integer x = 1

        public stub method grow takes integer from, integer to returns nothing
            set to = to - from
            set .x = .x + to
        endmethod

        ondestroy
            debug call println("gone at " + I2S(.x))
        endondestroy
    endstruct

    function integer.twice takes nothing returns integer
        return this * 2
    endfunction

    private function start takes nothing returns nothing
        local Point p = new Point
        local integer end = LIMIT
        local integer i = 0
        loop
            exitwhen i > end
            set squares[i] = i * i
            set i = i + 1
        endloop
        call p.grow(1,
            squares[3])
        static if true or false and false then
            call println("and binds tighter")
        elseif half(p.x) == 4 then
            call println("two
lines " + I2S(squares.length.twice()))
        endif
        call p.destroy()
    endfunction
endscope
"""

WITH_ENDS = """
package Test
native println(string s)

enum Mood
    CALM
    ANGRY
end

interface Speaker
    function speak(Mood mood)
end

interface Silent
    method hush takes nothing returns nothing defaults nothing
    method wait takes nothing returns nothing
endinterface

abstract class Animal implements Speaker
    string name
    construct(string name)
        this.name = name
    end
    abstract function legs() returns int
end

class Dog extends Animal
    construct()
        super("dog")
    end
    override function legs() returns int
        return 4
    end
    function speak(Mood mood)
        switch mood
            case CALM
                println(name)
            default
                println("grr")
        end
    end
end

init
    let dog = new Dog()
    for i = 1 to dog.legs() step 2
        dog.speak(i == 1 ? Mood.CALM : Mood.ANGRY)
    end
    Speaker echo = (Mood mood) -> begin
        println("echo")
    end
    while true
        echo.speak(Mood.CALM)
        break
    end
    destroy dog
end
"""


@pytest.mark.parametrize(
    ("source", "output"), [(VJASS, "two\nlines 8\ngone at 9\n"), (WITH_ENDS, "dog\ngrr\necho\n")]
)
def test_programs(source, output):
    assert run(compile_source(source, "t.jurst"), "minimal").output == output


def test_wurst_imports_jurst():
    jurst = (
        'library Old\npublic function f takes nothing returns string\nreturn "old"\nendfunction\nendlibrary'
    )
    wurst = "package New\nimport Old\nnative println(string s)\ninit\n\tprintln(f())"
    module = compile_program([source_from_text("Old.jurst", jurst), source_from_text("New.wurst", wurst)])
    assert run(module, "minimal").output == "old\n"


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("library A\ninit\nloop\nendif\nendinit", "4:1: error: expected 'endloop', found 'endif'"),
        ("library A\nstruct B\nint x", "expected 'endclass', found the end of the file"),
        ("library A\nint x[3]", "2:6: error: only an array has a size"),
        ("library A initializer missing", "1:23: error: cannot find function `missing`"),
        ("library A\ninit\n" + "loop\n" * 200, "nested more than 120 levels"),
    ],
)
def test_errors(source, message):
    with pytest.raises(CompileError, match=message):
        compile_source(source, "t.jurst")
