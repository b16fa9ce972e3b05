"""What every random choice rests on: the weights of one program, its budget, and the scope."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

from generator.model import VOID, Class, Function, Type, Variable
from generator.program import Program

T = TypeVar("T")

EMPHASES = (0.01, 0.5, 1, 1, 1, 4)
"""Each program favours some constructs and all but drops others, so that a few of them meet often."""


@dataclass
class Scope:
    variables: list[Variable] = field(default_factory=list[Variable])
    returns: Type | None = VOID
    """None where `return` is not allowed."""
    function: Function | None = None
    cls: Class | None = None
    """The class whose `super` can be called."""
    siblings: Sequence[Function] = ()
    """In a module, the methods that it can call."""
    type_parameter: Type | None = None
    in_loop: bool = False
    depth: int = 0

    def nested(self, *variables: Variable, in_loop: bool = False) -> "Scope":
        inner = [*self.variables, *variables]
        return replace(self, variables=inner, in_loop=self.in_loop or in_loop, depth=self.depth + 1)


class Choices:
    def __init__(self, seed: str, size: int) -> None:
        self.rng = random.Random(seed)
        self.program = Program()
        self.types: list[Type] = []
        self.fuel = size
        """How many more statements and declarations there may be. What is begun is still finished."""
        self._emphasis: dict[str, float] = {}
        self._names = 0
        self.erases = self.chance(0.5)
        """Whether its generics are of the old kind. The two kinds do not mix."""
        self.overflows = self.chance(0.25)
        self.program.may_sleep = self.chance(0.2)

    def name(self, stem: str) -> str:
        self._names += 1
        return f"{stem}{self._names}"

    def emphasis(self, feature: str) -> float:
        if feature not in self._emphasis:
            self._emphasis[feature] = self.rng.choice(EMPHASES)
        return self._emphasis[feature]

    def chance(self, probability: float, feature: str = "") -> bool:
        return self.rng.random() < probability * (self.emphasis(feature) if feature else 1)

    def recent(self, options: Sequence[T]) -> T:
        """One of them, and more often a late one."""
        return options[max(self.rng.randrange(len(options)), self.rng.randrange(len(options)))]

    def existing(self, options: Sequence[T], novelty: float) -> T | None:
        """One of them, or None if a new one should be declared."""
        return None if not options or (self.fuel > 0 and self.chance(novelty)) else self.rng.choice(options)

    def one_of(self, rules: dict[Callable[..., T | None], float], *arguments: object) -> T:
        """Tries rules by their weights until one applies."""
        weights = {rule: weight * self.emphasis(rule.__name__) for rule, weight in rules.items()}
        while True:
            (rule,) = self.rng.choices(list(weights), list(weights.values()))
            if (result := rule(*arguments)) is not None:
                return result
            del weights[rule]

    def any_type(self, parameter: Type | None = None) -> Type:
        return parameter if parameter and self.chance(0.4) else self.rng.choice(self.types)
