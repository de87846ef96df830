//! The real tool, with a 2 MB stack and caps on memory and processor time: small texts that claim much.

use std::io::Write;
use std::process::{Child, Command, Stdio};

fn start(flags: &[&str], input: &str, output: Stdio) -> Child {
    let mut tool = Command::new("sh")
        .args(["-c", "ulimit -s 2048 && ulimit -d 1000000 && ulimit -t 60 && exec \"$@\"", "sh"])
        .args([env!("CARGO_BIN_EXE_odessa-opt"), "--allow-unregistered-dialect"])
        .args(flags)
        .stdin(Stdio::piped())
        .stdout(output)
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    tool.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    tool
}

/// The exit status, which a signal leaves out, and the errors.
fn finish(tool: Child) -> (Option<i32>, String) {
    let done = tool.wait_with_output().unwrap();
    (done.status.code(), String::from_utf8(done.stderr).unwrap())
}

#[track_caller]
fn assert_accepted(input: &str) {
    assert_eq!(finish(start(&["--canonicalize"], input, Stdio::null())), (Some(0), String::new()));
}

#[track_caller]
fn assert_refused(input: &str, reason: &str) {
    let (status, errors) = finish(start(&[], input, Stdio::null()));
    assert!(status == Some(1) && errors.contains(reason), "{status:?}: {errors}");
}

fn with_attribute(text: &str) -> String {
    format!("\"t.op\"() {{a = {text}}} : () -> ()")
}

#[test]
fn a_huge_splat_stays_one_element() {
    let ty = "tensor<1000000000x1000000000xi32>";
    assert_accepted(&format!(
        "func.func @f() -> ({ty}, i32) {{
           %a = arith.constant dense<3> : {ty}
           %i = arith.constant 999999999 : index
           %b = arith.muli %a, %a : {ty}
           %c = tensor.extract %b[%i, %i] : {ty}
           return %b, %c : {ty}, i32
         }}"
    ));
    assert_accepted(&with_attribute(&format!("sparse<[[1, 2]], [3]> : {ty}")));
}

#[test]
fn counts_that_are_only_claimed() {
    assert_refused("%r:4000000000 = \"t.op\"() : () -> ()", "Limits::results");
    assert_refused("\"t.op\"(%r#4000000000) : (i1) -> ()", "undeclared value");
    assert_refused("%t = tensor.from_elements : tensor<4000000000xi1>", "a value for each element");
    assert_refused(&with_attribute("dense<\"0x0102\"> : tensor<4000000000000xi8>"), "error");
    let segments = "<{operandSegmentSizes = array<i32: 2000000000, 2000000000>}>";
    assert_refused(
        &format!("%m = \"memref.alloc\"() {segments} : () -> memref<f32>"),
        "adds up to 4000000000",
    );
}

#[test]
fn sizes_that_overflow() {
    const MOST: i64 = i64::MAX;
    assert_refused(&with_attribute(&format!("dense<0> : tensor<{MOST}x{MOST}xi8>")), "elements");
    assert_refused(&with_attribute("tensor<9223372036854775808xi8>"), "error");
    let huge = format!("memref<{MOST}x{MOST}x{MOST}xi8>");
    let unknown = "memref<1x1x1xi8, strided<[?, ?, 1], offset: ?>>";
    assert_accepted(&format!(
        "func.func @f(%m: {huge}) -> {unknown} {{
           %v = memref.subview %m[9, 9, 9] [1, 1, 1] [9, 9, 1] : {huge} to {unknown}
           return %v : {unknown}
         }}"
    ));
}

#[test]
fn the_widest_integers_are_not_folded_into_memory() {
    let ty = "i16777215";
    let sums: String = (0..2000)
        .map(|at| format!("%v{at} = arith.extsi %a : i8 to {ty}\n\"t.use\"(%v{at}) : ({ty}) -> ()\n"))
        .collect();
    assert_accepted(&format!("%a = arith.constant -1 : i8\n{sums}"));
}

#[test]
fn aliases_that_double() {
    let chain: String = (0..80).map(|at| format!("!t{} = tuple<!t{at}, !t{at}>\n", at + 1)).collect();
    assert_refused(&format!("!t0 = i1\n{chain}"), "Limits::alias_expansion");
}

#[test]
fn nesting_to_the_limit_and_past_it() {
    let loops = |depth: usize| {
        let open: String =
            (0..depth).map(|at| format!("scf.for %i{at} = %n to %m step %m {{\nscf.if %c {{\n")).collect();
        let close = "}}".repeat(depth);
        format!(
            "func.func @f(%n: index, %m: index, %c: i1) {{\n{open}\"t.op\"() : () -> ()\n{close}\nreturn\n}}"
        )
    };
    assert_accepted(&loops(499));
    assert_refused(&loops(20_000), "Limits::region_nesting");
    assert_refused(&with_attribute(&"[".repeat(1_000_000)), "Limits::nesting");
}

#[test]
fn long_chains_of_values_and_of_blocks() {
    let links = 10_000;
    let link = |at| {
        format!(
            "^b{at}(%a{at}: i32):\n%s{at} = arith.muli %a{at}, %x : i32\ncf.br ^b{}(%s{at} : i32)\n",
            at + 1
        )
    };
    let chain: String = (0..links).map(link).collect();
    assert_accepted(&format!(
        "func.func @f(%x: i32) -> i32 {{\ncf.br ^b0(%x : i32)\n{chain}^b{links}(%r: i32):\nreturn %r : i32\n}}"
    ));
}

#[test]
fn a_closed_pipe_is_quiet_and_a_full_disk_is_an_error() {
    let more_than_a_pipe_holds = "\"t.op\"() : () -> ()\n".repeat(20_000);
    let mut tool = start(&[], &more_than_a_pipe_holds, Stdio::piped());
    drop(tool.stdout.take());
    assert_eq!(finish(tool), (Some(0), String::new()));

    let full = std::fs::OpenOptions::new().write(true).open("/dev/full").unwrap();
    let (status, errors) = finish(start(&[], "", full.into()));
    assert!(status == Some(1) && errors.starts_with("error: can't write the output"), "{errors}");
}
