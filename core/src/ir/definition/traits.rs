//! The definitions of traits and interfaces, and the tables that find them.

use std::any::{Any, TypeId};
use std::mem::discriminant;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::{Arity, AttrConstraintDef, Count, Counted, Hook, OpDef, Slot, ValueField, Verifiers};
use crate::ir::{Attachment, Context, Nested, Op, Result};

/// A trait, a group or an interface. The macros implement it, for an interface on a trait as `dyn Name`.
#[diagnostic::on_unimplemented(message = "`{Self}` is not declared as a trait or an interface")]
pub trait Trait: 'static {
    /// The definition, which all generic arguments share.
    fn def() -> &'static TraitDef;
}

/// An interface that an op can be cast to.
pub trait OpInterface: Trait {
    /// What the cast gives.
    type Handle: Copy;

    /// The handle of `op`, whose entry for this interface holds `data`.
    #[doc(hidden)]
    fn __handle(op: Op, data: Option<Hook>) -> Option<Self::Handle>;
}

/// An interface that a type, an attribute or a dialect can be cast to. Its entry's data is a `Caster`.
pub trait DataInterface: Trait {}

/// An interface with methods that take no `self`, and so need only a definition.
#[diagnostic::on_unimplemented(message = "`{Self}` is not an interface with methods that take no `self`")]
pub trait StaticInterface: Trait {
    /// What those methods are called on.
    type Statics: Copy + 'static;
}

/// Views the struct behind a type, an attribute or a dialect as the interface `I`.
#[doc(hidden)]
#[derive(Debug)]
pub struct Caster<I: ?Sized>(pub fn(&dyn Any) -> Option<&I>);

/// An op that is known only by the interface `I`, which this implements.
pub struct Dyn<I: ?Sized> {
    op: Op,
    methods: Hook,
    interface: std::marker::PhantomData<fn(&I)>,
}

impl<I: ?Sized> Dyn<I> {
    #[doc(hidden)]
    pub fn __new(op: Op, methods: Hook) -> Self {
        Dyn { op, methods, interface: std::marker::PhantomData }
    }

    /// The struct of function pointers that the interface's macro made.
    #[doc(hidden)]
    pub fn __methods<M: Any>(&self) -> &'static M {
        self.methods.downcast_ref().expect("an interface's entry holds its own methods")
    }
}

impl<I: ?Sized> Clone for Dyn<I> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<I: ?Sized> Copy for Dyn<I> {}

impl<I: ?Sized> std::ops::Deref for Dyn<I> {
    type Target = Op;

    fn deref(&self) -> &Op {
        &self.op
    }
}

/// The fields that a trait gives one type, for formats and builders. The trait's verifier enforces it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Implied {
    /// None.
    Nothing,
    /// All operands.
    Operands,
    /// All operands and results.
    All,
}

