//! Checks that a parser of an op's format can know each type that the format does not print.
//!
//! Traits such as `SameOperandsAndResultType` tie types together, and are known only at the end of the trait chain, where
//! the fields' constraints no longer are. So the checks are worked out here for each of the three things that the traits
//! may imply, and the end of the chain picks one.

use proc_macro2::TokenStream;
use quote::quote;

use super::format::Format;
use super::model::{Field, Op, RelationKind};
use crate::chain::SameType;
use crate::errors::const_assert;
use crate::field::{Arity, Role};
use crate::syntax::{place_of, plain_name};

const CASES: [Option<SameType>; 3] = [None, Some(SameType::Operands), Some(SameType::All)];

/// Which of the [`checks`] holds for an op whose traits imply `same_type`.
pub fn case(same_type: Option<SameType>) -> usize {
    CASES.iter().position(|case| *case == same_type).unwrap_or_default()
}

/// The failures and assertions for each relation that the traits might turn out to imply.
pub fn checks(op: &Op, format: &Format) -> [TokenStream; 3] {
    CASES.map(|implied| Derivation { op, implied }.check(format))
}

struct Derivation<'a> {
    op: &'a Op,
    implied: Option<SameType>,
}

impl Derivation<'_> {
    fn check(&self, format: &Format) -> TokenStream {
        let fields = &self.op.fields;
        let is_given =
            |index: usize| format.prints_types[index] || fields[index].shape.role == Role::Attribute;

        // Each field whose type neither the text nor `infer` tells, with its sources.
        let mut unknown = Vec::new();
        for (index, field) in fields.iter().enumerate() {
            let is_inferred = field.shape.role == Role::Result && self.op.hooks.infer.is_some();
            if !field.shape.role.is_value() || is_inferred || is_given(index) {
                continue;
            }
            let sources = self.sources(index);
            if !sources.iter().any(|&source| is_given(source)) {
                unknown.push((index, sources));
            }
        }

        let mut checks = TokenStream::new();
        for (index, sources) in &unknown {
            // A type that follows from another unknown one is no mistake of its own. Of two that follow from each other,
            // the first is blamed.
            let follows_another = unknown.iter().any(|(other, theirs)| {
                other != index && sources.contains(other) && (other < index || !theirs.contains(index))
            });
            if !follows_another {
                checks.extend(self.require_fixed(&fields[*index], sources));
            }
        }
        checks
    }

    /// The fields whose type would tell that of `start`. It is among them if its own constraint could.
    fn sources(&self, start: usize) -> Vec<usize> {
        let fields = &self.op.fields;
        // Nothing but a function tells how many results a variadic field has.
        let needs_count = fields[start].shape.role == Role::Result && fields[start].shape.arity != Arity::One;
        let mut sources = if needs_count { self.computed_from(start).collect() } else { vec![start] };
        let mut next = 0;
        while let Some(&field) = sources.get(next) {
            next += 1;
            for other in (0..fields.len())
                .filter(|&other| self.are_same(field, other))
                .chain(self.computed_from(field))
            {
                if !sources.contains(&other) {
                    sources.push(other);
                }
            }
        }
        sources
    }

    fn related(&self, index: usize, is_kind: fn(&RelationKind) -> bool) -> impl Iterator<Item = usize> {
        let relations =
            self.op.fields[index].relations.iter().filter(move |relation| is_kind(&relation.kind));
        relations.filter_map(|relation| self.op.find(&plain_name(&relation.source)))
    }

    fn computed_from(&self, index: usize) -> impl Iterator<Item = usize> {
        self.related(index, |kind| matches!(kind, RelationKind::Computed(_)))
    }

    fn are_same(&self, one: usize, other: usize) -> bool {
        let is_implied = |index: usize| match self.op.fields[index].shape.role {
            Role::Operand => self.implied.is_some(),
            Role::Result => self.implied == Some(SameType::All),
            _ => false,
        };
        let declares =
            |from, to| self.related(from, |kind| matches!(kind, RelationKind::SameType)).any(|it| it == to);
        (is_implied(one) && is_implied(other)) || declares(one, other) || declares(other, one)
    }

    /// Fails the build unless the constraint of one of `sources` fixes its type.
    fn require_fixed(&self, field: &Field, sources: &[usize]) -> TokenStream {
        let rt = &self.op.rt;
        let name = field.name();
        let noun = field.shape.role.noun();
        let otherwise = match (field.shape.role, field.shape.arity) {
            (Role::Operand, _) => "tie it to another field with `#[field(same_type = ..)]`",
            (_, Arity::One) => {
                "tie it to another field with `#[field(same_type = ..)]`, or give the op `infer`"
            }
            _ => "give the op `infer`",
        };
        let message = format!(
            "the type of {noun} `{name}` is neither printed nor derivable; add `type(${name})` to the \
             format, or {otherwise}"
        );
        let constrained =
            sources.iter().map(|&index| &self.op.fields[index]).filter(|it| it.constraint.is_some());
        let constraints: Vec<_> = constrained.map(|field| field.constraint_item(rt, quote!(FIXED))).collect();
        if constraints.is_empty() {
            return syn::Error::new_spanned(&field.ident, message).into_compile_error();
        }
        let is_fixed = quote!(#(#constraints.is_some())||*);
        const_assert(place_of(&field.ident), &is_fixed, &message)
    }
}
