"""Chooses expressions and places. What they name is declared when it is first wanted."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Literal

from generator import expressions as e
from generator import natives, places
from generator.model import (
    BOOL,
    HASHTABLE,
    INT,
    MEMBER_ARRAY_SIZE,
    REAL,
    STRING,
    VOID,
    Class,
    Function,
    Node,
    Type,
    Variable,
)
from generator.places import Place
from generator.random_choices import Choices, Scope

SMALL_INTS = (0, 0, 1, 1, 1, 2, 2, 3, 4, 5, 7, 8, 10, -1, -1, -2, -3, -8)
LARGE_INTS = (2**31 - 1, 2**31 - 2, -(2**31), 1 - 2**31, 2**30, 65536, 46341, 16777217, 1103515245)
REALS = (0.0, 0.0, 1.0, 1.0, 0.5, 2.0, -1.0, 1.5, -0.25, 3.0, -2.5, 8.0)
STRINGS = ("", "", "a", "b", "abc", "10", "%d")
_NOT_IN_EXPRESSIONS = ("GetRandomInt",)


class RandomExpressions(Choices, ABC):
    @abstractmethod
    def global_of(self, type_: Type, shape: Literal["scalar", "array"] | None = None) -> Variable: ...
    @abstractmethod
    def constant_table(self, name: str) -> Variable: ...
    @abstractmethod
    def field_of(self, owner: Type, type_: Type) -> Variable | None: ...
    @abstractmethod
    def function_giving(self, type_: Type) -> Function | None: ...
    @abstractmethod
    def method_giving(self, owner: Type, type_: Type) -> Function | None: ...
    @abstractmethod
    def constructor_of(self, cls: Class) -> Function: ...
    @abstractmethod
    def concrete_type(self, type_: Type) -> Type | None: ...
    @abstractmethod
    def closure(self, type_: Type, scope: Scope, has_statements: bool) -> Node: ...

    @abstractmethod
    def callback(self) -> Function: ...

    def expression(self, type_: Type, scope: Scope, depth: int) -> Node:
        """Its static type is exactly `type_`."""
        if depth <= 0 or self.fuel < -10:
            return self.leaf(type_, scope)
        rules = {self.plain: 2, self.read: 4, self.choice: 0.5, self.call: 2.5, self.invoke: 2.5}
        rules |= {self.recurse: 2, self.call_super: 3, self.element: 0.5, self.native: 1, self.load: 1.5}
        rules |= {self.call_in_module: 4}
        if type_ in (INT, REAL, STRING):
            rules |= {self.arithmetic: 5, self.offset: 2, self.divide: 1.5, self.convert: 0.4}
        elif type_ is BOOL:
            rules |= {self.order: 8, self.equality: 5, self.logic: 5, self.instance_of: 1.5}
        elif type_.kind == "tuple":
            rules |= {self.make_tuple: 5}
        elif type_.cls:
            rules |= {self.new: 3, self.downcast: 0.7}
        return self.one_of(dict(rules), type_, scope, depth - 1)

    def value(self, type_: Type, scope: Scope, depth: int, ends_statement: bool = False) -> Node:
        """For a context that expects `type_`, so it may also be of a subtype, null or a closure."""
        if type_ is REAL and self.chance(0.1):
            return e.to_real(e.literal(INT, self.rng.randrange(9)))
        if type_.default is None and self.chance(0.05, "null"):
            return e.literal(type_, None)
        if type_.cls and depth > 0 and self.chance(0.6):
            return self.fresh_object(type_, scope, depth - 1, ends_statement)
        subtypes = [variable.type for variable in scope.variables if type_.accepts(variable.type)]
        return self.expression(self.rng.choice([type_, *subtypes]), scope, depth)

    def fresh_object(self, type_: Type, scope: Scope, depth: int, ends_statement: bool = False) -> Node:
        concrete = self.concrete_type(type_)
        made = concrete and self.new(concrete, scope, depth)
        return made or self.closure(type_, scope, ends_statement)

    def literal(self, type_: Type) -> Node | None:
        if type_.kind == "tuple":
            parts = [self.literal(part) or e.literal(part, part.default) for part in type_.elements]
            return e.make_tuple(type_, parts)
        ints = LARGE_INTS if self.overflows and self.chance(0.3) else SMALL_INTS
        pools = {INT: ints, REAL: REALS, STRING: STRINGS, BOOL: (False, True)}
        pool = (0, 1, 2) if type_.kind == "enum" else pools.get(type_)
        return e.literal(type_, self.rng.choice(pool)) if pool else None

    def simplest(self, type_: Type, scope: Scope) -> Node:
        """A value whose evaluation is always specified, if there is one."""
        if not type_.is_open:
            return e.literal(type_, type_.default)
        for variable in scope.variables:
            if variable.type is type_ and variable.shape == "scalar":
                return places.local(variable).read()
        this = next(variable for variable in scope.variables if variable.name == "this")
        assert this.type.cls
        return places.field(places.local(this).read(), this.type.cls.fields[0]).read()

    def leaf(self, type_: Type, scope: Scope) -> Node:
        known = [v for v in scope.variables if v.type is type_ and v.shape == "scalar" and not v.is_private]
        if known and self.chance(0.9 if type_.cls else 0.65):
            return places.local(self.recent(known)).read()
        if type_.is_open:
            return self.simplest(type_, scope)
        if type_ is INT and self.chance(0.1):
            return self.opaque_int()
        constant = self.literal(type_) if self.chance(0.3 if type_ is BOOL else 0.6) else None
        return constant or self.global_place(type_, scope, 0).read()

    def opaque_int(self) -> Node:
        return natives.native(
            "GetRandomInt", e.literal(INT, self.rng.choice((0, 0, 1, -2))), e.literal(INT, 4)
        )

    def index(self, scope: Scope, depth: int, is_bounded: bool = False) -> Node:
        """Indices are few, so that accesses meet."""
        if self.chance(0.35 if depth >= 0 else 0.8) or self.fuel < -10:
            return e.literal(INT, self.rng.randrange(3))
        at = (self.offset if self.chance(0.15) else self.expression)(INT, scope, depth - 1)
        if not is_bounded and self.chance(0.7):
            return at
        return e.arithmetic("mod", at, e.literal(INT, self.rng.choice((2, MEMBER_ARRAY_SIZE))))

    # Places

    def place(self, type_: Type, scope: Scope, depth: int) -> Place | None:
        rules = {self.local_place: 4, self.closed_place: 3, self.field_place: 5, self.element_place: 1}
        return self.one_of({**rules, self.no_place: 1e-6}, type_, scope, depth) or None

    def no_place(self, *_: object) -> Place | Literal[False]:
        """The last resort. A rule that gives None would only be passed over."""
        return False

    def local_place(self, type_: Type, scope: Scope, depth: int) -> Place | None:
        known = [v for v in scope.variables if v.type is type_ and v.is_mutable and not v.is_private]
        if not known:
            return None
        variable = self.recent(known)
        return places.local(variable, self.indices(variable, scope, depth))

    def indices(self, variable: Variable, scope: Scope, depth: int, is_bounded: bool = False) -> list[Node]:
        return [self.index(scope, depth, is_bounded)] if variable.shape == "array" else []

    def closed_place(self, type_: Type, scope: Scope, depth: int) -> Place | None:
        return None if type_.is_open else self.global_place(type_, scope, depth)

    def global_place(self, type_: Type, scope: Scope, depth: int) -> Place:
        variable = self.global_of(type_)
        return places.global_(variable, self.indices(variable, scope, depth))

    def owner(self, scope: Scope) -> Type | None:
        """The type of a receiver: most often that of a variable."""
        near = [v.type for v in scope.variables if v.type.cls and v.shape == "scalar"]
        options = near if near and self.chance(0.85) else [t for t in self.types if t.cls]
        return self.recent(options) if options else None

    def receiver(self, owner: Type, scope: Scope, depth: int) -> Node:
        private = [v for v in scope.variables if v.type is owner and v.is_private]
        if private and self.chance(0.85):
            return places.local(self.recent(private)).read()
        return self.expression(owner, scope, depth if self.chance(0.25) else 0)

    def field_place(self, type_: Type, scope: Scope, depth: int) -> Place | None:
        owner = self.owner(scope)
        variable = owner and self.field_of(owner, type_)
        if not owner or not variable:
            return None
        return places.field(
            self.receiver(owner, scope, depth),
            variable,
            self.indices(variable, scope, depth, self.chance(0.8)),
        )

    def tuple_around(self, type_: Type) -> tuple[Type, int] | None:
        options = [(t, i) for t in self.program.tuples for i, part in enumerate(t.elements) if part is type_]
        return self.rng.choice(options) if options else None

    def element_place(self, type_: Type, scope: Scope, depth: int) -> Place | None:
        found = self.tuple_around(type_)
        whole = found and self.place(found[0], scope, depth)
        return whole.element(found[1]) if found and whole else None

    # The rules of `expression`

    def plain(self, type_: Type, scope: Scope, _: int) -> Node:
        return self.leaf(type_, scope)

    def read(self, type_: Type, scope: Scope, depth: int) -> Node | None:
        place = self.place(type_, scope, depth)
        return place and place.read()

    def choice(self, type_: Type, scope: Scope, depth: int) -> Node:
        return e.choice(*(self.expression(t, scope, depth) for t in (BOOL, type_, type_)))

    def element(self, type_: Type, scope: Scope, depth: int) -> Node | None:
        found = self.tuple_around(type_)
        return found and e.element(self.expression(found[0], scope, depth), found[1])

    def make_tuple(self, type_: Type, scope: Scope, depth: int) -> Node:
        return e.make_tuple(type_, [self.value(part, scope, depth) for part in type_.elements])

    def arithmetic(self, type_: Type, scope: Scope, depth: int) -> Node:
        left, right = (
            self.expression(type_, scope, depth),
            self.expression(type_, scope, self.rng.randint(0, depth)),
        )
        return e.arithmetic("+" if type_ is STRING else self.rng.choice("+++--*"), left, right)

    def offset(self, type_: Type, scope: Scope, depth: int) -> Node:
        amount = self.literal(type_)
        assert amount
        symbol = "+" if type_ is STRING else self.rng.choice("++-*")
        return e.arithmetic(symbol, self.expression(type_, scope, depth), amount)

    def divide(self, type_: Type, scope: Scope, depth: int) -> Node | None:
        if type_ is STRING:
            return None
        left = self.expression(type_, scope, depth)
        if self.chance(0.25, "division by anything"):
            right = self.expression(type_, scope, depth)
        else:
            right = e.literal(
                type_, self.rng.choice((1, 2, 3, 4, 7, 8, -1, -2, -3) if type_ is INT else (2.0, -4.0))
            )
        return e.arithmetic(self.rng.choice("///%" if type_ is REAL else ("div", "mod")), left, right)

    def convert(self, type_: Type, scope: Scope, depth: int) -> Node | None:
        enum = next((t for t in self.types if t.kind == "enum"), None)
        if type_ is INT and enum and self.chance(0.5):
            return e.cast(self.expression(enum, scope, depth), INT)
        if type_ is REAL and self.chance(0.3):
            return e.arithmetic("/", *(e.to_real(self.expression(INT, scope, d)) for d in (depth, 0)))
        if type_ is REAL and self.chance(0.6):
            factor, number = self.expression(REAL, scope, depth), self.expression(INT, scope, depth)
            return e.arithmetic(self.rng.choice("+*"), e.to_real(number), factor)
        return None if type_ is STRING else e.negate(self.expression(type_, scope, depth))

    def order(self, _: Type, scope: Scope, depth: int) -> Node:
        type_ = REAL if REAL in self.types and self.chance(0.3) else INT
        symbol = self.rng.choice(list(e.ORDERS))
        return e.compare(symbol, self.expression(type_, scope, depth), self.leaf(type_, scope))

    def equality(self, _: Type, scope: Scope, depth: int) -> Node:
        type_ = self.any_type()
        left = self.expression(type_, scope, depth)
        is_null_test = type_.default is None and self.chance(0.5)
        right = e.literal(type_, None) if is_null_test else self.leaf(type_, scope)
        return e.compare(self.rng.choice(("==", "!=")), left, right)

    def logic(self, _: Type, scope: Scope, depth: int) -> Node:
        def operand() -> Node:
            is_comparison = depth == 0 and self.chance(0.7)
            return self.order(BOOL, scope, 0) if is_comparison else self.expression(BOOL, scope, depth)

        symbol = self.rng.choice(("and", "or", "not"))
        return e.invert(operand()) if symbol == "not" else e.logical(symbol, operand(), operand())

    def instance_of(self, _: Type, scope: Scope, depth: int) -> Node | None:
        owner = self.owner(scope)
        below = [cls for cls in self.program.classes if owner and owner.cls in cls.lineage[1:]]
        if not owner or not below:
            return None
        return e.instance_of(self.receiver(owner, scope, depth), self.rng.choice(below))

    def downcast(self, type_: Type, scope: Scope, depth: int) -> Node:
        assert type_.cls
        above = self.rng.choice([type_, *(cls.type for cls in type_.cls.lineage[1:])])
        return e.downcast(self.expression(above, scope, depth), type_, above is type_ or self.chance(0.3))

    def arguments(self, parameters: Sequence[Variable], within: Type, scope: Scope, depth: int) -> list[Node]:
        """`within` holds the type argument, if there is one."""
        return [
            self.value(within.member(parameter.type), scope, self.rng.randint(0, depth + 1) * (self.fuel > 0))
            for parameter in parameters
            for _ in range(self.rng.randrange(5) if parameter.shape == "vararg" else 1)
        ]

    def new(self, type_: Type, scope: Scope, depth: int) -> Node | None:
        if not type_.cls or type_.cls.is_interface:
            return None
        return e.new(
            type_, self.arguments(self.constructor_of(type_.cls).parameters, type_, scope, depth - 1)
        )

    def call(self, type_: Type, scope: Scope, depth: int) -> Node | None:
        function = self.function_giving(type_)
        if function is None:
            return None
        argument = type_ if function.type_parameter else None
        arguments = self.arguments(function.parameters, Type("", argument=argument), scope, depth - 1)
        return e.call(function, arguments, argument)

    def invoke(self, type_: Type, scope: Scope, depth: int) -> Node | None:
        owner = self.owner(scope)
        method = owner and self.method_giving(owner, type_)
        if not owner or not method:
            return None
        receiver = self.receiver(owner, scope, depth)
        if scope.function and scope.function.name == method.name and str(receiver) == "this":
            return None  # A method that calls itself is bound statically.
        return e.invoke(receiver, method, self.arguments(method.parameters, owner, scope, depth - 1))

    def call_super(self, type_: Type, scope: Scope, depth: int) -> Node | None:
        parent = scope.cls and scope.cls.parent
        if not parent or parent.is_interface or not scope.function or scope.function.returns is not type_:
            return None
        method = parent.all_methods().get(scope.function.name)
        return method and e.call_super(
            parent, method, self.arguments(method.parameters, VOID, scope, depth - 1)
        )

    def call_in_module(self, type_: Type, scope: Scope, depth: int) -> Node | None:
        method = next((method for method in scope.siblings if method.returns is type_), None)
        return method and e.call_in_module(method, self.arguments(method.parameters, VOID, scope, depth - 1))

    def recurse(self, type_: Type, scope: Scope, depth: int) -> Node | None:
        function = scope.function
        if not function or not function.name.startswith("recursive") or function.returns is not type_:
            return None
        count, *others = function.parameters
        left, one = places.local(count).read, e.literal(INT, 1)
        deeper = e.call(
            function, [e.arithmetic("-", left(), one), *self.arguments(others, VOID, scope, depth - 1)]
        )
        in_range = e.logical(
            "and", *(e.compare(s, left(), e.literal(INT, n)) for s, n in ((">", 0), ("<", 5)))
        )
        return e.choice(in_range, deeper, self.leaf(type_, scope))

    def native(self, type_: Type, scope: Scope, depth: int) -> Node | None:
        names = [
            name
            for name, (takes, returns, _) in natives.NATIVES.items()
            if returns is type_ and name not in _NOT_IN_EXPRESSIONS and all(t in self.types for t in takes)
        ]
        if not names:
            return None
        name = self.rng.choice(names)
        return natives.native(name, *(self.value(t, scope, depth) for t in natives.NATIVES[name][0]))

    def hashtable_key(self, scope: Scope, depth: int) -> list[Node]:
        if self.chance(0.4, "constant hashtable"):
            table = places.global_(self.constant_table("table")).read()
        else:
            table = self.receiver(HASHTABLE, scope, depth)
        return [table, self.index(scope, depth), self.index(scope, depth)]

    def load(self, type_: Type, scope: Scope, depth: int) -> Node | None:
        if HASHTABLE not in self.types or type_ not in natives.STORES:
            return None
        if type_ is BOOL and self.chance(0.5):
            return natives.hashtable_native("HaveSaved", self.store(), self.hashtable_key(scope, depth))
        return natives.hashtable_native("Load", type_, self.hashtable_key(scope, depth))

    def store(self) -> Type:
        return self.rng.choice([type_ for type_ in self.types if type_ in natives.STORES])
