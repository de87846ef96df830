//! Bytecode with the shipped dialects: a file that must always open, damaged files, and the exchange with MLIR.

use std::io::Write;
use std::process::{Command, Stdio};

use odessa::tools::{Exit, Streams, run_opt};

const PINNED: &[u8] = include_bytes!("../bytecode/pinned.mlirbc");
const PINNED_TEXT: &str = include_str!("../bytecode/pinned.mlir");
const FULL: &[&str] = &["--mlir-print-op-generic", "--mlir-print-debuginfo"];
const EMIT: &[&str] = &["--emit-bytecode"];

/// The output, or the errors.
fn try_opt(flags: &[&str], mut input: &[u8]) -> Result<Vec<u8>, String> {
    let mut output = Vec::new();
    let mut errors = Vec::new();
    let streams = Streams { input: &mut input, output: &mut output, errors: &mut errors };
    match run_opt(flags.iter().chain(&["--allow-unregistered-dialect"]), streams) {
        Exit::Success => Ok(output),
        _ => Err(String::from_utf8(errors).unwrap()),
    }
}

#[track_caller]
fn opt(flags: &[&str], input: &[u8]) -> Vec<u8> {
    try_opt(flags, input).unwrap_or_else(|errors| panic!("{errors}"))
}

#[track_caller]
fn mlir_opt(flags: &[&str], input: &[u8]) -> Vec<u8> {
    let mut command = Command::new("mlir-opt-22");
    command.args(flags).arg("--allow-unregistered-dialect").stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    let done = child.wait_with_output().unwrap();
    assert!(done.status.success());
    done.stdout
}

#[track_caller]
fn assert_same_text(found: &[u8], expected: &[u8]) {
    let [found, expected] = [found, expected].map(String::from_utf8_lossy);
    for (found, expected) in found.lines().zip(expected.lines()) {
        assert_eq!(found, expected);
    }
    assert_eq!(found.trim_end().len(), expected.trim_end().len());
}

/// The pinned text, and the parts of each dialect's `ops.mlir`, which hold all its ops.
fn samples() -> Vec<String> {
    let folders = std::fs::read_dir("tests/mlir").unwrap().map(|folder| folder.unwrap().path());
    let files = folders.filter_map(|folder| std::fs::read_to_string(folder.join("ops.mlir")).ok());
    let mut samples = vec![PINNED_TEXT.to_owned()];
    for file in files {
        samples.extend(file.split("\n// -----").map(String::from));
    }
    assert!(samples.len() > 12);
    samples
}

#[test]
fn the_pinned_file_opens() {
    assert_same_text(&opt(FULL, PINNED), &opt(FULL, PINNED_TEXT.as_bytes()));
}

#[test]
fn every_op_comes_back_whole() {
    for sample in samples() {
        let bytes = opt(EMIT, sample.as_bytes());
        assert_same_text(&opt(FULL, &bytes), &opt(FULL, sample.as_bytes()));
        assert!(opt(EMIT, &bytes) == bytes, "a second round changes the bytes of\n{sample}");
    }
}

#[test]
fn a_plain_property_and_its_discardable_namesake_both_stay() {
    let text =
        b"llvm.func @f(%x: i8) { %0 = llvm.add %x, %x overflow<nsw> {overflowFlags = 7} : i8  llvm.return }";
    let printed = opt(&[], &opt(EMIT, text));
    assert!(String::from_utf8_lossy(&printed).contains("overflow<nsw> {overflowFlags = 7 : i64}"));
}

#[test]
fn debug_information_is_as_large_as_its_graph_and_not_as_its_paths() {
    let mut text = String::from("#t0 = #llvm.di_basic_type<tag = DW_TAG_base_type, name = \"int\">\n");
    for level in 1..60 {
        let inner = level - 1;
        text += &format!("#t{level} = #llvm.di_subroutine_type<types = #t{inner}, #t{inner}>\n");
    }
    text += "module attributes {t.type = #t59} {}";
    assert_same_text(&opt(&[], &opt(EMIT, text.as_bytes())), &opt(&[], text.as_bytes()));
}

#[test]
fn a_file_that_is_cut_short_gets_an_error_that_says_where() {
    for length in 4..PINNED.len() {
        let errors = try_opt(&[], &PINNED[..length]).unwrap_err();
        assert!(errors.starts_with("<stdin>:0:0: error: at byte "), "{errors}");
    }
}

#[test]
fn a_file_with_flipped_bits_is_refused_or_holds_valid_ir() {
    let seeds = std::env::var("ODESSA_SEEDS").map_or(3000, |count| count.parse().unwrap());
    let mut refused = 0;
    for seed in 0..seeds {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut bytes = PINNED.to_vec();
        for _ in 0..random.usize(1..=3) {
            bytes[random.usize(4..PINNED.len())] ^=
                if random.bool() { 1 << random.u8(..8) } else { random.u8(1..) };
        }
        match try_opt(EMIT, &bytes) {
            Ok(again) => assert_same_text(&opt(FULL, &again), &opt(FULL, &bytes)),
            Err(errors) => {
                assert!(errors.contains(": error: "), "seed {seed}: {errors}");
                refused += 1;
            }
        }
    }
    assert!(refused > seeds / 2 && refused < seeds, "{refused} of {seeds} are refused");
}

/// MLIR loses some things in its own bytecode, so what it makes of that is the measure.
#[test]
#[ignore = "needs mlir-opt-22"]
fn with_mlir_each_side_reads_what_the_other_writes() {
    for sample in samples() {
        let theirs = mlir_opt(EMIT, sample.as_bytes());
        assert_same_text(&mlir_opt(FULL, &opt(EMIT, &theirs)), &mlir_opt(FULL, &theirs));
    }
}

#[test]
#[ignore = "needs mlir-opt-22"]
fn with_mlir_every_version_is_read() {
    for (index, sample) in samples().into_iter().enumerate() {
        // The pinned text is tried in every version, and the others take turns.
        for version in (0..=6).filter(|version| index == 0 || index % 7 == *version) {
            let version = format!("--emit-bytecode-version={version}");
            let theirs = mlir_opt(&["--emit-bytecode", &version], sample.as_bytes());
            assert_same_text(&mlir_opt(FULL, &opt(FULL, &theirs)), &mlir_opt(FULL, &theirs));
        }
    }
}
