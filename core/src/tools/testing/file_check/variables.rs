//! The variables of a check file.
//!
//! While the file is parsed, each name is declared as a string or as a number. Values come with matching.

use num_bigint::BigInt;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Fault;
use super::numeric::{Format, NumericBlock};

#[derive(Default)]
pub(super) struct Variables {
    declared_strings: FxHashSet<String>,
    declared_numbers: FxHashMap<String, NumberDeclaration>,
    strings: FxHashMap<String, Vec<u8>>,
    numbers: FxHashMap<String, BigInt>,
}

/// What the first mention of a numeric variable fixes.
#[derive(Clone, Copy, Default)]
struct NumberDeclaration {
    format: Format,
    line: Option<usize>,
}

/// The name that `text` starts with, and the rest. A global name starts with `$`.
pub(super) fn split_name(text: &str) -> Option<(&str, &str)> {
    let bare = text.strip_prefix('$').unwrap_or(text);
    if !bare.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_') {
        return None;
    }
    let rest = bare.trim_start_matches(|letter: char| letter.is_ascii_alphanumeric() || letter == '_');
    Some(text.split_at(text.len() - rest.len()))
}

impl Variables {
    /// Takes `NAME=text` or `#NAME=expression`.
    pub fn define_from_command_line(&mut self, definition: &str) -> Result<(), Fault> {
        let malformed = || Fault::invalid("expected `-DNAME=text` or `-D#NAME=number`");
        let (name, value) = definition.split_once('=').ok_or_else(malformed)?;
        if let Some(name) = name.strip_prefix('#') {
            let block = NumericBlock::parse(&format!("{name}:{value}"), None, self)?;
            let (name, expression) = block.defines.zip(block.expression).ok_or_else(malformed)?;
            self.set_number(&name, expression.evaluate(self)?);
        } else {
            let Some((name, "")) = split_name(name) else { return Err(malformed()) };
            self.declare_string(name)?;
            self.set_string(name, value.as_bytes());
        }
        Ok(())
    }

    pub fn declare_string(&mut self, name: &str) -> Result<(), Fault> {
        if self.declared_numbers.contains_key(name) {
            return Err(Fault::Invalid(format!("'{name}' is a numeric variable already")));
        }
        self.declared_strings.insert(name.into());
        Ok(())
    }

    pub fn declare_number(&mut self, name: &str, format: Format, line: Option<usize>) -> Result<(), Fault> {
        if self.declared_strings.contains(name) {
            return Err(Fault::Invalid(format!("'{name}' is a string variable already")));
        }
        let first = self.declared_numbers.entry(name.into()).or_insert(NumberDeclaration { format, line });
        if first.format != format {
            return Err(Fault::Invalid(format!("'{name}' had another format before")));
        }
        Ok(())
    }

    /// Notes a use of a numeric variable on `line`, and gives its format.
    pub fn use_number(&mut self, name: &str, line: Option<usize>) -> Result<Format, Fault> {
        let first = self.declared_numbers.entry(name.into()).or_default();
        if line.is_some() && first.line == line {
            return Err(Fault::Invalid(format!(
                "the number '{name}' can't be used on the line that defines it"
            )));
        }
        Ok(first.format)
    }

    pub fn string(&self, name: &str) -> Result<&[u8], Fault> {
        self.strings.get(name).map(Vec::as_slice).ok_or_else(|| undefined(name))
    }

    pub fn number(&self, name: &str) -> Result<&BigInt, Fault> {
        self.numbers.get(name).ok_or_else(|| undefined(name))
    }

    pub fn set_string(&mut self, name: &str, value: &[u8]) {
        self.strings.insert(name.into(), value.into());
    }

    pub fn set_number(&mut self, name: &str, value: BigInt) {
        self.numbers.insert(name.into(), value);
    }

    pub fn forget_locals(&mut self) {
        self.strings.retain(|name, _| name.starts_with('$'));
        self.numbers.retain(|name, _| name.starts_with('$'));
    }
}

fn undefined(name: &str) -> Fault {
    Fault::Invalid(format!("the variable '{name}' is not defined"))
}
