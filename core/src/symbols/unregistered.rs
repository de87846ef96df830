//! The references in the text of an unregistered type or attribute: each `@a` and `@a::@b` outside its strings.

use std::ops::Range;

use crate::ir::{Context, Name, SymbolRefAttr, Text};

/// Each reference in `text`, with the place of each of its names.
fn find(text: &[u8], cx: &Context) -> Vec<(SymbolRefAttr, Vec<Range<usize>>)> {
    let mut found: Vec<(SymbolRefAttr, Vec<Range<usize>>)> = Vec::new();
    let mut last_end = 0;
    let mut at = 0;
    while let Some(&byte) = text.get(at) {
        if byte != b'@' {
            at = if byte == b'"' { read_string(text, at).1 } else { at + 1 };
            continue;
        }
        let (name, end) = read_name(text, at + 1);
        let name = Name::new(cx, name);
        let gap = text[last_end..at].iter().filter(|byte| !byte.is_ascii_whitespace());
        match found.last_mut() {
            Some((outer, places)) if gap.eq(b"::") => {
                outer.nested.push(name);
                places.push(at + 1..end);
            }
            _ => found
                .push((SymbolRefAttr { root: name, nested: Vec::new() }, Vec::from_iter(Some(at + 1..end)))),
        }
        last_end = end;
        at = end;
    }
    found
}

pub(super) fn references(text: &Text, cx: &Context) -> Vec<SymbolRefAttr> {
    find(text.as_bytes(), cx).into_iter().map(|(reference, _)| reference).collect()
}

/// `text` with each reference as `change` makes it, which keeps its length.
pub(super) fn replace(text: &Text, cx: &Context, change: impl Fn(&SymbolRefAttr) -> SymbolRefAttr) -> Text {
    let text = text.as_bytes();
    let mut new_text = Vec::new();
    let mut copied = 0;
    for (old, places) in find(text, cx) {
        let new = change(&old);
        for ((old, new), place) in old.names().zip(new.names()).zip(places) {
            if old != new {
                new_text.extend(&text[copied..place.start]);
                write_name(new.text(cx).as_bytes(), &mut new_text);
                copied = place.end;
            }
        }
    }
    new_text.extend(&text[copied..]);
    new_text.into()
}

fn is_in_bare_name(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || b"_$.".contains(byte)
}

/// The bare or quoted name at `start`, and where it ends.
fn read_name(text: &[u8], start: usize) -> (Vec<u8>, usize) {
    if text.get(start) == Some(&b'"') {
        return read_string(text, start);
    }
    let name: Vec<u8> = text[start..].iter().copied().take_while(is_in_bare_name).collect();
    let end = start + name.len();
    (name, end)
}

/// What the string that opens at `start` says, and where it ends.
fn read_string(text: &[u8], start: usize) -> (Vec<u8>, usize) {
    let digit = |byte: u8| char::from(byte).to_digit(16);
    let mut content = Vec::new();
    let mut at = start + 1;
    loop {
        let (byte, length) = match text[at..] {
            [] => return (content, at),
            [b'"', ..] => return (content, at + 1),
            [b'\\', high, low, ..] if let Some((high, low)) = digit(high).zip(digit(low)) => {
                ((high * 16 + low) as u8, 3)
            }
            [b'\\', b'n', ..] => (b'\n', 2),
            [b'\\', b't', ..] => (b'\t', 2),
            [b'\\', escaped, ..] => (escaped, 2),
            [plain, ..] => (plain, 1),
        };
        content.push(byte);
        at += length;
    }
}

fn write_name(name: &[u8], text: &mut Vec<u8>) {
    let starts_bare = name.first().is_some_and(|&first| first.is_ascii_alphabetic() || first == b'_');
    if starts_bare && name.iter().all(is_in_bare_name) {
        return text.extend(name);
    }
    text.push(b'"');
    for &byte in name {
        match byte {
            b' '..=b'~' if !b"\"\\".contains(&byte) => text.push(byte),
            _ => text.extend(format!("\\{byte:02X}").bytes()),
        }
    }
    text.push(b'"');
}
