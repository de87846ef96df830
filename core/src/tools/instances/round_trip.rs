//! Prints and parses one instance in each of the surroundings that its syntax could take something from.

use super::search::Instance;
use crate::builtin::ModuleOp;
use crate::ir::{Builder, InsertPoint, Ir, Location, Name, Op, OpState, Result, Type};
use crate::text::{ParseOptions, PrintOptions, Source};
use crate::{ensure, error};

pub(super) fn check(Instance { module, op }: Instance, ir: &mut Ir) -> Result {
    let location = Location::file(ir, Name::new(ir, "generated"), 1, 2);
    op.set_location(ir, location);
    round_trip(module, op, ir)?;
    if op.info(ir).is_some_and(|info| info.is_terminator) {
        return before_a_block(module, op, ir);
    }
    // Each is put right after the op, and so before the others.
    let followers = [
        OpState::unregistered(ir, "generated.next")?,
        OpState::unregistered(ir, "generated.next")?.results([Type::I32]),
        ModuleOp::build().body_with([], |_, _| Ok(())).into(),
    ];
    for follower in followers {
        Builder::new(ir, InsertPoint::After(op)).create(follower)?;
        round_trip(module, op, ir)?;
    }
    Ok(())
}

fn before_a_block(module: ModuleOp, op: Op, ir: &mut Ir) -> Result {
    let Some(region) = op.block(ir).and_then(|block| block.region(ir)) else { return Ok(()) };
    let block = region.add_block(ir, []);
    let end = OpState::unregistered(ir, "generated.end")?;
    Builder::new(ir, InsertPoint::End(block)).create(end)?;
    round_trip(module, op, ir)
}

fn round_trip(module: ModuleOp, op: Op, ir: &mut Ir) -> Result {
    let options = |generic, debug_info| PrintOptions { generic, debug_info, ..PrintOptions::default() };
    let expected = module.to_text(ir, &options(true, false));
    let position = module.walk(ir).position(|each| each == op).unwrap_or_default();
    for (generic, debug_info) in [(false, false), (false, true), (true, false)] {
        let text = module.to_text(ir, &options(generic, debug_info));
        let mut again = Ir::new(ir);
        let parse_options = ParseOptions { allow_unregistered: true, ..ParseOptions::default() };
        let parsed = again.parse_source(&Source::new("<generated>", text.as_str()), &parse_options);
        let parsed =
            parsed.map_err(|problem| error!("this valid IR does not parse:\n{text}").and(problem))?.module;

        let found = parsed.to_text(&again, &options(true, false));
        ensure!(
            found == expected,
            "this valid IR:\n{expected}\nprints as:\n{text}\nwhich reads as:\n{found}"
        );
        let location = parsed.walk(&again).nth(position).map(|op| op.location(&again));
        ensure!(
            !debug_info || location == Some(op.location(ir)),
            "this valid IR loses its location:\n{text}"
        );
    }
    Ok(())
}
