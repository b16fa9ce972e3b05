"""The parser's entry point."""

from wurst_dialect.diagnostics import SourceFile
from wurst_dialect.frontend.syntax import ast
from wurst_dialect.frontend.syntax.declarations import Parser
from wurst_dialect.frontend.syntax.jurst import JurstParser
from wurst_dialect.frontend.syntax.lexer import is_jurst_file, tokenize


def parse_file(source: SourceFile, is_library: bool = False) -> ast.File:
    """The name tells Jass (`.j`) and Jurst (`.jurst`) from Wurst. A library's bodies are parsed on demand."""
    if is_jurst_file(source):
        parser = JurstParser(source, tokenize(source))
    else:
        parser = Parser(source, tokenize(source, skip_bodies=is_library))
    file = parser.run(Parser.file)
    file.is_library = is_library
    return file
