"""Reads IR, Wurst and Lua into a module, and verifies modules. Every fault becomes a positioned message."""

import re
import textwrap
import traceback
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from xdsl.context import Context
from xdsl.dialects.builtin import UNKNOWN_LOC, LocationAttr, ModuleOp
from xdsl.ir import Operation
from xdsl.parser import Parser
from xdsl.utils.exceptions import ParseError
from xdsl.utils.frontend import Frontend
from xdsl.utils.mlir_lexer import MLIRLexer

from wurst_dialect.attributes import source_location
from wurst_dialect.diagnostics import CompileError, Diagnostic, SourceFile

MESSAGE_WIDTH = 240
"""Some of xDSL's messages end in an op with all that it holds."""

# xDSL's own pattern takes exponential time on a string that is never closed. This one never backtracks.
MLIRLexer._unescaped_characters_regex = re.compile(  # pyright: ignore[reportPrivateUsage]
    r'"(?:[^"\\\n\v\f]++|\\(?:["nt\\]|[0-9A-Fa-f]{2}))*+"'
)


class _LocatingParser(Parser):
    """Gives each op that has no `loc(…)` its place in the text."""

    def __init__(self, ctx: Context, source: SourceFile) -> None:
        super().__init__(ctx, source.text, source.name)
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
        except ParseError:
            raise
        except Exception as error:
            # xDSL checks attributes and region shapes as it builds them, and raises whatever it meets.
            self.raise_error(f"malformed op: {_one_line(error)}", start)
        if self._written_location is None:
            op.location = source_location(self.source.name, *self.source.line_and_column(start))
        for end in (block.last_op for region in op.regions for block in region.blocks):
            if end is not None and end.location is UNKNOWN_LOC:  # An exit that the text leaves out.
                end.location = op.location
        return op

    def _get_op_by_name(self, name: str) -> type[Operation]:
        try:
            return super()._get_op_by_name(name)
        except ParseError:
            # xDSL points at the token after the name.
            start = max(self.source.text.rfind(name, 0, self.pos), 0)
            self.raise_error(f"there is no op named {name}", start)


def _one_line(error: Exception) -> str:
    return textwrap.shorten(str(error), MESSAGE_WIDTH)


def _positioned(error: ParseError) -> CompileError:
    file, line, column = error.span.get_location()
    content = error.span.input.content
    text = content.decode("utf-8", "replace") if isinstance(content, bytes) else content
    source_line = SourceFile(file, text.replace("\r\n", "\n")).line_text(line)
    return CompileError(Diagnostic(error.msg.strip(), file, line, column, source_line))


def decode(data: bytes, name: str) -> str:
    try:
        return data.decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise CompileError(Diagnostic("this file is not UTF-8 text", name, line)) from None


def read_ir(ctx: Context, data: bytes, name: str) -> ModuleOp:
    text = decode(data, name)
    if not text.strip():
        raise CompileError(Diagnostic("the input is empty", name))
    try:
        parser = _LocatingParser(ctx, SourceFile(name, text))
        return ModuleOp([]) if parser.pos >= len(text) else parser.parse_module()
    except ParseError as error:
        raise _positioned(error) from None


def first_fault(module: ModuleOp) -> Diagnostic | None:
    """What the verifiers find. xDSL's own error holds the whole module and not the op."""
    try:
        module.verify()
    except Exception as error:
        op: object = getattr(error, "op", None)
        if isinstance(op, Operation):
            return Diagnostic.at_location(op.location, getattr(error, "message", str(error)))
        # Only the stack says which op xDSL was checking.
        receivers = [frame.f_locals.get("self") for frame, _ in traceback.walk_tb(error.__traceback__)]
        op = [receiver for receiver in receivers if isinstance(receiver, Operation)][-1]
        return Diagnostic.at_location(op.location, f"{op.name}: {_one_line(error)}")
    return None


@dataclass(frozen=True)
class LuaFrontend(Frontend):
    name = "lua"

    def parse(self, ctx: Context, input: IO[bytes], input_name: str) -> ModuleOp:
        from lua_dialect.reader import read_lua

        try:
            return read_lua(input.read(), input_name)
        except ParseError as error:
            raise _positioned(error) from None


@dataclass(frozen=True)
class WurstFrontend(Frontend):
    name = "wurst"

    lib: tuple[str, ...] = ()
    jass_api: str | None = None
    tests: bool = False

    def parse(self, ctx: Context, input: IO[bytes], input_name: str) -> ModuleOp:
        return self.compile(decode(input.read(), input_name), input_name, [])

    def compile(self, source: str | Path, name: str, warnings: list[Diagnostic]) -> ModuleOp:
        """`source` is the text itself, or a file, a folder or a project."""
        from wurst_dialect.frontend import compile_program, compile_source

        libs = [Path(folder) for folder in self.lib]
        api = None if self.jass_api is None else Path(self.jass_api)
        if isinstance(source, Path):
            return compile_program([source], libs=libs, jass_api=api, tests=self.tests, warnings=warnings)
        return compile_source(source, name, libs=libs, jass_api=api, tests=self.tests, warnings=warnings)
