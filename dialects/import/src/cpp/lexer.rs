//! Splits C++ into tokens, each of which is a slice of the source.

use std::ops::Range;

const PAIRS: [&str; 8] = ["::", "&&", "||", "==", "!=", "<=", ">=", "->"];

pub fn is_word(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_' || letter == '$'
}

pub fn tokens(source: &str) -> Vec<Range<usize>> {
    let mut tokens = Vec::new();
    let mut start = 0;
    while let Some(first) = source[start..].chars().next() {
        let rest = &source[start..];
        let skipped = match first {
            _ if first.is_whitespace() => Some(first.len_utf8()),
            _ if rest.starts_with("//") => Some(rest.find('\n').unwrap_or(rest.len())),
            _ if rest.starts_with("/*") => rest.find("*/").map(|end| end + 2),
            _ => None,
        };
        let length = skipped.unwrap_or_else(|| token_length(first, rest));
        if skipped.is_none() {
            tokens.push(start..start + length);
        }
        start += length;
    }
    tokens
}

fn token_length(first: char, rest: &str) -> usize {
    let mut previous = first;
    let mut is_escaped = false;
    let end = match first {
        '"' => rest[1..]
            .find(|letter| {
                let closes = letter == '"' && !is_escaped;
                is_escaped = letter == '\\' && !is_escaped;
                closes
            })
            .map(|length| length + 2),
        '0'..='9' => rest.find(|letter| {
            let is_exponent = matches!((previous, letter), ('e' | 'E', '+' | '-'));
            previous = letter;
            !(is_word(letter) || letter == '.' || is_exponent)
        }),
        _ if is_word(first) => rest.find(|letter| !is_word(letter)),
        _ if PAIRS.iter().any(|pair| rest.starts_with(pair)) => Some(2),
        _ => Some(first.len_utf8()),
    };
    end.unwrap_or(rest.len())
}
