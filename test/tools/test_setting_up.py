"""`wurst-lua init` and `install`, from repositories that the tests make."""

import json
import re
import socket
import threading
from pathlib import Path
from wsgiref.simple_server import make_server

import pytest
from dulwich import porcelain
from dulwich.repo import Repo
from dulwich.server import DictBackend
from dulwich.web import make_wsgi_chain
from support.maps import COMMON, LIBRARY, MAP, contents, write_archive, write_files

from tools.wurst_lua.main import main
from wurst_map.info import read_info

API_FOLDER = "src/main/resources/core-jass"
INSTALLED = Path("Demo/_build/dependencies/Std")


def commit(folder, files):
    write_files(folder, files)
    with Repo(folder) if (folder / ".git").exists() else Repo.init(str(folder)) as repo:
        porcelain.add(repo)
        return porcelain.commit(repo, b"Change", author=b"A <a@b>", committer=b"A <a@b>").decode()


@pytest.fixture(autouse=True)
def repositories(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    commit(tmp_path / "Std", {"wurst/Wurst.wurst": LIBRARY})
    api = {
        "v2.0/common.j": COMMON,
        "v2.0/blizzard.j": "",
        "reforged/common.j": "// older",
        "reforged/blizzard.j": "",
    }
    commit(tmp_path / "Api", {f"{API_FOLDER}/{name}": text for name, text in api.items()})
    (tmp_path / "Template").mkdir()
    write_archive(tmp_path / "Template/Example.w3x", MAP)
    commit(tmp_path / "Template", {".gitignore": "/_build"})


def init(folder="Demo", library="Std"):
    return main(["init", folder, "--template", "Template", "--stdlib", library, "--jass-api-source", "Api"])


def install(*dependencies, settings=""):
    write_files(Path("Demo"), {"wurst.build": f"dependencies: {json.dumps(dependencies)}\n{settings}"})
    return main(["install", "Demo", "--jass-api-source", "Api"])


def tree(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def test_from_an_empty_folder_to_a_map(capsys, monkeypatch):
    write_files(Path("Мой #1"), {".gitignore": "mine"})
    assert init("Мой #1") == 0
    monkeypatch.chdir("Мой #1")
    assert Path(".gitignore").read_text() == "mine" and not Path(".git").exists()
    build, test = json.loads(Path(".vscode/tasks.json").read_text())["tasks"]
    assert main(test["args"]) == main(build["args"]) == 0
    assert "1 passed" in capsys.readouterr().out
    assert read_info(contents(Path("_build/Мой #1.w3x"))["war3map.w3i"]).name == "Мой #1"

    Path("wurst/Bad.wurst").write_text("package Bad\nint x = y\n")
    assert main(build["args"]) == 1
    found = re.search(build["problemMatcher"]["pattern"]["regexp"], capsys.readouterr().err, re.MULTILINE)
    assert (Path(found[1]), *found.groups()[1:4]) == (Path("wurst/Bad.wurst"), "2", "9", "error")


def test_init_leaves_nothing_when_it_fails_and_needs_an_empty_folder(capsys):
    assert (init(library="Nowhere"), Path("Demo").exists()) == (1, False)
    assert "there is no git repository" in capsys.readouterr().err
    before = tree("Std")
    assert (init("Std"), tree("Std")) == (1, before)


def test_revisions(tmp_path, capsys):
    first = commit(tmp_path / "Std", {"v": "first"})
    porcelain.branch_create("Std", "old/one")
    porcelain.tag_create("Std", "v1", author=b"A <a@b>", message=b"One", annotated=True)
    commit(tmp_path / "Std", {"v": "second"})
    for revision in (first, first[:8], "old/one", "v1", ""):
        assert install(f"../Std:{revision}" if revision else "../Std") == 0
        assert (INSTALLED / "v").read_text() == ("first" if revision else "second")
    assert capsys.readouterr().err == ""
    assert install("../Std:gone") == 1
    assert "wurst.build:1:16: error: cannot get" in capsys.readouterr().err


def test_over_http(tmp_path):
    commit(tmp_path / "Std", {"v": "newest"})
    with (
        Repo("Std") as repo,
        make_server("127.0.0.1", 0, make_wsgi_chain(DictBackend({"/Std": repo}))) as server,
    ):
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            assert install(f"http://127.0.0.1:{server.server_port}/Std") == 0
        finally:
            server.shutdown()
    assert (INSTALLED / "v").read_text() == "newest"


def test_with_no_network_all_stays_as_it_was(tmp_path, capsys):
    assert install("../Std") == 0
    before = tree("Demo/_build")
    commit(tmp_path / "Std", {"v": "newer"})
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        assert install("../Std", f"http://me:secret@127.0.0.1:{closed.getsockname()[1]}/Far") == 1
    assert re.search(r"cannot get http://127\S*: its host cannot be reached", capsys.readouterr().err)
    assert tree("Demo/_build") == before


def test_other_sources(tmp_path):
    write_files(tmp_path, {"Demo/wurst.build": "dependencies: [nowhere/Std]"})
    assert main(["install", "Demo", "--source", "std=Std", "--jass-api-source", "Api"]) == 0
    assert (INSTALLED / "wurst").is_dir()
    write_files(tmp_path, {"gitconfig": f'[url "{tmp_path.as_posix()}/"]\ninsteadOf = file:///nowhere/\n'})
    assert install("file:///nowhere/Api") == 0
    assert Path("Demo/_build/dependencies/Api/src").is_dir()


@pytest.mark.parametrize("is_committed", [False, True])
def test_work_in_a_dependency_is_kept(tmp_path, capsys, is_committed):
    install("../Std")
    (commit if is_committed else write_files)(tmp_path / INSTALLED, {"wurst/Wurst.wurst": "mine"})
    assert install("../Std") == 0
    assert (INSTALLED / "wurst/Wurst.wurst").read_text() == "mine"
    assert "left as it is" in capsys.readouterr().err


def test_no_path_leads_out(tmp_path, capsys):
    (tmp_path / "Std/link.wurst").symlink_to("../gitconfig")
    with Repo("Std") as repo:
        repo.get_worktree().stage("link.wurst")
    commit(tmp_path / "Std", {})
    assert install("../Std") == install("../Std") == 0
    assert (INSTALLED / "link.wurst").read_text() == "../gitconfig"
    assert capsys.readouterr().err == ""
    assert install("../Std/wurst/..") == 1
    assert "cannot be the name" in capsys.readouterr().err


def test_the_jass_api_follows_the_patch_unless_it_is_the_projects_own(capsys):
    common = Path("Demo/_build/common.j")
    assert (install(), common.read_text()) == (0, COMMON)
    assert (install(settings="wc3Patch: 1.36"), common.read_text()) == (0, "// older")
    assert install(settings="wc3Patch: v1.26a") == 1
    assert "has no Jass API for v1.26" in capsys.readouterr().err
    Path("Demo/_build/core-jass.provenance").unlink()
    assert (install(), common.read_text()) == (0, "// older")
