# SPDX-License-Identifier: GPL-2.0
"""Compile the touched objects with W=1 and sparse, and find new warnings."""

import re
from collections import Counter
from pathlib import Path

from ..host import cache, git
from ..host.proc import Failure, say
from . import source, sparse
from .config import CompileFailure, Config
from .targets import Target

DIAGNOSTIC = re.compile(r"(?m)^(\S+?):(?:\d+:)* ((?:warning|error): .*)")


def touched(target: Target, base: str, commit: str) -> list[str]:
    return [path for path in git.store().changed(base, commit)
            if path.endswith(".c") and path.startswith(target.folders)
            and not path.startswith(target.whole)]


def object_names(linux: Path, files: list[str]) -> list[str]:
    return [f"{file[:-2]}.o" for file in files if (linux / file).exists()]


def folders(target: Target, linux: Path) -> list[str]:
    """Without a Makefile, a folder's objects are those of an earlier build."""
    return [name for name in target.whole
            if (linux / name / "Makefile").exists()]


def remake(target: Config, linux: Path, goals: list[str],
           *options: str) -> str:
    """Compile these objects afresh. The caller has the lock."""
    for goal in goals:
        (target.out / goal).unlink(missing_ok=True)
    output = target.make(linux, *options, *goals)
    if absent := [goal for goal in goals if not (target.out / goal).exists()]:
        raise Failure(f"kbuild did not build {', '.join(absent)}")
    return output


def with_sparse(target: Target, linux: Path, files: list[str]) -> str:
    """Compile afresh, and with sparse, those files that exist."""
    if not (goals := object_names(linux, files)):
        return ""
    output = remake(target, linux, goals, *sparse.make_options(
        sparse.program(), linux, target.out))
    sparse.require_checked(output, len(goals))
    return output


def compile_(target: Target, commit: str, files: list[str],
             config_from: str) -> str:
    """Compile afresh the whole folders, and those files that a commit has."""
    with source.checked_out(commit, source.OBJECTS) as linux:
        say(f"== Compiling for {target.name} with W=1")
        target.configure(linux, config_from)
        target.make(linux, "prepare")
        whole = folders(target, linux)
        for name in whole:
            for stale in (target.out / name).rglob("*.o"):
                stale.unlink()
        return with_sparse(target, linux, files) + (
            target.make(linux, *whole) if whole else "")


def diagnostics(output: str) -> Counter[str]:
    """The warnings, without the line numbers that patches move."""
    return Counter(f"{file}: {text}" for file, text
                   in DIAGNOSTIC.findall(output)
                   if not file.endswith(sparse.PRELUDE.name))


def inputs(target: Target) -> list[str]:
    """What a compilation depends on, besides the source."""
    checker = [sparse.PRELUDE, sparse.program()] if target.folders else []
    return [*target.inputs(), cache.code(__name__),
            *map(cache.file_sha256, checker)]


def _printed(target: Target, state: str, files: list[str], tip: str) -> str:
    return cache.remember(lambda: compile_(target, state, files, tip),
                          git.store()("rev-parse", f"{state}^{{tree}}"),
                          git.read(tip, target.start), *files, *inputs(target))


def of_the_base(target: Target, base: str, tip: str) -> Counter[str]:
    """The warnings that the touched files have before the series."""
    try:
        return diagnostics(_printed(target, base, touched(target, base, tip),
                                    tip))
    except CompileFailure as failure:
        return diagnostics(str(failure))


def check(target: Target, base: str, commit: str) -> str:
    files = touched(target, base, commit)
    if not files and not target.whole:
        raise Failure("the series touches no C file of this architecture")
    printed = _printed(target, commit, files, commit)
    found = diagnostics(printed)
    new = found and found - of_the_base(target, base, commit)
    if new:
        raise Failure("new warnings:\n" + "\n".join(
            match[0] for match in DIAGNOSTIC.finditer(printed)
            if f"{match[1]}: {match[2]}" in new))
    what = [f"{len(files)} files with W=1 and sparse"] if files else []
    what += [f"{name} with W=1" for name in target.whole]
    return f"{', '.join(what)}: no new warning ({found.total()} of the base)"
