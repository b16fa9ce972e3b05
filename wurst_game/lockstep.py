"""The headless game on one of several clients whose local values differ."""

from collections.abc import Mapping

from lua_dialect.sandbox import from_lua
from wurst_game.game import Game
from wurst_game.world import Client

_LOCALES = ("enUS", "deDE", "ruRU", "zhCN", "koKR")
_SCREENS = ((1920, 1080), (1280, 1024), (2560, 1440))

HEIGHT_STEP = 0.25
"""How far the ground of one client is from that of the one before."""


class LockstepGame(Game):
    """Client number 0 is the one that a game alone has."""

    def __init__(self, step_limit: int, number: int, player: int | None, *, heights_differ: bool) -> None:
        width, height = _SCREENS[number % len(_SCREENS)]
        client = Client(
            player,
            locale=_LOCALES[number % len(_LOCALES)],
            width=width,
            height=height,
            is_active=number % 2 == 0,
            height_error=HEIGHT_STEP * number * heights_differ,
            mouse_over=number or None,
        )
        super().__init__(step_limit, client=client)
        self._number = number
        self._lockstep = self.extend("lockstep.lua")

    def note_calls(self, natives: Mapping[str, str], stop_at: int | None = None) -> None:
        """Call it once the natives are declared. `natives` has the `sync` of each that matters.

        The noted call of the number `stop_at`, counted from 1, ends in a `failure` that shows its place.
        """
        for name, sync in natives.items():
            self._lockstep.note(name, sync)
        self._lockstep.stop_at = stop_at
        if self._number:
            self._lockstep.vary(self._number)

    def take_calls(self) -> list[str]:
        """The noted calls since the last time, with the arguments on which clients must agree."""
        text = from_lua(self._lockstep.take())
        return text.split("\n") if text else []
