//! Giving memory back.

use odessa::Mapping;
use odessa::passes::Pipeline;
use odessa::prelude::*;
use odessa::text::PrintOptions;

use super::{ops_named, parse};

const PROGRAM: &str = r#"func.func @f(%x: i32) -> i32 attributes {my.note} {
      cf.br ^define
    ^use(%y: i32):
      %sum = arith.addi %later, %y : i32
      cf.switch %sum : i32, [default: ^use(%later : i32), 1: ^end, 2: ^use(%sum : i32)]
    ^define:
      %later = "my.op"(%x) <{p = 1}> ({ "my.use"(%x) : (i32) -> () }) : (i32) -> i32 loc("here")
      cf.br ^use(%later : i32)
    ^end:
      return %later : i32
    }"#;

#[test]
fn compaction_keeps_all_that_is_alive_and_nothing_else() {
    let (mut ir, module) = parse(PROGRAM);
    let function = ops_named(module, "func.func", &ir)[0];
    let later = ops_named(module, "my.op", &ir)[0].results(&ir)[0];
    let detached = function.deep_clone(&mut ir, &mut Mapping::default());
    let size = format!("{ir:?}");
    let mut erased = function;
    for _ in 0..100 {
        erased = function.deep_clone(&mut ir, &mut Mapping::default());
        erased.erase(&mut ir).unwrap();
    }
    later.set_given_name(&mut ir, "later");
    let mut options = PrintOptions::default();
    options.debug_info = true;
    options.keep_names = true;
    let text = module.to_text(&ir, &options);
    let users: Vec<Op> = later.users(&ir).collect();

    let new = ir.compact().unwrap();
    assert_eq!(format!("{ir:?}"), size);
    assert_eq!(new.op(erased), None);
    assert_eq!(new.op(module).unwrap().to_text(&ir, &options), text);
    new.op(module).unwrap().verify(&ir).unwrap();
    assert!(new.op(detached).unwrap().is_equivalent(&ir, new.op(function).unwrap()));
    assert!(new.value(later).unwrap().users(&ir).eq(users.into_iter().filter_map(|user| new.op(user))));
}

#[pass(name = "test-compact")]
struct Compact;

impl Pass for Compact {
    fn run(&self, _: Op, ir: &mut Ir) -> Result {
        ir.compact().map(drop)
    }
}

#[test]
fn a_pass_can_not_compact() {
    let (mut ir, module) = parse(PROGRAM);
    let error = Pipeline::new().pass(Compact).run(module, &mut ir).unwrap_err();
    assert!(error.to_string().contains("can't compact the IR while a pass"), "{error}");
}
