//! Names that are kept from the input, or given by a front end.

use odessa::Mapping;
use odessa::prelude::*;
use odessa::text::{ParseOptions, PrintOptions, Source};

use crate::support::ops_named;

fn parse(text: &str) -> (Ir, ModuleOp) {
    let mut options = ParseOptions::default();
    options.allow_unregistered = true;
    options.keep_names = true;
    let mut ir = Ir::new(&Context::new());
    let module = ir.parse_source(&Source::new("test.mlir", text), &options).unwrap().module;
    (ir, module)
}

/// The text, which reads back with the same names.
fn print(module: ModuleOp, ir: &Ir) -> String {
    let mut options = PrintOptions::default();
    options.keep_names = true;
    let text = module.to_text(ir, &options);
    let (again, module) = parse(&text);
    assert_eq!(module.to_text(&again, &options), text);
    text
}

const TEXT: &str = r#"module {
  %7, %pair:2 = "x.values"(%late) : (i1) -> (i1, i1, i1)
  %result = "x.scope"() ({
  ^entry(%seed: i1):
    %result = "x.copy"(%pair#1) : (i1) -> i1
    "x.branch"()[^bb0] : () -> ()
  ^bb0:  // pred: ^entry
    "x.end"(%seed, %7) : (i1, i1) -> ()
  }) : () -> i1
  %late = "x.last"() : () -> i1
}
"#;

#[test]
fn every_name_comes_back_and_only_on_request() {
    let (ir, module) = parse(TEXT);
    assert_eq!(print(module, &ir), TEXT);
    let (plain_ir, plain) = crate::support::parse(TEXT);
    assert_eq!(module.display(&ir).to_string(), plain.display(&plain_ir).to_string());
}

#[test]
fn copies_and_replacements_keep_names_without_a_clash() -> Result {
    let (mut ir, module) = parse(TEXT);
    let [values, scope, last] = ["x.values", "x.scope", "x.last"].map(|name| ops_named(module, name, &ir)[0]);
    let new = OpState::unregistered(&ir, "x.new")?.results([Type::I1]);
    let unnamed = OpState::unregistered(&ir, "x.unnamed")?.results([Type::I1]);
    let b = &mut Builder::new(&mut ir, InsertPoint::After(scope));
    b.insert_clone(values, &mut Mapping::default());
    b.insert_clone(scope, &mut Mapping::default());
    b.create(unnamed)?;
    let new = b.value(new)?;
    last.replace_with(&mut ir, &[new])?;

    let text = print(module, &ir);
    for line in [
        "%8, %pair_1:2 = \"x.values\"(%late)",
        "%result_1 = \"x.copy\"",
        "%9 = \"x.unnamed",
        "%late = \"x.new",
    ] {
        assert!(text.contains(line), "{line} is not in\n{text}");
    }
    assert_eq!(text.matches("^entry(%seed: i1)").count(), 2);
    Ok(())
}

#[test]
fn a_name_that_would_capture_a_use_is_changed_and_any_text_is_mended() {
    let (mut ir, module) = parse(TEXT);
    let copy = ops_named(module, "x.copy", &ir)[0];
    copy.results(&ir)[0].set_given_name(&mut ir, "late");
    copy.block(&ir).unwrap().set_given_name(&mut ir, "1st try");
    let text = print(module, &ir);
    assert!(text.contains("%late_1 = \"x.copy\"") && text.contains("^_1st_try(%seed"), "{text}");
}
