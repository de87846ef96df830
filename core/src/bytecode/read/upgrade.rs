//! Brings what an older version of a dialect wrote up to date.

use rustc_hash::FxHashSet;

use super::ops::set_attributes;
use super::tables::StoredDialect;
use crate::builtin::ModuleOp;
use crate::bytecode::Versioned;
use crate::ir::{DialectDef, InsertPoint, Ir, Op, OpState, Region, Result};
use crate::message;
use crate::text::ParseOptions;

pub(super) fn upgrade(
    dialects: &[StoredDialect<'_>],
    root: ModuleOp,
    ir: &mut Ir,
    options: &ParseOptions,
) -> Result {
    let mut done = FxHashSet::default();
    for stored in dialects.iter().filter(|stored| stored.is_outdated && done.insert(stored.name)) {
        let Some(def) = stored.def else { continue };
        let Some(dialect) = def.interface::<dyn Versioned>() else { continue };
        let from = stored.version;
        let upgraded = dialect.upgrade(root, from, ir).and_then(|()| register_all(def, root, ir, options));
        upgraded.map_err(|error| {
            error.note(message!(
                "in the upgrade of the dialect '{}' from version {from} to {}",
                def.name,
                dialect.version()
            ))
        })?;
    }
    Ok(())
}

/// Makes each unregistered op of `dialect` today's op of its name.
fn register_all(dialect: &DialectDef, root: ModuleOp, ir: &mut Ir, options: &ParseOptions) -> Result {
    let is_waiting = |op: &Op| op.def(ir).is_none() && op.name(ir).split('.').next() == Some(dialect.name);
    let waiting: Vec<Op> = root.walk(ir).filter(is_waiting).collect();
    for op in waiting {
        match ir.op(op.name(ir)) {
            Some(def) => replace(op, OpState::new(def), ir)?,
            None => {
                let allowed = options.unregistered_op_name(ir, op.name(ir).as_bytes());
                allowed.map_err(|error| error.at(op.location(ir)))?;
            }
        }
    }
    Ok(())
}

/// Moves all the parts of `old` to the op that `state` starts.
fn replace(old: Op, mut state: OpState<'_>, ir: &mut Ir) -> Result {
    state.set_location(old.location(ir));
    set_attributes(&mut state, old.discardable_attrs(ir).to_vec(), ir)?;
    state.set_flat_operands(old.operands(ir).iter().copied());
    state.set_flat_results(old.result_types(ir));
    state.__successors(old.successors(ir));
    state.set_all_regions([]);
    for old_region in old.regions(ir).to_vec() {
        let region = Region::new(ir);
        old_region.move_blocks_to(ir, region);
        state.push_region(region);
    }
    let new = state.create(ir, None)?;
    new.move_to(ir, InsertPoint::Before(old));
    let results = new.results(ir).to_vec();
    old.replace_with(ir, &results)
}
