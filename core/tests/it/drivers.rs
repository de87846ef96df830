//! What the drivers and pipelines make of careless patterns and passes, and how much work they do.

use std::cell::Cell;

use odessa::OpState;
use odessa::interfaces::{Branch, Constants};
use odessa::passes::{Cse, Pipeline, Sccp};
use odessa::prelude::*;
use odessa::rewrite::{Conversion, Greedy, Pattern, Patterns};
use odessa::traits::ConstantLike;

use crate::support::{assert_says, ops_named, parse};

const STEPS: &str = r#"
    %a, %b = "x.first"() : () -> (i1, i1)
    "x.second"(%a) ({
      "x.jump"()[^next] : () -> ()
    ^next:
      "x.last"() : () -> ()
    ^other(%argument: i1):
      "x.jump"()[^next] : () -> ()
    }) {key} : (i1) -> ()
    "x.third"() : () -> ()
"#;

/// What a pattern does to `x.second` before it says that it does not match.
type Deed = fn(Op, &mut Rewriter) -> Result;

fn entry(op: Op, ir: &Ir) -> Block {
    op.regions(ir)[0].entry(ir).unwrap()
}

/// For each driver, how it ends and whether the text is what it makes without the pattern.
fn outcomes(deed: Deed) -> [(Result, bool); 2] {
    let drivers: [fn(Patterns, Op, &mut Ir) -> Result; 2] = [
        |patterns, root, ir| Greedy::new(patterns).apply(root, ir).map(drop),
        |patterns, root, ir| Conversion::new(patterns).apply_partial(root, ir),
    ];
    drivers.map(|drive| {
        let (mut ir, module) = parse(STEPS);
        drive(Patterns::default(), *module, &mut ir).unwrap();
        let before = module.display(&ir).to_string();
        let careless = Pattern::new("careless", |op: Op, rw| {
            require(op.name(rw) == "x.second")?;
            deed(op, rw)?;
            Err(NoMatch.into())
        });
        let outcome = drive(Patterns::default().with(careless), *module, &mut ir);
        (outcome, module.display(&ir).to_string() == before)
    })
}

#[test]
fn a_pattern_that_changes_the_ir_and_does_not_match_is_an_error() {
    let deeds: [Deed; 10] = [
        |op, rw| op.set_attr(rw, "other", Attribute::UNIT),
        |op, rw| op.remove_attr(rw, "key"),
        |op, rw| op.next(rw).unwrap().erase(rw),
        |op, rw| entry(op, rw).first_op(rw).unwrap().erase(rw),
        |op, rw| {
            let other = op.prev(rw).unwrap().results(rw)[1];
            op.set_operand(rw, 0, other);
            Ok(())
        },
        |op, rw| {
            op.operands(rw)[0].set_type(rw, Type::I32);
            Ok(())
        },
        |op, rw| {
            op.set_location(rw, Location::UNKNOWN);
            Ok(())
        },
        |op, rw| {
            op.next(rw).unwrap().move_to(rw, InsertPoint::Before(op));
            Ok(())
        },
        |op, rw| {
            entry(op, rw).add_argument(rw, Type::I1, Location::UNKNOWN);
            Ok(())
        },
        |op, rw| {
            let region = op.regions(rw)[0];
            entry(op, rw).move_to_end(rw, region);
            Ok(())
        },
    ];
    for (outcome, _) in deeds.into_iter().flat_map(outcomes) {
        assert_says(
            &outcome.unwrap_err(),
            "pattern `careless` changed the IR, and then said that it did not match",
        );
    }
}

#[test]
fn what_a_pattern_only_created_is_taken_back() {
    let deeds: [Deed; 3] = [
        |op, rw| op.set_attr(rw, "key", Attribute::UNIT),
        |op, rw| {
            op.regions(rw)[0].add_block(rw, [Type::I1]);
            Ok(())
        },
        |op, rw| {
            let new = OpState::unregistered(rw, "x.new")?.operands(op.operands(rw).to_vec());
            rw.create(new)?.set_attr(rw, "key", Attribute::UNIT)
        },
    ];
    for (outcome, is_unchanged) in deeds.into_iter().flat_map(outcomes) {
        outcome.unwrap();
        assert!(is_unchanged);
    }
}

