# SPDX-License-Identifier: GPL-2.0
"""The production objects: their sizes, and that no test patch changes them.

ccache is off: given the same source it would hand back one object twice, and a
comparison would say nothing of the compiler's output.
"""

import dataclasses
import json

from ...build import objects, source, targets
from ...host import cache, git, proc
from ...host.proc import Failure, say
from ...series import evidence
from ...series.apply import Applied
from ...series.quiltfile import Patch

TARGETS = ("x86_64", "arcv2", "xtensa")
SUITES = tuple(path for path in evidence.TEST_CODE if path.endswith("/"))
# The target whose configuration has KUnit. To turn that on for another would
# change its objects, with or without the series: task_struct gains a member.
WITH_KUNIT = "x86_64"


def compiled(applied: Applied, name: str, tree: str,
             tests: bool = False) -> dict[str, tuple[str, int]]:
    """The checksum and text size of each touched object that a tree has."""
    target = targets.named(name)
    with_core = dataclasses.replace(target, whole=targets.SUITES,
                                    folders=(*target.folders, "kernel/"))
    if not (files := objects.touched(with_core, applied.base, applied.tip)):
        raise Failure(f"the series touches no C file of {name}")
    switch = f"PERF_KUNIT_TESTS={'y' if tests else 'n'}"
    target = dataclasses.replace(target, options=(*target.options, switch))

    def compile_() -> str:
        with source.checked_out(tree, source.OBJECTS) as linux:
            say(f"== Compiling the production objects for {name}")
            target.configure(linux, applied.tip)
            target.make(linux, "prepare")
            goals = objects.object_names(linux, files)
            objects.remake(target, linux, goals, "CCACHE_DISABLE=1")
            table = proc.run(f"{target.prefix}size", "--format=berkeley",
                             *goals, cwd=target.out).text.splitlines()[1:]
            return json.dumps({
                goal: (cache.file_sha256(target.out / goal),
                       int(row.split()[0]))
                for goal, row in zip(goals, table, strict=True)})

    return dict(json.loads(cache.remember(
        compile_, applied.base, git.store().content(tree, source.KERNEL_CODE),
        git.read(applied.tip, target.start), *files, *target.inputs(),
        cache.code(__name__))))


def sizes(applied: Applied, name: str) -> str:
    stock, patched = (compiled(applied, name, commit)
                      for commit in (applied.base, applied.tip))
    rows = {path: (stock[path][1] if path in stock else 0, size)
            for path, (_, size) in patched.items()}
    before, after = map(sum, zip(*rows.values()))
    print(f"\n{f'Text for {name}, bytes':<38}{'stock':>8}{'patched':>9}"
          f"{'change':>8}")
    for path, (old, new) in rows.items():
        print(f"  {path:<36}{old:8}{new:9}{new - old:+8}")
    return f"{len(rows)} objects, {after - before:+} bytes on {before}"


def _is_test(applied: Applied, patch: Patch) -> bool:
    """One that adds a file to the suites is, whatever else it changes."""
    if not any(path.startswith(SUITES) for path in patch.paths):
        return False
    commit = applied.commit(patch)
    return (all(path.startswith(evidence.TEST_CODE + evidence.PROSE)
                for path in patch.paths)
            or any(path.startswith(SUITES) for path
                   in git.store().changed(f"{commit}^", commit, "A")))


def without_tests(applied: Applied) -> str:
    """The base with the other patches, less their changes to the suites."""
    kept = [applied.commit(patch) for patch in applied.patches
            if not _is_test(applied, patch)]
    if kept == applied.commits:
        raise Failure("the series has no test patch to leave out")
    diff = git.store().run(
        "diff-tree", "--stdin", "-p", "--binary", "--", *source.KERNEL_CODE,
        feed="".join(f"{commit}\n" for commit in kept).encode()).stdout
    with cache.scratch("untested") as work:
        repo = git.store().using(GIT_INDEX_FILE=work / "index")
        repo("read-tree", applied.base)
        done = repo.run("apply", "--cached", feed=diff, check=False,
                        *(f"--exclude={folder}*" for folder in SUITES))
        if done.status:
            raise Failure("the series does not apply without its test "
                          f"patches:\n{done.output}")
        return repo("write-tree")


def identical(applied: Applied, name: str) -> str:
    plain = compiled(applied, name, without_tests(applied))
    states = ("off", "on") if name == WITH_KUNIT else ("off",)
    for state in states:
        whole = compiled(applied, name, applied.tip, state == "on")
        if changed := [path for path in plain | whole
                       if plain.get(path) != whole.get(path)]:
            raise Failure(f"the test patches, with the tests {state}, change "
                          + ", ".join(changed))
    return (f"{len(plain)} objects are the same without the test patches, and "
            f"with them and the tests {' or '.join(states)}")
