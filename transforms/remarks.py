"""What a pass tells its user: what it did, what it missed and why, and which pass must come first.

Remarks are dropped unless somebody is inside `collect()`.
"""

from collections.abc import Generator
from contextlib import contextmanager
from typing import Literal, NamedTuple

from xdsl.dialects.builtin import LocationAttr
from xdsl.ir import Operation

from wurst_dialect import ops
from wurst_dialect.diagnostics import CompileError


class Remark(NamedTuple):
    kind: Literal["done", "missed"]
    message: str
    location: LocationAttr
    symbol: str | None
    """The declaration that held the op."""


_listeners: list[list[Remark]] = []


def wanted() -> bool:
    """Ask before working out a message that costs more than an f-string."""
    return bool(_listeners)


def done(op: Operation, message: str) -> None:
    """Call it before `op` is erased."""
    if _listeners:
        _listeners[-1].append(Remark("done", message, op.location, _symbol_around(op)))


def missed(op: Operation, reason: str) -> None:
    if _listeners:
        _listeners[-1].append(Remark("missed", reason, op.location, _symbol_around(op)))


def report(kind: Literal["done", "missed"], message: str, location: LocationAttr) -> None:
    """For a pass that has no op at hand."""
    if _listeners:
        _listeners[-1].append(Remark(kind, message, location, None))


def must_come_first(pass_name: str, op: Operation) -> CompileError:
    """The error to raise at an op that this pass cannot take until another pass has run."""
    return CompileError.at_location(op.location, f"run {pass_name} first: it removes this {op.name}")


@contextmanager
def collect() -> Generator[list[Remark]]:
    _listeners.append([])
    try:
        yield _listeners[-1]
    finally:
        _listeners.pop()


def _symbol_around(op: Operation | None) -> str | None:
    while op is not None and not isinstance(op, ops.SymbolOp):
        op = op.parent_op()
    return None if op is None else op.symbol
