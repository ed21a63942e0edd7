# SPDX-License-Identifier: GPL-2.0
"""The kernels that the suites run in, and how each is booted."""

import dataclasses
import os
import sys
from dataclasses import dataclass
from pathlib import Path

from ..host import proc
from ..host.proc import Failure
from . import source
from .config import KUNITCONFIG, Config, switch

KUNIT = "tools/testing/kunit"
KUNIT_PY = (sys.executable, "-B", f"{KUNIT}/kunit.py")

# QEMU's firmware lists a second CPU only if it has a socket of its own.
TWO_CPUS = "-smp 2,sockets=2"
# Without ACPI the TSC is the only fine clock. The kernel would give it up on
# two sockets, or when a busy host spoils its calibration.
X86_CLOCK = "tsc=reliable tsc_early_khz=2500000"
# The stress suites take a CPU down only where they are told that they may.
HOTPLUG = "perf_stress.hotplug=1"

# Under TCG, inline checks and frame pointers are much the quicker choices.
DEBUG = switch("KASAN KASAN_INLINE UNWINDER_FRAME_POINTER PROVE_LOCKING UBSAN "
               "UBSAN_BOUNDS UBSAN_SHIFT UBSAN_DIV_ZERO UBSAN_BOOL UBSAN_ENUM "
               "DEBUG_FS FAULT_INJECTION FAULT_INJECTION_DEBUG_FS FAILSLAB "
               "GCOV_KERNEL INIT_STACK_ALL_PATTERN")
# What is off only shortens the build.
XTENSA = switch("KUNIT PERF_EVENTS PERF_KUNIT_TESTS CGROUPS CGROUP_PERF "
                "XTENSA_FAKE_NMI EXPERT",
                off="AIO BLOCK COMPACTION COREDUMP FTRACE FW_LOADER "
                    "HID_SUPPORT HWMON INPUT IO_URING SERIO VT")


@dataclass(frozen=True)
class Profile(Config):
    """kunit.py configures and boots it."""

    start: str = KUNITCONFIG
    timeout: int = 600
    image: str = "arch/x86/boot/bzImage"
    # Other files of the object folder that are kept with the image.
    keeps: tuple[str, ...] = ()
    qemu: str = "qemu-system-x86_64"
    qemu_args: str = TWO_CPUS
    kernel_args: str = f"{X86_CLOCK} {HOTPLUG}"
    # The suites that this architecture has, and why any of its cases may be
    # skipped besides those of series/skips.
    suites: str = "*"
    skip_reasons: tuple[str, ...] = ()
    log_must_have: tuple[str, ...] = ("Brought up 1 node, 2 CPUs",)

    FOLDER = "{}"
    # The same code 7% sooner. gcc then takes a macro's tests for mistakes, so
    # the builds that are judged by their warnings do without this.
    MAKE_OPTIONS = ("KCFLAGS=-ftrack-macro-expansion=0 -Wno-address "
                    "-Wno-tautological-compare",)

    def inputs(self) -> list[str]:
        return [*super().inputs(), source.version(self.qemu)]

    def generate(self, linux: Path, start: bytes) -> None:
        proc.run(
            *KUNIT_PY, "config", f"--arch={self.arch}",
            f"--build_dir={self.out}", f"--cross_compile={self.prefix}",
            *(f"--make_options={option}" for option in self.compilers),
            f"--kunitconfig={os.path.dirname(self.start) or os.devnull}",
            *(f"--kconfig_add=CONFIG_{line}" for line in self.options),
            cwd=linux, env=source.build_environment())

    def with_args(self, kernel_args: str) -> "Profile":
        return dataclasses.replace(
            self, kernel_args=f"{self.kernel_args} {kernel_args}")


DEFAULT = Profile("x86_64", "x86_64")
PROFILES = {profile.name: profile for profile in (
    DEFAULT,
    Profile("i386", "i386", qemu="qemu-system-i386"),
    Profile("debug", "x86_64", options=DEBUG, timeout=2400),
    Profile("xtensa", "xtensa", start="", options=XTENSA,
            image="arch/xtensa/boot/Image.elf", qemu="qemu-system-xtensaeb",
            qemu_args="", kernel_args="",
            suites="perf_[ch]??[tp]e*",  # perf_context_* and perf_helpers_*
            skip_reasons=("needs two CPUs",),
            log_must_have=("xtensa_pmu: 8 counters",)),
)}

# The default kernel, with a context switch wherever a case could be preempted.
SWITCHING = dataclasses.replace(
    DEFAULT.with_args("perf_contract.force_switch=1"),
    log_must_have=(*DEFAULT.log_must_have, "forcing context switches"))


def named(name: str) -> Profile:
    if name not in PROFILES:
        raise Failure(f"unknown profile '{name}'; there are "
                      f"{', '.join(PROFILES)}")
    return PROFILES[name]
