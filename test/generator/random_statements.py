"""Chooses statements."""

from abc import ABC
from collections.abc import Callable
from dataclasses import replace

from generator import expressions as e
from generator import natives, places
from generator import statements as s
from generator.model import (
    BOOL,
    HASHTABLE,
    INT,
    PLAYER,
    PLAYER_COLOUR,
    REAL,
    STRING,
    TIMER,
    VOID,
    Block,
    Node,
    Type,
    Variable,
)
from generator.random_choices import Scope
from generator.random_expressions import RandomExpressions

MAX_NESTING = 4
EXPRESSION_DEPTH = 2

Rules = dict[Callable[..., list[Node] | None], float]

_SHOWING_NATIVES = {
    INT: "SetTeams",
    REAL: "SetTimeOfDayScale",
    STRING: "SetMapName",
    BOOL: "EnableUserControl",
}


class RandomStatements(RandomExpressions, ABC):
    def rules(self, may_nest: bool) -> Rules:
        rules: Rules = {self.declare: 4, self.assign: 5, self.update: 4, self.show_any: 3, self.call_any: 4}
        rules |= {self.guard: 2, self.destroy: 0.4, self.save: 3, self.notify: 0.7}
        rules |= {self.sleep: 3, self.pass_null: 6}
        if may_nest:
            rules |= {self.if_: 3, self.switch: 0.5, self.for_range: 2.5, self.while_: 1.5}
            rules |= {
                self.for_varargs: 8,
                self.local_branch: 1,
                self.start_thread: 0.4 + self.program.may_sleep,
            }
        return rules

    def statements(self, scope: Scope, count: int) -> list[Node]:
        """Their declarations are added to `scope`."""
        found: list[Node] = []
        for index in range(count):
            if index and self.fuel <= 0:
                break
            self.fuel -= 1
            found += self.one_of(self.rules(scope.depth < MAX_NESTING and self.fuel > 0), scope)
        return found

    def block(self, scope: Scope, *variables: Variable, in_loop: bool = False) -> Block:
        inner = scope.nested(*variables, in_loop=in_loop)
        count = self.rng.choice((2, 2, 3, 4) if in_loop else (1, 1, 1, 2, 3))
        return Block(self.statements(inner, count) + self.show_some(inner, len(scope.variables)))

    def some(self, type_: Type, scope: Scope) -> Node:
        return self.value(type_, scope, self.rng.randint(1, EXPRESSION_DEPTH))

    def condition(self, scope: Scope) -> Node:
        return self.expression(BOOL, scope, self.rng.randint(1, EXPRESSION_DEPTH))

    def show(self, value: Node) -> list[Node]:
        """Hands the value to a native, without moving any call of it."""
        type_ = value.type
        if type_.kind == "parameter":
            return []
        if type_.kind == "tuple":
            return self.show(e.element(value, self.rng.randrange(len(type_.elements))))
        if type_.kind == "enum":
            value = e.cast(value, INT)
        elif type_.cls and type_.cls.fields and self.chance(0.8):
            first = self.rng.choice(type_.cls.fields)
            return self.show(
                places.field(value, first, [e.literal(INT, 1)] * (first.shape == "array")).read()
            )
        elif type_ not in _SHOWING_NATIVES:
            value = e.compare("==", value, e.literal(type_, None))
        elif type_ is BOOL and self.chance(0.5):
            value = e.choice(value, e.literal(INT, 1), e.literal(INT, 0))
        return [natives.native(_SHOWING_NATIVES[value.type], value)]

    def show_some(self, scope: Scope, start: int) -> list[Node]:
        shown = [v for v in scope.variables[start:] if v.shape == "scalar" and self.chance(0.5)]
        return [statement for variable in shown for statement in self.show(places.local(variable).read())]

    def declaration(self, scope: Scope, type_: Type, value: Node) -> tuple[Variable, Node]:
        variable = Variable(self.name("v"), type_)
        statement = s.declare(variable, value, self.simplest(type_, scope))
        scope.variables.append(variable)
        return variable, statement

    def return_(self, scope: Scope) -> Node:
        if scope.returns is None or scope.returns is VOID:
            return s.jump("return")
        return s.return_(self.some(scope.returns, scope), self.simplest(scope.returns, scope))

    # The rules of `statements`

    def declare(self, scope: Scope) -> list[Node]:
        type_ = self.any_type(scope.type_parameter)
        if self.chance(0.1, "local arrays"):
            variable = Variable(self.name("v"), type_, shape="array")
            first = s.assign(places.local(variable, [self.index(scope, 1)]), self.some(type_, scope))
            scope.variables.append(variable)
            return [s.declare_array(variable), first]
        return [self.declaration(scope, type_, self.value(type_, scope, EXPRESSION_DEPTH, True))[1]]

    def assign(self, scope: Scope) -> list[Node] | None:
        place = self.place(self.any_type(scope.type_parameter), scope, 1)
        return place and [s.assign(place, self.some(place.type, scope))]

    def update(self, scope: Scope) -> list[Node] | None:
        place = self.place(self.rng.choice([t for t in self.types if t in (INT, REAL, STRING)]), scope, 1)
        if place is None:
            return None
        symbol = "+" if place.type is STRING else self.rng.choice("++++-*")
        return [s.assign(place, self.expression(place.type, scope, self.rng.randrange(3)), symbol)]

    def show_any(self, scope: Scope) -> list[Node]:
        return self.show(self.expression(self.any_type(), scope, EXPRESSION_DEPTH))

    def call_any(self, scope: Scope) -> list[Node] | None:
        type_ = VOID if self.chance(0.7) else self.any_type()
        rule = self.rng.choice(
            (self.call, self.invoke, self.invoke, self.call_in_module if scope.siblings else self.call_super)
        )
        call = rule(type_, scope, 1)
        return call and [s.evaluate(call)]

    def guard(self, scope: Scope) -> list[Node] | None:
        exits = ["break", "continue"] * 2 * scope.in_loop + ["return"] * (scope.returns is not None)
        if self.chance(0.1, "aborts"):
            exits = ["abort"]
        elif not exits or (scope.depth == 0 and self.chance(0.7)):
            return None
        condition, inner, keyword = self.condition(scope), scope.nested(), self.rng.choice(exits)
        before = self.statements(inner, self.rng.choice((0, 0, 1)))
        leave = (
            s.abort()
            if keyword == "abort"
            else self.return_(inner)
            if keyword == "return"
            else s.jump(keyword)
        )
        otherwise = self.block(scope) if self.chance(0.15) else None
        return [s.if_([(condition, Block([*before, leave]))], otherwise)]

    def destroy(self, scope: Scope) -> list[Node] | None:
        owner = self.owner(scope)
        return owner and [e.destroy(disguised(self.receiver(owner, scope, 1)))]

    def save(self, scope: Scope) -> list[Node] | None:
        if HASHTABLE not in self.types:
            return None
        verb, store = self.rng.choice(["Save"] * 6 + ["RemoveSaved", "Flush"]), self.store()
        key = self.hashtable_key(scope, 1)
        arguments = [*key, self.some(store, scope)] if verb == "Save" else key[:2] if verb == "Flush" else key
        return [natives.hashtable_native(verb, store, arguments)]

    def notify(self, _: Scope) -> list[Node]:
        return [natives.native("notify")]

    def sleep(self, _: Scope) -> list[Node] | None:
        if not self.program.may_sleep:
            return None
        if PLAYER in self.types and self.chance(0.5):
            return [natives.native("WaitBJ")]
        return [natives.native("TriggerSleepAction", e.literal(REAL, 1.0))]

    def start_thread(self, _: Scope) -> list[Node]:
        return [self.rng.choice((s.execute, s.launch, s.start_timer, s.for_force))(self.callback())]

    def pass_null(self, scope: Scope) -> list[Node] | None:
        """Each way in which the Jass API takes a null."""
        if PLAYER not in self.types:
            return None
        player = e.literal(PLAYER, None) if self.chance(0.15) else self.some(PLAYER, scope)
        if self.chance(0.6):
            return [
                natives.native(
                    self.rng.choice(("SetPlayerTeam", "SetTeamOrTeamsBJ")), player, self.some(INT, scope)
                )
            ]
        if self.chance(0.2):
            return [natives.native("CreateTimerDialog", e.literal(TIMER, None))]
        null = e.literal(PLAYER_COLOUR, None)
        either = e.choice(
            self.condition(scope), natives.native("ConvertPlayerColor", self.index(scope, 0, True)), null
        )
        return [natives.native("SetPlayerColor", player, self.rng.choice((null, either)))]

    def if_(self, scope: Scope) -> list[Node]:
        arms = [
            (self.condition(scope), self.block(scope)) for _ in range(self.rng.choice((1, 1, 1, 1, 2, 3)))
        ]
        return [s.if_(arms, self.block(scope) if self.chance(0.5) else None)]

    def local_branch(self, scope: Scope) -> list[Node] | None:
        if PLAYER not in self.types:
            return None
        is_me = e.compare(
            "==", natives.native("GetLocalPlayer"), natives.native("Player", self.index(scope, 0, True))
        )
        return [s.if_([(is_me, self.block(scope))])]

    def switch(self, scope: Scope) -> list[Node]:
        type_ = self.rng.choice([t for t in self.types if t in (INT, STRING) or t.kind == "enum"])
        pool = ("", "a", "b") if type_ is STRING else range(3 if type_ is not INT else 5)
        values = self.rng.sample(pool, len(pool))
        groups = [values[:1], values[1:-1]] if self.chance(0.6) else [[value] for value in values[1:]]
        subject = self.expression(type_, scope, 1)
        return [s.switch(subject, [(group, self.block(scope)) for group in groups], self.block(scope))]

    def bounds(self, scope: Scope) -> tuple[Node, Node]:
        """The second is seldom far above the first."""
        low = (
            e.literal(INT, self.rng.choice((0, 0, 0, 1, -2))) if self.chance(0.75) else self.leaf(INT, scope)
        )
        if self.chance(0.3):
            return low, e.arithmetic("+", low, e.literal(INT, self.rng.randrange(4)))
        if self.chance(0.3):
            return low, e.literal(INT, self.rng.choice((1, 2, 3, 4, 9)))
        return low, self.opaque_int() if self.chance(0.5) else self.expression(INT, scope, 1)

    def for_range(self, scope: Scope) -> list[Node]:
        counter = Variable(self.name("i"), INT, is_mutable=self.chance(0.15))
        low, high = self.bounds(scope)
        step = e.literal(INT, self.rng.choice((1, 1, 1, 2, 3))) if self.chance(0.93) else self.opaque_int()
        start, direction, stop = (low, "to", high) if self.chance(0.75) else (high, "downto", low)
        return [s.for_range(counter, start, direction, stop, step, self.block(scope, counter, in_loop=True))]

    def while_(self, scope: Scope) -> list[Node]:
        """It counts in any place, and reads its bound anew in each round."""
        low, high = self.bounds(scope)
        start, symbols, stop, sign = (low, "<", high, "+") if self.chance(0.7) else (high, ">", low, "-")
        counter = self.place(INT, scope, 0) if self.chance(0.3) else None
        if counter:
            first = s.assign(counter, start)
        else:
            variable, first = self.declaration(scope, INT, start)
            counter = places.local(variable)
        goes_on = e.compare(self.rng.choice((symbols, symbols, f"{symbols}=", "!=")), counter.read(), stop)
        if self.chance(0.2):
            goes_on = e.logical("and", *self.rng.sample([goes_on, self.condition(scope)], 2))
        body = self.block(scope, in_loop=True).statements
        advance = s.assign(counter, e.literal(INT, self.rng.choice((1, 1, 1, 2))), sign)
        body.insert(self.rng.choice((0, len(body), len(body), self.rng.randint(0, len(body)))), advance)
        if self.chance(0.25):
            leave = s.if_([(e.invert(goes_on), Block([s.jump("break")]))])
            body.insert(self.rng.randint(0, len(body)), leave)
            goes_on = e.literal(BOOL, True)
        return [first, s.while_(goes_on, Block(body))]

    def for_varargs(self, scope: Scope) -> list[Node] | None:
        values = next((variable for variable in scope.variables if variable.shape == "vararg"), None)
        if values is None:
            return None
        item = Variable(self.name("v"), values.type, is_mutable=False)
        return [s.for_varargs(item, values, self.block(replace(scope, in_loop=False), item))]


def disguised(operand: Node) -> Node:
    """The checker refuses the use of a variable that it saw destroyed."""
    return e.choice(e.literal(BOOL, True), operand, e.literal(operand.type, None))
