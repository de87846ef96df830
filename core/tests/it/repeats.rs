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

static NOTED: AtomicUsize = AtomicUsize::new(0);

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
            "count" => NOTED.fetch_add(1, Ordering::Relaxed).to_string(),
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

/// Only a long text has models.
fn padded(text: &str) -> String {
    format!("{text}\n//{}", " ".repeat(1 << 17))
}

fn outcome(text: &str, options: &ParseOptions) -> String {
    let mut ir = Ir::new(&Context::new());
    let parsed = match ir.parse_source(&Source::new("test.mlir", padded(text)), options) {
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
fn a_line_is_parsed_only_twice() {
    let text = format!("{VALUES}{}again.tail %a", "again.counted %a\nagain.counted %b\n".repeat(5));
    let (ir, module) = crate::support::parse(&padded(&text));
    assert_eq!(crate::support::ops_named(module, "again.counted", &ir).len(), 10);
    assert_eq!(PARSED.load(Ordering::Relaxed), 2);
}

/// Two lines of `first`, which make a model if anything does, and one of `last`. Each has a result.
#[track_caller]
fn third(first: &str, last: &str) -> String {
    same(&format!("%p = {first}\n%q = {first}\n%r = {last}"))
}

#[test]
fn syntax_that_looks_beyond_its_text_runs_for_each_line() {
    for what in ["operand", "result", "op", "token", "definer"] {
        third(&format!("again.note {what} %a"), &format!("again.note {what} %b"));
    }
    assert!(third("again.note same %a, %b", "again.note same %a, %a").contains("\"true\""));
    assert!(third("again.note same %a, %a", "again.note same %a, %b").contains("\"false\""));
    assert!(third("again.note special %a", "again.note special %special").contains("\"true\""));
}

#[test]
fn syntax_that_makes_something_new_each_time_runs_for_each_line() {
    let lines: String = (0..5).map(|at| format!("%v{at} = again.note count %a\n")).collect();
    crate::support::parse(&padded(&format!("{VALUES}{lines}%end = again.note last %a")));
    assert_eq!(NOTED.load(Ordering::Relaxed), 5);
}

#[test]
fn an_op_may_go_on_after_a_line_that_ended_another() {
    let text = same(&("again.tail %a\n".repeat(4) + "flag\nagain.tail %b\n, %a"));
    assert!(text.contains("<{flag}>") && text.contains("(%1, %0)"), "{text}");
}

#[test]
fn sigils_in_strings_are_no_names() {
    let text = third(r#""x.s"() {s = "%a ^b"} : () -> i8"#, r#""x.s"() {s = "%b ^c"} : () -> i8"#);
    assert!(text.contains("\"%b ^c\""), "{text}");
}

#[test]
fn each_line_has_its_own_errors_and_warnings() {
    let uses = |name: &str| third("\"x.u\"(%a) : (i8) -> i8", &format!("\"x.u\"({name}) : (i8) -> i8"));
    assert!(uses("%wide").contains(":6:12: error: '%wide' is used as 'i8'"));
    assert!(uses("%none").contains(":6:12: error: use of undeclared value '%none'"));
    assert!(uses("%end").contains("\"x.u\"(%6)"));
    let dropped = "\"again.tail\"(%a) <{odd}> : (i8) -> ()\n";
    assert!(same(&dropped.repeat(5)).ends_with("5 warnings"));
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
