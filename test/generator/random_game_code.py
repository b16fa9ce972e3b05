"""Chooses code that talks to the game: questions with events between, and callbacks that may fail."""

from abc import ABC

from generator import expressions as e
from generator import natives, places
from generator import statements as s
from generator.model import BOOL, INT, PLAYER, REAL, UNIT, VOID, Block, Function, Node
from generator.random_choices import Scope
from generator.random_library_code import RandomLibraryCode
from generator.random_statements import Rules

ACCESSORS = {
    "GetTeams": "SetTeams",
    "GetPlayerTeam": "SetPlayerTeam",
    "GetUnitX": "SetUnitX",
    "GetUnitUserData": "SetUnitUserData",
    "GetOwningPlayer": "SetUnitOwner",
}


class RandomGameCode(RandomLibraryCode, ABC):
    def rules(self, may_nest: bool) -> Rules:
        busy = UNIT in self.types
        rules: Rules = {self.ask_again: 6 if busy else 0.7, self.change_game: 4 if busy else 0.3}
        return super().rules(may_nest) | (rules | {self.failing_callback: 0.3 + busy} if may_nest else {})

    def add_units(self) -> None:
        self.types += [UNIT, PLAYER, REAL]

    def getters(self) -> list[str]:
        return [name for name in ACCESSORS if all(type_ in self.types for type_ in natives.NATIVES[name][0])]

    def change_game(self, scope: Scope, getter: str = "") -> list[Node]:
        setter = ACCESSORS[getter or self.recent(self.getters())]
        return [natives.native(setter, *(self.leaf(type_, scope) for type_ in natives.NATIVES[setter][0]))]

    def ask_again(self, scope: Scope) -> list[Node]:
        """The same question twice or in a loop, around what may or may not change the answer."""
        getter, found = self.recent(self.getters()), list[Node]()
        subjects = [self.fixed(scope, self.value(t, scope, 0), found) for t in natives.NATIVES[getter][0]]
        counter, in_loop = self.counter(), self.chance(0.6)
        inner = scope.nested(counter, in_loop=True) if in_loop else scope

        def sometimes(statements: list[Node]) -> list[Node]:
            return [s.if_([(self.condition(inner), Block(statements))])] if self.chance(0.5) else statements

        def ask() -> list[Node]:
            answer = natives.native(getter, *subjects)
            return self.show_quietly(
                natives.native("GetPlayerId", answer) if answer.type is PLAYER else answer
            )

        between = self.change_game(inner, getter if self.chance(0.5) else "")
        if self.chance(0.3):
            between = self.rng.choice((self.notify, self.sleep, self.call_any))(inner) or between
        body = [*sometimes(ask()), *sometimes(between), *(ask() if not in_loop or self.chance(0.5) else ())]
        return [*found, self.counted(scope, counter, body)] if in_loop else found + body

    def show_quietly(self, value: Node) -> list[Node]:
        """Mostly by adding it to a global, since a native that shows it may change the game."""
        if self.chance(0.25):
            return self.show(value)
        return [s.assign(places.global_(self.global_of(value.type, "scalar")), value, "+")]

    def failing_callback(self, scope: Scope) -> list[Node]:
        """It may fail some calls deep, and each caller has more to do afterwards."""
        self.fuel -= 2
        failures = [
            [s.abort()],
            [s.abort()],
            self.show(e.arithmetic("div", e.literal(INT, 7), self.opaque_int())),
        ]
        failure = (self.call_any(Scope()) if self.chance(0.3) else None) or self.rng.choice(failures)
        by_chance = e.compare(">", self.opaque_int(), e.literal(INT, 0))
        condition = by_chance if self.chance(0.6) else self.expression(BOOL, Scope(), 1)
        body = [s.if_([(condition, Block(failure))])]
        for stem in [*["fn"] * self.rng.choice((0, 1, 1, 2, 3)), "entry"]:
            function = Function(self.name(stem), [], VOID, Block(body + self.show(self.leaf(INT, Scope()))))
            function.prefix = "@noinline " * self.chance(0.7)
            self.program.functions.append(function)
            body = [s.evaluate(e.call(function, []))]
        return [self.rng.choice((s.launch, s.start_timer, s.for_force))(function)]
