//! The importer as users run it, on the .td files in `ods`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

fn sample(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/ods").join(name)
}

fn importer(file: &Path, output: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_odessa-import"));
    command.arg(file).arg("-o").arg(output);
    command
}

#[track_caller]
fn succeeds(command: &mut Command) -> String {
    let Output { status, stdout, stderr } = command.output().unwrap();
    let errors = String::from_utf8_lossy(&stderr);
    assert!(status.success() && !errors.contains("warning"), "{errors}");
    String::from_utf8(stdout).unwrap()
}

#[track_caller]
fn assert_fails(command: &mut Command, reason: &str) {
    let Output { status, stderr, .. } = command.output().unwrap();
    let errors = String::from_utf8_lossy(&stderr);
    assert!(status.code() == Some(1) && errors.contains(reason), "{errors}");
}

#[test]
fn what_is_missing_is_named_and_nothing_is_written() {
    let scratch = tempfile::tempdir().unwrap();
    let output = scratch.path().join("out");
    assert_fails(&mut importer(&sample("Absent.td"), &output), "can't read");
    assert_fails(&mut importer(&sample(""), &output), "is a folder");
    assert_fails(importer(&sample("Grid.td"), &output).arg("--frobnicate"), "see `--help`");
    assert_fails(importer(&sample("Grid.td"), &output).env("PATH", scratch.path()), "install LLVM");
    assert_fails(
        importer(&sample("Grid.td"), &output).arg("--tblgen").arg(scratch.path().join("none")),
        "can't run",
    );
    assert!(!output.exists());
}

#[test]
fn a_folder_with_files_is_not_overwritten_unasked() {
    let scratch = tempfile::tempdir().unwrap();
    fs::write(scratch.path().join("grid.rs"), "edited").unwrap();
    assert_fails(&mut importer(&sample("Grid.td"), scratch.path()), "`--force` overwrites");
    assert_eq!(fs::read_to_string(scratch.path().join("grid.rs")).unwrap(), "edited");
}

#[test]
#[ignore = "needs llvm-tblgen and MLIR's .td files"]
fn with_mlir_a_tablegen_error_has_its_place_and_changes_nothing() {
    let scratch = tempfile::tempdir().unwrap();
    let [broken, output] = ["Broken.td", "out"].map(|name| scratch.path().join(name));
    let summary = succeeds(&mut importer(&sample("Grid.td"), &output));
    let manual = include_str!("../../../docs/importing.md");
    assert!(manual.contains(&summary), "the manual lacks:\n{summary}");

    let before = fs::read(output.join("grid.rs")).unwrap();
    fs::write(&broken, "\ndef Broken : NoSuchClass;\n").unwrap();
    assert_fails(importer(&broken, &output).arg("--force"), "Broken.td:2:14: error");
    assert_eq!(fs::read(output.join("grid.rs")).unwrap(), before);
}

#[test]
#[ignore = "needs llvm-tblgen and MLIR's .td files"]
fn with_mlir_an_update_keeps_edits_and_tells_of_mistakes() {
    let scratch = tempfile::tempdir().unwrap();
    let [file, output] = ["Grid.td", "out"].map(|name| scratch.path().join(name));
    let original = fs::read_to_string(sample("Grid.td")).unwrap();
    fs::write(&file, &original).unwrap();
    assert_fails(importer(&file, &output).arg("--update"), "which tells what was edited");
    succeeds(&mut importer(&file, &output));
    let module = output.join("grid.rs");
    let edited = fs::read_to_string(&module).unwrap().replace("pub side: u32,", "pub side: u16,");
    fs::write(&module, edited.replace('\n', "\r\n")).unwrap();

    let added =
        r#"def Grid_LateOp : Op<Grid_Dialect, "late"> { let assemblyFormat = "$nothing attr-dict"; }"#;
    fs::write(&file, format!("{original}\n{added}")).unwrap();
    let summary = succeeds(importer(&file, &output).arg("--update"));
    assert!(
        summary.contains("Grid_LateOp has only the generic form, since its format names `nothing`"),
        "{summary}"
    );
    let merged = fs::read_to_string(&module).unwrap();
    assert!(
        merged.contains("side: u16") && merged.contains("LateOp") && !merged.contains("<<<<"),
        "{merged}"
    );

    fs::write(&file, original.replace("\"unsigned\":$side", "\"int64_t\":$side")).unwrap();
    let summary = succeeds(importer(&file, &output).arg("--update"));
    assert!(summary.contains("grid.rs has conflicts"), "{summary}");
    assert!(fs::read_to_string(&module).unwrap().contains("side: u16"));
}

#[test]
#[ignore = "needs llvm-tblgen and MLIR's .td files"]
fn with_mlir_a_file_as_windows_saves_it_gives_the_same() {
    let scratch = tempfile::tempdir().unwrap();
    let [saved, first, second] = ["Habits.td", "first", "second"].map(|name| scratch.path().join(name));
    fs::write(&saved, fs::read_to_string(sample("Habits.td")).unwrap().replace('\n', "\r\n")).unwrap();
    succeeds(&mut importer(&sample("Habits.td"), &first));
    succeeds(&mut importer(&saved, &second));
    assert_eq!(
        fs::read_to_string(first.join("wire.rs")).unwrap(),
        fs::read_to_string(second.join("wire.rs")).unwrap()
    );
}

#[test]
#[ignore = "needs llvm-tblgen and MLIR's .td files"]
fn with_mlir_what_is_imported_builds_and_reads_its_ir() {
    let project = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap();
    let user = Path::new(env!("CARGO_TARGET_TMPDIR")).join("imported");
    succeeds(
        importer(&sample("Habits.td"), &user.join("src/dialects")).arg(sample("Grid.td")).arg("--force"),
    );
    let [core, dialects] = ["core", "dialects"].map(|folder| project.join(folder));
    let manifest = format!(
        "[workspace]\n[package]\nname = 'imported'\nedition = '2024'\n[profile.dev]\ndebug = false\n[dependencies]\n\
         odessa = {{ path = {core:?}, features = ['opt'] }}\nodessa-dialects = {{ path = {dialects:?} }}\n"
    );
    fs::write(user.join("Cargo.toml"), manifest).unwrap();
    fs::copy(project.join("Cargo.lock"), user.join("Cargo.lock")).unwrap();
    // In a program, what nothing uses is reported as dead.
    let main = "mod dialects;\nuse odessa_dialects as _;\nfn main() -> std::process::ExitCode { odessa::opt_main() }\n";
    fs::write(user.join("src/main.rs"), main).unwrap();
    let tool = |file: &Path, flags: &[&str]| {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.current_dir(&user).args(["run", "--quiet", "--"]).arg(file).args(flags);
        succeeds(&mut cargo)
    };

    let valid = sample("habits.mlir");
    assert_eq!(
        tool(&valid, &["--verify-roundtrip"]).trim_end(),
        fs::read_to_string(&valid).unwrap().trim_end()
    );
    tool(&sample("invalid.mlir"), &["--split-input-file", "--verify-diagnostics"]);

    // What is pure goes when it is unused, and what may have effects stays.
    let cleaned = tool(&valid, &["--canonicalize"]);
    assert!(
        !cleaned.contains("wire.pack") && cleaned.contains("wire.reg") && cleaned.contains("wire.call"),
        "{cleaned}"
    );
}
