//! The rules for an op's fields.

use quote::ToTokens;

use super::model::{Field, Op};
use crate::editor;
use crate::errors::{Errors, suggestion, with_article};
use crate::field::{Arity, Role};
use crate::syntax::{check_ir_name, plain_name};

const RESERVED_ATTRIBUTES: [&str; 4] =
    ["operandSegmentSizes", "resultSegmentSizes", "operand_segment_sizes", "result_segment_sizes"];

/// Checks `op`, drops the relations that it reports, and tells whether the rest can be expanded.
pub fn check(op: &mut Op, errors: &mut Errors) -> bool {
    if let Some(name) = &op.name {
        check_ir_name(name, "op", errors);
    }
    let has_distinct_methods = check_names(&op.fields, &["build", "verify"], errors);
    check_variadic_is_last(op, Role::Region, errors);
    check_variadic_is_last(op, Role::Successor, errors);
    check_relation_sources(op, errors);
    check_relation_circles(op, errors);
    has_distinct_methods && (op.broken_fields.is_empty() || editor::is_active()) && !op.item.is_broken
}

/// Checks the names of `fields`, and tells whether their methods differ from each other and from `taken`.
pub fn check_names(fields: &[Field], taken: &[&str], errors: &mut Errors) -> bool {
    let mut methods: Vec<(String, Option<&Field>)> =
        taken.iter().map(|name| (name.to_string(), None)).collect();
    let mut ir_names = Vec::new();
    let mut are_distinct = true;
    for field in fields {
        let own = field.method_names();
        match methods.iter().find(|(name, _)| own.contains(name)) {
            Some((method, owner)) => {
                errors.at(&field.ident, method_clash(field, method, *owner));
                are_distinct = false;
            }
            None => check_ir_names(field, &mut ir_names, errors),
        }
        methods.extend(own.into_iter().map(|name| (name, Some(field))));
    }
    are_distinct
}

fn method_clash(field: &Field, method: &str, owner: Option<&Field>) -> String {
    let name = field.name();
    let other = match owner.map(Field::name) {
        Some(owner) if owner == name => return format!("two fields are named `{name}`; rename one"),
        Some(owner) => format!("a method that is generated for the field `{owner}`"),
        None => "a method that every op has".to_owned(),
    };
    format!(
        "the accessor `{method}` would clash with {other}; rename the field, and keep its name in the IR with \
         `#[field(name = \"{}\")]`",
        field.ir_name()
    )
}

/// Each name that a field takes in the IR is well formed, not reserved, and not among the `earlier` ones.
fn check_ir_names<'a>(field: &'a Field, earlier: &mut Vec<(String, &'a Field)>, errors: &mut Errors) {
    let written = |option: &Option<syn::LitStr>| {
        option.as_ref().map_or_else(|| field.ident.to_token_stream(), ToTokens::to_token_stream)
    };
    let own = (field.ir_name(), &field.rename, field.shape.role == Role::Attribute);
    let segments = field.segments_name().map(|name| (name, &field.segments, true));
    for (name, option, is_attribute) in [own].into_iter().chain(segments) {
        if name.is_empty() || name.contains(|letter: char| letter.is_whitespace() || letter == ':') {
            errors.at(
                written(option),
                format!("{name:?} is not a valid field name; it can't be empty, or hold blanks or `:`"),
            );
        } else if is_attribute && RESERVED_ATTRIBUTES.contains(&name.as_str()) {
            let message = format!(
                "the attribute name `{name}` is reserved, as Odessa keeps segment sizes itself; \
                 remove or rename the field"
            );
            errors.at(written(option), message);
        } else if let Some((_, other)) = earlier.iter().find(|(taken, _)| *taken == name) {
            let noun = other.shape.role.noun();
            let other = other.name();
            errors.at(
                written(option),
                format!("the name `{name}` in the IR is taken by {noun} `{other}`; give one of them another"),
            );
        }
        earlier.push((name, field));
    }
}

/// No sizes are kept for regions and successors, so a variadic field takes all that remain.
fn check_variadic_is_last(op: &Op, role: Role, errors: &mut Errors) {
    let fields: Vec<_> = op.fields_of(role).map(|(_, field)| field).collect();
    for pair in fields.windows(2).filter(|pair| pair[0].shape.arity == Arity::Variadic) {
        let noun = role.noun();
        let name = pair[0].name();
        let next = pair[1].name();
        let help = match pair[1].shape.arity {
            Arity::Variadic => format!("merge it with `{next}`"),
            _ => format!("move it after `{next}`"),
        };
        errors.at(&pair[0].ident, format!("the variadic {noun} `{name}` must be the last {noun}; {help}"));
    }
}

/// A relation names a field that has a type.
fn check_relation_sources(op: &mut Op, errors: &mut Errors) {
    let is_typed = |field: &&Field| field.shape.role.is_value() || field.shape.role == Role::Attribute;
    for index in 0..op.fields.len() {
        let mut relations = std::mem::take(&mut op.fields[index].relations);
        relations.retain(|relation| {
            let name = plain_name(&relation.source);
            let message = match op.find(&name).map(|source| &op.fields[source]) {
                Some(source) if is_typed(&source) => return true,
                None if op.broken_fields.contains(&name) => return false,
                Some(source) => {
                    let found = with_article(source.shape.role.noun());
                    format!(
                        "`{name}` is {found}, which has no type; name an operand, a result or an attribute"
                    )
                }
                None => {
                    let names: Vec<_> = op.fields.iter().filter(is_typed).map(Field::name).collect();
                    let help = suggestion(&name, "fields with a type", names.iter().map(String::as_str));
                    format!("`{}` has no field `{name}`; {help}", op.item.name)
                }
            };
            errors.at(&relation.source, message);
            false
        });
        op.fields[index].relations = relations;
    }
}

/// No chain of relations leads back to where it started.
fn check_relation_circles(op: &mut Op, errors: &mut Errors) {
    for index in (0..op.fields.len()).rev() {
        let mut relations = std::mem::take(&mut op.fields[index].relations);
        relations.retain(|relation| {
            let source = op.find(&plain_name(&relation.source));
            let Some(path) = source.and_then(|source| path(op, source, index, &mut Vec::new())) else {
                return true;
            };
            let names: Vec<_> =
                [index].into_iter().chain(path).map(|at| format!("`{}`", op.fields[at].name())).collect();
            errors.at(
                &relation.source,
                format!("type relations run in a circle: {}; remove this one", names.join(" -> ")),
            );
            false
        });
        op.fields[index].relations = relations;
    }
}

/// The fields along some chain of relations from `from` to `to`.
fn path(op: &Op, from: usize, to: usize, visited: &mut Vec<usize>) -> Option<Vec<usize>> {
    if from == to {
        return Some(vec![to]);
    }
    if visited.contains(&from) {
        return None;
    }
    visited.push(from);
    let mut sources =
        op.fields[from].relations.iter().filter_map(|relation| op.find(&plain_name(&relation.source)));
    sources.find_map(|source| path(op, source, to, visited)).map(|rest| [vec![from], rest].concat())
}
