"""Only what a pure native gives for one character is kept."""

import pytest
from support import run

PROGRAM = """package Test
@extern native println(int i)
@extern native StringLength(string s) returns int
@extern native StringHash(string s) returns int
@extern native StringCase(string s, boolean upper) returns string
@extern native Ask(string s) returns int
@extern native SubString(string s, int start, int stop) returns string
@noinline function sum(string s, int last) returns int
    var total = 0
    for i = -1 to last
        total = total * 3 + {term}
    return total
init
    println(sum("abAb", 5) + sum("ba", 1))
"""
NATIVES = """
local asked = 0
function natives.StringHash(s) return (s:byte() or 7) + #s end
function natives.Ask() asked = asked + 1 return asked end
"""
TERMS = {
    "StringHash(SubString(s, i, i + 1))": True,
    '(StringCase(SubString(s, i, i + 1), true) == "A" ? 1 : 0)': True,
    '(StringCase(SubString(s, i, i + 1), i > 1) == "B" ? 1 : 0)': False,
    "StringHash(SubString(s, i, i + 2))": False,
    "StringHash(SubString(s, i, last + 1))": False,
    "StringHash(s)": False,
    "Ask(SubString(s, i, i + 1))": False,
    "StringLength(SubString(s, i, i + 1))": False,
}


@pytest.mark.parametrize("term", TERMS)
def test_the_sum_stays(term):
    source = PROGRAM.format(term=term)
    seen = run(source, "wurst-minimal,wurst-canonicalize,wurst-tabulate-characters", natives=NATIVES)
    assert seen.output == run(source, "minimal", natives=NATIVES).output
    assert ("_of[" in seen.script) is TERMS[term]
