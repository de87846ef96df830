//! What follows `CHECK:`: text with `{{regex}}`, `[[NAME:regex]]`, `[[NAME]]` and `[[#number]]` in it.
//!
//! A pattern is parsed once. The values of its variables change, so it becomes a regex anew for each search.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::numeric::{Expression, Format, NumericBlock};
use super::variables::split_name;
use super::{Fault, Options, Variables};
use crate::tools::regex::{Capture, Fragment, Regex};

/// FileCheck refers back to a variable of the same line by `\1` to `\9`, and refuses one in a later group.
const MAX_BACK_REFERENCE: usize = 9;

pub(super) struct Pattern {
    parts: Vec<Part>,
}

enum Part {
    Text(String),
    Regex(Fragment),
    Definition { name: String, regex: Fragment },
    Use { name: String },
    Number { defines: Option<String>, format: Format, value: NumberValue },
}

enum NumberValue {
    Any(Fragment),
    EqualTo(Expression),
}

impl Pattern {
    pub fn literal(text: &str) -> Result<Pattern, Fault> {
        refuse_empty(text)?;
        Ok(Pattern { parts: vec![Part::Text(text.into())] })
    }

    /// Matches the newline before an empty line.
    pub fn empty_line() -> Result<Pattern, Fault> {
        Ok(Pattern { parts: vec![Part::Regex(Fragment::parse("\n$")?)] })
    }

    pub fn parse(
        text: &str,
        line: Option<usize>,
        is_full_line: bool,
        options: &Options,
        variables: &mut Variables,
    ) -> Result<Pattern, Fault> {
        refuse_empty(text)?;
        let mut reader =
            Reader { rest: text, line, variables, groups: 0, defined_in_group: FxHashMap::default() };
        let mut parts = Vec::new();
        while !reader.rest.is_empty() {
            parts.push(reader.part()?);
        }
        if is_full_line {
            let space = if options.strict_whitespace { "" } else { " *" };
            parts.insert(0, Part::Regex(Fragment::parse(&format!("^{space}"))?));
            parts.push(Part::Regex(Fragment::parse(&format!("{space}$"))?));
        }
        Ok(Pattern { parts })
    }

    /// Whether it defines a string, or depends on any value.
    pub fn has_variable(&self) -> bool {
        self.parts.iter().any(|part| {
            matches!(
                part,
                Part::Definition { .. }
                    | Part::Use { .. }
                    | Part::Number { value: NumberValue::EqualTo(_), .. }
            )
        })
    }

    /// The first match in `input`, which sets the variables that the pattern defines.
    pub fn find(
        &self,
        input: &[u8],
        options: &Options,
        variables: &mut Variables,
    ) -> Result<Option<Range<usize>>, Fault> {
        // To FileCheck an empty regex is invalid, and so matches nowhere.
        let is_empty_use =
            |part: &Part| matches!(part, Part::Use { name } if matches!(variables.string(name), Ok([])));
        if self.parts.iter().all(is_empty_use) {
            return Ok(None);
        }
        let mut regex = Regex::default();
        regex.ignore_case = options.ignore_case;
        let mut strings: FxHashMap<&str, Capture> = FxHashMap::default();
        let mut numbers: Vec<(&str, Format, Capture)> = Vec::new();
        for part in &self.parts {
            match part {
                Part::Text(text) => regex.push_text(text.as_bytes()),
                Part::Regex(fragment) => regex.push_fragment(fragment),
                Part::Definition { name, regex: fragment } => {
                    strings.insert(name, regex.capture(|regex| regex.push_fragment(fragment)));
                }
                Part::Use { name } => match strings.get(name.as_str()) {
                    Some(&capture) => regex.push_back_reference(capture),
                    None => regex.push_text(variables.string(name)?),
                },
                Part::Number { defines, format, value } => {
                    let capture = match value {
                        NumberValue::Any(fragment) => regex.capture(|regex| regex.push_fragment(fragment)),
                        NumberValue::EqualTo(expression) => {
                            let digits = format.spell(&expression.evaluate(variables)?)?;
                            regex.capture(|regex| regex.push_text(digits.as_bytes()))
                        }
                    };
                    numbers.extend(defines.as_deref().map(|name| (name, *format, capture)));
                }
            }
        }
        let Some(found) = regex.find(input) else { return Ok(None) };
        for (name, capture) in strings {
            variables.set_string(name, &input[found.captured(capture)]);
        }
        for (name, format, capture) in numbers {
            variables.set_number(name, format.read(&input[found.captured(capture)])?);
        }
        Ok(Some(found.range))
    }
}

