"""The object types that compile-time code has defined, as `natives/compile_time.lua` recorded them."""

from collections.abc import Callable, Sequence

from wurst_game.game import Game
from wurst_map.errors import Place
from wurst_map.objects import Definition


def recorded_definitions(game: Game, place_of: Callable[[Sequence[int]], Place]) -> list[Definition]:
    """In order. `place_of` is given the script's lines that led to each, innermost first."""
    return [
        Definition(
            found.kind,
            found.id,
            found.base,
            found.fields.encode("latin-1"),
            place_of([*found.lines.values()]),
        )
        for found in game.natives["__wurst_definitions"]().values()
    ]
