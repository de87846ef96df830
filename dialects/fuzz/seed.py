#!/usr/bin/env python3
"""Fills corpus/text with the parts of the project's .mlir files, and with small near misses of them.

Given opt tools, as in `seed.py target/release/odessa-opt mlir-opt-22`, it also fills corpus/bytecode with what they write.
"""

import random
import re
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
sys.path.append(str(ROOT / "dialects/tests"))
from near_misses import near_miss


def parts(pattern):
    texts = [part for file in sorted(ROOT.glob(pattern)) for part in file.read_text().split("// -----")]
    return [re.sub(r"(?m)^ *//.*\n", "", text).strip() for text in texts]


rng, printed = random.Random(1), parts("dialects/tests/mlir/*/*.out")
seeds = parts("*/tests/mlir/**/*.mlir") + [near_miss(rng, printed) for _ in range(3000)]
(HERE / "corpus/text").mkdir(parents=True, exist_ok=True)
for index, seed in enumerate(seeds):
    (HERE / f"corpus/text/seed-{index}").write_text(seed)

(HERE / "corpus/bytecode").mkdir(exist_ok=True)
texts = parts("*/tests/bytecode/*.mlir") + parts("*/tests/mlir/**/*.mlir")
for tool in sys.argv[1:]:
    for index, text in enumerate(texts):
        # Only MLIR writes the older versions.
        version = index % 7 if "mlir-opt" in tool else 6
        command = [tool, "--allow-unregistered-dialect", "--emit-bytecode", f"--emit-bytecode-version={version}"]
        done = subprocess.run(command, input=text.encode(), capture_output=True)
        if done.returncode == 0:
            (HERE / f"corpus/bytecode/{Path(tool).name}-{index}").write_bytes(done.stdout)
