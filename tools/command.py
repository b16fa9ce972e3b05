"""What every command shares: interpreter settings, exit statuses, error reports and safe output."""

import gc
import os
import shutil
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

from ir_support.recursion import deep_recursion
from transforms.errors import InternalError, UsageError, crash_report
from wurst_dialect.diagnostics import CompileError, Diagnostic

DONE, FAULTY_INPUT, WRONG_USAGE, INTERNAL_ERROR = 0, 1, 2, 3
INTERRUPTED = 130


def report(diagnostics: Iterable[Diagnostic]) -> None:
    colour = sys.stderr.isatty() and not os.environ.get("NO_COLOR")
    for diagnostic in diagnostics:
        print(diagnostic.render(colour), file=sys.stderr)


def run_command(body: Callable[[], int]) -> int:
    """Runs a command and gives its exit status. Every failure becomes a message on stderr."""
    # The cyclic collector would double the time to build large IR, and then walk all of it at exit.
    gc.disable()
    try:
        with deep_recursion():
            status = body()
        sys.stdout.flush()
        return status
    except CompileError as error:
        report(error.diagnostics)
        if isinstance(error, UsageError):
            return WRONG_USAGE
        return INTERNAL_ERROR if isinstance(error, InternalError) else FAULTY_INPUT
    except BrokenPipeError:
        # The reader has all that it wants. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return DONE
    except OSError as error:
        report([Diagnostic(error.strerror or str(error), error.filename and str(error.filename))])
        return FAULTY_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
    except Exception as error:
        report([crash_report("internal error", error)])
        return INTERNAL_ERROR
    finally:
        gc.freeze()
        gc.enable()


def refuse_source_file(output: str | None, suffix: str) -> None:
    if output is not None and Path(output).suffix.lower() in (".wurst", ".j", ".build"):
        raise UsageError(
            f"the output {output} would replace a source file", f"give it a name that ends in {suffix}"
        )


def write_output(path: str | Path | None, text: str) -> None:
    """Writes UTF-8, to stdout for None or `-`. A file is replaced whole or not at all."""
    data = text.encode("utf-8", "surrogateescape")
    if path is None or path == "-":
        sys.stdout.flush()
        sys.stdout.buffer.write(data)
        return
    if Path(path).exists() and not Path(path).is_file():
        Path(path).write_bytes(data)  # A device or a pipe cannot be replaced.
        return
    target = Path(path).resolve()
    partial = target.with_name(f".{target.name}.{os.getpid()}.tmp")
    try:
        with partial.open("xb") as stream:
            try:
                stream.write(data)
                stream.close()
                if target.exists():
                    shutil.copymode(target, partial)
                partial.replace(target)
            finally:
                partial.unlink(missing_ok=True)
    except OSError as error:
        raise CompileError(Diagnostic(f"cannot write this file: {error.strerror}", str(path))) from None
