//! The definition of an op.

use std::any::Any;

use super::{
    AttrField, DialectDef, FieldRef, Hook, Place, RegionField, Relation, Slot, StaticInterface,
    SuccessorField, Trait, TraitUse, ValueField, find_hook,
};
use crate::ir::registry::{OpInfo, Registry};
use crate::ir::{Analyses, Context, Ir, Op, Parts, Result, Type};

/// The typed handle of an op. `#[op]` implements it.
#[diagnostic::on_unimplemented(message = "`{Self}` is not an op", label = "not declared with `#[op]`")]
pub trait OpKind: Copy + std::ops::Deref<Target = Op> + 'static {
    /// The op's parts by field name, with a `V` for each operand.
    type Adaptor<'a, V: 'a>;

    /// The definition.
    fn def() -> &'static OpDef;

    /// Wraps `op`, which must be of this kind.
    #[doc(hidden)]
    fn __wrap(op: Op) -> Self;

    /// Wraps `parts`, which must be of this kind.
    #[doc(hidden)]
    fn __adapt<V>(parts: Parts<'_, V>) -> Self::Adaptor<'_, V>;

    /// The adaptor of this op.
    fn adaptor(self, ir: &Ir) -> Self::Adaptor<'_, crate::ir::Value> {
        Self::__adapt(self.parts(ir))
    }

    /// The adaptor of this op with `operands` in place of its own, if their number is the same.
    fn adaptor_with<'a, V>(self, ir: &'a Ir, operands: &'a [V]) -> Option<Self::Adaptor<'a, V>> {
        self.parts(ir).with_operands(operands).map(Self::__adapt)
    }
}

/// The verifiers of an op or of a trait, by stage.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct Verifiers {
    pub structure: Option<fn(Op, &Ir) -> Result>,
    pub op: Option<fn(Op, &Ir) -> Result>,
    pub regions: Option<fn(Op, &Ir) -> Result>,
    pub uses: Option<fn(Op, &Ir, &mut Analyses) -> Result>,
}

impl Verifiers {
    pub(crate) fn any(&self) -> bool {
        self.structure.or(self.op).or(self.regions).is_some() || self.uses.is_some()
    }

    pub const NONE: Verifiers = Verifiers { structure: None, op: None, regions: None, uses: None };
}

type Infer = fn(Parts<'_>, &Ir) -> Result<Vec<Type>>;
type Compatible = fn(&Context, &[Type], &[Type]) -> bool;

/// What `#[op]` declares.
pub struct OpDef {
    /// Its dialect.
    pub dialect: fn() -> &'static DialectDef,
    /// Its name, without the dialect's.
    pub name: &'static str,
    /// Its doc comment.
    pub doc: &'static str,
    /// Where it is declared.
    pub place: Place,
    /// Its operand fields.
    pub operands: &'static [ValueField],
    /// Its result fields.
    pub results: &'static [ValueField],
    /// Its inherent attributes.
    pub attrs: &'static [AttrField],
    /// Its region fields.
    pub regions: &'static [RegionField],
    /// Its successor fields.
    pub successors: &'static [SuccessorField],
    /// The type relations that its fields declare.
    pub relations: &'static [Relation],
    /// Whether all operand fields of variable length have one length.
    pub same_size_operands: bool,
    /// Whether all result fields of variable length have one length.
    pub same_size_results: bool,
    /// Whether the lengths of its operand fields are stored even where their sum would tell them.
    pub operand_segments: bool,
    /// The same for its result fields.
    pub result_segments: bool,
    /// Its format string, if it has one.
    pub format: Option<&'static str>,
    /// The dialect whose prefix is dropped inside its regions.
    pub default_dialect: Option<fn() -> &'static DialectDef>,
    /// The entries of `traits = [...]`.
    #[doc(hidden)]
    pub listed: &'static [TraitUse],
    #[doc(hidden)]
    pub verifiers: Verifiers,
    #[doc(hidden)]
    pub infer: Option<Infer>,
    #[doc(hidden)]
    pub compatible: Option<Compatible>,
    #[doc(hidden)]
    pub hooks: &'static [Hook],
    #[doc(hidden)]
    pub slot: Slot,
}

impl OpDef {
    /// The base of a struct update.
    #[doc(hidden)]
    pub const fn named(dialect: fn() -> &'static DialectDef, name: &'static str) -> OpDef {
        OpDef {
            dialect,
            name,
            doc: "",
            place: Place::NOWHERE,
            operands: &[],
            results: &[],
            attrs: &[],
            regions: &[],
            successors: &[],
            relations: &[],
            same_size_operands: false,
            same_size_results: false,
            operand_segments: false,
            result_segments: false,
            format: None,
            default_dialect: None,
            listed: &[],
            verifiers: Verifiers::NONE,
            infer: None,
            compatible: None,
            hooks: &[],
            slot: Slot::unset(),
        }
    }

    /// Its name with the dialect's, such as `"arith.addi"`.
    pub fn full_name(&self) -> &'static str {
        &self.info().full_name
    }

    /// Its traits and interfaces in the order that they verify: groups flattened, attached ones last.
    pub fn traits(&self) -> &'static [&'static TraitUse] {
        self.info().traits.in_order()
    }

    /// Whether it has the trait or interface `T`, whatever its generic arguments.
    pub fn has<T: Trait + ?Sized>(&self) -> bool {
        self.info().traits.get(T::def()).is_some()
    }

    /// The methods of the interface `I` that need no op, if it has that.
    pub fn statics<I: StaticInterface + ?Sized>(&self) -> Option<I::Statics> {
        self.info().traits.statics::<I>()
    }

    /// The `data` of the first trait whose data is a `T`.
    pub fn trait_data<T: Any>(&self) -> Option<&'static T> {
        self.traits().iter().find_map(|entry| entry.data?.downcast_ref())
    }

    /// The operand or result field that `field` is.
    #[inline]
    pub fn value_field(&self, field: FieldRef) -> Option<&'static ValueField> {
        match field {
            FieldRef::Operand(index) => self.operands.get(index),
            FieldRef::Result(index) => self.results.get(index),
            FieldRef::Attr(_) => None,
        }
    }

    /// The IR name of `field`.
    pub fn field_name(&self, field: FieldRef) -> &'static str {
        match field {
            FieldRef::Operand(index) => self.operands[index].name,
            FieldRef::Result(index) => self.results[index].name,
            FieldRef::Attr(index) => self.attrs[index].name,
        }
    }

    #[inline]
    pub(crate) fn hook<T: Any>(&self) -> Option<&'static T> {
        find_hook(self.hooks)
    }

    #[inline]
    pub(crate) fn info(&self) -> &'static OpInfo {
        &Registry::global().ops[self.slot.get()]
    }
}

/// The data of a trait whose regions end in this op where the syntax or a builder leaves it out.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct ImplicitTerminator(pub fn() -> &'static OpDef);
