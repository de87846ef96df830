//! What clang makes of `ordinary.c`, at each level, prints what clang's own executable does.

use super::ways::{pipe, scratch_path};

const SOURCE: &str = include_str!("ordinary.c");
const TOOL: &str = env!("CARGO_BIN_EXE_odessa-opt");

#[test]
#[ignore = "needs clang-22 and mlir-translate-22"]
fn with_mlir_ordinary_c_runs_by_every_back_end() {
    let [executable, object] = ["executable", "object.o"].map(scratch_path);
    let link_and_run = |language: &str, input: &str| {
        pipe("clang-22", &["-w", "-x", language, "-", "-lm", "-o", &executable], input);
        pipe(&executable, &[], "")
    };
    let expected = link_and_run("c", SOURCE);
    assert!(expected.ends_with("destructor\n"), "{expected}");
    for level in ["-O0", "-O1 -g", "-O2", "-Os", "-O3 -fno-math-errno -mavx2", "-O3 -mavx512f -mavx512vl"] {
        let flags = format!("{level} -w -S -emit-llvm -x c - -o -");
        let text = pipe("clang-22", &Vec::from_iter(flags.split(' ')), SOURCE);
        let module = pipe("mlir-translate-22", &["--import-llvm"], &text);
        assert_eq!(pipe(TOOL, &["--run"], &module), expected, "{level}");

        let passes = ["--inline", "--mem2reg", "--sccp", "--canonicalize", "--cse", "--symbol-dce", "--run"];
        assert_eq!(pipe(TOOL, &passes, &module), expected, "{level}, after the passes");

        pipe(TOOL, &["--emit-object", "-o", &object], &module);
        pipe("cc", &[&object, "-lm", "-o", &executable], "");
        assert_eq!(pipe(&executable, &[], ""), expected, "{level}, as an object file");

        // This processor may lack the extensions, which only clang's code would use.
        if !level.contains("avx") {
            assert_eq!(
                link_and_run("ir", &pipe(TOOL, &["--emit-llvm"], &module)),
                expected,
                "{level}, exported"
            );
        }
    }
}
