"""Random Lua programs that mix fresh tables with aliases, metatables, closures and jumps.

A program logs what it sees through `see`, and always ends. Its values do not depend on anything that
Lua leaves open: it never takes the order of `pairs`, and never stores a nil that would make a hole.
"""

import random

PRELUDE = """
local log, names, count, fuel, kept = {}, {}, 0, 300, {}
function see(...)
  for i = 1, select("#", ...) do
    local v = select(i, ...)
    if type(v) == "table" or type(v) == "function" then
      if not names[v] then count = count + 1; names[v] = type(v) .. count end
      v = names[v]
    end
    log[#log + 1] = tostring(v)
  end
  return ...
end
local spy = {
  __index = function(t, k) see("index", t, k); return #log end,
  __newindex = function(t, k, v) see("newindex", t, k, v) end,
  __len = function(t) return #log end,
}
function taint(t)
  if type(t) == "table" then
    kept[#kept + 1] = t
    for _, k in ipairs {"x", "y"} do rawset(t, k, nil) end
    rawset(t, 1, #log)
    setmetatable(t, spy)
  end
  return t
end
function keep(t) kept[#kept + 1] = t; return #kept end
function poke() for _, t in ipairs {table.unpack(kept)} do taint(t) end; return #kept end
function more() fuel = fuel - 1; return fuel > 0 and fuel % 4 ~= 0 end
local function both(a, b) taint(a); taint(b); return #log end
trap = setmetatable({}, {__index = both, __newindex = function(_, k, v) both(k, v) end, __add = both,
  __eq = both, __lt = both, __concat = both, __call = both})
function result() return table.concat(log, " ") end
"""


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.tables, self.scalars, self.closures, self.labels = [], [], [], []
        self.in_loop = False
        self.serial = 0
        # Some programs hardly let a table escape, and others do so at every turn.
        self.mischief = self.random.choice([0.02, 0.06, 0.15])

    def pick(self, *choices):
        choice = self.random.choice(choices)
        return choice() if callable(choice) else choice

    def name(self, stem):
        # Names repeat, so that scopes hide one another.
        return f"{stem}{self.random.randrange(5)}"

    def table(self):
        return self.random.choice(self.tables[-3:] + self.tables[-1:] * 2)

    def scalar(self):
        return self.random.choice(self.scalars[-4:])

    def slot(self):
        key = self.pick(
            ".x", ".x", ".y", "[1]", "[1]", "[2]", "[1.0]", "[true]", lambda: f"[{self.scalar()}]"
        )
        return self.table() + key

    def constructor(self):
        fields = self.pick(
            [], ["x = "], ["x = ", "y = "], ["", ""], ["", "x = "], ["x = ", "x = "], ["[1] = ", ""]
        )
        return "{" + ", ".join(field + self.value(1) for field in fields) + "}"

    def escape(self):
        t = self.table()
        closure = self.random.choice(self.closures or ["poke"])
        return self.pick(
            f"keep({t})", f"keep(taint({t}))", "poke()", f"trap[{t}]", f"({t} + trap)", f"({t} == trap)",
            f"({t} < trap)", f"({t} .. trap)", f"trap({t})", f"keep(more() and {t} or 1)", f"keep(({t}))",
            f"keep(({{{t}}})[1])", f"(function() return keep({t}) end)()", f"({closure}() or 0)",
        )  # fmt: skip

    def value(self, depth=2):
        """An expression that is never nil."""
        if self.tables and self.random.random() < self.mischief:
            return self.escape()
        if depth == 0 or not self.tables:
            return self.pick("1", "2", '"x"', self.scalar)
        return self.pick(
            self.scalar,
            lambda: self.value(0),
            lambda: f"({self.slot()} or 1)",
            lambda: f"({self.slot()} or {self.slot()} or 2)",
            lambda: f"see({self.value(depth - 1)})",
            lambda: f"({self.value(depth - 1)} == {self.value(depth - 1)})",
            lambda: f"({self.table()} and {self.value(depth - 1)})",
            lambda: f"({self.table()} == {self.table()})",
        )

    def condition(self):
        return self.pick("more()", "not more()", lambda: f"{self.slot()} == {self.value(1)}")

    def block(self, depth, *variables, in_loop=None, last=None):
        saved = (
            [list(names) for names in (self.tables, self.scalars, self.closures, self.labels)],
            self.in_loop,
        )
        self.scalars += variables
        self.in_loop = self.in_loop if in_loop is None else in_loop
        lines = [self.statement(depth) for _ in range(self.random.randint(1, 2 + depth))]
        lines += [last()] if last else []
        (self.tables, self.scalars, self.closures, self.labels), self.in_loop = saved
        return "\n".join(lines)

    def declare(self, names, stem, text):
        name = self.name(stem)
        names.append(name)
        return f"local {name} = {text}"

    def function(self, depth):
        labels, self.labels = self.labels, []
        body = self.block(depth, in_loop=False)
        self.labels = labels
        return f"function()\n{body}\nend"

    def jumps(self, depth):
        self.serial += 1
        label = f"l{self.serial}"
        if self.random.random() < 0.5:
            return f"::{label}::\ndo\n{self.block(depth)}\nend\nif more() then goto {label} end"
        self.labels.append(label)
        body = self.block(depth)
        self.labels.pop()
        return f"do\n{body}\nend\n::{label}::"

    def compound(self, depth):
        counter = self.name("s")

        def arm():
            return self.block(depth)

        def body(*variables, last=None):
            return self.block(depth, *variables, in_loop=True, last=last)

        return self.pick(
            lambda: f"if {self.condition()} then\n{arm()}\nend",
            lambda: f"if more() then\n{arm()}\nelseif {self.condition()} then\n{arm()}\nelse\n{arm()}\nend",
            lambda: f"for {counter} = 1, {self.pick(0, 2, 3)} do\n{body(counter)}\nend",
            lambda: f"while (see({self.slot()}) or 1) and more() do\n{body()}\nend",
            lambda: "repeat\n" + body(last=lambda: f"until see(not more(), {self.slot()})"),
            lambda: f"for {counter} in ipairs {{1, 2}} do\n{body(counter)}\nend",
            lambda: f"do\n{arm()}\nend",
            lambda: self.jumps(depth),
            lambda: self.declare(self.closures, "f", self.function(depth)),
            lambda: f"see((pcall({self.function(depth)})))",
        )

    def exit(self):
        exits = [
            "return",
            "error()",
            *["break"] * 3 * self.in_loop,
            *[f"goto {label}" for label in self.labels * 3],
        ]
        return f"if not more() then {self.random.choice(exits)} end"

    def statement(self, depth):
        if not self.tables:
            return self.declare(self.tables, "t", self.constructor())
        if depth and self.random.random() < 0.3:
            return self.compound(depth - 1)
        if self.random.random() < self.mischief * 2:
            return self.pick(
                lambda: f"see({self.escape()})",
                lambda: f"trap.x = {self.table()}",
                lambda: f"{self.table()}.z = {self.table()}",
                lambda: f"taint({self.table()}.z)",
                lambda: f"{self.table()} = {self.pick('trap', f'more() and {self.table()} or {{}}')}",
                self.exit,
            )
        return self.pick(
            lambda: self.declare(self.tables, "t", self.constructor()),
            lambda: self.declare(self.tables, "t", self.table()),
            lambda: self.declare(self.scalars, "s", self.value()),
            lambda: f"do local v = {self.slot()}; see({self.slot()}, v); v = 1; see({self.slot()}) end",
            lambda: f"{self.table()} = {self.pick(self.table, self.constructor)}",
            lambda: f"{self.table()}, {self.table()} = {self.table()}, {self.table()}",
            lambda: f"{self.scalar()} = {self.value()}",
            lambda: f"{self.slot()}, {self.pick(self.slot, self.scalar)} = {self.value()}, {self.value()}",
            lambda: f"see({self.length()})",
            *[lambda: self.around(depth)] * 8,
            *[lambda: f"{self.slot()} = {self.value()}"] * 5,
            *[lambda: f"see({self.slot()}, {self.slot()})"] * 4,
            self.exit,
        )

    def around(self, depth):
        """Two accesses of one slot, with something in between that may or may not change it."""
        start = self.pick("", lambda: self.declare(self.tables, "t", self.constructor()))
        slot = self.slot()
        first, second = (self.pick(f"{slot} = {self.value()}", f"see({slot})") for _ in range(2))
        between = self.pick(lambda: self.statement(depth), lambda: f"do\n{self.statement(depth)}\nend")
        return f"{start}\n{first}\n{between}\n{second}"

    def length(self):
        """A table with a hole has more than one valid length, so that case reads as -1."""
        t = self.table()
        return f"({t}[1] == nil or {t}[2] == nil and {t}[3] ~= nil) and -1 or #{t}"


def random_program(seed):
    generator = Generator(seed)
    generator.scalars = ["s0"]
    return f"local s0 = 1\n{generator.block(3)}\n"
