"""Programs that grow in one direction each. Their values come from a native, so no pass folds them."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

Lines = Iterator[str]

NATIVES = """\
package Natives
@extern public native println(string s)
@extern public native I2S(int i) returns string
@extern public native GetRandomInt(int low, int high) returns int
public function roll() returns int
	return GetRandomInt(0, 1000)
public function show(int i)
	println(I2S(i))
endpackage
"""


def _repeated(statements: Iterable[str]) -> Lines:
    """An `init` block whose statements are hot, so that every pass takes an interest."""
    yield "init\n\tvar x = roll()\n\tvar y = roll()\n\twhile roll() > 900"
    for statement in statements:
        yield "\t\t" + statement.replace("\n", "\n\t\t")
    yield "\tshow(x + y)"


def functions(n: int) -> Lines:
    for i in range(n):
        yield f"function f{i}(int a) returns int\n\tif a > {i}\n\t\tshow(a)\n\treturn a * {i + 2} + roll()"
    yield from _repeated(f"x = f{i}(x) + f{i * 7 % n}(y)" for i in range(n))


def statements(n: int) -> Lines:
    yield "int array cells\nvar total = 0"
    kinds = (
        "x = x * {i} + y",
        "cells[x mod 8191] = y + {i}",
        "if x > y + {i}\n\ty = y + cells[{i}]",
        "total += x div {i}",
        "show(total + cells[y])",
        "if cells[{i}] == x or total < y\n\tx++\nelse\n\ty--",
    )
    yield from _repeated(kinds[i % len(kinds)].format(i=i + 1) for i in range(n))


def globals_(n: int) -> Lines:
    for i in range(n):
        yield f"var g{i} = roll()"
    yield from _repeated(f"g{i} += g{(i * 7 + 1) % n}\nif g{i} > x\n\ty += g{i // 2}" for i in range(n))


def call_depth(n: int) -> Lines:
    yield "var total = 0\nfunction f0(int a) returns int\n\treturn a + roll()"
    for i in range(1, n + 1):
        yield f"function f{i}(int a) returns int\n\ttotal += a\n\tif a == {i}\n\t\treturn total"
        yield f"\treturn f{i - 1}(a + total) * 3"
    yield from _repeated([f"x = f{n}(x)"])


def classes(n: int) -> Lines:
    yield "abstract class Shape\n\tint size = roll()\n\tabstract function area(int a) returns int"
    yield "Shape array shapes"
    for i in range(n):
        yield f"class C{i} extends Shape\n\tint own = roll()"
        yield f"\toverride function area(int a) returns int\n\t\treturn size * own + a * {i}"
    yield from _repeated(
        f"shapes[roll()] = new C{i}()\nx += shapes[y].area(x)\n"
        f"if shapes[x] instanceof C{i}\n\tdestroy shapes[x]"
        for i in range(n)
    )


def else_if_arms(n: int) -> Lines:
    yield "function pick(int a, int b) returns int\n\tvar r = 0\n\tif a == 0\n\t\tr = roll()"
    for i in range(1, n):
        yield f"\telse if a {'==' if i < n // 2 else '< b +'} {i}\n\t\tr = b * {i} + roll()"
    yield "\treturn r"
    yield from _repeated(["x = pick(x, y)", "y = pick(y, x)"])


def loops(n: int) -> Lines:
    yield "int array cells\nvar total = 0"
    kinds = (
        "for i = 0 to x\n\ttotal += cells[i] * {i} + y",
        "while x > {i}\n\tx -= cells[y] + 1\n\tif x == total\n\t\tbreak",
    )
    yield from _repeated(kinds[i % 2].format(i=i) for i in range(n))


def live_locals(n: int) -> Lines:
    yield "function crowded(int a) returns int"
    for i in range(n):
        yield f"\tvar v{i} = roll()"
    yield "\twhile roll() > a"
    for i in range(n):
        yield f"\t\tif v{i} > a\n\t\t\tv{i} += v{(i * 7 + 1) % n}"
    for i in range(n):
        yield f"\tshow(v{i})"
    yield "\treturn v0"
    yield from _repeated(["x = crowded(x)", "y = crowded(y)"])


def closures(n: int) -> Lines:
    yield "interface Step\n\tfunction run(int a) returns int\nStep array kept"
    yield "function twice(int a, Step step1) returns int\n\tlet r = step1.run(step1.run(a))"
    yield "\tdestroy step1\n\treturn r"
    yield from _repeated(
        f"let c{i} = y\nx = twice(x, a -> a * {i} + c{i})\nkept[x] = a -> a - c{i}\ny += kept[y].run(x)"
        for i in range(n)
    )


def appends(n: int) -> Lines:
    """A generated table of text, such as a tooltip or a terrain. It is all constants, so it does fold."""
    yield 'init\n\tvar s = ""'
    for i in range(n):
        yield f'\ts += "line {i} of a long text, such as the credits or a list of changes|n"'
    yield "\tprintln(s)"


def appends_to_unknown(n: int) -> Lines:
    yield "string log = I2S(roll())\ninit\n\tvar s = I2S(roll())"
    for i in range(n):
        number = " + I2S(roll())" if i % 50 == 0 else ""
        yield f'\t{"s" if i < n // 2 else "log"} += "line {i} of a text with a number now and then"{number}'
    yield "\tprintln(s)\n\tprintln(log)"


def inheritance(n: int) -> Lines:
    yield "class C0\n\tint own0 = roll()\n\tfunction area(int a) returns int\n\t\treturn own0 * a"
    yield "C0 array shapes"
    for i in range(1, n):
        yield f"class C{i} extends C{i - 1}\n\tint own{i} = roll()"
        yield f"\toverride function area(int a) returns int\n\t\treturn super.area(a) + own{i}"
    yield from _repeated(f"shapes[roll()] = new C{i}()\nx += shapes[y].area(x)" for i in range(n))


def packages(n: int) -> Lines:
    for i in range(n):
        yield f"public var g{i} = roll()\npublic function f{i}(int a) returns int\n\treturn a * g{i}"
        yield f"init\n\tshow(f{i // 2}(f{max(i - 1, 0)}(roll())))"
        yield f"endpackage\npackage P{i + 1}\nimport Natives\nimport P{i}"
        if (i + 1) // 2 != i:
            yield f"import P{(i + 1) // 2}"


def crowded_function() -> Lines:
    """2,300 lines, with 640 globals and a function of 260 live locals."""
    count, live = 640, 260
    for i in range(count):
        yield f"var g{i} = roll()"
    yield "function crowded(int a) returns int"
    for i in range(live):
        yield f"\tvar v{i} = g{i} + roll()"
    yield "\twhile roll() > a"
    for i in range(live):
        yield f"\t\tif v{i} > g{count - 1 - i}\n\t\t\tv{i} += v{(i * 7 + 1) % live}"
    for i in range(count):
        yield f"\tg{i} += v{i % live}"
    for i in range(0, count, 3):
        yield f"\tshow(g{i} + g{(i + 1) % count} + g{(i + 2) % count})"
    yield "\treturn v0"
    yield from _repeated(["x = crowded(x)", "y = crowded(y)"])


class Direction(NamedTuple):
    lines: Callable[[int], Lines]
    size: int
    """The smaller of the two sizes that are compared: large enough to stand out from the start-up."""


DIRECTIONS = {
    "functions": Direction(functions, 400),
    "statements": Direction(statements, 1200),
    "globals": Direction(globals_, 400),
    "call-depth": Direction(call_depth, 400),
    "classes": Direction(classes, 200),
    "else-if-arms": Direction(else_if_arms, 400),
    "loops": Direction(loops, 400),
    "live-locals": Direction(live_locals, 400),
    "closures": Direction(closures, 150),
    "packages": Direction(packages, 400),
    "appends": Direction(appends, 400),
    "appends-to-unknown": Direction(appends_to_unknown, 400),
    "inheritance": Direction(inheritance, 100),
}


def source(lines: Iterable[str]) -> str:
    return "\n".join([NATIVES, "package P0\nimport Natives", *lines, ""])
