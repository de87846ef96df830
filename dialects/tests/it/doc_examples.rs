//! Every op's doc comment has an example of it that parses and verifies.

use odessa::text::{ParseOptions, Source};
use odessa::{Context, Ir, OpDef};

/// The names of the ops in `text`, or its errors.
fn parse(cx: &Context, text: &str) -> Result<Vec<String>, String> {
    let mut ir = Ir::new(cx);
    let mut options = ParseOptions::default();
    options.allow_unregistered = true;
    let parsed =
        ir.parse_source(&Source::new("example", text), &options).map_err(|error| error.to_string())?;
    Ok(parsed.module.walk(&ir).map(|op| op.name(&ir).to_owned()).collect())
}

fn between<'a>(text: &'a str, before: &str, after: &str) -> Option<&'a str> {
    Some(text.split_once(before)?.1.split_once(after)?.0)
}

/// Parses `example` as the body of a function, whose arguments the errors tell: first names, then types.
fn parse_as_body(cx: &Context, example: &str) -> Result<Vec<String>, String> {
    let mut arguments: Vec<String> = Vec::new();
    loop {
        let text = format!("func.func @example({}) {{\n{example}\nub.unreachable\n}}", arguments.join(", "));
        let Err(error) = parse(cx, &text) else { return parse(cx, &text) };
        if let Some(name) = between(&error, "use of undeclared value '", "'") {
            arguments.push(format!("{name}: none"));
        } else if let Some(ty) = between(&error, "is used as '", "', but has type 'none'") {
            let untyped = arguments.pop().unwrap();
            arguments.push(untyped.replace("none", ty));
        } else {
            return Err(error);
        }
    }
}

fn check(cx: &Context, op: &OpDef) -> Result<(), String> {
    let example = between(op.doc, "```mlir", "```").ok_or("it has no example")?;
    let names = if example.contains('@') { parse(cx, example) } else { parse_as_body(cx, example) }?;
    if names.iter().any(|name| *name == op.full_name()) { Ok(()) } else { Err("its example lacks it".into()) }
}

#[test]
fn every_op_has_a_valid_example() {
    let cx = Context::new();
    let ops = cx.dialects().iter().flat_map(|dialect| dialect.ops());
    let failures: Vec<_> =
        ops.filter_map(|op| Some(format!("{}: {}", op.full_name(), check(&cx, op).err()?))).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
