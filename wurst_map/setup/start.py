"""Makes a new project from a template's repository, which gives it a base map that the editor saved."""

import json
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import yaml

from wurst_map.errors import MapError
from wurst_map.project import Project
from wurst_map.settings import BUILD_FILE, Dependency, is_file_name
from wurst_map.setup.install import install
from wurst_map.setup.repositories import clone

TEMPLATE_SOURCE = "https://github.com/wurstscript/wurst-project-template"
LIBRARY_SOURCE = "https://github.com/wurstscript/wurstStdlib2"

_PACKAGE = """package Hello

public function greeting(string name) returns string
\treturn "Hello, " + name + "!"

init
\tprint(greeting("world"))
"""
_TESTS = """package HelloTests
import Hello

@Test function greetsByName()
\tgreeting("Thrall").assertEquals("Hello, Thrall!")
"""
_PROBLEM_MATCHER = {
    "owner": "wurst-lua",
    "fileLocation": ["autoDetect", "${workspaceFolder}"],
    "pattern": {
        "regexp": r"^(.+?):(\d+):(\d+): (error|warning): (.*?)(?: \[([a-z-]+)\])?$",
        "file": 1,
        "line": 2,
        "column": 3,
        "severity": 4,
        "message": 5,
        "code": 6,
    },
}
_TASKS = [
    {
        "label": f"wurst-lua: {arguments[0]}",
        "type": "process",
        "command": "wurst-lua",
        "args": arguments,
        "group": {"kind": arguments[0], "isDefault": True},
        "problemMatcher": _PROBLEM_MATCHER,
    }
    for arguments in (["build", ".", "-o", "_build"], ["test", "."])
]


def start_project(
    folder: Path,
    say: Callable[[str], object],
    template: str | None = None,
    library: str | None = None,
    jass_api_source: str | None = None,
) -> None:
    """The folder may hold hidden files such as `.git`, which stay. It gets the whole project, or nothing."""
    is_new = not folder.exists()
    if not is_new and not (folder.is_dir() and all(path.name[0] == "." for path in folder.iterdir())):
        raise MapError(
            folder, "this is not an empty folder", "help: `wurst-lua install` sets up a project that exists"
        )
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with tempfile.TemporaryDirectory(prefix=".init-", dir=folder) as stage:
            root = Path(stage, "project")
            clone(Dependency.parse(template or TEMPLATE_SOURCE), root)
            (root / ".git").rename(Path(stage, "git"))
            _write_own_files(root, folder.resolve().name, library or LIBRARY_SOURCE)
            project = Project(root)
            if project.base_map is None:
                raise MapError(template or TEMPLATE_SOURCE, "a template must have one base map")
            install(project, say, jass_api_source=jass_api_source)
            for path in sorted(root.iterdir()):
                if not (folder / path.name).exists():
                    path.rename(folder / path.name)
    except MapError as error:
        # The staged files are gone.
        is_staged = ".init-" in (error.place.file or "")
        raise MapError(folder if is_staged else error.place, error.message, *error.notes) from None
    finally:
        if is_new:
            with suppress(OSError):  # It stays unless it is empty.
                folder.rmdir()


def _write_own_files(root: Path, name: str, library: str) -> None:
    source = Dependency.parse(library)
    if Path(source.url).is_dir():
        library = str(Path(source.url).resolve()) + library.removeprefix(source.url)
    settings = {
        "projectName": name,
        "dependencies": [library],
        "scriptMode": "LUA",
        "buildMapData": {"name": name, "fileName": name if is_file_name(name) else "Map"},
    }
    files = {
        BUILD_FILE: yaml.safe_dump(settings, sort_keys=False, allow_unicode=True),
        "wurst/Hello.wurst": _PACKAGE,
        "wurst/HelloTests.wurst": _TESTS,
        ".vscode/tasks.json": json.dumps({"version": "2.0.0", "tasks": _TASKS}, indent=2) + "\n",
    }
    for path, text in files.items():
        (root / path).parent.mkdir(exist_ok=True)
        (root / path).write_bytes(text.encode())
