"""The natives through which a script tells of its slips and of its objects."""

from typing import NamedTuple

SLIP = "__wurst_slip"
"""`(message)`: reports an error, and goes on."""

SLIP_IF_STALE = "__wurst_slip_if_stale"
"""`(family, object, message)`: the same, if the id of this destroyed object may have been given out again."""

MADE, DESTROYED = "__wurst_made", "__wurst_destroyed"
"""`(family, object, class)` and `(family, object)`. A family is any number."""


class Growth(NamedTuple):
    kind: str
    """A class, or a type of handle."""
    lines: list[int]
    """Those of the script that made them, innermost first."""
    made: int
    live: int
    early: int
    """The most that were live in the first half of the game."""
