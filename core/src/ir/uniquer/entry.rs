//! What is stored for one type or attribute.
//!
//! An entry is found by its `key`, which never changes. A named type is uniqued without its body, and gets it later and
//! at most once: from then on the entry answers with the completed parameters.

use std::any::{Any, TypeId};
use std::borrow::Cow;
use std::sync::OnceLock;
use std::sync::atomic::Ordering;

use super::Nested;
use crate::ir::{Context, DataDef, DataInterface, Result, Type};

pub(super) struct Entry<H> {
    pub def: &'static DataDef,
    pub key: Box<dyn Erased<H>>,
    /// Whether it, or anything inside it, asks for an alias.
    pub holds_alias: bool,
    /// Boxed, since few entries have any of it.
    late: OnceLock<Box<Late<H>>>,
}

/// What an entry gets after it is made.
struct Late<H> {
    completed: OnceLock<Box<dyn Erased<H>>>,
    /// The implementors of the attached interfaces: for the key, and for the completed parameters.
    attached: [OnceLock<Vec<Attached>>; 2],
}

/// A copy of the parameters inside the newtype that implements the interface of this id.
type Attached = (TypeId, Box<dyn Any + Send + Sync>);

/// A `TypeKind` or an `AttrKind` whose Rust type is not known.
pub(super) trait Erased<H>: Any + Send + Sync {
    fn equals(&self, other: &dyn Any) -> bool;
    fn each_nested(&self, visit: &mut dyn FnMut(Nested));
    fn rebuild(&self, cx: &Context, map: &mut dyn FnMut(Nested) -> Nested) -> Result<H>;
    fn alias(&self, cx: &Context) -> Option<Cow<'static, str>>;
    fn ty(&self) -> Option<Type>;
}

impl<H: 'static> Entry<H> {
    pub fn new(cx: &Context, def: &'static DataDef, key: Box<dyn Erased<H>>) -> Entry<H> {
        let mut holds_alias = key.alias(cx).is_some();
        key.each_nested(&mut |nested| holds_alias |= nested.holds_alias(cx));
        if holds_alias {
            cx.uniquer().holds_alias.store(true, Ordering::Relaxed);
        }
        if def.verify_uses.is_some() {
            cx.uniquer().holds_symbol_user.store(true, Ordering::Relaxed);
        }
        Entry { def, key, holds_alias, late: OnceLock::new() }
    }

    fn late(&self) -> &Late<H> {
        self.late.get_or_init(|| Box::new(Late { completed: OnceLock::new(), attached: Default::default() }))
    }

    /// The parameters of a named type that has its body.
    #[inline]
    pub fn completed(&self) -> Option<&dyn Erased<H>> {
        self.late.get()?.completed.get().map(|completed| &**completed)
    }

    /// The parameters as they are now.
    #[inline]
    pub fn data(&self) -> &dyn Erased<H> {
        self.completed().unwrap_or(&*self.key)
    }

    /// Gives a named type its body, and tells whether it has this one now.
    pub fn complete<T: Erased<H> + Clone>(&self, data: &T) -> bool {
        self.late().completed.get_or_init(|| Box::new(data.clone())).equals(data)
    }

    pub fn interface<I: DataInterface + ?Sized>(&self) -> Option<&I> {
        let table = self.def.trait_table();
        let entry = table.get(I::def())?;
        if entry.wrap.is_none() {
            return table.cast(self.data());
        }
        // The orphan rule puts an attached impl on a newtype, and safe Rust can't view a value as its newtype.
        let completed = self.completed();
        let data: &dyn Any = completed.unwrap_or(&*self.key);
        let all = self.late().attached[usize::from(completed.is_some())].get_or_init(|| {
            table.in_order().iter().filter_map(|each| Some((each.id, each.wrap?(data)?))).collect()
        });
        let (_, wrapped) = all.iter().find(|(id, _)| *id == entry.id)?;
        table.cast(&**wrapped)
    }
}
