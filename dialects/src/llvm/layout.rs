//! The sizes, alignments and offsets of this dialect's types.

use odessa::layout::{DataLayout, HasLayout, Layout};
use odessa::prelude::*;

use super::{ArrayType, PointerType, PpcFp128Type, StructType};
use crate::dlti::check::layout_numbers;

impl HasLayout for PointerType {
    /// An address space without an entry is like the default one, whose pointers have 64 bits unless it has an entry.
    fn layout(&self, cx: &Context, target: &mut DataLayout) -> Result<Layout> {
        let entry =
            [self.address_space, 0].into_iter().find_map(|space| target.entry(PointerType::of(cx, space)));
        let Some(entry) = entry else { return Ok(Layout::new(64, 8)) };
        match layout_numbers(entry, cx).as_deref() {
            Some(&[bits, required, preferred, ..]) => {
                Ok(Layout::new(bits, required / 8).preferring(preferred / 8))
            }
            _ => bail!("expected the size of a pointer and its two alignments, found {entry}"),
        }
    }
}

impl HasLayout for ArrayType {
    fn layout(&self, cx: &Context, target: &mut DataLayout) -> Result<Layout> {
        target.array(cx, self.element_type, self.num_elements)
    }
}

impl HasLayout for StructType {
    fn layout(&self, cx: &Context, target: &mut DataLayout) -> Result<Layout> {
        ensure!(!self.is_opaque(), "an opaque struct has no size");
        target.record(cx, self.elements(), self.is_packed())
    }
}

impl HasLayout for PpcFp128Type {
    fn layout(&self, _: &Context, _: &mut DataLayout) -> Result<Layout> {
        Ok(Layout::new(128, 16))
    }
}
