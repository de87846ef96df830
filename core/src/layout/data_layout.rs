//! A target, and the layouts that are asked of it.

use rustc_hash::FxHashMap;

use super::{HasLayout, Layout, LayoutSpec, builtin};
use crate::ir::{Attribute, Context, Diagnostic, Ir, Op, Result, Type};
use crate::support::stack::deeper;
use crate::{bail, error};

/// What is known of a target. It answers for any type, and remembers its answers.
#[derive(Clone, Debug, Default)]
pub struct DataLayout {
    entries: Vec<(Type, Attribute)>,
    /// `None` while a layout is being worked out.
    known: FxHashMap<Type, Option<Layout>>,
    depth: usize,
}

impl DataLayout {
    /// A target of which nothing is said, so that MLIR's defaults hold.
    pub fn new() -> DataLayout {
        DataLayout::default()
    }

    /// The target that the [`LayoutSpec`]s on `op` and around it describe. The innermost entry for a type counts.
    pub fn at(op: Op, ir: &Ir) -> DataLayout {
        let mut target = DataLayout::new();
        for holder in std::iter::once(op).chain(op.ancestors(ir)) {
            let inherent = holder.inherent_attrs(ir).map(|(_, value)| value);
            let discardable = holder.discardable_attrs(ir).iter().map(|attr| attr.value);
            for spec in inherent.chain(discardable).filter_map(|attr| attr.interface::<dyn LayoutSpec>(ir)) {
                for (ty, value) in spec.layout_entries(ir) {
                    if target.entry(ty).is_none() {
                        target.entries.push((ty, value));
                    }
                }
            }
        }
        target
    }

    /// The same target, which says `value` of the type `ty`, as an entry of a [`LayoutSpec`] would.
    #[must_use]
    pub fn with_entry(mut self, ty: Type, value: Attribute) -> DataLayout {
        self.entries.retain(|&(key, _)| key != ty);
        self.entries.push((ty, value));
        self.known.clear();
        self
    }

    /// What the target says of exactly this type.
    pub fn entry(&self, ty: Type) -> Option<Attribute> {
        self.entries.iter().find(|(key, _)| *key == ty).map(|&(_, value)| value)
    }

    /// All that the target says of types.
    pub fn entries(&self) -> &[(Type, Attribute)] {
        &self.entries
    }

    /// The layout of a builtin scalar, complex number or fixed vector, or of a type that is [`HasLayout`].
    pub fn of(&mut self, cx: &Context, ty: Type) -> Result<Layout> {
        match self.known.get(&ty) {
            Some(Some(layout)) => return Ok(layout.clone()),
            Some(None) => bail!("{ty} holds itself, so it has no size"),
            None => _ = self.known.insert(ty, None),
        }
        self.depth += 1;
        let layout = deeper(self.depth, || match ty.interface::<dyn HasLayout>(cx) {
            Some(own) => own.layout(cx, self),
            None => builtin::layout(cx, ty, self),
        });
        self.depth -= 1;
        match &layout {
            Ok(layout) => self.known.insert(ty, Some(layout.clone())),
            Err(_) => self.known.remove(&ty),
        };
        layout
    }

    /// The layout of `count` elements in a row.
    pub fn array(&mut self, cx: &Context, element: Type, count: u64) -> Result<Layout> {
        let element = self.of(cx, element)?;
        let size = element.stride().checked_mul(count).ok_or_else(too_large)?;
        Ok(Layout::new(in_bits(size)?, element.alignment).preferring(element.preferred_alignment))
    }

    /// The layout of a struct in C. If it is `packed`, no field is aligned.
    pub fn record(&mut self, cx: &Context, fields: &[Type], packed: bool) -> Result<Layout> {
        let mut offsets = Vec::with_capacity(fields.len());
        let mut end = 0u64;
        let mut alignment = 1;
        for &field in fields {
            let field = self.of(cx, field)?;
            let field_alignment = if packed { 1 } else { field.alignment };
            let offset = end.checked_next_multiple_of(field_alignment).ok_or_else(too_large)?;
            end = offset.checked_add(field.stride()).ok_or_else(too_large)?;
            alignment = alignment.max(field_alignment);
            offsets.push(offset);
        }
        let size = end.checked_next_multiple_of(alignment).ok_or_else(too_large)?;
        Ok(Layout { offsets: offsets.into(), ..Layout::new(in_bits(size)?, alignment) })
    }
}

pub(super) fn in_bits(bytes: u64) -> Result<u64> {
    bytes.checked_mul(8).ok_or_else(too_large)
}

pub(super) fn too_large() -> Diagnostic {
    error!("the type is too large: its size in bits needs more than 64 bits")
}
