//! Whole test files: their keywords, and the shell of their `RUN:` lines.

use std::path::{Path, PathBuf};
use std::process::Command;

use odessa::tools::{check_mlir_file, test_mlir_folder};

use crate::tool::empty_folder;

/// Files that lit passes or skips. Each line is a comment above `module @m {}`.
const PASSING: &[&str] = &[
    "RUN: mlir-opt %s > %t\nRUN: FileCheck %s < %t\nCHECK: @m",
    "RUN: mlir-opt %s -o %t.1 && mlir-opt %t.1 >%t.2 && diff -u %t.1 %t.2 && cmp %t.1 %t.2",
    "RUN: mlir-opt < %s > %t; mlir-opt %s >> %t\nRUN: FileCheck %s --input-file %t\nCHECK-COUNT-2: @m",
    "RUN: cat %s | mlir-opt - | tee %t | diff - %t",
    "RUN: not mlir-opt %S/missing 2> %t && FileCheck %s < %t\nCHECK: missing",
    "RUN: not mlir-opt %p/missing 2>&1 >/dev/null | FileCheck %s\nCHECK: missing",
    "RUN: not mlir-opt %S/missing &> %t && not count 0 < %t",
    "RUN: not mlir-opt --no-such-flag %s 2>&1 | FileCheck %s\nCHECK: no-such-flag",
    "RUN: false || true\nRUN: false; true\nRUN: not not true\nRUN: not false",
    "RUN: echo 'a  b' \"c\\\"d\" e\\ f 100%% %(line) %(line+2) | FileCheck %s --strict-whitespace\nCHECK: a  b c\"d e f 100% 1 3",
    "RUN: rm -rf %t && mkdir -p %t/a/b && cp %s %t/a && touch %t/c && cat %t/a/%basename_t %t/c | diff %s -",
    "RUN: mlir-opt %s \\\nsome prose\nRUN: | FileCheck %s\nCHECK: @m",
    "DEFINE: %{flag} =\nDEFINE: %{run} = mlir-opt %s \\\nDEFINE: %{flag}\nRUN: %{run} | FileCheck %s\n\
     REDEFINE: %{flag} = --mlir-print-op-generic\nRUN: %{run} | not FileCheck %s\nCHECK: module @m",
    "RUN: true \\\nXFAIL: abacus\nRUN: false",
    "RUN: %if true %{ %if abacus %{ false %} %else %{ true %} %} %else %{ false %}",
    "RUN: mlir-opt %s | grep -v '^}' | grep -c 'mod.* @m' | grep -qF 1",
    "RUN: echo '//--- a/b' > %t && cat %s >> %t && split-file %t %t.d && diff %s %t.d/a/b",
    "RUN: true\nEND.\nRUN: false",
    "RUN: false\nXFAIL: *",
    "RUN: false\nXFAIL: abacus, true",
    "RUN: true\nXFAIL: abacus || target={{.*}}",
    "RUN: false\nREQUIRES: true, abacus",
    "RUN: false\nUNSUPPORTED: !abacus && (t{{.*}} || abacus)",
    "RUN: true\nALLOW_RETRIES: 2",
    "RUN: mlir-opt %s | not FileCheck %s\nCHECK: {{a**}}",
];

/// Files that lit fails, or can't make sense of.
const FAILING: &[&str] = &[
    "RUN: true\nsee also RUN: false",
    "RUN: false | true",
    "RUN: true && false",
    "RUN: true; false",
    "RUN: true || false && false",
    "RUN: true |",
    "RUN: true &&",
    "RUN: not mlir-opt %s",
    "RUN: true \\",
    "RUN: true \\\nDEFINE: %{x} = 1\nRUN: true",
    "RUN: %if abacus %{ true %} %else %{ false %}",
    "RUN: mlir-opt %s | grep -E 'x|y'",
    "RUN: split-file %s %t",
    "RUN: true\nXFAIL: *",
    "RUN: false\nREQUIRES: !abacus",
    "RUN: false\nUNSUPPORTED: abacus",
    "RUN: true\nREQUIRES: a b",
    "RUN: true\nREQUIRES: *",
    "RUN: true\nREDEFINE: %{x} = 1",
    "RUN: true\nDEFINE: %{x} = 1\nDEFINE: %{x} = 2",
    "RUN: false\nEND. is no end here",
    "END.\nRUN: true",
    "RUN: mlir-opt %s > %t | FileCheck %s\nCHECK: @m",
    "RUN: mlir-opt %s > %t && cat %t > %t && FileCheck %s < %t\nCHECK: @m",
    "RUN: not mlir-opt %S/missing | FileCheck %s\nCHECK: missing",
    "RUN: mlir-opt %s > %t && diff %s %t",
    "RUN: FileCheck %s < %t\nCHECK-NOT: a",
    "RUN: rm %t",
];

