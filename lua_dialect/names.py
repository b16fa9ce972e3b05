"""Chooses the names of local variables while the printer runs.

A variable keeps its name hint unless that is a keyword, or would hide a variable or a global that is
used in its scope. That is known only once the scope is printed, so the printer writes placeholders.
"""

from collections import defaultdict
from dataclasses import dataclass

from xdsl.ir import SSAValue

from lua_dialect.builder import as_hint
from lua_dialect.lexicon import KEYWORDS

_MARK = "\x01"
_UNNAMED = "v"


@dataclass(slots=True)
class Variable:
    name: str
    number: int
    placeholder: str
    keeps_name: bool
    scope_end: int = 0
    """The number of the first variable declared after this one's scope."""


class Names:
    def __init__(self) -> None:
        self._variables: list[Variable] = []
        self._in_scope: list[Variable] = []
        # For each hint and global name, the variables in scope that keep it, innermost last.
        self._holders: defaultdict[str, list[Variable]] = defaultdict(list)

    def declare(self, value: SSAValue) -> Variable:
        name = (as_hint(value.name_hint) or "").removesuffix("$")
        number = len(self._variables)
        keeps_name = bool(name) and name not in KEYWORDS
        variable = Variable(name or _UNNAMED, number, f"{_MARK}{number}{_MARK}", keeps_name)
        self._variables.append(variable)
        self._in_scope.append(variable)
        if keeps_name:
            self._holders[name].append(variable)
        return variable

    def use(self, variable: Variable) -> str:
        if variable.keeps_name:
            holders = self._holders[variable.name]
            while holders[-1] is not variable:
                holders.pop().keeps_name = False
        return variable.placeholder

    def use_global(self, name: str) -> None:
        for holders in (self._holders[name], self._holders["_ENV"]):
            while holders:
                holders.pop().keeps_name = False

    def open_scope(self) -> int:
        return len(self._in_scope)

    def close_scope(self, start: int) -> None:
        while len(self._in_scope) > start:
            variable = self._in_scope.pop()
            variable.scope_end = len(self._variables)
            if variable.keeps_name:
                self._holders[variable.name].pop()

    def fill_in(self, text: str) -> str:
        """Replaces the placeholders. A renamed variable gets the lowest number that is surely free."""
        numbered: dict[str, list[tuple[int, int]]] = {}
        for variable in self._variables:
            if variable.keeps_name:
                continue
            stem = variable.name.rstrip("0123456789")
            visible = numbered.setdefault(stem, [])
            while visible and visible[-1][0] <= variable.number:
                visible.pop()
            suffix = visible[-1][1] + 1 if visible else 1
            while f"{stem}{suffix}" in self._holders:
                suffix += 1
            visible.append((variable.scope_end, suffix))
            variable.name = f"{stem}{suffix}"
        pieces = text.split(_MARK)
        pieces[1::2] = [self._variables[int(number)].name for number in pieces[1::2]]
        return "".join(pieces)
