//! `--verify-diagnostics`: comments such as `// expected-error @+1 {{part of the message}}`.

use regex_lite::Regex;

use crate::ir::{Context, Diagnostic, Location, Name, Result, Severity};
use crate::text::Source;
use crate::{bail, error};

const SEVERITIES: [(&str, Severity); 4] = [
    ("error", Severity::Error),
    ("warning", Severity::Warning),
    ("remark", Severity::Remark),
    ("note", Severity::Note),
];

struct Expectation<'a> {
    written_at: Location,
    severity: Severity,
    /// `None` for a diagnostic that has no place in the file.
    line: Option<i64>,
    text: &'a str,
    /// For `expected-…-re`.
    regex: Option<Regex>,
    met: bool,
}

/// A comment, split into `expected-<severity>` and what follows.
#[derive(Clone, Copy)]
struct Comment<'a> {
    column: usize,
    severity: Severity,
    rest: &'a str,
}

/// Succeeds if `diagnostics` are those that the comments of `source` expect.
pub(super) fn verify(cx: &Context, source: &Source, diagnostics: &[Diagnostic]) -> Result {
    let mut expected = expectations(cx, source)?;
    let mut problems = Vec::new();
    for diagnostic in diagnostics.iter().flat_map(Diagnostic::iter) {
        for each in std::iter::once(diagnostic).chain(diagnostic.notes()) {
            let location = each.location().or(diagnostic.location()).unwrap_or(Location::UNKNOWN);
            let range = location.file_range(cx).filter(|range| range.file.text(cx).as_str() == source.name());
            let (line, severity, text) =
                (range.map(|it| it.line.into()), each.severity(), each.message().render(cx));
            let fits =
                |it: &&mut Expectation| it.line == line && it.severity == severity && it.matches(&text);
            let is_expected = expected.iter_mut().filter(fits).map(|it| it.met = true).count() > 0;
            let is_advice = severity == Severity::Note && each.location().is_none();
            if !is_expected && !is_advice {
                problems.push(error!("unexpected {severity}: {text}").at(location));
            }
        }
    }
    for Expectation { written_at, severity, text, .. } in expected.into_iter().filter(|it| !it.met) {
        problems.push(error!("expected {severity} \"{text}\" was not produced").at(written_at));
    }
    Diagnostic::all(problems)
}

fn expectations<'a>(cx: &Context, source: &'a Source) -> Result<Vec<Expectation<'a>>> {
    let file = Name::new(cx, source.name());
    let comments: Vec<_> = source.text().lines().map(comment).collect();
    let mut all = Vec::new();
    for (index, comment) in comments.iter().enumerate() {
        let Some(comment) = *comment else { continue };
        let line = source.first_line() + index as u32;
        let written_at = Location::file(cx, file, line, comment.column as u32);
        let above = || comments[..index].iter().rev().take_while(|it| it.is_some()).count() as i64 + 1;
        let below = || comments[index..].iter().take_while(|it| it.is_some()).count() as i64;
        let (designator, text, regex) = comment.parts().map_err(|error| error.at(written_at))?;
        let offset = match designator {
            "" => Some(0),
            "@above" => Some(-above()),
            "@below" => Some(below()),
            "@unknown" => None,
            _ => Some(line_offset(designator).map_err(|error| error.at(written_at))?),
        };
        let line = offset.map(|offset| i64::from(line) + offset);
        all.push(Expectation { written_at, severity: comment.severity, line, text, regex, met: false });
    }
    Ok(all)
}

fn line_offset(designator: &str) -> Result<i64> {
    match designator.strip_prefix('@').filter(|it| it.starts_with(['+', '-'])).map(str::parse::<i32>) {
        Some(Ok(offset)) => Ok(offset.into()),
        _ => bail!("expected '@+N', '@-N', '@above', '@below' or '@unknown', found '{designator}'"),
    }
}

fn comment(line: &str) -> Option<Comment<'_>> {
    let start = line.find("//")?;
    line[start..].match_indices("expected-").find_map(|(at, prefix)| {
        let after = &line[start + at + prefix.len()..];
        let (severity, rest) =
            SEVERITIES.iter().find_map(|&(name, it)| Some((it, after.strip_prefix(name)?)))?;
        rest.contains("{{").then_some(Comment { column: start + at + 1, severity, rest })
    })
}

impl<'a> Comment<'a> {
    /// The `@…`, the text between the braces, and its regex if there is a `-re`.
    fn parts(self) -> Result<(&'a str, &'a str, Option<Regex>)> {
        let (is_regex, rest) = self.rest.strip_prefix("-re").map_or((false, self.rest), |rest| (true, rest));
        let parts =
            rest.split_once("{{").and_then(|(place, rest)| Some((place.trim(), rest.rsplit_once("}}")?.0)));
        let Some((designator, text)) = parts else {
            bail!("expected '{}' after the text of the diagnostic", "}}")
        };
        Ok((designator, text, is_regex.then(|| regex(text)).transpose()?))
    }
}

/// Plain text with `{{regex}}` in it.
fn regex(mut text: &str) -> Result<Regex> {
    let mut pattern = String::new();
    while let Some((plain, rest)) = text.split_once("{{")
        && let Some((inner, rest)) = rest.split_once("}}")
    {
        pattern += &format!("{}(?:{inner})", regex_lite::escape(plain));
        text = rest;
    }
    Regex::new(&(pattern + &regex_lite::escape(text))).map_err(|cause| error!("invalid regex: {cause}"))
}

impl Expectation<'_> {
    fn matches(&self, message: &str) -> bool {
        self.regex.as_ref().map_or_else(|| message.contains(self.text), |regex| regex.is_match(message))
    }
}