fn write_test(folder: &Path, name: &str, comments: &str) -> PathBuf {
    let path = folder.join(format!("{name}.mlir"));
    let comments: String = comments.lines().map(|line| format!("// {line}\n")).collect();
    std::fs::write(&path, comments + "module @m {}\n").unwrap();
    path
}

#[test]
fn each_file_gets_its_verdict() {
    let folder = empty_folder("lit verdicts");
    for comments in PASSING {
        let verdict = check_mlir_file(write_test(&folder, "test", comments));
        assert!(verdict.is_ok(), "{comments}\n{verdict:?}");
    }
    for comments in FAILING {
        assert!(check_mlir_file(write_test(&folder, "test", comments)).is_err(), "{comments}");
    }
}

#[test]
#[ignore = "needs lit-22, FileCheck-22 and mlir-opt-22"]
fn with_mlir_lit_gives_the_same_verdicts() {
    let folder = empty_folder("lit-itself");
    let config = r#"import os, lit.formats
config.name, config.suffixes, config.test_format = "suite", [".mlir"], lit.formats.ShTest()
config.environment["PATH"] = os.environ["PATH"]
config.substitutions += [(rf"\b{tool}\b", f"{tool}-22") for tool in ("mlir-opt", "FileCheck", "count", "not", "split-file")]
"#;
    std::fs::write(folder.join("lit.cfg"), config).unwrap();
    let cases: Vec<_> =
        PASSING.iter().map(|it| (it, true)).chain(FAILING.iter().map(|it| (it, false))).collect();
    for (index, (comments, _)) in cases.iter().enumerate() {
        write_test(&folder, &index.to_string(), comments);
    }
    let report =
        String::from_utf8(Command::new("lit-22").arg("-a").arg(&folder).output().unwrap().stdout).unwrap();
    for (index, (comments, passes)) in cases.iter().enumerate() {
        let line = report.lines().find(|line| line.contains(&format!(": suite :: {index}.mlir ("))).unwrap();
        let lit_passes = ["PASS:", "XFAIL:", "UNSUPPORTED:"].iter().any(|verdict| line.starts_with(verdict));
        assert_eq!(lit_passes, *passes, "{comments}\n{line}");
    }
}

#[test]
fn what_is_not_implemented_is_named_and_never_passes() {
    let folder = empty_folder("refusals");
    for (command, name) in [
        ("sed s/a/b/ %s", "'sed'"),
        ("--crash mlir-opt %s", "'--crash'"),
        ("diff -w %s %s", "'-w'"),
        ("cat %S/*.mlir", "wildcard"),
        ("true & true", "'&'"),
        ("grep 'a\\+' %s", "'a\\+'"),
        ("echo %T", "'%T'"),
        ("true 3> %t", "stream 3"),
        ("mlir-opt %s --convert-to-llvm", "'--convert-to-llvm'"),
        ("FileCheck %s --help-hidden", "'--help-hidden'"),
        ("FileCheck %s --implicit-check-not='{{(a)\\1}}'", "back reference"),
    ] {
        for wrapped in [format!("RUN: not {command}"), format!("RUN: not {command} || true\nXFAIL: *")] {
            let report = check_mlir_file(write_test(&folder, "test", &wrapped)).unwrap_err().to_string();
            assert!(report.rsplit(": ").next().unwrap().contains(name), "{report}");
        }
    }
}

#[test]
fn a_file_with_crlf_and_a_byte_order_mark_reads_like_a_clean_one() {
    let path = empty_folder("saved").join("test.mlir");
    let text =
        "\u{FEFF}// RUN: opt %s \\\r\n// RUN: | FileCheck %s\r\n// CHECK: @m {{.$}}\r\nmodule @m {}\r\n";
    std::fs::write(&path, text).unwrap();
    check_mlir_file(&path).unwrap();
}

#[test]
#[should_panic = "is skipped"]
fn a_folder_in_which_nothing_runs_is_a_failure() {
    let folder = empty_folder("skipped");
    write_test(&folder, "test", "RUN: true\nUNSUPPORTED: true");
    test_mlir_folder(folder);
}
