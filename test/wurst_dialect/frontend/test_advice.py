"""A beginner's mistakes get the help that they call for."""

import pytest

from wurst_dialect.diagnostics import CompileError
from wurst_dialect.frontend import compile_source

DECLARATIONS = """\
package P
interface Task
    function run()
class Box<T>
function later(Task task)
function spawn(int id)
function int.twice()
function idle()
"""


def messages(text):
    with pytest.raises(CompileError) as caught:
        compile_source(text)
    return [diagnostic.render() for diagnostic in caught.value.diagnostics]


@pytest.mark.parametrize(
    ("statement", "advice"),
    [
        ("# note", "starts with `//`"),
        ("for (int i = 0; i < 9; i++)", "`for i = 0 to 9`"),
        ("for i in 0..9", "`for i = 0 to 9`"),
        ("if true {", "leave out the braces"),
        ('spawn(1); // "a" && b', "leave out the `;`"),
        ("while true:\n        skip", "leave out the `:`"),
        ("elif true", "`else if`"),
        ("if true then", "leave out the `then`"),
        ("call idle()", "leave out the `call`"),
        ("exitwhen true", "leave with `break`"),
        ("let a = true && false", "`and`"),
        ("let a = true || false", "`or`"),
        ("let a = !true", "`not`"),
        ("let a = 1 <> 2", "`!=`"),
        ("if 1 = 2", "`==`"),
        ("let a = 2 ^ 3", "`Pow(a, b)`"),
        ("a %= 3", "`x = x mod y`"),
        ("spawn(i++)", "are statements"),
        ("a[1][2] = 3", "one index"),
        ("let a = new int[3]", "`int array a`"),
        ("let a = 1.5f", "no exponent or suffix"),
        ("let a: int = 1", "the type goes first"),
        ("case 1", "indented under it"),
        ("let a = 'hello'", "double quotes"),
        ("spawn((1)", "this '(' is not closed"),
        ("idle()\n        idle()", "the line above opens no block"),
        ("float a = 1.", "write `real`"),
        ("let a = nil", "write `null`"),
        ("if 1\n        skip", "`!= 0`"),
        ('spawn("hfoo")', "`'hfoo'`"),
        ("later(function idle)", "pass a closure"),
        ("later(idle)", "`() -> idle()`"),
        ("(1).twice", "call it with `twice(...)`"),
        ("let a = new Box", "each parameter of `Box<T>`"),
        ("Box a = new Box<int>", "must be written out"),
        ("DisplayTextToPlayer()", "--jass-api"),
    ],
)
def test_statements(statement, advice):
    (message,) = messages(f"{DECLARATIONS}init\n    {statement}\n")
    assert advice in message


@pytest.mark.parametrize(
    ("declaration", "advice"),
    [
        ("import A, B", "one package on each line"),
        ("idle()", "statements belong in a function"),
        ("function f takes nothing returns nothing", "`function name(int a) returns int`"),
        ("function f(a, b)", "a type and then a name"),
        ("function f", "needs brackets"),
        ("function f() return int", "`returns int`"),
        ("function f() returns void", "has no `returns`"),
        ("int f(int a)", "`function name(...) returns int`"),
        ("init()", "takes no brackets"),
        ("class C\n    constructor()", "`construct(...)`"),
        ("class C implements Task\n    function run(int a)", "does not implement it: it takes 0 parameters"),
    ],
)
def test_declarations(declaration, advice):
    (message,) = messages(f"{DECLARATIONS}{declaration}\n")
    assert advice in message


@pytest.mark.parametrize("text", ["import A", "function f()\n\tskip", "init\n\tskip"])
def test_code_outside_a_package(text):
    assert "start the file with `package Name`" in messages(text)[0]


def test_jass_gets_no_advice_about_wurst():
    assert "help" not in messages("function f takes nothing returns nothing\ncall f(1 2)\nendfunction")[0]


def test_stray_characters_do_not_end_the_run():
    assert len(messages('package P\ninit\n\tf();\n\tf("a)\n\tf(1 2)\n')) == 3


def test_a_block_that_is_not_indented():
    warnings = []
    compile_source(
        f"{DECLARATIONS}init\n    if true\n    idle()\n    for i = 0 to 1\n    idle()", warnings=warnings
    )
    assert [(warning.line, warning.message) for warning in warnings] == [
        (10, "no block follows this line"),
        (12, "no block follows this line"),
    ]


def test_a_parameter_of_unknown_type_makes_no_call_ambiguous():
    assert len(messages(f"{DECLARATIONS}function spawn(Gone id)\ninit\n    spawn(1)")) == 1


def test_a_variable_event():
    warnings = []
    native = "native TriggerRegisterVariableEvent(string name)\n"
    compile_source(f'{DECLARATIONS}{native}init\n    TriggerRegisterVariableEvent("x")', warnings=warnings)
    assert ["never fires" in warning.message for warning in warnings] == [True]
