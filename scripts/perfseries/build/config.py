# SPDX-License-Identifier: GPL-2.0
"""A kernel configuration, and kbuild run on it in its object folder."""

import shutil
from dataclasses import dataclass, replace
from pathlib import Path
from typing import ClassVar, Self

from .. import SCRIPTS
from ..host import cache, git, proc
from ..host.proc import Failure
from . import source, xtensa_gcc

ARC_PREFIX = "arc-linux-gnu-"
KUNITCONFIG = "kernel/events/tests/.kunitconfig"


class CompileFailure(Failure):
    """kbuild failed; the message is what it printed."""


def switch(on: str = "", off: str = "") -> tuple[str, ...]:
    """The options that turn these symbols on, and those off."""
    return (*(f"{name}=y" for name in on.split()),
            *(f"{name}=n" for name in off.split()))


def _line(option: str) -> str:
    name, value = option.split("=", 1)
    return f"# CONFIG_{name} is not set" if value == "n" \
        else f"CONFIG_{option}"


@dataclass(frozen=True)
class Config:
    name: str
    arch: str
    # A file of the kernel to start from, if any.
    start: str = ""
    # Each is NAME=value. Kconfig may refuse a wish, but not an option.
    options: tuple[str, ...] = ()
    wishes: tuple[str, ...] = ()
    compiler: str = "gcc"

    FOLDER: ClassVar[str] = "variant-{}"
    MAKE_OPTIONS: ClassVar[tuple[str, ...]] = ()

    @property
    def prefix(self) -> str:
        """The value of CROSS_COMPILE."""
        if self.arch == "xtensa":
            return xtensa_gcc.toolchain()
        return ARC_PREFIX if self.arch == "arc" else ""

    @property
    def compilers(self) -> tuple[str, ...]:
        """Nothing here is in Rust, and kbuild would try rustc at each call."""
        return (f"CC=ccache {self.prefix}{self.compiler}", "HOSTCC=ccache gcc",
                "RUSTC=false")

    @property
    def out(self) -> Path:
        return source.objects(self.FOLDER.format(self.name))

    def tools(self) -> list[str]:
        return [self.prefix, source.version(self.prefix + self.compiler),
                source.version(f"{self.prefix}ld")]

    def setting(self) -> list[str]:
        """What a build depends on, besides the source and our code."""
        return [self.name, self.arch, self.start, *self.options, "",
                *self.wishes, *self.tools()]

    def inputs(self) -> list[str]:
        """The same for a result, in which every field has a say."""
        return [repr(self), *self.setting()]

    def with_options(self, *options: str) -> Self:
        return replace(self, options=(*self.options, *options))

    def make(self, linux: Path, *goals: str) -> str:
        """Run kbuild, and return what it prints. The caller has the lock."""
        # A copy, because make cannot read a path with a space, as ours may be.
        shutil.copyfile(SCRIPTS / "probes.mk", self.out / "probes.mk")
        probes = {"MAKEFILES": self.out / "probes.mk",
                  "PROBES": self.out / f"probes-{cache.digest(*self.tools())}"}
        done = proc.run(
            source.MAKE, "-s", f"-j{source.JOBS}", f"O={self.out}",
            f"ARCH={self.arch}", f"CROSS_COMPILE={self.prefix}",
            *self.compilers, *self.MAKE_OPTIONS, *goals, cwd=linux,
            env=source.build_environment() | probes, check=False,
            progress=lambda: source.progress(self.out))
        output = done.output.replace(f"{linux}/", "") + "\n"
        if done.status:
            raise CompileFailure(output[-12000:])
        return output

    def generate(self, linux: Path, start: bytes) -> None:
        """Write .config from the start file, or else with everything off."""
        asked = "".join(f"{_line(option)}\n"
                        for option in (*self.wishes, *self.options))
        if self.start:
            (self.out / ".config").write_bytes(start + asked.encode())
            self.make(linux, "olddefconfig")
        else:
            (self.out / "asked").write_text(asked)
            self.make(linux, f"KCONFIG_ALLCONFIG={self.out / 'asked'}",
                      "allnoconfig")

    def configure(self, linux: Path, commit: str) -> None:
        """With that commit's start file. Kconfig is slow, so not in vain."""
        start = git.read(commit, self.start) if self.start else b""
        inputs = cache.digest(start, source.kconfigs(linux), *self.setting())
        config, stamp = self.out / ".config", self.out / "configured-from"
        if not (config.exists() and stamp.exists()
                and stamp.read_text() == inputs + cache.file_sha256(config)):
            config.unlink(missing_ok=True)
            self.generate(linux, start)
            stamp.write_text(inputs + cache.file_sha256(config))
        for option in self.options:
            if not self.holds(option):
                raise Failure(f"Kconfig refuses {option} for {self.name}")

    def holds(self, option: str) -> bool:
        chosen = (self.out / ".config").read_text().splitlines()
        off = option.endswith("=n")
        return (_line(option[:-1] + "y" if off else option) in chosen) != off
