//! Threads change nothing but the time.

use std::fmt::Write;
use std::sync::{Condvar, Mutex};
use std::thread::ThreadId;
use std::time::Duration;

use odessa::prelude::*;
use odessa::text::{OpParser, OpPrinter, ParseOptions, PrintOptions, Source};

/// Enough modules for the work to be shared out, with `special` in every five hundredth.
fn modules(special: impl Fn(usize) -> String) -> String {
    let mut text = String::new();
    for index in 0..3000 {
        let extra = if index % 500 == 499 { special(index) } else { String::new() };
        let width = index % 9 + 1;
        writeln!(
            text,
            "  module @m{index} {{\n    %0 = \"x.a\"() : () -> i{width}\n    \"x.b\"(%0) : (i{width}) -> () {extra}\n  }}"
        )
        .unwrap();
    }
    text
}

/// All that can be seen of the IR: its text, the handles of its ops, and the order of uses. Or else the errors.
fn outcome(text: &str, options: &ParseOptions, threading: bool) -> String {
    let mut ir = Ir::new(&Context::new());
    ir.set_threading(threading);
    let parsed = match ir.parse_source(&Source::new("test.mlir", text), options) {
        Ok(parsed) => parsed,
        Err(errors) => return errors.to_string(),
    };
    let mut with_locations = PrintOptions::default();
    with_locations.debug_info = true;
    let mut seen = parsed.module.display(&ir).to_string() + &parsed.module.to_text(&ir, &with_locations);
    parsed.warnings.iter().for_each(|warning| writeln!(seen, "{warning}").unwrap());
    for op in parsed.module.walk(&ir) {
        let blocks: Vec<_> = op.regions(&ir).iter().flat_map(|region| region.blocks(&ir)).collect();
        let values = op.results(&ir).iter().chain(blocks.iter().flat_map(|block| block.arguments(&ir)));
        let uses =
            values.flat_map(|value| value.uses(&ir)).chain(blocks.iter().flat_map(|block| block.uses(&ir)));
        write!(seen, "{op:?} {:?} {:?}", op.prev(&ir), op.parent(&ir)).unwrap();
        uses.for_each(|each| write!(seen, " {:?}#{}", each.op, each.index).unwrap());
        seen.push('\n');
    }
    seen
}

#[track_caller]
fn same_with(options: &mut ParseOptions, text: &str) -> String {
    options.allow_unregistered = true;
    let [shared, alone] = [true, false].map(|threading| outcome(text, options, threading));
    assert_eq!(shared.lines().zip(alone.lines()).find(|(a, b)| a != b), None);
    assert_eq!(shared.len(), alone.len());
    alone
}

#[track_caller]
fn same(text: &str) -> String {
    same_with(&mut ParseOptions::default(), text)
}

/// The threads that have come to one stage of the work.
struct Meeting {
    threads: Mutex<Vec<ThreadId>>,
    arrival: Condvar,
}

static PARSING: Meeting = Meeting::new();
static VERIFYING: Meeting = Meeting::new();
static PRINTING: Meeting = Meeting::new();

impl Meeting {
    const fn new() -> Meeting {
        Meeting { threads: Mutex::new(Vec::new()), arrival: Condvar::new() }
    }

    /// The first to come waits for a second, so it can't do all the work before another has started.
    fn attend(&self) {
        let mut threads = self.threads.lock().unwrap();
        let this = std::thread::current().id();
        if !threads.contains(&this) {
            threads.push(this);
            self.arrival.notify_all();
            // The limit only turns a hang into a failure.
            drop(
                self.arrival
                    .wait_timeout_while(threads, Duration::from_secs(60), |threads| threads.len() < 2),
            );
        }
    }
}

#[dialect(name = "meet")]
struct Meet;

#[op(dialect = Meet, name = "here", parse = Self::parse, print = Self::print, verify = Self::check)]
struct HereOp;

