//! What a test file tells lit: `RUN:`, `DEFINE:`, `REDEFINE:`, `REQUIRES:`, `UNSUPPORTED:`, `XFAIL:` and `END.`.
//!
//! As in lit, the first keyword on a line counts wherever it stands, and takes the rest of the line. A line that
//! ends in `\` goes on in the next one with its keyword.

use super::fault::Fault;
use super::features;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Keyword {
    Run,
    Define,
    Redefine,
    Requires,
    Unsupported,
    ExpectFailure,
    AllowRetries,
    End,
}

impl Keyword {
    /// Whether it is one of those that take effect in order, and so can't come between the lines of another.
    fn is_step(self) -> bool {
        matches!(self, Keyword::Run | Keyword::Define | Keyword::Redefine)
    }
}

const KEYWORDS: [(&str, Keyword); 8] = [
    ("RUN:", Keyword::Run),
    ("DEFINE:", Keyword::Define),
    ("REDEFINE:", Keyword::Redefine),
    ("REQUIRES:", Keyword::Requires),
    ("UNSUPPORTED:", Keyword::Unsupported),
    ("XFAIL:", Keyword::ExpectFailure),
    ("ALLOW_RETRIES:", Keyword::AllowRetries),
    ("END.", Keyword::End),
];

#[derive(Default)]
pub(super) struct Script {
    pub commands: Vec<RunLine>,
    /// The line that says why the test is not for this machine.
    pub skipped_by: Option<String>,
    pub expects_failure: bool,
    /// The names and values of `DEFINE:`, oldest first.
    definitions: Vec<(String, String)>,
}

pub(super) struct RunLine {
    pub line: usize,
    /// With the file's own definitions expanded. Paths such as `%s` are left to the shell.
    pub text: String,
}

/// A keyword with its text, joined from all its lines.
struct Directive {
    keyword: Keyword,
    line: usize,
    text: String,
}

impl Script {
    /// Reads the test `text`, from the file `name`.
    pub fn parse(text: &str, name: &str) -> Result<Script, Fault> {
        let mut script = Script::default();
        for directive in directives(text, name)? {
            let line = directive.line;
            script.add(directive).map_err(|fault| fault.at(format!("{name}:{line}")))?;
        }
        if script.commands.is_empty() {
            return Err(Fault::invalid("expected a line such as `// RUN: opt %s | FileCheck %s`").at(name));
        }
        Ok(script)
    }

    fn add(&mut self, Directive { keyword, line, text }: Directive) -> Result<(), Fault> {
        let text = text.trim();
        let conditions = text.split(',').map(str::trim).filter(|condition| !condition.is_empty());
        match keyword {
            Keyword::Run => self.commands.push(RunLine { line, text: self.expand(text)? }),
            Keyword::Define | Keyword::Redefine => self.define(text, keyword)?,
            Keyword::Requires => {
                for condition in conditions {
                    if !features::holds(condition)? {
                        self.skipped_by = Some(format!("REQUIRES: {condition}"));
                    }
                }
            }
            Keyword::Unsupported => {
                for condition in conditions {
                    if features::holds(condition)? {
                        self.skipped_by = Some(format!("UNSUPPORTED: {condition}"));
                    }
                }
            }
            Keyword::ExpectFailure => {
                for condition in conditions {
                    self.expects_failure |= condition == "*" || features::holds(condition)?;
                }
            }
            // Nothing that runs here is flaky, so a second try would end like the first.
            Keyword::AllowRetries if text.parse::<u32>().is_ok() => {}
            Keyword::AllowRetries => return Err(Fault::invalid("expected a number after `ALLOW_RETRIES:`")),
            Keyword::End => {}
        }
        Ok(())
    }

