//! The untyped handle of an op.

use super::pool::Span;
use super::storage::ERASED;
use super::transaction::Edit;
use super::{Block, Ir, OpName, Region, Value};
use crate::ir::handle::handle;
use crate::ir::registry::OpInfo;
use crate::ir::{Diagnostic, DialectDef, Location, Message, OpDef, OpInterface, OpKind, Trait, Type};

handle! {
    /// An op of any kind. The handles that `#[op]` declares deref to it.
    Op
}

impl Op {
    #[inline]
    pub(crate) fn kind(self, ir: &Ir) -> OpName {
        ir.op_name(self)
    }

    #[inline]
    pub(crate) fn info(self, ir: &Ir) -> Option<&'static OpInfo> {
        ir.registered.get(ir.op_data(self).kind as usize)
    }

    /// Its full name, such as `"arith.addi"`.
    pub fn name(self, ir: &Ir) -> &str {
        match self.kind(ir) {
            OpName::Registered(info) => &info.full_name,
            OpName::Unregistered(name) => name.text(ir),
        }
    }

    /// Its definition, unless it is unregistered.
    #[inline]
    pub fn def(self, ir: &Ir) -> Option<&'static OpDef> {
        self.info(ir).map(|info| info.def)
    }

    /// Its dialect, if the context knows that.
    pub fn dialect(self, ir: &Ir) -> Option<&'static DialectDef> {
        self.info(ir).map(|info| info.dialect).or_else(|| ir.dialect(self.name(ir).split('.').next()?))
    }

    /// Whether it is a `T`.
    #[inline]
    pub fn is<T: OpKind>(self, ir: &Ir) -> bool {
        ir.op_data(self).kind as usize == T::def().slot.get()
    }

    /// Its typed handle, if it is a `T`.
    #[inline]
    pub fn cast<T: OpKind>(self, ir: &Ir) -> Option<T> {
        self.is::<T>(ir).then(|| T::__wrap(self))
    }

    /// Whether it has the trait or interface `T`, whatever its generic arguments.
    #[inline]
    pub fn has<T: Trait + ?Sized>(self, ir: &Ir) -> bool {
        self.info(ir).is_some_and(|info| info.traits.get(T::def()).is_some())
    }

    /// Its handle for the interface `I`, if it has that. Takes constant time and allocates nothing.
    #[inline]
    pub fn interface<I: OpInterface + ?Sized>(self, ir: &Ir) -> Option<I::Handle> {
        I::__handle(self, self.info(ir)?.traits.get(I::def())?.data)
    }

    /// Whether it has been erased. Every other method panics if so.
    #[inline]
    pub fn is_erased(self, ir: &Ir) -> bool {
        ir.owner.check(self.owner, "op", "Ir");
        ir.ops[self.index()].kind == ERASED
    }

    /// Where it came from.
    #[inline]
    pub fn location(self, ir: &Ir) -> Location {
        ir.op_data(self).location
    }

    /// Changes where it came from.
    pub fn set_location(self, ir: &mut Ir, location: Location) {
        if std::mem::replace(&mut ir.op_mut(self).location, location) != location {
            ir.log(Edit::OpChanged(self));
        }
    }

    /// An error at this op, which starts with its name.
    #[cold]
    pub fn error(self, ir: &Ir, message: impl Into<Message>) -> Diagnostic {
        self.blame(ir, Diagnostic::error(message))
    }

    /// Makes `diagnostic` one about this op, unless it has a place already.
    #[cold]
    pub fn blame(self, ir: &Ir, diagnostic: Diagnostic) -> Diagnostic {
        diagnostic.about_op(self.name(ir), self.location(ir)).in_context(ir)
    }

    /// All its operands.
    #[inline]
    pub fn operands(self, ir: &Ir) -> &[Value] {
        ir.operands.targets(ir.op_data(self).operands)
    }

    /// All its results.
    #[inline]
    pub fn results(self, ir: &Ir) -> &[Value] {
        &ir.value_handles[ir.op_data(self).results.range()]
    }

    /// The types of its operands.
    pub fn operand_types(self, ir: &Ir) -> impl ExactSizeIterator<Item = Type> + Clone {
        self.operands(ir).iter().map(|value| value.ty(ir))
    }

    /// The types of its results.
    pub fn result_types(self, ir: &Ir) -> impl ExactSizeIterator<Item = Type> + Clone {
        self.results(ir).iter().map(|value| value.ty(ir))
    }

    /// All its regions.
    #[inline]
    pub fn regions(self, ir: &Ir) -> &[Region] {
        &ir.region_lists[ir.extra(self).regions]
    }

    /// All its successors.
    #[inline]
    pub fn successors(self, ir: &Ir) -> &[Block] {
        ir.successors.targets(ir.extra(self).successors)
    }

    /// Replaces one operand.
    ///
    /// # Panics
    /// If there is none at `index`.
    #[track_caller]
    pub fn set_operand(self, ir: &mut Ir, index: usize, value: Value) {
        let operands = ir.op_data(self).operands;
        assert!(index < operands.len as usize, "'{}' has no operand #{index}", self.name(ir));
        ir.value_data(value);
        let slot = operands.start as usize + index;
        let old = self.operands(ir)[index];
        if old != value {
            ir.log(Edit::OperandReplaced { op: self, index, old });
        }
        ir.touch_definitions(Span::new(slot, 1));
        ir.operands.set(slot, value);
        ir.touch(self);
    }

    /// Replaces one successor.
    ///
    /// # Panics
    /// If there is none at `index`.
    #[track_caller]
    pub fn set_successor(self, ir: &mut Ir, index: usize, block: Block) {
        let successors = ir.extra(self).successors;
        assert!(index < successors.len as usize, "'{}' has no successor #{index}", self.name(ir));
        ir.block_data(block);
        if self.successors(ir)[index] != block {
            ir.log(Edit::OpChanged(self));
        }
        ir.successors.set(successors.start as usize + index, block);
        ir.touch(self);
    }

    /// Whether any of its results is used.
    pub fn is_used(self, ir: &Ir) -> bool {
        self.results(ir).iter().any(|result| result.is_used(ir))
    }

    /// The block that holds it.
    #[inline]
    pub fn block(self, ir: &Ir) -> Option<Block> {
        ir.op_data(self).parent
    }

    /// The region that holds it.
    #[inline]
    pub fn parent_region(self, ir: &Ir) -> Option<Region> {
        self.block(ir)?.region(ir)
    }

    /// The op that holds it.
    #[inline]
    pub fn parent(self, ir: &Ir) -> Option<Op> {
        self.parent_region(ir)?.parent(ir)
    }

    /// Its parent, that one's parent, and so on.
    pub fn ancestors(self, ir: &Ir) -> impl Iterator<Item = Op> {
        std::iter::successors(self.parent(ir), |op| op.parent(ir))
    }

    /// Whether `other` is this op or lies within it.
    pub fn contains(self, ir: &Ir, other: Op) -> bool {
        other == self
            || !self.regions(ir).is_empty() && other.outwards(ir, self.walk(ir)).any(|op| op == self)
    }

    /// This op and its ancestors, for as long as they may be among `contents`, the ops within something.
    ///
    /// Something with n ops in it is at most n levels deep. So a search for it takes the lesser of its size and this
    /// op's depth, and building a deep nest from the outside in stays linear.
    pub(super) fn outwards(self, ir: &Ir, contents: impl Iterator<Item = Op>) -> impl Iterator<Item = Op> {
        std::iter::once(self).chain(self.ancestors(ir)).zip(contents).map(|(outer, _)| outer)
    }

    /// The op after it in its block.
    #[inline]
    pub fn next(self, ir: &Ir) -> Option<Op> {
        ir.op_data(self).next
    }

    /// The op before it in its block.
    #[inline]
    pub fn prev(self, ir: &Ir) -> Option<Op> {
        ir.op_data(self).prev
    }

    /// Whether it comes before `other` in the same block. Takes constant time.
    #[inline]
    pub fn is_before(self, ir: &Ir, other: Op) -> bool {
        let this = ir.op_data(self);
        let other = ir.op_data(other);
        this.parent.is_some() && this.parent == other.parent && this.order < other.order
    }
}
