# SPDX-License-Identifier: GPL-2.0
"""Run one of the Makefile's commands, and explain what stops it."""

import contextlib
import os
import shutil
import signal
import sys

from . import ROOT
from .build import kunit, profiles
from .checks import perf_test, prove, selftest, steps
from .fixes import make_fixes
from .host import cache
from .host.proc import STOP_SIGNALS, Failure, say
from .host.report import Report
from .mail import dist, make_mail, tags
from .measure import coverage, demo, mutation, stress
from .series import (apply, consistency, overview, quiltfile, rebase, refresh,
                     tree)

NEARLY_FULL = 64 << 20


def _edit(command: str) -> None:
    """The commands that change the kernel tree, or series/."""
    with quiltfile.lock():
        if command == "rebase":
            print(rebase.run())
            return
        mine = rebase.editable()
        tree.warn_of_other_bases(mine.applied)
        if command == "tree":
            mine.update()
            print(mine.path)
        else:
            refresh.refresh(mine)
            overview.write()


def _check(command: str, report: Report) -> None:
    """The commands that end with a count of what passed."""
    chosen = os.environ.get("FILTER", "")
    if command == "mail":
        make_mail.run(report, chosen)
        return
    if command == "fixes":
        make_fixes.run(report)
        return
    if usual := {"kunit": "x86_64", "stress": "debug"}.get(command):
        profile = profiles.named(os.environ.get("PROFILE") or usual)
    applied = apply.stored()
    tree.warn_of_other_bases(applied)
    if command in ("verify", "prove", "bench"):
        consistency.refreshed(applied)
    base = applied.base
    tip = applied.tip if command == "test" else tree.under_test(applied)
    match command:
        case "kunit":
            kunit.run(report, tip, profile, chosen)
        case "stress":
            stress.run(report, base, tip, profile, chosen)
        case "demo":
            demo.run(report, base, tip)
        case "selftest":
            steps.run(report, [selftest.machines(base, tip)], chosen)
            selftest.binaries(report, tip)
        case "perf":
            perf_test.run(report, tip, chosen)
        case "test":
            steps.run(report, [steps.test(applied)], chosen)
        case "verify":
            steps.run(report, steps.verify(applied), chosen)
        case "bench":
            steps.run(report, [steps.bench(applied)], chosen)
        case "prove":
            prove.run(report, applied, chosen)
        case "mutate":
            mutation.run(report, base, tip)
        case "coverage":
            coverage.run(report, tip)


def _counted(command: str) -> int:
    report = Report()
    try:
        _check(command, report)
    except (Failure, OSError) as failure:
        report.fail(str(failure))
    if report.failures:
        _mention_full_disk()
    return report.finish()


def _mention_full_disk() -> None:
    """Name the cause that the tools' own errors often hide."""
    with contextlib.suppress(Failure, OSError):
        for path in (ROOT, cache.root()):
            if (free := shutil.disk_usage(path).free) < NEARLY_FULL:
                say(f"error: the disk is full: {free >> 20} MB free in "
                    f"{path}. Make room, or move the cache with CACHE=, and "
                    "run the command again.")


def main(command: str) -> int:
    for number in STOP_SIGNALS:
        signal.signal(number, signal.default_int_handler)
    sys.stdout = open(sys.stdout.fileno(), "w", buffering=1,
                      errors="replace", closefd=False)
    try:
        if command in ("tree", "refresh", "rebase"):
            _edit(command)
        elif command == "dist":
            print(dist.write())
        elif command == "tags":
            tags.collect()
        else:
            return _counted(command)
        return 0
    except KeyboardInterrupt:
        say("error: interrupted; nothing is lost, run the command again")
        return 130
    except (Failure, OSError) as error:
        say(f"error: {error}")
        _mention_full_disk()
        return 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
