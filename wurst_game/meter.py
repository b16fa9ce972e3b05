"""The headless game with totals of what a script costs."""

from collections.abc import Iterable

from wurst_game.game import FOLDER, Game


class MeteredGame(Game):
    """Call `count` or `unhook` before the script is loaded."""

    def __init__(self, *, records_calls: bool) -> None:
        super().__init__(records_calls=records_calls)
        self._meter = self._run_own(FOLDER / "meter.lua", self._box)

    def count(self, natives: Iterable[str]) -> None:
        self._meter.count(self._lua.table_from(list(natives)))

    def unhook(self) -> None:
        """Lets the script run at full speed, and so without the limit on steps."""
        self._meter.unhook()

    @property
    def instructions(self) -> int:
        """Those of the script alone, by sampling."""
        return self._meter.instructions

    @property
    def native_calls(self) -> int:
        return self._meter.native_calls
