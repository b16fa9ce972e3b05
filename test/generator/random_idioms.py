"""Chooses runs of statements in the shapes that optimisations look for, with random parts in them."""

from abc import ABC
from dataclasses import replace

from generator import expressions as e
from generator import natives, places
from generator import statements as s
from generator.model import BOOL, INT, REAL, VOID, Block, Node, Type, Variable
from generator.random_choices import Scope
from generator.random_statements import EXPRESSION_DEPTH, RandomStatements, Rules, disguised

MANY_LOCALS = 215
"""More than a Lua function has."""


class RandomIdioms(RandomStatements, ABC):
    def rules(self, may_nest: bool) -> Rules:
        rules = super().rules(may_nest)
        if may_nest:
            rules |= {
                self.repeat_read: 1,
                self.repeat_test: 0.6,
                self.save_restore: 0.5,
                self.save_in_loop: 0.3,
            }
            rules |= {self.short_life: 2.5, self.merged_objects: 1.5, self.stored_objects: 1.5}
            rules |= {
                self.overlap: 2,
                self.interrupted_stores: 1.2,
                self.recycle: 1,
                self.keep_condition: 0.7,
            }
            rules |= {self.flag_loop: 0.5, self.fill_array: 0.5, self.long_chain: 0.2}
        return rules

    def many_locals(self, scope: Scope) -> list[Node]:
        """All of them are live across some random statements."""
        declared = [self.declaration(scope, INT, self.opaque_int()) for _ in range(MANY_LOCALS)]
        self.rng.shuffle(scope.variables)
        self.fuel += 15
        middle = self.statements(scope, 8)
        total = places.global_(self.global_of(INT, "scalar"))
        sums = [s.assign(total, places.local(variable).read(), "+") for variable, _ in declared]
        return [*(statement for _, statement in declared), *middle, *sums, *self.show(total.read())]

    def repeat_read(self, scope: Scope) -> list[Node]:
        """One expression twice, around something that may change its value."""
        value = self.expression(self.any_type(), scope, EXPRESSION_DEPTH)
        return [*self.show(value), *self.statements(scope, 1), *self.show(value)]

    def short_life(self, scope: Scope) -> list[Node] | None:
        """An object or a closure that is made, used and most often destroyed."""
        type_ = self.object_type()
        if type_ is None:
            return None
        variable, first = self.declaration(scope, type_, self.fresh_object(type_, scope, 1, True))
        if self.chance(0.7):
            scope.variables[-1] = replace(variable, is_private=True)
        uses = (self.call_any(scope) or []) + self.statements(scope, self.rng.randint(1, 3))
        if self.chance(0.2):
            return [first, *uses]
        if self.chance(0.15):
            return [first, *uses, e.destroy(disguised(places.local(variable).read()))]
        scope.variables[:] = [other for other in scope.variables if other.name != variable.name]
        return [first, *uses, e.destroy(places.local(variable).read())]

    def save_restore(self, scope: Scope) -> list[Node]:
        place = places.global_(self.global_of(self.any_type(), "scalar"))
        saved, first = self.declaration(scope, place.type, place.read())
        scope.variables[-1] = replace(saved, is_mutable=False)
        change = s.assign(place, self.some(place.type, scope))
        inside = (self.call_any(scope) or []) + self.statements(scope, self.rng.randrange(2))
        return [first, change, *inside, s.assign(place, places.local(saved).read())]

    def counted(self, scope: Scope, counter: Variable, body: list[Node]) -> Node:
        low, high = self.bounds(scope)
        return s.for_range(counter, low, "to", high, e.literal(INT, 1), Block(body))

    def counter(self) -> Variable:
        return Variable(self.name("i"), INT, is_mutable=False)

    def save_in_loop(self, scope: Scope) -> list[Node]:
        counter = self.counter()
        inner = scope.nested(counter, in_loop=True)
        body = self.save_restore(inner) + self.statements(inner, self.rng.randrange(2))
        return [self.counted(scope, counter, body)]

    def repeat_test(self, scope: Scope) -> list[Node]:
        condition = self.condition(scope)
        tests = [condition, self.rng.choice((condition, e.invert(condition)))]
        return [
            s.if_([(test, self.block(scope))], self.block(scope) if self.chance(0.4) else None)
            for test in tests
        ]

    def keep_condition(self, scope: Scope) -> list[Node]:
        """An `and` or `or` of plain reads, as a value."""
        flags = Variable(self.name("g"), BOOL, shape="array")
        self.program.globals.append(flags)
        store = s.assign(places.global_(flags, [self.index(scope, 0)]), self.condition(scope))
        operands = [places.global_(flags, [self.index(scope, 0)]).read(), self.condition(scope)]
        return [store, *self.show(e.logical(self.rng.choice(("and", "or")), *self.rng.sample(operands, 2)))]

    def overlap(self, scope: Scope) -> list[Node]:
        """Reads and writes of two places that may be the same one."""
        type_, owner = self.any_type(), self.owner(scope)
        field = self.field_of(owner, type_) if owner and self.chance(0.5) else None
        array = None if field else self.global_of(type_, "array")
        found: list[Node] = []
        pair: list[places.Place] = []
        for _ in range(2):
            index = self.opaque_int() if self.chance(0.3) else self.index(scope, 0)
            at, declaration = self.declaration(scope, INT, e.arithmetic("mod", index, e.literal(INT, 2)))
            found.append(declaration)
            indices = [places.local(at).read()]
            if owner and field:
                pair.append(
                    places.field(self.receiver(owner, scope, 0), field, indices * (field.shape == "array"))
                )
            elif array:
                pair.append(places.global_(array, indices))
        if self.chance(0.3):
            counter = self.counter()
            return [
                *found,
                self.counted(scope, counter, self.accesses(pair, scope.nested(counter, in_loop=True))),
            ]
        return found + self.accesses(pair, scope)

    def accesses(self, pair: list[places.Place], scope: Scope) -> list[Node]:
        found: list[Node] = []
        for step in range(self.rng.randint(2, 4)):
            place = pair[step % 2]
            symbol = "+" if place.type in (INT, REAL) and self.chance(0.4) else ""
            store = s.assign(place, self.leaf(place.type, scope), symbol)
            is_guarded = self.chance(0.2)
            found += [s.if_([(self.condition(scope), Block([store]))]) if is_guarded else store]
            found += self.show(pair[1 - step % 2].read()) if self.chance(0.6) else self.statements(scope, 1)
        return found

    def interrupted_stores(self, scope: Scope) -> list[Node]:
        """Two stores, and between them something that may end the thread or run other code."""
        counter, place = self.counter(), places.global_(self.global_of(INT, "scalar"))
        in_loop = self.chance(0.5)
        inner = scope.nested(counter, in_loop=True) if in_loop else scope
        first = s.assign(place, self.leaf(INT, inner), self.rng.choice(("+", "")))
        between = self.rng.choice(
            [
                [s.if_([(self.condition(inner), Block([s.abort()]))])],
                self.show(e.arithmetic("div", e.literal(INT, 7), self.opaque_int())),
                [natives.native("notify")],
                [s.if_([(self.condition(inner), Block([natives.native("notify")]))])],
            ]
        )
        body = [first, *between, s.assign(place, self.leaf(INT, inner), self.rng.choice(("+", "")))]
        return [self.counted(scope, counter, body)] if in_loop else body

    def recycle(self, scope: Scope) -> list[Node] | None:
        """A destroyed object is read, and after enough others a new one gets an id whose fields were set."""
        owner, type_ = self.object_type(), self.any_type()
        field = owner and self.field_of(owner, type_)
        if not owner or not field:
            return None
        holder = places.global_(self.global_of(owner, "scalar"))
        part = places.field(holder.read(), field, [e.literal(INT, 1)] * (field.shape == "array"))
        found = [
            s.assign(holder, self.fresh_object(owner, scope, 0, True)),
            s.assign(part, self.some(type_, scope)),
        ]
        found.append(e.destroy(holder.read()))
        if self.chance(0.5):
            one, last = e.literal(INT, 1), e.literal(INT, self.rng.choice((8, 14, 17)))
            for _ in range(2):
                found = [s.for_range(self.counter(), one, "to", last, one, Block(found))]
        found += self.show(part.read())
        return [*found, s.assign(holder, self.fresh_object(owner, scope, 0, True)), *self.show(part.read())]

    def object_type(self) -> Type | None:
        types = [type_ for type_ in self.types if type_.cls]
        return self.rng.choice(types) if types else None

    def merged_objects(self, scope: Scope) -> list[Node] | None:
        """Variables that get new objects, null or each other's objects, under conditions and in loops."""
        type_ = self.object_type()
        if type_ is None:
            return None
        found: list[Node] = []
        holders: list[places.Place] = []

        def source(scope: Scope) -> Node:
            if self.chance(0.65):
                return self.fresh_object(type_, scope, 1, True)
            return self.rng.choice([e.literal(type_, None), *(holder.read() for holder in holders * 2)])

        def change(scope: Scope) -> list[Node]:
            holder = self.rng.choice(holders)
            release = [e.destroy(disguised(holder.read()))] * self.chance(0.3)
            return [
                *self.statements(scope, 1),
                *release,
                s.assign(holder, source(scope)),
                *self.statements(scope, 1),
            ]

        for _ in range(self.rng.choice((1, 1, 2))):
            variable, first = self.declaration(scope, type_, source(scope))
            scope.variables[-1] = replace(variable, is_private=True)
            holders.append(places.local(variable))
            found.append(first)
        if self.chance(0.5):
            found.append(s.if_([(self.condition(scope), Block(change(scope.nested())))]))
        else:
            counter = self.counter()
            found.append(self.counted(scope, counter, change(scope.nested(counter, in_loop=True))))
        found += self.statements(scope, 1)
        return found + [statement for holder in holders for statement in self.show(holder.read())]

    def stored_objects(self, scope: Scope) -> list[Node] | None:
        """A global that gets one of two objects, so that a call on it must dispatch."""
        type_ = self.object_type()
        if type_ is None:
            return None
        place = places.global_(self.global_of(type_, "scalar"))
        store = s.assign(place, self.fresh_object(type_, scope, 1, True))
        method = self.method_giving(type_, self.any_type()) or self.method_giving(type_, VOID)
        arguments = self.arguments(method.parameters, type_, scope, 0) if method else []
        call = [s.evaluate(e.invoke(place.read(), method, arguments))] if method else []
        return [s.if_([(self.condition(scope), Block([store]))]), *call]

    def flag_loop(self, scope: Scope) -> list[Node]:
        stops_at = self.chance(0.5)
        flag, declare_flag = self.declaration(scope, BOOL, e.literal(BOOL, not stops_at))
        count, declare_count = self.declaration(scope, INT, e.literal(INT, 0))
        flag, count, inner = places.local(flag), places.local(count), scope.nested(in_loop=True)
        tests = [e.invert(flag.read()) if stops_at else flag.read()]
        tests.insert(self.rng.randrange(2), e.compare("<", count.read(), self.bounds(scope)[1]))
        stop = s.if_([(self.condition(inner), Block([s.assign(flag, e.literal(BOOL, stops_at))]))])
        body = [s.assign(count, e.literal(INT, 1), "+"), *self.statements(inner, 1)]
        body.insert(self.rng.randint(0, len(body)), stop)
        return [declare_flag, declare_count, s.while_(e.logical("and", *tests), Block(body))]

    def fill_array(self, scope: Scope) -> list[Node]:
        """Loops over a local array, whose reads may or may not follow its writes."""
        array = Variable(self.name("v"), self.any_type(), shape="array")
        found, last = [s.declare_array(array)], self.leaf(INT, scope)

        def near(value: Node) -> Node:
            return e.arithmetic("+", value, e.literal(INT, self.rng.choice((0, 0, 0, 0, 1, -1))))

        for writes in (True, *[self.chance(0.3)] * self.rng.randrange(2), False):
            counter = self.counter()
            inner = scope.nested(counter, in_loop=True)
            element = places.local(array, [near(places.local(counter).read())])
            body = self.statements(inner, int(self.chance(0.3)))
            body += [s.assign(element, self.some(array.type, inner))] if writes else self.show(element.read())
            first, step = near(e.literal(INT, 0)), e.literal(INT, self.rng.choice((1, 1, 1, 2)))
            found.append(s.for_range(counter, first, "to", near(last), step, Block(body)))
        scope.variables.append(array)
        return found

    def long_chain(self, scope: Scope) -> list[Node]:
        """Enough cases for a binary search, tried with many values."""
        counter = self.counter()
        inner = scope.nested(counter, in_loop=True)
        target = places.global_(self.global_of(INT, "scalar"))

        def arm(value: int) -> Block:
            plain = [s.assign(target, e.literal(INT, value), "+")]
            return (
                self.block(inner)
                if self.chance(0.1)
                else Block(plain + [s.jump("continue")] * self.chance(0.1))
            )

        cases = [([value], arm(value)) for value in self.rng.sample(range(-2, 13), self.rng.randint(8, 11))]
        chain = s.switch(places.local(counter).read(), cases, arm(20) if self.chance(0.6) else Block())
        first, last, one = (e.literal(INT, number) for number in (-3, 13, 1))
        return [s.for_range(counter, first, "to", last, one, Block([chain, *self.show(target.read())]))]