impl HereOp {
    fn parse(_: &mut OpParser<'_>) -> Result<HereOpBuilder<'static>> {
        PARSING.attend();
        Ok(HereOp::build())
    }

    fn print(self, _: &mut OpPrinter<'_>) {
        PRINTING.attend();
    }

    fn check(self, _: &Ir) -> Result {
        VERIFYING.attend();
        Ok(())
    }
}

#[test]
fn a_second_thread_parses_verifies_and_prints() {
    if std::thread::available_parallelism().map_or(1, usize::from) == 1 {
        return eprintln!("skipped: this machine has one core");
    }
    let text = format!("module {{\n{}}}", modules(|_| "meet.here".into()));
    let (ir, module) = crate::support::parse(&text);
    assert_eq!(module.display(&ir).to_string().matches("meet.here").count(), 6);
    for (stage, meeting) in [("parsing", &PARSING), ("verifying", &VERIFYING), ("printing", &PRINTING)] {
        assert!(meeting.threads.lock().unwrap().len() > 1, "one thread did all the {stage}");
    }
}

#[test]
fn aliases_numbered_attributes_and_resources_keep_their_order() {
    let special = |index: usize| {
        format!(
            r#""x.c"() {{a = #one, d = [distinct[{}]<>], m = affine_map<() -> ({index})>, r = dense_resource<r{}> : tensor<1xi8>}} : () -> ()"#,
            index % 2000,
            index % 1000,
        )
    };
    let text = same(&format!("#one = 1 : i8\nmodule {{\n{}}}", modules(special)));
    assert!(text.contains("distinct[3]<>") && !text.contains("distinct[4]<>"));
    assert!(text.contains("#map5") && text.contains("dense_resource<r999>") && !text.contains("r999_"));
}

#[test]
fn blocks_forward_uses_and_later_locations_survive() {
    let special = r#""x.f"() ({ ^a(%p: i1 loc(#later)): "x.br"(%q)[^b, ^b] {k} : (i8) -> () loc(#later)
        ^b: "x.br"()[^b] : () -> () }) : () -> () %q = "x.q"() <{p = 1}> : () -> i8"#;
    let text = same(&format!("{}#later = loc(\"far\":7:7)", modules(|_| special.into())));
    assert_eq!(text.matches("// 3 preds: ^bb0, ^bb0, ^bb1").count(), 12);
    assert!(text.contains("loc(\"far\":7:7)"));
}

#[test]
fn values_between_the_modules_stay_in_scope() {
    let half = modules(|_| String::new());
    let define = "%v = \"x.v\"() : () -> i1\n";
    let take = "\"x.use\"(%v) : (i1) -> ()\n";
    let other = half.replace("@m", "@n");
    assert!(same(&[&half, take, &other, define].concat()).contains("\"x.use\"(%0)"));
    let clash = same(&[&half, "%0 = \"x.v\"() : () -> i1\n", &other].concat());
    assert!(clash.contains("redefinition of value '%0'"), "{clash}");
}

#[test]
fn indentation_that_misleads_does_no_harm() {
    let text = modules(|_| String::new());
    let flat: String = text.lines().flat_map(|line| [line.trim_start(), "\n"]).collect();
    assert!(same(&flat).contains("@m2999"));
    let continued = text.replace("  }\n", "  }\n  loc(\"after\":1:1)\n");
    assert!(same(&continued).matches("\"after\"").count() == 1);
}

#[test]
fn diagnostics_come_in_the_same_order() {
    let invalid = same(&modules(|_| "module attributes {unprefixed} {}".into()));
    assert_eq!(invalid.matches("error:").count(), 6);
    let malformed = same(&modules(|index| if index > 2000 { "]".into() } else { String::new() }));
    assert!(malformed.contains(":9999:") && malformed.matches("error:").count() == 1, "{malformed}");
    let dropped = same(&modules(|_| "\"builtin.module\"() <{odd}> ({^b:}) : () -> ()".into()));
    assert_eq!(dropped.matches("warning:").count(), 6);
}

#[test]
fn what_aliases_stand_for_is_counted_over_the_whole_text() {
    let mut options = ParseOptions::default();
    options.limits.alias_expansion = 0;
    let many = format!("\"x.c\"() {{a = [{}#big]}} : () -> ()", "#big, ".repeat(400));
    let text = format!("#big = \"{}\"\n{}", "x".repeat(20_000), modules(|_| many.clone()));
    assert!(same_with(&mut options, &text).contains("alias_expansion"));
}

#[test]
fn the_blocks_of_one_large_region_print_the_same() {
    let blocks: String =
        (0..9000).map(|at| format!("\"x.br\"()[^b{at}, ^b{}] : () -> ()\n^b{at}:\n", at / 2)).collect();
    let text = same(&format!("\"x.f\"() ({{\n{blocks}\"x.end\"() : () -> ()\n}}) : () -> ()"));
    assert!(text.contains("^bb9000:  // pred: ^bb8999"));
}

const BLOCKS: usize = 1500;

