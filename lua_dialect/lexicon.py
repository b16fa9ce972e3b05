"""Lua's words: keywords, operators, limits, and the spelling of constants."""

import math
import re
from typing import TypeAlias

from ir_support.int32 import INT_MIN

Constant: TypeAlias = bool | int | float | bytes | None

ABORT = "__wurst_abort"
"""The error value with which a script ends a callback silently."""

_KEYWORD_TEXT = """and break do else elseif end false for function goto if
in local nil not or repeat return then true until while"""
KEYWORDS = frozenset(_KEYWORD_TEXT.split())

_BINARY_LEVELS = ("or", "and", "< > <= >= ~= ==", "|", "~", "&", "<< >>", "..", "+ -", "* / // %", "", "^")
PRECEDENCE = {symbol: level for level, row in enumerate(_BINARY_LEVELS, 1) for symbol in row.split()}
UNARY_PRECEDENCE = PRECEDENCE["^"] - 1
RIGHT_ASSOCIATIVE = ("..", "^")
UNARY_OPERATORS = ("-", "not", "#", "~")

# The limits of Lua's own compiler: MAXVARS, MAXUPVAL, MAXREGS and LUAI_MAXCCALLS.
MAX_LOCALS = 200
MAX_UPVALUES = 255
MAX_REGISTERS = 255
MAX_NESTING = 200
# Declarations in one function, whatever their scopes.
MAX_DECLARATIONS = 32767
# A `for` loop keeps its state in three locals of its own.
FOR_STATE_LOCALS = 3

INT64_MIN = -(1 << 63)

_NEEDS_ESCAPE = re.compile(r"[^ !#-\[\]-~]")
_SHORT_ESCAPES = {"\n": r"\n", "\r": r"\r", "\t": r"\t", '"': r"\"", "\\": r"\\"}


def is_name(text: str) -> bool:
    return text.isascii() and text.isidentifier() and text not in KEYWORDS


def wrap_int64(value: int) -> int:
    return (value - INT64_MIN) % (1 << 64) + INT64_MIN


def constant_key(value: Constant) -> object:
    """A dictionary key that tells apart 1, 1.0 and true, and 0.0 and -0.0."""
    return repr(value) if type(value) is float or type(value) is bool else value


def _escape(match: re.Match[str]) -> str:
    return _SHORT_ESCAPES.get(match[0]) or f"\\{ord(match[0]):03}"


def spell(value: Constant, hexadecimal: bool = False) -> str:
    """ASCII text that reads as `value` on both a 32-bit and a 64-bit Lua."""
    if isinstance(value, bytes):
        return '"' + _NEEDS_ESCAPE.sub(_escape, value.decode("latin-1")) + '"'
    if value is None:
        return "nil"
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, int):
        # A decimal numeral that overflows reads as a float, and the sign is not part of the numeral.
        if hexadecimal or value == INT64_MIN:
            return f"0x{value % (1 << 64):X}"
        return "(-2147483647 - 1)" if value == INT_MIN else str(value)
    if math.isnan(value):
        return "(0 / 0)"
    return repr(value).replace("inf", "1e999")
