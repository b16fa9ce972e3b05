"""Finding source files, and reading them as people save them."""

import os
from pathlib import Path

from wurst_dialect.diagnostics import CompileError, Diagnostic, SourceFile

PACKAGE_SUFFIXES = (".wurst", ".jurst")


def source_from_text(name: str, text: str) -> SourceFile:
    return SourceFile(name, text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n"))


def source_from_bytes(name: str, data: bytes) -> SourceFile:
    """Bytes of other encodings become lone surrogates, which the script gets back as they were."""
    return source_from_text(name, data.decode("utf-8", "surrogateescape"))


def read_source(path: Path) -> SourceFile:
    try:
        return source_from_bytes(str(path), path.read_bytes())
    except OSError as error:
        raise problem(path, f"cannot read this file: {error.strerror}") from None


def problem(path: Path, message: str, *notes: str) -> CompileError:
    return CompileError(Diagnostic(message, str(path), notes=notes))


def walk(folder: Path) -> list[Path]:
    """The files below a folder, on every system in the order in which Windows lists them.

    Upstream loads them as they are listed, and the ids that compile-time code generates depend on that.
    """
    seen: set[str] = set()
    found: list[Path] = []
    for parent, folders, files in os.walk(folder, followlinks=True):
        real = os.path.realpath(parent)
        if real in seen:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if name != "_build" and not name.startswith("."))
        found += (Path(parent, name) for name in files if not name.startswith("."))
    return sorted(found, key=lambda path: (str(path).upper().split(os.sep), str(path)))
