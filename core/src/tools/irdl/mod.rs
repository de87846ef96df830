//! IRDL, with which stock MLIR checks a dialect's ops in generic form.
//!
//! A rule that IRDL can't say is left out, with a comment. But MLIR also refuses some IR of any dialect that it
//! knows through IRDL, whatever the rules; [`prepare_for_irdl`] writes IR so that none of that is left.

mod constraints;
mod export;
mod prepare;

pub use export::dialect_irdl;
pub use prepare::prepare_for_irdl;

use crate::ir::{DataDef, OpDef};

fn is_irdl_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_lowercase() || c == '_')
        && name.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_')
}

/// Why IRDL can't declare the op at all, if it can't.
fn obstacle(def: &OpDef) -> Option<&'static str> {
    if !is_irdl_name(def.name) {
        Some("IRDL allows only lower-case letters, digits and `_` in a name")
    } else if def.info().is_terminator {
        Some("IRDL can't declare a terminator")
    } else if def.regions.iter().any(|field| field.variadic) {
        Some("IRDL can't declare a list of regions")
    } else if def.regions.iter().any(|field| field.graph) || def.has::<crate::traits::NoTerminator>() {
        Some("IRDL can't declare a graph region, or one without a terminator")
    } else if def.has::<crate::traits::SymbolTable>() {
        Some("IRDL can't declare a symbol table")
    } else {
        None
    }
}

/// Whether the text of the type or attribute is what MLIR reads for one from IRDL: its name, and then its
/// parameters as attributes in `<…>`.
fn has_plain_syntax(def: &DataDef) -> bool {
    const PLAIN: &[&str] =
        &["bool", "i8", "i16", "i32", "i64", "u8", "u16", "u32", "Type", "Attribute", "String", "Text"];
    let variables: Vec<_> = def.params.iter().map(|param| format!("${}", param.name)).collect();
    let listed = [variables.join("`,`"), "params".into()].map(|list| format!("`<`{list}`>`"));
    match def.format.map(|format| format.split_whitespace().collect::<String>()) {
        None => def.params.is_empty(),
        Some(format) => {
            listed.contains(&format) && def.params.iter().all(|param| PLAIN.contains(&param.rust_type))
        }
    }
}
