# SPDX-License-Identifier: GPL-2.0
"""`make selftest`: build cpu_pmu, and run it on each machine."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from .. import ROOT
from ..build import (arm64_guest, guest, perf_guest, selftest_binary,
                     xtensa_guest)
from ..host.proc import Failure
from ..host.report import Report
from ..measure import demo
from . import selftest_verdict as verdict, xtensa_entry, xtensa_machine
from .selftest_verdict import Expected

OUT = ROOT / "selftest"
USER = "1000"
WRAP = ("-w", "32")

# Debian's kernel does not have the series, so these show the core's faults.
CORE_FAULTS = {
    "core_group_enable":
        "perf/core: Start a sibling that is on another software PMU",
    "core_late_sibling":
        "perf/core: Start a sibling that is on another software PMU",
    "core_sigtrap_type":
        "perf/core: Keep the original type of inherited events",
    "core_group_move":
        "perf/core: Keep the state of a software group that is moved",
    "throttle_sibling_samples":
        "perf/core: Keep the throttled mark of a group's leader",
}
UNPATCHED = {name: f"the kernel lacks '{patch}'"
             for name, patch in CORE_FAULTS.items()}
ARM64 = Expected(
    {**UNPATCHED,
     "sample_instructions": "QEMU 7.2 misses most overflows of instructions"},
    skips=("count_branches",))
# What perf_event_paranoid=2 forbids, and the slow case.
USER_SKIPS = ("task_cpu_wide", "mode_kernel", "mode_sum", "sample_kernel",
              "wrap_unread")
NO_PMU = Expected(
    {name: cause for name, cause in UNPATCHED.items()
     if name.startswith("core_") and name != "core_group_move"},
    skips=("*",))


@dataclass(frozen=True)
class Model:
    """A machine of the guest of make demo."""

    name: str
    # What the patched driver skips, as root and besides that as a user.
    skips: tuple[str, ...]
    user_skips: tuple[str, ...]
    # The cases that the stock driver fails, and a patch that each needs.
    faults: dict[str, str]
    # A rate of cycles at which a counter soon wraps, and its width.
    wrap: tuple[str, int] | None = None

    def wrap_command(self) -> dict[str, str]:
        if not self.wrap:
            return {}
        rate, bits = self.wrap
        return {"wrap": f"echo {rate} >{RATES} && cpu_pmu -w {bits} wrap"}


UNSEEN = {"count_branches": "a model does not see the guest's branches"}
PMU_CASES = ("core_group_move", "count_*", "task_*", "mode_*", "group_*",
             "multiplex_*", "sysfs_*", "sample_*", "refuse_*", "throttle_*")
NO_INTERRUPT = ("sample_*", "refuse_branch_stack", "throttle_*")
MODELS = (
    Model("archs", (), USER_SKIPS, {
        "group_one_more": "ARC: perf: Refuse a group that needs more counters "
                          "than there are",
        "refuse_branch_stack": "ARC: perf: Refuse branch stack sampling",
        "throttle_sibling_counts":
            "ARC: perf: Do not lose counts when a group is throttled",
    }),
    Model("arc700", ("mode_*", *NO_INTERRUPT), PMU_CASES, {
        "mode_sum":
            "ARC: perf: Refuse exclude_user and exclude_kernel on ARC700",
        "group_one_more": "ARC: perf: Refuse a group that needs more counters "
                          "than there are",
        "wrap_unread": "ARC: perf: Poll the counters when there is no "
                       "overflow interrupt",
    }, wrap=("crun=3200000", 32)),
    Model("xtensa", (), USER_SKIPS, {
        "mode_sum": "xtensa: PMU: count user space and the kernel apart",
        "group_one_more":
            "xtensa: PMU: reject groups that need too many counters",
        "sample_each_cpu":
            "xtensa: PMU: unmask the overflow interrupt on every CPU",
        "sample_user": "xtensa: PMU: drop the samples that an event excludes",
        "refuse_branch_stack": "xtensa: PMU: reject branch stack sampling",
        "throttle_sibling_samples":
            "xtensa: PMU: re-arm the counter whenever an event is started",
    }, wrap=("cycles=3200000", 32)),
    Model("p4", (), USER_SKIPS, {
        "count_instructions":
            "perf/x86/intel/p4: Write the new period twice, not the old one",
        "multiplex_same":
            "perf/x86/intel/p4: Check that the last counter is still free",
    }, wrap=("cycles=32000000", 40)),
)
# The cases of Xtensa's entry code, which only its own kernel has.
ENTRY_COUNTS = ("entry_system_calls", "entry_page_faults", "entry_signals",
                "entry_forks", "entry_overflows", "entry_sum")
ENTRY_USER_SKIPS = (*ENTRY_COUNTS, "entry_kernel_samples", "entry_reads",
                    "entry_cost")
# Not entry_reads: it looks for a race, which the stock driver can get past.
ENTRY_FAULTS = dict.fromkeys(
    (*ENTRY_COUNTS, "entry_samples", "entry_kernel_samples"),
    "xtensa: PMU: count user space and the kernel apart")
SHORT = {"entry_sum": "such a KRNLCNT cannot count the exception handlers "
                      "without user space"}
# A model raises at most 10,000 interrupts a second. That has to be too many.
LOW_RATE = "echo 4000 >/proc/sys/kernel/perf_event_max_sample_rate"
RATES = "/sys/kernel/perf_model/rates"


def _keep(name: str, text: str) -> str:
    OUT.mkdir(exist_ok=True)
    (OUT / f"{name.replace(', ', '-').replace(' ', '-')}.txt").write_text(text)
    return text


def _passes(report: Report, name: str, output: tuple[int, str],
            expected: Expected) -> None:
    status, text = output
    report.check(name, partial(verdict.passes, status, _keep(name, text),
                               expected))


def _fails(report: Report, name: str, output: tuple[int, str],
           faults: dict[str, str]) -> None:
    status, text = output
    report.check(name, partial(verdict.fails, status, _keep(name, text),
                               faults))


def _leave(tip: str, target: selftest_binary.Target) -> str:
    OUT.mkdir(exist_ok=True)
    path = OUT / f"cpu_pmu-{target.name}"
    # It may be running.
    path.unlink(missing_ok=True)
    shutil.copy(selftest_binary.build(tip, target), path)
    return f"{Path(OUT.name, path.name)}, {path.stat().st_size >> 10} KB"


def binaries(report: Report, tip: str) -> None:
    for target in selftest_binary.TARGETS:
        report.check(f"binary for {target.name}", partial(_leave, tip, target))


def _arm64(report: Report, tip: str) -> None:
    program = selftest_binary.build(tip, selftest_binary.ARM64)
    root, user = guest.run(tip, arm64_guest.machine("cortex-a57"), program, [
        ["0", *WRAP, *ARM64.options()], [USER, *ARM64.options()]])
    _passes(report, "arm64, root", root, ARM64)
    _passes(report, "arm64, user", user,
            replace(ARM64, skips=ARM64.skips + USER_SKIPS))
    [bare] = guest.run(tip, arm64_guest.machine("cortex-a57,pmu=off"), program,
                       [[USER, *NO_PMU.options()]])
    _passes(report, "arm64, no PMU", bare, NO_PMU)


def _guest(commit: str, model: Model, drivers: str, commands: dict[str, str]
           ) -> tuple[dict[str, tuple[int, str]], perf_guest.Result]:
    """Each command's status and output by its name, and the kernel's log."""
    *results, log = perf_guest.program(
        commit, selftest_binary.build(commit, selftest_binary.X86_64),
        f"Running cpu_pmu on the {drivers} {model.name} driver", model.name,
        [f"{LOW_RATE} && {command}" for command in commands.values()])
    return {name: (int(result.seen), result.output)
            for name, result in zip(commands, results, strict=True)}, log


def _quiet(log: perf_guest.Result) -> str:
    if log.status != "pass":
        raise Failure(f"the kernel complains:\n{log.output[-3000:]}")
    return "no warning"


def _patched(report: Report, tip: str, model: Model) -> None:
    root = Expected(UNSEEN, (*model.skips, "wrap_unread"))
    user = Expected({} if "count_*" in model.user_skips else UNSEEN,
                    root.skips + model.user_skips)
    expected = {"root": root, "user": user, "wrap": Expected()}
    outputs, log = _guest(tip, model, "patched", {
        "root": " ".join(["taskset 3 cpu_pmu", *root.options()]),
        "user": " ".join(["su user -c 'taskset 3 cpu_pmu", *user.options(),
                          "'"]),
        **model.wrap_command()})
    for name, output in outputs.items():
        _passes(report, f"{model.name}, patched, {name}", output,
                expected[name])
    report.check(f"{model.name}, patched, kernel", partial(_quiet, log))


def _stock(report: Report, commit: str, model: Model) -> None:
    outputs, _ = _guest(commit, model, "stock", {
        "root": " ".join(["taskset 3 cpu_pmu", *Expected(UNSEEN).options()]),
        **(model.wrap_command() if "wrap_unread" in model.faults else {})})
    for name, output in outputs.items():
        _fails(report, f"{model.name}, stock, {name}", output,
               {case: patch for case, patch in model.faults.items()
                if (case == "wrap_unread") == (name == "wrap")})


def _model(report: Report, base: str, tip: str, model: Model) -> None:
    _patched(report, tip, model)
    _stock(report, demo.with_stock_drivers(base, tip), model)


def _xtensa(report: Report, base: str, tip: str) -> None:
    program = selftest_binary.build(tip, xtensa_guest.target(tip))
    [model] = (model for model in MODELS if model.name == "xtensa")
    skips = (*model.skips, "task_one_cpu", "wrap_unread")
    user = Expected(skips=(*skips, *model.user_skips, *ENTRY_USER_SKIPS))
    for mode, config in xtensa_guest.CONFIGS.items():
        for name, choices in xtensa_guest.CHOICES.items():
            root = Expected(SHORT if "krnlcnt-all" in choices else {}, skips)
            outputs = guest.run(
                tip, xtensa_guest.machine(tip, config, choices), program,
                [["0", *root.options()], [USER]])
            title = f"xtensa-native, {mode}, {name}"
            _passes(report, f"{title}, root", outputs[0], root)
            _passes(report, f"{title}, user", outputs[1], user)

    config = xtensa_guest.CONFIGS["nmi"]
    [wrap] = guest.run(tip, xtensa_guest.machine(tip, config), program,
                       [["0", *WRAP, "wrap"]])
    _passes(report, "xtensa-native, wrap", wrap, Expected())
    # The stock driver starts the fake NMI's line without requesting it.
    machine = replace(xtensa_guest.machine(base, config), boot_warns=True)
    [stock] = guest.run(tip, machine, program, [["0"]])
    # The board has one CPU.
    _fails(report, "xtensa-native, stock", stock,
           {case: patch for case, patch in model.faults.items()
            if case != "sample_each_cpu"} | ENTRY_FAULTS)


def machines(base: str, tip: str) -> dict[str, Callable[[Report], None]]:
    return {"arm64": partial(_arm64, tip=tip),
            **{model.name: partial(_model, base=base, tip=tip, model=model)
               for model in MODELS},
            "xtensa-monitor": xtensa_machine.monitor,
            "xtensa-nolibc": partial(xtensa_machine.nolibc, tip=tip),
            "xtensa-native": partial(_xtensa, base=base, tip=tip),
            "xtensa-entry": partial(xtensa_entry.run, base=base, tip=tip)}
