//! LLVM's spelling of strings and names, in which a user's text stays text.

use std::fmt::{self, Display, Write};

use odessa::prelude::*;

/// Any bytes, in quotes.
pub(super) struct Quoted<T>(pub T);

impl<T: AsRef<[u8]>> Display for Quoted<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char('"')?;
        for &byte in self.0.as_ref() {
            match byte {
                b' '..=b'~' if byte != b'"' && byte != b'\\' => f.write_char(char::from(byte))?,
                _ => write!(f, "\\{byte:02X}")?,
            }
        }
        f.write_char('"')
    }
}

/// A name after its `sigil`: `@` for a symbol, `%` for a struct, `$` for a comdat.
pub(super) fn name(sigil: char, name: impl AsRef<[u8]>) -> Result<String> {
    let name = name.as_ref();
    ensure!(!name.is_empty(), "can't be exported, since LLVM has no empty names");
    ensure!(
        !name.contains(&0),
        "can't be exported, since LLVM allows no zero byte in the name {}",
        Quoted(name)
    );
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"._".contains(byte);
    Ok(if name.iter().all(is_plain) && !name[0].is_ascii_digit() {
        format!("{sigil}{}", name.escape_ascii())
    } else {
        format!("{sigil}{}", Quoted(name))
    })
}

pub(super) fn symbol(symbol: impl AsRef<[u8]>) -> Result<String> {
    name('@', symbol)
}

/// The words that aren't empty, with spaces between them.
pub(super) fn words<T: AsRef<str>>(all: impl IntoIterator<Item = T>) -> String {
    let mut text = String::new();
    for word in all {
        if !text.is_empty() && !word.as_ref().is_empty() {
            text.push(' ');
        }
        text.push_str(word.as_ref());
    }
    text
}

/// Those of the `keywords` that are wanted.
pub(super) fn chosen<const N: usize>(keywords: [(bool, &str); N]) -> String {
    words(keywords.into_iter().filter(|(is_wanted, _)| *is_wanted).map(|(_, keyword)| keyword))
}

/// `addrspace(N)`, or nothing for the default one.
pub(super) fn address_space(space: impl Into<i64>) -> String {
    match space.into() {
        0 => String::new(),
        space => format!("addrspace({space})"),
    }
}

/// Appends a name that ends in a number.
pub(super) fn push_number(out: &mut String, prefix: &str, number: usize) {
    out.push_str(prefix);
    out.push_str(itoa::Buffer::new().format(number));
}
