# SPDX-License-Identifier: GPL-2.0
"""Lint the shell and Python that we add, and run the tests of scripts/."""

import re
import sys
from pathlib import Path

from .. import ROOT, SCRIPTS
from ..build.perf_guest import RUNNER
from ..host import cache, proc
from ..host.proc import Failure, say
from ..host.report import Report


def _lint(*command: str | Path) -> str:
    done = proc.run(*command, cwd=ROOT, check=False)
    if done.status:
        raise Failure(f"\n{done.output}")
    return "clean"


def shellcheck() -> str:
    return _lint("shellcheck", ".ci/run", SCRIPTS / "tcg/qemu-system-x86_64",
                 *SCRIPTS.glob("cc/*"), *SCRIPTS.glob("**/*.sh"),
                 "--external-sources", "--source-path=SCRIPTDIR",
                 f"{RUNNER}/init", *ROOT.glob("tools/**/*.sh"))


def flake8() -> str:
    return _lint("flake8", "scripts", "tools")


def mypy() -> str:
    with cache.lock("mypy"):
        return _lint("mypy", "--strict", f"--cache-dir={cache.folder('mypy')}",
                     "scripts/perfseries", RUNNER)


def tests(report: Report) -> None:
    say("== Testing the scripts")
    done = proc.run(sys.executable, "-B", "-m", "unittest", "discover", "-s",
                    "tests", cwd=SCRIPTS, env={"PYTHONPATH": SCRIPTS},
                    check=False, limit=1200)
    ran = re.search(r"(?m)^Ran ([1-9]\d*) tests? .*\n\nOK$", done.output)
    if done.status or not ran:
        raise Failure(f"not every test ran and passed:\n{done.output}")
    report.passed += int(ran[1])
    print(f"ok   scripts: {ran[1]} tests")
