#!/usr/bin/env python3
"""Compares odessa-opt with mlir-opt on near misses: valid IR with one or two small changes.

  compare_with_mlir.py target/debug/odessa-opt --count 20000 --seed 1
  compare_with_mlir.py --record     writes mlir-opt's text for each ops.mlir beside it

The two must give the same verdict, the first error on the same line, and for valid IR the same text.
The report has the shortest case of each kind of disagreement.
"""

import argparse
import bisect
import collections
import random
import re
import subprocess
from pathlib import Path

from near_misses import near_miss

OPS_FILES = sorted(Path(__file__).parent.glob("mlir/*/ops.mlir"))
MARKER = "// -----\n"
GENERIC = "--mlir-print-op-generic"
ERROR = re.compile(r"^(?:within split at <stdin>:(\d+) offset |<stdin>):(\d+):\d+: error: (.*)", re.M)
BATCH = 100

Answer = collections.namedtuple("Answer", "verdict line text")


def run(tool, text, *flags):
    command = [tool, "--allow-unregistered-dialect", "--split-input-file", *flags]
    return subprocess.run(command, input=text, capture_output=True, encoding="utf-8", errors="replace", timeout=60)


def answers(tool, cases, *flags):
    """One run for all cases, which is halved if it crashes."""
    done = run(tool, MARKER.join(cases), *flags)
    outputs = done.stdout.split(MARKER)
    if done.returncode not in (0, 1) or len(outputs) != len(cases):
        if len(cases) == 1:
            return [Answer("crashes", None, done.stderr[:300])]
        half = len(cases) // 2
        return answers(tool, cases[:half], *flags) + answers(tool, cases[half:], *flags)
    starts = [1]
    for case in cases:
        starts.append(starts[-1] + case.count("\n") + 1)
    errors = {}
    for offset, line, message in ERROR.findall(done.stderr):
        line = int(line) + int(offset or 1) - 1
        index = bisect.bisect(starts, line) - 1
        errors.setdefault(index, Answer("rejects", line - starts[index] + 1, message))
    unplaced = Answer("rejects", None, "")
    return [Answer("accepts", None, text) if text else errors.get(at, unplaced) for at, text in enumerate(outputs)]


def disagreement(theirs, ours):
    """The kind of a disagreement and what each tool said, or None."""
    if ours.verdict != "crashes" and theirs.verdict == "crashes":
        return None
    if theirs.verdict == ours.verdict == "accepts":
        lines = zip(theirs.text.split("\n"), ours.text.split("\n"))
        differing = [pair for pair in lines if pair[0] != pair[1]]
        if not differing:
            return None
        op = re.search(r"[a-z]+\.[a-z_.]+", differing[0][1])
        return f"other text: {op and op[0]}", *differing[0]
    if theirs.verdict == ours.verdict == "rejects" and theirs.line in (None, ours.line):
        return None
    reason = theirs.text if theirs.verdict == "rejects" else ours.text
    reason = re.sub(r"'[^']*'|\w+<.*|-?\d+", "_", reason)[:60]
    kind = "other line" if theirs.verdict == ours.verdict else f"MLIR {theirs.verdict}, Odessa {ours.verdict}"
    said = [f"{each.line}: {each.text}" if each.verdict != "accepts" else "accepts" for each in (theirs, ours)]
    return f"{kind}: {reason}", *said


def seeds(mlir_opt, files):
    """Each valid part of the files, in both syntaxes, with aliases written out."""
    parts = [part for file in files for part in file.read_text().split(MARKER)]
    printed = [answers(mlir_opt, parts, "--mlir-print-local-scope", *flags) for flags in ([], [GENERIC])]
    return [each.text.strip() for syntax in printed for each in syntax if each.verdict == "accepts"]


def compare(args):
    rng, valid, cases = random.Random(args.seed), seeds(args.mlir_opt, args.files), {}
    while len(cases) < args.count:
        cases[near_miss(rng, valid)] = None
    cases, verdicts, kinds = list(cases), collections.Counter(), collections.defaultdict(list)
    for start in range(0, len(cases), BATCH):
        batch = cases[start : start + BATCH]
        for case, theirs, ours in zip(batch, answers(args.mlir_opt, batch), answers(args.tool, batch)):
            verdicts[theirs.verdict] += 1
            if found := disagreement(theirs, ours):
                kinds[found[0]].append((len(case), case, *found[1:]))
    for kind, found in sorted(kinds.items(), key=lambda item: -len(item[1])):
        _, case, theirs, ours = min(found)
        print(f"== {len(found)} of {kind}\n{case}MLIR:   {theirs}\nOdessa: {ours}\n")
    totals = collections.Counter(kind.split(":")[0] for kind, found in kinds.items() for _ in found)
    print(f"{len(cases)} near misses; MLIR {dict(verdicts)}; {totals.total()} disagree: {dict(totals)}")


def record(mlir_opt):
    for file in OPS_FILES:
        custom = printed(mlir_opt, file, file.read_text())
        generic = printed(mlir_opt, file, file.read_text(), GENERIC)
        file.with_suffix(".custom.out").write_text(custom)
        file.with_suffix(".generic.out").write_text(generic)
        # Only where an op's own syntax drops something does its text read back as other IR.
        reread = printed(mlir_opt, file, custom, GENERIC)
        file.with_suffix(".reread.out").unlink(missing_ok=True)
        if reread != generic:
            file.with_suffix(".reread.out").write_text(reread)


def printed(mlir_opt, file, text, *flags):
    done = run(mlir_opt, text, *flags)
    if done.returncode:
        raise SystemExit(f"{file}\n{done.stderr}")
    return done.stdout


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("tool", nargs="?", default="target/debug/odessa-opt")
    parser.add_argument("--mlir-opt", default="mlir-opt-22")
    parser.add_argument("--count", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--files", type=Path, nargs="+", default=OPS_FILES, help="the valid IR to start from")
    parser.add_argument("--record", action="store_true")
    args = parser.parse_args()
    record(args.mlir_opt) if args.record else compare(args)
