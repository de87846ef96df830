//! No move, and no change that fails, loses IR or makes something hold itself.

use std::panic::{AssertUnwindSafe, catch_unwind};

use odessa::OpState;
use odessa::prelude::*;

use crate::support::{assert_says, ops_named, parse};

const NEST: &str = r#"
    %a = "x.a"() : () -> i1
    %b = "x.b"() ({
      "x.c"(%a)[^next] : (i1) -> ()
    ^next:
      "x.d"() : () -> ()
      "x.e"() ({ %f = "x.f"() : () -> i1 }) : () -> ()
    }) : () -> i1
    "x.g"(%a, %b) : (i1, i1) -> ()
"#;

struct Nest {
    ir: Ir,
    module: ModuleOp,
    text: String,
}

impl Nest {
    fn new() -> Nest {
        let (ir, module) = parse(NEST);
        let text = module.display(&ir).to_string();
        Nest { ir, module, text }
    }

    fn op(&self, letter: char) -> Op {
        ops_named(self.module, &format!("x.{letter}"), &self.ir)[0]
    }

    fn block_of(&self, letter: char) -> Block {
        self.op(letter).block(&self.ir).unwrap()
    }

    fn region_of(&self, letter: char) -> Region {
        self.op(letter).parent_region(&self.ir).unwrap()
    }

    /// The ops of `block`, by their letters.
    fn letters(&self, block: Block) -> String {
        block.ops(&self.ir).map(|op| &op.name(&self.ir)[2..]).collect()
    }

    fn wrapper<'a>(&self, fill: impl FnOnce(&mut Builder<'_>) -> Result + 'a) -> OpState<'a> {
        OpState::unregistered(&self.ir, "x.w").unwrap().region_with([], |b, _| fill(b))
    }

    #[track_caller]
    fn assert_unchanged(&self) {
        assert_eq!(self.module.display(&self.ir).to_string(), self.text);
    }

    #[track_caller]
    fn assert_refuses(&mut self, change: impl FnOnce(&mut Ir)) {
        let panic = catch_unwind(AssertUnwindSafe(|| change(&mut self.ir))).unwrap_err();
        assert!(panic.downcast_ref::<&str>().unwrap().contains("into itself"));
        self.assert_unchanged();
    }
}

#[test]
fn nothing_moves_into_itself() {
    let mut nest = Nest::new();
    let [b, d, f] = ['b', 'd', 'f'].map(|letter| nest.op(letter));
    let [outer, inner] = ['d', 'f'].map(|letter| nest.block_of(letter));
    let [outer_region, inner_region] = ['d', 'f'].map(|letter| nest.region_of(letter));
    for point in
        [InsertPoint::Before(d), InsertPoint::After(f), InsertPoint::Start(outer), InsertPoint::End(inner)]
    {
        nest.assert_refuses(|ir| b.move_to(ir, point));
        nest.assert_refuses(|ir| outer.move_ops_to(ir, point));
        let error = Rewriter::before(b, &mut nest.ir).inline_block(outer, point, &[]).unwrap_err();
        assert_says(&error, "can't inline a block into itself");
    }
    nest.assert_refuses(|ir| outer.move_to_end(ir, inner_region));
    nest.assert_refuses(|ir| outer.move_before(ir, inner));
    nest.assert_refuses(|ir| outer.move_after(ir, inner));
    nest.assert_refuses(|ir| outer_region.move_blocks_to(ir, inner_region));
    nest.assert_refuses(|ir| Rewriter::before(b, ir).inline_region(outer_region, outer));
    nest.assert_refuses(|ir| Rewriter::before(b, ir).inline_region(outer_region, inner));
}

