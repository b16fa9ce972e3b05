"""The errors that are not the fault of the program being compiled."""

import os
import traceback

from wurst_dialect.diagnostics import CompileError, Diagnostic

TRACEBACK_VARIABLE = "WURST_TRACEBACK"


class UsageError(CompileError):
    """The command line, or an option, is at fault."""

    def __init__(self, message: str, *notes: str) -> None:
        super().__init__(Diagnostic(message, notes=notes))


class InternalError(CompileError):
    """The compiler, or a pass that was plugged into it, is at fault."""


def crash_report(what: str, error: BaseException) -> Diagnostic:
    """A Python exception in three lines."""
    if os.environ.get(TRACEBACK_VARIABLE):
        traceback.print_exception(error)
    frame = traceback.extract_tb(error.__traceback__, limit=-1)[0]
    notes = (f"raised at {frame.filename}:{frame.lineno}", f"set {TRACEBACK_VARIABLE}=1 for the Python stack")
    return Diagnostic(f"{what}: {type(error).__name__}: {error}", notes=notes)
