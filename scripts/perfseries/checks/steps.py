# SPDX-License-Identifier: GPL-2.0
"""What `make test`, `make verify` and `make bench` consist of."""

import shlex
from collections.abc import Callable
from functools import partial

from ..build import kunit, objects, perf_binary, profiles, targets
from ..fixes import backports
from ..host import choices, workers
from ..host.proc import Failure
from ..host.report import Report
from ..measure import demo, drivers, stress
from ..measure.bench import (accesses, duration, instructions, p4_fit, p4_time,
                             production)
from ..series import consistency, kernel_history, overview, postings
from ..series.apply import Applied
from . import (bad_kernels, checkpatch, documentation, droppable, each_patch,
               libpfm, link, mail_tools, older_kernels, own_code, patch_rules,
               perf_cross, perf_test, private_copy, prove, selftest)

Steps = dict[str, Callable[[Report], None]]


def _single(checks: dict[str, Callable[[], str]]) -> Steps:
    """Steps of one result each, which describe it or raise a Failure."""
    return {name: partial(Report.check, name=name, test=test)
            for name, test in checks.items()}


def _maintainer_build(tip: str) -> str:
    perf_binary.build(tip, perf_binary.MAINTAINER)
    return "make -C tools/perf passes, with its shellcheck"


def test(applied: Applied) -> Steps:
    stock, tip = applied.base, applied.tip
    queues = dict.fromkeys(patch.queue for patch in applied.patches)
    return {
        "kunit x86_64": partial(kunit.run, commit=tip,
                                profile=profiles.DEFAULT),
        "perf test": partial(perf_test.run, commit=tip),
        **_single({
            "git am and quilt": partial(consistency.quilt, applied),
            "copies": partial(consistency.copies, applied),
            "tree": partial(consistency.refreshed, applied),
            "evidence": partial(patch_rules.evidence_rows, applied),
            "overview": overview.check,
            **({"Fixes": partial(kernel_history.check, applied.patches)}
               if kernel_history.available(applied.patches) else {}),
            "postings": partial(patch_rules.postings, applied),
            "backports": partial(backports.check, applied),
            "patch sizes": partial(patch_rules.sizes, applied),
            **{f"checkpatch {queue}": partial(checkpatch.check, applied, queue)
               for queue in queues},
            **{f"compile {name}": partial(objects.check, target, stock, tip)
               for name, target in targets.TARGETS.items()},
            **{f"trap {name}": partial(bad_kernels.check, applied, name)
               for name in bad_kernels.TRAPS},
            "maintainer build": partial(_maintainer_build, tip),
            "libpfm4": partial(libpfm.encodings, tip),
            "libpfm4 names": partial(libpfm.names, tip),
            "lint C": partial(checkpatch.script_c, applied),
            "lint shellcheck": own_code.shellcheck,
            "lint flake8": own_code.flake8,
            "lint mypy": own_code.mypy,
        }),
        "scripts": own_code.tests,
    }


def _cpu_pmu(applied: Applied, own_kernel: bool) -> Steps:
    building = ("xtensa-nolibc", "xtensa-native", "xtensa-entry")
    return {f"cpu_pmu {name}": step for name, step
            in selftest.machines(applied.base, applied.tip).items()
            if own_kernel == (name in building)}


def _kernels(applied: Applied) -> Steps:
    """Proofs leave a core idle, so they come while other lanes have work."""
    tip = applied.tip
    return {
        **_single({"forced switches": partial(kunit.check, tip,
                                              profiles.SWITCHING, False),
                   **{f"without {it.name}/{number}":
                      partial(droppable.check, applied, patch)
                      for it in postings.load(applied.patches)
                      for number, patch in enumerate(it.patches, 1)
                      if postings.offer(patch)}}),
        "prove": partial(prove.run, applied=applied),
        **_single({f"kunit {name}": partial(kunit.check, tip,
                                            profiles.named(name))
                   for name in ("i386", "xtensa")}),
        **_cpu_pmu(applied, own_kernel=True),
        **_single({
            **{f"link {it.name}": partial(link.check, applied, it)
               for it in link.CONFIGS},
            # Last, because it leaves no object of the first base.
            "second base": partial(older_kernels.second_base, applied),
        }),
    }


def _guests(applied: Applied) -> Steps:
    stock, tip, debug = applied.base, applied.tip, profiles.named("debug")
    return {
        "end to end demo": partial(demo.run, base=stock, tip=tip),
        "end to end stock perf": partial(demo.stock_perf, base=stock, tip=tip),
        "end to end selftests": partial(demo.selftests, tip=tip),
        **_single({
            "kunit debug": partial(kunit.check, tip, debug),
            **{f"stress {it.name}": partial(stress.check, stock, tip, it,
                                            debug)
               for it in drivers.STRESSED},
        }),
        "cpu_pmu binaries": partial(selftest.binaries, tip=tip),
        **_cpu_pmu(applied, own_kernel=False),
        **_single({f"fixes {name}": partial(older_kernels.check, applied, name)
                   for name in older_kernels.KERNELS}),
    }


def _compilations(applied: Applied) -> Steps:
    return _single({
        **{f"posting {it.name}": partial(each_patch.check, applied, it)
           for it in postings.load(applied.patches)},
        **{f"private copy {name}": partial(private_copy.check, applied, name)
           for name in private_copy.PLANTS},
        "clang": partial(objects.check, targets.CLANG, applied.base,
                         applied.tip),
        "cross perf": partial(perf_cross.check, applied.tip),
        **{f"mail {it.name}": partial(mail_tools.check, applied, it)
           for it in postings.load(applied.patches)},
        "kernel-doc": partial(documentation.kernel_doc, applied),
        "Sphinx": partial(documentation.sphinx, applied),
    })


def verify(applied: Applied) -> list[Steps]:
    """Lanes that run side by side, and take turns at building a kernel.

    There are three, so that two cores have work while one lane waits its turn.
    """
    return [_kernels(applied), _guests(applied), _compilations(applied)]


def bench(applied: Applied) -> Steps:
    return {
        "p4 fit": partial(p4_fit.run, applied=applied),
        "p4 time": partial(p4_time.run, applied=applied),
        "accesses": partial(accesses.run, applied=applied),
        "instructions": partial(instructions.run, applied=applied),
        "suites": partial(duration.run, applied=applied),
        # Last, because a kernel build after them has the suites to redo.
        **_single({f"{kind} {name}": partial(check, applied, name)
                   for kind, check in (("size", production.sizes),
                                       ("identical", production.identical))
                   for name in production.TARGETS}),
    }


def _step(name: str, step: Callable[[Report], None]) -> Report:
    report = Report()
    try:
        step(report)
    except (Failure, OSError) as failure:
        report.fail(f"{name}: {failure}")
    return report


def _lane(steps: Steps) -> dict[str, Report]:
    return {name: _step(name, step) for name, step in steps.items()}


def run(report: Report, lanes: list[Steps], chosen: str) -> None:
    """Run the steps that FILTER= picks, going on after a failure."""
    names = choices.pick((name for lane in lanes for name in lane), chosen)
    jobs = [partial(_lane, picked) for lane in lanes if (picked := {
        name: step for name, step in lane.items() if name in names})]
    done = workers.side_by_side(jobs) if len(jobs) > 1 else [jobs[0]()]
    parts = {name: part for lane in done for name, part in lane.items()}
    for part in parts.values():
        report.passed += part.passed
        report.skipped += part.skipped
        report.failures += part.failures
    if failed := [f"FILTER={shlex.quote(name)}"
                  for name, part in parts.items() if part.failures]:
        print(f"     to rerun a failed step alone: {', '.join(failed)}")
