//! What is worked out once about each op, so that no hot path has to.

use std::ops::Range;

use super::Attachment;
use crate::ir::definition::TraitTable;
use crate::ir::{
    Arity, Computed, Context, DialectDef, FieldRef, ImplicitTerminator, Implied, OpDef, RelationKind, Type,
    ValueField,
};

pub(crate) struct OpInfo {
    pub(crate) def: &'static OpDef,
    pub(crate) dialect: &'static DialectDef,
    pub(crate) full_name: Box<str>,
    pub(crate) traits: TraitTable,
    pub(crate) operand_layout: Layout,
    pub(crate) result_layout: Layout,
    /// How many attribute fields the ops before it have.
    pub(crate) first_attr: usize,
    pub(crate) is_terminator: bool,
    /// Whether an operand or a result declares an effect or a role.
    pub(crate) has_marks: bool,
    pub(crate) implicit_terminator: Option<ImplicitTerminator>,
    /// For each operand field and then each result field, where its type can be learnt.
    type_sources: Vec<Vec<TypeSource>>,
}

/// How a flat list of values divides into fields.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Layout {
    /// Each field has one value.
    Fixed,
    /// This many fields of variable length share the spare values equally.
    Even(usize),
    /// Each field's length is stored with the op.
    Segmented,
}

/// A way to learn a field's type.
#[derive(Clone, Copy)]
pub(crate) enum TypeSource {
    Fixed(fn(&Context) -> Type),
    Same(FieldRef),
    Computed(FieldRef, fn(&Context, Type) -> Computed),
}

impl Layout {
    fn of(fields: &[ValueField], same_size: bool, is_stored: bool) -> Layout {
        match fields.iter().filter(|field| field.arity != Arity::Single).count() {
            _ if is_stored => Layout::Segmented,
            0 => Layout::Fixed,
            variable if variable == 1 || same_size => Layout::Even(variable),
            _ => Layout::Segmented,
        }
    }

    /// Where `field` lies among `total` values. `sizes` starts with the stored lengths.
    #[inline]
    pub(crate) fn range(
        self,
        fields: &[ValueField],
        field: usize,
        total: usize,
        sizes: &[u32],
    ) -> Range<usize> {
        match self {
            Layout::Fixed => field..field + 1,
            Layout::Even(_) if fields.len() == 1 => 0..total,
            Layout::Even(variable) => {
                let each = (total + variable - fields.len()) / variable;
                let length = |field: &ValueField| if field.arity == Arity::Single { 1 } else { each };
                let start = fields[..field].iter().map(length).sum();
                start..start + length(&fields[field])
            }
            Layout::Segmented => {
                let start = sizes[..field].iter().sum::<u32>() as usize;
                start..start + sizes[field] as usize
            }
        }
    }

    /// Whether the number of values alone tells that each field has a length that it may have.
    #[inline]
    pub(crate) fn is_plain(self) -> bool {
        matches!(self, Layout::Fixed | Layout::Even(1))
    }

    /// How many lengths are stored for `fields`.
    #[inline]
    pub(crate) fn stored(self, fields: &[ValueField]) -> usize {
        if self == Layout::Segmented { fields.len() } else { 0 }
    }
}

