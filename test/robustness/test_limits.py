"""Input past a limit gets a quick refusal in little memory, and input just below it gives valid Lua."""

import subprocess
import sys

import pytest
from support import run

HEAD = """package T
native println(string s)
@extern native I2S(int i) returns string
int array cells
"""
START, SHOW = "init\n\tcells[-1] = 3\n", "\tprintln(I2S(cells[1]))\n"
MEMORY_CAP, CPU_CAP = 600 << 20, 60


def each(count, template, separator="", first=0):
    return separator.join(template.format(i=i, last=i - 1) for i in range(first, count))


def nested(count, head, innermost="cells[1] += 1"):
    heads = [head.format(i=i) for i in range(count)]
    return "".join("\t" * depth + f"{line}\n" for depth, line in enumerate([*heads, innermost], 1))


REFUSED = {
    "is nested more than": f"init\n\tcells[0] = {'(' * 200_000}1",
    "chains more than": "init\n\tcells[0] = 1" + " + cells[1]" * 20_000,
    "loops are nested too deeply": START + nested(100, "for i{i} = 0 to cells[0]") + SHOW,
    "holds more than 1000 values": "tuple t0(int a, int b)\n"
    + each(40, "tuple t{i}(t{last} a, t{last} b)\n", first=1)
    + f"t39 whole\ninit\n\tprintln(I2S(whole{'.a' * 40}))",
    "copies of modules": "module M0\n\tint x\n"
    + each(30, "module A{i}\n\tuse M{last}\nmodule M{i}\n\tuse A{i}\n\tuse M{last}\n", first=1)
    + "class C\n\tuse M29\n",
    "made of more than": "class B<T:, U:>\nfunction f<T:>(T _x)\n\tf(new B<T, T>())\ninit\n\tf(1)\n",
    "different types": each(6, "class B{i}<T:>\n")
    + "function f<T:>(T _x)\n"
    + each(6, "\tf(new B{i}<T>())\n")
    + "init\n\tf(1)\n",
    # A Lua jump spans at most 131,071 instructions.
    "too large or too deeply nested for Lua": "function f(vararg int _all)\n\tcells[1]++\n"
    + f"{START}\tfor i = 0 to cells[0]\n"
    + f"\t\tf({each(2000, '{i}', ',')})\n" * 70,
}

CAPPED = f"""
import resource, sys
from tools.wurst_lua.main import main
resource.setrlimit(resource.RLIMIT_AS, ({MEMORY_CAP}, {MEMORY_CAP}))
resource.setrlimit(resource.RLIMIT_CPU, ({CPU_CAP}, {CPU_CAP}))
sys.exit(main(sys.argv[1:]))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the memory cap needs Linux")
@pytest.mark.parametrize("message", REFUSED)
def test_past_a_limit(message, tmp_path):
    (tmp_path / "T.wurst").write_text(HEAD + REFUSED[message], "utf-8")
    command = [sys.executable, "-c", CAPPED, "build", "T.wurst", "--pipeline", "minimal", "-o", "out.lua"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    errors = [line for line in done.stderr.splitlines() if ": error: " in line]
    assert done.returncode == 1, done.stderr[:500]
    assert errors[0].startswith("T.wurst:")
    assert message in errors[0]
    assert not (tmp_path / "out.lua").exists()


def inlined_chain(count, head):
    functions = [f"@inline function f{k}()\n{nested(3, head, f'f{k - 1}()')}" for k in range(1, count)]
    return f"function f0()\n\tcells[1]++\n{''.join(functions)}{START}\tf{count - 1}()\n"


def many_globals():
    """Each of two calls adds the first 260 globals to the result, and then doubles all of them."""
    return (
        each(640, "var g{i} = {i}\n")
        + "function f(int n)\n"
        + each(260, "\tlet v{i} = g{i}\n")
        + "\tfor i = 1 to n\n"
        + each(640, "\t\tg{i} *= 2\n")
        + each(260, "\tcells[1] += v{i}\n")
        + f"{START}\tf(cells[0] + 1)\n\tf(cells[0] + 2)\n\tcells[1] += g639\n"
    )


ACCEPTED = {
    "nested ifs": (START + nested(115, "if cells[{i} + 2] == 0"), 1),
    "nested whiles": (START + nested(115, "while cells[1] == cells[{i} + 2]"), 1),
    "nested fors": (START + nested(30, "for i{i} = 0 to cells[0]"), 1),
    "ifs nested by inlining": (inlined_chain(90, "if cells[{i} + 2] == 0"), 1),
    "whiles nested by inlining": (inlined_chain(90, "while cells[1] == cells[{i} + 2]"), 1),
    "fors nested by inlining": (inlined_chain(60, "for i{i} = 0 to cells[0]"), 1),
    "nested calls": (
        "@noinline function f(int a, int b, int c) returns int\n\treturn a + b + c\n"
        f"{START}\tcells[1] = {'f(cells[-1], cells[2], ' * 110}1{')' * 110}\n",
        331,
    ),
    "a long chain of and": (f"{START}\tif {each(1500, 'cells[{i}] == 0', ' and ')}\n\t\tcells[1] = 1\n", 1),
    "many guards in a loop": (
        f"{START}\tfor i = 0 to cells[0]\n"
        + each(
            302,
            "\t\tlet v{i} = cells[{i}]\n\t\tif v{i} > 0\n\t\t\tcontinue\n\t\tcells[1] += v{i} + 1\n",
            "",
            2,
        ),
        300,
    ),
    "a wide tuple as argument and result": (
        f"tuple t({each(300, 'int e{i}', ', ')})\nt kept\n"
        "@noinline function swap(t given) returns t\n\tlet old = kept\n\tkept = given\n\treturn old\n"
        f"{START}\tlet first = t({each(300, 'cells[0] + {i}', ', ')})\n"
        "\tlet second = swap(swap(first))\n\tcells[1] = second == first ? second.e299 : 0\n",
        299,
    ),
    "many captures": (
        f"interface F\n\tfunction run() returns int\nF kept\n{START}"
        + each(300, "\tlet v{i} = cells[{i}] + 1\n")
        + f"\tkept = () -> {each(300, 'v{i} * v{i}', ' + ')}\n\tcells[1] = kept.run()\n",
        300,
    ),
    "many globals and live locals": (many_globals(), 3 * sum(range(260)) + 8 * 639),
    "calls that double at each level": (
        "@inline function f0()\n\tcells[1]++\n"
        + each(40, "@inline function f{i}()\n\tf{last}()\n\tf{last}()\n", first=1)
        + f"{START}\tif cells[0] > 0\n\t\tf39()\n\tf3()\n",
        8,
    ),
    "a string that doubles on each line": (
        f'{START}\tif cells[0] > 0\n\t\tlet s0 = "ab"\n'
        + each(45, "\t\tlet s{i} = s{last} + s{last}\n", first=1)
        + "\t\tprintln(s44)\n",
        0,
    ),
}


@pytest.mark.parametrize("pipeline", ["minimal", "release"])
@pytest.mark.parametrize("name", ACCEPTED)
def test_below_the_limits(name, pipeline):
    source, expected = ACCEPTED[name]
    assert run(HEAD + source + SHOW, pipeline, verify=False).output == f"{expected}\n"
