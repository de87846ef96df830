//! What a format has parsed so far.

use smallvec::SmallVec;

use crate::ir::{AttrConstraint, Block, Context, FieldRef, OpDef, OpState, Region, Result, Type};
use crate::text::UnresolvedOperand;

/// Lists by field, filled in any order, in one buffer.
pub(super) struct ByField<T, const N: usize> {
    items: SmallVec<[T; N]>,
    ranges: SmallVec<[Option<(u32, u32)>; 4]>,
}

impl<T: Copy, const N: usize> ByField<T, N> {
    #[inline]
    fn new() -> Self {
        ByField { items: SmallVec::new(), ranges: SmallVec::new() }
    }

    #[inline]
    pub(super) fn set(&mut self, field: usize, items: &[T]) {
        while self.ranges.len() <= field {
            self.ranges.push(None);
        }
        self.ranges[field] = Some((self.items.len() as u32, items.len() as u32));
        items.iter().for_each(|&item| self.items.push(item));
    }

    /// The list, if one was parsed.
    #[inline]
    pub(super) fn find(&self, field: usize) -> Option<&[T]> {
        let (start, len) = (*self.ranges.get(field)?)?;
        Some(&self.items[start as usize..][..len as usize])
    }

    #[inline]
    pub(super) fn get(&self, field: usize) -> &[T] {
        self.find(field).unwrap_or_default()
    }
}

pub struct Bindings {
    pub(super) state: OpState<'static>,
    pub(super) operands: ByField<UnresolvedOperand, 4>,
    pub(super) operand_types: ByField<Type, 4>,
    pub(super) result_types: ByField<Type, 4>,
    pub(super) regions: ByField<Region, 2>,
    pub(super) successors: ByField<Block, 2>,
    /// What the bulk directives gave.
    pub(super) all_operands: Option<Vec<UnresolvedOperand>>,
    pub(super) all_operand_types: Option<Vec<Type>>,
    pub(super) all_result_types: Option<Vec<Type>>,
}

impl Bindings {
    #[inline]
    pub(super) fn new(def: &'static OpDef) -> Bindings {
        Bindings {
            state: OpState::new(def),
            operands: ByField::new(),
            operand_types: ByField::new(),
            result_types: ByField::new(),
            regions: ByField::new(),
            successors: ByField::new(),
            all_operands: None,
            all_operand_types: None,
            all_result_types: None,
        }
    }

    pub fn set_operands(&mut self, field: usize, operands: &[UnresolvedOperand]) {
        self.operands.set(field, operands);
    }

    pub fn set_operand_lists(&mut self, field: usize, lists: &[Vec<UnresolvedOperand>]) {
        self.operands.set(field, &lists.concat());
        self.state.set_list_lengths(field, lists.iter().map(|list| list.len() as u32).collect());
    }

    /// Sets the types of an operand or result field; those of a list of lists, flattened.
    #[inline]
    pub fn set_types(&mut self, field: FieldRef, types: &[Type]) {
        match field {
            FieldRef::Operand(field) => self.operand_types.set(field, types),
            FieldRef::Result(field) => self.result_types.set(field, types),
            FieldRef::Attr(_) => {}
        }
    }

    pub fn set_attr<C: AttrConstraint>(
        &mut self,
        cx: &Context,
        field: usize,
        value: Option<C::Owned>,
    ) -> Result {
        if let Some(value) = value {
            self.state.attr_slots()[field] = Some(C::write(cx, value)?);
        }
        Ok(())
    }

    pub fn set_regions(&mut self, field: usize, regions: &[Region]) {
        self.regions.set(field, regions);
    }

    pub fn set_successors(&mut self, field: usize, blocks: &[Block]) {
        self.successors.set(field, blocks);
    }

    pub fn operands(&self, field: usize) -> &[UnresolvedOperand] {
        self.operands.get(field)
    }

    #[inline]
    pub fn types(&self, field: FieldRef) -> &[Type] {
        match field {
            FieldRef::Operand(field) => self.operand_types.get(field),
            FieldRef::Result(field) => self.result_types.get(field),
            FieldRef::Attr(_) => &[],
        }
    }

    /// The value of an attribute that was parsed, or else its default.
    ///
    /// # Errors
    /// If what was parsed breaks the constraint.
    pub fn attr<'c, C: AttrConstraint>(&self, cx: &'c Context, field: usize) -> Result<Option<C::Value<'c>>> {
        let Some(def) = self.state.def() else { return Ok(None) };
        let attr = def.info().admit(cx, field, self.state.attr_slot(field))?;
        Ok(attr.or_else(|| cx.default_of(def.info(), field)).and_then(|attr| C::read(cx, attr)))
    }

    pub fn regions(&self, field: usize) -> &[Region] {
        self.regions.get(field)
    }

    pub fn successors(&self, field: usize) -> &[Block] {
        self.successors.get(field)
    }
}
