"""`ExecuteFunc` starts a thread for a function that sleeps."""

from support import same_in_every_pipeline

from wurst_dialect.frontend import compile_source

SOURCE = """
package Test
native println(string s)
native ExecuteFunc(string name)
native TriggerSleepAction(real seconds)

function inner()
    println("inner")

interface Action
    function run()

function perform(Action action)
    action.run()

function sleeper()
    ExecuteFunc("inner")
    perform(() -> skip)
    perform(() -> TriggerSleepAction(1))
    println("woke")

init
    ExecuteFunc("sleeper")
    println("went on")
"""


def test_the_caller_goes_on_while_the_function_sleeps():
    assert same_in_every_pipeline(SOURCE, seconds=2).output == "inner\nwent on\nwoke\n"


def test_any_other_function_is_just_called():
    assert "wurst.protected_call @inner()" in str(compile_source(SOURCE))
