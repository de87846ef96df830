//! The process-wide registry, gathered by `inventory` from every linked crate.

mod check;
mod op_info;

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

pub(crate) use op_info::{Layout, OpInfo, TypeSource};

use super::{Builtin, DataDef, Dialect, DialectDef, Hook, OpDef, Place, TraitUse};

/// What the macros hand to `inventory`.
#[doc(hidden)]
#[derive(Debug)]
pub enum Registration {
    Dialect(&'static DialectDef),
    Op(&'static OpDef),
    Type(&'static DataDef),
    Attribute(&'static DataDef),
    Attachment(Attachment),
    Named(Named),
}

inventory::collect!(Registration);

/// The definition that an interface is attached to.
#[doc(hidden)]
#[derive(Debug)]
pub enum AttachedTo {
    Op(fn() -> &'static OpDef),
    Data(fn() -> &'static DataDef),
    Dialect(fn() -> &'static DialectDef),
}

impl AttachedTo {
    fn address(&self) -> usize {
        match self {
            AttachedTo::Op(def) => address(def()),
            AttachedTo::Data(def) => address(def()),
            AttachedTo::Dialect(def) => address(def()),
        }
    }
}

/// Each definition is a `static`, and so is known by its address.
fn address<T>(def: &T) -> usize {
    std::ptr::from_ref(def).addr()
}

/// An interface that `#[attach]` adds to a definition.
#[doc(hidden)]
#[derive(Debug)]
pub struct Attachment {
    pub owner: AttachedTo,
    pub entry: &'static TraitUse,
    pub place: Place,
}

/// Something that a higher floor defines outside any dialect, such as a pass.
#[doc(hidden)]
#[derive(Debug)]
pub struct Named {
    /// In the plural. Two of one kind can't share a name, unless one gives way.
    pub kind: &'static str,
    pub name: &'static str,
    pub place: Place,
    pub def: Hook,
    pub gives_way: bool,
}

/// What one dialect defines, each list sorted by name.
#[derive(Default)]
pub(crate) struct Contents {
    pub(crate) ops: Vec<&'static OpDef>,
    pub(crate) types: Vec<&'static DataDef>,
    pub(crate) attributes: Vec<&'static DataDef>,
}

#[derive(Default)]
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
    /// By the address of their owner, and sorted by place.
    attachments: FxHashMap<usize, Vec<&'static Attachment>>,
}

impl Registry {
    #[inline]
    pub(crate) fn global() -> &'static Registry {
        static GLOBAL: LazyLock<Registry> = LazyLock::new(Registry::load);
        &GLOBAL
    }

    /// Everything is sorted, since the order of `inventory` differs between builds.
    fn load() -> Registry {
        let mut registry = Registry::default();
        let mut ops = Vec::new();
        let mut types = Vec::new();
        let mut attributes = Vec::new();
        for registration in inventory::iter::<Registration> {
            match registration {
                Registration::Dialect(def) => registry.dialects.push(def),
                Registration::Op(def) => ops.push(*def),
                Registration::Type(def) => types.push(*def),
                Registration::Attribute(def) => attributes.push(*def),
                Registration::Attachment(new) => {
                    registry.attachments.entry(new.owner.address()).or_default().push(new)
                }
                Registration::Named(new) => registry.named.push(new),
            }
        }
        for attachments in registry.attachments.values_mut() {
            attachments.sort_by_key(|attachment| attachment.place);
        }
        registry.named.sort_by_key(|each| (each.kind, each.name, each.gives_way, each.place));
        registry.named.dedup_by(|later, first| {
            (later.kind, later.name) == (first.kind, first.name) && later.gives_way && !first.gives_way
        });

        registry.dialects.sort_by_key(|def| (def.name, def.place));
        for (slot, def) in registry.dialects.iter().enumerate() {
            def.slot.assign(|| slot);
            registry.contents.push(Contents::default());
        }
        types.sort_by_key(|def| (def.name, def.place));
        for def in types {
            registry.contents[(def.dialect)().slot.get()].types.push(def);
        }
        attributes.sort_by_key(|def| (def.name, def.place));
        for def in attributes {
            registry.contents[(def.dialect)().slot.get()].attributes.push(def);
        }
        registry.add_ops(&ops);
        registry
    }

    fn add_ops(&mut self, defs: &[&'static OpDef]) {
        self.ops = defs.iter().map(|&def| OpInfo::new(def, self.attached_to(def))).collect();
        self.ops.sort_by(|a, b| (&a.full_name, a.def.place).cmp(&(&b.full_name, b.def.place)));
        self.by_name.reserve(defs.len());
        let mut attrs = 0;
        for (slot, info) in self.ops.iter_mut().enumerate() {
            info.first_attr = attrs;
            attrs += info.def.attrs.len();
            info.def.slot.assign(|| slot);
            self.by_name.entry(info.full_name.clone()).or_insert(slot);
            self.contents[info.dialect.slot.get()].ops.push(info.def);
        }
    }

    /// The attachments of an op, a type, an attribute or a dialect.
    pub(crate) fn attached_to<T>(&self, def: &T) -> &[&'static Attachment] {
        self.attachments.get(&address(def)).map_or(&[], Vec::as_slice)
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

    /// By slot, whether a dialect is builtin, among `chosen`, or needed by one of these; and has not given way.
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
        for def in self.dialects.iter().filter(|def| def.gives_way) {
            let wins =
                |other: &&DialectDef| other.name == def.name && !other.gives_way && loaded[other.slot.get()];
            if self.dialects.iter().any(wins) {
                loaded[def.slot.get()] = false;
            }
        }
        loaded
    }
}
