//! The syntax of an expectation: `expected-SEVERITY[-re] [@PLACE] {{TEXT}}`, in a comment. A line has one at most.

use std::ops::Range;

use crate::ir::{Diagnostic, Result, Severity};
use crate::tools::regex::{Fragment, Regex};
use crate::{bail, error};

const SEVERITIES: [(&str, Severity); 4] = [
    ("expected-error", Severity::Error),
    ("expected-warning", Severity::Warning),
    ("expected-remark", Severity::Remark),
    ("expected-note", Severity::Note),
];

pub(super) struct Comment<'a> {
    /// Where it stands in its line, from `expected` to the closing braces.
    pub span: Range<usize>,
    pub severity: Severity,
    pub designator: Designator,
    pub text: &'a str,
    /// For `expected-…-re`.
    pub regex: Option<Regex>,
}

/// How a comment names the line of its diagnostic.
#[derive(Clone, Copy)]
pub(super) enum Designator {
    /// `@+N` and `@-N`, or none for the comment's own line.
    Offset(i64),
    /// The nearest line above that expects nothing.
    Above,
    Below,
    Unknown,
}

/// Where a diagnostic is.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Target {
    Line(i64),
    /// Anywhere but in the file.
    Unknown,
}

impl<'a> Comment<'a> {
    /// The expectation on a line, if there is one. An error comes with its offset in the line.
    pub fn find(line: &'a str) -> Result<Option<Comment<'a>>, (usize, Diagnostic)> {
        let Some(slashes) = line.find("//") else { return Ok(None) };
        for (start, _) in line.match_indices("expected-").filter(|&(start, _)| start > slashes) {
            for (keyword, severity) in SEVERITIES {
                if let Some(rest) = line[start..].strip_prefix(keyword).filter(|rest| rest.contains("{{")) {
                    let comment = Comment::parse(start, keyword, severity, rest);
                    return comment.map(Some).map_err(|error| (start, error));
                }
            }
        }
        Ok(None)
    }

    /// `rest` follows the `keyword`, which is at `start`.
    fn parse(start: usize, keyword: &str, severity: Severity, rest: &'a str) -> Result<Comment<'a>> {
        let unclosed = || error!("expected '{}' after the text of the diagnostic", "}}");
        let (inside, _) = rest.rsplit_once("}}").ok_or_else(unclosed)?;
        let (head, text) = inside.split_once("{{").ok_or_else(unclosed)?;
        let (designator, regex) = match head.strip_prefix("-re") {
            Some(designator) => (designator, Some(regex(text)?)),
            None => (head, None),
        };
        let span = start..start + keyword.len() + inside.len() + "}}".len();
        Ok(Comment { span, severity, designator: Designator::parse(designator.trim())?, text, regex })
    }

    pub fn fits(&self, severity: Severity, message: &str) -> bool {
        self.severity == severity
            && match &self.regex {
                Some(regex) => regex.find(message.as_bytes()).is_some(),
                None => message.contains(self.text),
            }
    }
}

/// Plain text with `{{regex}}` in it.
fn regex(mut text: &str) -> Result<Regex> {
    let mut regex = Regex::default();
    while let Some((plain, rest)) = text.split_once("{{") {
        let Some((source, rest)) = rest.split_once("}}") else { bail!("expected '{}' after a regex", "}}") };
        regex.push_text(plain.as_bytes());
        regex.push_fragment(&Fragment::parse(source).map_err(|cause| error!("{cause}"))?);
        text = rest;
    }
    regex.push_text(text.as_bytes());
    Ok(regex)
}

impl Designator {
    fn parse(text: &str) -> Result<Designator> {
        let offset = text.strip_prefix('@').filter(|offset| offset.starts_with(['+', '-']));
        Ok(match (text, offset.map(str::parse::<i32>)) {
            (_, Some(Ok(offset))) => Designator::Offset(offset.into()),
            ("", _) => Designator::Offset(0),
            ("@above", _) => Designator::Above,
            ("@below", _) => Designator::Below,
            ("@unknown", _) => Designator::Unknown,
            _ => bail!("expected '@+N', '@-N', '@above', '@below' or '@unknown', found '{text}'"),
        })
    }
}

/// What each of `comments` points at. They come in order, each with the number of its line.
pub(super) fn targets(comments: &[(u32, Comment<'_>)]) -> Vec<Target> {
    let mut targets = Vec::new();
    for adjacent in comments.chunk_by(|(line, _), (next, _)| line + 1 == *next) {
        let above = i64::from(adjacent[0].0) - 1;
        let below = above + adjacent.len() as i64 + 1;
        targets.extend(adjacent.iter().map(|(line, comment)| match comment.designator {
            Designator::Offset(offset) => Target::Line(i64::from(*line) + offset),
            Designator::Above => Target::Line(above),
            Designator::Below => Target::Line(below),
            Designator::Unknown => Target::Unknown,
        }));
    }
    targets
}
