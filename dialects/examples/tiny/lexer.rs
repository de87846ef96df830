//! Splits a program into words, numbers and single signs.

use std::ops::Range;

/// The range of bytes of each token, and then an empty one for the end. A `#` starts a comment.
pub fn tokens(text: &str) -> Vec<Range<usize>> {
    let is_in_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '#' => rest.find('\n').unwrap_or(rest.len()),
            _ if is_in_word(first) => rest.find(|letter| !is_in_word(letter)).unwrap_or(rest.len()),
            _ => first.len_utf8(),
        };
        if first != '#' {
            let start = text.len() - rest.len();
            tokens.push(start..start + length);
        }
        rest = rest[length..].trim_start();
    }
    let end = tokens.last().map_or(0, |last| last.end);
    tokens.push(end..end);
    tokens
}
