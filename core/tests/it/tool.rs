//! The opt tool, run inside this process.

use std::io::{self, Write};
use std::path::PathBuf;

use odessa::tools::{Exit, Streams, check_mlir_file, run_opt, test_mlir_folder};

/// The status, the output and the errors of a run that allows unregistered dialects.
pub fn opt(args: &[&str], input: impl AsRef<[u8]>) -> (Exit, String, String) {
    let mut output = Vec::new();
    let mut errors = Vec::new();
    let streams = Streams { input: &mut input.as_ref(), output: &mut output, errors: &mut errors };
    let exit = run_opt(args.iter().chain(&["-allow-unregistered-dialect"]), streams);
    (exit, String::from_utf8(output).unwrap(), String::from_utf8(errors).unwrap())
}

pub fn empty_folder(name: &str) -> PathBuf {
    let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(format!("tool-{name}"));
    let _ = std::fs::remove_dir_all(&folder);
    std::fs::create_dir_all(&folder).unwrap();
    folder
}

#[test]
fn mlir_files() {
    test_mlir_folder("tests/mlir");
}

#[test]
fn a_failing_mlir_file_says_which_check_failed() {
    let file = empty_folder("failing").join("test.mlir");
    std::fs::write(&file, "// RUN: opt %s | \\\n// RUN: FileCheck %s\n// CHECK: module @b\nmodule @a {}")
        .unwrap();
    let report = check_mlir_file(&file).unwrap_err().to_string();
    assert!(report.contains("test.mlir:3: no match") && report.contains("1 | module @a {"), "{report}");
    std::fs::write(&file, "module {}").unwrap();
    assert!(check_mlir_file(&file).unwrap_err().to_string().contains("RUN:"));
}

#[test]
fn an_error_shows_its_line_with_a_caret() {
    let (exit, output, errors) = opt(&[], "\n\t\"t.é\"() : () -> i3x\n");
    assert_eq!((exit, output.as_str()), (Exit::Failure, ""));
    assert_eq!(
        errors,
        "<stdin>:2:19: error: expected a type, found 'i3x'\n\t\"t.é\"() : () -> i3x\n\t                ^\n"
    );
}

#[test]
fn bad_usage_is_status_two() {
    for (args, problem) in [
        (&["--split-input-fil"][..], "did you mean '--split-input-file'?"),
        (&["a.mlir", "b.mlir"], "expected one input"),
        (&["--limit", "depth=1"], "there is no limit 'depth'"),
        (&["--verify-diagnostics=maybe"], "takes 'true' or 'false'"),
    ] {
        let (exit, _, errors) = opt(args, "");
        assert!(exit == Exit::Usage && errors.contains(problem), "{errors}");
    }
    assert_eq!(opt(&["no-such-file.mlir"], "").0, Exit::Failure);
}

#[test]
fn files_as_people_save_them_read_like_clean_ones() {
    let clean = "// größe\n\"t.op\"() {a = \"ü\", b = #t.b<1,\n2>} : () -> ()\n";
    let saved = format!("\u{FEFF}{}", clean.trim_end().replace('\n', "\r\n").replace(" = ", "\t=\t"));
    assert_eq!(opt(&[], clean).0, Exit::Success);
    assert_eq!(opt(&[], saved), opt(&[], clean));
}

#[test]
fn what_is_not_utf8_is_named() {
    for (bytes, problem) in [
        (&b"ML\xEFR\x0B"[..], "<stdin>:0:0: error: at byte 5: expected 1 more byte"),
        (b"\xFF\xFEm\0o\0", "is in UTF-16"),
        (b"m\0o\0d\0", "is in UTF-16"),
        (b"\n// gr\xF6\xDFe", "<stdin>:2:6: error: the byte 0xF6 is not valid UTF-8"),
    ] {
        let (exit, _, errors) = opt(&[], bytes);
        assert!(exit == Exit::Failure && errors.contains(problem), "{errors}");
    }
}

#[test]
fn split_parts_fail_alone_and_keep_their_line_numbers() {
    let (exit, output, errors) =
        opt(&["--split-input-file"], "module @a {}\n// -----\n?\n// -----\nmodule @b {}\n");
    assert_eq!(
        (exit, output.as_str()),
        (Exit::Failure, "module @a {\n}\n\n// -----\n// -----\nmodule @b {\n}\n\n")
    );
    assert!(errors.starts_with("<stdin>:3:1: error:") && errors.ends_with("?\n^\n"), "{errors}");
}

#[test]
fn diagnostics_are_verified_both_ways() {
    let verify = |input: &str| opt(&["--verify-diagnostics"], input);
    assert_eq!(verify("// expected-error @below {{undefined}}\n#a = #b").0, Exit::Success);
    assert_eq!(verify("#a = #b\n// expected-error-re @above {{alias '{{.*}}'}}").0, Exit::Success);
    let (exit, _, errors) = verify("#a = #b // expected-error {{other}}");
    assert_eq!(exit, Exit::Failure);
    assert!(
        errors.contains("unexpected error: undefined") && errors.contains("\"other\" was not produced"),
        "{errors}"
    );
}

#[test]
fn the_output_file_is_replaced_only_on_success() {
    let folder = empty_folder("output");
    let file = folder.join("both.mlir");
    let path = file.to_str().unwrap();
    std::fs::write(&file, "module{}").unwrap();
    assert_eq!(opt(&["-o", path, "--split-input-file"], "module{}\n// -----\n?").0, Exit::Failure);
    assert_eq!(std::fs::read_to_string(&file).unwrap(), "module{}");
    assert_eq!(opt(&[path, "-o", path], "").0, Exit::Success);
    assert_eq!(std::fs::read_to_string(&file).unwrap(), "module {\n}\n\n");
    assert_eq!(std::fs::read_dir(folder).unwrap().count(), 1, "a temporary file is left");
}

#[test]
fn a_closed_pipe_is_quiet_and_a_full_disk_is_not() {
    struct Failing(io::ErrorKind);
    impl Write for Failing {
        fn write(&mut self, _: &[u8]) -> io::Result<usize> {
            Err(self.0.into())
        }
        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    let run = |kind| {
        let mut errors = Vec::new();
        let exit = run_opt(
            ["-"],
            Streams { input: &mut io::empty(), output: &mut Failing(kind), errors: &mut errors },
        );
        (exit, String::from_utf8(errors).unwrap())
    };
    assert_eq!(run(io::ErrorKind::BrokenPipe), (Exit::Success, String::new()));
    let (exit, errors) = run(io::ErrorKind::StorageFull);
    assert!(exit == Exit::Failure && errors.starts_with("error: can't write the output"), "{errors}");
}

#[test]
fn a_long_line_is_shown_only_around_the_caret() {
    let (_, _, errors) = opt(&[], format!("#a = [{0}?{0}]", "1, ".repeat(10_000)));
    let [_, line, caret] = errors.lines().collect::<Vec<_>>()[..] else { panic!("{errors}") };
    assert!(line.len() < 1000 && line.chars().nth(caret.len() - 1) == Some('?'), "{errors}");
}
