//! Finds the checks in a file. The first directive on a line counts, wherever it stands, and takes the rest of it.

use std::rc::Rc;

use super::pattern::Pattern;
use super::{Fault, Options, Variables};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// `CHECK`, and `CHECK-COUNT-n`.
    Plain {
        count: u32,
    },
    Next,
    Same,
    Empty,
    Not,
    Dag,
    Label,
}

const SUFFIXES: [(&str, Kind); 6] = [
    ("NEXT", Kind::Next),
    ("SAME", Kind::Same),
    ("EMPTY", Kind::Empty),
    ("NOT", Kind::Not),
    ("DAG", Kind::Dag),
    ("LABEL", Kind::Label),
];

pub(super) struct Check {
    pub kind: Kind,
    pub pattern: Pattern,
    /// `None` for one from the command line.
    pub line: Option<usize>,
    pub written: String,
}

/// A check that has its place in the order, with the `-DAG` and `-NOT` checks that come before it.
pub(super) struct Step {
    pub unordered: Vec<Rc<Check>>,
    /// `None` stands for the end of the input.
    pub ordered: Option<Check>,
}

/// A directive as it is written.
struct Directive<'a> {
    prefix: &'a str,
    kind: Kind,
    is_literal: bool,
    pattern: &'a str,
    written: &'a str,
}

/// The steps of a check file. The last is for the end of the input.
pub(super) fn parse(text: &str, options: &Options, variables: &mut Variables) -> Result<Vec<Step>, Fault> {
    let implicit_nots = implicit_nots(options, variables)?;
    let mut unused: Vec<&String> = options.check_prefixes.iter().collect();
    let mut steps = Vec::new();
    let mut unordered = implicit_nots.clone();
    for (text, line) in text.lines().zip(1..) {
        let locate = |fault: Fault| fault.at(format!("{}:{line}", options.check_file));
        let Some(directive) = find_directive(text, options).map_err(locate)? else { continue };
        unused.retain(|&prefix| prefix != directive.prefix);
        let check = directive.to_check(line, options, variables).map_err(locate)?;
        match check.kind {
            Kind::Next | Kind::Same | Kind::Empty if steps.is_empty() => {
                let problem = format!("there is no earlier `{}:` for this check to follow", directive.prefix);
                return Err(locate(Fault::Invalid(problem)));
            }
            Kind::Not | Kind::Dag => unordered.push(Rc::new(check)),
            _ => {
                let unordered = std::mem::replace(&mut unordered, implicit_nots.clone());
                steps.push(Step { unordered, ordered: Some(check) });
            }
        }
    }
    steps.push(Step { unordered, ordered: None });

    let uses_some = unused.len() < options.check_prefixes.len();
    let may_be_unused =
        options.allow_unused_prefixes && uses_some || options.has_default_prefix && !implicit_nots.is_empty();
    match unused.first() {
        Some(prefix) if !may_be_unused => {
            Err(Fault::Invalid(format!("'{}' has no `{prefix}:` line", options.check_file)))
        }
        _ => Ok(steps),
    }
}

fn implicit_nots(options: &Options, variables: &mut Variables) -> Result<Vec<Rc<Check>>, Fault> {
    let mut checks = Vec::new();
    for written in &options.implicit_nots {
        // FileCheck reports a malformed pattern here and goes on with a part of it, which nobody means.
        let pattern = Pattern::parse(written.trim_end_matches([' ', '\t']), None, false, options, variables)
            .map_err(|fault| fault.at("--implicit-check-not"))?;
        checks.push(Rc::new(Check { kind: Kind::Not, pattern, line: None, written: written.clone() }));
    }
    Ok(checks)
}

pub(super) fn is_word_character(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '-' || letter == '_'
}

