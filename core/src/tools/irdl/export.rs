//! A dialect's definitions as IRDL.
//!
//! What is exported must accept all IR that the dialect accepts. So a rule is only ever widened or left out, and a comment
//! in the output says so.

use std::fmt::Write;

use super::constraints::{Variables, is_declared};
use super::{has_plain_syntax, is_irdl_name, obstacle};
use crate::ensure;
use crate::ir::{
    Arity, Context, DataDef, DialectDef, FieldRef, Implied, OpDef, Outline, RelationKind, Result, ValueField,
};

/// The IRDL of `dialect`, for `mlir-opt --irdl-file`. Comments say where it checks less than the dialect does.
///
/// # Errors
/// If IRDL does not allow the dialect's name.
pub fn dialect_irdl(cx: &Context, dialect: &DialectDef) -> Result<String> {
    ensure!(
        is_irdl_name(dialect.name),
        "IRDL allows only lower-case letters, digits and `_` in the name '{}'",
        dialect.name
    );
    let mut text = format!("irdl.dialect @{} {{\n", dialect.name);
    let mut declare = |keyword: &str, name: &str, body: Result<Variables<'_>, &str>| {
        // Writing to a `String` can't fail.
        let _ = match body {
            Ok(body) => writeln!(text, "  irdl.{keyword} @{name} {{\n{}  }}", body.text),
            Err(reason) => writeln!(text, "  // Left out, {keyword} '{name}': {reason}."),
        };
    };
    for (keyword, defs) in [("type", dialect.types()), ("attribute", dialect.attributes())] {
        defs.iter().for_each(|def| declare(keyword, def.name, data(Variables::new(cx, dialect), def)));
    }
    dialect.ops().iter().for_each(|def| declare("operation", def.name, op(Variables::new(cx, dialect), def)));
    Ok(text + "}\n")
}

const NAME_TAKEN: &str = "IRDL can't take that name, or has it for something else";

fn data<'a>(mut body: Variables<'a>, def: &'static DataDef) -> Result<Variables<'a>, &'static str> {
    if !is_declared(def) {
        return Err(NAME_TAKEN);
    }
    let mut names = Labels::default();
    let params: Vec<&str> = if has_plain_syntax(def) {
        def.params.iter().map(|param| param.name).collect()
    } else {
        body.line("// Widened: MLIR can't read its syntax, so prepared IR has all of that as one string.");
        vec!["text"]
    };
    if !params.is_empty() {
        body.line("// Widened: the parameters may be anything.");
    }
    let params: Vec<_> =
        params.iter().map(|name| format!("{}: {}", names.label(name), body.define("any"))).collect();
    body.line(format_args!("irdl.parameters({})", params.join(", ")));
    Ok(body)
}

/// Why the op is not declared, if it is not.
pub(super) fn omission(def: &OpDef) -> Option<&'static str> {
    let dialect = (def.dialect)();
    let mut others = dialect.types().iter().chain(dialect.attributes());
    let is_name_taken = others.any(|data| data.name == def.name);
    obstacle(def).or(is_name_taken.then_some(NAME_TAKEN))
}

fn op<'a>(mut body: Variables<'a>, def: &'static OpDef) -> Result<Variables<'a>, &'static str> {
    if let Some(reason) = omission(def) {
        return Err(reason);
    }
    let mut names = Labels::default();
    let operands = def.operands.iter().enumerate().map(|(index, field)| (FieldRef::Operand(index), field));
    let fields: Vec<_> = operands
        .chain(def.results.iter().enumerate().map(|(index, field)| (FieldRef::Result(index), field)))
        .collect();
    let variables = type_variables(&mut body, def, &fields);
    let (of_operands, of_results) = variables.split_at(def.operands.len());
    for (keyword, fields, variables) in
        [("operands", def.operands, of_operands), ("results", def.results, of_results)]
    {
        let entries = fields.iter().zip(variables).map(|(field, variable)| {
            let arity = match field.arity {
                Arity::Single => "",
                Arity::Optional => "optional ",
                Arity::Variadic | Arity::Nested(_) => "variadic ",
            };
            format!("{}: {arity}{variable}", names.label(field.name))
        });
        body.line(format_args!("irdl.{keyword}({})", entries.collect::<Vec<_>>().join(", ")));
    }
    attributes(&mut body, def);
    let regions = def.regions.iter().map(|field| {
        let size = if field.blocks.min == field.blocks.max {
            format!(" with size {}", field.blocks.min)
        } else {
            String::new()
        };
        format!("{}: {}", names.label(field.name), body.define(format_args!("region{size}")))
    });
    let regions = regions.collect::<Vec<_>>().join(", ");
    body.line(format_args!("irdl.regions({regions})"));
    report_other_rules(&mut body, def);
    Ok(body)
}

