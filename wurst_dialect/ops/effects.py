"""The words in which each class of op says what it does, and what it reads and writes."""

from enum import Enum, IntFlag, auto


class Effect(Enum):
    """What running an op may do, apart from giving its results."""

    PURE = auto()
    """Nothing: it may be removed, repeated, or run where it would not have run."""
    MAY_FAIL = auto()
    """It raises an error for some operands, and is otherwise pure."""
    READS = auto()
    ALLOCATES = auto()
    """It makes fresh state: it may be removed when unused, but never merged with another."""
    WRITES = auto()
    CALLS = auto()
    """Whatever its callee does."""
    NESTED = auto()
    """Whatever its regions do."""
    EXITS = auto()
    """It ends its block."""
    DECLARES = auto()

    __hash__ = object.__hash__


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
