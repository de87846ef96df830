#!/usr/bin/env python3
"""Repeats the figures of docs/performance.md, on Linux. Arguments pick among the parts: mlir, growth, pliron."""

import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
OURS = HERE.parents[1] / "target/release/odessa-opt"
RUNS = 3
PASSES = [
    "canonicalize", "cse", "sccp", "symbol-dce", "loop-invariant-code-motion", "convert-scf-to-cf",
    "reconcile-unrealized-casts", "lower-omp-loops",
]


def function(name, lines, result="%x"):
    return f"func.func {name}(%x: index, %p: i1) -> index {{\n{''.join(lines)}  return {result} : index\n}}\n"


def chain(count):
    yield "  %0 = arith.muli %x, %x : index\n"
    yield from (f"  %{i} = arith.{'addi' if i % 2 else 'xori'} %{i - 1}, %{i // 2} : index\n" for i in range(1, count))


def every_op(form):
    """The dialects' round-trip cases, reprinted, but for those with a name, aliases or resources, which can't be repeated."""
    files = sorted((HERE.parent / "tests/mlir").glob("*/ops.mlir"))
    command = [OURS, "--allow-unregistered-dialect", "--split-input-file", *form]
    modules = [part for file in files for part in subprocess.check_output([*command, file], text=True).split("// -----\n")]
    text = "".join(module for module in modules if module.startswith(("module {", '"builtin.module"() ({')) and "{-#" not in module)
    return lambda n: text * (n // text.count("\n"))


def weights(n):
    values = ", ".join(f"{random.Random(i).random():.6e}" for i in range(4095))
    return "".join(f"memref.global @w{i} : memref<4096xf32> = dense<[{i}.5, {values}]>\n" for i in range(n // 500))


# Each gives a text of about `n` of its things.
SHAPES = {
    "functions": lambda n: "".join(function(f"@f{i}", chain(50), "%49") for i in range(n // 50)),
    "one block": lambda n: function("@f", chain(n), f"%{n - 1}"),
    "uses of a value": lambda n: function("@f", ('  "x.use"(%x) : (index) -> ()\n' for _ in range(n))),
    "symbols": lambda n: "".join(
        function(f"private @f{i}", [f"  %0 = call @f{i // 2}(%x, %p) : (index, i1) -> index\n"], "%0") for i in range(n)
    ),
    "chain of blocks": lambda n: function("@f", (f"  cf.cond_br %p, ^b{i}, ^b{n - 1}\n^b{i}:\n" for i in range(n))),
    "loops": lambda n: function("@f", (
        f'  scf.for %i = %x to %x step %x {{ %0 = arith.addi %x, %x : index  "x.use"(%0) : (index) -> () }}\n'
        f"  omp.canonical_loop %i : index in range(%x) {{ omp.terminator }}\n" for _ in range(n // 5)
    )),
}


def measure(command, text, folder):
    """The best seconds and peak megabytes of `command` on `text`."""
    (folder / "in.mlir").write_text(text)
    runs = []
    for _ in range(RUNS):
        timed = ["/usr/bin/time", "-f", "%M", *command, "--allow-unregistered-dialect", folder / "in.mlir", "-o", folder / "out.mlir"]
        start = time.perf_counter()
        done = subprocess.run(timed, check=True, capture_output=True, text=True)
        runs.append((time.perf_counter() - start, int(done.stderr.split()[-1]) / 1024))
    return [min(figures) for figures in zip(*runs)]


def beside_mlir(folder):
    generic = ["--mlir-print-op-generic"]
    workloads = [("start-up", lambda n: "", []), ("every op", every_op([]), []), ("every op, generic", every_op(generic), generic)]
    workloads += [(name, SHAPES[name], []) for name in ("functions", "one block", "chain of blocks")]
    workloads += [("constants", weights, []), ("functions, --cse", SHAPES["functions"], ["--cse"])]
    for name, make, flags in workloads:
        text = make(150_000)
        ours = measure([OURS, *flags], text, folder)
        printed = (folder / "out.mlir").read_bytes()
        theirs = min(measure(["mlir-opt-22", *flags, *threads], text, folder) for threads in ([], ["--mlir-disable-threading"]))
        assert printed == (folder / "out.mlir").read_bytes(), f"{name}: the two print different text"
        print(f"{name:20} odessa {ours[0]:6.3f} s {ours[1]:4.0f} MB   mlir-opt {theirs[0]:6.3f} s {theirs[1]:4.0f} MB   {theirs[0] / ours[0]:.1f} times as fast")


def growth(folder):
    print("time/memory at 200,000 against 20,000, less start-up; without a pass, then with", *PASSES)
    idle = measure([OURS], "", folder)
    for name, make in SHAPES.items():
        texts, ratios = [make(20_000), make(200_000)], []
        for flags in [[]] + [[f"--{each}"] for each in PASSES]:
            small, large = (measure([OURS, "--mlir-disable-threading", *flags], text, folder) for text in texts)
            ratios.append("/".join(f"{(more - base) / (less - base):4.1f}" for less, more, base in zip(small, large, idle)))
        print(f"{name:16}", *ratios, flush=True)


def beside_pliron(_):
    subprocess.run(["cargo", "run", "-q", "--release"], cwd=HERE / "pliron", check=True)


PARTS = {"mlir": beside_mlir, "growth": growth, "pliron": beside_pliron}
subprocess.run(["cargo", "build", "-q", "--release", "--bin", "odessa-opt"], cwd=HERE, check=True)
with tempfile.TemporaryDirectory() as scratch:
    for part in sys.argv[1:] or PARTS:
        PARTS[part](Path(scratch))
