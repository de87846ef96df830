//! What is left to do once the patterns have run.

use odessa::builtin::UnrealizedConversionCastOp;
use odessa::prelude::*;
use odessa::{Name, Text};
use rustc_hash::FxHashMap;

use crate::llvm::{CallOp, ExtractValueOp, FuncOp, GlobalOp, Llvm};

pub(super) fn finish(root: Op, ir: &mut Ir) -> Result {
    check_all_lowered(root, ir)?;
    let modules: Vec<ModuleOp> = root.walk(ir).filter_map(|op| op.cast(ir)).collect();
    modules.into_iter().try_for_each(|module| finish_module(module, ir))
}

/// An op that stayed comes first, since the casts around it are only its symptoms.
fn check_all_lowered(root: Op, ir: &Ir) -> Result {
    let is_ours = |op: &Op| op.dialect(ir).is_some_and(|dialect| std::ptr::eq(dialect, Llvm::def()));
    let others: Vec<Op> = root.walk(ir).filter(|op| !is_ours(op) && !op.is::<ModuleOp>(ir)).collect();
    if let Some(op) = others.iter().find(|op| !op.is::<UnrealizedConversionCastOp>(ir)) {
        let help = "lower it with another pass first, or give it a `#[pattern(set = ConvertToLlvm)]`";
        return Err(op.error(ir, "can't be lowered to the llvm dialect").note(help));
    }
    let Some(cast) = others.first() else { return Ok(()) };
    let from = ir.types_of(cast.operands(ir));
    let to = ir.types_of(cast.results(ir));
    Err(cast.error(ir, message!("from {from} to {to} is still needed after the lowering")))
}

fn finish_module(module: ModuleOp, ir: &mut Ir) -> Result {
    let block = module.body_block(ir);
    let name_of = |op: Op, ir: &Ir| {
        op.attr(ir, "sym_name").and_then(|name| name.as_text(ir)).map(|name| Name::new(ir, name))
    };
    let mut symbols: FxHashMap<Name, Op> =
        block.ops(ir).filter_map(|op| Some((name_of(op, ir)?, op))).collect();
    let Some(first) = block.first_op(ir) else { return Ok(()) };
    let holders = block.ops(ir).filter(|op| !op.is::<ModuleOp>(ir));
    let inner: Vec<Op> = holders.flat_map(|holder| holder.walk(ir).skip(1)).collect();
    for op in inner {
        if op.is_erased(ir) {
            continue;
        }
        if op.is::<FuncOp>(ir) || op.is::<GlobalOp>(ir) {
            let Some(name) = name_of(op, ir) else { continue };
            if let Some(&earlier) = symbols.get(&name) {
                merge(op, earlier, name, ir)?;
            } else {
                op.move_to(ir, InsertPoint::Before(first));
                symbols.insert(name, op);
            }
        } else if let Some(call) = op.cast::<CallOp>(ir) {
            let callee =
                call.callee(ir).and_then(|name: &Text| symbols.get(&Name::new(ir, name))?.cast::<FuncOp>(ir));
            if let Some(callee) = callee.filter(|callee| callee.signature(ir).var_arg) {
                let signature = Attribute::of_type(ir, callee.function_type(ir));
                call.set_attr(ir, "var_callee_type", signature)?;
            }
        } else if op.is::<ExtractValueOp>(ir) && !op.is_used(ir) {
            // A pattern takes a whole descriptor apart, whichever parts it needs.
            op.erase(ir)?;
        }
    }
    Ok(())
}

/// Drops `new` in favour of the symbol that has its name, if that serves as well.
fn merge(new: Op, earlier: Op, name: Name, ir: &mut Ir) -> Result {
    let agree = |field| new.attr(ir, field) == earlier.attr(ir, field);
    if new.name(ir) == earlier.name(ir) && ["function_type", "global_type", "value"].into_iter().all(agree) {
        return new.erase(ir);
    }
    let error =
        odessa::error!("the lowering of this needs a '{name}' of its own, but the module has another");
    Err(error.at(new.location(ir)).note_at(earlier.location(ir), "rename this one"))
}
