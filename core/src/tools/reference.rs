//! A dialect's reference manual, in Markdown.

use std::fmt::{self, Display, Formatter};

use crate::ir::{Arity, AttrField, Context, Count, DataDef, DialectDef, OpDef, RelationKind, ValueField};

/// The Markdown reference of `dialect`: each op, type and attribute with its docs, syntax and fields.
pub fn dialect_docs(cx: &Context, dialect: &DialectDef) -> String {
    fmt::from_fn(|f| {
        writeln!(f, "# The `{}` dialect", dialect.name)?;
        prose(f, dialect.doc)?;
        section(f, "Ops", dialect.ops(), |f, def| op(f, cx, def))?;
        section(f, "Types", dialect.types(), |f, def| data(f, '!', def))?;
        section(f, "Attributes", dialect.attributes(), |f, def| data(f, '#', def))
    })
    .to_string()
}

fn section<T>(
    f: &mut Formatter<'_>,
    title: &str,
    items: &[T],
    each: impl Fn(&mut Formatter<'_>, &T) -> fmt::Result,
) -> fmt::Result {
    if !items.is_empty() {
        writeln!(f, "\n## {title}")?;
    }
    items.iter().try_for_each(|item| each(f, item))
}

/// A doc comment as a block, with its headings put below those of the manual.
fn prose(f: &mut Formatter<'_>, doc: &str) -> fmt::Result {
    let indentation = |line: &str| line.len() - line.trim_start_matches(' ').len();
    let margin =
        doc.lines().skip(1).filter(|line| !line.trim().is_empty()).map(indentation).min().unwrap_or(0);
    let mut in_code = false;
    for (index, line) in doc.trim().lines().enumerate() {
        let line = &line[indentation(line).min(margin)..];
        in_code ^= line.starts_with("```");
        let is_heading = !in_code && line.starts_with('#') && line.trim_start_matches('#').starts_with(' ');
        writeln!(f, "{}{}{line}", if index == 0 { "\n" } else { "" }, if is_heading { "###" } else { "" })?;
    }
    if in_code { writeln!(f, "```") } else { Ok(()) }
}

fn syntax(f: &mut Formatter<'_>, format: Option<&str>) -> fmt::Result {
    format.map_or(Ok(()), |format| writeln!(f, "\nSyntax:\n\n~~~text\n{format}\n~~~"))
}

/// Markdown as one cell of a table. Outside code spans, a `<` would start HTML.
fn cell(markdown: &str) -> String {
    let line = markdown.split_whitespace().collect::<Vec<_>>().join(" ").replace('|', "\\|");
    let spans = line
        .split('`')
        .enumerate()
        .map(|(index, span)| if index % 2 == 0 { span.replace('<', "&lt;") } else { span.into() });
    spans.collect::<Vec<_>>().join("`")
}

/// Text that is not Markdown, as one cell.
fn plain(text: impl Display) -> String {
    let mut escaped = String::new();
    for letter in text.to_string().chars() {
        if "\\`*_[]~&".contains(letter) {
            escaped.push('\\');
        }
        escaped.push(letter);
    }
    cell(&escaped)
}

fn table(f: &mut Formatter<'_>, header: &str, rows: &[Vec<String>]) -> fmt::Result {
    if let Some(first) = rows.first() {
        writeln!(f, "\n| {header} |\n|{}", "---|".repeat(first.len()))?;
    }
    rows.iter().try_for_each(|row| writeln!(f, "| {} |", row.join(" | ")))
}

fn op(f: &mut Formatter<'_>, cx: &Context, def: &OpDef) -> fmt::Result {
    writeln!(f, "\n### `{}`", def.full_name())?;
    prose(f, def.doc)?;
    syntax(f, def.format)?;
    table(f, "field | kind | must be | description", &field_rows(cx, def))?;

    for (index, relation) in def.relations.iter().enumerate() {
        let field = def.field_name(relation.field);
        let source = def.field_name(relation.source);
        let rule = match relation.kind {
            RelationKind::SameType => format!("the type of `{source}`"),
            RelationKind::SameShape => format!("the shape of `{source}`"),
            RelationKind::SameRank => format!("the rank of `{source}`"),
            RelationKind::SameElementCount => format!("the element count of `{source}`"),
            RelationKind::SameElementType => format!("the element type of `{source}`"),
            RelationKind::Computed(function, _) => format!("the type `{function}({source})`"),
        };
        writeln!(f, "{}- `{field}` has {rule}.", if index == 0 { "\n" } else { "" })?;
    }
    traits(f, def.traits().iter().map(|entry| (entry.def)().name))
}

/// A row for each field of an op, in the order of its kinds.
fn field_rows(cx: &Context, def: &OpDef) -> Vec<Vec<String>> {
    let mut rows = Vec::new();
    rows.extend(def.operands.iter().map(|field| value_row(field, "operand")));
    rows.extend(def.attrs.iter().map(|field| attribute_row(cx, field)));
    rows.extend(def.results.iter().map(|field| value_row(field, "result")));
    for field in def.regions {
        let rule =
            if field.blocks == Count::ANY { String::new() } else { format!("blocks: {}", field.blocks) };
        rows.push(field_row(field.name, if field.variadic { "regions" } else { "region" }, &rule, field.doc));
    }
    for field in def.successors {
        rows.push(field_row(
            field.name,
            if field.variadic { "successors" } else { "successor" },
            "",
            field.doc,
        ));
    }
    rows
}

fn value_row(field: &ValueField, noun: &str) -> Vec<String> {
    let kind = match field.arity {
        Arity::Single => String::from(noun),
        Arity::Optional => format!("optional {noun}"),
        Arity::Variadic => format!("{noun}s"),
        Arity::Nested(_) => format!("lists of {noun}s"),
    };
    field_row(field.name, &kind, &(field.constraint.describe)(), field.doc)
}

fn attribute_row(cx: &Context, field: &AttrField) -> Vec<String> {
    let mut rule = (field.constraint.describe)();
    if let Some(default) = field.default.and_then(|default| (default.make)(cx).ok()) {
        rule += &format!("; by default {}", default.display(cx));
    }
    field_row(field.name, if field.optional { "optional attribute" } else { "attribute" }, &rule, field.doc)
}

fn field_row(name: &str, kind: &str, rule: &str, doc: &str) -> Vec<String> {
    vec![cell(&format!("`{name}`")), kind.into(), plain(rule), cell(doc)]
}

fn traits<'a>(f: &mut Formatter<'_>, names: impl Iterator<Item = &'a str>) -> fmt::Result {
    let names: Vec<_> = names.map(|name| format!("`{name}`")).collect();
    if names.is_empty() {
        Ok(())
    } else {
        writeln!(f, "\nTraits and interfaces, in order: {}.", names.join(", "))
    }
}

fn data(f: &mut Formatter<'_>, sigil: char, def: &DataDef) -> fmt::Result {
    writeln!(f, "\n### `{sigil}{}.{}`", (def.dialect)().name, def.name)?;
    prose(f, def.doc)?;
    syntax(f, def.format)?;
    let rows = def
        .params
        .iter()
        .map(|param| vec![cell(&format!("`{}`", param.name)), plain(param.rust_type), cell(param.doc)]);
    table(f, "parameter | Rust type | description", &rows.collect::<Vec<_>>())?;
    if let Some(cases) = def.enum_cases() {
        let keywords: Vec<_> = cases.cases.iter().map(|case| plain(case.keyword)).collect();
        writeln!(f, "\nCases: {}.", keywords.join(", "))?;
    }
    traits(f, def.trait_table().in_order().iter().map(|entry| (entry.def)().name))
}
