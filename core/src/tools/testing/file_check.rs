//! Matches a text against the `CHECK` lines of a file, by the rules of LLVM's FileCheck.

use std::ops::Range;

use super::pattern::{Match, Pattern, Variables};

/// How many lines of the input a failure shows.
const LINES_SHOWN: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    /// `CHECK`, and `CHECK-COUNT-n`.
    Plain(usize),
    Next,
    Same,
    Empty,
    Not,
    Dag,
    Label,
}

struct Check<'a> {
    kind: Kind,
    pattern: Pattern,
    line: usize,
    written: &'a str,
}

/// A check that failed, why, and the place in the input to show.
struct Failure<'a>(&'a Check<'a>, String, usize);

/// Runs `FileCheck` with these arguments. It gives the report of a mismatch; an error is a fault in the test.
pub(super) fn run<'a>(
    mut args: impl Iterator<Item = &'a str>,
    input: &str,
) -> Result<Option<String>, String> {
    let (mut file, mut prefixes, mut strict_whitespace) = (None, Vec::new(), false);
    while let Some(arg) = args.next() {
        let (name, value) = arg.split_once('=').map_or((arg, None), |(name, value)| (name, Some(value)));
        match name.trim_start_matches('-') {
            _ if !arg.starts_with('-') => file = Some(arg),
            "check-prefix" | "check-prefixes" => {
                prefixes.extend(value.or_else(|| args.next()).ok_or("expected a prefix")?.split(','));
            }
            "strict-whitespace" => strict_whitespace = true,
            _ => {
                return Err(format!(
                    "FileCheck takes `--check-prefix`, `--check-prefixes` and `--strict-whitespace`; found '{arg}'"
                ));
            }
        }
    }
    let file = file.ok_or("expected the file with the checks, as in `FileCheck %s`")?;
    let checks = std::fs::read_to_string(file).map_err(|cause| format!("can't read '{file}': {cause}"))?;
    let prefixes = if prefixes.is_empty() { vec!["CHECK"] } else { prefixes };
    let prepare =
        |text: &str| if strict_whitespace { text.replace("\r\n", "\n") } else { collapse_spaces(text) };
    compare(file, &prepare(&checks), &prefixes, &prepare(input))
}

fn collapse_spaces(text: &str) -> String {
    let mut letters: Vec<char> = text.replace("\r\n", "\n").replace('\t', " ").chars().collect();
    letters.dedup_by(|a, b| *a == ' ' && *b == ' ');
    letters.into_iter().collect()
}

fn compare(file: &str, checks: &str, prefixes: &[&str], input: &str) -> Result<Option<String>, String> {
    let mut parsed = Vec::new();
    let mut unused = prefixes.to_vec();
    for (text, line) in checks.lines().zip(1..).filter(|(text, _)| !text.contains("RUN:")) {
        for &prefix in prefixes {
            if let Some(check) =
                parse(text, line, prefix).map_err(|problem| format!("{file}:{line}: {problem}"))?
            {
                unused.retain(|&other| other != prefix);
                parsed.push(check);
                break;
            }
        }
    }
    if let Some(prefix) = unused.first() {
        return Err(format!("'{file}' has no `{prefix}:` line"));
    }
    let Err(Failure(check, problem, at)) = (Matcher { input, variables: Variables::new() }).all(&parsed)
    else {
        return Ok(None);
    };
    let first = input[..at].matches('\n').count();
    let lines = input.lines().zip(1..).skip(first).take(LINES_SHOWN);
    let shown: String = lines.map(|(text, number)| format!("\n{number:5} | {text}")).collect();
    Ok(Some(format!("{file}:{}: {problem}\n  {}\nthe input there:{shown}", check.line, check.written)))
}

/// The check with this prefix on a line, if there is one.
fn parse<'a>(text: &'a str, line: usize, prefix: &str) -> Result<Option<Check<'a>>, String> {
    let is_word = |letter: char| letter.is_ascii_alphanumeric() || "-_".contains(letter);
    let Some((start, _)) = text.match_indices(prefix).find(|&(at, _)| !text[..at].ends_with(is_word)) else {
        return Ok(None);
    };
    let Some((suffix, pattern)) = text[start + prefix.len()..].split_once(':') else { return Ok(None) };
    let (suffix, is_literal) =
        suffix.strip_suffix("{LITERAL}").map_or((suffix, false), |suffix| (suffix, true));
    let kind = match suffix {
        "" => Kind::Plain(1),
        "-NEXT" => Kind::Next,
        "-SAME" => Kind::Same,
        "-EMPTY" => Kind::Empty,
        "-NOT" => Kind::Not,
        "-DAG" => Kind::Dag,
        "-LABEL" => Kind::Label,
        _ => match suffix.strip_prefix("-COUNT-").map(str::parse) {
            Some(Ok(count @ 1..)) => Kind::Plain(count),
            Some(_) => return Err("expected a positive number after `-COUNT-`".into()),
            // Another prefix, such as `CHECK-GENERIC`.
            None => return Ok(None),
        },
    };
    let pattern = pattern.trim();
    if pattern.is_empty() != (kind == Kind::Empty) {
        return Err(format!("`{prefix}-EMPTY:` takes no pattern, and every other check needs one"));
    }
    let pattern = if is_literal { Pattern::literal(pattern) } else { Pattern::parse(pattern, line)? };
    Ok(Some(Check { kind, pattern, line, written: text[start..].trim_end() }))
}

struct Matcher<'a> {
    input: &'a str,
    variables: Variables,
}

