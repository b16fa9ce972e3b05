"""Random Wurst programs that are dense in short-lived objects, aliases, closures and method calls.

Their output does not depend on ids: an object is destroyed only when no allocation can follow its last use.
"""

import random

PRELUDE = """package Objects
@extern native println(string s)
@extern native I2S(int i) returns string
interface Step
	function apply(int x) returns int
class Box
	int value
	Box inner = null
	construct(int value)
		this.value = value
	function weight() returns int
		return value
	function bump(int by) returns Box
		value += by
		return this
class Heavy extends Box
	int extra = 2
	construct(int value)
		super(value)
	override function weight() returns int
		extra++
		return value + extra
	ondestroy
		println("heavy " + I2S(extra))
class Row extends Box
	int array[4] cells
	construct(int value)
		super(value)
	override function weight() returns int
		cells[value mod 4] += 1
		return cells[1]
Box kept = null
var turn = 0
function flip() returns bool
	turn = (turn * 5 + 3) mod 17
	return turn mod 2 == 0
function maybe(int x) returns Box
	if x mod 3 == 0
		return null
	if x mod 3 == 1
		return new Box(x)
	return new Heavy(x)
function dispose(Box box)
	destroy box
function weigh(Box box) returns int
	return box == null ? -1 : box.weight()
function repeated(int times, int x, Step f) returns int
	return times == 0 ? x : repeated(times - 1, f.apply(x) mod 100, f)
function once(int x, Step f) returns int
	let result = f.apply(x)
	destroy f
	return result mod 100
function both(Step f, Step g) returns Step
	return x -> g.apply(f.apply(x))
"""


def random_program(seed, functions=6):
    rng = random.Random(seed)
    lines = []
    for number in range(functions):
        lines += _Function(rng).lines(f"case{number}")
    lines += ["init", "\tfor round = 1 to 4", *(f"\t\tcase{number}(round)" for number in range(functions))]
    return PRELUDE + "\n".join(lines) + "\n"


class _Function:
    def __init__(self, rng):
        self.rng = rng
        self.boxes = ["a", "b", "c"][: rng.randint(1, 3)]
        self.names = 0

    def lines(self, name):
        body = ["var sum = n", *(f"Box {box} = {self.fresh()}" for box in self.boxes)]
        body += self.block(depth=0, in_loop=False)
        for box in self.rng.choices(self.boxes, k=self.rng.randint(0, 3)):
            body += [f"if {box} != null", f"\tdispose({box})", f"\tsum += {box}.value"]
        body += ["kept = null", "println(I2S(sum))"]
        return [f"@noinline function {name}(int n)", *(f"\t{line}" for line in body)]

    def fresh(self):
        made = ["new Box(sum)", "new Box(n)", "new Heavy(n)", "maybe(sum)", "new Box(1).bump(n)", "null"]
        return self.rng.choice(made) if self.rng.random() < 0.93 else "new Row(sum)"

    def block(self, depth, in_loop):
        return [line for _ in range(self.rng.randint(1, 4)) for line in self.statement(depth, in_loop)]

    def statement(self, depth, in_loop):
        rng = self.rng
        one, other = rng.choice(self.boxes), rng.choice(self.boxes)
        self.names += 1
        name = f"t{self.names}"

        def nested(head, loop=in_loop):
            return [head, *(f"\t{line}" for line in self.block(depth + 1, loop))]

        if depth < 3 and rng.random() < 0.35:
            return rng.choice(
                [
                    lambda: nested("if flip()"),
                    lambda: nested("if flip()") + nested("else"),
                    lambda: nested(f"for {name} = 1 to n - 1", True),
                    lambda: [
                        f"var {name} = 0",
                        *nested(f"while {name} < 2 and flip()", False),
                        f"\t{name}++",
                    ],
                ]
            )()
        present = f"if {one} != null"
        closure = f"x -> x + weigh({name})"
        return rng.choices(
            *zip(
                ([f"{one} = {self.fresh()}"], 6),
                ([f"let {name} = {other}", f"{other} = {one}", f"{one} = {name}"], 2),
                ([f"let {name} = {other}", f"{one} = {name}"], 2),
                ([present, f"\t{one}.value += 1"], 3),
                ([present, f"\tsum += {one}.value"], 3),
                ([present, f"\t{one}.inner = {other}"], 1),
                ([present, f"\t{other} = {one}.inner"], 1),
                ([f"sum += weigh({one})"], 3),
                ([f"if {one} instanceof Heavy", "\tsum += 7"], 2),
                ([present, f"\tsum += {one}.typeId"], 1),
                ([f"kept = {one}"], 0.3),
                (["sum += weigh(kept)"], 0.3),
                ([f"let {name} = {one}", f"sum += once(sum, {closure})"], 1),
                ([f"let {name} = {one}", f"sum += repeated(2, sum, both({closure}, x -> x * 2))"], 0.5),
                ([f"let {name} = new Box(sum)", f"sum += {name}.bump(2).weight()", f"destroy {name}"], 1),
                (["if flip()", f"\t{rng.choice(['break', 'continue'])}"], 2 * in_loop),
                strict=True,
            )
        )[0]
