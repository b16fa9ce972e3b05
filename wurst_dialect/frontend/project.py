"""From the inputs on a command line to the parsed files of one program.

The user's own sources all enter. Libraries are indexed by file name, and only imported packages enter.
"""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple, TypeAlias, cast

from wurst_dialect.diagnostics import CompileError, Diagnostic, SourceFile
from wurst_dialect.frontend.files import PACKAGE_SUFFIXES, problem, read_source, walk
from wurst_dialect.frontend.library import Library
from wurst_dialect.frontend.syntax import ast
from wurst_dialect.frontend.syntax.parser import parse_file
from wurst_dialect.native_effects import JASS_API_FILES

Input: TypeAlias = str | os.PathLike[str] | SourceFile
"""A file, a folder of sources, a project, or text in memory."""

BUILD_FILE = "wurst.build"
_JASS_API_HINTS = (
    "pass --jass-api DIR with the folder that holds common.j and blizzard.j",
    "in a project, 'grill install' puts them into _build",
)


class Sources(NamedTuple):
    files: list[ast.File]
    """The Jass API, the user's files, then the libraries that they need. Unknown imports are left in."""
    library: Library
    has_jass_api: bool
    warnings: list[Diagnostic]


def load_program(
    inputs: Sequence[Input],
    libs: Sequence[str | os.PathLike[str]] = (),
    jass_api: str | os.PathLike[str] | None = None,
) -> Sources:
    layout = _Layout(
        libraries=[Path(lib) for lib in libs], jass_api=None if jass_api is None else Path(jass_api)
    )
    for given in inputs:
        layout.add(given)
    library = Library(layout.libraries)
    loader = _Loader(library.unread, has_jass_api=layout.jass_api is not None)
    for path in _jass_api_files(layout.jass_api):
        loader.load(path, is_library=True)
    for source in layout.sources.values():
        loader.load(source, is_library=False)
    loader.follow_imports()
    # A dependency may be installed under another name, or not be used at all.
    if layout.not_installed and loader.lacks_packages():
        raise CompileError(layout.not_installed)
    if loader.errors:
        raise CompileError(loader.errors)
    warnings = [replace(missing, severity="warning") for missing in layout.not_installed]
    return Sources(loader.files, library, loader.has_jass_api, warnings)


@dataclass
class _Layout:
    """Where the parts of a program are."""

    libraries: list[Path]
    jass_api: Path | None
    sources: dict[object, Path | SourceFile] = field(default_factory=dict[object, Path | SourceFile])
    not_installed: list[Diagnostic] = field(default_factory=list[Diagnostic])

    def add(self, given: Input) -> None:
        if isinstance(given, SourceFile):
            self.sources[given] = given
            return
        path = Path(given)
        if path.name == BUILD_FILE and path.is_file():
            path = path.parent
        if (path / BUILD_FILE).is_file():
            self._add_project(path)
        elif path.is_dir():
            self._add_folder(path)
        elif path.suffix.lower() in (".w3x", ".w3m"):
            hint = "give the project's folder, with the map's script saved in it as wurst/war3map.j"
            raise problem(path, "a map archive cannot be read", hint)
        else:
            self.sources.setdefault(os.path.realpath(path), path)

    def _add_folder(self, folder: Path) -> None:
        sources = (path for path in walk(folder) if path.suffix in (*PACKAGE_SUFFIXES, ".j"))
        found = [path for path in sources if path.name.lower() not in JASS_API_FILES]
        if not found:
            raise problem(folder, "no .wurst files here")
        for path in found:
            self.sources.setdefault(os.path.realpath(path), path)

    def _add_project(self, root: Path) -> None:
        build = root / "_build"
        installed = sorted(path for path in (build / "dependencies").glob("*") if path.is_dir())
        names = {path.name.lower() for path in installed}
        # With --lib, the user says where the dependencies are.
        for url in () if self.libraries else _declared_dependencies(root / BUILD_FILE):
            name = _folder_name(url)
            if name.lower() not in names:
                self.not_installed += problem(
                    root / BUILD_FILE,
                    f"the dependency {url} is not installed",
                    f"run 'grill install', clone it into {build / 'dependencies' / name}, or pass --lib DIR",
                ).diagnostics
        self.libraries += installed
        if self.jass_api is None and any(path.name.lower() in JASS_API_FILES for path in build.glob("*.j")):
            self.jass_api = build
        self._add_folder(root / "wurst" if (root / "wurst").is_dir() else root)


