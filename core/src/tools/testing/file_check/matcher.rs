//! Places the checks in the input.
//!
//! Each search sees only its own part of the input, whose ends therefore count as ends of lines.

use std::ops::Range;
use std::rc::Rc;

use super::directives::{Check, Kind, Step};
use super::{Options, Variables};

/// A check that failed.
pub(super) struct Mismatch<'c> {
    pub check: &'c Check,
    pub problem: String,
    /// The place in the input to show.
    pub position: usize,
}

type Result<'c, T = ()> = std::result::Result<T, Mismatch<'c>>;

pub(super) struct Matcher<'a> {
    pub input: &'a [u8],
    pub options: &'a Options,
    pub variables: Variables,
}

impl Matcher<'_> {
    /// Each label is matched first, and the steps up to it stay between the label before and the end of its match.
    pub fn match_all<'c>(&mut self, steps: &'c [Step]) -> Result<'c> {
        let mut start = 0;
        for (index, block) in steps.split_inclusive(|step| label(step).is_some()).enumerate() {
            let end = match block.last().and_then(label) {
                Some(label) => self.require(label, start..self.input.len())?.end,
                None => self.input.len(),
            };
            if index > 0 && self.options.enable_var_scope {
                self.variables.forget_locals();
            }
            let mut position = start;
            for step in block {
                position = self.match_step(step, position..end)?;
            }
            start = end;
        }
        Ok(())
    }

    /// Gives the end of the step's match. A `-NOT` is looked for between the matches on both sides of it.
    fn match_step<'c>(
        &mut self,
        step: &'c Step,
        Range { mut start, end }: Range<usize>,
    ) -> Result<'c, usize> {
        let mut forbidden: &[Rc<Check>] = &[];
        for group in step.unordered.chunk_by(|a, b| a.kind == b.kind) {
            if group[0].kind == Kind::Not {
                forbidden = group;
                continue;
            }
            let span = self.match_in_any_order(group, start..end)?;
            self.forbid(std::mem::take(&mut forbidden), start..span.start)?;
            start = span.end;
        }
        let span = match &step.ordered {
            Some(check) => self.match_in_order(check, start..end)?,
            None => end..end,
        };
        self.forbid(forbidden, start..span.start)?;
        Ok(span.end)
    }

    fn match_in_order<'c>(&mut self, check: &'c Check, range: Range<usize>) -> Result<'c, Range<usize>> {
        let mut span = self.require(check, range.clone())?;
        if check.kind == Kind::Empty {
            // The newline that it has matched ends the line before.
            span.start += 1;
        }
        let lines_skipped = memchr::memchr_iter(b'\n', &self.input[range.start..span.start]).count();
        let fail = |problem: &str| Err(Mismatch { check, problem: problem.into(), position: range.start });
        match check.kind {
            Kind::Next if lines_skipped != 1 => return fail("this matches, but not on the next line"),
            Kind::Empty if lines_skipped != 1 => return fail("the next line is not empty"),
            Kind::Same if lines_skipped != 0 => return fail("this matches, but not on the same line"),
            Kind::Plain { count } => {
                for _ in 1..count {
                    span.end = self.require(check, span.end..range.end)?.end;
                }
            }
            _ => {}
        }
        Ok(span)
    }

    /// Gives each check its first match that overlaps no earlier one's, and returns what they all span.
    fn match_in_any_order<'c>(
        &mut self,
        checks: &'c [Rc<Check>],
        range: Range<usize>,
    ) -> Result<'c, Range<usize>> {
        // In the order of the input.
        let mut taken: Vec<Range<usize>> = Vec::new();
        for check in checks {
            let mut found = self.require(check, range.clone())?;
            // Those of `taken` that end before `found` starts.
            let mut passed = 0;
            while !self.options.allow_dag_overlap
                && let Some(other) = taken.get(passed)
                && (other.end <= found.start || other.start < found.end)
            {
                if found.start < other.end {
                    found = self.require(check, other.end..range.end)?;
                }
                passed += 1;
            }
            taken.insert(passed, found);
        }
        let start = taken.iter().map(|span| span.start).min().unwrap_or(range.start);
        let end = taken.iter().map(|span| span.end).max().unwrap_or(range.start);
        Ok(start..end)
    }

    fn forbid<'c>(&mut self, checks: &'c [Rc<Check>], range: Range<usize>) -> Result<'c> {
        for check in checks {
            if let Some(found) = self.find(check, range.clone())? {
                return Err(Mismatch {
                    check,
                    problem: "this matches, and must not".into(),
                    position: found.start,
                });
            }
        }
        Ok(())
    }

    fn require<'c>(&mut self, check: &'c Check, range: Range<usize>) -> Result<'c, Range<usize>> {
        let position = range.start;
        self.find(check, range)?.ok_or_else(|| Mismatch { check, problem: "no match".into(), position })
    }

    fn find<'c>(&mut self, check: &'c Check, range: Range<usize>) -> Result<'c, Option<Range<usize>>> {
        let position = range.start;
        match check.pattern.find(&self.input[range], self.options, &mut self.variables) {
            Ok(found) => Ok(found.map(|found| position + found.start..position + found.end)),
            Err(fault) => Err(Mismatch { check, problem: fault.to_string(), position }),
        }
    }
}

fn label(step: &Step) -> Option<&Check> {
    step.ordered.as_ref().filter(|check| check.kind == Kind::Label)
}
