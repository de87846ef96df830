//! Rust names for ODS's.

use heck::{ToSnakeCase, ToUpperCamelCase};

const KEYWORDS: &str = "abstract as async await become box break const continue do dyn else enum extern false final \
    fn for gen if impl in let loop macro match mod move mut override priv pub ref return static struct trait true try \
    type typeof unsafe unsized use virtual where while yield";

/// What `use odessa::prelude::*` brings in.
const PRELUDE: &str = "ModuleOp AllOf AnyAttr AnyFloat AnyInteger AnyOf AnyType Attr BoolAttr F16 F32 F32Attr F64 \
    F64Attr I1 I8 I16 I32 I32Attr I64 I64Attr Index OpResult Operand SignlessInteger Successor Attribute Block Build \
    Builder Context Diagnostic Dialect InsertPoint Ir Location Op OpKind OpState Region Result StringAttr Type UnitAttr \
    Value Pass NoMatch Rewrite Rewriter require EnumKind OpParser OpPrinter Commutative Pure SameOperandsAndResultType \
    Terminator attach attr_def attr_trait bail dialect ensure enum_def interface message op op_trait param_def pass \
    pattern type_def type_trait";

/// What the macros know by its spelling, and Rust's prelude, with which the name of a trait would be ambiguous.
const STANDARD: &str = "Self Prop AsMut AsRef AsyncFn AsyncFnMut AsyncFnOnce Box Clone Copy Debug Default \
    DoubleEndedIterator Drop Eq Err ExactSizeIterator Extend Fn FnMut FnOnce From FromIterator Future Hash Into IntoFuture \
    IntoIterator Iterator None Ok Option Ord PartialEq PartialOrd Send Sized Some String Sync ToOwned ToString TryFrom \
    TryInto Unpin Vec";

fn is_among(words: &str, name: &str) -> bool {
    words.split_whitespace().any(|word| word == name)
}

pub fn is_in_prelude(name: &str) -> bool {
    is_among(PRELUDE, name)
}

/// Whether no item of a module may have this name.
pub fn is_reserved(name: &str) -> bool {
    is_in_prelude(name) || is_among(STANDARD, name)
}

/// Only letters and digits of ASCII, with `_` for all else.
fn ascii(name: &str) -> String {
    name.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_")
}

/// The name of a type or a case. One that is already fit keeps its spelling.
pub fn camel(name: &str) -> String {
    let name = ascii(name);
    let is_fit = name.starts_with(|first: char| first.is_ascii_uppercase())
        && !name.contains('_')
        && name.contains(|letter: char| letter.is_ascii_lowercase());
    let name = if is_fit { name } else { name.to_upper_camel_case() };
    if name.starts_with(|first: char| first.is_ascii_alphabetic()) && name != "Self" {
        name
    } else {
        format!("N{name}")
    }
}

/// The name of a field, a function or a module, which [`identifier`] has yet to make raw.
pub fn snake(name: &str) -> String {
    let name = ascii(name).to_snake_case();
    match name.chars().next() {
        None => "unnamed".into(),
        Some('0'..='9') => format!("n{name}"),
        _ if is_among("self super crate", &name) => name + "_",
        _ => name,
    }
}

pub fn identifier(name: &str) -> String {
    if is_among(KEYWORDS, name) { format!("r#{name}") } else { name.to_owned() }
}

/// The first of `name`, `name2`, `name3`… that is free.
pub fn numbered(name: &str, is_free: impl Fn(&str) -> bool) -> String {
    let others = (2..).map(|number| format!("{name}{number}"));
    [name.to_owned()].into_iter().chain(others).find(|name| is_free(name)).unwrap_or_default()
}

/// Whether `word` is a bare identifier of MLIR's text.
pub fn is_keyword(word: &str) -> bool {
    let mut letters = word.chars();
    letters.next().is_some_and(|first| first.is_ascii_alphabetic() || first == '_')
        && letters.all(|letter| letter.is_ascii_alphanumeric() || matches!(letter, '_' | '$' | '.'))
}

/// Whether the macros take `name` for a type or an attribute.
pub fn is_mnemonic(name: &str) -> bool {
    is_keyword(name) && !name.split('.').any(str::is_empty)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_name_becomes_an_identifier() {
        assert_eq!(
            ["MMAOp", "wait_cnt", "ADD", "2d", "self", "é"].map(camel),
            ["MMAOp", "WaitCnt", "Add", "N2d", "NSelf", "N"]
        );
        assert_eq!(
            ["inBounds", "A", "a__b_", "self", "0", ""].map(snake),
            ["in_bounds", "a", "a_b", "self_", "n0", "unnamed"]
        );
        assert_eq!(identifier("type"), "r#type");
    }

    #[test]
    fn the_prelude_is_as_listed() {
        let prelude =
            std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../core/src/prelude.rs"))
                .unwrap();
        let code = prelude.lines().filter(|line| !line.starts_with("//")).collect::<String>();
        let ends = code.split([',', ';', '}']).filter_map(|item| item.rsplit([':', '{', ' ']).next());
        let mut names: Vec<_> = ends.filter(|name| !name.is_empty()).collect();
        let mut listed: Vec<_> = PRELUDE.split_whitespace().collect();
        names.sort_unstable();
        listed.sort_unstable();
        assert_eq!(names, listed);
    }
}
