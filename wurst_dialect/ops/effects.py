"""The words in which each class of op says what it does, and what it reads and writes."""

from enum import IntFlag, auto
from typing import ClassVar


class Effect:
    """What running an op may do, apart from giving its results.

    It is no `Enum`, whose members take four times as long to reach: every pass asks this of every op.
    """

    PURE: ClassVar["Effect"]
    """Nothing: it may be removed, repeated, or run where it would not have run."""
    MAY_FAIL: ClassVar["Effect"]
    """It raises an error for some operands, and is otherwise pure."""
    READS: ClassVar["Effect"]
    ALLOCATES: ClassVar["Effect"]
    """It makes fresh state: it may be removed when unused, but never merged with another."""
    WRITES: ClassVar["Effect"]
    CALLS: ClassVar["Effect"]
    """Whatever its callee does."""
    NESTED: ClassVar["Effect"]
    """Whatever its regions do."""
    EXITS: ClassVar["Effect"]
    """It ends its block."""
    DECLARES: ClassVar["Effect"]

    def __init__(self, name: str) -> None:
        self.name = name

    def __repr__(self) -> str:
        return f"Effect.{self.name}"


for _name in Effect.__annotations__:
    setattr(Effect, _name, Effect(_name))


class State(IntFlag):
    """A kind of state that an op can read or write."""

    NONE = 0
    GAME = auto()
    LOCALS = auto()
    """A function's own slots and arrays."""
    ROWS = auto()
    """Which rows of the hashtables have entries, so that the empty row cannot stand for them."""
    ENTRIES = auto()
    INDEXES = auto()
    """The numbers that `to_index` has given out."""
    STORAGE = auto()
    """The global or field that the op names."""
    FIELDS = auto()
    """Each field of the class that the op names."""
    LIVENESS = auto()
    """Which objects are live, in the family of the class that the op names."""
    CLASSES = auto()
    """The class that each object of that family was made as."""
    ANY = 2 * CLASSES - 1
