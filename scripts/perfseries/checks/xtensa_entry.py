# SPDX-License-Identifier: GPL-2.0
"""What the hooks in Xtensa's entry.S cost those who do not use them."""

import re
from dataclasses import replace
from functools import partial

from ..build import (guest, objects, selftest_binary, source, targets,
                     xtensa_guest)
from ..host import cache, git
from ..host.proc import Failure, say
from ..host.report import Report

ENTRY = "arch/xtensa/kernel/entry.o"
MOST_INSTRUCTIONS = 8
DRIVER_OFF = replace(targets.named("xtensa-noperf"), wishes=())


def _unchanged(base: str, tip: str) -> str:
    """Without the driver, entry.o is the base's."""
    def checksum(tree: str) -> str:
        with source.checked_out(tree, source.OBJECTS) as linux:
            say("== Assembling Xtensa's entry.S without the driver")
            DRIVER_OFF.configure(linux, tip)
            objects.remake(DRIVER_OFF, linux, [ENTRY])
            return cache.file_sha256(DRIVER_OFF.out / ENTRY)

    def compare() -> str:
        stock = git.overlaid(tip, base, ["arch/xtensa"])
        if checksum(stock) != checksum(tip):
            raise Failure("entry.o changes although the driver is off")
        return "the same as the base's, with the driver off"

    return cache.remember(compare, base, *DRIVER_OFF.inputs(),
                          git.store().content(tip, ("arch/xtensa",)),
                          cache.code(__name__))


def _system_calls(tip: str, commit: str) -> tuple[int, int, int]:
    """The instructions of a call, the calls, and the boot's PMU accesses."""
    program = selftest_binary.build(tip, xtensa_guest.target(tip))
    machine = xtensa_guest.machine(commit, xtensa_guest.CONFIGS["nmi"], "",
                                   "-trace", "memory_region_ops_*")
    console = guest.boot(tip, replace(machine, boot_warns=commit != tip),
                         program, [["0", "entry_cost"]])
    [(status, text)] = guest.outputs(console, 1)
    accesses = console.count("'perfmon'")
    found = re.search(r"(\d+) instructions for each of (\d+) system", text)
    if status or not found or not accesses:
        raise Failure(f"nothing was measured ({accesses} accesses):\n{text}")
    return int(found[1]), int(found[2]), accesses


def _cost(base: str, tip: str) -> str:
    """Count a system call's instructions on both kernels."""
    before, _, _ = _system_calls(tip, base)
    after, calls, accesses = _system_calls(tip, tip)
    figures = (f"{before} instructions in stock, {after} patched; {accesses} "
               f"register accesses in a boot with over {calls} calls")
    if after - before > MOST_INSTRUCTIONS or accesses >= calls:
        raise Failure(f"{figures}. The limit is {MOST_INSTRUCTIONS} more "
                      "instructions, and fewer accesses than calls.")
    return figures


def run(report: Report, base: str, tip: str) -> None:
    report.check("xtensa-entry, system call", partial(_cost, base, tip))
    report.check("xtensa-entry, entry.o", partial(_unchanged, base, tip))
