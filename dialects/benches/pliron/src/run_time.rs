//! Builds, verifies and prints 2,000 functions of 100 binary ops, on one thread, each side in its own process.

use std::process::Command;
use std::time::Instant;

const FUNCTIONS: usize = 2000;
const OPS_EACH: usize = 100;
const RUNS: usize = 21;
const FIGURES: [&str; 4] = ["build, ns an op", "verify, ns an op", "print, ns an op", "memory, bytes an op"];

pub fn compare() {
    let run = |side| {
        let output = Command::new(std::env::current_exe().unwrap()).arg(side).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).split_whitespace().map(|figure| figure.parse().unwrap()).collect()
    };
    let runs: Vec<[Vec<f64>; 2]> = (0..RUNS).map(|_| ["odessa", "pliron"].map(run)).collect();
    for (index, what) in FIGURES.iter().enumerate() {
        let best = |side: usize| runs.iter().map(|run| run[side][index]).fold(f64::INFINITY, f64::min);
        crate::row(what, best(0), best(1));
    }
}

fn resident_bytes() -> f64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap();
    line.trim_end_matches("kB").trim().parse::<f64>().unwrap() * 1024.0
}

/// Prints the figures of one run.
fn measure<T>(build: impl FnOnce() -> T, verify: impl FnOnce(&T), print: impl FnOnce(&T) -> String) {
    let before = resident_bytes();
    let start = Instant::now();
    let built = build();
    let built_at = start.elapsed();
    let bytes = resident_bytes() - before;
    verify(&built);
    let verified_at = start.elapsed();
    let text = print(&built);
    let times = [built_at, verified_at - built_at, start.elapsed() - verified_at];
    assert_eq!(text.matches("bench.add").count(), FUNCTIONS * OPS_EACH);
    for total in times.map(|time| time.as_nanos() as f64).into_iter().chain([bytes]) {
        println!("{}", total / (FUNCTIONS * OPS_EACH) as f64);
    }
}

pub fn with_odessa() {
    use odessa::prelude::*;
    use odessa_dialects::func::{FuncOp, ReturnOp};

    #[dialect(name = "bench")]
    struct Bench;

    #[op(dialect = Bench, name = "add", traits = [SameOperandsAndResultType], format = "$lhs `,` $rhs attr-dict `:` type($result)")]
    struct AddOp {
        lhs: Operand,
        rhs: Operand,
        result: OpResult,
    }

    let cx = Context::new();
    cx.set_threading(false);
    let build = || {
        let mut ir = Ir::new(&cx);
        let module = ModuleOp::new(&mut ir);
        let signature = Type::function(&cx, [Type::I64; 2], [Type::I64]);
        let end = InsertPoint::End(module.body_block(&ir));
        for index in 0..FUNCTIONS {
            let function = FuncOp::build(format!("f{index}"), signature).body_with([Type::I64; 2], |b, arguments| {
                let mut older = arguments[0];
                let mut newer = arguments[1];
                for _ in 0..OPS_EACH {
                    (older, newer) = (newer, b.value(AddOp::build(newer, older))?);
                }
                b.create(ReturnOp::build([newer])).map(|_| ())
            });
            Builder::new(&mut ir, end).create(function).unwrap();
        }
        (ir, module)
    };
    let mut options = odessa::text::PrintOptions::default();
    options.assume_verified = true;
    measure(build, |(ir, module)| drop(module.verify(ir).unwrap()), |(ir, module)| module.to_text(ir, &options));
}

pub fn with_pliron() {
    use pliron::builtin::op_interfaces::*;
    use pliron::builtin::ops::{FuncOp, ModuleOp};
    use pliron::builtin::types::{FunctionType, IntegerType, Signedness};
    use pliron::context::Context;
    use pliron::derive::pliron_op;
    use pliron::op::{Op, verify_op};
    use pliron::operation::Operation;
    use pliron::printable::Printable;

    #[pliron_op(
        name = "bench.add",
        format = "$0 `, ` $1 ` : ` type($0)",
        interfaces = [NOpdsInterface<2>, OneResultInterface, SameOperandsType, SameResultsType, SameOperandsAndResultType],
        verifier = "succ"
    )]
    struct AddOp;

    #[pliron_op(name = "bench.return", format = "$0", interfaces = [IsTerminatorInterface], verifier = "succ")]
    struct ReturnOp;

    let mut cx = Context::new();
    let build = move || {
        let ty = IntegerType::get(&cx, 64, Signedness::Signless).into();
        let module = ModuleOp::new(&mut cx, "m".try_into().unwrap());
        let signature = FunctionType::get(&cx, vec![ty; 2], vec![ty]);
        for index in 0..FUNCTIONS {
            let function = FuncOp::new(&mut cx, format!("f{index}").try_into().unwrap(), signature);
            module.append_operation(&mut cx, function.get_operation(), 0);
            let block = function.get_entry_block(&cx);
            let mut older = block.deref(&cx).get_argument(0);
            let mut newer = block.deref(&cx).get_argument(1);
            for _ in 0..OPS_EACH {
                let op = Operation::new(&mut cx, AddOp::get_concrete_op_info(), vec![ty], vec![newer, older], vec![], 0);
                op.insert_at_back(block, &cx);
                (older, newer) = (newer, op.deref(&cx).get_result(0));
            }
            Operation::new(&mut cx, ReturnOp::get_concrete_op_info(), vec![], vec![newer], vec![], 0).insert_at_back(block, &cx);
        }
        (cx, module)
    };
    measure(build, |(cx, module)| verify_op(module, cx).unwrap(), |(cx, module)| module.disp(cx).to_string());
}