/// The first directive on a line, unless a comment such as `COM:` comes before it.
fn find_directive<'a>(line: &'a str, options: &'a Options) -> Result<Option<Directive<'a>>, Fault> {
    for (start, _) in line.char_indices() {
        if line[..start].ends_with(is_word_character) {
            continue;
        }
        let written = &line[start..];
        let prefixes = options.check_prefixes.iter().chain(&options.comment_prefixes);
        let longest =
            prefixes.filter(|&prefix| written.starts_with(prefix)).max_by_key(|prefix| prefix.len());
        let Some(prefix) = longest else { continue };
        if options.comment_prefixes.contains(prefix) {
            if written[prefix.len()..].starts_with(':') {
                return Ok(None);
            }
        } else if let Some(directive) = Directive::parse(written, prefix)? {
            return Ok(Some(directive));
        }
    }
    Ok(None)
}

impl<'a> Directive<'a> {
    /// `None` if `prefix` only starts some other word, such as `CHECK-GENERIC:`.
    fn parse(written: &'a str, prefix: &'a str) -> Result<Option<Directive<'a>>, Fault> {
        let after_prefix = &written[prefix.len()..];
        let kind = match after_prefix.strip_prefix(['-', '_']) {
            Some(suffix) => parse_suffix(suffix)?,
            None => Some((Kind::Plain { count: 1 }, after_prefix)),
        };
        let Some((kind, rest)) = kind else { return Ok(None) };
        let Some((modifiers, pattern)) = rest.split_once(':') else { return Ok(None) };
        let is_literal = is_literal_modifier(modifiers);
        if !is_literal && !modifiers.is_empty() {
            return Ok(None);
        }
        if after_prefix.starts_with('_') {
            return Err(Fault::Invalid(format!("expected '-' after '{prefix}', found '_'")));
        }
        Ok(Some(Directive { prefix, kind, is_literal, pattern, written }))
    }

    fn to_check(&self, line: usize, options: &Options, variables: &mut Variables) -> Result<Check, Fault> {
        let text =
            if options.keeps_outer_space() { self.pattern } else { self.pattern.trim_matches([' ', '\t']) };
        let pattern = match self.kind {
            Kind::Empty if text.is_empty() => Pattern::empty_line()?,
            Kind::Empty => return Err(Fault::Invalid(format!("`{}-EMPTY:` takes no pattern", self.prefix))),
            _ if self.is_literal => Pattern::literal(text)?,
            kind => Pattern::parse(
                text,
                Some(line),
                options.match_full_lines && kind != Kind::Not,
                options,
                variables,
            )?,
        };
        if self.kind == Kind::Label && pattern.has_variable() {
            return Err(Fault::invalid("a label can neither define nor use a variable"));
        }
        Ok(Check { kind: self.kind, pattern, line: Some(line), written: self.written.trim_end().into() })
    }
}

/// The kind that `text`, which follows `CHECK-`, starts with, and the rest of it.
fn parse_suffix(text: &str) -> Result<Option<(Kind, &str)>, Fault> {
    if let Some(counted) = text.strip_prefix("COUNT-") {
        let rest = counted.trim_start_matches(|letter: char| letter.is_ascii_digit());
        return match counted[..counted.len() - rest.len()].parse::<i32>() {
            Ok(count @ 1..) if rest.starts_with([':', '{']) => {
                Ok(Some((Kind::Plain { count: count.unsigned_abs() }, rest)))
            }
            _ => Err(Fault::invalid("expected a positive number and ':' after `-COUNT-`")),
        };
    }
    for other in ["DAG", "NEXT", "SAME", "EMPTY"] {
        if text.starts_with(&format!("{other}-NOT:")) || text.starts_with(&format!("NOT-{other}:")) {
            return Err(Fault::Invalid(format!("`-NOT` can't be joined with `-{other}`")));
        }
    }
    Ok(SUFFIXES.iter().find_map(|&(name, kind)| Some((kind, text.strip_prefix(name)?))))
}

fn is_literal_modifier(text: &str) -> bool {
    let list = text.strip_prefix('{').and_then(|text| text.strip_suffix('}'));
    list.is_some_and(|list| list.split(',').all(|modifier| modifier.trim() == "LITERAL"))
}
