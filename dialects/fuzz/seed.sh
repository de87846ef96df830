#!/bin/sh
# Fills corpus/text with the parts of the project's .mlir files, without their comments.
cd "$(dirname "$0")" && mkdir -p corpus/text &&
find ../tests ../../core/tests -name '*.mlir' | sort | xargs awk '
    FNR == 1 || /^\/\/ -----/ { close(file); file = "corpus/text/seed-" ++count }
    !/^ *\/\// { print > file }'