impl<'a> Matcher<'a> {
    /// Labels are matched first, and the checks between two of them stay between their matches.
    fn all(&mut self, checks: &'a [Check<'a>]) -> Result<(), Failure<'a>> {
        let mut start = 0;
        for block in checks.split_inclusive(|check| check.kind == Kind::Label) {
            let end = match block.last().filter(|last| last.kind == Kind::Label) {
                Some(label) => self.require(label, start..self.input.len())?.end,
                None => self.input.len(),
            };
            self.block(block, start..end)?;
            start = end;
        }
        Ok(())
    }

    fn block(
        &mut self,
        checks: &'a [Check<'a>],
        Range { start: mut at, end }: Range<usize>,
    ) -> Result<(), Failure<'a>> {
        let mut forbidden: &[Check<'_>] = &[];
        for group in checks.chunk_by(|a, b| a.kind == b.kind && matches!(a.kind, Kind::Not | Kind::Dag)) {
            let matched = match group[0].kind {
                Kind::Not => {
                    forbidden = group;
                    continue;
                }
                Kind::Dag => self.any_order(group, at..end)?,
                _ => self.in_order(&group[0], at..end)?,
            };
            self.forbid(std::mem::take(&mut forbidden), at..matched.start)?;
            at = matched.end;
        }
        self.forbid(forbidden, at..end)
    }

    fn in_order(&mut self, check: &'a Check<'a>, range: Range<usize>) -> Result<Range<usize>, Failure<'a>> {
        let fail = |problem: &str| Err(Failure(check, problem.into(), range.start));
        if check.kind == Kind::Empty {
            let next_line = self.input[range.clone()].find('\n').map(|newline| range.start + newline + 1);
            return match next_line.filter(|&start| self.input[start..].starts_with('\n')) {
                Some(start) => Ok(start..start),
                None => fail("the next line is not empty"),
            };
        }
        let mut matched = self.require(check, range.clone())?;
        match (check.kind, self.input[range.start..matched.start].matches('\n').count()) {
            (Kind::Next, 0 | 2..) => return fail("this matches, but not on the next line"),
            (Kind::Same, 1..) => return fail("this matches, but not on the same line"),
            (Kind::Plain(count), _) => {
                for _ in 1..count {
                    matched.end = self.require(check, matched.end..range.end)?.end;
                }
            }
            _ => {}
        }
        Ok(matched)
    }

    /// Gives each check a match that overlaps no other, and returns what they span.
    fn any_order(
        &mut self,
        checks: &'a [Check<'a>],
        range: Range<usize>,
    ) -> Result<Range<usize>, Failure<'a>> {
        let mut taken: Vec<Range<usize>> = Vec::new();
        for check in checks {
            let mut from = range.start;
            loop {
                let found = self.require(check, from..range.end)?;
                match taken.iter().find(|other| other.start < found.end && found.start < other.end) {
                    Some(overlapped) => from = overlapped.end,
                    None => break taken.push(found),
                }
            }
        }
        Ok(taken.into_iter().reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).unwrap_or(range))
    }

    fn forbid(&self, checks: &'a [Check<'a>], range: Range<usize>) -> Result<(), Failure<'a>> {
        checks.iter().try_for_each(|check| match self.find(check, range.clone())? {
            Some(found) => Err(Failure(check, "this matches, and must not".into(), found.range.start)),
            None => Ok(()),
        })
    }

    fn require(&mut self, check: &'a Check<'a>, range: Range<usize>) -> Result<Range<usize>, Failure<'a>> {
        let start = range.start;
        let found = self.find(check, range)?.ok_or_else(|| Failure(check, "no match".into(), start))?;
        self.variables.extend(found.defined);
        Ok(found.range)
    }

    fn find(&self, check: &'a Check<'a>, range: Range<usize>) -> Result<Option<Match>, Failure<'a>> {
        let start = range.start;
        check
            .pattern
            .find(self.input, range, &self.variables)
            .map_err(|problem| Failure(check, problem, start))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The line of the check that fails, if one does. `;` ends a line.
    fn failing_line(checks: &str, input: &str) -> Option<usize> {
        let report = compare("", &checks.replace(';', "\n"), &["C"], &input.replace(';', "\n")).unwrap()?;
        report.split(':').nth(1)?.parse().ok()
    }

    #[test]
    fn each_kind_of_check_passes_and_fails() {
        for (checks, good, bad, line) in [
            ("C: a;C: b", "a;x;b", "b;a", 2),
            ("C: a;C-NEXT: b", "a;b", "a;x;b", 2),
            ("C: a;C-SAME: b", "a b", "a;b", 2),
            ("C: a;C-EMPTY:;C-NEXT: b", "a;;b", "a;b", 2),
            ("C: a;C-NOT: x;C: b", "x a b x", "a x b", 2),
            ("C: a;C-NOT: x", "x a", "a x", 2),
            ("C-DAG: b;C-DAG: a;C-DAG: a;C: c", "a b a c", "a b c", 3),
            ("C-LABEL: f;C: x;C-LABEL: g", "f x g", "f g x", 2),
            ("C-COUNT-2: a", "a a", "a", 1),
            ("C: a{{[0-9]{2}}}$", "a12$", "a1$", 1),
            ("C: %[[V:[a-z]+]] =;C: use [[[V]]]", "%x =;use [x]", "%x =;use [y]", 2),
            ("C: [[V:[a-z]]] + [[V]]", "a + b;c + c", "a + b", 1),
            ("C{LITERAL}: [[a]];C: line [[@LINE+1]]", "[[a]] line 3", "[[a]] line 2", 2),
        ] {
            assert_eq!(failing_line(checks, good), None, "{checks}");
            assert_eq!(failing_line(checks, bad), Some(line), "{checks}");
        }
    }

    #[test]
    fn a_file_without_checks_is_no_test() {
        assert!(compare("", "CHECK-OTHER: a", &["CHECK"], "a").is_err());
    }
}
