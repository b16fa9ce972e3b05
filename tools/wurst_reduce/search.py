"""The search for a smaller module: coarse edits of every kind first, and single ones last."""

import hashlib
from collections.abc import Callable
from contextlib import suppress

from xdsl.dialects.builtin import ModuleOp

from tools import readers
from tools.targets import ir_text
from tools.wurst_reduce.reductions import REDUCTIONS, TIDYING_PASSES, Reduction, Survey
from transforms.pass_lists import parse_passes
from transforms.pass_manager import PassManager
from wurst_dialect.diagnostics import CompileError


class Reducer:
    """`text` is the smallest valid IR so far of which `still_fails` holds."""

    def __init__(self, module: ModuleOp, still_fails: Callable[[str], bool]) -> None:
        self.text = ir_text(module)
        self._module = module
        self._still_fails = still_fails
        self._tried: set[bytes] = set()

    def reduce(self) -> None:
        """A run costs as much as the file is long, so the edits are made finer only when coarse ones fail."""
        parts = 1
        while True:
            before = self.text
            finest = [self._try_in_parts(reduction, parts) for reduction in REDUCTIONS]
            for name in TIDYING_PASSES:
                self._try_pass(name)
            if all(finest) and self.text == before:
                return
            parts *= 2

    def _try_in_parts(self, reduction: Reduction, parts: int) -> bool:
        """Edits each part of the places at once, last places first. True if each part was one place."""
        end = len(Survey(self._module).places(reduction))
        size, before = -(-end // parts), self.text
        while end:
            survey = Survey(self._module.clone())
            places = survey.places(reduction)[:end]
            end = max(len(places) - size, 0)
            survey.apply(reduction, places[end:])
            self._try(survey.program.module)
        if self.text != before:
            self._try_pass(TIDYING_PASSES[0])
        return size <= 1

    def _try_pass(self, name: str) -> None:
        module = self._module.clone()
        with suppress(CompileError):  # The failure that is being reduced may be in this very pass.
            PassManager(parse_passes(name)).run(module)
            self._try(module)

    def _try(self, module: ModuleOp) -> None:
        text = ir_text(module)
        key = hashlib.sha256(text.encode()).digest()
        if _size(text) < _size(self.text) and key not in self._tried:
            self._tried.add(key)
            if readers.first_fault(module) is None and self._still_fails(text):
                self.text, self._module = text, module


def _size(text: str) -> tuple[int, int]:
    return text.count("\n"), len(text)
