//! Each dialect's `ops.mlir` prints as MLIR 22 does. `compare_with_mlir.py --record` writes the `.out` files.

use odessa::Context;
use odessa::tools::{Exit, Streams, run_opt};

const OP_COUNTS: [(&str, usize); 13] = [
    ("arith", 51),
    ("builtin", 2),
    ("cf", 4),
    ("dlti", 0),
    ("func", 5),
    ("index", 26),
    ("llvm", 211),
    ("math", 46),
    ("memref", 32),
    ("omp", 5),
    ("scf", 12),
    ("tensor", 21),
    ("ub", 2),
];

fn read(dialect: &str, suffix: &str) -> String {
    let text = std::fs::read_to_string(format!("tests/mlir/{dialect}/ops.{suffix}")).unwrap();
    text.replace("\r\n", "\n")
}

fn opt(flag: &str, input: &str) -> String {
    let mut output = Vec::new();
    let mut errors = Vec::new();
    let streams = Streams { input: &mut input.as_bytes(), output: &mut output, errors: &mut errors };
    let exit = run_opt(["--split-input-file", "--allow-unregistered-dialect", flag], streams);
    assert!(exit == Exit::Success && errors.is_empty(), "{}", String::from_utf8_lossy(&errors));
    String::from_utf8(output).unwrap()
}

#[test]
fn every_syntax_prints_as_mlir_does() {
    for (dialect, _) in OP_COUNTS {
        let [written, custom, generic] =
            ["mlir", "custom.out", "generic.out"].map(|suffix| read(dialect, suffix));
        // An op's own syntax may drop what changes nothing, such as `nontemporal = false`. Where it does, there is a
        // record of what MLIR reads back from it.
        let is_lossy = std::fs::exists(format!("tests/mlir/{dialect}/ops.reread.out")).unwrap();
        let reread = if is_lossy { read(dialect, "reread.out") } else { generic.clone() };
        for (input, as_generic) in [(&written, &generic), (&custom, &reread), (&generic, &generic)] {
            assert_same_text(&opt("-", input), &custom, dialect);
            assert_same_text(&opt("--mlir-print-op-generic", input), as_generic, dialect);
        }
    }
}

#[test]
fn every_op_reads_alike_when_its_line_recurs() {
    for (dialect, _) in OP_COUNTS {
        for suffix in ["custom.out", "generic.out"] {
            for part in read(dialect, suffix).split("// -----") {
                let ops_and_aliases = part.split("{-#").next().unwrap();
                let ops = ops_and_aliases.split_inclusive('\n').filter(|line| !line.starts_with(['#', '!']));
                let again = format!("module {{\n{}}}\n", ops.collect::<String>());
                // Only in a long text are lines copied, and none that ends in a comment.
                let thrice = format!("{ops_and_aliases}{again}{again}//{}", " ".repeat(1 << 17));
                let commented = thrice.replace('\n', " //\n");
                let [repeated, parsed] =
                    [thrice, commented].map(|text| opt("--mlir-print-op-generic", &text));
                assert_same_text(&repeated, &parsed, dialect);
            }
        }
    }
}

/// Shows the first line that differs, rather than two whole files.
#[track_caller]
fn assert_same_text(printed: &str, expected: &str, dialect: &str) {
    for (printed, expected) in printed.lines().zip(expected.lines()) {
        assert_eq!(printed, expected, "{dialect}");
    }
    assert_eq!(printed.len(), expected.len(), "{dialect}");
}

#[test]
fn every_op_has_a_round_trip() {
    let cx = Context::new();
    for (dialect, count) in OP_COUNTS {
        let ops = cx.dialect(dialect).unwrap().ops();
        assert_eq!(ops.len(), count, "{dialect}");
        // An op that only fits within another dialect's is tested there.
        let generic = read(dialect, "generic.out") + &read("scf", "generic.out");
        for op in ops {
            assert!(generic.contains(&format!("\"{}\"(", op.full_name())), "{} is missing", op.full_name());
        }
    }
}
