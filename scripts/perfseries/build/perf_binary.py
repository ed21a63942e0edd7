# SPDX-License-Identifier: GPL-2.0
"""Build tools/perf of a stored commit, apart from the kernels."""

import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from ..host import cache, git, proc
from ..host.proc import Failure, say
from ..series import base
from . import source
from .config import ARC_PREFIX, CompileFailure

# What the build reads; see tools/perf/MANIFEST.
SOURCES = ("tools/perf", "tools/arch", "tools/build", "tools/include",
           "tools/lib", "tools/scripts", "arch/arm64/tools",
           "include/uapi/asm-generic/Kbuild", "scripts/Kbuild.include",
           "scripts/Makefile.asm-headers", "scripts/syscall.tbl",
           "scripts/syscallhdr.sh")
# Event tables that take minutes to compile, and that no case needs. The maps
# stay: without one for the host, the build leaves out every table.
OTHER_VENDORS = re.compile(
    r"tools/perf/pmu-events/arch/"
    r"(?!(common|test|arc|xtensa|x86/netburst)/|\w+/mapfile\.csv)")

# DEBUG=1 drops -O3.
QUICK = ("DEBUG=1", "EXTRA_CFLAGS=-O0", "LDFLAGS=-static",
         "JEVENTS_ARCH=all", "PYTHON=python3", "BUILD_BPF_SKEL=0",
         *(f"NO_{feature}=1" for feature in (
             "BABELTRACE2", "CAPSTONE", "DEMANGLE", "JVMTI", "LIBBPF",
             "LIBDEBUGINFOD", "LIBDW", "LIBLLVM", "LIBNUMA", "LIBPFM4",
             "LIBPYTHON", "LIBTRACEEVENT", "LIBZSTD", "LZMA", "RUST", "SDT",
             "SHELLCHECK", "SLANG")))


@dataclass(frozen=True)
class Flavour:
    name: str
    options: tuple[str, ...]
    prefix: str = ""
    # All that `make -C tools/perf` makes, and not the program alone.
    whole: bool = False

    @property
    def compiler(self) -> str:
        """DEBUG=1 adds -g, which -gtoggle undoes from any position.

        ccache keeps nothing made with that option, unless told to skip it.
        """
        toggle = " --ccache-skip -gtoggle" if "DEBUG=1" in self.options else ""
        return f"ccache {self.prefix}gcc{toggle}"


NATIVE = Flavour("native", QUICK)
# Not static, which draws warnings from the C library.
ARC = Flavour("arc", (*QUICK, "ARCH=arc", "NO_LIBELF=1", "NO_ZLIB=1",
                      "LDFLAGS="), ARC_PREFIX)
# The build's own optimisation, features and checks, without two parts that the
# series does not touch. BPF is slow to build. The workload in Rust crashes ar,
# if an LLVM plugin is installed that is older than rustc.
MAINTAINER = Flavour("maintainer",
                     ("NO_LIBBPF=1", "BUILD_BPF_SKEL=0", "NO_RUST=1"),
                     whole=True)


def _sources(commit: str) -> str:
    """A tree with only what the build needs."""
    empty = git.store()("mktree")
    tree = git.overlaid(empty, commit, SOURCES)
    return git.without(tree, filter(OTHER_VENDORS.match,
                                    git.store().changed(empty, tree)))


def _drop_stale_tables(linux: Path, out: Path) -> None:
    """The build keeps the folder of a removed table, and trips on it."""
    for folder in (*out.glob("pmu-events/arch/x86/*/"),
                   *out.glob("pmu-events/arch/*")):
        if not (linux / "tools/perf" / folder.relative_to(out)).exists():
            (out / "pmu-events/pmu-events.c").unlink(missing_ok=True)
            shutil.rmtree(folder)


def _make(flavour: Flavour, linux: Path, out: Path, options: list[str]) -> str:
    warm = (out / "perf").exists()
    say(f"== Building the {flavour.name} perf"
        + ("" if warm else " (takes minutes, once)"))
    goal = [f"JOBS={source.JOBS}"] if flavour.whole else [
        f"-j{source.JOBS}", "-f", "Makefile.perf", f"{out}/perf"]
    if warm and not flavour.whole:
        # Trying the absent libraries again takes longer than most rebuilds.
        goal.append(f"FEATURES_DUMP={out}/FEATURE-DUMP")
    done = proc.run(source.MAKE, "-sk", f"O={out}", *options, *goal,
                    check=False, cwd=linux / "tools/perf",
                    env=source.build_environment(),
                    progress=lambda: source.progress(out))
    # Without the line for each file made, which would hide the error.
    output = re.sub(r"(?m)^  [A-Z]{2,} +\S+( <- \S+)?\n", "", done.output)
    if done.status:
        raise CompileFailure(f"the {flavour.name} perf does not build:\n"
                             + output[-12000:])
    if flavour.whole and not any(out.glob("tests/shell/*.shellcheck_log")):
        raise Failure("perf's build did not run shellcheck on its tests")
    return output


def build(commit: str, flavour: Flavour = NATIVE) -> Path:
    """The perf of a commit or tree, with build.log beside it."""
    tree, release = _sources(commit), base.release(commit)
    options = [*flavour.options, f"CC={flavour.compiler}",
               f"CROSS_COMPILE={flavour.prefix}"]
    checkers = [source.version("shellcheck")] if flavour.whole else []
    setting = cache.digest(source.version(f"{flavour.prefix}gcc"), *options,
                           *checkers,
                           git.store().content(tree, ("tools/build",)))
    name = f"perf-{flavour.name}"

    def make(work: Path) -> None:
        linux = source.switch(tree, f"build/{name}")
        (linux / "PERF-VERSION-FILE").write_text(
            f'#define PERF_VERSION "{release}"\n')
        # perf's build keeps the features that it detected first.
        out = cache.folder(f"build/{name}/{setting[:12]}")
        _drop_stale_tables(linux, out)
        (work / "build.log").write_text(_make(flavour, linux, out, options))
        shutil.copy(out / "perf", work)

    return source.kept("perf", name, make, tree, release, setting,
                       source.version(f"{flavour.prefix}ld"),
                       cache.code(__name__)) / "perf"
