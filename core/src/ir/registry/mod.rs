//! The process-wide registry, gathered by `inventory` from every linked crate.

mod check;
mod op_info;

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

pub(crate) use op_info::{Layout, OpInfo, TypeSource};

use super::{Builtin, DataDef, Dialect, DialectDef, Hook, OpDef, Place, TraitUse};

/// What the macros hand to `inventory`.
#[doc(hidden)]
pub enum Registration {
    Dialect(&'static DialectDef),
    Op(&'static OpDef),
    Type(&'static DataDef),
    Attribute(&'static DataDef),
    Attachment(Attachment),
    Named(Named),
}

inventory::collect!(Registration);

/// An interface that `#[attach]` adds to an op.
#[doc(hidden)]
pub struct Attachment {
    pub op: fn() -> &'static OpDef,
    pub entry: &'static TraitUse,
    pub place: Place,
}

/// Something that a higher floor defines outside any dialect, such as a pass.
#[doc(hidden)]
pub struct Named {
    /// In the plural. Two of one kind can't share a name.
    pub kind: &'static str,
    pub name: &'static str,
    pub place: Place,
    pub def: Hook,
}

/// What one dialect defines, each list sorted by name.
#[derive(Default)]
pub(crate) struct Contents {
    pub(crate) ops: Vec<&'static OpDef>,
    pub(crate) types: Vec<&'static DataDef>,
    pub(crate) attributes: Vec<&'static DataDef>,
}

pub(crate) struct Registry {
    /// Sorted by name, and indexed by slot, as `contents` is.
    dialects: Vec<&'static DialectDef>,
    contents: Vec<Contents>,
    /// Sorted by full name, and indexed by slot.
    pub(crate) ops: Vec<OpInfo>,
    /// The first op of each full name.
    by_name: FxHashMap<Box<str>, usize>,
    /// Sorted by kind and name.
    named: Vec<&'static Named>,
}

impl Registry {
    #[inline]
    pub(crate) fn global() -> &'static Registry {
        static GLOBAL: LazyLock<Registry> = LazyLock::new(Registry::load);
        &GLOBAL
    }

    /// Everything is sorted, since the order of `inventory` differs between builds.
    fn load() -> Registry {
        let mut dialects = vec![];
        let mut ops = vec![];
        let mut types = vec![];
        let mut attributes = vec![];
        let mut attachments: FxHashMap<*const OpDef, Vec<&'static Attachment>> = FxHashMap::default();
        let mut named = Vec::new();
        for registration in inventory::iter::<Registration> {
            match registration {
                Registration::Dialect(def) => dialects.push(*def),
                Registration::Op(def) => ops.push(*def),
                Registration::Type(def) => types.push(*def),
                Registration::Attribute(def) => attributes.push(*def),
                Registration::Attachment(new) => attachments.entry((new.op)()).or_default().push(new),
                Registration::Named(new) => named.push(new),
            }
        }
        named.sort_by_key(|each| (each.kind, each.name, each.place));
        dialects.sort_by_key(|def| (def.name, def.place));
        for (slot, def) in dialects.iter().enumerate() {
            def.slot.assign(|| slot);
        }
        let mut contents: Vec<Contents> = dialects.iter().map(|_| Contents::default()).collect();
        types.sort_by_key(|def| (def.name, def.place));
        types.into_iter().for_each(|def| contents[(def.dialect)().slot.get()].types.push(def));
        attributes.sort_by_key(|def| (def.name, def.place));
        attributes.into_iter().for_each(|def| contents[(def.dialect)().slot.get()].attributes.push(def));

        let mut ops: Vec<OpInfo> = ops
            .into_iter()
            .map(|def| OpInfo::new(def, attachments.remove(&std::ptr::from_ref(def)).unwrap_or_default()))
            .collect();
        ops.sort_by(|a, b| (&a.full_name, a.def.place).cmp(&(&b.full_name, b.def.place)));
        let mut by_name = FxHashMap::with_capacity_and_hasher(ops.len(), Default::default());
        let mut attrs = 0;
        for (slot, info) in ops.iter_mut().enumerate() {
            info.first_attr = attrs;
            attrs += info.def.attrs.len();
            info.def.slot.assign(|| slot);
            by_name.entry(info.full_name.clone()).or_insert(slot);
            contents[info.dialect.slot.get()].ops.push(info.def);
        }
        Registry { dialects, contents, ops, by_name, named }
    }

    pub(crate) fn named(&self) -> &[&'static Named] {
        &self.named
    }

    pub(crate) fn dialects(&self) -> &[&'static DialectDef] {
        &self.dialects
    }

    pub(crate) fn contents(&self, dialect: &DialectDef) -> &Contents {
        &self.contents[dialect.slot.get()]
    }

    /// Several ops share a name only if their dialects do, and a context loads one of those at most.
    pub(crate) fn ops_named(&self, name: &str) -> impl Iterator<Item = &'static OpDef> {
        let first = self.by_name.get(name).copied().unwrap_or(self.ops.len());
        let candidates = self.ops[first..].iter().enumerate();
        candidates
            .take_while(move |(at, info)| *at == 0 || *info.full_name == *name)
            .map(|(_, info)| info.def)
    }

    /// By slot, whether a dialect is builtin, among `chosen`, or needed by one of these.
    pub(crate) fn with_dependencies(
        &self,
        chosen: impl IntoIterator<Item = &'static DialectDef>,
    ) -> Vec<bool> {
        let mut loaded = vec![false; self.dialects.len()];
        let mut pending: Vec<_> = chosen.into_iter().chain([Builtin::def()]).collect();
        while let Some(def) = pending.pop() {
            if !std::mem::replace(&mut loaded[def.slot.get()], true) {
                pending.extend(def.depends.iter().map(|dependency| dependency()));
            }
        }
        loaded
    }
}
