//! `--verify-diagnostics`: holds the diagnostics against comments such as `// expected-error @+1 {{part of it}}`.
//!
//! As in MLIR, a diagnostic meets only the first expectation that it fits, even if that has been met before.

mod comment;
mod revision;

use rustc_hash::FxHashMap;

use crate::error;
use crate::ir::{Context, Diagnostic, Location, Name, Result, Severity};
use crate::text::Source;
use comment::{Comment, Target, targets};
pub(super) use revision::Revision;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Verification {
    All,
    /// Diagnostics that nothing expects are allowed.
    OnlyExpected,
    /// The comments are rewritten to fit the diagnostics.
    Overwrite,
}

struct Expectation<'a> {
    comment: Comment<'a>,
    /// The line that the comment is on.
    line: u32,
    target: Target,
    is_met: bool,
}

/// A diagnostic or a note, as far as an expectation can tell it from others.
struct Produced {
    severity: Severity,
    target: Target,
    location: Location,
    message: String,
    /// A note with no place of its own, which need not be expected.
    is_advice: bool,
}

/// Succeeds if `diagnostics` are those that the comments of `source` expect, or will be after `revision`.
pub(super) fn verify(
    cx: &Context,
    source: &Source,
    diagnostics: &[Diagnostic],
    mode: Verification,
    revision: &mut Revision,
) -> Result {
    let file = Name::new(cx, source.name());
    let mut expectations = expectations(cx, source, file)?;
    let produced = produced(cx, file, diagnostics);
    let has_error = produced.iter().any(|each| each.severity == Severity::Error);
    let unexpected = meet(&mut expectations, produced);
    let unmet: Vec<_> = expectations.into_iter().filter(|expectation| !expectation.is_met).collect();

    // If invalid IR is accepted, more than the wording differs, and rewriting would hide it.
    let misses_error = !has_error && unmet.iter().any(|each| each.comment.severity == Severity::Error);
    if mode == Verification::Overwrite && !misses_error {
        revision.add(source.first_line(), &unmet, unexpected);
        return Ok(());
    }
    let mut problems = Vec::new();
    if mode != Verification::OnlyExpected {
        for Produced { severity, message, location, .. } in unexpected {
            problems.push(error!("unexpected {severity}: {message}").at(location));
        }
    }
    for Expectation { comment, line, .. } in unmet {
        let problem = error!("expected {} \"{}\" was not produced", comment.severity, comment.text);
        problems.push(problem.at(Location::file(cx, file, line, comment.span.start as u32 + 1)));
    }
    Diagnostic::all(problems)
}

fn expectations<'a>(cx: &Context, source: &'a Source, file: Name) -> Result<Vec<Expectation<'a>>> {
    let mut comments = Vec::new();
    for (text, line) in source.text().lines().zip(source.first_line()..) {
        let locate = |(column, error): (usize, Diagnostic)| {
            error.at(Location::file(cx, file, line, column as u32 + 1))
        };
        comments.extend(Comment::find(text).map_err(locate)?.map(|comment| (line, comment)));
    }
    let targets = targets(&comments);
    let pairs = comments.into_iter().zip(targets);
    Ok(pairs.map(|((line, comment), target)| Expectation { comment, line, target, is_met: false }).collect())
}

fn produced(cx: &Context, file: Name, diagnostics: &[Diagnostic]) -> Vec<Produced> {
    let mut all = Vec::new();
    for diagnostic in diagnostics.iter().flat_map(Diagnostic::iter) {
        for each in std::iter::once(diagnostic).chain(diagnostic.notes()) {
            let location = each.location().or(diagnostic.location()).unwrap_or(Location::UNKNOWN);
            let target = match location.file_range(cx) {
                Some(range) if range.file == file => Target::Line(range.line.into()),
                _ => Target::Unknown,
            };
            let is_advice = each.severity() == Severity::Note && each.location().is_none();
            let message = each.message().render(cx);
            all.push(Produced { severity: each.severity(), target, location, message, is_advice });
        }
    }
    all
}

/// Marks the expectations that are met, and gives what should have been expected and wasn't.
fn meet(expectations: &mut [Expectation<'_>], produced: Vec<Produced>) -> Vec<Produced> {
    let mut by_target: FxHashMap<Target, Vec<&mut Expectation<'_>>> = FxHashMap::default();
    for expectation in expectations {
        by_target.entry(expectation.target).or_default().push(expectation);
    }
    let mut unexpected = Vec::new();
    for each in produced {
        let mut candidates = by_target.get_mut(&each.target).into_iter().flatten();
        match candidates.find(|candidate| candidate.comment.fits(each.severity, &each.message)) {
            Some(expectation) => expectation.is_met = true,
            None if each.is_advice => {}
            None => unexpected.push(each),
        }
    }
    unexpected
}