/// The variable of each of `fields`. Those that must have one type share one.
fn type_variables(body: &mut Variables<'_>, def: &OpDef, fields: &[(FieldRef, &ValueField)]) -> Vec<String> {
    let mut variables: Vec<String> = Vec::new();
    for &(at, field) in fields {
        let same_type: Vec<usize> =
            (0..fields.len()).filter(|&other| have_one_type(body.cx, def, at, fields[other].0)).collect();
        if let Some(shared) = same_type.iter().find_map(|&other| variables.get(other)) {
            variables.push(shared.clone());
            continue;
        }
        variables.push(shared_variable(body, same_type.iter().map(|&other| fields[other].1)));
        if matches!(field.arity, Arity::Variadic | Arity::Nested(_)) && field.constraint.fixed.is_none() {
            body.line(format_args!(
                "// IRDL gives all of '{}' one type; prepared IR leaves other lists unchecked.",
                field.name
            ));
        }
    }
    variables
}

/// A variable that meets the constraints of all `fields`. Equal constraints are written once.
fn shared_variable<'f>(body: &mut Variables<'_>, fields: impl Iterator<Item = &'f ValueField>) -> String {
    let mut outlines: Vec<(Outline, Vec<&ValueField>)> = Vec::new();
    for field in fields {
        let outline = (field.constraint.outline)(body.cx);
        match outlines.iter_mut().find(|(seen, _)| *seen == outline) {
            Some((_, members)) => members.push(field),
            None => outlines.push((outline, vec![field])),
        }
    }
    let mut parts = Vec::new();
    for (outline, members) in outlines {
        parts.push(body.outline(&outline));
        if std::mem::take(&mut body.widened) {
            for member in members {
                widened(body, member.name, &(member.constraint.describe)());
            }
        }
    }
    body.combine("all_of", parts)
}

/// Whether valid IR gives both fields one type. For a trait that allows compatible shapes, they must have none.
fn have_one_type(cx: &Context, def: &OpDef, a: FieldRef, b: FieldRef) -> bool {
    let is_loose = def.traits().iter().any(|entry| (entry.def)().same_type == Implied::All);
    let is_unshaped = |field: &ValueField| (field.constraint.outline)(cx).is_unshaped(cx);
    let is_exact = !is_loose || def.operands.iter().chain(def.results).all(is_unshaped);
    // A relation says nothing where one of its fields is absent.
    let is_there = |field| {
        matches!(field, FieldRef::Attr(_))
            || def.value_field(field).is_some_and(|field| field.arity == Arity::Single)
    };
    let is_sound = def
        .relations
        .iter()
        .all(|relation| !matches!(relation.kind, RelationKind::SameType) || is_there(relation.source));
    a == b || is_exact && is_sound && def.info().same_type_class(a).contains(&b)
}

fn attributes(body: &mut Variables<'_>, def: &OpDef) {
    let mut entries = Vec::new();
    for field in def.attrs {
        if !field.optional {
            let variable = body.outline(&(field.constraint.outline)(body.cx));
            entries.push(format!("{:?} = {variable}", field.name));
        }
        if std::mem::take(&mut body.widened) || field.optional {
            widened(body, field.name, &(field.constraint.describe)());
        }
    }
    if !entries.is_empty() {
        body.line(format_args!("irdl.attributes {{{}}}", entries.join(", ")));
    }
}

fn widened(body: &mut Variables<'_>, name: &str, description: &str) {
    body.line(format_args!("// Widened: '{name}' must be {}.", description.replace(char::is_control, " ")));
}

fn report_other_rules(body: &mut Variables<'_>, def: &OpDef) {
    let verifying = def.traits().iter().filter(|entry| entry.verifiers.any());
    let mut rules: Vec<String> = verifying.map(|entry| (entry.def)().name.to_owned()).collect();
    let is_value = |field| matches!(field, FieldRef::Operand(_) | FieldRef::Result(_));
    for relation in def.relations {
        let shares_variable = matches!(relation.kind, RelationKind::SameType)
            && is_value(relation.field)
            && is_value(relation.source)
            && have_one_type(body.cx, def, relation.field, relation.source);
        if !shares_variable {
            let field = def.field_name(relation.field);
            rules.push(format!("how '{field}' follows from '{}'", def.field_name(relation.source)));
        }
    }
    for field in def.regions {
        if field.blocks.min != field.blocks.max && field.blocks != crate::ir::Count::ANY {
            rules.push(format!("the number of blocks in '{}'", field.name));
        }
    }
    if def.verifiers.any() || def.infer.is_some() {
        rules.push("the op's own verifier".into());
    }
    if !rules.is_empty() {
        body.line(format_args!("// Not checked: {}.", rules.join(", ")));
    }
}

/// Gives fields the names that IRDL allows, each once.
#[derive(Default)]
struct Labels(Vec<String>);

impl Labels {
    fn label(&mut self, name: &str) -> String {
        let mut label: String = name
            .chars()
            .map(|c| if c.is_ascii_alphanumeric() { c.to_ascii_lowercase() } else { '_' })
            .collect();
        if !is_irdl_name(&label) {
            label.insert(0, '_');
        }
        while self.0.contains(&label) {
            label.push('_');
        }
        self.0.push(label.clone());
        label
    }
}
