//! Finding the references that an op holds.
//!
//! Types and attributes are shared by many ops, and nearly all hold no reference. So each is searched once, and what
//! is known to hold none is never entered again. A recursive type may lead back to itself, so "holds a reference"
//! spreads from the references outwards, and is not gathered on the way back from a search.

use rustc_hash::{FxHashMap, FxHashSet};

use super::unregistered;
use crate::ir::{Context, Ir, Name, Nested, Op, OpaqueAttr, OpaqueType, SymbolRefAttr, Value};

impl SymbolRefAttr {
    pub(crate) fn names(&self) -> impl Iterator<Item = Name> {
        std::iter::once(self.root).chain(self.nested.iter().copied())
    }
}

/// The reference that `part` is or, if it is unregistered, those in its text.
pub(crate) fn references_in(part: Nested, cx: &Context) -> Vec<SymbolRefAttr> {
    let text = match part {
        Nested::Type(ty) => ty.get::<OpaqueType>(cx).map(|opaque| &opaque.body),
        Nested::Attribute(attr) => match attr.get::<SymbolRefAttr>(cx) {
            Some(reference) => return vec![reference.clone()],
            None => attr.get::<OpaqueAttr>(cx).map(|opaque| &opaque.body),
        },
    };
    text.map_or_else(Vec::new, |text| unregistered::references(text, cx))
}

/// The results of `op` and the arguments of its blocks.
pub(super) fn defined_values(op: Op, ir: &Ir) -> impl Iterator<Item = Value> {
    op.results(ir).iter().chain(op.blocks(ir).flat_map(|block| block.arguments(ir))).copied()
}

#[derive(Debug, Default)]
pub(super) struct References {
    /// For all that has been searched, whether it holds a reference.
    holds: FxHashMap<Nested, bool>,
    /// The references within those that were asked for as a whole.
    lists: FxHashMap<Nested, Vec<SymbolRefAttr>>,
}

impl References {
    pub(super) fn for_each(&mut self, op: Op, ir: &Ir, mut found: impl FnMut(&SymbolRefAttr)) {
        let discardable = op.discardable_attrs(ir).iter().map(|attr| attr.value);
        for attr in op.inherent_slots(ir).iter().flatten().copied().chain(discardable) {
            self.within(attr.into(), ir).iter().for_each(&mut found);
        }
        for value in defined_values(op, ir) {
            self.within(value.ty(ir).into(), ir).iter().for_each(&mut found);
        }
    }

    pub(super) fn within(&mut self, whole: Nested, cx: &Context) -> &[SymbolRefAttr] {
        if !self.holds_any(whole, cx) {
            return &[];
        }
        self.lists.entry(whole).or_insert_with(|| {
            let mut references = Vec::new();
            let mut seen = FxHashSet::from_iter([whole]);
            let mut pending = vec![whole];
            while let Some(part) = pending.pop() {
                references.extend(references_in(part, cx));
                let is_holder = |child: &Nested| self.holds.get(child) == Some(&true);
                pending.extend(part.children(cx).into_iter().filter(is_holder).filter(|&it| seen.insert(it)));
            }
            references
        })
    }

    pub(super) fn holds_any(&mut self, whole: Nested, cx: &Context) -> bool {
        if let Some(&known) = self.holds.get(&whole) {
            return known;
        }
        let mut parents = FxHashMap::<Nested, Vec<Nested>>::default();
        let mut holders = Vec::new();
        let mut pending = vec![whole];
        self.holds.insert(whole, false);
        while let Some(part) = pending.pop() {
            if !references_in(part, cx).is_empty() {
                holders.push(part);
            }
            for child in part.children(cx) {
                let holds = *self.holds.entry(child).or_insert_with(|| {
                    pending.push(child);
                    false
                });
                if holds {
                    holders.push(part);
                } else {
                    parents.entry(child).or_default().push(part);
                }
            }
        }
        while let Some(holder) = holders.pop() {
            self.holds.insert(holder, true);
            holders.extend(parents.remove(&holder).unwrap_or_default());
        }
        self.holds[&whole]
    }
}
