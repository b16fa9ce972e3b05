"""From the inputs on a command line to the parsed files of one program.

The user's own sources all enter. Libraries are indexed by file name, and only imported packages enter.
"""

import os
from collections.abc import Callable, Generator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, TypeAlias

from wurst_dialect.diagnostics import CompileError, Diagnostic, Severity, SourceFile
from wurst_dialect.frontend.files import PACKAGE_SUFFIXES, problem, read_source, walk
from wurst_dialect.frontend.library import Library
from wurst_dialect.frontend.syntax import ast
from wurst_dialect.frontend.syntax.parser import parse_file
from wurst_map.archive import MAP_SUFFIXES
from wurst_map.errors import MapError
from wurst_map.project import JASS_API_FILES, JASS_SCRIPT, Project, Source

Input: TypeAlias = str | os.PathLike[str] | SourceFile | Project
"""A file, a folder of sources, a project, or text in memory."""

Parse: TypeAlias = Callable[[SourceFile, bool], ast.File]
"""Takes a file, and whether it is a library's."""

_JASS_API_HINTS = (
    "pass --jass-api DIR with the folder that holds common.j and blizzard.j",
    "in a project, 'wurst-lua install' puts them into _build",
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
    parse: Parse = parse_file,
) -> Sources:
    layout = _Layout(
        libraries=[Path(lib) for lib in libs], jass_api=None if jass_api is None else Path(jass_api)
    )
    with map_errors():
        for given in with_projects(inputs):
            layout.add(given)
    library = Library(layout.libraries)
    loader = _Loader(library.unread, parse, has_jass_api=layout.jass_api is not None)
    for path in _jass_api_files(layout.jass_api):
        loader.load(path, is_library=True)
    for part in layout.map_sources:
        loader.load(SourceFile(part.name, part.text), is_library=part.is_declarations)
    for source in layout.sources.values():
        if not (layout.map_sources and _is_map_script(source)):
            loader.load(source, is_library=False)
    loader.follow_imports()
    # A dependency may be installed under another name, or not be used at all.
    if layout.not_installed and loader.lacks_packages():
        raise CompileError(layout.not_installed)
    if loader.errors:
        raise CompileError(loader.errors)
    warnings = [missing.as_warning("missing-dependency") for missing in layout.not_installed]
    return Sources(loader.files, library, loader.has_jass_api, warnings)


@dataclass
class _Layout:
    """Where the parts of a program are."""

    libraries: list[Path]
    jass_api: Path | None
    sources: dict[object, Path | SourceFile] = field(default_factory=dict[object, Path | SourceFile])
    map_sources: list[Source] = field(default_factory=list[Source])
    """They take the place of any `war3map.j` among the sources."""
    not_installed: list[Diagnostic] = field(default_factory=list[Diagnostic])

    def add(self, given: Input) -> None:
        if isinstance(given, SourceFile):
            self.sources[given] = given
        elif isinstance(given, Project):
            self._add_project(given)
        elif (path := Path(given)).is_dir():
            self._add_folder(path)
        elif path.suffix.lower() in MAP_SUFFIXES:
            raise problem(path, "a map is no source", "give the project's folder, and the map with --map")
        else:
            self.sources.setdefault(os.path.realpath(path), path)

    def _add_folder(self, folder: Path, project: Project | None = None) -> None:
        sources = (path for path in walk(folder) if path.suffix in (*PACKAGE_SUFFIXES, ".j"))
        found = [path for path in sources if path.name.lower() not in JASS_API_FILES]
        if project is not None:
            apart = [*project.maps, *filter(None, [project.playtest_folder])]
            found = [path for path in found if not any(map(path.is_relative_to, apart))]
        if not found:
            raise problem(folder, "no .wurst files here")
        for path in found:
            self.sources.setdefault(os.path.realpath(path), path)

    def _add_project(self, project: Project) -> None:
        if project.source_folder is not None:
            self._add_dependencies(project)
            self._add_folder(project.source_folder, project)
        self.map_sources += project.jass_sources(has_jass_api=self.jass_api is not None)

    def _add_dependencies(self, project: Project) -> None:
        names = {path.name.lower() for path in project.dependency_folders}
        # With --lib, the user says where the dependencies are.
        for dependency in () if self.libraries else project.settings.dependencies:
            if dependency.name.lower() not in names:
                message = f"the dependency {dependency.url} is not installed"
                hint = "run 'wurst-lua install', or pass --lib DIR"
                self.not_installed.append(diagnostic_of(MapError(dependency.place, message, hint)))
        self.libraries += project.dependency_folders
        self.jass_api = self.jass_api or project.installed_jass_api


def _is_map_script(source: Path | SourceFile) -> bool:
    return isinstance(source, Path) and source.name.lower() == JASS_SCRIPT


def diagnostic_of(
    error: MapError, severity: Severity = "error", notes: Sequence[Diagnostic] = ()
) -> Diagnostic:
    file, line, column = error.place
    text = SourceFile.for_display(file).line_text(line) if file and line else None
    return Diagnostic(error.message, file, line, column, text, severity, (*error.notes, *notes))


@contextmanager
def map_errors() -> Generator[None]:
    """Inside, a faulty map or project raises `CompileError`, as faulty source does."""
    try:
        yield
    except MapError as error:
        raise CompileError(diagnostic_of(error)) from None


@map_errors()
def with_projects(inputs: Sequence[Input]) -> list[Input]:
    """The inputs, with each project's folder opened."""
    roots = [
        None if isinstance(given, SourceFile | Project) else Project.root_of(Path(given)) for given in inputs
    ]
    return [given if root is None else Project(root) for given, root in zip(inputs, roots, strict=True)]


@map_errors()
def map_name(inputs: Sequence[Input]) -> str | None:
    """The name under `buildMapData` in the first project's settings."""
    names = (given.settings.map_data["name"] for given in with_projects(inputs) if isinstance(given, Project))
    return next((name.text() for name in names if name), None)


def _jass_api_files(folder: Path | None) -> list[Path]:
    if folder is None:
        return []
    by_name = {path.name.lower(): path for path in folder.glob("*.j")}
    for name in JASS_API_FILES:
        if name not in by_name:
            raise problem(folder, f"{name} of the Jass API is not in this folder", *_JASS_API_HINTS)
    return [by_name[name] for name in JASS_API_FILES]


class _Loader:
    def __init__(self, library: dict[str, Path], parse: Parse, has_jass_api: bool) -> None:
        self.parse = parse
        self.library = library
        self.has_jass_api = has_jass_api
        self.files: list[ast.File] = []
        self.errors: list[Diagnostic] = []
        self.packages: list[ast.Package] = []
        self.known: set[str] = set()

    def load(self, given: Path | SourceFile, is_library: bool) -> None:
        try:
            file = self.parse(read_source(given) if isinstance(given, Path) else given, is_library)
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
