"""The values of number and string literals."""

import math
import re

from ir_support.int32 import INT_MAX, wrap
from wurst_dialect.diagnostics import CompileError, Pos
from wurst_dialect.frontend.syntax.lexer import is_jass_file

FOREIGN_BYTE = re.compile("[\udc80-\udcff]")
"""What a byte that is not UTF-8 was decoded to."""

_ESCAPES = {"\\": "\\", "n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f", '"': '"', "'": "'"}


def not_utf8(pos: Pos) -> CompileError:
    source, offset = pos
    cause = f"byte 0x{_byte(source.text[offset]):02X} is not valid UTF-8"
    if source.text.startswith(("\udcff\udcfe", "\udcfe\udcff")):
        cause = "this file is UTF-16"
    return CompileError.at(pos, cause, "help: save the file as UTF-8")


def _byte(character: str) -> int:
    return ord(character) & 0xFF if FOREIGN_BYTE.match(character) else ord(character)


def _check_encoding(pos: Pos, text: str) -> None:
    """The editor's Jass holds the bytes that the game is to show. In Wurst their code page is unknown."""
    if not text.isascii() and not is_jass_file(pos[0]) and (found := FOREIGN_BYTE.search(text)):
        raise not_utf8((pos[0], pos[1] + found.start()))


def int_value(pos: Pos, text: str) -> int:
    """Decimals must fit an int; other notations spell out bits, and wrap."""
    if text[0] == "'":
        _check_encoding(pos, text)
        characters = text[1] if len(text) == 3 else string_value(pos, text)
        if len(characters) not in (1, 4):
            message = f"a character literal has 1 or 4 characters, not {len(characters)}"
            raise CompileError.at(pos, message, "help: a string takes double quotes")
        value = 0
        for character in characters:
            value = value * 256 + _byte(character)
        return wrap(value)
    if text[0] == "$" or text[:2] in ("0x", "0X"):
        return wrap(int(text.removeprefix("$"), 16))
    if text[0] == "0":
        if "8" in text or "9" in text:
            raise CompileError.at(pos, f"{text} is no octal number", "a leading 0 makes a number octal")
        return wrap(int(text, 8))
    if len(text) > len(str(INT_MAX)) or int(text) > INT_MAX:
        raise CompileError.at(pos, "this number does not fit an int", f"the largest int is {INT_MAX}")
    return wrap(int(text))


def real_value(pos: Pos, text: str) -> float:
    value = float(text)
    if math.isinf(value):
        raise CompileError.at(pos, "this number does not fit a real")
    return value


def string_value(pos: Pos, text: str) -> str:
    def resolve(escape: re.Match[str]) -> str:
        if escape[1] not in _ESCAPES:
            place = (pos[0], pos[1] + 1 + escape.start())
            raise CompileError.at(
                place, f"unknown escape sequence '{escape[0]}'", "write '\\\\' for a backslash"
            )
        return _ESCAPES[escape[1]]

    _check_encoding(pos, text)
    return re.sub(r"\\(.)", resolve, text[1:-1]) if "\\" in text else text[1:-1]
