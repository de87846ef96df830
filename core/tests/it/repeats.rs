//! A line that repeats an earlier one reads as if it were the first.

use std::sync::atomic::{AtomicUsize, Ordering};

use odessa::constraints::UnitAttr;
use odessa::prelude::*;
use odessa::text::{OpParser, OpPrinter, ParseOptions, PrintOptions, Source};

#[dialect(name = "again")]
struct Again;

static PARSED: AtomicUsize = AtomicUsize::new(0);

#[op(dialect = Again, name = "counted", parse = Self::parse, print = Self::print)]
struct CountedOp {
    input: Operand,
}

impl CountedOp {
    fn parse(p: &mut OpParser<'_>) -> Result<CountedOpBuilder<'static>> {
        PARSED.fetch_add(1, Ordering::Relaxed);
        let input = p.operand()?;
        Ok(CountedOp::build(p.resolve(input, Type::I8)?))
    }

    fn print(self, _: &mut OpPrinter<'_>) {}
}

/// Its syntax notes what a keyword asks for.
#[op(dialect = Again, name = "note", parse = Self::parse, print = Self::print)]
struct NoteOp {
    inputs: Vec<Operand>,
    note: Attr<StringAttr>,
    result: OpResult<I8>,
}

impl NoteOp {
    fn parse(p: &mut OpParser<'_>) -> Result<NoteOpBuilder<'static>> {
        let what = p.keyword()?;
        let is_special = what == "special" && p.eat("%special");
        let operands = if is_special { Vec::new() } else { p.operands()? };
        let inputs = p.resolve_each(&operands, Type::I8)?;
        let note = match what {
            "operand" => p.operand_name(operands[0]).to_owned(),
            "result" => p.result_name(0).unwrap_or_default().to_owned(),
            "op" => format!("{:?}", p.op_location().file_range(p.context()).map(|range| range.line)),
            "token" => {
                format!("{:?}", p.location_at(p.position()).file_range(p.context()).map(|range| range.line))
            }
            "definer" => format!("{:?}", inputs[0].defining_op(p.ir()).map(|op| op.name(p.ir()).len())),
            "same" => (inputs[0] == inputs[1]).to_string(),
            _ => is_special.to_string(),
        };
        Ok(NoteOp::build(inputs, note))
    }

    fn print(self, _: &mut OpPrinter<'_>) {}
}

#[op(dialect = Again, name = "tail", format = "$input (`flag` $flag^)? (`,` $more^)? attr-dict")]
struct TailOp {
    input: Operand<I8>,
    more: Option<Operand<I8>>,
    flag: Attr<UnitAttr>,
}

fn outcome(text: &str, options: &ParseOptions) -> String {
    let mut ir = Ir::new(&Context::new());
    let parsed = match ir.parse_source(&Source::new("test.mlir", text), options) {
        Ok(parsed) => parsed,
        Err(error) => return error.to_string(),
    };
    let mut all = PrintOptions::default();
    all.generic = true;
    all.debug_info = true;
    parsed.module.to_text(&ir, &all) + &format!("{} warnings", parsed.warnings.len())
}

const VALUES: &str =
    "%a = \"x.a\"() : () -> i8\n%b = \"x.long\"() : () -> i8\n%wide = \"x.w\"() : () -> i32\n";

/// What `lines` come to, which must be the same where a comment keeps each from being a model.
#[track_caller]
fn same(lines: &str) -> String {
    let mut options = ParseOptions::default();
    options.allow_unregistered = true;
    let text = format!("{VALUES}{lines}\n%end = \"x.end\"() : () -> i8\n");
    let repeated = outcome(&text, &options);
    assert_eq!(repeated, outcome(&text.replace('\n', " //\n"), &options));
    repeated
}

#[test]
fn a_line_is_parsed_once() {
    let text = format!("{VALUES}{}again.tail %a", "again.counted %a\nagain.counted %b\n".repeat(5));
    let (ir, module) = crate::support::parse(&text);
    assert_eq!(crate::support::ops_named(module, "again.counted", &ir).len(), 10);
    assert_eq!(PARSED.load(Ordering::Relaxed), 1);
}

#[test]
fn syntax_that_looks_beyond_its_text_runs_for_each_line() {
    for what in ["operand", "result", "op", "token", "definer"] {
        same(&format!("%p = again.note {what} %a\n%q = again.note {what} %b"));
    }
    assert!(same("%p = again.note same %a, %b\n%q = again.note same %a, %a").contains("\"true\""));
    assert!(same("%p = again.note same %a, %a\n%q = again.note same %a, %b").contains("\"false\""));
    assert!(same("%p = again.note special %a\n%q = again.note special %special").contains("\"true\""));
}

#[test]
fn an_op_may_go_on_after_a_line_that_ended_another() {
    let text = same("again.tail %a\nagain.tail %b\nagain.tail %a\nflag\nagain.tail %b\n, %a");
    assert!(text.contains("<{flag}>") && text.contains("(%1, %0)"), "{text}");
}

#[test]
fn sigils_in_strings_are_no_names() {
    let text = same("%p = \"x.s\"() {s = \"%a ^b\"} : () -> i8\n%q = \"x.s\"() {s = \"%b ^c\"} : () -> i8");
    assert!(text.contains("\"%b ^c\""), "{text}");
}

#[test]
fn each_line_has_its_own_errors_and_warnings() {
    let uses =
        |name: &str| same(&format!("%p = \"x.u\"(%a) : (i8) -> i8\n%q = \"x.u\"({name}) : (i8) -> i8"));
    assert!(uses("%wide").contains(":5:12: error: '%wide' is used as 'i8'"));
    assert!(uses("%none").contains(":5:12: error: use of undeclared value '%none'"));
    assert!(uses("%end").contains("\"x.u\"(%5)"));
    let dropped = "\"again.tail\"(%a) <{odd}> : (i8) -> ()\n";
    assert!(same(&dropped.repeat(3)).ends_with("3 warnings"));
}

#[test]
fn each_line_counts_what_its_aliases_stand_for() {
    let mut options = ParseOptions::default();
    options.limits.alias_expansion = 0;
    let line = "\"x.c\"() {a = [#big, #big]} : () -> ()\n";
    let text = format!("#big = \"{}\"\n{}", "x".repeat(20_000), line.repeat(500));
    options.allow_unregistered = true;
    assert!(outcome(&text, &options).contains("alias_expansion"));
}
