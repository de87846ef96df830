//! The end of an op's trait chain, which checks the traits against each other and against the fields.

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::LitStr;

use super::format::Format;
use super::model::Op;
use super::types;
use crate::chain::{self, Listed, Payload, Subject, TraitList};
use crate::errors::{Errors, closest, quoted_list, with_article};
use crate::field::{Arity, Role, Shape};
use crate::options::Count;
use crate::syntax::plain_name;

/// What the end of the chain knows of a field.
struct Field {
    ident: Ident,
    ir_name: String,
    shape: Shape,
}

/// An expression for the op's list of traits. With `format`, it also checks that each type can be known.
pub fn run_chain(op: &Op, format: Option<&Format>) -> TokenStream {
    let rt = &op.rt;
    let name = &op.item.name;
    let traits = &op.traits;
    let idents = op.fields.iter().map(|field| &field.ident);
    let is_whole = op.broken_fields.is_empty() && !op.item.is_broken;
    let shapes = op.fields.iter().map(|field| {
        format!(
            "{}{}{}\n",
            field.shape.role as u8,
            field.shape.arity as u8,
            field.ir_name().replace('\n', "")
        )
    });
    let shapes: String = shapes.collect();
    let type_checks = format.map(|format| types::checks(op, format)).unwrap_or_default();
    let unless_terminator = format.map(|format| format.warnings(op, true));
    let payload = quote! {
        (#rt) #name #is_whole [#(#idents),*] #shapes #({#type_checks})* {#unless_terminator} [#(#traits),*]
    };
    chain::run_in_block(rt, traits, "finish_op", payload)
}

/// Each line of `shapes` is a digit for the role, one for the arity, and the name in the IR.
fn decode_fields(idents: Vec<Ident>, shapes: &str) -> Option<Vec<Field>> {
    let decode = |(ident, line): (Ident, &str)| {
        let digit = |index| Some(line.chars().nth(index)?.to_digit(10)? as usize);
        let shape = Shape { role: *Role::ALL.get(digit(0)?)?, arity: *Arity::ALL.get(digit(1)?)? };
        Some(Field { ident, ir_name: line.get(2..)?.to_owned(), shape })
    };
    idents.into_iter().zip(shapes.lines()).map(decode).collect()
}

/// Reads what [`run_chain`] has sent, in the same order.
pub fn finish(payload: &Payload, errors: &mut Errors) -> syn::Result<TokenStream> {
    let rt = payload.tokens()?;
    let name: Ident = payload.next()?;
    let is_whole = payload.next::<syn::LitBool>()?.value;
    let fields = decode_fields(payload.list()?, &payload.next::<LitStr>()?.value());
    let fields = fields.ok_or_else(|| payload.0.error("unreadable fields"))?;
    let type_checks = [payload.tokens()?, payload.tokens()?, payload.tokens()?];
    let unless_terminator = payload.tokens()?;
    let entries = payload.entries(payload.list()?)?;

    let list = TraitList::new(&entries, Subject::Op, errors);
    list.check(errors);
    if is_whole {
        let mut misfits = Vec::new();
        for &listed in &list.traits {
            check_counts(&name, &fields, listed, &mut misfits, errors);
            check_interface_fields(&name, &fields, listed, errors);
        }
        check_successors(&name, &fields, &list, errors);
    }
    let same_type = list.traits.iter().filter_map(|listed| listed.fact.same_type).max();
    let type_checks = (!list.has_gaps).then(|| &type_checks[types::case(same_type)]);
    let table = list.table(&rt, &name);
    let is_terminator = list.traits.iter().any(|listed| listed.fact.allows_successors);
    let warnings = (!is_terminator && errors.count() == 0).then_some(unless_terminator);
    Ok(quote!(#type_checks #warnings #table))
}

/// The op can have as many parts of each role as the trait asks for, and no more than it allows.
fn check_counts(op: &Ident, fields: &[Field], listed: Listed, misfits: &mut Vec<Role>, errors: &mut Errors) {
    for &(role, wanted) in &listed.fact.counts {
        let own: Vec<_> = fields.iter().filter(|field| field.shape.role == role).collect();
        let count = |arities: &[Arity]| {
            own.iter().filter(|field| arities.contains(&field.shape.arity)).count() as u32
        };
        let max = (count(&[Arity::Variadic, Arity::Lists]) == 0).then_some(own.len() as u32);
        let found = Count { min: count(&[Arity::One]), max };
        let is_too_many = wanted.max.is_some_and(|most| max.is_none_or(|max| max > most));
        if (found.overlaps(wanted) && !is_too_many) || misfits.contains(&role) {
            continue;
        }
        misfits.push(role);
        let noun = role.noun();
        let names = quoted_list(own.iter().map(|field| plain_name(&field.ident)));
        let names = if own.is_empty() { names } else { format!(" ({names})") };
        let message = format!(
            "{} needs an op with {}, but `{op}` has {}{names}; change the fields, or remove the trait",
            listed.describe(),
            wanted.describe(noun),
            found.describe(noun),
        );
        errors.at(&listed.entry.path, message);
    }
}

/// The op has each field that an interface on a struct asks for.
fn check_interface_fields(op: &Ident, fields: &[Field], listed: Listed, errors: &mut Errors) {
    for (name, wanted) in &listed.fact.fields {
        let needs = format!("{} needs the field `{name}: {}`", listed.describe(), wanted.spelling());
        match fields.iter().find(|field| field.ir_name == *name) {
            Some(field) if field.shape == *wanted => {}
            Some(field) => {
                let found = with_article(&field.shape.describe());
                errors.at(&field.ident, format!("{needs}, but this is {found}; change its type"));
            }
            None => {
                let candidates = fields
                    .iter()
                    .filter(|field| listed.fact.fields.iter().all(|(name, _)| *name != field.ir_name));
                let renamed = fields.iter().find(|field| plain_name(&field.ident) == *name);
                let help = match (renamed, closest(name, candidates.map(|field| field.ir_name.as_str()))) {
                    (Some(field), _) => format!(
                        "fields are matched by their names in the IR, and there it is `{}`",
                        field.ir_name
                    ),
                    (None, Some(near)) => format!("did you mean to give `{near}` that name?"),
                    (None, None) => "add it".to_owned(),
                };
                errors.at(&listed.entry.path, format!("{needs}, which `{op}` lacks; {help}"));
            }
        }
    }
}

/// Only a terminator has successors.
fn check_successors(op: &Ident, fields: &[Field], list: &TraitList, errors: &mut Errors) {
    // Where a trait is missing, it may be the one that allows them.
    let is_listed = |id| list.traits.iter().any(|listed| listed.fact.id == id);
    let lacks_some =
        list.traits.iter().flat_map(|listed| &listed.fact.requires).any(|&(id, _)| !is_listed(id));
    if list.has_gaps || lacks_some || list.traits.iter().any(|listed| listed.fact.allows_successors) {
        return;
    }
    if let Some(field) = fields.iter().find(|field| field.shape.role == Role::Successor) {
        errors.at(
            &field.ident,
            format!("`{op}` has a successor but is not a terminator; add `Terminator` to its `traits`"),
        );
    }
}
