"""YAML as typed values that know their place. Every scalar is text first: a map may be called `1.10`."""

import re
from collections.abc import Collection
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar

from wurst_map.binary import decode
from wurst_map.errors import MapError, Place

MAX_BYTES = 1 << 18
"""Far more than any project's settings, and parsed within a few seconds."""

_T = TypeVar("_T")
_NULLS = ("", "~", "null", "Null", "NULL")
_TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_NO_SPACES = {"\t": "tab", "\xa0": "no-break space", "\u3000": "wide space"}
_FOREIGN = "\U0010fffd"
"""Stands for a byte that is not UTF-8, which PyYAML would refuse even in a comment."""


def read_text(path: Path) -> str:
    if path.stat().st_size > MAX_BYTES:
        raise MapError(path, f"this file may have at most {MAX_BYTES >> 10} kB")
    data = path.read_bytes()
    if b"\0" in data:
        raise MapError(path, "this file is UTF-16, or no text at all", "help: save the file as UTF-8")
    return decode(data).removeprefix("\ufeff")


def read_yaml(path: Path) -> "Value":
    import yaml  # Only projects pay for this import.

    text = re.sub("[\udc80-\udcff]", _FOREIGN, read_text(path))
    # PyYAML refuses a tab at the end of a line, which means nothing.
    text = re.sub(r"(?<![ \t])[ \t]+(?=[\r\n]|\Z)", "", text)
    library: Any = yaml
    try:
        return Value(library.compose(text, yaml.BaseLoader), "the file", str(path))
    except (yaml.YAMLError, RecursionError) as error:
        mark, cause = getattr(error, "problem_mark", None), getattr(error, "problem", None) or error
        place = Place(str(path), mark.line + 1, mark.column + 1) if mark else path
        near = "".join(text.splitlines()[max(mark.line - 1, 0) : mark.line + 1]) if mark else ""
        hints = [
            f"help: replace the {name} here by a space" for char, name in _NO_SPACES.items() if char in near
        ]
        raise MapError(place, f"this is not valid YAML: {cause}", *hints) from None


class Value:
    """A value that is not there, or is null, is false. It has no keys, no items and no text."""

    def __init__(self, node: Any, name: str, file: str) -> None:
        self._node, self._name, self._file = node, name, file

    def __bool__(self) -> bool:
        node = self._node
        return node is not None and not (node.id == "scalar" and node.style is None and node.value in _NULLS)

    @property
    def place(self) -> Place:
        mark = self._node and self._node.start_mark
        return Place(self._file, mark.line + 1, mark.column + 1) if mark else Place(self._file)

    def wrong(self, expected: str, *notes: str) -> MapError:
        return MapError(self.place, f"{self._name} must be {expected}", *notes)

    def _pairs(self) -> list[tuple[Any, Any]]:
        if not self:
            return []
        if self._node.id != "mapping":
            raise self.wrong("settings of the form 'key: value'")
        own = [(key, value) for key, value in self._node.value if key.id == "scalar"]
        merged = [value for key, value in own if key.value == "<<" and value.id == "mapping"]
        return [pair for node in (*merged, self._node) for pair in node.value if pair[0].value != "<<"]

    def __getitem__(self, key: str) -> "Value":
        found = [value for name, value in self._pairs() if name.value == key]
        return Value(found[-1] if found else None, f"'{key}'", self._file)

    def unknown_keys(self, known: Collection[str]) -> list[MapError]:
        return [
            MapError(
                Value(key, "", self._file).place,
                f"the setting '{key.value}' is not known here, and has no effect",
                *(f"help: did you mean '{near}'?" for near in get_close_matches(str(key.value), known, 1)),
            )
            for key, _ in self._pairs()
            if key.id == "scalar" and key.value not in known
        ]

    def items(self) -> list["Value"]:
        """A single value counts as a list of one."""
        nodes = self._node.value if self and self._node.id == "sequence" else [self._node]
        return list(filter(None, (Value(node, f"an entry of {self._name}", self._file) for node in nodes)))

    def text(self) -> str:
        if not self:
            return ""
        if self._node.id != "scalar":
            raise self.wrong("text", "help: put it in quotes")
        text: str = self._node.value
        if _FOREIGN in text:
            raise MapError(self.place, "this text is not valid UTF-8", "help: save the file as UTF-8")
        if "\0" in text:
            raise self.wrong("text with no zero byte")
        try:  # An escaped character outside the basic plane comes in two halves.
            return text.encode("utf-16", "surrogatepass").decode("utf-16").strip()
        except UnicodeError:
            raise self.wrong("text with no half of a character") from None

    def number(self, limit: int) -> int:
        if not re.fullmatch("[0-9]{1,9}", self.text()) or int(self.text()) >= limit:
            raise self.wrong(f"a number from 0 to {limit - 1}")
        return int(self.text())

    def truth(self, default: bool = False) -> bool:
        return self.choice(_TRUTHS) if self else default

    def choice(self, choices: dict[str, _T]) -> _T:
        """In upper or lower case."""
        for name, meaning in choices.items():
            if name.lower() == self.text().lower():
                return meaning
        raise self.wrong(f"one of {', '.join(choices)}", f"note: it is {self.text()!a}")
