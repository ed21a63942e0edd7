# SPDX-License-Identifier: GPL-2.0
"""The source folders in which kbuild runs, one build at a time in each."""

import contextlib
import functools
import os
from collections.abc import Callable, Iterator
from pathlib import Path

from .. import SCRIPTS
from ..host import cache, git, proc
from ..host.proc import Arg, say

JOBS = len(os.sched_getaffinity(0))
# It lowers the priority of its session, which proc.run() gives it to itself.
MAKE = SCRIPTS / "cc/nice-make"
# Where the series changes what is built into a kernel.
KERNEL_CODE = ("arch", "include", "kernel", "lib")
# Whole kernels, and single objects. Checks of objects go back and forth in the
# series, and each header that they touched would have a kernel compiled again.
KERNELS, OBJECTS = "build", "build/objects"


def _checkout(path: Path) -> git.Repo:
    return git.Repo(path, {"GIT_DIR": git.store().path, "GIT_WORK_TREE": path,
                           "GIT_INDEX_FILE": path.with_name("index")})


def switch(commit: str, home: str) -> Path:
    """Switch a home's source to a commit or tree. The caller has its lock.

    Files that stay the same keep their times, so kbuild redoes little.
    """
    path = cache.folder(f"{home}/linux")
    index, busy = path.with_name("index"), path.with_name("switching")
    repo = _checkout(path)
    if not index.exists():
        say("== Checking out the source to build")
    interrupted = busy.exists()
    busy.touch()
    index.with_suffix(".lock").unlink(missing_ok=True)
    repo("-c", f"checkout.workers={JOBS}", "read-tree", "--reset", "-u",
         commit)
    if interrupted:
        repo("clean", "-fdxq")
    busy.unlink()
    return path


@contextlib.contextmanager
def checked_out(commit: str, home: str = KERNELS) -> Iterator[Path]:
    """Take the home's lock, and switch its source."""
    with cache.lock(home.replace("/", "-")):
        yield switch(commit, home)


def kconfigs(linux: Path) -> str:
    """A text that differs whenever a Kconfig file of this folder does."""
    return _checkout(linux).using(GIT_LITERAL_PATHSPECS="0")(
        "ls-files", "--stage", "Makefile", "*Kconfig*")


def objects(name: str) -> Path:
    return cache.folder(f"build/{name}")


def kept(kind: str, lock: str, make: Callable[[Path], None],
         *inputs: str | bytes) -> Path:
    """A folder that `make` has filled, once for these inputs."""
    path = cache.folder("results") / f"{kind}-{cache.digest(*inputs)[:24]}"
    if not path.exists():
        with cache.scratch(lock) as work:
            if not path.exists():
                make(work)
                work.rename(path)
    return path


def progress(out: Path) -> str:
    """Not by Path.glob(), which fails if kbuild removes a folder under it."""
    count = sum(name.endswith(".o") for _, _, names in os.walk(out)
                for name in names)
    return f"{count} objects"


@functools.cache
def version(program: str) -> str:
    """As an input of what the program makes."""
    return proc.run(program, "--version").text


def build_environment() -> dict[str, Arg]:
    return {
        "CCACHE_DIR": cache.folder("ccache"),
        "PATH": f"{SCRIPTS / 'cc'}:{SCRIPTS / 'tcg'}:{os.environ['PATH']}",
        # Keep version strings, and so objects, the same between builds.
        "KBUILD_BUILD_TIMESTAMP": "1970-01-01",
        "KBUILD_BUILD_VERSION": "1",
    }
