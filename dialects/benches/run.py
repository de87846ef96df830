#!/usr/bin/env python3
"""Repeats the figures of docs/performance.md, on Linux. Arguments pick among the parts: mlir, llvm, compiled, growth, pliron."""

import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import real_programs

HERE = Path(__file__).resolve().parent
OURS = HERE.parents[1] / "target/release/odessa-opt"
ROUNDS = 3
PASSES = [
    "canonicalize", "cse", "sccp", "symbol-dce", "loop-invariant-code-motion", "convert-scf-to-cf",
    "reconcile-unrealized-casts", "lower-omp-loops", "inline", "mem2reg", "canonicalize=region-simplify=aggressive",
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


def chain_of_calls(n):
    """Each function has one caller, so all end up in the last."""
    yield function("private @f0", [])
    for i in range(1, n):
        lines = [f"  %0 = call @f{i - 1}(%x, %p) : (index, i1) -> index\n", "  %1 = arith.muli %0, %x : index\n"]
        yield function(f"{'private ' * (i < n - 1)}@f{i}", lines, "%1")


def slots(n):
    """Each slot is written on one side of its own diamond, and all are read at the end."""
    slot = "memref<index>"
    for i in range(n):
        yield f"  %s{i} = memref.alloca() : {slot}\n  memref.store %x, %s{i}[] : {slot}\n"
    for i in range(n):
        yield f"  cf.cond_br %p, ^a{i}, ^b{i}\n^a{i}:\n  %m{i} = arith.muli %x, %x : index\n"
        yield f"  memref.store %m{i}, %s{i}[] : {slot}\n  cf.br ^b{i}\n^b{i}:\n"
    for i in range(n):
        yield f'  %v{i} = memref.load %s{i}[] : {slot}\n  "x.use"(%v{i}) : (index) -> ()\n'


def wide_join(n):
    """A switch whose equal cases each write one slot, and meet in one block."""
    yield "  %s = memref.alloca() : memref<index>\n  %k = arith.index_cast %x : index to i32\n"
    yield f"  cf.switch %k : i32, [default: ^end{''.join(f', {i}: ^c{i}' for i in range(n))}]\n"
    for i in range(n):
        yield f"^c{i}:\n  %c{i} = arith.constant {i} : index\n  memref.store %c{i}, %s[] : memref<index>\n  cf.br ^end\n"
    yield "^end:\n  %r = memref.load %s[] : memref<index>\n"


def calls_in_one_block(n):
    yield function("private @g", ["  cf.cond_br %p, ^a, ^b\n^a:\n  return %x : index\n^b:\n"])
    calls = (f"  %{i} = call @g({f'%{i - 1}' if i else '%x'}, %p) : (index, i1) -> index\n" for i in range(n))
    yield function("@f", calls, f"%{n - 1}")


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
    "chain of calls": lambda n: "".join(chain_of_calls(n // 4)),
    "calls in a block": lambda n: "".join(calls_in_one_block(n // 4)),
    "slots": lambda n: function("@f", slots(n // 8)),
    "wide join": lambda n: function("@f", wide_join(n // 4), "%r"),
}


def measure(jobs, folder):
    """The median seconds and peak megabytes of each command on its text. They take turns, since machines drift."""
    runs = [[] for _ in jobs]
    for at, (_, text) in enumerate(jobs):
        (folder / f"in{at}.mlir").write_text(text)
    for _ in range(ROUNDS):
        for at, (command, _) in enumerate(jobs):
            files = [folder / f"in{at}.mlir", "-o", folder / f"out{at}.mlir"]
            timed = ["/usr/bin/time", "-f", "%M", *command, "--allow-unregistered-dialect", *files]
            start = time.perf_counter()
            done = subprocess.run(timed, check=True, capture_output=True, text=True)
            runs[at].append((time.perf_counter() - start, int(done.stderr.split()[-1]) / 1024))
    return [[median(figures) for figures in zip(*each)] for each in runs]


def start_up(folder):
    """It is timed without `time`, which would take as long as the tool."""
    empty = folder / "empty.mlir"
    empty.write_text("")

    def milliseconds(tool):
        start = time.perf_counter()
        subprocess.run([tool, empty], check=True, stdout=subprocess.DEVNULL)
        return (time.perf_counter() - start) * 1000

    ours, theirs = map(median, zip(*((milliseconds(OURS), milliseconds("mlir-opt-22")) for _ in range(51))))
    print(f"{'start-up':20} odessa {ours:6.1f} ms          mlir-opt {theirs:6.1f} ms          {theirs / ours:.1f} times as fast")


def beside_mlir(folder):
    generic = ["--mlir-print-op-generic"]
    start_up(folder)
    workloads = [("every op", every_op([]), []), ("every op, generic", every_op(generic), generic)]
    workloads += [(name, SHAPES[name], []) for name in ("functions", "one block", "chain of blocks")]
    workloads += [("constants", weights, []), ("functions, --cse", SHAPES["functions"], ["--cse"])]
    for name, make, flags in workloads:
        text = make(150_000)
        tools = [[OURS], ["mlir-opt-22"], ["mlir-opt-22", "--mlir-disable-threading"]]
        ours, *modes = measure([([*tool, *flags], text) for tool in tools], folder)
        theirs = min(modes)
        assert (folder / "out0.mlir").read_bytes() == (folder / "out1.mlir").read_bytes(), f"{name}: the two print different text"
        print(f"{name:20} odessa {ours[0]:6.3f} s {ours[1]:4.0f} MB   mlir-opt {theirs[0]:6.3f} s {theirs[1]:4.0f} MB   {theirs[0] / ours[0]:.1f} times as fast")


def growth(folder):
    print("time/memory at 200,000 against 20,000, less start-up; without a pass, then with", *PASSES)
    for name, make in SHAPES.items():
        texts, ratios = ["", make(20_000), make(200_000)], []
        for flags in [[]] + [[f"--{each}"] for each in PASSES]:
            idle, small, large = measure([([OURS, "--mlir-disable-threading", *flags], text) for text in texts], folder)
            ratios.append("/".join(f"{(more - base) / (less - base):4.1f}" for less, more, base in zip(small, large, idle)))
        print(f"{name:16}", *ratios, flush=True)


def beside_pliron(_):
    subprocess.run(["cargo", "run", "-q", "--release"], cwd=HERE / "pliron", check=True)


PARTS = {
    "mlir": beside_mlir,
    "llvm": lambda folder: real_programs.on_llvm_ir(OURS, folder),
    "compiled": lambda folder: real_programs.compiled_code(OURS, folder),
    "growth": growth,
    "pliron": beside_pliron,
}
subprocess.run(["cargo", "build", "-q", "--release", "--features", "jit", "--bin", "odessa-opt"], cwd=HERE, check=True)
with tempfile.TemporaryDirectory() as scratch:
    for part in sys.argv[1:] or PARTS:
        PARTS[part](Path(scratch))
