# SPDX-License-Identifier: GPL-2.0
"""Plant changes in x86's core.c, and see what its private copy makes of them.

An ordinary change must need no edit in the tests. A way to the machine's own
PMU must stop the build.
"""

from typing import NamedTuple

from ..build import planted, source, targets
from ..build.config import CompileFailure
from ..host import cache, git, proc
from ..host.proc import Failure
from ..series.apply import Applied

CORE = "arch/x86/events/core.c"
COPY = "arch/x86/events/tests/x86.private.o"
GLOBAL = "x86_planted"
TARGET = targets.TARGETS["x86_64"]


class Plant(NamedTuple):
    # Of a new global function, which has a u64 val.
    statement: str
    # What the build must say as it fails. Without this, it must pass.
    error: str = ""


PLANTS = {
    "new global": Plant("rdmsrq(0xc1, val); val += rdmsrq(0xc2);"),
    "register": Plant("wrmsrns(0xc1, val);",
                      f"{GLOBAL}() has the instruction wrmsr"),
    "live PMU": Plant("intel_pt_handle_vmx(1);",
                      "intel_pt_handle_vmx is the live one"),
}


def _build(tip: str, plant: Plant) -> str:
    tree = git.planted(tip, planted.appended(tip, CORE, [
        f"u64 {GLOBAL}(u64 val);",
        f"u64 {GLOBAL}(u64 val) {{ {plant.statement} return val; }}"]))
    with source.checked_out(tree, source.OBJECTS) as linux:
        TARGET.configure(linux, tip)
        try:
            TARGET.make(linux, COPY)
        except CompileFailure as failure:
            if plant.error and plant.error in str(failure):
                return f"the build stops: {plant.error}"
            raise
        symbols = proc.run("nm", TARGET.out / COPY).output
    if plant.error:
        raise Failure(f"the copy builds with {plant.statement}")
    if f" t {GLOBAL}\n" not in symbols + "\n":
        raise Failure(f"{GLOBAL} is not a local function of the copy")
    return "it stays local to the copy, with rdmsrq() in both forms"


def check(applied: Applied, name: str) -> str:
    return cache.remember(
        lambda: _build(applied.tip, PLANTS[name]), name, applied.base,
        *TARGET.inputs(), cache.code(__name__),
        git.store().content(applied.tip, source.KERNEL_CODE))
