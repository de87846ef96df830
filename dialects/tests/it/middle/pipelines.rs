//! What a pass can do besides changing the IR, and passes on several threads.

use std::cell::Cell;
use std::sync::Arc;

use odessa::analysis::{Liveness, Loops};
use odessa::passes::{Canonicalize, Mem2Reg, Pipeline, SendPipeline, Statistic};
use odessa::prelude::*;
use odessa::tools::{Exit, Streams, run_opt};
use odessa_dialects::func::FuncOp;

use super::parse;

/// Enough functions for several threads. The one at `special` has the attribute `my.special`.
fn many_functions(special: usize) -> String {
    let function = |index: usize| {
        let attributes = if index == special { "attributes {my.special}" } else { "" };
        let steps = (0..30).map(|at| {
            format!(
                "%k{at} = arith.constant {} : i32  %v{at} = memref.load %slot[] : memref<i32>
                %w{at} = arith.addi %k{at}, %v{at} : i32  memref.store %w{at}, %slot[] : memref<i32>
                cf.cond_br %c, ^b{at}, ^end  ^b{at}:\n",
                (index + at) % 3
            )
        });
        format!(
            "func.func @f{index}(%x: i32, %c: i1) -> i32 {attributes} {{
            %slot = memref.alloca() : memref<i32>  memref.store %x, %slot[] : memref<i32>
            {}  cf.br ^end
            ^end: %r = memref.load %slot[] : memref<i32>  return %r : i32 }}\n",
            steps.collect::<String>()
        )
    };
    (0..70).map(function).collect()
}

/// Marks each function and warns of it.
#[pass(name = "test-mark", on = FuncOp, isolated)]
struct Mark {
    /// What to do at the special one: `fail`, or `stray` to its module.
    special: String,
    /// Functions seen.
    #[statistic]
    functions: Statistic,
}

impl Pass for Mark {
    fn run(&self, op: Op, ir: &mut Ir) -> Result {
        self.functions.add(1);
        op.warn(ir, "is marked");
        let module = op.parent(ir).unwrap();
        let mark = if module.attr(ir, "my.strayed").is_some() { "my.late" } else { "my.early" };
        op.set_attr(ir, mark, Attribute::UNIT)?;
        match (op.attr(ir, "my.special"), &*self.special) {
            (Some(_), "fail") => bail!("is special"),
            (Some(_), "stray") => module.set_attr(ir, "my.strayed", Attribute::UNIT),
            _ => Ok(()),
        }
    }
}

fn tool(text: &str, flags: &[&str]) -> (Exit, String, String) {
    let mut output = Vec::new();
    let mut errors = Vec::new();
    let exit =
        run_opt(flags, Streams { input: &mut text.as_bytes(), output: &mut output, errors: &mut errors });
    (exit, String::from_utf8(output).unwrap(), String::from_utf8(errors).unwrap())
}

#[test]
fn threads_change_neither_text_nor_diagnostics() {
    let text = many_functions(40);
    let shipped = "-p=builtin.module(func.func(mem2reg, sccp, canonicalize, cse))";
    for (passes, warnings) in
        [(shipped, 0), ("--test-mark=special=fail", 41), ("--test-mark=special=stray", 70)]
    {
        let flags =
            ["--mlir-disable-threading", passes, "--mlir-print-debuginfo", "--mlir-print-value-users"];
        let alone = tool(&text, &flags);
        assert!(tool(&text, &flags[1..]) == alone, "{passes}");
        assert_eq!(alone.0 == Exit::Success, warnings != 41, "{}", alone.2);
        assert_eq!(alone.2.matches("warning: 'func.func' op is marked").count(), warnings);
    }
}

#[test]
fn the_tool_sums_statistics() {
    let (_, _, errors) =
        tool("func.func private @f()", &["--test-mark", "--test-mark", "--mlir-pass-statistics"]);
    assert!(errors.ends_with("test-mark\n  (S) 2 functions - Functions seen.\n"), "{errors}");
}

/// It is neither `Send` nor `Sync`.
#[pass(name = "test-number", on = FuncOp, keeps = [Loops])]
struct Number {
    #[state(default = std::rc::Rc::new(Cell::new(5)))]
    next: std::rc::Rc<Cell<i64>>,
}

impl Pass for Number {
    fn run(&self, op: Op, ir: &mut Ir) -> Result {
        let number = Attribute::int(ir, Type::I64, self.next.replace(self.next.get() + 1));
        op.set_attr(ir, "my.number", number)
    }
}

#[test]
fn a_pipeline_with_state_goes_to_another_thread() {
    let (mut ir, module) = parse("func.func private @f()  func.func private @g()");
    let inner = SendPipeline::new().pass(Mem2Reg::default());
    let pipeline = SendPipeline::parse(&ir, "builtin.module(test-number)").unwrap().nest::<FuncOp>(inner);
    let text = std::thread::spawn(move || {
        pipeline.into_pipeline().unwrap().run(module, &mut ir).unwrap();
        module.display(&ir).to_string()
    });
    assert!(text.join().unwrap().contains("@g() attributes {my.number = 6"));
}

#[test]
fn an_analysis_lasts_until_a_change_that_does_not_keep_it() {
    let (mut ir, module) = parse("func.func @f() { %0 = arith.constant 0 : i8  return }");
    let loops = module.analysis::<Loops>(&ir);
    let liveness = module.analysis::<Liveness>(&ir);
    Pipeline::new().pass(Mem2Reg::default()).run(module, &mut ir).unwrap();
    assert!(Arc::ptr_eq(&liveness, &module.analysis(&ir)));
    Pipeline::new().pass(Number::default()).run(module, &mut ir).unwrap();
    assert!(Arc::ptr_eq(&loops, &module.analysis(&ir)) && !Arc::ptr_eq(&liveness, &module.analysis(&ir)));
    Pipeline::new().pass(Canonicalize::default()).run(module, &mut ir).unwrap();
    assert!(!Arc::ptr_eq(&loops, &module.analysis(&ir)));
}
