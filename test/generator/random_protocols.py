"""Chooses modules and iterators, which the frontend rewrites into other code."""

from abc import ABC
from dataclasses import replace

from generator import expressions as e
from generator import places
from generator import statements as s
from generator.model import BOOL, INT, VOID, Block, Class, Function, Node, Type, Variable
from generator.random_choices import Scope
from generator.random_declarations import RandomDeclarations
from generator.random_statements import Rules


class RandomProtocols(RandomDeclarations, ABC):
    def rules(self, may_nest: bool) -> Rules:
        return super().rules(may_nest) | ({self.for_each: 0.7} if may_nest else {})

    def plain_class(self, stem: str, module: Class | None = None) -> Class:
        cls = Class(self.name(stem), module=module)
        self.program.classes.append(cls)
        self.types.append(cls.type)
        return cls

    # Modules

    def add_module(self) -> None:
        """And one or two classes that use it. Each has its own copy of the static variable."""
        module = Class(self.name("M"), is_module=True)
        module.fields = [replace(self.variable("f", self.any_type()), in_module="field") for _ in range(2)]
        module.fields.append(Variable(self.name("s"), INT, in_module="static"))
        hook = Function(self.name("m"), self.parameters(), self.rng.choice((VOID, INT)), prefix="abstract ")
        module.methods[hook.name] = hook

        def scope(returns: Type | None) -> Scope:
            return Scope(list(module.fields), returns, siblings=list(module.methods.values())[::-1])

        for returns in self.rng.sample([VOID, INT, self.any_type()], self.rng.randint(1, 2)):
            method = self.define(Function(self.name("m"), self.parameters(), returns), scope(returns))
            module.methods[method.name] = method
        count = places.local(module.fields[-1])
        if self.chance(0.5):
            first = [s.assign(count, e.literal(INT, 1), "+"), *self.show(count.read())]
            module.constructor = self.define(Function("construct", [], VOID), scope(None), first)
        if self.chance(0.4):
            module.on_destroy = self.define(Function("ondestroy", [], VOID), scope(None))
        self.program.modules.append(module)
        for _ in range(self.rng.randint(1, 2)):
            cls = self.plain_class("C", module)
            self.constructor_of(cls)
            for method in module.methods.values():
                if method is hook or self.chance(0.2):
                    self.override(cls, method)

    # Iterators

    def for_each(self, scope: Scope) -> list[Node]:
        known = [cls for cls in self.program.classes if "iterator" in cls.methods]
        collection = self.existing(known, 0.1) or self.add_collection()
        iterator = collection.methods["iterator"].returns
        assert iterator.cls
        style, type_ = ("in", collection.type) if self.chance(0.7) else ("from", iterator)
        source = self.fresh_object(type_, scope, 0) if self.chance(0.4) else self.receiver(type_, scope, 0)
        item = Variable(self.name("v"), iterator.cls.methods["next"].returns, is_mutable=False)
        return [s.for_each(item, style, source, self.block(scope, item, in_loop=True))]

    def add_collection(self) -> Class:
        """Its iterators are new objects that `close` destroys, or one shared object, as in a linked list."""
        is_shared = self.chance(0.3)
        iterator = self.add_iterator(is_shared)
        count = self.opaque_int() if self.chance(0.5) else e.literal(INT, self.rng.randrange(4))
        given, first = e.new(iterator.type, [count]), list[Node]()
        if is_shared:
            given = places.global_(self.global_of(iterator.type, "scalar")).read()
            first.append(s.assign(places.field(given, iterator.fields[0]), count))
        collection = self.plain_class("Bag")
        body = Block([*first, s.return_(given)])
        collection.methods["iterator"] = Function("iterator", [], iterator.type, body)
        return collection

    def add_iterator(self, is_shared: bool) -> Class:
        item = self.any_type()
        cls = self.plain_class("Iterator")
        cls.fields.append(Variable(self.name("f"), INT))
        this = places.local(Variable("this", cls.type)).read
        left, count = places.field(this(), cls.fields[0]), Variable(self.name("p"), INT)
        cls.constructor = Function(
            "construct", [count], VOID, Block([s.assign(left, places.local(count).read())])
        )
        bodies = {
            ("hasNext", BOOL): [s.return_(e.compare(">", left.read(), e.literal(INT, 0)))],
            ("next", item): [
                s.assign(left, e.literal(INT, 1), "-"),
                s.return_(e.literal(item, item.default)),
            ],
            ("close", VOID): self.show(left.read()) + ([] if is_shared else [e.destroy(this())]),
        }
        for (name, returns), body in bodies.items():
            cls.methods[name] = Function(name, [], returns, Block(body))
        # Only now, since this code may make a subclass, which must find all the methods.
        scope = self.member_scope(cls, item)
        scope.function = cls.methods["next"]
        self.fuel -= 2
        bodies["next", item][1:] = [*self.statements(scope, self.rng.randrange(2)), self.return_(scope)]
        return cls
