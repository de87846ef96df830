//! The opt tool reads and writes bytecode.

use odessa::tools::{Exit, Streams, run_opt};

use crate::tool::opt;

fn emit(text: &str) -> Vec<u8> {
    let mut output = Vec::new();
    let streams =
        Streams { input: &mut text.as_bytes(), output: &mut output, errors: &mut std::io::stderr() };
    let args = [
        "--allow-unregistered-dialect",
        "--emit-bytecode",
        "--emit-bytecode-version=6",
        "--verify-roundtrip",
    ];
    assert_eq!(run_opt(args, streams), Exit::Success);
    output
}

#[test]
fn external_resources_pass_through() {
    let text = r#""t.op"() : () -> ()
        {-# external_resources: {tool: {on: true, say: "\00hi", data: "0x08000000AABB"}, other: {"a b": false}} #-}"#;
    let printed = opt(&[], text);
    assert!(printed.1.contains("0x08000000AABB"), "{printed:?}");
    assert_eq!(opt(&[], emit(text)), printed);
}

#[test]
fn bytecode_is_one_part() {
    let text = r#""t.op"() {a = "\0A// -----\0A"} : () -> ()"#;
    assert_eq!(opt(&["--split-input-file"], emit(text)), opt(&[], text));
}

#[test]
fn options_that_make_no_sense_with_it() {
    for (args, problem) in [
        (&["--emit-bytecode", "--split-input-file"][..], "bytecode has no parts"),
        (&["--emit-bytecode", "--view-op-graph"], "there is one output"),
        (&["--emit-bytecode", "--emit-bytecode-version=4"], "only version 6 can be written"),
        (&["--emit-bytecode-version=6"], "needs '--emit-bytecode'"),
    ] {
        let (exit, _, errors) = opt(args, "");
        assert!(exit == Exit::Usage && errors.contains(problem), "{errors}");
    }
}

#[test]
fn invalid_ir_gives_its_error_and_no_bytecode() {
    for valid_ops in [0, 10_000] {
        let text = "\"t.op\"() : () -> ()\n".repeat(valid_ops) + "module attributes {unprefixed} {}";
        let refused = opt(&["--emit-bytecode"], &text);
        assert!(refused.0 == Exit::Failure && refused.1.is_empty(), "{refused:?}");
        assert_eq!(refused, opt(&[], &text));
    }
}