fn refuse_empty(text: &str) -> Result<(), Fault> {
    if text.is_empty() { Err(Fault::invalid("this check has no pattern")) } else { Ok(()) }
}

struct Reader<'a, 'v> {
    rest: &'a str,
    line: Option<usize>,
    variables: &'v mut Variables,
    /// How many groups FileCheck's regex for this pattern would have so far.
    groups: usize,
    defined_in_group: FxHashMap<&'a str, usize>,
}

impl<'a> Reader<'a, '_> {
    fn part(&mut self) -> Result<Part, Fault> {
        if let Some(inside) = self.rest.strip_prefix("{{") {
            let (source, rest) =
                inside.split_once("}}").ok_or_else(|| Fault::invalid("a '{{' has no '}}'"))?;
            self.groups += usize::from(inside.contains('|'));
            self.rest = rest;
            return Ok(Part::Regex(self.regex(source)?));
        }
        if starts_variable(self.rest) {
            let (block, rest) = split_variable_block(&self.rest[2..])?;
            self.rest = rest;
            return self.variable(block);
        }
        let mut starts = self.rest.char_indices().skip(1).map(|(at, _)| at);
        let end = starts.find(|&at| self.rest[at..].starts_with("{{") || starts_variable(&self.rest[at..]));
        let (text, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest;
        Ok(Part::Text(text.into()))
    }

    fn regex(&mut self, source: &str) -> Result<Fragment, Fault> {
        let fragment = Fragment::parse(source)?;
        self.groups += fragment.groups;
        Ok(fragment)
    }

    /// `block` is what stands between `[[` and `]]`.
    fn variable(&mut self, block: &'a str) -> Result<Part, Fault> {
        if let Some(numeric) = block.strip_prefix('#') {
            let numeric = NumericBlock::parse(numeric, self.line, self.variables)?;
            return self.number(numeric);
        }
        if block.starts_with('@') {
            return self.number(NumericBlock::parse_line_offset(block, self.line)?);
        }
        let not_a_variable = || {
            Fault::Invalid(format!(
                "expected a variable in '[[{block}]]'; for plain brackets write '{{{{\\[\\[}}}}'"
            ))
        };
        let (name, rest) = split_name(block).ok_or_else(not_a_variable)?;
        if rest.is_empty() {
            if self.defined_in_group.get(name).is_some_and(|&group| group > MAX_BACK_REFERENCE) {
                return Err(Fault::invalid(
                    "only the first nine variables of a line can be used on that line",
                ));
            }
            return Ok(Part::Use { name: name.into() });
        }
        let source = rest.strip_prefix(':').ok_or_else(not_a_variable)?;
        self.variables.declare_string(name)?;
        self.groups += 1;
        self.defined_in_group.insert(name, self.groups);
        let regex = if source.is_empty() { Fragment::default() } else { self.regex(source)? };
        Ok(Part::Definition { name: name.into(), regex })
    }

    fn number(&mut self, NumericBlock { defines, format, expression }: NumericBlock) -> Result<Part, Fault> {
        self.groups += usize::from(defines.is_some());
        let value = match expression {
            Some(expression) => NumberValue::EqualTo(expression),
            None => NumberValue::Any(self.regex(&format.wildcard())?),
        };
        Ok(Part::Number { defines, format, value })
    }
}

/// Of three opening brackets the first is plain text, as in `%a[[[INDEX]]]`.
fn starts_variable(text: &str) -> bool {
    text.starts_with("[[") && !text.starts_with("[[[")
}

/// Splits what follows a `[[` at its `]]`, past the brackets of any regex.
fn split_variable_block(text: &str) -> Result<(&str, &str), Fault> {
    let mut open = 0;
    let mut letters = text.char_indices();
    while let Some((at, letter)) = letters.next() {
        match letter {
            '\\' => _ = letters.next(),
            '[' => open += 1,
            ']' if open > 0 => open -= 1,
            ']' if text[at..].starts_with("]]") => return Ok((&text[..at], &text[at + 2..])),
            ']' => break,
            _ => {}
        }
    }
    Err(Fault::invalid("a '[[' starts a variable, and needs its ']]'; for plain brackets write '{{\\[\\[}}'"))
}
