//! Below a limit all works on a test thread's 2 MB stack; above it the text is refused.

use odessa::tools::Exit;

use crate::tool::opt;

fn with_attribute(text: &str) -> String {
    format!("\"t.op\"() {{a = {text}}} : () -> ()")
}

fn wrapped(open: &str, inner: &str, close: &str, depth: usize) -> String {
    format!("{}{inner}{}", open.repeat(depth), close.repeat(depth))
}

#[track_caller]
fn assert_round_trips(input: &str) {
    let (exit, output, errors) = opt(&["--mlir-print-local-scope"], input);
    assert_eq!(exit, Exit::Success, "{errors}");
    assert!(opt(&["--mlir-print-local-scope"], opt(&[], input).1).1 == output);
}

#[track_caller]
fn assert_refused(input: &str, limit: &str) {
    let (exit, _, errors) = opt(&[], input);
    assert!(exit == Exit::Failure && errors.contains(&format!("`Limits::{limit}`")), "{errors}");
}

#[test]
fn nesting() {
    let shapes: [fn(usize) -> String; 8] = [
        |depth| wrapped("[", "1", "]", depth),
        |depth| wrapped("{k = ", "1", "}", depth),
        |depth| wrapped("tuple<", "i1", ">", depth),
        |depth| wrapped("(", "i1", ") -> ()", depth),
        |depth| wrapped("tensor<i1, ", "1", ">", depth),
        |depth| format!("loc({})", wrapped("\"n\"(", "unknown", ")", depth)),
        |depth| format!("dense<{}> : tensor<{}i1>", wrapped("[", "0", "]", depth), "1x".repeat(depth)),
        |depth| format!("affine_map<(i) -> ({})>", wrapped("(", "i", ")", depth)),
    ];
    for shape in shapes {
        assert_round_trips(&with_attribute(&shape(990)));
        assert_refused(&with_attribute(&shape(50_000)), "nesting");
    }
}

#[test]
fn a_raised_limit_needs_no_larger_stack() {
    let (exit, _, errors) = opt(&["--limit", "nesting=6000"], with_attribute(&wrapped("[", "1", "]", 5000)));
    assert_eq!(exit, Exit::Success, "{errors}");
}

#[test]
fn nesting_through_aliases_counts() {
    let chain: String = (0..2000).map(|level| format!("!t{} = tuple<!t{level}>\n", level + 1)).collect();
    assert_refused(&format!("!t0 = i1\n{chain}"), "nesting");
}

#[test]
fn long_affine_sums() {
    let sum = |pairs| {
        with_attribute(&format!(
            "affine_map<(i, j) -> (({}i * 4) floordiv 2)>",
            "i * 2 + j * 2 + ".repeat(pairs)
        ))
    };
    assert_round_trips(&sum(245));
    assert_refused(&sum(50_000), "affine_depth");
}

#[test]
fn aliases_that_double() {
    let chain: String = (0..80).map(|level| format!("#a{} = [#a{level}, #a{level}]\n", level + 1)).collect();
    assert_refused(&format!("#a0 = 1\n{chain}"), "alias_expansion");
}

#[test]
fn wide_integers() {
    assert_round_trips(&with_attribute("-1 : i65536"));
    assert_refused(&with_attribute("-1 : i65537"), "integer_width");
    let many = format!("dense<[{}1]> : tensor<50001xi65536>", "0,".repeat(50_000));
    assert_refused(&with_attribute(&many), "alias_expansion");
    assert!(
        opt(&[], with_attribute(&format!("{} : i256", "9".repeat(1_000_000)))).2.contains("out of range")
    );
}

#[test]
fn regions() {
    let nest = |depth, inner: &str| wrapped("\"t.op\"() ({", inner, "}) : () -> ()", depth);
    // The deepest of everything at once, right before the regions move to a fresh stack.
    let sum = format!("affine_map<(i, j) -> ({}i)>", "i * 2 + j * 2 + ".repeat(245));
    assert_round_trips(&nest(30, &with_attribute(&wrapped("[", &sum, "]", 30))));
    assert_round_trips(&nest(990, ""));
    assert_refused(&nest(50_000, ""), "region_nesting");
}

#[test]
fn claimed_results() {
    assert_refused("%r:4000000000 = \"t.op\"() : () -> ()", "results");
}