    fn define(&mut self, text: &str, keyword: Keyword) -> Result<(), Fault> {
        let parts = text.split_once('=').map(|(name, value)| (name.trim(), value.trim()));
        let Some((name, value)) = parts.filter(|(name, _)| is_substitution_name(name)) else {
            return Err(Fault::invalid("expected a definition such as `%{name} = value`"));
        };
        let earlier = self.definitions.iter_mut().find(|(other, _)| other == name);
        match (keyword, earlier) {
            (Keyword::Define, None) => self.definitions.push((name.into(), value.into())),
            (Keyword::Define, Some(_)) => return Err(Fault::Invalid(format!("'{name}' is defined already"))),
            (_, Some((_, earlier))) => *earlier = value.into(),
            (_, None) => return Err(Fault::Invalid(format!("'{name}' has no `DEFINE:` before this"))),
        }
        Ok(())
    }

    /// Each definition is expanded once, newest first, so a value may use those defined before it.
    fn expand(&self, command: &str) -> Result<String, Fault> {
        let mut command = command.to_owned();
        for (name, value) in self.definitions.iter().rev() {
            command = replace_unescaped(&command, name, value);
        }
        features::expand_conditionals(&command)
    }
}

fn directives(text: &str, name: &str) -> Result<Vec<Directive>, Fault> {
    let mut directives = Vec::new();
    let mut unfinished: Vec<Directive> = Vec::new();
    for (text, line) in text.lines().zip(1..) {
        let Some((keyword, rest)) = find_keyword(text) else { continue };
        if keyword == Keyword::End {
            if rest.trim().is_empty() {
                break;
            }
            continue;
        }
        let mut directive = match unfinished.iter().position(|earlier| earlier.keyword == keyword) {
            Some(index) => unfinished.remove(index),
            None if keyword.is_step() && unfinished.iter().any(|earlier| earlier.keyword.is_step()) => break,
            None => Directive { keyword, line, text: String::new() },
        };
        let rest = expand_line_numbers(rest.trim_end(), line);
        if matches!(keyword, Keyword::Define | Keyword::Redefine) {
            // The lines of a definition are joined by exactly one space.
            directive.text = format!("{} {}", directive.text.trim_end(), rest.trim_start());
        } else {
            directive.text += &rest;
        }
        if directive.text.ends_with('\\') {
            directive.text.pop();
            unfinished.push(directive);
        } else {
            directives.push(directive);
        }
    }
    match unfinished.first() {
        Some(Directive { line, .. }) => {
            Err(Fault::Invalid(format!("{name}:{line}: this ends in '\\', and no line of its kind follows")))
        }
        None => Ok(directives),
    }
}

/// The first keyword on a line, and what follows it.
fn find_keyword(line: &str) -> Option<(Keyword, &str)> {
    let found =
        KEYWORDS.iter().filter_map(|&(spelling, keyword)| Some((line.find(spelling)?, spelling, keyword)));
    let (start, spelling, keyword) = found.min_by_key(|&(start, ..)| start)?;
    Some((keyword, &line[start + spelling.len()..]))
}

/// Expands `%(line)`, `%(line+2)` and `%(line-2)`.
fn expand_line_numbers(text: &str, line: usize) -> String {
    let mut expanded = text.to_owned();
    for (start, opening) in text.match_indices("%(line") {
        let Some((offset, _)) = text[start + opening.len()..].split_once(')') else { continue };
        let number = match offset.replace(' ', "").as_str() {
            "" => Some(line),
            signed if signed.starts_with(['+', '-']) => {
                signed.parse().ok().and_then(|by| line.checked_add_signed(by))
            }
            _ => None,
        };
        if let Some(number) = number {
            expanded = expanded.replace(&format!("{opening}{offset})"), &number.to_string());
        }
    }
    expanded
}

fn is_substitution_name(text: &str) -> bool {
    let Some(name) = text.strip_prefix("%{").and_then(|text| text.strip_suffix('}')) else { return false };
    name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && name.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_:".contains(letter))
}

/// Replaces `name` except where its `%` is the second half of a `%%`.
fn replace_unescaped(text: &str, name: &str, value: &str) -> String {
    let pieces: Vec<String> = text.split("%%").map(|piece| piece.replace(name, value)).collect();
    pieces.join("%%")
}
