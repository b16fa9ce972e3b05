"""Room for recursive walks over syntax trees and IR, which nest far deeper than Python's default allows."""

import sys
from collections.abc import Generator
from contextlib import contextmanager

# Calls between Python functions use no C stack, so memory is the only real bound.
_FRAME_LIMIT = 5_000_000


@contextmanager
def deep_recursion() -> Generator[None]:
    before = sys.getrecursionlimit()
    sys.setrecursionlimit(max(before, _FRAME_LIMIT))
    try:
        yield
    finally:
        sys.setrecursionlimit(before)
