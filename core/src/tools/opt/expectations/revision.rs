//! Rewrites the `expected-…` comments of a file to fit its diagnostics, and touches nothing else.
//!
//! An expectation that is met stays. One with the right line and severity gets the new text. Any other is removed, and
//! a diagnostic that is still unexpected gets a comment on a new line above it. Since that moves lines, the comments
//! that no longer point at their targets are then given new offsets.

use std::collections::BTreeMap;
use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::comment::{Comment, Designator, Target, targets};
use super::{Expectation, Produced};
use crate::error;
use crate::ir::{Result, Severity};

const BYTE_ORDER_MARK: char = '\u{FEFF}';

/// The changes to a file, by the numbers that its lines have before any of them.
#[derive(Default)]
pub(in crate::tools::opt) struct Revision {
    new_texts: FxHashMap<u32, String>,
    removed: FxHashSet<u32>,
    /// By the line that they go above.
    added: BTreeMap<u32, Vec<Wanted>>,
}

/// An expectation that the file should have.
struct Wanted {
    severity: Severity,
    target: Target,
    text: String,
}

impl Revision {
    pub fn is_empty(&self) -> bool {
        self.new_texts.is_empty() && self.removed.is_empty() && self.added.is_empty()
    }

    /// Adds the changes for the part of the file that starts at `first_line`.
    pub(super) fn add(&mut self, first_line: u32, unmet: &[Expectation<'_>], unexpected: Vec<Produced>) {
        let mut wanted: FxHashMap<Target, Vec<Wanted>> = FxHashMap::default();
        for Produced { severity, target, message, .. } in unexpected {
            let others = wanted.entry(target).or_default();
            // An earlier expectation that fits would take this diagnostic, and leave a new one unmet.
            if !others.iter().any(|other| other.severity == severity && message.contains(&other.text)) {
                others.push(Wanted {
                    severity,
                    target,
                    text: message.lines().next().unwrap_or_default().into(),
                });
            }
        }
        for expectation in unmet {
            let candidates = wanted.entry(expectation.target).or_default();
            match candidates.iter().position(|each| each.severity == expectation.comment.severity) {
                Some(index) => _ = self.new_texts.insert(expectation.line, candidates.remove(index).text),
                None => _ = self.removed.insert(expectation.line),
            }
        }
        for each in wanted.into_values().flatten() {
            let line = match each.target {
                Target::Line(line) => u32::try_from(line).unwrap_or(0).max(first_line),
                Target::Unknown => first_line,
            };
            self.added.entry(line).or_default().push(each);
        }
    }

    pub fn apply(&self, path: &Path) -> Result {
        let failure = |cause: std::io::Error| error!("can't rewrite '{}': {cause}", path.display());
        let old = std::fs::read_to_string(path).map_err(failure)?;
        let body = old.trim_start_matches(BYTE_ORDER_MARK);
        let mark = &old[..old.len() - body.len()];
        std::fs::write(path, mark.to_owned() + &self.revise(body)).map_err(failure)
    }

    fn revise(&self, text: &str) -> String {
        let old_lines: Vec<&str> = text.split_inclusive('\n').collect();
        let old_targets = targets_by_line(&old_lines);
        let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
        let last_line = old_lines.len() as u32;

        // Each line of the new text, with the old target of its expectation.
        let mut lines: Vec<(String, Option<Target>)> = Vec::new();
        let mut new_numbers = FxHashMap::default();
        for (&old, number) in old_lines.iter().zip(1..) {
            let indent = &old[..old.len() - old.trim_start_matches([' ', '\t']).len()];
            // A diagnostic may lie beyond the last line.
            let numbers = if number == last_line { number..=u32::MAX } else { number..=number };
            for Wanted { severity, target, text } in self.added.range(numbers).flat_map(|(_, added)| added) {
                let expectation = spell(*severity, false, Designator::Offset(0), text);
                lines.push((format!("{indent}// {expectation}{newline}"), Some(*target)));
            }
            new_numbers.insert(i64::from(number), lines.len() as i64 + 1);
            lines.extend(self.revise_line(old, number).map(|new| (new, old_targets.get(&number).copied())));
        }

        let growth = lines.len() as i64 - i64::from(last_line);
        let moved = |target| match target {
            Target::Line(old @ 1..) => Target::Line(new_numbers.get(&old).copied().unwrap_or(old + growth)),
            outside => outside,
        };
        let texts: Vec<&str> = lines.iter().map(|(text, _)| text.as_str()).collect();
        let present_targets = targets_by_line(&texts);
        let mut revised = String::new();
        for ((text, old_target), number) in lines.iter().zip(1..) {
            match old_target.map(moved) {
                Some(target) if present_targets.get(&number) != Some(&target) => {
                    revised += &retarget(text, number, target)
                }
                _ => revised += text,
            }
        }
        revised
    }

    /// `None` if the whole line goes.
    fn revise_line(&self, line: &str, number: u32) -> Option<String> {
        let Ok(Some(comment)) = Comment::find(line) else { return Some(line.into()) };
        if let Some(text) = self.new_texts.get(&number) {
            return Some(respell(line, &comment, &spell(comment.severity, false, comment.designator, text)));
        }
        if !self.removed.contains(&number) {
            return Some(line.into());
        }
        let before = &line[..comment.span.start];
        let after = &line[comment.span.end..];
        let code = match before.trim_end().strip_suffix("//") {
            Some(code) if after.trim().is_empty() => code.trim_end(),
            _ => before,
        };
        (!code.is_empty()).then(|| format!("{code}{after}"))
    }
}

fn targets_by_line(lines: &[&str]) -> FxHashMap<u32, Target> {
    let numbered = lines.iter().zip(1..);
    let comments: Vec<_> =
        numbered.filter_map(|(line, number)| Some((number, Comment::find(line).ok()??))).collect();
    comments.iter().map(|&(number, _)| number).zip(targets(&comments)).collect()
}

/// Makes the expectation on the line `number` point at `target`.
fn retarget(line: &str, number: u32, target: Target) -> String {
    let Ok(Some(comment)) = Comment::find(line) else { return line.into() };
    let designator = match target {
        Target::Line(target) => Designator::Offset(target - i64::from(number)),
        Target::Unknown => Designator::Unknown,
    };
    respell(line, &comment, &spell(comment.severity, comment.regex.is_some(), designator, comment.text))
}

fn respell(line: &str, comment: &Comment<'_>, expectation: &str) -> String {
    format!("{}{expectation}{}", &line[..comment.span.start], &line[comment.span.end..])
}

fn spell(severity: Severity, is_regex: bool, designator: Designator, text: &str) -> String {
    let suffix = if is_regex { "-re" } else { "" };
    let place = match designator {
        Designator::Offset(0) => String::new(),
        Designator::Offset(offset) => format!(" @{offset:+}"),
        Designator::Above => " @above".into(),
        Designator::Below => " @below".into(),
        Designator::Unknown => " @unknown".into(),
    };
    format!("expected-{severity}{suffix}{place} {{{{{text}}}}}")
}
