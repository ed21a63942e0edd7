# SPDX-License-Identifier: GPL-2.0
"""Build each patch of a posting by itself, with only its prerequisites.

A kernel is not linked for each patch. The objects are compiled, and none may
use a symbol that only another part of the series defines.
"""

import json
from pathlib import Path

from ..build import objects, perf_binary, source, targets
from ..build.targets import Target
from ..host import cache, git, proc
from ..host.proc import Failure, say
from ..series import postings
from ..series.apply import Applied
from ..series.postings import Posting
from ..series.quiltfile import Patch

PROSE = (".rst", ".txt", ".yaml", ".py", ".sh")
DEVICE_TREES = (".dts", ".dtsi")
# No production file includes a header of these.
TESTS = (*targets.SUITES, "include/kunit/")


def _concerns(target: Target, patch: Patch) -> list[str]:
    return sorted(path for path in patch.paths
                  if path.startswith(target.folders + target.headers)
                  and not path.endswith(PROSE))


def _concerns_perf(patch: Patch) -> bool:
    return any(path.startswith(perf_binary.SOURCES)
               and not path.endswith(PROSE) for path in patch.paths)


def _symbols(target: Target, linux: Path,
             files: list[str]) -> tuple[set[str], set[str]]:
    """What the objects define, and what they leave to the rest."""
    built = objects.object_names(linux, files) + [
        f"{folder}built-in.a" for folder in objects.folders(target, linux)]
    listing = proc.run(f"{target.prefix}nm", "-gP", *built, cwd=target.out)
    rows = [line.split() for line in listing.text.splitlines()]
    defined = {row[0] for row in rows if len(row) > 2}
    return defined, {row[0] for row in rows if row[1:] == ["U"]} - defined


def _step(target: Target, linux: Path, changed: list[str],
          files: list[str]) -> str:
    """Compile what a patch changes; return what is printed."""
    shared = any(path.endswith(".h") and not path.startswith(TESTS)
                 for path in changed)
    checked = [file for file in files if shared or file in changed]
    output = objects.with_sparse(target, linux, checked)
    others = [file for file in files if file not in checked]
    if goals := (objects.object_names(linux, others)
                 + objects.folders(target, linux)):
        output += target.make(linux, *goals)
    if any(path.endswith(DEVICE_TREES) for path in changed):
        output += target.make(linux, "CONFIG_OF_ALL_DTBS=y", "dtbs")
    return output


def _defined_by_series(target: Target, applied: Applied,
                       files: list[str]) -> set[str]:
    def build() -> str:
        with source.checked_out(applied.tip, source.OBJECTS) as linux:
            target.configure(linux, applied.tip)
            _step(target, linux, [], files)
            return " ".join(_symbols(target, linux, files)[0])

    state = git.store().content(applied.tip, target.folders + target.headers)
    return set(cache.remember(build, applied.base, state, cache.code(__name__),
                              *objects.inputs(target)).split())


def _walk(target: Target, tip: str, stack: Applied, patches: list[Patch],
          files: list[str]) -> str:
    """As JSON, each patch's warnings and the symbols that it leaves."""
    found = []
    with source.checked_out(f"{stack.commit(patches[0])}^",
                            source.OBJECTS) as linux:
        target.configure(linux, tip)
        target.make(linux, "prepare")
        for patch in patches:
            say(f"== Building {patch.name} for {target.name}")
            source.switch(stack.commit(patch), source.OBJECTS)
            try:
                target.configure(linux, tip)
                output = _step(target, linux, _concerns(target, patch), files)
            except Failure as failure:
                raise Failure(f"{patch.name} does not build for "
                              f"{target.name}:\n{failure}") from None
            found.append((list(objects.diagnostics(output)),
                          list(_symbols(target, linux, files)[1])))
    return json.dumps(found)


def _check(target: Target, applied: Applied, stack: Applied,
           patches: list[Patch]) -> None:
    files = objects.touched(target, applied.base, applied.tip)
    states = [git.store().content(state, target.folders + target.headers)
              for state in (f"{stack.commit(patches[0])}^",
                            *map(stack.commit, patches))]
    found = json.loads(cache.remember(
        lambda: _walk(target, applied.tip, stack, patches, files), *states,
        applied.base, *files, git.read(applied.tip, target.start),
        *objects.inputs(target), cache.code(__name__)))
    ours = _defined_by_series(target, applied, files)
    for patch, (warnings, symbols) in zip(patches, found, strict=True):
        if warnings and (new := set(warnings) - set(
                objects.of_the_base(target, applied.base, applied.tip))):
            raise Failure(f"{patch.name} has new warnings for "
                          f"{target.name}:\n" + "\n".join(sorted(new)))
        if early := sorted(ours.intersection(symbols)):
            raise Failure(f"{patch.name} would not link for {target.name}: it "
                          f"uses {', '.join(early)}, which a later patch, or "
                          "a queue that it does not name, defines")


def check(applied: Applied, posting: Posting) -> str:
    stack = postings.alone(applied.base, posting)
    built = []
    for target in map(targets.named, targets.EACH_PATCH):
        if patches := [patch for patch in posting.patches
                       if _concerns(target, patch)]:
            _check(target, applied, stack, patches)
            built.append(f"{len(patches)} for {target.name}")
    if tools := [patch for patch in posting.patches if _concerns_perf(patch)]:
        for patch in tools:
            try:
                perf_binary.build(stack.commit(patch))
            except Failure as failure:
                raise Failure(f"with {patch.name}, {failure}") from None
        built.append(f"{len(tools)} for perf")
    needs = " ".join(need.name for need in posting.needs) or "the base"
    return f"{len(posting.patches)} patches apply on {needs}; built one by " \
           f"one: {', '.join(built) or 'none has code'}"
