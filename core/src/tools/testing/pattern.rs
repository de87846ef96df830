//! What follows `CHECK:`: text with `{{regex}}`, `[[NAME:regex]]`, `[[NAME]]` and `[[@LINE+1]]` in it.

use std::collections::HashMap;
use std::ops::Range;

use regex_lite::{Regex, escape};

/// What each variable matched last.
pub(super) type Variables = HashMap<String, String>;

pub(super) struct Pattern(Vec<Part>);

enum Part {
    Text(String),
    Regex(String),
    Define { name: String, regex: String },
    Use(String),
}

/// A place where a pattern matches, and the variables that it defines there.
pub(super) struct Match {
    pub range: Range<usize>,
    pub defined: Vec<(String, String)>,
}

impl Pattern {
    pub fn literal(text: &str) -> Pattern {
        Pattern(vec![Part::Text(text.into())])
    }

    /// The pattern `text`, which is written on that line.
    pub fn parse(mut text: &str, line: usize) -> Result<Pattern, String> {
        let mut parts = Vec::new();
        while let Some(first) = text.chars().next() {
            if let Some(rest) = text.strip_prefix("{{") {
                let end = rest.find("}}").ok_or("expected '}}' after a regex")?;
                // In `{{a{2}}}` the first of the closing braces is the regex's own.
                let own = rest[..end].contains('{') && rest[end..].starts_with("}}}");
                let end = end + usize::from(own);
                parts.push(Part::Regex(rest[..end].into()));
                text = &rest[end + 2..];
            } else if let Some((part, rest)) = text.strip_prefix("[[").and_then(|rest| variable(rest, line)) {
                parts.push(part);
                text = rest;
            } else {
                match parts.last_mut() {
                    Some(Part::Text(plain)) => plain.push(first),
                    _ => parts.push(Part::Text(first.into())),
                }
                text = &text[first.len_utf8()..];
            }
        }
        Ok(Pattern(parts))
    }

    /// The first match within `range` of `input`.
    pub fn find(
        &self,
        input: &str,
        range: Range<usize>,
        variables: &Variables,
    ) -> Result<Option<Match>, String> {
        if let [Part::Text(text)] = &self.0[..] {
            let start = input[range.clone()].find(text).map(|at| range.start + at);
            return Ok(start.map(|start| Match { range: start..start + text.len(), defined: Vec::new() }));
        }
        let regex = self.regex(variables)?;
        let (input, mut from) = (&input[..range.end], range.start);
        while let Some(captures) = regex.captures_at(input, from) {
            let Some(whole) = captures.get(0) else { break };
            let mut defined: Vec<(String, String)> = Vec::new();
            // The regex can't demand that a use equals a definition of the same line.
            let consistent = self.0.iter().enumerate().all(|(index, part)| {
                let found = captures.name(&format!("part{index}")).map(|found| found.as_str());
                match (part, found) {
                    (Part::Define { name, .. }, Some(found)) => defined.push((name.clone(), found.into())),
                    (Part::Use(name), Some(found)) => {
                        return defined.iter().any(|it| it.0 == *name && it.1 == found);
                    }
                    _ => {}
                }
                true
            });
            if consistent {
                return Ok(Some(Match { range: whole.range(), defined }));
            }
            let Some(first) = input[whole.start()..].chars().next() else { break };
            from = whole.start() + first.len_utf8();
        }
        Ok(None)
    }

    fn regex(&self, variables: &Variables) -> Result<Regex, String> {
        let (mut source, mut defined_here) = (String::from("(?m)"), HashMap::new());
        for (index, part) in self.0.iter().enumerate() {
            source += &match part {
                Part::Text(text) => escape(text),
                Part::Regex(regex) => format!("(?:{regex})"),
                Part::Define { name, regex } => {
                    defined_here.insert(name, regex);
                    format!("(?<part{index}>{regex})")
                }
                Part::Use(name) => match (defined_here.get(name), variables.get(name)) {
                    (Some(regex), _) => format!("(?<part{index}>{regex})"),
                    (_, Some(value)) => escape(value),
                    _ => return Err(format!("the variable '{name}' is not defined")),
                },
            };
        }
        Regex::new(&source).map_err(|cause| format!("invalid regex: {cause}"))
    }
}

/// What follows a `[[`, if it is a variable, and the text after its `]]`.
fn variable(text: &str, line: usize) -> Option<(Part, &str)> {
    if let Some(rest) = text.strip_prefix("@LINE").or_else(|| text.strip_prefix("#@LINE")) {
        let (offset, rest) = rest.split_once("]]")?;
        let offset = if offset.is_empty() { 0 } else { offset.replace(' ', "").parse().ok()? };
        return Some((Part::Text(line.checked_add_signed(offset)?.to_string()), rest));
    }
    let (name, rest) =
        text.split_at(text.find(|letter: char| !letter.is_ascii_alphanumeric() && !"_$".contains(letter))?);
    if !name.starts_with(|first: char| !first.is_ascii_digit()) {
        return None;
    }
    if let Some(rest) = rest.strip_prefix("]]") {
        return Some((Part::Use(name.into()), rest));
    }
    let rest = rest.strip_prefix(':')?;
    let (mut open, mut letters) = (0usize, rest.char_indices());
    while let Some((at, letter)) = letters.next() {
        match letter {
            '\\' => _ = letters.next(),
            '[' => open += 1,
            ']' if open > 0 => open -= 1,
            ']' => {
                return Some((
                    Part::Define { name: name.into(), regex: rest[..at].into() },
                    rest[at..].strip_prefix("]]")?,
                ));
            }
            _ => {}
        }
    }
    None
}
