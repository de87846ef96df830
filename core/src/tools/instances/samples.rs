//! The types and attributes that instances are made of.

use fastrand::Rng;

use crate::ir::{Attribute, Context, DataDef, Result, Type};

const ELEMENTS: &[&str] = &["i1", "i8", "i32", "i64", "index", "f16", "f32"];
const CONTAINERS: &[&str] = &[
    "vector<4x",
    "tensor<",
    "tensor<1x",
    "tensor<4x",
    "tensor<?x",
    "tensor<4x1x",
    "tensor<*x",
    "memref<",
    "memref<1x",
    "memref<4x",
    "memref<?x",
    "memref<4x1x",
    "memref<*x",
];
const OTHERS: &[&str] = &[
    "i16",
    "si8",
    "ui32",
    "bf16",
    "f64",
    "none",
    "complex<f32>",
    "tuple<i32>",
    "() -> ()",
    "(i32) -> f32",
    "unit",
    "true",
    "false",
    "0",
    "1",
    "4",
    "0 : index",
    "1 : i8",
    "1 : i16",
    "2 : i32",
    "1.5 : f32",
    "2.5",
    "\"a\"",
    "\"private\"",
    "@a",
    "@a::@b",
    "[]",
    "[1]",
    "[[0]]",
    "[[0, 1]]",
    "[\"a\"]",
    "{}",
    "{a.b}",
    "array<i1: true>",
    "array<i32>",
    "array<i32: 1, 2>",
    "array<i64>",
    "array<i64: 0>",
    "array<i64: 1>",
    "array<i64: 4>",
    "array<i64: 4, 1>",
    "dense<1> : tensor<4xi32>",
    "dense<0.5> : vector<4xf32>",
    "affine_map<() -> ()>",
    "affine_map<(i) -> (i)>",
    "affine_set<(i) : (i >= 0)>",
    "strided<[1]>",
    "loc(unknown)",
];
/// What is tried for a parameter of a dialect's type or attribute.
const PARAMETERS: &[&str] = &["1", "4", "i32", "f32", "true", "\"a\"", "1.5", "@a", "[1]"];

pub(super) struct Samples {
    pub types: Vec<Type>,
    pub attrs: Vec<Attribute>,
}

impl Samples {
    pub fn new(cx: &Context, given: &[&str]) -> Result<Samples> {
        let shaped = CONTAINERS
            .iter()
            .flat_map(|open| ELEMENTS.iter().map(move |element| format!("{open}{element}>")));
        let texts = given.iter().chain(ELEMENTS).chain(OTHERS).map(|&text| text.to_owned()).chain(shaped);
        let mut attrs: Vec<Attribute> =
            texts.map(|text| Attribute::parse(cx, &text)).collect::<Result<_>>()?;
        for dialect in cx.dialects().iter().filter(|dialect| dialect.name != "builtin") {
            for (sigil, defs) in [('!', dialect.types()), ('#', dialect.attributes())] {
                defs.iter().for_each(|def| attrs.extend(spell(cx, sigil, def)));
            }
        }
        Ok(Samples { types: attrs.iter().filter_map(|attr| attr.as_type(cx)).collect(), attrs })
    }
}

/// A few values of `def`, from filling in its format at random until that parses.
fn spell(cx: &Context, sigil: char, def: &DataDef) -> Vec<Attribute> {
    let keywords: Option<Vec<_>> =
        def.enum_cases().map(|cases| cases.cases.iter().map(|case| case.keyword).collect());
    let choices = keywords.as_deref().unwrap_or(PARAMETERS);
    let mut rng = Rng::with_seed(0);
    let mut found = Vec::new();
    for _ in 0..200 {
        let body = fill(def, &mut || rng.choice(choices).copied().unwrap_or_default());
        let text = format!("{sigil}{}<{} {body}>", (def.dialect)().name, def.name);
        found.extend(Attribute::parse(cx, &text).ok().filter(|attr| !found.contains(attr)));
        if found.len() == 4 || def.params.is_empty() {
            break;
        }
    }
    found
}

/// The format with each optional group taken, and a `sample` for each parameter.
fn fill<'a>(def: &DataDef, sample: &mut dyn FnMut() -> &'a str) -> String {
    let mut words = Vec::new();
    for (index, span) in
        def.format.unwrap_or(if def.params.is_empty() { "" } else { "`<` params `>`" }).split('`').enumerate()
    {
        if index % 2 == 1 {
            words.push(span.replace("\\n", ""));
            continue;
        }
        let mut names: Vec<&str> = span
            .split('$')
            .skip(1)
            .filter_map(|rest| rest.split(|c: char| !c.is_alphanumeric() && c != '_').next())
            .collect();
        if names.is_empty() && span.contains("params") {
            names = def.params.iter().map(|param| param.name).collect();
        }
        let entries = names.iter().map(|name| {
            if span.contains("struct") { format!("{name} = {}", sample()) } else { sample().to_owned() }
        });
        words.push(entries.collect::<Vec<_>>().join(if span.contains("struct") || span.contains("params") {
            ", "
        } else {
            " "
        }));
    }
    words.join(" ")
}
