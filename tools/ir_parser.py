"""xDSL's parser of IR text, with a faster lexer and with a position for every op and every error."""

import re
from typing import TYPE_CHECKING

from xdsl.context import Context
from xdsl.dialects.builtin import UNKNOWN_LOC, LocationAttr
from xdsl.ir import Operation
from xdsl.parser import AttrParser, Parser, ParserState
from xdsl.utils.exceptions import ParseError
from xdsl.utils.lexer import Input, Span, Token
from xdsl.utils.mlir_lexer import MLIRLexer, MLIRToken, MLIRTokenKind

from ir_support.verification import one_line
from wurst_dialect.attributes import source_location
from wurst_dialect.diagnostics import SourceFile

_NAME = r"[a-zA-Z_][a-zA-Z0-9_$.]*+"
_PUNCTUATION = {kind.value: kind for kind in MLIRTokenKind if len(str(kind.value)) == 1 or kind.value == "->"}
_COMMON = {
    rf"{_NAME}": MLIRTokenKind.BARE_IDENT,
    r"%(?:[0-9]++|[a-zA-Z$._-][a-zA-Z0-9$._-]*+)": MLIRTokenKind.PERCENT_IDENT,
    r"[:,()}\[\]<>=]|->|\{(?!-)": None,
    rf"@{_NAME}": MLIRTokenKind.AT_IDENT,
    r"[0-9]++(?![.x])": MLIRTokenKind.INTEGER_LIT,
}
_KINDS = [None, *_COMMON.values()]
_TOKEN = re.compile(rf"(?:\s++|//.*+)*+(?:{'|'.join(f'({each})' for each in _COMMON)})?", re.ASCII)
_STRING = re.compile(r'@?"(?:[^"\\\n\v\f]++|\\(?:["nt\\]|[0-9A-Fa-f]{2}))*+(?P<end>")?')
_UNKNOWN_OP = re.compile(r"Operation (.*) is not registered")


class _Span(Span[str]):
    __slots__ = ("end", "input", "start", "text")
    if not TYPE_CHECKING:
        __setattr__ = object.__setattr__


class _Token(Token[MLIRTokenKind, str]):
    """It holds its text, which the parser asks for many times."""

    __slots__ = ("kind", "span", "text")


class _Lexer(MLIRLexer):
    """Takes the common tokens in one step, and leaves the others to xDSL."""

    def lex(self) -> MLIRToken:
        found = _TOKEN.match(self.input.content, self.pos)
        assert found is not None
        if (group := found.lastindex) is None:
            self.pos = found.end()
            self._refuse_open_string()
            return super().lex()
        span, token = object.__new__(_Span), object.__new__(_Token)
        token.text = span.text = text = found[group]  # pyright: ignore[reportAttributeAccessIssue]
        span.start, span.end = _, self.pos = found.span(group)  # pyright: ignore[reportAttributeAccessIssue]
        span.input = self.input  # pyright: ignore[reportAttributeAccessIssue]
        token.kind, token.span = _KINDS[group] or _PUNCTUATION[text], span
        return token

    def _refuse_open_string(self) -> None:
        """xDSL's pattern would backtrack on one, for a time that is exponential in its length."""
        if (string := _STRING.match(self.input.content, self.pos)) and not string["end"]:
            is_escape = self.input.at(string.end()) == "\\"
            place = string.end() if is_escape else self.pos
            problem = (
                "this escape is not known"
                if is_escape
                else "End of file reached before closing string literal."
            )
            raise ParseError(Span(place, place + 1, self.input), problem)


class LocatingParser(Parser):
    """Gives each op that has no `loc(…)` its place in the text."""

    def __init__(self, ctx: Context, source: SourceFile) -> None:
        super().__init__(ctx, "")
        AttrParser.__init__(self, ParserState(_Lexer(Input(source.text, source.name))), ctx)
        self.source = source
        self._written_location: LocationAttr | None = None

    def parse_optional_location(self) -> LocationAttr | None:
        """The last thing that is parsed of every op."""
        self._written_location = super().parse_optional_location()
        return self._written_location

    def parse_operation(self) -> Operation:
        start = self.pos
        try:
            op = super().parse_operation()
        except ParseError as error:
            if unknown := _UNKNOWN_OP.fullmatch(error.msg):  # xDSL points at the token after the name.
                place = self.source.text.rfind(unknown[1], start, self.pos)
                self.raise_error(f"there is no op named {unknown[1]}", max(place, start))
            raise
        except Exception as error:
            # xDSL checks attributes and region shapes as it builds them, and raises whatever it meets.
            self.raise_error(f"malformed op: {one_line(error)}", start)
        if self._written_location is None:
            op.location = source_location(self.source.name, *self.source.line_and_column(start))
        for region in op.regions:
            end = region.last_block and region.last_block.last_op
            if end is not None and end.location is UNKNOWN_LOC:  # An exit that the text leaves out.
                end.location = op.location
        return op
