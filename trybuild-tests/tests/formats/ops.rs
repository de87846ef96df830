//! An op of random fields in a random format, and each combination of its fields' values in generic form.

use fastrand::Rng;

use crate::{Case, LITERALS, combinations, optional, pick};

/// A constraint on attributes, and values that pass it.
const ATTRIBUTES: &[(&str, &[&str])] = &[
    ("AnyAttr", &["\"s\"", "{k}", "loc(unknown)", "i32", "unit", "1", "[]", "@s", "#fuzz.tag"]),
    ("StringAttr", &["\"s\"", "\"a\""]),
    ("I64Attr", &["-1", "2"]),
    ("BoolAttr", &["true"]),
    ("odessa::TypeAttr", &["index", "() -> ()", "!fuzz.token"]),
    ("odessa::ArrayAttr", &["[]"]),
    ("odessa::DictionaryAttr", &["{k}"]),
    ("odessa::constraints::DenseI64Array", &["array<i64: 1>"]),
    ("odessa::constraints::FlatSymbolRef", &["@s"]),
    ("Letter", &["0 : i32", "1 : i32"]),
    ("SizeAttr", &["#fuzz.size<1>"]),
];

/// The value of one field.
#[derive(Clone)]
enum Value {
    Operands(Vec<&'static str>),
    Attribute(String, Option<&'static str>),
    Region(&'static str),
}

struct Field {
    declaration: String,
    syntax: String,
    values: Vec<Value>,
    is_variable_operand: bool,
}

pub fn generate(number: usize, rng: &mut Rng) -> Case {
    let fields: Vec<Field> = (0..rng.usize(1..4)).map(|index| field(&format!("f{index}"), rng)).collect();
    let mut elements: Vec<String> = fields.iter().map(|field| field.syntax.clone()).collect();
    for _ in 0..rng.usize(..3) {
        elements.push(format!("`{}`", pick(rng, LITERALS)));
    }
    elements.push(pick(rng, &["attr-dict", "attr-dict", "attr-dict-with-keyword"]).to_owned());
    rng.shuffle(&mut elements);

    let declarations: String = fields.iter().map(|field| field.declaration.as_str()).collect();
    let definition = format!(
        "#[op(dialect = Fuzz, name = \"op{number}\", format = {:?})] pub struct Op{number} {{ {declarations} }}",
        elements.join(" ")
    );
    let has_segments = fields.iter().filter(|field| field.is_variable_operand).count() > 1;
    let values: Vec<_> = fields.into_iter().map(|field| field.values).collect();
    let instances: Vec<_> =
        combinations(&values).iter().map(|it| generic(number, it, has_segments)).collect();
    Case { definition, trial: format!("try_op({number}, &{instances:?});\n") }
}

fn field(name: &str, rng: &mut Rng) -> Field {
    let (ty, syntax, values) = match rng.u8(..10) {
        0..=3 => operand(name, rng),
        4..=7 => attribute(name, rng),
        8 => {
            let values = [None, Some("unit")].map(|value| Value::Attribute(name.into(), value));
            ("Attr<odessa::UnitAttr>".into(), optional(rng, &format!("${name}^")), values.into())
        }
        _ => {
            let syntax = if rng.bool() { format!("${name}") } else { optional(rng, &format!("${name}^")) };
            ("Region".into(), syntax, vec![Value::Region("{}"), Value::Region("{ \"x.end\"() : () -> () }")])
        }
    };
    let is_variable_operand = ty.contains("<Operand");
    Field { declaration: format!("{name}: {ty}, "), syntax, values, is_variable_operand }
}

fn operand(name: &str, rng: &mut Rng) -> (String, String, Vec<Value>) {
    let is_typed = rng.bool();
    let item = if is_typed { "Operand" } else { "Operand<I32>" };
    let types = if is_typed { format!("{} type(${name})", pick(rng, &["`:`", ""])) } else { String::new() };
    let one = if is_typed { pick(rng, &["i32", "index", "!fuzz.token"]) } else { "i32" };
    let (ty, counts) = match rng.u8(..3) {
        0 => return (item.into(), format!("${name} {types}"), vec![Value::Operands(vec![one])]),
        1 => (format!("Option<{item}>"), 0..2),
        _ => (format!("Vec<{item}>"), 0..3),
    };
    let syntax = match rng.u8(..5) {
        0 | 1 => format!("${name} {types}"),
        2 => format!("oilist(`{}` ${name} {types})", pick(rng, &["a", "b", "index"])),
        _ => optional(rng, &format!("${name}^ {types}")),
    };
    (ty, syntax, counts.map(|count| Value::Operands(vec![one; count])).collect())
}

fn attribute(name: &str, rng: &mut Rng) -> (String, String, Vec<Value>) {
    let (constraint, samples) = pick(rng, ATTRIBUTES);
    let mut values: Vec<_> =
        samples.iter().map(|&value| Value::Attribute(name.into(), Some(value))).collect();
    let variable = if rng.u8(..5) == 0 { format!("qualified(${name})") } else { format!("${name}") };
    if rng.u8(..3) == 0 {
        return (format!("Attr<{constraint}>"), variable, values);
    }
    values.push(Value::Attribute(name.into(), None));
    (format!("Option<Attr<{constraint}>>"), optional(rng, &format!("{variable}^")), values)
}

/// The op, with `EXTRA` where its discardable attributes go.
fn generic(number: usize, values: &[Value], has_segments: bool) -> String {
    let mut types = Vec::new();
    let mut sizes = Vec::new();
    let mut properties = Vec::new();
    let mut regions = Vec::new();
    for value in values {
        match value {
            Value::Operands(own) => {
                types.extend(own.iter().copied());
                sizes.push(own.len().to_string());
            }
            Value::Attribute(name, value) => {
                properties.extend(value.map(|value| format!("{name} = {value}")))
            }
            Value::Region(region) => regions.push(*region),
        }
    }
    if has_segments {
        properties.push(format!("operandSegmentSizes = array<i32: {}>", sizes.join(", ")));
    }
    let operands: Vec<_> = types.iter().map(|ty| format!("%{}", ty.trim_start_matches("!fuzz."))).collect();
    let enclose =
        |open, items: String, close| if items.is_empty() { items } else { format!("{open}{items}{close}") };
    format!(
        "\"fuzz.op{number}\"({}) {} {} EXTRA : ({}) -> ()",
        operands.join(", "),
        enclose("<{", properties.join(", "), "}>"),
        enclose("(", regions.join(", "), ")"),
        types.join(", ")
    )
}
