# SPDX-License-Identifier: GPL-2.0
"""What the series promises for kernels that are older than its base."""

from ..build import kunit, profiles
from ..fixes import backports, make_fixes, port, touched
from ..host import debian, git
from ..host.proc import Failure
from ..series import apply, base
from ..series.apply import Applied

# Each with whether only the fixes for stable have to be settled there.
KERNELS = {
    "6.12": (debian.Source(
        "linux", "6.12.117-1", "trixie",
        "77cf7a48a73aeaa7cf4f94cb6d17f8fe545bf33a5dd8a56d6428db3a54645c74"),
        False),
    "6.1": (debian.Source(
        "linux", "6.1.176-1", "bookworm",
        "9aad4025973feea3f0d978e82ab7db97d8d5ce3f59fcc6b1f316153d66e3a504"),
        True),
}


def check(applied: Applied, name: str) -> str:
    source, only_stable = KERNELS[name]
    backports.check(applied)
    kernel = base.pinned(source)
    ported = port.port(kernel, applied.patches)
    problems = [str(verdict) for verdict in ported.verdicts
                if verdict.word == port.MISSING
                and (verdict.stable or not only_stable)]
    used = [verdict.detail for verdict in ported.verdicts]
    problems += [f"{each.file.name} is not used" for each in backports.load()
                 if each.file.name.startswith(f"backports/{name}/")
                 and each.file.name not in used]
    again = port.port(ported.tree, applied.patches).verdicts
    problems += [f"once it is in, {second}"
                 for first, second in zip(ported.verdicts, again)
                 if first.word == port.APPLIED
                 and second.word != port.NOT_NEEDED]
    if problems:
        raise Failure("\n".join(["see docs/older-kernels.md", *problems]))
    parts = touched.checks(kernel, ported)
    for compile_ in parts.values():
        if not (outcome := compile_()).endswith("; 0 warnings"):
            raise Failure(outcome)
    return (f"on Linux {base.release(kernel)}, {make_fixes.summary(ported)}; "
            f"no warning for {', '.join(parts)}")


def second_base(applied: Applied) -> str:
    """The whole series, but for the fixes of faults that came later."""
    kernel = base.pinned(base.SECOND)
    spare = {rule.subject for rule in backports.rules()
             if rule.kind == "not needed if"
             and rule.condition.holds(git.store(), kernel)}
    other = apply.applied(kernel, [patch for patch in applied.patches
                                   if patch.subject not in spare])
    passed = kunit.check(other.tip, profiles.DEFAULT, rerun=False)
    return "\n  ".join([f"on Linux {base.release(kernel)}, {passed}", *(
        f"not needed there: {subject}" for subject in sorted(spare))])
