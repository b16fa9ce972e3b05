"""One client of a game in which a playtest runs."""

from wurst_game.game import Game
from wurst_game.world import Client


class PlaytestGame(Game):
    def __init__(self, step_limit: int, client: Client | None = None) -> None:
        super().__init__(step_limit, client=client)
        self.load_rules()
        self._playtest = self.extend("playtest.lua")

    def begin(self, test: str, delay: float) -> None:
        """Has a global function start after so many seconds."""
        self._playtest.begin(test, delay)

    @property
    def is_over(self) -> bool:
        return self._playtest.is_over
