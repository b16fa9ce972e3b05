"""What a program is played with: its map, and bots that know the words that its code looks for."""

import os
import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from xdsl.dialects.builtin import ModuleOp

from wurst_dialect import ops
from wurst_dialect.attributes import call_chain
from wurst_dialect.editing import defining_op, users, walk
from wurst_dialect.program import Program
from wurst_dialect.types import CODE, OBJECT
from wurst_game.world import Bots
from wurst_map.project import JASS_API_FILES, Project

_MARKED_COMMAND = re.compile(r"[-!][a-zA-Z]\w{0,19} ?")
_WORD = re.compile(r"[a-z][-a-z0-9]{0,19}")


class Scenario(NamedTuple):
    project: Project | None = None
    """Without one the ground is flat, and only compile-time code defines objects."""
    bots: Bots | None = None
    libraries: Sequence[str | os.PathLike[str]] = ()
    """Their code is not the map's own."""

    def with_bots(self, module: ModuleOp, seed: int) -> "Scenario":
        """Give it the module before any pass, so that every pipeline meets the same bots."""
        words = {word for function in self.own_functions(Program(module)) for word in _commands_in(function)}
        return self._replace(bots=Bots(seed, sorted(words)))

    def own_functions(self, program: Program) -> Iterator[ops.FuncOp]:
        """Those that the map's author wrote, closures and `init` blocks among them."""
        is_own = cache(self.is_own)
        for function in program.functions.values():
            chain = call_chain(function.location)
            if chain and not function.has("generated") and is_own(chain[0].file):
                yield function

    def is_own(self, file: str) -> bool:
        """Whether a source file is neither a library's nor the Jass API's."""
        path = Path(file).resolve()
        dependencies = self.project.dependency_folders if self.project else []
        libraries = (Path(folder).resolve() for folder in (*self.libraries, *dependencies))
        return path.name.lower() not in JASS_API_FILES and not any(map(path.is_relative_to, libraries))


def _commands_in(function: ops.FuncOp) -> Iterator[str]:
    """Texts such as `-save`, and words that are compared, or handed over together with a handler."""
    for op in walk(function):
        if type(op) is ops.ConstantOp and isinstance(text := op.value, str):
            is_word = _WORD.fullmatch(text) and any(map(_looks_for, users(op.results[0])))
            if is_word or _MARKED_COMMAND.fullmatch(text):
                yield text.strip()


def _looks_for(user: ops.WurstOp) -> bool:
    if type(user) is ops.CallOp:
        return any(
            value.type is CODE or (value.type is OBJECT and type(defining_op(value)) is ops.NewOp)
            for value in user.inputs
        )
    return type(user) is ops.EqOp or type(user) is ops.NeOp
