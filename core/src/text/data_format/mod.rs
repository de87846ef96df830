//! The syntax of the parameters of declared types and attributes.

mod enums;
mod params;
mod read_back;
mod recursion;
mod typed;
mod verbatim;

pub use enums::EnumKind;
pub use params::ParamSyntax;
pub use read_back::check_reads_back;
pub use recursion::print_with_body;
pub use verbatim::Verbatim;

use super::Parser;
use super::lexer::TokenKind;
use crate::ir::Result;
use crate::message;

/// Whether a closing bracket or the end is next.
pub fn is_at_closer(p: &Parser<'_>) -> bool {
    p.at(TokenKind::End) || [">", ")", "]", "}"].iter().any(|closer| p.peek(closer))
}

/// Reads the `key = value` pairs of a `struct(..)`. Each of `keys` comes with whether it is required, and
/// `value` reads the value of the key at an index.
pub fn parse_pairs(
    p: &mut Parser<'_>,
    keys: &[(&str, bool)],
    value: &mut dyn FnMut(&mut Parser<'_>, usize) -> Result,
) -> Result {
    let mut seen = vec![false; keys.len()];
    let mut goes_on = p.peek_keyword().is_some() && !keys.is_empty();
    while goes_on {
        let Some(index) = keys.iter().position(|(key, _)| p.peek(key)) else {
            return Err(p.expected_here(&one_of(keys.iter().map(|(key, _)| *key))));
        };
        if std::mem::replace(&mut seen[index], true) {
            return Err(p.error(message!("the parameter '{}' is given twice", keys[index].0)));
        }
        p.advance();
        p.expect("=")?;
        value(p, index)?;
        goes_on = seen.contains(&false) && p.eat(",");
    }
    match keys.iter().zip(seen).find(|&(&(_, is_required), is_seen)| is_required && !is_seen) {
        Some(((key, _), _)) => Err(p.expected_here(&format!("the parameter '{key}'"))),
        None => Ok(()),
    }
}

/// "'a', 'b' or 'c'".
fn one_of<'a>(words: impl Iterator<Item = &'a str>) -> String {
    let mut words: Vec<_> = words.map(|word| format!("'{word}'")).collect();
    let last = words.pop().unwrap_or_default();
    if words.is_empty() { last } else { format!("{} or {last}", words.join(", ")) }
}
