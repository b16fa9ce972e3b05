"""Random wurst IR that is dense in control flow: nested constructs, jumps from any depth, and few values.

Source programs never give most of these shapes, but the inliner and pass authors do. Every loop is bounded.
"""

# ruff: noqa: E731

import random

PAIR = "tuple<a: int, b: bool>"
TESTS = ["eq", "ne", "lt", "le", "gt", "ge"]
FUNCTIONS = 4
VARIABLES = {"int": 4, "bool": 2, PAIR: 1}


def random_module(seed):
    return _Writer(random.Random(seed)).module()


class _Writer:
    def __init__(self, rng):
        self.rng = rng
        self.lines = []
        self.count = 0

    def module(self):
        self.lines += [
            'wurst.native @println(string) attributes {effect = "writes"}',
            "wurst.global @g0 : int",
            "wurst.global @g1 : int = 2",
            "wurst.global @once : int",
            f"wurst.global @pairs[int] : {PAIR}",
        ]
        for self.number in range(FUNCTIONS):
            self.lines.append(f"wurst.func @f{self.number}(%p: int, %q: int) -> int {{")
            self.labels = []
            self.slots = {t: [self.op(f"local : slot<{t}>") for _ in range(n)] for t, n in VARIABLES.items()}
            self.lines += [
                f"wurst.store {slot}, {p}" for slot, p in zip(self.slots["int"], ("%p", "%q"), strict=False)
            ]
            self.statements(3)
            self.lines += [f"wurst.return {self.value('int', 2)}", "}"]
        self.lines.append("wurst.func @main() attributes {export} {")
        calls = [(p, q) for p in (-1, 0, 3) for q in self.rng.choice([(1,), (0, 2)])]
        initialise = self.rng.choice([0, 0, 1])
        for index, arguments in enumerate(calls):
            if index == initialise:
                self.lines.append(f"wurst.set @once, {self.constant(3)}")
            self.show(self.op(f"call @f{FUNCTIONS - 1}({', '.join(map(self.constant, arguments))}) : int"))
        return "\n".join(
            [*self.lines, "wurst.return", "}", "wurst.func @config() attributes {export} { wurst.return }"]
        )

    def name(self):
        self.count += 1
        return f"%v{self.count}"

    def op(self, text):
        self.lines.append(f"{(name := self.name())} = wurst.{text}")
        return name

    def constant(self, number):
        return self.op(f"constant {number} : int")

    def show(self, number):
        self.lines.append(f"wurst.call @println({self.op(f'int_to_string {number}')})")

    def pick(self, *choices):
        return self.rng.choice(choices)()

    def value(self, type_, depth):
        load = lambda: self.op(f"load {self.rng.choice(self.slots[type_])} : {type_}")
        if depth > 0 and self.rng.random() < 0.3:
            return self.pick(lambda: self.choice(type_, depth), lambda: self.block(type_, depth))
        part = lambda of: self.value(of, depth - 1)
        if type_ == PAIR:
            return self.pick(
                load,
                lambda: self.op(f"tuple {part('int')}, {part('bool')} : {PAIR}"),
                lambda: self.op(f"insert {load()}[0], {part('int')} : {PAIR}"),
                lambda: self.op(f"get @pairs[{part('int')}] : {PAIR}"),
            )
        if type_ == "bool":
            leaves = [load, lambda: self.op(f"constant {self.rng.choice(['true', 'false'])} : bool")]
            compare = lambda: self.op(f"{self.rng.choice(TESTS)} {part('int')}, {self.value('int', 0)}")
            others = [
                lambda: self.op(f"not {part('bool')}"),
                lambda: self.op(f"eq {part(PAIR)}, {part(PAIR)}"),
            ]
            return self.pick(*leaves, compare, *([compare, compare, *others] if depth > 0 else []))
        leaves = [load, load, lambda: "%p", lambda: self.constant(self.rng.randint(-1, 3))]
        if depth <= 0:
            return self.pick(*leaves)
        return self.pick(
            *leaves,
            lambda: self.op(f"{self.rng.choice(['add', 'sub', 'mul'])} {part('int')}, {part('int')} : int"),
            lambda: self.op(f"{self.rng.choice(['div', 'mod'])} {part('int')}, {self.constant(2)} : int"),
            lambda: self.op(f"get @{self.rng.choice(['g0', 'g1', 'once'])} : int"),
            lambda: self.op(f"extract {part(PAIR)}[0] : int"),
            lambda: self.call(depth),
        )

    def call(self, depth):
        if self.number == 0 or any(can_continue for _, _, can_continue in self.labels):
            return "%q"
        arguments = f"{self.value('int', depth - 1)}, {self.value('int', 0)}"
        return self.op(f"call @f{self.rng.randrange(self.number)}({arguments}) : int")

    def open(self, type_, head):
        name = type_ and self.name()
        self.lines.append(f"{name} = wurst.{head} -> {type_} {{" if type_ else f"wurst.{head} {{")
        return name

    def choice(self, type_, depth):
        name = self.open(type_, f"if {self.value('bool', depth - self.rng.randrange(2) - bool(type_))}")
        for closing in ("} else {", "}"):
            if self.rng.random() < (0.3 if type_ else 0.7):
                self.statements(depth - 1)
            if self.rng.random() < (0.1 if type_ else 0.3):
                self.jump()
            else:
                self.lines.append(f"wurst.yield {self.value(type_, depth - 1) if type_ else ''}")
            self.lines.append(closing)
        return name

    def jump(self, target=None):
        if target is None and (not self.labels or self.rng.random() < 0.15):
            self.lines.append(f"wurst.return {self.value('int', 0)}")
            return
        label, type_, continuing = target or self.rng.choice(self.labels)
        if continuing and (target or self.rng.random() < 0.5):
            continuing()
        else:
            self.lines.append(f"wurst.break {label}({self.value(type_, 0) if type_ else ''})")

    def body(self, target, depth):
        self.labels.append(target)
        self.statements(depth - 1)
        self.jump(target if self.rng.random() < 0.9 else None)
        self.labels.pop()
        self.lines.append("}")

    def block(self, type_, depth):
        name = self.open(type_, f"block {(label := self.name())}")
        self.body((label, type_, None), depth)
        return name

    def bound(self):
        return self.pick(
            lambda: self.constant(self.rng.randint(-1, 3)),
            lambda: self.op(f"mod %q, {self.constant(4)} : int"),
        )

    def for_(self, depth):
        label, counter, step = self.name(), self.name(), self.rng.choice([1, 1, 2, -1])
        self.open(None, f"for {label} {counter} = {self.bound()} to {self.bound()} step {step}")
        if self.rng.random() < 0.5:
            operator = self.rng.choice(["add", "sub", "mul"])
            counter = self.op(f"{operator} {counter}, {self.constant(2)} : int")
        self.lines.append(f"wurst.store {self.slots['int'][2]}, {counter}")
        self.body((label, None, lambda: self.lines.append(f"wurst.continue {label}")), depth)

    def while_(self, depth):
        label, counter, stop = self.name(), self.name(), self.bound()
        test, step = self.rng.choice([("gt", 1), ("ge", 1), ("lt", -1), ("le", -1), ("ge", 2)])
        flag, start = self.name(), self.bound()
        false = self.op("constant false : bool")
        name = self.open("int", f"loop {label} ({counter} = {start}, {flag} = {false})")
        leaves, has_flag = self.op(f"{test} {counter}, {stop}"), self.rng.random() < 0.4
        if has_flag:
            true = self.op("constant true : bool")
            leaves = self.op(f"if {leaves} -> bool {{ wurst.yield {true} }} else {{ wurst.yield {flag} }}")
        self.lines += [
            f"wurst.if {leaves} {{",
            f"wurst.break {label}({counter})",
            "}",
        ]
        self.lines.append(f"wurst.store {self.slots['int'][3]}, {counter}")

        def repeat():
            following = self.op(f"add {counter}, {self.constant(step)} : int")
            self.lines.append(f"wurst.continue {label}({following}, {self.value('bool', 0)})")

        self.body((label, "int", repeat), depth)
        if self.rng.random() < 0.5:
            self.show(name)

    def statements(self, depth):
        for _ in range(self.rng.randint(1, 3)):
            type_ = self.rng.choice(["int", "int", "bool", PAIR])
            simple = [
                lambda t=type_: self.lines.append(
                    f"wurst.store {self.rng.choice(self.slots[t])}, {self.value(t, depth)}"
                ),
                lambda: self.show(self.value("int", depth)),
                lambda: self.pick(
                    lambda: self.lines.append(f"wurst.set @g0, {self.value('int', 0)}"),
                    lambda: self.lines.append(f"wurst.set @pairs[%p], {self.value(PAIR, 0)}"),
                ),
            ]
            choice = lambda: self.choice(None, depth)
            nested = [choice] * 4 + [
                lambda: self.block(None, depth),
                lambda: self.for_(depth),
                lambda: self.while_(depth),
            ]
            self.pick(*simple, *(nested if depth > 0 else []))
