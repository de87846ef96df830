//! A type of random parameters in a random format, and each combination of its parameters' values.

use fastrand::Rng;

use crate::{Case, LITERALS, optional, pick};

/// A Rust type, and an expression for an array of its values.
const PARAMETERS: &[(&str, &str)] = &[
    ("i64", "[-1, 2]"),
    ("bool", "[true, false]"),
    ("String", "[String::from(\"a\"), String::new()]"),
    ("Type", "types(cx)"),
    ("Attribute", "attributes(cx)"),
    ("Letter", "[Letter::A, Letter::B]"),
    ("odessa::Dim", "[odessa::Dim::DYNAMIC, 3.into()]"),
];

pub fn generate(number: usize, rng: &mut Rng) -> Case {
    let count = rng.usize(1..4);
    let mut declarations = String::new();
    let mut loops = String::new();
    let mut elements = Vec::new();
    for index in 0..count {
        let (item, values) = pick(rng, PARAMETERS);
        let (ty, values) = match rng.u8(..3) {
            0 => (item.to_owned(), values.to_owned()),
            1 => (format!("Option<{item}>"), format!("options({values})")),
            _ => (format!("Vec<{item}>"), format!("lists({values})")),
        };
        let is_grouped = ty != item && rng.u8(..3) > 0;
        elements.push(if is_grouped { optional(rng, &format!("$p{index}^")) } else { format!("$p{index}") });
        declarations += &format!("pub p{index}: {ty}, ");
        loops += &format!("for p{index} in {values} {{ ");
    }
    match rng.u8(..8) {
        0 => elements = vec!["params".into()],
        1 => elements = vec!["struct(params)".into()],
        // The first group takes in the next parameter too.
        2 if count > 1 && elements[0].ends_with(")?") => {
            let next = elements.remove(1);
            elements[0] = elements[0].replacen('^', &format!("^ `=` {next}"), 1);
        }
        _ => {}
    }
    for _ in 0..rng.usize(..3) {
        elements.push(format!("`{}`", pick(rng, LITERALS)));
    }
    rng.shuffle(&mut elements);

    let format = format!("`<` {} `>`", elements.join(" "));
    let definition = format!(
        "#[type_def(dialect = Fuzz, name = \"type{number}\", format = {format:?})] pub struct Type{number} {{ {declarations} }}"
    );
    let fields: String = (0..count).map(|index| format!("p{index}: Clone::clone(&p{index}), ")).collect();
    let trial =
        format!("{loops} try_type({number}, cx, Type{number} {{ {fields} }}); {}\n", "}".repeat(count));
    Case { definition, trial }
}
