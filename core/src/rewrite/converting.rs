//! What a pattern converts values with.
//!
//! A value and the list that it becomes are joined by casts: one from the list for the users that are not converted
//! yet, and one to the list for the converted users of a value that is not.

use super::{Rewrite, Rewriter};
use crate::builtin::UnrealizedConversionCastOp;
use crate::ir::{Block, Build, Builder, Definition, InsertPoint, Ir, Op, Result, Type, Value};
use crate::message;

/// Converting types. Outside a conversion that has a [`TypeConverter`](super::TypeConverter), every type stays as it is.
impl Rewriter<'_> {
    /// The one type that `ty` is converted to.
    pub fn converted_type(&self, ty: Type) -> Result<Type> {
        self.types.map_or(Ok(ty), |types| types.convert(self, ty))
    }

    /// All types that `ty` is converted to.
    pub fn expanded_type(&self, ty: Type) -> Result<Vec<Type>> {
        self.types.map_or_else(|| Ok(vec![ty]), |types| types.expand(self, ty))
    }

    /// `value` with its one converted type: what replaced it, or else a cast at the insertion point.
    pub fn converted(&mut self, value: Value) -> Result<Value> {
        let ty = self.converted_type(value.ty(self))?;
        let point = self.insert_point();
        Ok(cast(self, point, &[value], &[ty])?[0])
    }

    /// The values that `value` is converted to: what replaced it, or else the results of a cast at the insertion point.
    pub fn expanded(&mut self, value: Value) -> Result<Vec<Value>> {
        let types = self.expanded_type(value.ty(self))?;
        let point = self.insert_point();
        cast(self, point, &[value], &types)
    }

    /// Replaces each result of `op` by a list of values, and erases it. The users that are not converted yet get a cast
    /// of the list.
    pub fn replace_with_lists(&mut self, op: Op, lists: &[impl AsRef<[Value]>]) -> Rewrite {
        let types = self.types_of(op.results(self));
        if lists.len() != types.len() {
            let problem =
                message!("has {} results, and can't be replaced by {} lists", types.len(), lists.len());
            return Err(op.error(self, problem).into());
        }
        let mut values = Vec::new();
        for (list, ty) in lists.iter().zip(types) {
            match list.as_ref() {
                &[only] => values.push(only),
                list if self.types.is_some() => {
                    values.extend(cast(self, InsertPoint::Before(op), list, &[ty])?)
                }
                list => {
                    return Err(op
                        .error(self, message!("gives {ty}, so {} values can't replace it", list.len()))
                        .into());
                }
            }
        }
        self.replace(op, values)
    }

    /// Gives `block` arguments of the converted types, and casts them back for their users.
    pub fn convert_arguments(&mut self, block: Block) -> Result {
        let arguments = block.arguments(self).to_vec();
        self.convert_definitions(&arguments)
    }

    /// Gives a result or a block argument its converted type, and casts it back for its users.
    ///
    /// If it becomes several values or none, it is erased, and so are the other results of its op: all get new handles.
    pub fn retype(&mut self, value: Value) -> Result {
        self.convert_definitions(&[value])
    }

    /// [`Rewriter::retype`] for `values`, which one op or block defines.
    pub(super) fn convert_definitions(&mut self, values: &[Value]) -> Result {
        let Some(first) = values.first() else { return Ok(()) };
        let owner = first.definition(self);
        let point = match owner {
            Definition::Result(op, _) => InsertPoint::After(op),
            Definition::Argument(block, _) => InsertPoint::Start(block),
            Definition::Pending => return Ok(()),
        };
        let mut lists = rustc_hash::FxHashMap::default();
        for &value in values {
            let old = value.ty(self);
            match self.expanded_type(old)?[..] {
                [new] if new == old => {}
                [new] => {
                    value.set_type(self, new);
                    let back = cast(self, point, &[value], &[old])?[0];
                    value.replace_uses_if(self, back, |ir, each| Some(each.op) != back.defining_op(ir));
                }
                ref list => _ = lists.insert(value, list.to_vec()),
            }
        }
        let replaced = match owner {
            Definition::Result(op, _) if !lists.is_empty() => {
                let list_of = |result: &Value| lists.remove(result).unwrap_or_else(|| vec![result.ty(self)]);
                let types: Vec<_> = op.results(self).iter().map(list_of).collect();
                op.expand_results(self, &types)?
            }
            Definition::Argument(block, _) if !lists.is_empty() => {
                block.expand_arguments(self, |it| lists.remove(&it))
            }
            _ => Vec::new(),
        };
        for (old, new) in replaced {
            let ty = old.ty(self);
            let back = cast(self, point, &new, &[ty])?[0];
            old.replace_uses(self, back);
            old.erase_stand_in(self);
        }
        Ok(())
    }
}

/// `values` as `types`: themselves, what they were cast from, or the results of a new cast at `point`.
pub(super) fn cast(ir: &mut Ir, point: InsertPoint, values: &[Value], types: &[Type]) -> Result<Vec<Value>> {
    let has_types = |values: &[Value]| values.iter().map(|value| value.ty(ir)).eq(types.iter().copied());
    if types.is_empty() {
        return Ok(Vec::new());
    }
    if has_types(values) {
        return Ok(values.to_vec());
    }
    if let Some(earlier) = values.first().and_then(|first| first.defined_by::<UnrealizedConversionCastOp>(ir))
        && earlier.outputs(ir) == values
        && has_types(earlier.inputs(ir))
    {
        return Ok(earlier.inputs(ir).to_vec());
    }
    let neighbour = match point {
        InsertPoint::Before(op) | InsertPoint::After(op) => Some(op),
        _ => point.block(ir).and_then(|block| block.parent(ir)),
    };
    let location = values.first().map(|first| first.location(ir)).or(neighbour.map(|op| op.location(ir)));
    let cast = UnrealizedConversionCastOp::build(values.to_vec()).outputs(types.iter().copied());
    let cast = Builder::new(ir, point).create(cast.at(location.unwrap_or(crate::ir::Location::UNKNOWN)))?;
    Ok(cast.outputs(ir).to_vec())
}
