"""Splits Lua 5.3 source into tokens. Source is bytes, held as Latin-1 text so that no byte changes."""

import math
import re
from typing import NamedTuple

from lua_dialect.lexicon import KEYWORDS, wrap_int64

NAME, NUMBER, STRING, END = "<name>", "<number>", "<string>", "<eof>"

LINE_BREAK = re.compile(r"\r\n?|\n\r?")

# A byte order mark and a `#!` line, which Lua's own file loader skips too.
_PREAMBLE = re.compile(r"(?:\xef\xbb\xbf)?(?:#[^\n]*)?")
_TOKEN = re.compile(
    r"""(?: \s+ | --\[(=*)\[.*?\]\1\] | --(?!\[=*\[)[^\r\n]* )*+
    (?: (?P<word>[A-Za-z_]\w*)
      | (?P<number>0[xX](?:[pP][+-]?|[0-9a-fA-F.])* | \.?\d(?:[eE][+-]?|[0-9a-fA-F.])*)
      | (?P<string>"(?:[^"\\\r\n]|\\(?:z\s*|\r\n|\n\r|.))*+" | '(?:[^'\\\r\n]|\\(?:z\s*|\r\n|\n\r|.))*+'
                  | \[(?P<level>=*)\[.*?\](?P=level)\])
      | (?P<unfinished>["'] | --\[ | \[[=\[])
      | (?P<symbol>\.{1,3} | :: | << | >> | // | [=~<>]=? | [-+*/%^\#&|(){}\[\];:,])
      | (?P<end>\Z)
      | (?P<stray>.) )""",
    re.VERBOSE | re.DOTALL | re.ASCII,
)
_ESCAPE = re.compile(
    r"\\(?:(\d{1,3})|x([0-9a-fA-F]{2})|u\{([0-9a-fA-F]+)\}|(z\s*)|(\r\n?|\n\r?)|(.))", re.ASCII
)
_SIMPLE_ESCAPES = dict(zip("abfnrtv\\\"'", "\a\b\f\n\r\t\v\\\"'", strict=True))
_HEX_INTEGER = re.compile(r"0[xX][0-9a-fA-F]+")


class SyntaxFault(Exception):
    def __init__(self, offset: int, message: str) -> None:
        self.offset = offset
        self.message = message


class Token(NamedTuple):
    kind: str
    """The text of a keyword or symbol, or else NAME, NUMBER, STRING or END."""
    text: str
    offset: int


def tokenize(source: str) -> list[Token]:
    preamble = _PREAMBLE.match(source)
    assert preamble is not None
    tokens: list[Token] = []
    for match in _TOKEN.finditer(source, preamble.end()):
        group = match.lastgroup
        assert group is not None
        text, offset = match[group], match.start(group)
        if group == "word":
            kind = text if text in KEYWORDS else NAME
        elif group == "symbol":
            kind = text
        elif group == "number" or group == "string":
            kind = NUMBER if group == "number" else STRING
        elif group == "end":
            break
        elif group == "unfinished":
            raise SyntaxFault(offset, "unfinished long comment" if text[0] == "-" else "unfinished string")
        else:
            shown = f"'{text}'" if " " < text <= "~" else f"byte 0x{ord(text):02X}"
            raise SyntaxFault(offset, f"unexpected {shown}")
        tokens.append(Token(kind, text, offset))
    return [*tokens, Token(END, END, len(source))]


def number_value(token: Token) -> int | float:
    text = token.text
    try:
        if _HEX_INTEGER.fullmatch(text):
            return wrap_int64(int(text, 16))
        if text[:2] in ("0x", "0X"):
            return float.fromhex(text)
        if text.isdigit() and float(text) <= 1 << 63 and (value := int(text.lstrip("0") or "0")) < 1 << 63:
            return value
        return float(text)
    except OverflowError:
        return math.inf
    except ValueError:
        raise SyntaxFault(token.offset, f"malformed number '{text}'") from None


def string_value(token: Token) -> bytes:
    text = token.text
    if text[0] == "[":
        bracket = text.index("[", 1) + 1
        return LINE_BREAK.sub("\n", text[bracket:-bracket]).removeprefix("\n").encode("latin-1")

    def unescape(match: re.Match[str]) -> str:
        decimal, hexadecimal, code_point, gap, line_break, letter = match.groups()
        if decimal and int(decimal) < 256:
            return chr(int(decimal))
        if hexadecimal:
            return chr(int(hexadecimal, 16))
        if code_point and int(code_point, 16) <= 0x10FFFF:
            return chr(int(code_point, 16)).encode("utf-8", "surrogatepass").decode("latin-1")
        if gap or line_break:
            return "" if gap else "\n"
        if letter in _SIMPLE_ESCAPES:
            return _SIMPLE_ESCAPES[letter]
        raise SyntaxFault(token.offset + 1 + match.start(), f"invalid escape sequence '{match[0]}'")

    return _ESCAPE.sub(unescape, text[1:-1]).encode("latin-1")
