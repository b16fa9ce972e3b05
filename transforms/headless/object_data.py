"""The object types that compile-time code defines: taken from the game, checked, and kept on the module."""

import json
from collections.abc import Callable, Sequence
from functools import cache

from xdsl.dialects.builtin import ModuleOp, StringAttr

from wurst_dialect.attributes import Frame
from wurst_dialect.diagnostics import CompileError, Diagnostic
from wurst_dialect.frontend.project import diagnostic_of
from wurst_game.game import Game
from wurst_map.errors import MapError, Place
from wurst_map.objects import KINDS, Definition

OBJECT_DATA = "wurst.object_data"
"""The module's attribute that holds the definitions, as JSON."""


def definitions_made(game: Game, frames_at: Callable[[int], Sequence[Frame]]) -> list[Definition]:
    """Those of the compile-time code that has run in this game. `frames_at` knows the script's lines."""
    from wurst_game.definitions import recorded_definitions

    frames_at = cache(frames_at)

    def place_of(lines: Sequence[int]) -> Place:
        """The innermost call in the file where the code started, and so not a library's constructor."""
        chain = [frame for line in lines for frame in frames_at(line)]
        own = [frame for frame in chain if frame.file == chain[-1].file]
        return Place(own[0].file, own[0].line, own[0].column) if own else Place()

    definitions = recorded_definitions(game, place_of)
    _refuse_repeats(definitions)
    return definitions


def _refuse_repeats(definitions: Sequence[Definition]) -> None:
    firsts: dict[tuple[str, str], Definition] = {}
    errors: dict[Place, Diagnostic] = {}
    for found in (found for found in definitions if found.id != found.base):
        first = firsts.setdefault((found.kind, found.id), found)
        if first is not found and found.place not in errors:
            message = f"the {KINDS[found.kind]} '{found.id}' is defined more than once"
            note = diagnostic_of(MapError(first.place, "it was first defined here"), "note")
            errors[found.place] = diagnostic_of(MapError(found.place, message), notes=[note])
    if errors:
        raise CompileError(errors.values())


def keep_definitions(module: ModuleOp, definitions: Sequence[Definition]) -> None:
    rows = [(*found[:3], found.fields.decode("latin-1"), *found.place) for found in definitions]
    module.attributes[OBJECT_DATA] = StringAttr(json.dumps(rows, separators=(",", ":")))


def kept_definitions(module: ModuleOp) -> list[Definition]:
    """Of a module that `wurst-run-compiletime` has run on."""
    text = module.attributes.get(OBJECT_DATA)
    try:
        rows = json.loads(text.data) if isinstance(text, StringAttr) else ()
        return [Definition(row[0], row[1], row[2], row[3].encode("latin-1"), Place(*row[4:])) for row in rows]
    except (ValueError, TypeError, LookupError, AttributeError):
        raise CompileError(Diagnostic(f"the module's attribute {OBJECT_DATA} is damaged")) from None
