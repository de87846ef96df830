//! One op for each constant, at the start of the function or other isolated region that uses it.
//!
//! The pool is only a cache. Patterns change the IR behind its back, so an op is checked each time that it is found.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::interfaces::MaterializeConstant;
use crate::ir::{Attribute, Block, Builder, DialectDef, InsertPoint, Ir, Op, Result, Type, Value};
use crate::traits::{IsolatedFromAbove, SymbolTable};

#[derive(PartialEq, Eq, Hash)]
struct Key {
    home: Block,
    dialect: usize,
    value: Attribute,
    ty: Type,
}

pub(crate) struct ConstantPool {
    /// No constant leaves this op.
    root: Op,
    known: FxHashMap<Key, Op>,
    /// The ops that `known` has held. A constant that follows one of them is at the start already.
    pooled: FxHashSet<Op>,
}

impl ConstantPool {
    pub(crate) fn new(root: Op) -> ConstantPool {
        ConstantPool { root, known: FxHashMap::default(), pooled: FxHashSet::default() }
    }

    /// A value of type `ty` that is `value` and is available at `user`, if `dialect` can make one.
    pub(crate) fn materialize(
        &mut self,
        dialect: &DialectDef,
        value: Attribute,
        ty: Type,
        user: Op,
        ir: &mut Ir,
    ) -> Option<Value> {
        let (home, within) = self.home(user, ir)?;
        let key = Key { home, dialect: dialect.slot.get(), value, ty };
        if let Some(known) = self.find(&key, within, ir) {
            return known.results(ir).first().copied();
        }
        let checkpoint = ir.checkpoint();
        let location = user.location(ir);
        let mut builder = Builder::new(ir, InsertPoint::Start(home));
        builder.set_location(location);
        let made =
            dialect.interface::<dyn MaterializeConstant>()?.materialize_constant(&mut builder, value, ty);
        let Some(made) = made.filter(|made| made.ty(ir) == ty) else {
            ir.roll_back(checkpoint);
            return None;
        };
        if let Some(op) = made.defining_op(ir).filter(|_| made.constant(ir) == Some(value)) {
            self.known.insert(key, op);
            self.pooled.insert(op);
        }
        Some(made)
    }

    /// Replaces the constant `op` by an equal one, and says so, or else hoists it.
    pub(crate) fn adopt(&mut self, op: Op, ir: &mut Ir) -> Result<bool> {
        let Some((home, within)) = self.home(op, ir) else { return Ok(false) };
        let Some(dialect) = op.dialect(ir) else { return Ok(false) };
        let &[result] = op.results(ir) else { return Ok(false) };
        let Some(value) = result.constant(ir) else { return Ok(false) };
        let key = Key { home, dialect: dialect.slot.get(), value, ty: result.ty(ir) };
        match self.find(&key, within, ir) {
            Some(known) if known == op => Ok(false),
            Some(known) => op.replace_with(ir, &[known.results(ir)[0]]).map(|()| true),
            None => {
                let leads =
                    op.block(ir) == Some(home) && op.prev(ir).is_none_or(|prev| self.pooled.contains(&prev));
                if !leads {
                    op.move_to(ir, InsertPoint::Start(home));
                }
                self.known.insert(key, op);
                self.pooled.insert(op);
                Ok(false)
            }
        }
    }

    /// The op for `key`, placed before `within`. A pattern may have erased, changed or moved it.
    fn find(&self, key: &Key, within: Op, ir: &mut Ir) -> Option<Op> {
        let known = *self.known.get(key).filter(|known| !known.is_erased(ir))?;
        let result = *known.results(ir).first()?;
        if known.block(ir) != Some(key.home)
            || result.ty(ir) != key.ty
            || result.constant(ir) != Some(key.value)
        {
            return None;
        }
        if within.is_before(ir, known) {
            known.move_to(ir, InsertPoint::Start(key.home));
        }
        Some(known)
    }

    /// The block that holds the constants of `op`, and the op of that block's region in which `op` lies.
    fn home(&self, mut op: Op, ir: &Ir) -> Option<(Block, Op)> {
        loop {
            let parent = op.parent(ir)?;
            let may_be_isolated = parent.def(ir).is_none() || parent.has::<IsolatedFromAbove>(ir);
            if parent == self.root || may_be_isolated || parent.has::<SymbolTable>(ir) {
                return Some((op.parent_region(ir)?.entry(ir)?, op));
            }
            op = parent;
        }
    }
}
