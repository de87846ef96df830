//! The export of every llvm op, beside MLIR's.

use std::collections::HashMap;
use std::io::Write;
use std::process::{Command, Stdio};

use odessa::prelude::*;
use odessa_dialects::llvm::EmitLlvm;

const OPS: &str = include_str!("../mlir/llvm/ops.mlir");

fn export(text: &str) -> String {
    let mut ir = Ir::new(&Context::new());
    let module = ir.parse(text).unwrap();
    EmitLlvm::default().export(*module, &ir).unwrap()
}

fn pipe(tool: &str, flags: &[&str], input: &str) -> String {
    let mut child =
        Command::new(tool).args(flags).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let done = child.wait_with_output().unwrap();
    assert!(done.status.success(), "{tool} refuses:\n{input}");
    String::from_utf8(done.stdout).unwrap()
}

/// The lines as LLVM prints them, without what may differ: names, the order of lines and of a phi's inputs, and the
/// numbers of metadata and of groups of attributes, which are replaced by what they stand for.
fn normal_form(text: &str) -> Vec<String> {
    let text = pipe("opt-22", &["-S", "-passes=strip"], text);
    let definitions =
        text.lines().filter_map(|line| line.trim_start_matches("attributes ").split_once(" = "));
    let definitions: HashMap<_, _> = definitions.filter(|(name, _)| name.starts_with(['!', '#'])).collect();
    let is_kept = |line: &&str| {
        let is_numbered = line.starts_with('!') && line[1..].starts_with(|c: char| c.is_ascii_digit());
        let starts = [";", "source_filename", "attributes ", "!llvm.module.flags"];
        !line.is_empty() && !is_numbered && !starts.iter().any(|start| line.starts_with(start))
    };
    let mut lines: Vec<_> =
        text.lines().filter(is_kept).map(|line| spell_out(line, &definitions, 4)).collect();
    for line in lines.iter_mut().filter(|line| line.contains(" = phi ")) {
        let mut pieces: Vec<_> = line.split(['[', ']']).collect();
        pieces.sort();
        *line = pieces.concat();
    }
    lines.sort();
    lines
}

fn spell_out(line: &str, definitions: &HashMap<&str, &str>, depth: usize) -> String {
    let spell = |piece: &str| {
        let word = piece.trim_end_matches([' ', ',', '{', '}', ')']);
        match definitions.get(word).filter(|_| !word.starts_with("!llvm")) {
            Some(_) if depth == 0 => piece.replace(word, "…"),
            Some(meaning) => piece.replace(word, &spell_out(meaning, definitions, depth - 1)),
            None => piece.to_owned(),
        }
    };
    line.split_inclusive([' ', '{']).map(spell).collect()
}

#[test]
fn the_operands_of_a_bundle_are_no_arguments() {
    let text = export(OPS.split("// -----").find(|part| part.contains("\"deopt\"")).unwrap());
    assert!(text.contains(r#"() [ "deopt"(i32 "#), "{text}");
}

#[test]
#[ignore = "needs mlir-translate-22 and opt-22"]
fn with_mlir_every_op_is_exported_as_mlir_does() {
    for part in OPS.split("// -----") {
        let ours = normal_form(&export(part));
        let theirs = normal_form(&pipe("mlir-translate-22", &["--mlir-to-llvmir"], part));
        let differing = ours.iter().zip(&theirs).filter(|(ours, theirs)| ours != theirs);
        assert_eq!(differing.take(8).collect::<Vec<_>>(), []);
        assert_eq!(ours.len(), theirs.len());
    }
}
