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

#[test]
fn ops_of_one_form_keep_their_own_operands_and_destinations() {
    let text = export(
        "llvm.func @f(%c: i1, %a: i8, %b: i8) -> i8 {
           %0 = llvm.sub %a, %a : i8
           %1 = llvm.sub %a, %b : i8
           %2 = llvm.sub %b, %0 : i8
           %3 = llvm.sub %1, %1 : i8
           llvm.cond_br %c, ^next(%2 : i8), ^end(%3 : i8)
         ^next(%4: i8):
           llvm.cond_br %c, ^end(%4 : i8), ^end(%a : i8)
         ^end(%5: i8):
           llvm.return %5 : i8
         }",
    );
    for line in [
        "%v3 = sub i8 %v1, %v1",
        "%v4 = sub i8 %v1, %v2",
        "%v5 = sub i8 %v2, %v3",
        "%v6 = sub i8 %v4, %v4",
        "br i1 %v0, label %b1, label %b2\n",
        "br i1 %v0, label %b2, label %b1.1\n",
    ] {
        assert!(text.contains(line), "no {line} in:\n{text}");
    }
}

#[test]
fn only_a_variadic_function_passes_on_its_further_arguments() {
    let function = |name: &str, more: &str| {
        format!(
            "llvm.func @{name}(%p: !llvm.ptr{more}) {{ llvm.call musttail %p() : !llvm.ptr, () -> ()  llvm.return }}"
        )
    };
    let text = export(&(function("plain", "") + &function("variadic", ", ...")));
    assert!(text.contains("%v0()") && text.contains("%v0(...)"), "{text}");
}