#[test]
fn ir_that_was_invalid_is_not_blamed_on_a_pass() {
    let (mut ir, module) = parse(STEPS);
    ops_named(module, "x.first", &ir)[0].move_to(&mut ir, InsertPoint::Detached);
    let error = Pipeline::new().pass(Cse::default()).run(*module, &mut ir).unwrap_err();
    assert_says(&error, "the IR was invalid before any pass ran");
    assert!(!error.to_string().contains("cse"));
}

#[dialect(name = "work")]
struct Work;

#[op(dialect = Work, name = "number", traits = [ConstantLike, Pure], format = "$value attr-dict")]
struct NumberOp {
    value: Attr<I64Attr>,
    result: OpResult<I64>,
}

#[op(dialect = Work, name = "copy", traits = [Pure], format = "$input attr-dict", fold = Self::folded)]
struct CopyOp {
    input: Operand<I64>,
    result: OpResult<I64>,
}

impl CopyOp {
    fn folded(self, known: Constants<Self>, _: &Ir) -> Option<Attribute> {
        known.input()
    }
}

#[op(dialect = Work, name = "jump", traits = [Terminator, Branch], format = "$to `(` $values `)` attr-dict")]
struct JumpOp {
    to: Successor,
    values: Vec<Operand<I64>>,
}

thread_local! {
    static LOOKS_AT_JUMPS: Cell<usize> = const { Cell::new(0) };
}

impl Branch for JumpOp {
    fn successor_operands<'a>(&self, ir: &'a Ir, _: usize) -> &'a [Value] {
        LOOKS_AT_JUMPS.set(LOOKS_AT_JUMPS.get() + 1);
        self.operands(ir)
    }
}

fn list(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(", ")
}

#[test]
fn sccp_looks_at_a_wide_branch_only_a_few_times() {
    // Each time round the loop, one more argument turns out to vary: directly, or through a copy.
    for source in ["%a", "%c"] {
        let copies: String = (0..200).map(|at| format!("%c{at} = work.copy %a{at}\n")).collect();
        let (mut ir, module) = parse(&format!(
            "\"x.body\"() ({{ %one = work.number 1  %two = work.number 2  work.jump ^loop({})
             ^loop({}): {copies} work.jump ^loop(%two, {}) }}) : () -> ()",
            list(200, |_| "%one".into()),
            list(200, |at| format!("%a{at}: i64")),
            list(199, |at| format!("{source}{at}")),
        ));
        LOOKS_AT_JUMPS.set(0);
        Sccp::default().run(*module, &mut ir).unwrap();
        assert!((2..10).contains(&LOOKS_AT_JUMPS.get()), "{} looks", LOOKS_AT_JUMPS.get());
    }
}

#[test]
fn the_greedy_driver_looks_at_a_wide_op_only_a_few_times() {
    // A chain of dead ops, which go from the last to the first, each with a use of the wide op.
    let chain: String = (0..200)
        .map(|at| format!("%v{} = unrealized_conversion_cast %v{at}, %w#{at} : i8, i8 to i8\n", at + 1))
        .collect();
    let types = list(200, |_| "i8".into());
    let (mut ir, module) = parse(&format!("%v0, %w:200 = \"x.wide\"() : () -> (i8, {types})\n{chain}"));
    let looks = Cell::new(0);
    let counting = Pattern::new("counting", |op: Op, rw| {
        looks.set(looks.get() + usize::from(op.name(rw) == "x.wide"));
        Err(NoMatch.into())
    });
    Greedy::new(Patterns::default().with(counting)).apply(*module, &mut ir).unwrap();
    assert_eq!(module.walk(&ir).count(), 2);
    assert!(looks.get() < 5, "{} looks", looks.get());
}
