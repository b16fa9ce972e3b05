"""`war3map.wts`, the texts that other files of a map refer to as `TRIGSTR_007`."""

import re

from wurst_map.binary import decode

STRINGS_FILE = "war3map.wts"

_ENTRY = re.compile(r"^\ufeff?STRING (\d{1,9})\b.*\n(?:(?!\{|STRING ).*\n)*\{\r?\n", re.MULTILINE)
_END = re.compile(r"\r?\n\}[ \t]*\r?$", re.MULTILINE)
_REFERENCE = re.compile(r"TRIGSTR_(\d{1,9})", re.ASCII)


class Strings:
    def __init__(self, data: bytes = b"") -> None:
        self.by_number: dict[int, str] = {}
        text, offset = decode(data), 0
        while (start := _ENTRY.search(text, offset)) and (end := _END.search(text, start.end() - 1)):
            self.by_number.setdefault(int(start[1]), text[start.end() : end.start()])
            offset = end.end()

    def resolve(self, text: str) -> str:
        """The text that a reference stands for. Any other text stays."""
        reference = _REFERENCE.fullmatch(text)
        return text if reference is None else self.by_number.get(int(reference[1]), text)
