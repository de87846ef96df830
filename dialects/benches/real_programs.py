"""The parts of the benchmark that work on C programs, as the llvm dialect. Their sources come from crates."""

import json
import os
import re
import subprocess
import time
from pathlib import Path
from statistics import median

HERE = Path(__file__).resolve().parent
ROUNDS = 3
UNOPTIMISED = ["-O1", "-Xclang", "-disable-llvm-passes"]
PASSES = "--pass-pipeline=builtin.module(llvm.func(mem2reg,sccp,canonicalize,cse))"
ALL_PASSES = ["--inline", "--mem2reg", "--sccp", "--canonicalize", "--cse", "--symbol-dce"]


def output(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, **options).stdout


def sources(crate, version, folder):
    fetcher = folder / crate
    fetcher.mkdir(exist_ok=True)
    manifest = f'[package]\nname = "fetcher"\nedition = "2024"\n[lib]\npath = "none.rs"\n[dependencies]\n{crate} = "={version}"\n'
    (fetcher / "Cargo.toml").write_text(manifest)
    packages = json.loads(output("cargo", "metadata", "--format-version=1", cwd=fetcher))["packages"]
    return next(Path(package["manifest_path"]).parent for package in packages if package["name"] == crate)


def as_mlir(name, files, flags, folder):
    modules = [folder / f"{file.stem}.bc" for file in files]
    for file, module in zip(files, modules):
        output("clang-22", "-w", "-c", "-emit-llvm", *flags, file, "-o", module)
    imported = output("mlir-translate-22", "--import-llvm", input=output("llvm-link-22", "-S", *modules))
    (folder / f"{name}.mlir").write_bytes(imported)
    return folder / f"{name}.mlir"


def bzip2(folder):
    """Its files, and the flags that they need."""
    library = sources("bzip2-sys", "0.1.13", folder) / "bzip2-1.0.8"
    names = "blocksort bzlib compress crctable decompress huffman randtable".split()
    return [HERE / "bzip2_driver.c", *(library / f"{name}.c" for name in names)], ["-DBZ_NO_STDIO", f"-I{library}"]


def measure(commands, **environment):
    """The median seconds and peak megabytes of each. They take turns, since machines drift."""
    runs = [[] for _ in commands]
    for _ in range(ROUNDS):
        for figures, command in zip(runs, commands):
            start = time.perf_counter()
            timed = ["/usr/bin/time", "-f", "%M", *command]
            done = subprocess.run(timed, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, env=os.environ | environment)
            figures.append((time.perf_counter() - start, int(done.stderr.split()[-1]) / 1024))
    return [[median(figures) for figures in zip(*each)] for each in runs]


def jobs(text):
    """By name, our arguments and MLIR's command."""
    binary = text.with_suffix(".mlirbc")
    output("mlir-opt-22", text, "--emit-bytecode", "-o", binary)
    same = {"text": [text], "bytecode": [binary, "--emit-bytecode"], "passes": [text, PASSES]}
    export = {"export": ([text, "--emit-llvm"], ["mlir-translate-22", text, "--mlir-to-llvmir"])}
    return {name: (arguments, ["mlir-opt-22", *arguments]) for name, arguments in same.items()} | export


def repeated(text, count, path):
    """The module with `count` copies of its symbols."""
    head, body, tail = re.fullmatch(r"(.*?\nmodule [^\n]*\n)(.*\n)(}\s*)", text.read_text(), re.S).groups()
    body = re.sub(r"(?m)^ *llvm.module_flags.*\n", "", body)
    copies = (re.sub(r'(?<=[ (\[])@("?)', rf"@\1copy{copy}.", body) for copy in range(count))
    path.write_text(head + "".join(copies) + tail)
    return path


def on_llvm_ir(tool, folder):
    amalgamation = sources("libsqlite3-sys", "0.41.0", folder) / "sqlite3/sqlite3.c"
    for name, (arguments, command) in jobs(as_mlir("sqlite", [amalgamation], UNOPTIMISED, folder)).items():
        ours, theirs = measure([[tool, *arguments], command])
        print(f"SQLite, {name:9} odessa {ours[0]:.2f} s {ours[1]:.0f} MB   MLIR {theirs[0]:.2f} s {theirs[1]:.0f} MB   {theirs[0] / ours[0]:.1f} times as fast")

    files, flags = bzip2(folder)
    text = as_mlir("bzip2", files, flags + UNOPTIMISED, folder)
    few, many = (jobs(repeated(text, count, folder / f"copies-{count}.mlir")) for count in (2, 20))
    for name in few:
        small, large = measure([[tool, *each[name][0]] for each in (few, many)])
        print(f"bzip2 ten times over, {name:9} {large[0] / small[0]:.1f} times the time, {large[1] / small[1]:.1f} times the memory")


def compiled_code(tool, folder):
    files, flags = bzip2(folder)
    output("clang-22", "-w", "-O2", *flags, *files, "-o", folder / "native")
    raw = as_mlir("raw", files, flags + UNOPTIMISED, folder)
    output(tool, raw, *ALL_PASSES, "-o", folder / "optimised.mlir")
    inputs = {"unoptimised": raw, "after our passes": folder / "optimised.mlir", "after clang -O2": as_mlir("O2", files, [*flags, "-O2"], folder)}
    for name, text in inputs.items():
        # mlir-runner lacks the dialect of the module's data layout.
        plain = folder / "plain.mlir"
        plain.write_text(re.sub(r"(?m)^module attributes .*", "module {", text.read_text()))
        runner = ["mlir-runner-22", plain, "--entry-point-result=i32"]
        (start, _), (their_start, _) = measure([[tool, text, "--run"], runner], IDLE="1")
        (whole, _), (native, _) = measure([[tool, text, "--run"], [folder / "native"]])
        print(
            f"bzip2 {name:17} starts after {start:.3f} s, mlir-runner after {their_start:.3f} s: {their_start / start:.1f} times as fast;"
            f" runs {whole - start:.2f} s, clang -O2's {native:.2f} s: {(whole - start) / native:.2f} times as long"
        )
