//! The options of `--canonicalize`, and the work that it needs, counted in iterations and rewrites.

use odessa::passes::Pipeline;
use odessa::prelude::*;

fn canonicalized(text: &str, options: &str) -> Result<String> {
    let mut ir = Ir::new(&Context::new());
    let module = ir.parse(text)?;
    Pipeline::parse(&ir, &format!("builtin.module(canonicalize{{{options}}})"))?.run(*module, &mut ir)?;
    Ok(module.display(&ir).to_string())
}

const TWO_ASSERTIONS: &str = r#"func.func @f() {
    %yes = arith.constant true
    cf.assert %yes, "first"
    cf.assert %yes, "second"
    return
}"#;

#[test]
fn options_choose_the_order_the_patterns_and_when_to_stop() {
    for (options, left) in [
        ("", ""),
        ("max-iterations=-1 max-num-rewrites=-1 region-simplify=disabled", ""),
        ("max-iterations=0", "first second"),
        ("max-iterations=1 max-num-rewrites=1", "second"),
        ("max-iterations=1 max-num-rewrites=1 top-down=false", "first"),
        ("max-iterations=2 max-num-rewrites=1", ""),
        ("disable-patterns=assertion_that_holds", "first second"),
        ("enable-patterns=merge_blocks", "first second"),
        ("enable-patterns=merge_blocks,assertion_that_holds", ""),
    ] {
        let text = canonicalized(TWO_ASSERTIONS, options).unwrap();
        let found: Vec<_> = ["first", "second"].into_iter().filter(|word| text.contains(word)).collect();
        assert_eq!(found.join(" "), left, "{options}");
    }
    for (options, expected) in [
        ("max-iterations=1 test-convergence", "not known to have converged after 1 iterations"),
        ("max-iterations=-2", "takes a count or -1"),
        ("region-simplify=gently", "takes disabled, normal or aggressive"),
        ("disable-patterns=merge_block", "did you mean 'merge_blocks'?"),
    ] {
        let error = canonicalized(TWO_ASSERTIONS, options).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn a_row_of_dead_loops_goes_in_one_iteration() {
    let mut text = "func.func @f(%c: i1) { %no = arith.constant false  cf.br ^head0(%no : i1)\n".to_owned();
    for at in 0..20 {
        let next = at + 1;
        text += &format!(
            "^head{at}(%enter{at}: i1): cf.cond_br %enter{at}, ^loop{at}, ^head{next}(%no : i1)
             ^loop{at}: cf.cond_br %c, ^loop{at}, ^latch{at}
             ^latch{at}: cf.cond_br %c, ^loop{at}, ^head{next}(%c : i1)\n"
        );
    }
    text += "^head20(%last: i1): return }";
    let text = canonicalized(&text, "max-iterations=1").unwrap();
    assert!(!text.contains("cf."), "{text}");
}

#[test]
fn a_row_of_dead_loops_with_two_entries_goes_in_one_iteration() {
    for [first, second] in [["a", "b"], ["b", "a"]] {
        let mut text =
            "func.func @f(%c: i1) { %no = arith.constant false  cf.br ^head0(%no : i1)\n".to_owned();
        for at in 0..20 {
            let next = at + 1;
            text += &format!(
                "^head{at}(%enter{at}: i1): cf.cond_br %enter{at}, ^{first}{at}, ^again{at}
                 ^again{at}: cf.cond_br %enter{at}, ^{second}{at}, ^head{next}(%no : i1)
                 ^a{at}: cf.cond_br %c, ^b{at}, ^head{next}(%c : i1)
                 ^b{at}: cf.cond_br %c, ^head{next}(%c : i1), ^a{at}\n"
            );
        }
        text += "^head20(%last: i1): return }";
        let text = canonicalized(&text, "max-iterations=1").unwrap();
        assert!(!text.contains("cf."), "{text}");
    }
}

#[test]
fn a_loop_with_two_entries_outlives_either() {
    for (first, second) in [("^a", "^b"), ("^b", "^a")] {
        let text = format!(
            "func.func @f(%c: i1) {{ %no = arith.constant false
                cf.cond_br %c, ^test, {first}
            ^test: cf.cond_br %no, {second}, ^end
            ^a: cf.assert %c, \"a\"  cf.cond_br %c, ^b, ^end
            ^b: cf.assert %c, \"b\"  cf.cond_br %c, ^a, ^end
            ^end: return }}"
        );
        assert_eq!(canonicalized(&text, "").unwrap().matches("cf.assert").count(), 2);
    }
}

#[test]
fn a_chain_of_unchanged_carried_values_goes_at_once() {
    let text = "func.func @f(%x: index, %y: index, %step: index) -> (index, index, index, index) {
        %r:7 = scf.for %i = %x to %y step %step iter_args(%a = %x, %b = %x, %c = %x, %d = %x, %e = %x, %f = %y, %g = %y)
            -> (index, index, index, index, index, index, index) {
            scf.yield %b, %a, %b, %i, %d, %c, %f : index, index, index, index, index, index, index
        }
        return %r#2, %r#4, %r#5, %r#6 : index, index, index, index
    }";
    let text = canonicalized(text, "max-rewrites=2").unwrap();
    // %d follows the counter, and %f a value with another start; %e and %g follow those.
    assert!(text.contains("%0:4 = scf.for") && text.contains("return %arg0, %0#1, %0#2, %0#3"), "{text}");
}
