//! Walking and replacing what types and attributes hold. Neither recurses, and each looks at a
//! shared part once.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Attribute, Nested, Type};
use crate::ir::{Context, DataDef, Result};
use crate::{bail, ensure, error};

impl Nested {
    /// The types and attributes that it holds directly, in order.
    pub fn children(self, cx: &Context) -> Vec<Nested> {
        let mut children = Vec::new();
        match self {
            Nested::Type(ty) => ty.visit_children(cx, &mut |child| children.push(child)),
            Nested::Attribute(attr) => attr.visit_children(cx, &mut |child| children.push(child)),
        }
        children
    }

    /// Itself and everything inside it, each once, parents first.
    pub fn walk(self, cx: &Context) -> impl Iterator<Item = Nested> {
        let mut pending = vec![self];
        let mut seen = FxHashSet::default();
        std::iter::from_fn(move || {
            let next = std::iter::from_fn(|| pending.pop()).find(|&next| seen.insert(next))?;
            pending.extend(next.children(cx).into_iter().rev());
            Some(next)
        })
    }

    #[cfg(feature = "opt")]
    pub(crate) fn is_builtin(self, cx: &Context) -> bool {
        match self {
            Nested::Type(ty) => ty.is_builtin(cx),
            Nested::Attribute(attr) => attr.is_builtin(cx),
        }
    }

    pub(crate) fn def(self, cx: &Context) -> &'static DataDef {
        match self {
            Nested::Type(ty) => ty.def(cx),
            Nested::Attribute(attr) => attr.def(cx),
        }
    }

    pub(crate) fn alias(self, cx: &Context) -> Option<Cow<'static, str>> {
        match self {
            Nested::Type(ty) => ty.alias(cx),
            Nested::Attribute(attr) => attr.alias(cx),
        }
    }

    /// Whether it is a dialect's attribute that prints as an alias, such as a node of debug information. Those form
    /// graphs that are small as they are written, and vast when spelled out.
    pub(crate) fn is_shared_node(self, cx: &Context) -> bool {
        matches!(self, Nested::Attribute(attr) if !attr.is_builtin(cx) && attr.alias(cx).is_some())
    }

    /// Whether it, or anything inside it, asks for an alias.
    #[inline]
    pub(crate) fn holds_alias(self, cx: &Context) -> bool {
        match self {
            Nested::Type(ty) => ty.holds_alias(cx),
            Nested::Attribute(attr) => attr.holds_alias(cx),
        }
    }

    fn replace(self, cx: &Context, replacement: &mut dyn FnMut(Nested) -> Option<Nested>) -> Result<Nested> {
        let mut done: FxHashMap<Nested, Nested> = FxHashMap::default();
        let mut pending = vec![(self, false)];
        while let Some((old, children_done)) = pending.pop() {
            if done.contains_key(&old) {
                continue;
            }
            if children_done {
                done.insert(old, old.with_children_from(cx, &done)?);
            } else if let Some(new) = replacement(old) {
                let same_sort = std::mem::discriminant(&old) == std::mem::discriminant(&new);
                ensure!(same_sort, "a type can be replaced only by a type, and an attribute by an attribute");
                done.insert(old, new);
            } else if old.has_body(cx) {
                old.ensure_body_stays(cx, replacement)?;
                done.insert(old, old);
            } else {
                pending.push((old, true));
                pending.extend(old.children(cx).into_iter().rev().map(|child| (child, false)));
            }
        }
        Ok(done[&self])
    }

    pub(crate) fn has_body(self, cx: &Context) -> bool {
        match self {
            Nested::Type(ty) => ty.has_body(cx),
            Nested::Attribute(attr) => attr.has_body(cx),
        }
    }

    /// A named type can't be rebuilt with another body, and to skip it would leave a replacement half done.
    fn ensure_body_stays(
        self,
        cx: &Context,
        replacement: &mut dyn FnMut(Nested) -> Option<Nested>,
    ) -> Result {
        let mut changed =
            self.walk(cx).skip(1).filter(|&inner| replacement(inner).is_some_and(|new| new != inner));
        match (self, changed.next()) {
            (Nested::Type(ty), Some(_)) => {
                Err(error!("can't replace inside the named type {ty}; replace it with one of another name")
                    .in_context(cx))
            }
            _ => Ok(()),
        }
    }

    fn with_children_from(self, cx: &Context, done: &FxHashMap<Nested, Nested>) -> Result<Nested> {
        let mut replaced = |child| done.get(&child).copied().unwrap_or(child);
        if self.children(cx).into_iter().all(|child| replaced(child) == child) {
            return Ok(self);
        }
        Ok(match self {
            Nested::Type(ty) => ty.rebuild(cx, &mut replaced)?.into(),
            Nested::Attribute(attr) => attr.rebuild(cx, &mut replaced)?.into(),
        })
    }
}

macro_rules! walks {
    ($($handle:ident),*) => {$(
        /// What it holds.
        impl $handle {
            /// Itself and every type and attribute inside it, each once, parents first.
            pub fn walk(self, cx: &Context) -> impl Iterator<Item = Nested> {
                Nested::from(self).walk(cx)
            }

            /// Offers itself and what is inside it to `replacement`, parents first. Where that gives
            /// `None`, the children are offered. What changes is verified again. A named type that has its
            /// body can only be replaced as a whole.
            pub fn replace(
                self,
                cx: &Context,
                mut replacement: impl FnMut(Nested) -> Option<Nested>,
            ) -> Result<$handle> {
                match Nested::from(self).replace(cx, &mut replacement)? {
                    Nested::$handle(new) => Ok(new),
                    _ => bail!("the replacement of {} is of another sort", self),
                }
            }
        }
    )*};
}
walks!(Type, Attribute);
