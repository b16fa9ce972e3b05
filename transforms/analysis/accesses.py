"""The classes of op that touch each kind of state, from the `READS` and `WRITES` that they declare."""

from wurst_dialect import ops
from wurst_dialect.dialect import Wurst
from wurst_dialect.types import BOOL

ACCESSES = [
    cls
    for cls in Wurst.operations
    if issubclass(cls, ops.WurstOp) and cls.READS | cls.WRITES not in (ops.State.NONE, ops.State.ANY)
]
"""Those that say exactly what they touch."""


def readers(state: ops.State) -> frozenset[type[ops.WurstOp]]:
    return frozenset(cls for cls in ACCESSES if cls.READS & state)


def writers(state: ops.State) -> frozenset[type[ops.WurstOp]]:
    return frozenset(cls for cls in ACCESSES if cls.WRITES & state)


LOADS = frozenset(
    cls for cls in ACCESSES if not cls.WRITES and cls.READS.bit_count() == 1 and cls.RESULT_TYPE is not BOOL
)
"""They read one element of one place, and cannot fail. A test is left out: keeping its bool costs as much."""
