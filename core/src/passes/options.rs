//! The typed options of passes, and their text.

use std::any::Any;

use crate::ir::Result;
use crate::support::suggest::closest;
use crate::{bail, error};

/// The type of a field of a pass.
#[diagnostic::on_unimplemented(
    message = "`{Self}` can't be an option of a pass",
    label = "expected `bool`, a number, `String`, an `Option` or `Vec` of these, or a type that implements `PassOption`"
)]
pub trait PassOption: Sized {
    /// What a value looks like, for `--help` and errors: "an integer".
    const EXPECTED: &'static str;

    /// The value that `text` spells. It is empty for an option that is written without `=`.
    fn parse(text: &str) -> Option<Self>;
}

macro_rules! from_str {
    ($($expected:literal: $($ty:ty)*;)*) => {$($(
        #[diagnostic::do_not_recommend]
        impl PassOption for $ty {
            const EXPECTED: &'static str = $expected;

            fn parse(text: &str) -> Option<Self> {
                text.parse().ok()
            }
        }
    )*)*};
}

from_str! {
    "an integer": i32 i64;
    "a count": u32 u64 usize;
    "a number": f32 f64;
    "a string": String;
}

impl PassOption for bool {
    const EXPECTED: &'static str = "true or false";

    fn parse(text: &str) -> Option<bool> {
        match text {
            "" | "true" | "True" | "TRUE" | "1" => Some(true),
            "false" | "False" | "FALSE" | "0" => Some(false),
            _ => None,
        }
    }
}

impl<T: PassOption> PassOption for Option<T> {
    const EXPECTED: &'static str = T::EXPECTED;

    fn parse(text: &str) -> Option<Self> {
        T::parse(text).map(Some)
    }
}

impl<T: PassOption> PassOption for Vec<T> {
    const EXPECTED: &'static str = "a list with commas";

    fn parse(text: &str) -> Option<Self> {
        text.split_terminator(',').map(|item| T::parse(item.trim())).collect()
    }
}

/// Sets an option of a pass from text, and says whether that spelt a value.
type Set = fn(&mut dyn Any, &str) -> bool;

/// The definition of one option of a pass.
#[derive(Debug)]
#[non_exhaustive]
pub struct OptionDef {
    /// The field's name, with `-` for `_`.
    pub name: &'static str,
    /// The field's doc comment.
    pub doc: &'static str,
    /// What a value looks like.
    pub expected: &'static str,
    /// Its `default`, as it is written in Rust.
    pub default: Option<&'static str>,
    set: Set,
}

impl OptionDef {
    #[cfg(feature = "opt")]
    pub(crate) fn is_list(&self) -> bool {
        self.expected == <Vec<String>>::EXPECTED
    }

    #[doc(hidden)]
    pub const fn new<T: PassOption>(
        name: &'static str,
        doc: &'static str,
        default: Option<&'static str>,
        set: Set,
    ) -> Self {
        OptionDef { name, doc, expected: T::EXPECTED, default, set }
    }
}

/// Sets those of `options` that `text` names. Messages call their `target` by `owner`, as in "pass 'cse'".
pub(crate) fn apply_options(owner: &str, options: &[OptionDef], target: &mut dyn Any, text: &str) -> Result {
    let mut rest = text.trim_start();
    while !rest.is_empty() {
        let name_end = rest.find(|c: char| c == '=' || c.is_whitespace()).unwrap_or(rest.len());
        let (name, after) = rest.split_at(name_end);
        let (value, after) = match after.strip_prefix('=') {
            Some(after) => split_value(after)?,
            None => ("", after),
        };
        apply_option(owner, options, target, name, value)?;
        rest = after.trim_start();
    }
    Ok(())
}

pub(crate) fn apply_option(
    owner: &str,
    options: &[OptionDef],
    target: &mut dyn Any,
    name: &str,
    value: &str,
) -> Result {
    let option = options.iter().find(|option| option.name == name);
    let option = option.ok_or_else(|| unknown(owner, options, name))?;
    if !(option.set)(target, value) {
        bail!("option '{name}' of {owner} takes {}, found '{value}'", option.expected);
    }
    Ok(())
}

/// A value ends at a space, unless it is in quotes or braces.
fn split_value(text: &str) -> Result<(&str, &str)> {
    let close = match text.chars().next() {
        Some('{') => '}',
        Some(quote @ ('"' | '\'')) => quote,
        _ => return Ok(text.split_once(char::is_whitespace).unwrap_or((text, ""))),
    };
    text[1..].split_once(close).ok_or_else(|| error!("expected a closing `{close}` after `{text}`"))
}

fn unknown(owner: &str, options: &[OptionDef], name: &str) -> crate::ir::Diagnostic {
    let names = || options.iter().map(|option| option.name);
    let help = match closest(name, names()) {
        Some(guess) => format!("did you mean '{guess}'?"),
        None if options.is_empty() => "it has none".to_owned(),
        None => format!("it has '{}'", names().collect::<Vec<_>>().join("', '")),
    };
    error!("{owner} has no option '{name}'; {help}")
}
