"""Git repositories, through dulwich, so that no git program is needed."""

import os
import re
import stat
from pathlib import Path
from typing import Any, cast

import urllib3
from dulwich import porcelain
from dulwich.client import GitClient, LocalGitClient, default_urllib3_manager, get_transport_and_path
from dulwich.config import StackedConfig, apply_instead_of
from dulwich.errors import NotGitRepository
from dulwich.index import build_index_from_tree, validate_path_element_ntfs
from dulwich.object_store import iter_tree_contents
from dulwich.objects import Commit
from dulwich.objectspec import parse_commit
from dulwich.refs import HEADREF, Ref
from dulwich.repo import Repo

from wurst_map.errors import MapError, Place
from wurst_map.files import check_limits
from wurst_map.settings import Dependency

_TIMEOUT = urllib3.Timeout(connect=5, read=60)
_INSTALLED = Ref(b"refs/wurst-lua/installed")
"""The commit that we checked out. It tells a pinned commit from one that the user made."""


def clone(source: Dependency, target: Path) -> str:
    """Checks the revision out into a new folder, and gives its commit."""
    try:
        client, path = _client(source.url)
        # Any commit but the newest needs the history, and a local history costs nothing.
        depth = None if source.revision or isinstance(client, LocalGitClient) else 1
        with client.clone(path, str(target), checkout=False, depth=depth, origin_url=source.url) as repo:
            commit = _commit(repo, source)
            _check_out(repo, commit, source)
            return commit.id.decode()
    except MapError:
        raise
    except NotGitRepository:
        raise _failure(source, "there is no git repository") from None
    except Exception as error:  # Each of dulwich's transports has errors of its own.
        cause = error.__cause__ or error
        cause = getattr(cause, "reason", None) or cause
        if isinstance(
            cause, urllib3.exceptions.TimeoutError | urllib3.exceptions.ProxyError | ConnectionError
        ):
            raise _failure(source, "its host cannot be reached", "help: is the network down?") from None
        raise _failure(source, str(cause) or type(cause).__name__) from None


def _failure(source: Dependency, cause: str, *notes: str) -> MapError:
    return MapError(
        source.place, f"cannot get {_shown(source.url)}: {cause}", *notes, "note: nothing was changed"
    )


def _shown(url: str) -> str:
    return re.sub(r"(?<=://)[^/]*@", "", url)


def _client(url: str) -> tuple[GitClient, str]:
    config = StackedConfig.default()
    manager: Any = default_urllib3_manager(config, base_url=apply_instead_of(config, url))
    manager.connection_pool_kw |= {"timeout": _TIMEOUT, "retries": urllib3.Retry(connect=0, read=0, other=0)}
    return get_transport_and_path(url, config, pool_manager=manager, quiet=True, include_tags=True)


def _commit(repo: Repo, source: Dependency) -> Commit:
    if not source.revision:
        if HEADREF not in repo.refs:
            raise _failure(source, "it has no default branch")
        return parse_commit(repo, HEADREF)
    for name in (f"refs/remotes/origin/{source.revision}", source.revision):
        try:
            return parse_commit(repo, name)
        except (KeyError, ValueError):
            continue
    raise _failure(source, f"it has no branch, tag or commit '{source.revision}'")


def _check_out(repo: Repo, commit: Commit, source: Dependency) -> None:
    size = 0
    for count, entry in enumerate(iter_tree_contents(repo.object_store, commit.tree), 1):
        if stat.S_ISREG(entry.mode):
            size += repo.object_store[entry.sha].raw_length()
        check_limits(Place(_shown(source.url)), count, size)
    if source.revision:
        repo.refs.remove_if_equals(HEADREF, None)
        repo.refs[HEADREF] = commit.id
    repo.refs[_INSTALLED] = commit.id
    config = repo.get_config()
    config.set("core", "symlinks", False)
    config.set("core", "filemode", False)
    config.write_to_path()
    build_index_from_tree(
        repo.path,
        repo.index_path(),
        repo.object_store,
        commit.tree,
        honor_filemode=False,
        validate_path_element=validate_path_element_ntfs,
        symlink_fn=_write_link_as_text,
    )


def _write_link_as_text(target: str | bytes | os.PathLike[str], path: str | bytes | os.PathLike[str]) -> None:
    """As git does on Windows. A real link could lead out of the folder."""
    Path(os.fsdecode(path)).write_bytes(os.fsencode(target))


def pristine_commit(folder: Path) -> str | None:
    """The commit of a clone that can be made again. None for any folder that holds work of the user's."""
    if folder.is_symlink() or not (folder / ".git").is_dir():
        return None
    try:
        with Repo(folder) as repo:
            refs, status = repo.get_refs(), cast(Any, porcelain.status(repo, optional_locks=False))
            fetched = {sha for name, sha in refs.items() if name.startswith((b"refs/remotes/", _INSTALLED))}
            own = {
                sha for name, sha in refs.items() if name.startswith((HEADREF, b"refs/heads/", b"refs/stash"))
            }
            # dulwich takes a link that was written as text for a change.
            links = {name for name, _, mode in repo.open_index().iterobjects() if stat.S_ISLNK(mode)}
            edited = {os.fsencode(name).replace(b"\\", b"/") for name in status.unstaged} - links
            is_changed = any(status.staged.values()) or edited or status.untracked
            return None if is_changed or not own <= fetched else repo.head().decode()
    except (NotGitRepository, KeyError):
        return None
