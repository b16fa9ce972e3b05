"""`ExecuteFunc` starts a thread."""

from support import same_in_every_pipeline

SOURCE = """
package Test
native println(string s)
native ExecuteFunc(string name)
native TriggerSleepAction(real seconds)

function inner()
    println("inner")

function sleeper()
    ExecuteFunc("inner")
    TriggerSleepAction(1)
    println("woke")

init
    ExecuteFunc("sleeper")
    println("went on")
"""


def test_the_caller_goes_on_while_the_function_sleeps():
    assert same_in_every_pipeline(SOURCE, seconds=2).output == "inner\nwent on\nwoke\n"