impl OpInfo {
    pub(super) fn new(def: &'static OpDef, attachments: &[&'static Attachment]) -> OpInfo {
        let traits = TraitTable::new(def.listed, attachments);
        let entries = || traits.in_order().iter();
        let implied = implied_by(&traits);
        let dialect = (def.dialect)();
        OpInfo {
            def,
            dialect,
            full_name: [dialect.name, def.name].join(".").into(),
            operand_layout: Layout::of(def.operands, def.same_size_operands, def.operand_segments),
            result_layout: Layout::of(def.results, def.same_size_results, def.result_segments),
            is_terminator: entries().any(|entry| (entry.def)().allows_successors),
            has_marks: def.operands.iter().chain(def.results).any(|field| !field.marks.is_empty()),
            implicit_terminator: entries().find_map(|entry| entry.data?.downcast_ref().copied()),
            type_sources: value_fields(def).map(|field| type_sources(def, implied, field)).collect(),
            first_attr: 0,
            traits,
        }
    }

    /// `field`, and then the fields that relations and traits give its type.
    #[cfg(feature = "opt")]
    pub(crate) fn same_type_class(&self, field: FieldRef) -> Vec<FieldRef> {
        same_type_class(self.def, implied_by(&self.traits), field)
    }

    /// The first way to learn the type of `field` for which `usable` holds.
    pub(crate) fn type_source(
        &self,
        field: FieldRef,
        usable: impl Fn(FieldRef) -> bool,
    ) -> Option<TypeSource> {
        self.sources_of(field)
            .iter()
            .copied()
            .find(|source| !matches!(*source, TypeSource::Same(other) if !usable(other)))
    }

    #[inline]
    fn sources_of(&self, field: FieldRef) -> &[TypeSource] {
        match field {
            FieldRef::Operand(index) => &self.type_sources[index],
            FieldRef::Result(index) => &self.type_sources[self.def.operands.len() + index],
            FieldRef::Attr(_) => &[],
        }
    }

    /// The type of `field`, from those that are `known`.
    pub(crate) fn derive_type(
        &self,
        cx: &Context,
        field: FieldRef,
        known: &impl Fn(FieldRef) -> Option<Type>,
    ) -> Computed {
        self.derive_within(cx, field, known, self.def.relations.len())
    }

    /// `steps` bounds the chain of computed types, which can lead back through a class of equal ones.
    fn derive_within(
        &self,
        cx: &Context,
        field: FieldRef,
        known: &impl Fn(FieldRef) -> Option<Type>,
        steps: usize,
    ) -> Computed {
        for &source in self.sources_of(field) {
            let derived = match source {
                TypeSource::Fixed(make) => make(cx).into(),
                TypeSource::Same(other) => known(other).into(),
                TypeSource::Computed(other, compute) => {
                    let indirect = || match self.derive_within(cx, other, known, steps.checked_sub(1)?) {
                        Computed::Each(ty) => Some(ty),
                        _ => None,
                    };
                    known(other).or_else(indirect).map(|ty| compute(cx, ty)).into()
                }
            };
            if !matches!(derived, Computed::Nothing) {
                return derived;
            }
        }
        Computed::Nothing
    }
}

fn implied_by(traits: &TraitTable) -> Implied {
    traits.in_order().iter().map(|entry| (entry.def)().same_type).max().unwrap_or(Implied::Nothing)
}

fn value_fields(def: &OpDef) -> impl Iterator<Item = FieldRef> + use<> {
    (0..def.operands.len()).map(FieldRef::Operand).chain((0..def.results.len()).map(FieldRef::Result))
}

/// The ways to learn the type of `field`, in the order that they are tried.
fn type_sources(def: &OpDef, implied: Implied, field: FieldRef) -> Vec<TypeSource> {
    let fixed = |field| match field {
        FieldRef::Operand(index) => def.operands[index].constraint.fixed,
        FieldRef::Result(index) => def.results[index].constraint.fixed,
        FieldRef::Attr(_) => None,
    };
    if let Some(make) = fixed(field) {
        return vec![TypeSource::Fixed(make)];
    }
    let class = same_type_class(def, implied, field);
    let mut sources = Vec::new();
    for &other in &class[1..] {
        sources.push(fixed(other).map_or(TypeSource::Same(other), TypeSource::Fixed));
    }
    for relation in def.relations.iter().filter(|relation| class.contains(&relation.field)) {
        if let RelationKind::Computed(_, compute) = relation.kind {
            sources.push(TypeSource::Computed(relation.source, compute));
        }
    }
    sources
}

/// `field`, and then the fields that have its type.
fn same_type_class(def: &OpDef, implied: Implied, field: FieldRef) -> Vec<FieldRef> {
    let is_implied = |field| match field {
        FieldRef::Operand(_) => implied >= Implied::Operands,
        FieldRef::Result(_) => implied == Implied::All,
        FieldRef::Attr(_) => false,
    };
    let mut class = vec![field];
    let mut next = 0;
    while let Some(&member) = class.get(next) {
        next += 1;
        // A relation holds both ways.
        let mut neighbours = Vec::new();
        for relation in
            def.relations.iter().filter(|relation| matches!(relation.kind, RelationKind::SameType))
        {
            if relation.field == member {
                neighbours.push(relation.source);
            } else if relation.source == member {
                neighbours.push(relation.field);
            }
        }
        if is_implied(member) {
            neighbours.extend(value_fields(def).filter(|&other| is_implied(other)));
        }
        for other in neighbours {
            if !class.contains(&other) {
                class.push(other);
            }
        }
    }
    class
}
