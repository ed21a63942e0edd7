# SPDX-License-Identifier: GPL-2.0
"""Compile the objects that the fixes touch, apart from the base's builds."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ..build import objects, perf_binary, source, targets
from ..build.config import Config, switch
from ..host import cache, git, proc
from ..host.proc import say
from .port import Ported

PERF = "tools/perf/"
# Linux 6.1 takes BUILD_BPF_SKEL=0 for a yes.
PERF_OPTIONS = (*perf_binary.QUICK, "BUILD_BPF_SKEL=", "WERROR=0",
                "NO_JEVENTS=1", "NO_LIBPERL=1", "CC=ccache gcc")
# Most of a kernel's source. Only the Kconfig files in them are read.
BULK = ("drivers", "Documentation", "sound")


@dataclass(frozen=True)
class Part:
    name: str
    folders: tuple[str, ...]
    # Where else a change concerns its objects.
    headers: tuple[str, ...] = ()
    config: Config | None = None


def _like(name: str) -> Config:
    target = targets.named(name)
    return Config("fixes", target.arch, target.start, target.options)


PARTS = (
    Part("x86", ("kernel/", "arch/x86/"), ("include/",), Config(
        "fixes", "x86_64", options=switch("64BIT SMP PERF_EVENTS"),
        wishes=switch("PCI CGROUPS CGROUP_PERF PERF_EVENTS_AMD_BRS"))),
    Part("ARC", ("arch/arc/",), config=_like("arcv2")),
    Part("Xtensa", ("arch/xtensa/",), config=_like("xtensa-nmi")),
    Part("tools/perf", (PERF,), ("tools/include/",)),
)


def _kernel(config: Config, tree: str, linux: Path, goals: list[str]) -> str:
    shutil.rmtree(config.out)
    config.configure(linux, tree)
    return objects.remake(config, linux, goals)


def _perf(linux: Path, goals: list[str]) -> str:
    shutil.rmtree(source.objects("fixes/perf"))
    out = source.objects("fixes/perf")
    # Its rule for one object does not make the object's folder.
    paths = [out / goal.removeprefix(PERF) for goal in goals]
    for path in paths:
        path.parent.mkdir(parents=True, exist_ok=True)
    return proc.run("make", "-s", f"-j{source.JOBS}", "-f", "Makefile.perf",
                    f"O={out}", *PERF_OPTIONS, *paths, cwd=linux / PERF,
                    env=source.build_environment()).output


def _compile(part: Part, tree: str, files: list[str]) -> str:
    def run() -> str:
        bulk = git.store()("ls-tree", "-r", "-z", "--name-only", tree, *BULK)
        lean = git.without(tree, [path for path in bulk.split("\0")[:-1]
                                  if "Kconfig" not in path])
        with source.checked_out(lean, "build/fixes") as linux:
            say(f"== Compiling for {part.name}")
            goals = [f"{file[:-2]}.o" for file in files]
            return (_kernel(part.config, tree, linux, goals) if part.config
                    else _perf(linux, goals))

    tools = part.config.inputs() if part.config else [source.version("gcc")]
    warnings = objects.diagnostics(cache.remember(
        run, tree, part.name, *files, *tools, cache.code(__name__)))
    return "\n  ".join([f"{', '.join(files)}; {warnings.total()} warnings",
                        *warnings])


def checks(base: str, ported: Ported) -> dict[str, Callable[[], str]]:
    """A compilation for each part in which the tree differs from the base.

    If a header or a Kconfig file differs, all of the part's named C files are
    compiled, and not only those that differ.
    """
    tree = ported.tree
    changed = git.store().changed(base, tree)
    found: dict[str, Callable[[], str]] = {}
    for part in PARTS:
        mine = [path for path in changed
                if path.startswith(part.folders + part.headers)]
        if not all(path.endswith(".c") for path in mine):
            mine += [path for path in ported.files
                     if git.store().find(f"{tree}:{path}")]
        if files := sorted({path for path in mine if path.endswith(".c")
                            and path.startswith(part.folders)}):
            found[part.name] = partial(_compile, part, tree, files)
    return found


def uncompiled(base: str, tree: str) -> list[str]:
    """The C files that differ, and that no part has."""
    folders = tuple(folder for part in PARTS for folder in part.folders)
    return [path for path in git.store().changed(base, tree)
            if path.endswith(".c") and not path.startswith(folders)]
