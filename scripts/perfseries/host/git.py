# SPDX-License-Identifier: GPL-2.0
"""Git without the user's settings, and the store that holds every kernel."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from . import cache, proc
from .proc import Arg

AUTHOR_NAME = "perf-series project"
AUTHOR_EMAIL = "patches@perf-series.invalid"

ISOLATED = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_LITERAL_PATHSPECS": "1",
    # An excerpt has the store's objects without its refs and settings, so the
    # garbage collection that git am starts there would prune every kernel.
    "GIT_CONFIG_COUNT": "1",
    "GIT_CONFIG_KEY_0": "maintenance.auto",
    "GIT_CONFIG_VALUE_0": "false",
    **{f"GIT_{who}_{field}": value for who in ("AUTHOR", "COMMITTER")
       for field, value in (("NAME", AUTHOR_NAME), ("EMAIL", AUTHOR_EMAIL),
                            ("DATE", "@0 +0000"))},
}


@dataclass(frozen=True)
class Repo:
    path: Path
    env: dict[str, Arg] = field(default_factory=dict)

    def run(self, *args: Arg, feed: bytes = b"",
            check: bool = True) -> proc.Done:
        return proc.run("git", *args, cwd=self.path, feed=feed, check=check,
                        env={**ISOLATED, **self.env})

    def __call__(self, *args: Arg, feed: bytes = b"") -> str:
        return self.run(*args, feed=feed).text

    def using(self, **env: Arg) -> "Repo":
        return Repo(self.path, {**self.env, **env})

    def find(self, name: str) -> str | None:
        """The id of an object, or None if there is none by that name."""
        return self.run("rev-parse", "-q", "--verify", name,
                        check=False).text or None

    def contains(self, commit: str, ancestor: str) -> bool:
        return not self.run("merge-base", "--is-ancestor", ancestor, commit,
                            check=False).status

    def content(self, commit: str, paths: tuple[str, ...]) -> str:
        """A text that differs whenever one of these files or folders does."""
        return self("ls-tree", commit, "--",
                    *(path.rstrip("/") for path in paths))

    def changed(self, old: str, new: str, kinds: str = "AMT") -> list[str]:
        """The paths that differ, in the ways that --diff-filter names."""
        return self("diff-tree", "-r", "-z", "--name-only",
                    f"--diff-filter={kinds}", old, new).split("\0")[:-1]

    def entries(self, *args: str) -> list[tuple[str, ...]]:
        """The new mode, blob and path of each file that diff-tree lists."""
        return re.findall(r":\d+ (\d+) \w+ (\w+) \w\0([^\0]+)",
                          self("diff-tree", "-r", "-z", *args))


def store() -> Repo:
    def create(path: Path) -> None:
        Repo(path)("init", "-q", "--bare")
        # Users' trees borrow these objects, so none may ever be pruned.
        for setting in ("gc.auto 0", "gc.pruneExpire never",
                        "core.compression 1"):
            Repo(path)("config", *setting.split())

    return Repo(cache.install("linux.git", create))


def excerpt(path: Path, commit: str, files: list[str]) -> Repo:
    """Make `path` a work tree with only these files of a stored commit."""
    Repo(path)("init", "-q")
    repo = Repo(path, {"GIT_OBJECT_DIRECTORY": store().path / "objects"})
    if files:
        listing = repo.run("ls-tree", "-r", "-z", commit, "--", *files).stdout
        repo("update-index", "-z", "--index-info", feed=listing)
    repo("reset", "-q", "--hard",
         repo("commit-tree", "-m", "excerpt", repo("write-tree")))
    return repo


def read(commit: str, path: str) -> bytes:
    return store().run("cat-file", "blob", f"{commit}:{path}").stdout


def file_changes(entries: Iterable[tuple[str, ...]]) -> str:
    """Modes, blobs and paths as commands of fast-import. Mode 0 deletes."""
    return "".join(f"M {mode} {blob} {path}\n" if int(mode) else f"D {path}\n"
                   for mode, blob, path in entries)


def _edited(commit: str, entries: Iterable[tuple[str, ...]]) -> str:
    """Store the tree of a commit with these modes, blobs and paths in it.

    fast-import reads only the folders that change. An index would hold all.
    """
    tree = store()("rev-parse", f"{commit}^{{tree}}")
    return store()("fast-import", "--quiet", feed=os.fsencode(
        f'commit refs/edit\ncommitter <> 0 +0000\ndata 0\nM 040000 {tree} ""\n'
        f'{file_changes(entries)}ls ""\n\nreset refs/edit\n\n')).split()[2]


def overlaid(commit: str, donor: str, paths: Iterable[str]) -> str:
    """The tree of a commit, with these paths as another commit has them."""
    return _edited(commit, store().entries(commit, donor, "--", *paths))


def planted(commit: str, files: Mapping[str, bytes]) -> str:
    """The tree of a commit, with these files added or replaced."""
    return _edited(commit, [
        ("100644", store()("hash-object", "-w", "--stdin", feed=data), path)
        for path, data in files.items()])


def without(commit: str, paths: Iterable[str]) -> str:
    return _edited(commit, [("0", "0" * 40, path) for path in paths])
