//! What a format has parsed so far.

use crate::ir::{AttrConstraint, Block, Context, FieldRef, OpDef, OpState, Region, Result, Type};
use crate::text::UnresolvedOperand;

/// Lists by field, filled in any order, in one buffer.
pub(super) struct ByField<T> {
    items: Vec<T>,
    /// The start and the end of each list that was parsed. It ends with the last of those.
    ranges: Vec<Option<(u32, u32)>>,
}

impl<T> Default for ByField<T> {
    fn default() -> Self {
        ByField { items: Vec::new(), ranges: Vec::new() }
    }
}

impl<T: Copy> ByField<T> {
    #[inline]
    fn clear(&mut self) {
        self.items.clear();
        self.ranges.clear();
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn set(&mut self, field: usize, items: &[T]) {
        self.fill(field, |all| match *items {
            [only] => all.push(only),
            _ => all.extend_from_slice(items),
        });
    }

    /// Gives `field` the items that `append` appends.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn fill<R>(&mut self, field: usize, append: impl FnOnce(&mut Vec<T>) -> R) -> R {
        let start = self.items.len() as u32;
        let outcome = append(&mut self.items);
        while self.ranges.len() <= field {
            self.ranges.push(None);
        }
        self.ranges[field] = Some((start, self.items.len() as u32));
        outcome
    }

    /// The list, if one was parsed.
    #[inline]
    pub(super) fn find(&self, field: usize) -> Option<&[T]> {
        let (start, end) = (*self.ranges.get(field)?)?;
        self.items.get(start as usize..end as usize)
    }

    #[inline]
    pub(super) fn get(&self, field: usize) -> &[T] {
        self.find(field).unwrap_or_default()
    }
}

/// The parts of an op by field, in the order that its format has come to them.
pub struct Bindings {
    pub(super) state: OpState<'static>,
    pub(super) operands: ByField<UnresolvedOperand>,
    pub(super) operand_types: ByField<Type>,
    pub(super) result_types: ByField<Type>,
    pub(super) regions: ByField<Region>,
    pub(super) successors: ByField<Block>,
    /// For a list of operand lists, the length of each.
    pub(super) list_lengths: ByField<u32>,
    /// How many `regions` and `successors` read.
    pub(super) region_count: Option<usize>,
    pub(super) successor_count: Option<usize>,
    /// What the other bulk directives gave.
    pub(super) all_operands: Option<Vec<UnresolvedOperand>>,
    pub(super) all_operand_types: Option<Vec<Type>>,
    pub(super) all_result_types: Option<Vec<Type>>,
}

impl Bindings {
    pub(super) fn new(def: &'static OpDef) -> Bindings {
        Bindings {
            state: OpState::new(def),
            operands: ByField::default(),
            operand_types: ByField::default(),
            result_types: ByField::default(),
            regions: ByField::default(),
            successors: ByField::default(),
            list_lengths: ByField::default(),
            region_count: None,
            successor_count: None,
            all_operands: None,
            all_operand_types: None,
            all_result_types: None,
        }
    }

    /// Starts on an op of `def`. Resolving the last op has taken what the bulk directives gave.
    #[inline]
    pub(super) fn reset(&mut self, def: &'static OpDef) {
        self.state.reset(def);
        self.operands.clear();
        self.operand_types.clear();
        self.result_types.clear();
        self.regions.clear();
        self.successors.clear();
        self.list_lengths.clear();
    }

    pub fn set_operands(&mut self, field: usize, operands: &[UnresolvedOperand]) {
        self.operands.set(field, operands);
    }

    pub fn set_operand_lists(&mut self, field: usize, lists: &[Vec<UnresolvedOperand>]) {
        self.operands.set(field, &lists.concat());
        self.list_lengths.fill(field, |all| all.extend(lists.iter().map(|list| list.len() as u32)));
        self.state.set_list_lengths(field, self.list_lengths.get(field).to_vec());
    }

    /// Sets the types of an operand or result field; those of a list of lists, flattened.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn set_types(&mut self, field: FieldRef, types: &[Type]) {
        match field {
            FieldRef::Operand(field) => self.operand_types.set(field, types),
            FieldRef::Result(field) => self.result_types.set(field, types),
            FieldRef::Attr(_) => {}
        }
    }

    pub fn set_attr<C: AttrConstraint + ?Sized>(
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
    pub fn attr<'c, C: AttrConstraint + ?Sized>(
        &self,
        cx: &'c Context,
        field: usize,
    ) -> Result<Option<C::Value<'c>>> {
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
