//! The conditions after `REQUIRES:`, `UNSUPPORTED:`, `XFAIL:` and `%if`: features, joined by `!`, `&&`, `||` and parentheses.

use super::fault::Fault;
use crate::tools::regex::{Fragment, Regex};

/// Parsing recurses once for each `(` and `!`.
const MAX_NESTING: usize = 64;

/// The features that are there. The names of systems are those of LLVM's lit configuration.
fn available() -> [String; 2] {
    let system = if cfg!(target_os = "macos") { "darwin" } else { std::env::consts::OS };
    ["true".into(), format!("system-{system}")]
}

pub(super) fn holds(condition: &str) -> Result<bool, Fault> {
    let mut reader = Reader { rest: condition };
    let holds = reader.disjunction(0)?;
    if reader.rest.trim().is_empty() { Ok(holds) } else { Err(reader.expected("'&&' or '||'")) }
}

/// Replaces each `%if CONDITION %{ text %}`, and any `%else %{ text %}` after it, by the text that applies.
pub(super) fn expand_conditionals(command: &str) -> Result<String, Fault> {
    let mut command = command.to_owned();
    // The last one has no other inside it.
    while let Some(start) = command.rfind("%if ") {
        let malformed = || Fault::invalid("expected `%if CONDITION %{ … %}`, and perhaps `%else %{ … %}`");
        let (condition, rest) = command[start + "%if ".len()..].split_once("%{").ok_or_else(malformed)?;
        let (then, rest) = rest.split_once("%}").ok_or_else(malformed)?;
        let (otherwise, rest) = match rest.trim_start().strip_prefix("%else") {
            Some(branch) => branch
                .trim_start()
                .strip_prefix("%{")
                .and_then(|text| text.split_once("%}"))
                .ok_or_else(malformed)?,
            None => ("", rest),
        };
        command = [&command[..start], if holds(condition)? { then } else { otherwise }, rest].concat();
    }
    Ok(command)
}

struct Reader<'a> {
    rest: &'a str,
}

impl Reader<'_> {
    fn eat(&mut self, token: &str) -> bool {
        let Some(rest) = self.rest.trim_start().strip_prefix(token) else { return false };
        self.rest = rest;
        true
    }

    fn expected(&self, what: &str) -> Fault {
        Fault::Invalid(format!("expected {what} in a condition, found '{}'", self.rest.trim()))
    }

    fn disjunction(&mut self, depth: usize) -> Result<bool, Fault> {
        let mut any = self.conjunction(depth)?;
        while self.eat("||") {
            any |= self.conjunction(depth)?;
        }
        Ok(any)
    }

    fn conjunction(&mut self, depth: usize) -> Result<bool, Fault> {
        let mut all = self.operand(depth)?;
        while self.eat("&&") {
            all &= self.operand(depth)?;
        }
        Ok(all)
    }

    fn operand(&mut self, depth: usize) -> Result<bool, Fault> {
        if depth > MAX_NESTING {
            return Err(Fault::unimplemented("so deep a condition"));
        }
        if self.eat("!") {
            return Ok(!self.operand(depth + 1)?);
        }
        if !self.eat("(") {
            return self.feature();
        }
        let holds = self.disjunction(depth + 1)?;
        if self.eat(")") { Ok(holds) } else { Err(self.expected("')'")) }
    }

    /// Reads a name, in which a `{{regex}}` may stand, and tells whether it is that of an available feature.
    fn feature(&mut self) -> Result<bool, Fault> {
        self.rest = self.rest.trim_start();
        let length = self.rest.len();
        let mut name = Regex::default();
        loop {
            let after_word =
                self.rest.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "-+=._".contains(c));
            name.push_text(&self.rest.as_bytes()[..self.rest.len() - after_word.len()]);
            self.rest = after_word;
            let Some((source, rest)) = self.rest.strip_prefix("{{").and_then(|rest| rest.split_once("}}"))
            else {
                break;
            };
            name.push_fragment(&Fragment::parse(source)?);
            self.rest = rest;
        }
        if self.rest.len() == length {
            return Err(self.expected("a feature"));
        }
        let is_named = |feature: &String| {
            name.find(feature.as_bytes()).is_some_and(|it| it.range.len() == feature.len())
        };
        Ok(available().iter().any(is_named))
    }
}
