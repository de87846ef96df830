//! What a pattern matches and changes the IR with.

use std::ops::{Deref, DerefMut};

use smallvec::SmallVec;

use super::converting::cast;
use super::{NoMatch, PatternRoot, Rewrite, TypeConverter};
use crate::ir::{AttrKind, Attribute, Block, Build, Builder, InsertPoint, Ir, Op, Region, Result, Value};
use crate::traits::Terminator;
use crate::{ensure, message};

/// A [`Builder`] that inserts before the matched op, with that op's location, and helps to match and replace.
///
/// It derefs to the builder and so to the [`Ir`]. Drivers notice changes to ops whichever way they are made.
#[derive(Debug)]
pub struct Rewriter<'a> {
    builder: Builder<'a>,
    pub(super) types: Option<&'a TypeConverter<'a>>,
}

/// Matching. `?` on any of these leaves the pattern.
impl Rewriter<'_> {
    /// The op that defines `value`, if it is a `T`.
    pub fn producer<T: PatternRoot>(&self, value: Value) -> Result<T, NoMatch> {
        value.defining_op(self).and_then(|op| T::from_op(op, self)).ok_or(NoMatch)
    }

    /// The constant that `value` is.
    pub fn constant(&self, value: Value) -> Result<Attribute, NoMatch> {
        value.constant(self).ok_or(NoMatch)
    }

    /// The constant that `value` is, if it is an attribute of the kind `A`.
    pub fn constant_as<A: AttrKind>(&self, value: Value) -> Result<&A, NoMatch> {
        self.constant(value)?.get(self).ok_or(NoMatch)
    }

    /// The integer constant that `value` is, read as signed.
    pub fn constant_int(&self, value: Value) -> Result<i64, NoMatch> {
        value.constant_int(self).ok_or(NoMatch)
    }

    /// The `i1` constant that `value` is.
    pub fn constant_bool(&self, value: Value) -> Result<bool, NoMatch> {
        self.constant(value)?.as_bool().ok_or(NoMatch)
    }
}

/// Changing.
impl<'a> Rewriter<'a> {
    /// A rewriter that inserts before `op`, for a pass that uses no driver.
    pub fn before(op: Op, ir: &'a mut Ir) -> Self {
        Rewriter::at(op, ir, None)
    }

    pub(super) fn at(op: Op, ir: &'a mut Ir, types: Option<&'a TypeConverter<'a>>) -> Self {
        let location = op.location(ir);
        let mut builder = Builder::new(ir, InsertPoint::Before(op));
        builder.set_location(location);
        Rewriter { builder, types }
    }

    /// [`Builder::create`]. It is repeated here so that its argument may read through the rewriter.
    #[track_caller]
    pub fn create<'b, B: Build<'b>>(&mut self, op: B) -> Result<B::Op> {
        self.builder.create(op)
    }

    /// [`Builder::value`], repeated for the same reason.
    #[track_caller]
    pub fn value<'b>(&mut self, op: impl Build<'b>) -> Result<Value> {
        self.builder.value(op)
    }

    /// Makes the uses of `op`'s results uses of `values`, and erases it. In a conversion of types, a value of
    /// another type is cast back for the users that are not converted yet; elsewhere it is an error.
    pub fn replace(&mut self, op: Op, values: impl IntoIterator<Item = Value>) -> Rewrite {
        let mut values: SmallVec<[Value; 2]> = values.into_iter().collect();
        let results = SmallVec::<[Value; 2]>::from_slice(op.results(self));
        for (value, result) in values.iter_mut().zip(results) {
            let found = value.ty(self);
            let expected = result.ty(self);
            if found != expected && self.types.is_none() {
                return Err(op.error(self, message!("gives {expected}, so {found} can't replace it")).into());
            }
            if found != expected {
                *value = cast(self, InsertPoint::Before(op), &[*value], &[expected])?[0];
            }
        }
        self.step_off(op);
        Ok(op.replace_with(self, &values)?)
    }

    /// Creates `new`, and replaces `op` by its results. It goes where the rewriter stands, but what replaces a terminator
    /// takes that one's place if the rewriter stands before some other op.
    #[track_caller]
    pub fn replace_with_new<'b>(&mut self, op: Op, new: impl Build<'b, Op: Deref<Target = Op>>) -> Rewrite {
        let is_misplaced = op.has::<Terminator>(self)
            && matches!(self.insert_point(), InsertPoint::Before(next)
                if next.block(self) != op.block(self) && next.def(self).is_some_and(|def| !def.has::<Terminator>()));
        let new = *self.create(new)?;
        if is_misplaced && op.block(self).is_some() && new.has::<Terminator>(self) {
            new.move_to(self, InsertPoint::Before(op));
        }
        self.replace(op, SmallVec::<[Value; 2]>::from_slice(new.results(self)))
    }

    /// Erases `op`, whose results must be unused.
    pub fn erase(&mut self, op: Op) -> Rewrite {
        self.step_off(op);
        Ok(op.erase(self)?)
    }

    /// Moves the ops of `block` to `point`, with `arguments` in place of its own, and erases it.
    ///
    /// # Errors
    /// If the counts differ, `point` lies within the block, or something still branches to it. Nothing is changed then.
    pub fn inline_block(&mut self, block: Block, point: InsertPoint, arguments: &[Value]) -> Result {
        let own = block.arguments(self).to_vec();
        ensure!(
            own.len() == arguments.len(),
            "can't pass {} values to a block that takes {}",
            arguments.len(),
            own.len()
        );
        ensure!(!block.holds_point(self, point), "can't inline a block into itself");
        self.atomically(|ir| {
            for (old, &new) in own.into_iter().zip(arguments) {
                old.replace_uses(ir, new);
            }
            block.move_ops_to(ir, point);
            block.erase(ir)
        })
    }

    /// Inlines the only block of `region` before `op`, erases its terminator, and gives that one's operands.
    pub fn inline_body(&mut self, region: Region, op: Op, arguments: &[Value]) -> Result<Vec<Value>> {
        let body = region.only_block(self).and_then(|block| Some((block, block.last_op(self)?)));
        let Some((block, terminator)) = body else {
            crate::bail!("needs a region of one block to inline it")
        };
        self.inline_block(block, InsertPoint::Before(op), arguments)?;
        let values = terminator.operands(self).to_vec();
        terminator.erase(self).map(|()| values)
    }

    /// Moves the blocks of `region` before `block`.
    ///
    /// # Panics
    /// If `block` is in no region, or lies within `region`.
    #[track_caller]
    pub fn inline_region(&mut self, region: Region, block: Block) {
        let is_within = block.region(self).is_some_and(|target| region.contains(self, target));
        assert!(!is_within, "can't move a region's blocks into itself");
        while let Some(first) = region.entry(self) {
            first.move_before(self, block);
        }
    }

    /// Keeps the insertion point valid when `op` goes.
    fn step_off(&mut self, op: Op) {
        if [InsertPoint::Before(op), InsertPoint::After(op)].contains(&self.insert_point()) {
            let end = op.block(self).map_or(InsertPoint::Detached, InsertPoint::End);
            let point = op.next(self).map_or(end, InsertPoint::Before);
            self.set_insert_point(point);
        }
    }
}

impl<'a> Deref for Rewriter<'a> {
    type Target = Builder<'a>;

    fn deref(&self) -> &Builder<'a> {
        &self.builder
    }
}

impl DerefMut for Rewriter<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.builder
    }
}
