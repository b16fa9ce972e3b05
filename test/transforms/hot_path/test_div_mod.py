"""`div` and `mod` give Jass's results for every combination of signs, folded or lowered, on both VMs."""

import math
from fractions import Fraction

import pytest
from support import run

DIVIDENDS = [-2147483647, -16, -9, -8, -7, -1, 0, 1, 7, 8, 9, 2147483647]
DIVISORS = [-2147483647, -8, -2, -1, 1, 2, 8, 2147483647]
HEAD = """package Test
@extern native println(string s)
@extern native I2S(int i) returns string
@extern native R2S(real r) returns string
"""


def quotient_and_modulus(a, b):
    quotient = math.trunc(Fraction(a) / Fraction(b))
    rest = a - quotient * b
    return quotient, rest + b if rest < 0 else rest


def program(dividends, divisors, type_name, show):
    """For each pair: both operands at run time, the divisor constant, and both constant."""
    lines = [HEAD, f"{type_name} array dividends", f"{type_name} array divisors", "init"]
    lines += [f"\tdividends[{i}] = {a}" for i, a in enumerate(dividends)]
    lines += [f"\tdivisors[{i}] = {b}" for i, b in enumerate(divisors)]
    for i, b in enumerate(divisors):
        lines.append(f"\tfor i = 0 to {len(dividends) - 1}")
        lines += [f"\t\tprintln({show('dividends[i]', divisor)})" for divisor in (f"divisors[{i}]", f"({b})")]
        lines += [f"\tprintln({show(f'({a})', f'({b})')})" for a in dividends]
    return "\n".join(lines)


def expected(dividends, divisors, show):
    order = [*(a for a in dividends for _ in range(2)), *dividends]
    return [show(*quotient_and_modulus(a, b)) for b in divisors for a in order]


@pytest.mark.parametrize(
    ("pipeline", "game_numbers"), [("minimal", False), ("spec", True), ("release", True)]
)
def test_ints(pipeline, game_numbers):
    source = program(DIVIDENDS, DIVISORS, "int", lambda a, b: f'I2S({a} div {b}) + " " + I2S({a} mod {b})')
    wrap = (lambda n: (n + 2**31) % 2**32 - 2**31) if game_numbers else int
    lines = run(source, pipeline, game_numbers=game_numbers, verify=False).output.splitlines()
    assert lines == expected(DIVIDENDS, DIVISORS, lambda q, r: f"{q} {wrap(r)}")


@pytest.mark.parametrize("pipeline", ["minimal", "release"])
def test_reals(pipeline):
    dividends, divisors = [-7.5, -4.0, -0.5, 0.5, 4.0, 7.5], [-2.0, -0.75, 0.75, 2.0]
    source = program(dividends, divisors, "real", lambda a, b: f"R2S({a} % {b})")
    lines = run(source, pipeline, verify=False).output.splitlines()
    assert [float(line) for line in lines] == expected(dividends, divisors, lambda _, r: r)


@pytest.mark.parametrize("pipeline", ["minimal", "release"])
@pytest.mark.parametrize("operator", ["div", "mod"])
def test_a_divisor_of_zero_is_an_error(pipeline, operator):
    source = f"{HEAD}int array zero\ninit\n\tprintln(I2S(7 {operator} zero[0]))\n"
    assert [fault.kind for fault in run(source, pipeline, allow_faults=True).faults] == ["error"]
