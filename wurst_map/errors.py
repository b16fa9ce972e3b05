"""What is wrong with a map or a project, and where."""

from typing import NamedTuple


class Place(NamedTuple):
    file: str | None = None
    line: int = 0
    column: int = 0


class MapError(Exception):
    def __init__(self, place: Place | object, message: str, *notes: str) -> None:
        """`place` may also be just a file's name or path."""
        super().__init__(message)
        self.place = place if isinstance(place, Place) else Place(str(place))
        self.message, self.notes = message, notes
