# SPDX-License-Identifier: GPL-2.0
"""Apply the series with git am, giving one stored commit a patch.

git am runs in a work tree that has only the files that the patches name, where
a patch takes milliseconds. Its commits are then replayed on the whole base.
"""

import os
import shlex
from dataclasses import dataclass

from ..host import cache, git
from ..host.proc import Failure, say
from . import base, quiltfile
from .quiltfile import Patch


class Conflict(Failure):
    """A patch does not apply."""

    def __init__(self, patch: Patch, onto: str, output: str) -> None:
        reasons = [line for line in output.splitlines()
                   if line.startswith(("error", "fatal", "Patch", "U "))]
        self.cause = "\n  ".join([
            f"series/{patch.name} does not apply to Linux "
            f"{base.release(onto)} after the patches before it:", *reasons])
        super().__init__(
            f"{self.cause}\nNothing was changed. If the patch was edited by "
            "hand, mend it. If the kernel has moved on, this carries the "
            f"series over, and stops at each conflict:\n  {command('rebase')}")


def command(name: str) -> str:
    """One of our commands on the same base, as the user would type it."""
    path = base.chosen()
    return f"make {name}" + (f" KERNEL={shlex.quote(str(path))}" if path
                             else "")


@dataclass(frozen=True)
class Applied:
    base: str
    patches: list[Patch]
    commits: list[str]

    @property
    def tip(self) -> str:
        return self.commits[-1] if self.commits else self.base

    def commit(self, patch: Patch) -> str:
        return self.commits[self.patches.index(patch)]


def named_files(patches: list[Patch]) -> list[str]:
    return sorted({path for patch in patches for path in patch.paths})


def _replay(repo: git.Repo, patch: Patch) -> str:
    """The fast-import command that repeats HEAD, with its notes and queue."""
    head, message = os.fsdecode(
        repo.run("cat-file", "commit", "HEAD").stdout).split("\n\n", 1)
    author = head.split("\nauthor ")[1].split("\n")[0]
    notes = f"{patch.notes}\n\n" if patch.notes else ""
    gap = "" if "\n\n" in message else "\n"
    message += f"{gap}---\n{notes}Queue: {patch.queue}\n"
    changes = git.file_changes(repo.entries("HEAD^", "HEAD"))
    return (f"commit refs/import\nmark :1\nauthor {author}\n"
            f"committer {author}\ndata {len(os.fsencode(message))}\n"
            f"{message}{changes}\nget-mark :1\n")


def _apply(onto: str, patches: list[Patch]) -> str:
    say(f"== Applying {len(patches)} patches to Linux {base.release(onto)} "
        "with git am")
    stream = f"reset refs/import\nfrom {onto}\n\n"
    with cache.scratch("apply") as work:
        repo = git.excerpt(work, onto, named_files(patches))
        for patch in patches:
            if not patch.subject:
                raise Failure(f"series/{patch.name} has no mail header; git "
                              "am needs From:, Date: and Subject: lines")
            done = repo.run("am", "--quiet", feed=patch.data, check=False)
            if done.status:
                raise Conflict(patch, onto, done.output)
            stream += _replay(repo, patch)
    return git.store()("fast-import", "--quiet",
                       feed=os.fsencode(f"{stream}reset refs/import\n\n"))


def applied(start: str, patches: list[Patch]) -> Applied:
    commits = cache.remember(
        lambda: _apply(start, patches), start,
        *(cache.digest(patch.name, patch.data) for patch in patches),
        cache.code("series/apply", "series/quiltfile")).split()
    if commits and not git.store().find(f"{commits[-1]}^{{commit}}"):
        commits = _apply(start, patches).split()
    return Applied(start, patches, commits)


def stored() -> Applied:
    """The repository's series on the base."""
    with quiltfile.lock():
        patches = quiltfile.load()
    return applied(base.get(), patches)