/// One function of many blocks, whose ops use values and blocks from far above and below. Three have `special` in them.
fn function(special: impl Fn(usize) -> String) -> String {
    let mut random = fastrand::Rng::with_seed(7);
    let mut text = String::from("\"x.f\"() ({\n^entry(%first: i8):\n");
    text += "  %known = \"x.known\"() : () -> i8\n  \"x.end\"() : () -> ()\n";
    // No branch leads to these blocks, so any order of their values is valid.
    for at in 0..BLOCKS {
        let [far, other, target] = [(); 3].map(|()| random.usize(..BLOCKS));
        let extra = if at % 500 == 400 { special(at) } else { String::new() };
        writeln!(
            text,
            "^b{at}(%argument_{at}: i8):\n  %v{at}:2 = \"x.a\"(%first, %argument_{far}, %v{other}#1) : (i8, i8, i1) -> (i8, i1)\n  \
             \"x.r\"() ({{ %inner = \"x.b\"(%v{far}#0) : (i8) -> i8 }}) : () -> ()\n  {extra}\n  \
             \"x.br\"(%v{at}) [^b{target}, ^b{}] : (i8) -> ()",
            (at + 1) % BLOCKS
        )
        .unwrap();
    }
    text + "}) : () -> ()"
}

#[test]
fn the_pieces_of_one_function_are_linked_by_their_names() {
    let text = function(|_| String::new());
    assert_eq!(same(&text).matches("\"x.a\"(%arg0, ").count(), 2 * BLOCKS);
    let mut options = ParseOptions::default();
    options.keep_names = true;
    assert!(same_with(&mut options, &text).contains("^bb1500("));
}

#[test]
fn names_that_clash_across_pieces_give_the_first_error() {
    for (special, error) in [
        (r#"%first = "x.c"() : () -> i8"#, "redefinition of value '%first'"),
        (r#""x.r"() ({ %v3 = "x.c"() : () -> i8 }) : () -> ()"#, "redefinition of value '%v3'"),
        (r#""x.c"(%first) : (f32) -> ()"#, "'%first' is used as 'f32'"),
        (r#""x.c"(%v1499) : (f32) -> ()"#, "'%v1499' is defined with type"),
        (r#""x.c"(%v2#2) : (i8) -> ()"#, "'%v2' has no result #2"),
        (r#""x.c"(%nowhere) : (i8) -> ()"#, "undeclared value '%nowhere'"),
        ("\"x.br\"() [^nowhere] : () -> ()", "undefined block '^nowhere'"),
        ("\"x.end\"() : () -> ()\n^b5:", "redefinition of block '^b5'"),
    ] {
        let found = same(&function(|at| if at > 500 { special.into() } else { String::new() }));
        assert!(found.contains(error), "{special} gives {}", &found[..found.len().min(300)]);
    }
}

/// Its syntax notes whether an op is known to define its operand.
#[op(dialect = Meet, name = "look", parse = Self::parse, print = Self::print)]
struct LookOp {
    input: Operand,
    is_defined: Attr<odessa::constraints::UnitAttr>,
}

impl LookOp {
    fn parse(p: &mut OpParser<'_>) -> Result<LookOpBuilder<'static>> {
        let operand = p.operand()?;
        let input = p.resolve(operand, Type::I8)?;
        Ok(LookOp::build(input).is_defined(input.defining_op(p.ir()).is_some()))
    }

    fn print(self, p: &mut OpPrinter<'_>) {
        let is_defined = self.is_defined(p.ir());
        p.write(if is_defined { " defined" } else { " undefined" });
    }
}

#[test]
fn syntax_that_looks_at_an_earlier_value_sees_that_value() {
    let text = same(&function(|_| "meet.look %known".into()));
    assert_eq!(text.matches("meet.look defined").count(), 6);
}

#[test]
fn threads_that_share_a_context_get_the_same_types() {
    let cx = Context::new();
    let make = |size: i64| Type::tensor(&cx, [size], Type::integer(&cx, size as u32 % 50 + 1)).unwrap();
    let made: Vec<Vec<Type>> = std::thread::scope(|scope| {
        let threads: Vec<_> = (0..4).map(|_| scope.spawn(|| (0..2000).map(make).collect())).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    });
    assert!(made.iter().all(|types| *types == made[0]));
    assert_eq!(made[0].iter().collect::<std::collections::HashSet<_>>().len(), 2000);
}

#[test]
fn a_large_file_is_read_whole() {
    let text: String = (0..150_001).map(|line| format!("// {line}\n")).collect();
    let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("large.mlir");
    std::fs::write(&path, &text).unwrap();
    assert!(text.len() > 1 << 20 && Source::read(&Context::new(), &path).unwrap().text() == text);
}