def _folder_name(url: str) -> str:
    """A dependency is `URL` or `URL:branch`, and is installed under the name of its repository."""
    parts = url.partition("://")[2].split(":")[0] or url
    return parts.rstrip("/").rpartition("/")[2].removesuffix(".git")


def map_name(inputs: Sequence[Input]) -> str | None:
    """The name under `buildMapData` in the first project's settings."""
    paths = [Path(given) for given in inputs if not isinstance(given, SourceFile)]
    for path in [path if path.name == BUILD_FILE else path / BUILD_FILE for path in paths]:
        if path.is_file() and isinstance(data := _settings(path).get("buildMapData"), dict):
            name = cast("dict[str, object]", data).get("name")
            return name if isinstance(name, str) else None
    return None


def _settings(path: Path) -> dict[str, object]:
    import yaml  # only projects pay for this import

    source = read_source(path)
    try:
        # This loader keeps every scalar as text: a map may be called `1.10` or `2019-13-45`.
        settings: object = yaml.load(source.text, yaml.BaseLoader) or {}
    except (yaml.YAMLError, RecursionError) as error:
        mark, cause = getattr(error, "problem_mark", None), getattr(error, "problem", None) or error
        raise CompileError.at(
            (source, mark.index if mark else 0), f"this is not valid YAML: {cause}"
        ) from None
    if not isinstance(settings, dict):
        raise problem(path, "expected settings such as 'projectName: ...' and 'dependencies:'")
    return cast("dict[str, object]", settings)


def _declared_dependencies(path: Path) -> list[str]:
    dependencies = _settings(path).get("dependencies")
    if dependencies in (None, "", "null", "~"):
        return []
    urls = cast("list[object]", dependencies) if isinstance(dependencies, list) else [None]
    if not all(isinstance(url, str) for url in urls):
        raise problem(path, "'dependencies' must be a list of URLs")
    return [url for url in cast("list[str]", urls) if url]


def _jass_api_files(folder: Path | None) -> list[Path]:
    if folder is None:
        return []
    by_name = {path.name.lower(): path for path in folder.glob("*.j")}
    for name in JASS_API_FILES:
        if name not in by_name:
            raise problem(folder, f"{name} of the Jass API is not in this folder", *_JASS_API_HINTS)
    return [by_name[name] for name in JASS_API_FILES]


class _Loader:
    def __init__(self, library: dict[str, Path], has_jass_api: bool) -> None:
        self.library = library
        self.has_jass_api = has_jass_api
        self.files: list[ast.File] = []
        self.errors: list[Diagnostic] = []
        self.packages: list[ast.Package] = []
        self.known: set[str] = set()

    def load(self, given: Path | SourceFile, is_library: bool) -> None:
        try:
            file = parse_file(read_source(given) if isinstance(given, Path) else given, is_library)
        except CompileError as error:
            self.errors += error.diagnostics
            return
        self.files.append(file)
        self.packages += file.packages
        self.known.update(package.name for package in file.packages)

    def lacks_packages(self) -> bool:
        """Whether an import, or the standard library, was not found."""
        imported = {line.name for package in self.packages for line in package.imports}
        return not self.known >= {"Wurst", *imported}

    def follow_imports(self) -> None:
        has_stdlib = "Wurst" in self.library or "Wurst" in self.known
        if "Wurst" in self.library and not self.has_jass_api:
            raise problem(self.library["Wurst"], "the standard library needs the Jass API", *_JASS_API_HINTS)

        def follow(package: ast.Package) -> None:
            names = {imported.name for imported in package.imports}
            if has_stdlib and self.has_jass_api and not {"Wurst", "NoWurst"} & {*names, package.name}:
                package.imports.append(ast.Import(package.pos, "Wurst"))
            package.imports = [imported for imported in package.imports if imported.name != "NoWurst"]
            for imported in package.imports:
                if imported.name not in self.known and imported.name in self.library:
                    first = len(self.packages)
                    self.load(self.library.pop(imported.name), is_library=True)
                    for loaded in self.packages[first:]:
                        follow(loaded)

        for own in list(self.packages):
            follow(own)
