//! Where an op may stand, and what its regions may hold.

use rustc_hash::FxHashMap;

use crate::ir::{ImplicitTerminator, Ir, Op, OpDef, OpKind, Region, Result, Text, Value};
use crate::{bail, ensure, error, message, op_trait};

/// An op, or a tuple of ops.
#[diagnostic::on_unimplemented(message = "`{Self}` is not an op or a tuple of ops")]
pub trait OpSet: 'static {
    /// Their definitions.
    const DEFS: &'static [fn() -> &'static OpDef];
}

impl<T: OpKind> OpSet for T {
    const DEFS: &'static [fn() -> &'static OpDef] = &[T::def];
}

macro_rules! tuples {
    ($first:ident) => {};
    ($first:ident $($rest:ident)+) => {
        impl<$first: OpKind, $($rest: OpKind),+> OpSet for ($first, $($rest),+) {
            const DEFS: &'static [fn() -> &'static OpDef] = &[$first::def, $($rest::def),+];
        }
        tuples!($($rest)+);
    };
}
tuples!(A B C D E F G H I J K L);

/// Its parent is the op `P`, or one of the tuple `P`.
#[op_trait(verify_structure = has_parent::<P>)]
pub struct HasParent<P: OpSet>;

/// It lies, at any depth, within the op `P`, or one of the tuple `P`.
#[op_trait(verify_structure = has_ancestor::<P>)]
pub struct HasAncestor<P: OpSet>;

fn is_among(op: Op, defs: &[fn() -> &'static OpDef], ir: &Ir) -> bool {
    op.def(ir).is_some_and(|own| defs.iter().any(|def| std::ptr::eq(def(), own)))
}

fn any_of(defs: &[fn() -> &'static OpDef]) -> String {
    defs.iter().map(|def| format!("'{}'", def().full_name())).collect::<Vec<_>>().join(" or ")
}

fn has_parent<P: OpSet>(op: Op, ir: &Ir) -> Result {
    match op.parent(ir) {
        Some(parent) if is_among(parent, P::DEFS, ir) => Ok(()),
        Some(parent) => bail!("expects parent op {}, but is in '{}'", any_of(P::DEFS), parent.name(ir)),
        None => bail!("expects parent op {}, but has no parent", any_of(P::DEFS)),
    }
}

fn has_ancestor<P: OpSet>(op: Op, ir: &Ir) -> Result {
    ensure!(
        op.ancestors(ir).any(|outer| is_among(outer, P::DEFS, ir)),
        "must lie within {}",
        any_of(P::DEFS)
    );
    Ok(())
}

/// Each of its regions has at most one block.
#[op_trait(verify_structure = single_block, has_regions)]
pub struct SingleBlock;

fn single_block(op: Op, ir: &Ir) -> Result {
    for (index, region) in op.regions(ir).iter().enumerate() {
        let Some(entry) = region.entry(ir) else { continue };
        ensure!(
            entry.next(ir).is_none(),
            "region #{index} must have at most 1 block, but has {}",
            region.blocks(ir).count()
        );
        ensure!(
            entry.first_op(ir).is_some() || op.has::<NoTerminator>(ir),
            "region #{index} has an empty block, which needs at least a terminator"
        );
    }
    Ok(())
}

/// A block that is alone in one of its regions needs no terminator.
#[op_trait(has_regions)]
pub struct NoTerminator;

/// Its regions end in a `T`, which the syntax and the builders add where it is left out.
#[op_trait(
    verify_regions = ends_with::<T>,
    requires = [SingleBlock],
    excludes = [NoTerminator],
    data = ImplicitTerminator(T::def)
)]
pub struct EndsWith<T: OpKind>;

/// Each of its regions has at most one block, which ends in an implicit `T`.
#[op_trait(group = [SingleBlock, EndsWith<T>])]
pub struct SingleBlockImplicitTerminator<T: OpKind>;

fn ends_with<T: OpKind>(op: Op, ir: &Ir) -> Result {
    let mut terminators = op.regions(ir).iter().filter_map(|region| region.terminator(ir));
    let Some(other) = terminators.find(|last| !last.is::<T>(ir)) else { return Ok(()) };
    let error =
        error!("expects its regions to end with '{}', but found '{}'", T::def().full_name(), other.name(ir));
    Err(error.note_at(other.location(ir), "the region ends here"))
}

/// The entry blocks of its regions have no arguments.
#[op_trait(verify_structure = no_region_arguments, has_regions)]
pub struct NoRegionArguments;

fn no_region_arguments(op: Op, ir: &Ir) -> Result {
    for (index, region) in op.regions(ir).iter().enumerate() {
        let count = region.arguments(ir).len();
        ensure!(count == 0, "region #{index} must have no arguments, but has {count}");
    }
    Ok(())
}

/// Its regions use no value from outside, so they are verified, named and transformed on their own.
#[op_trait(verify_regions = is_isolated)]
pub struct IsolatedFromAbove;

fn is_isolated(scope: Op, ir: &Ir) -> Result {
    let mut pending: Vec<(Region, Region)> = Vec::new();
    let mut roots = scope.regions(ir).iter().map(|&root| (root, root));
    while let Some((root, region)) = pending.pop().or_else(|| roots.next()) {
        for block in region.blocks(ir) {
            let is_outside = |value: &Value| value.block(ir) != Some(block) && !root.defines(ir, *value);
            for op in block.ops(ir) {
                if let Some(index) = op.operands(ir).iter().position(is_outside) {
                    let error = op.error(
                        ir,
                        message!("operand #{index} is defined outside the region that it is used in"),
                    );
                    return Err(error.note_at(
                        scope.location(ir),
                        message!("'{}' is isolated from above", scope.name(ir)),
                    ));
                }
                if !op.regions(ir).is_empty() && !op.has::<IsolatedFromAbove>(ir) {
                    pending.extend(op.regions(ir).iter().map(|&nested| (root, nested)));
                }
            }
        }
    }
    Ok(())
}

/// Its one block holds symbols, each with a name of its own.
#[op_trait(verify_regions = has_unique_symbols, regions = 1)]
pub struct SymbolTable;

fn has_unique_symbols(table: Op, ir: &Ir) -> Result {
    let block = table.regions(ir).first().and_then(|region| region.only_block(ir));
    let Some(block) = block else { bail!("is a symbol table, so it must have exactly one block") };
    let mut seen = FxHashMap::default();
    for op in block.ops(ir) {
        let Some(name) = op.symbol_name(ir) else { continue };
        if let Some(first) = seen.insert(name, op) {
            let error = error!("redefinition of symbol '@{name}'").at(op.location(ir));
            return Err(error.note_at(first.location(ir), "it was first defined here"));
        }
    }
    Ok(())
}

impl Op {
    /// Its name as a symbol: the string in its `sym_name` attribute.
    pub fn symbol_name(self, ir: &Ir) -> Option<&Text> {
        self.attr(ir, "sym_name")?.as_text(ir)
    }
}
