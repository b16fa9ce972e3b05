"""Programs that meet Lua's limits on locals, registers, upvalues and nesting still run right."""

import re
from functools import partial

import pytest
import support
from support import PIPELINES

# Lua itself checks these scripts, and verifying such large IR after every pass takes long.
run = partial(support.run, verify=False)

HEAD = """package T
@extern native println(string s)
@extern native I2S(int i) returns string
int array cells
"""


@pytest.mark.parametrize("pipeline", PIPELINES)
def test_only_the_coldest_of_many_live_locals_are_spilled(pipeline):
    count = 260
    lines = ["@noinline function crowd(int rounds) returns int", "\tvar hot = 0"]
    lines += [f"\tlet v{i} = cells[{i}]" for i in range(count)]
    lines += ["\tfor i = 1 to rounds", "\t\tcells[i] = hot", "\t\thot += i"]
    lines += [f"\tcells[{i}] = v{i} + v{(i + 1) % count}" for i in range(count)]
    lines += ["\treturn hot", "init", f"\tfor i = 0 to {count}", "\t\tcells[i] = i"]
    lines += [
        "\tprintln(I2S(crowd(cells[10])) + ' ' + I2S(cells[0]) + ' ' + I2S(cells[258]))".replace("'", '"')
    ]
    seen = run(HEAD + "\n".join(lines), pipeline)
    assert seen.output == "55 1 517\n"
    loop = re.search(r"for i = 1, rounds do\n(.*?)\bend\n", seen.script, re.S)
    assert "spilled[" in seen.script
    assert "spilled[" not in loop[1]


def test_many_short_lived_locals_share_registers_and_spill_nothing():
    steps = [f"\tlet v{i} = cells[{i}] + 1\n\tcells[{i + 1}] = v{i}\n\tcells[-1] += v{i}" for i in range(400)]
    seen = run(HEAD + "\n".join(["init", *steps, "\tprintln(I2S(cells[-1]))"]), "minimal")
    assert seen.output == f"{400 * 401 // 2}\n"
    assert "spilled" not in seen.script


@pytest.mark.parametrize("pipeline", PIPELINES)
def test_many_carried_values_rotate_at_once(pipeline):
    count = 230
    lines = ["init", *(f"\tvar v{i} = {i}" for i in range(count)), "\tfor i = 1 to 25 + cells[0]"]
    lines += ["\t\tlet first = v0", *(f"\t\tv{i} = v{i + 1}" for i in range(count - 1))]
    lines += [f"\t\tv{count - 1} = first", "\t\tcells[i] = i", f"\tprintln(I2S(v0 * 1000 + v{count - 1}))"]
    assert run(HEAD + "\n".join(lines), pipeline).output == "25024\n"


@pytest.mark.parametrize("pipeline", PIPELINES)
def test_hundreds_of_else_if_arms(pipeline):
    arms = [f"\t{'else ' * (i > 0)}if n == {i}\n\t\tcells[{i}] = {i * 3}" for i in range(600)]
    lines = ["function pick(int n)", *arms, "\tcells[-1]++", "init", "\tfor n = 590 to 610", "\t\tpick(n)"]
    lines += ["\tprintln(I2S(cells[599] + cells[589] + cells[-1]))"]
    assert run(HEAD + "\n".join(lines), pipeline).output == f"{599 * 3 + 21}\n"


@pytest.mark.parametrize("pipeline", PIPELINES)
def test_very_long_expressions_and_argument_lists(pipeline):
    reads = [f"cells[{i}]" for i in range(300)]
    lines = ["function sum(vararg int xs) returns int", "\tvar total = 0", "\tfor x in xs", "\t\ttotal += x"]
    lines += [
        "\treturn total",
        f"@noinline function ends({', '.join(f'int p{i}' for i in range(300))}) returns int",
    ]
    lines += [
        f"\treturn {' + '.join(f'p{i}' for i in range(300))}",
        "init",
        "\tfor i = 0 to 299",
        "\t\tcells[i] = i",
    ]
    lines += [
        f"\tprintln(I2S({text}))"
        for text in (" + ".join(reads), f"sum({', '.join(reads)})", f"ends({', '.join(reads)})")
    ]
    lines += [f"\tprintln({' + '.join(f'I2S({read})' for read in reads)})"]
    assert (
        run(HEAD + "\n".join(lines), pipeline).output == "44850\n" * 3 + "".join(map(str, range(300))) + "\n"
    )


def test_hot_functions_reach_hundreds_of_arrays_through_locals():
    count = 1000
    lines = [f"int array a{i}\n@noinline function f{i}(int n)\n\ta{i}[n] += n" for i in range(count)]
    for first in range(0, count, 50):
        lines += [
            f"@noinline function g{first}(int n) returns int",
            *(f"\tf{i}(n)" for i in range(first, first + 50)),
        ]
        lines += [f"\treturn {' + '.join(f'a{i}[n]' for i in range(first, first + 10))}"]
    lines += ["init", "\tvar total = 0", "\tfor n = 1 to 20"]
    lines += [*(f"\t\ttotal += g{first}(n)" for first in range(0, count, 50)), "\tprintln(I2S(total))"]
    seen = run(HEAD + "\n".join(lines))
    assert seen.output == f"{210 * 200}\n"
    declared = set(re.findall(r"\w+", " ".join(re.findall(r"^\s*local (.*)", seen.script, re.M))))
    arrays = set(re.findall(r"\b(T_a\w+)\[", seen.script))
    assert len(arrays) == 200
    assert arrays <= declared
