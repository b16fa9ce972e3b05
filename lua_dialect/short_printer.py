"""Prints Lua with short names for its variables, and no indentation or needless spaces. The lines stay."""

# pyright: reportPrivateUsage=false

import re
import string
from collections.abc import Iterator, Sequence
from itertools import count, islice, product

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import SSAValue

from lua_dialect import printer
from lua_dialect.lexicon import KEYWORDS
from lua_dialect.names import Names, Variable

# A string, or a space beside a sign. `- -x` and `1 .. x` need theirs.
_SPACE = re.compile(
    r"""("(?:[^"\\]|\\.)*")|^\t+|(?<=[=,+*/%<>~&|^(){}\[\]]) | (?=[=+*/%<>~&|^({#"])"""
    r"""|(?<=-) (?!-)|(?<!-) (?=-)|(?<=[A-Za-z_]) (?=\.\.)|(?<=\.\.) (?=[A-Za-z_])""",
    re.MULTILINE,
)

_MANY = 20
"""A statement that declares more variables is a list of upvalues, and leaves the letters to others."""


def every_name() -> Iterator[str]:
    """Every name that starts with a letter, shortest first."""
    rest = string.ascii_letters + string.digits
    for length in count():
        for letters in product(string.ascii_letters, *[rest] * length):
            if (name := "".join(letters)) not in KEYWORDS:
                yield name


def print_short_lua(module: ModuleOp) -> printer.PrintedLua:
    short = _ShortPrinter()
    return printer.PrintedLua(_SPACE.sub(r"\1", short.chunk(module)), short.locations)


class _ShortNames(Names):
    """A variable is named after the number of variables in scope, so it hides none of them."""

    def __init__(self) -> None:
        super().__init__()
        self.is_listing = False
        self._globals: set[str] = set()
        self._places: list[tuple[bool, int]] = []
        self._listed: list[int] = [0]
        """For each length of the scope, how many of its variables are from long lists."""

    def declare(self, value: SSAValue) -> Variable:
        depth = len(self._in_scope)
        listed = self._listed[depth]
        self._listed[depth + 1 :] = [listed + self.is_listing]
        self._places.append((self.is_listing, listed if self.is_listing else depth - listed))
        return super().declare(value)

    def use_global(self, name: str) -> None:
        self._globals.add(name)

    def fill_in(self, text: str) -> str:
        most = max((place for _, place in self._places), default=0) + 1
        names = list(islice((name for name in every_name() if name not in self._globals), 2 * most))
        for variable, (is_listed, place) in zip(self._variables, self._places, strict=True):
            variable.name, variable.keeps_name = names[place + most * is_listed], True
        return super().fill_in(text)


class _ShortPrinter(printer._Printer):
    def __init__(self) -> None:
        super().__init__()
        self.names = self._names = _ShortNames()
        self.depth = printer.MAX_DECORATED_DEPTH

    def declare(self, values: Sequence[SSAValue]) -> str:
        self._names.is_listing = len(values) > _MANY
        return super().declare(values)
