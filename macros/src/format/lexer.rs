//! Splits a format string into tokens.

use super::{Mistake, Place};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token<'a> {
    /// The text between backticks.
    Literal(&'a str),
    /// The name after a `$`.
    Variable(&'a str),
    /// The text between double quotes, with its escapes.
    Code(&'a str),
    Word(&'a str),
    Punct(char),
    End,
}

/// The tokens of `text`. The last is [`Token::End`].
pub fn tokens(text: &str) -> Result<Vec<(Token<'_>, Place)>, Mistake> {
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let start = text.len() - rest.len();
        let (token, length) = next_token(first, rest)
            .map_err(|message| Place { start, end: start + first.len_utf8() }.mistake(message))?;
        tokens.push((token, Place { start, end: start + length }));
        rest = rest[length..].trim_start();
    }
    let end = text.trim_end().len();
    tokens.push((Token::End, Place { start: end, end }));
    Ok(tokens)
}

/// The token that `rest` starts with, and its length.
fn next_token(first: char, rest: &str) -> Result<(Token<'_>, usize), String> {
    let is_name = |letter: char| letter.is_alphanumeric() || letter == '_';
    let tail = &rest[first.len_utf8()..];
    match first {
        '`' => {
            // No literal holds both blanks and text, so such a one has run on to the next literal's backtick.
            let is_closed = |text: &&str| text.trim().is_empty() || text.trim() == *text;
            let literal = tail.split_once('`').map(|(text, _)| text).filter(is_closed);
            let literal = literal.ok_or("this literal is not closed; end it with a backtick")?;
            Ok((Token::Literal(literal), literal.len() + 2))
        }
        '"' => {
            let mut escaped = false;
            let length = tail.find(|letter| {
                let closes = letter == '"' && !escaped;
                escaped = letter == '\\' && !escaped;
                closes
            });
            let length = length.ok_or("this string is not closed; end it with `\"`")?;
            Ok((Token::Code(&tail[..length]), length + 2))
        }
        '$' => match prefix(tail, is_name) {
            "" => Err("expected the name of a field after `$`".into()),
            name => Ok((Token::Variable(name), name.len() + 1)),
        },
        '(' | ')' | '<' | '>' | ',' | ':' | '?' | '^' | '|' => Ok((Token::Punct(first), 1)),
        _ if is_name(first) => {
            let word = prefix(rest, |letter| is_name(letter) || letter == '-');
            Ok((Token::Word(word), word.len()))
        }
        _ => Err(format!("unexpected {first:?}; put text that is to be printed between backticks")),
    }
}

fn prefix(text: &str, belongs: impl Fn(char) -> bool) -> &str {
    text.split(|letter| !belongs(letter)).next().unwrap_or_default()
}