/// A field that an interface on a struct asks for.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub enum InterfaceField {
    Operand(&'static str, Arity),
    Result(&'static str, Arity),
    /// With whether it must always have a value.
    Attr(&'static str, AttrConstraintDef, bool),
    /// With whether it is variadic.
    Region(&'static str, bool),
    /// With whether it is variadic.
    Successor(&'static str, bool),
}

impl InterfaceField {
    /// Where `op` has this field among those of its kind, if it has it in this form. An interface reads an
    /// attribute through its own constraint, so the op's must be the same.
    pub(crate) fn position_in(&self, op: &OpDef) -> Option<usize> {
        let values = |fields: &[ValueField], name, arity| {
            fields
                .iter()
                .position(|field| field.name == name && discriminant(&field.arity) == discriminant(&arity))
        };
        match *self {
            Self::Operand(name, arity) => values(op.operands, name, arity),
            Self::Result(name, arity) => values(op.results, name, arity),
            Self::Attr(name, constraint, is_needed) => op.attrs.iter().position(|field| {
                let has_value = !field.optional || field.default.is_some();
                field.name == name && field.constraint.id == constraint.id && has_value == is_needed
            }),
            Self::Region(name, variadic) => {
                op.regions.iter().position(|it| (it.name, it.variadic) == (name, variadic))
            }
            Self::Successor(name, variadic) => {
                op.successors.iter().position(|it| (it.name, it.variadic) == (name, variadic))
            }
        }
    }

    /// The field in words, such as "the optional operand 'seed'".
    pub(crate) fn describe(&self) -> String {
        let count = |arity| match arity {
            Arity::Single => "single",
            Arity::Optional => "optional",
            Arity::Variadic => "variadic",
            Arity::Nested(_) => "nested variadic",
        };
        let list = |variadic| count(if variadic { Arity::Variadic } else { Arity::Single });
        match *self {
            Self::Operand(name, arity) => format!("the {} operand '{name}'", count(arity)),
            Self::Result(name, arity) => format!("the {} result '{name}'", count(arity)),
            Self::Attr(name, constraint, is_needed) => {
                let count = if is_needed { "required" } else { "optional" };
                format!("the {count} attribute '{name}' that is {}", (constraint.describe)())
            }
            Self::Region(name, variadic) => format!("the {} region '{name}'", list(variadic)),
            Self::Successor(name, variadic) => format!("the {} successor '{name}'", list(variadic)),
        }
    }
}

/// What `#[op_trait]` or `#[interface]` declares.
pub struct TraitDef {
    /// Its Rust name.
    pub name: &'static str,
    /// Its doc comment.
    pub doc: &'static str,
    /// Whether it is an interface.
    pub is_interface: bool,
    /// The type relation that it implies.
    pub same_type: Implied,
    /// Whether it makes an op a terminator, which may have successors.
    pub allows_successors: bool,
    #[doc(hidden)]
    pub id: u64,
    /// The id and name of each trait that it requires, with groups flattened.
    #[doc(hidden)]
    pub requires: &'static [(u64, &'static str)],
    /// The ids of the traits that can't stand beside it.
    #[doc(hidden)]
    pub excludes: &'static [u64],
    #[doc(hidden)]
    pub counts: &'static [(Counted, Count)],
    #[doc(hidden)]
    pub fields: &'static [InterfaceField],
    #[doc(hidden)]
    pub slot: Slot,
}

impl TraitDef {
    /// The base of a struct update.
    #[doc(hidden)]
    pub const fn named(name: &'static str, id: u64) -> TraitDef {
        TraitDef {
            name,
            doc: "",
            is_interface: false,
            same_type: Implied::Nothing,
            allows_successors: false,
            id,
            requires: &[],
            excludes: &[],
            counts: &[],
            fields: &[],
            slot: Slot::unset(),
        }
    }
}

/// A trait as one op, type, attribute or dialect lists it.
#[derive(Clone, Copy, Debug)]
pub struct TraitUse {
    /// The trait.
    pub def: fn() -> &'static TraitDef,
    /// The Rust type with its generic arguments. Of two equal ones, the first counts.
    #[doc(hidden)]
    pub id: TypeId,
    /// What a group stands for.
    #[doc(hidden)]
    pub members: &'static [TraitUse],
    /// An interface's methods, or a trait's `data`.
    #[doc(hidden)]
    pub data: Option<Hook>,
    #[doc(hidden)]
    pub verifiers: Verifiers,
    #[doc(hidden)]
    pub verify_data: Option<fn(Nested, &Context) -> Result>,
    /// An interface's methods that take no `self`.
    #[doc(hidden)]
    pub statics: Option<Hook>,
    /// For an interface that is attached to a type or an attribute: copies the parameters into its implementor.
    #[doc(hidden)]
    pub wrap: Option<Wrap>,
}

type Wrap = fn(&dyn Any) -> Option<Box<dyn Any + Send + Sync>>;

impl TraitUse {
    /// The base of a struct update.
    #[doc(hidden)]
    pub const fn of<T: Trait + ?Sized>() -> TraitUse {
        let id = TypeId::of::<T>();
        TraitUse {
            def: T::def,
            id,
            members: &[],
            data: None,
            verifiers: Verifiers::NONE,
            verify_data: None,
            statics: None,
            wrap: None,
        }
    }
}

/// The traits of one definition, in order and by slot.
#[doc(hidden)]
#[derive(Debug, Default)]
pub struct TraitTable {
    in_order: Vec<&'static TraitUse>,
    by_slot: Vec<Option<&'static TraitUse>>,
}

impl TraitTable {
    /// The `attached` interfaces come last, each after those of them that it requires.
    pub(crate) fn new(listed: &'static [TraitUse], attached: &[&'static Attachment]) -> TraitTable {
        let mut table = TraitTable::default();
        listed.iter().for_each(|entry| table.add(entry));
        let mut pending: Vec<_> = attached.iter().map(|attachment| attachment.entry).collect();
        while !pending.is_empty() {
            let is_pending = |id| pending.iter().any(|other| (other.def)().id == id);
            let is_ready = |next: &&TraitUse| !(next.def)().requires.iter().any(|&(id, _)| is_pending(id));
            let next = pending.iter().position(is_ready).unwrap_or(0);
            table.add(pending.remove(next));
        }
        table
    }

    pub(crate) fn statics<I: StaticInterface + ?Sized>(&self) -> Option<I::Statics> {
        self.get(I::def())?.statics?.downcast_ref().copied()
    }

    fn add(&mut self, entry: &'static TraitUse) {
        static NEXT_SLOT: AtomicUsize = AtomicUsize::new(0);
        let slot = (entry.def)().slot.assign(|| NEXT_SLOT.fetch_add(1, Ordering::Relaxed));
        if self.by_slot.len() <= slot {
            self.by_slot.resize(slot + 1, None);
        }
        self.by_slot[slot].get_or_insert(entry);
        entry.members.iter().for_each(|member| self.add(member));
        if entry.members.is_empty() && self.in_order.iter().all(|earlier| earlier.id != entry.id) {
            self.in_order.push(entry);
        }
    }

    #[inline]
    pub(crate) fn get(&self, def: &TraitDef) -> Option<&'static TraitUse> {
        *self.by_slot.get(def.slot.get())?
    }

    /// Every trait and group that is there.
    pub(crate) fn defs(&self) -> impl Iterator<Item = &'static TraitDef> {
        self.by_slot.iter().flatten().map(|entry| (entry.def)())
    }

    pub(crate) fn in_order(&self) -> &[&'static TraitUse] {
        &self.in_order
    }

    pub(crate) fn cast<'a, I: DataInterface + ?Sized>(&self, data: &'a dyn Any) -> Option<&'a I> {
        self.get(I::def())?.data?.downcast_ref::<Caster<I>>()?.0(data)
    }
}