#[test]
fn an_op_is_not_created_within_its_own_region() {
    let mut nest = Nest::new();
    let region = Region::new(&mut nest.ir);
    let block = region.add_block(&mut nest.ir, []);
    let holder = OpState::unregistered(&nest.ir, "x.w").unwrap().region(region);
    let error = Builder::new(&mut nest.ir, InsertPoint::End(block)).create(holder).unwrap_err();
    assert_says(&error, "can't be inserted into its own region");
    assert_eq!(region.parent(&nest.ir), None);

    let outer = nest.op('b');
    let wrapper = nest.wrapper(|b| {
        b.insert(outer);
        Ok(())
    });
    let point = InsertPoint::Before(nest.op('f'));
    assert_says(&Builder::new(&mut nest.ir, point).create(wrapper).unwrap_err(), "into its own region");
    nest.assert_unchanged();
}

#[test]
fn a_region_is_not_given_twice() {
    let mut ir = Ir::new(&Context::new());
    let [first, second] = [Region::new(&mut ir), Region::new(&mut ir)];
    let op = OpState::unregistered(&ir, "x.w").unwrap().region(second).region(first).region(second);
    assert_says(
        &Builder::new(&mut ir, InsertPoint::Detached).create(op).unwrap_err(),
        "already belongs to an op",
    );
}

#[test]
fn a_wrapper_takes_the_place_of_what_it_wraps() {
    for (wrapped, expected) in [("b", "awzg"), ("ab", "wzg"), ("bg", "awz"), ("gba", "wz")] {
        for beside in [InsertPoint::Before, InsertPoint::After] {
            let mut nest = Nest::new();
            let ops: Vec<Op> = wrapped.chars().map(|letter| nest.op(letter)).collect();
            let wrapper = nest.wrapper(|b| {
                ops.iter().for_each(|&op| b.insert(op));
                Ok(())
            });
            let later = OpState::unregistered(&nest.ir, "x.z").unwrap();
            let point = beside(nest.op('b'));
            let mut builder = Builder::new(&mut nest.ir, point);
            let wrapper = builder.create(wrapper).unwrap();
            builder.create(later).unwrap();
            assert_eq!(nest.letters(nest.module.body_block(&nest.ir)), expected);
            assert_eq!(nest.letters(wrapper.regions(&nest.ir)[0].entry(&nest.ir).unwrap()), wrapped);
        }
    }
}

#[test]
fn a_wrapper_that_fails_puts_everything_back() {
    let mut nest = Nest::new();
    let [a, b, g] = ['a', 'b', 'g'].map(|letter| nest.op(letter));
    let region = nest.region_of('d');
    let take_all = |builder: &mut Builder<'_>| {
        let block = builder.insert_point().block(builder).unwrap();
        let argument = block.add_argument(builder, Type::I1, Location::UNKNOWN);
        a.results(builder)[0].replace_uses(builder, argument);
        [g, a, b].into_iter().for_each(|op| builder.insert(op));
        let target = block.region(builder).unwrap();
        region.move_blocks_to(builder, target);
    };
    let failing = nest.wrapper(|builder| {
        take_all(builder);
        bail!("gives up")
    });
    assert_says(&Builder::new(&mut nest.ir, InsertPoint::Before(b)).create(failing).unwrap_err(), "gives up");
    nest.assert_unchanged();

    let without_result = nest.wrapper(|builder| {
        take_all(builder);
        Ok(())
    });
    let error = Builder::new(&mut nest.ir, InsertPoint::Before(b)).value(without_result).unwrap_err();
    assert_says(&error, "has 0 results, not one");
    nest.assert_unchanged();
}

#[test]
fn a_replacement_that_fails_changes_nothing() {
    let mut nest = Nest::new();
    let b = nest.op('b');
    let within = nest.op('f').results(&nest.ir)[0];
    assert_says(&b.replace_with(&mut nest.ir, &[within]).unwrap_err(), "still uses a value");
    nest.assert_unchanged();

    let branched_to = nest.block_of('d');
    let inlined = Rewriter::before(b, &mut nest.ir).inline_block(branched_to, InsertPoint::Before(b), &[]);
    assert_says(&inlined.unwrap_err(), "still uses a block");
    nest.assert_unchanged();
}
