//! Values and their uses.

use super::storage::{ARGUMENT, ERASED, PENDING};
use super::{Block, Ir, Op, Region};
use crate::ir::handle::handle;
use crate::ir::{Location, OpKind, Type};

handle! {
    /// An op's result or a block's argument.
    Value
}

/// Where a value comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Definition {
    /// The result at this position.
    Result(Op, usize),
    /// The argument at this position.
    Argument(Block, usize),
    /// A value that the parser has seen used, and not yet defined.
    Pending,
}

/// An operand, seen from its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Use {
    /// The op that has the operand.
    pub op: Op,
    /// The operand's position among all of the op's.
    pub index: usize,
}

impl Ir {
    /// The type of each of `values`.
    pub fn types_of(&self, values: &[Value]) -> Vec<Type> {
        values.iter().map(|value| value.ty(self)).collect()
    }
}

impl Value {
    /// Its type.
    #[inline]
    pub fn ty(self, ir: &Ir) -> Type {
        ir.value_data(self).ty
    }

    /// Changes its type.
    pub fn set_type(self, ir: &mut Ir, ty: Type) {
        if std::mem::replace(&mut ir.value_mut(self).ty, ty) != ty {
            ir.log_change_of(self);
        }
    }

    /// Where it comes from.
    #[inline]
    pub fn definition(self, ir: &Ir) -> Definition {
        match ir.value_data(self).source {
            PENDING => {
                ir.inspected.set();
                Definition::Pending
            }
            source if source & ARGUMENT == 0 => {
                let op = Op::at(source as usize, ir.owner);
                Definition::Result(op, self.index() - ir.op_data(op).results.start as usize)
            }
            source => {
                let argument = &ir.arguments[(source & !ARGUMENT) as usize];
                Definition::Argument(argument.block, argument.position as usize)
            }
        }
    }

    /// The op whose result it is.
    #[inline]
    pub fn defining_op(self, ir: &Ir) -> Option<Op> {
        let source = ir.value_data(self).source;
        if source == PENDING {
            ir.inspected.set();
        }
        (source & ARGUMENT == 0).then(|| Op::at(source as usize, ir.owner))
    }

    /// The op whose result it is, if that is a `T`.
    #[inline]
    pub fn defined_by<T: OpKind>(self, ir: &Ir) -> Option<T> {
        self.defining_op(ir)?.cast(ir)
    }

    /// The block in which it is defined.
    #[inline]
    pub fn block(self, ir: &Ir) -> Option<Block> {
        match self.definition(ir) {
            Definition::Result(op, _) => op.block(ir),
            Definition::Argument(block, _) => Some(block),
            Definition::Pending => None,
        }
    }

    /// The region in which it is defined.
    pub fn region(self, ir: &Ir) -> Option<Region> {
        self.block(ir)?.region(ir)
    }

    /// The location of the argument, or of the op whose result it is.
    pub fn location(self, ir: &Ir) -> Location {
        match self.definition(ir) {
            Definition::Result(op, _) => op.location(ir),
            Definition::Argument(..) => {
                ir.arguments[(ir.value_data(self).source & !ARGUMENT) as usize].location
            }
            Definition::Pending => Location::UNKNOWN,
        }
    }

    /// Changes the location of the argument, or of the op whose result it is.
    pub fn set_location(self, ir: &mut Ir, location: Location) {
        if self.location(ir) != location {
            ir.log_change_of(self);
        }
        let source = ir.value_data(self).source;
        match self.definition(ir) {
            Definition::Result(op, _) => op.set_location(ir, location),
            Definition::Argument(..) => ir.arguments[(source & !ARGUMENT) as usize].location = location,
            Definition::Pending => {}
        }
    }

    /// Whether it has been erased. Every other method panics if so.
    pub fn is_erased(self, ir: &Ir) -> bool {
        ir.owner.check(self.owner, "value", "Ir");
        ir.values[self.index()].source == ERASED
    }

    /// Its uses, newest first.
    #[inline]
    pub fn uses(self, ir: &Ir) -> impl Iterator<Item = Use> + Clone {
        ir.value_data(self);
        ir.operands
            .uses(self)
            .map(|(op, slot)| Use { op, index: slot - ir.op_data(op).operands.start as usize })
    }

    /// The op of each use.
    #[inline]
    pub fn users(self, ir: &Ir) -> impl Iterator<Item = Op> + Clone {
        ir.value_data(self);
        ir.operands.uses(self).map(|(op, _)| op)
    }

    /// Whether it has a use.
    #[inline]
    pub fn is_used(self, ir: &Ir) -> bool {
        self.users(ir).next().is_some()
    }

    /// Its use, if it has exactly one.
    pub fn only_use(self, ir: &Ir) -> Option<Use> {
        let mut uses = self.uses(ir);
        uses.next().filter(|_| uses.next().is_none())
    }

    /// Makes every use of it a use of `new`.
    pub fn replace_uses(self, ir: &mut Ir, new: Value) {
        if self == new {
            return;
        }
        self.hand_name_to_replacement(ir, new);
        let next_use = |ir: &Ir| self.uses(ir).next();
        while let Some(Use { op, index }) = next_use(ir) {
            op.set_operand(ir, index, new);
        }
    }

    /// Makes those of its uses for which `chosen` holds uses of `new`.
    pub fn replace_uses_if(self, ir: &mut Ir, new: Value, mut chosen: impl FnMut(&Ir, Use) -> bool) {
        let uses: Vec<Use> = self.uses(ir).filter(|&each| chosen(ir, each)).collect();
        for Use { op, index } in uses {
            op.set_operand(ir, index, new);
        }
    }
}
