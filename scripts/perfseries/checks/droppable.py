# SPDX-License-Identifier: GPL-2.0
"""The series without a droppable patch applies, and passes its suites."""

import re
from fnmatch import fnmatchcase

from ..build import kunit, profiles, skips
from ..build.boot_log import Boot
from ..host import cache
from ..host.proc import Failure
from ..measure import drivers
from ..series import apply, evidence, postings
from ..series.apply import Applied
from ..series.quiltfile import Patch


def cases(patch: Patch) -> list[str]:
    """Those that go with a patch: its guards, and those that it names."""
    guards = [row.guard for row in evidence.matching([patch])
              if "@" not in row.guard]
    named = re.findall(r"(\w+)\.(\w+)",
                       " ".join([postings.offer(patch), *guards]))
    return sorted({f"{suite}.{case}" for suite, case in named
                   if suite in kunit.suites()})


def judge(boot: Boot, suites: list[str], gone: list[str]) -> str:
    """Exactly the cases that go with the patch must fail without it."""
    problems = [(re.split(r"[/ ]", text)[0], text)
                for text in boot.problems(suites)]
    wrong = [text for case, text in problems if case not in gone]
    wrong += [f"{case} does not fail, so it need not go with the patch"
              for case in gone if case not in dict(problems)]
    if wrong:
        raise Failure("\n".join(wrong))
    return (f"the rest applies, and {boot.count('PASS')} cases pass; these go "
            f"with it: {', '.join(gone) or 'none'}")


def check(applied: Applied, patch: Patch) -> str:
    later = applied.patches[applied.patches.index(patch) + 1:]
    tip = applied.commit(patch) + "^"
    try:
        tip = apply.applied(tip, later).tip if later else tip
    except apply.Conflict as conflict:
        raise Failure(f"a later patch needs it: {conflict.cause}") from None

    code = [path for path in patch.paths
            if not path.startswith(evidence.PROSE)]
    if not code:
        return "the rest applies, and has the same code"
    if any(path.startswith("tools/") for path in code):
        raise Failure("only kernel code can be checked as droppable")
    area = drivers.owning(code)
    glob = f"perf_{area.name}_*" if area else "*"
    profile, gone = profiles.DEFAULT, cases(patch)
    suites = [name for name in kunit.suites(profile)
              if fnmatchcase(name, glob)]
    return cache.remember(
        lambda: judge(kunit.boot(tip, profile, glob), suites, gone),
        drivers.content(applied.base, tip, area), *suites, *gone,
        str(skips.load()), *profile.inputs(), cache.code(__name__))
