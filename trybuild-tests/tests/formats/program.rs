//! The program that the generated definitions are a part of. It panics if something does not read back, and prints a
//! line for each instance that its format could not spell.

use odessa::prelude::*;
use odessa::text::{ParseOptions, PrintOptions, Source};

#[dialect(name = "fuzz")]
pub struct Fuzz;

#[enum_def]
pub enum Letter {
    A,
    B,
}

#[type_def(dialect = Fuzz, name = "token")]
pub struct TokenType;

#[attr_def(dialect = Fuzz, name = "tag")]
pub struct TagAttr;

#[attr_def(dialect = Fuzz, name = "size")]
pub struct SizeAttr {
    pub size: u8,
}

include!("definitions.rs");

fn main() {
    let cx = &Context::new();
    let try_op = |number, instances| try_op(number, cx, instances);
    include!("trials.rs")
}

const VALUES: &str = r#"%i32, %index, %token = "x.values"() : () -> (i32, index, !fuzz.token)"#;
const FOLLOWERS: [&str; 4] = ["", r#""x.next"() : () -> ()"#, r#"%r = "x.next"() : () -> i1"#, "module {}"];

fn try_op(number: usize, cx: &Context, instances: &[&str]) {
    for instance in instances {
        for extra in ["", "{x.extra = 1}"] {
            for follower in FOLLOWERS {
                let text = format!("{VALUES}\n{}\n{follower}", instance.replace("EXTRA", extra));
                if [false, true].map(|debug_info| needs_generic_form(cx, &text, debug_info)).contains(&true) {
                    println!("{number} {text:?}");
                }
            }
        }
    }
}

fn needs_generic_form(cx: &Context, text: &str, debug_info: bool) -> bool {
    let mut parse_options = ParseOptions::default();
    parse_options.allow_unregistered = true;
    let mut custom = PrintOptions::default();
    custom.debug_info = debug_info;
    let mut generic = custom.clone();
    generic.generic = true;

    let mut ir = Ir::new(cx);
    let before = ir.parse_source(&Source::new("in", text), &parse_options).unwrap().module;
    let printed = before.to_text(&ir, &custom);
    let after = ir.parse_source(&Source::new("out", printed.as_str()), &parse_options);
    let after = after.unwrap_or_else(|error| panic!("{text}\nprints as\n{printed}\n{error}")).module;
    assert_eq!(before.to_text(&ir, &generic), after.to_text(&ir, &generic), "{printed}");
    printed.contains("\"fuzz.op")
}

fn try_type<T: odessa::TypeKind>(number: usize, cx: &Context, value: T) {
    match Type::new(cx, value.clone()) {
        Ok(ty) => assert_eq!(Type::parse(cx, &ty.display(cx).to_string()).ok(), Some(ty), "{value:?}"),
        Err(_) => println!("{number} {value:?}"),
    }
}

fn types(cx: &Context) -> [Type; 3] {
    ["index", "() -> ()", "!fuzz.token"].map(|text| Type::parse(cx, text).unwrap())
}

fn attributes(cx: &Context) -> [Attribute; 7] {
    ["\"s\"", "{k}", "unit", "1", "[]", "i32", "#fuzz.tag"].map(|text| Attribute::parse(cx, text).unwrap())
}

fn options<T, const N: usize>(values: [T; N]) -> Vec<Option<T>> {
    values.into_iter().map(Some).chain([None]).collect()
}

fn lists<T: Clone, const N: usize>(values: [T; N]) -> Vec<Vec<T>> {
    let mut lists = vec![Vec::new(), values.to_vec()];
    lists.extend(values.map(|value| vec![value]));
    lists
}
