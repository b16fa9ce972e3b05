"""A callback that can sleep. A Python thread holds its stack, and only one thread runs at a time."""

import threading
from collections.abc import Callable


class _Cancelled(Exception):
    pass


class Coroutine:
    def __init__(self, body: Callable[[], object]) -> None:
        self._goes_on, self._has_stopped = threading.Semaphore(0), threading.Semaphore(0)
        self._problem: Exception | None = None
        self._is_cancelled = False
        threading.Thread(target=self._run, args=(body,), daemon=True).start()

    def _run(self, body: Callable[[], object]) -> None:
        self._goes_on.acquire()
        try:
            body()
        except _Cancelled:
            pass
        except Exception as problem:
            self._problem = problem
        self._has_stopped.release()

    def resume(self) -> None:
        """Runs it until it sleeps or ends. What it raises is raised here."""
        self._goes_on.release()
        self._has_stopped.acquire()
        if self._problem:
            raise self._problem

    def sleep(self) -> None:
        self._has_stopped.release()
        self._goes_on.acquire()
        if self._is_cancelled:
            raise _Cancelled

    def cancel(self) -> None:
        self._is_cancelled = True
        self.resume()
