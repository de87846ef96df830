//! `--mlir-pass-statistics`.

use std::fmt::Write;

use crate::passes::{Counted, PassReport};

/// What each pass has counted, in all parts of the input and all its runs together.
#[derive(Default)]
pub(super) struct Statistics {
    passes: Vec<(&'static str, Vec<Counted>)>,
}

impl Statistics {
    pub fn add(&mut self, report: &PassReport<'_>) {
        match self.passes.iter_mut().find(|(name, _)| *name == report.pass.name) {
            Some((_, sums)) => {
                sums.iter_mut().zip(report.statistics).for_each(|(sum, more)| sum.count += more.count)
            }
            None => self.passes.push((report.pass.name, report.statistics.to_vec())),
        }
    }

    pub fn table(&self) -> String {
        let mut table = String::new();
        for (pass, statistics) in &self.passes {
            _ = writeln!(table, "{pass}");
            for Counted { name, doc, count } in statistics {
                let summary =
                    doc.lines().next().map_or(String::new(), |first| format!(" - {}", first.trim()));
                _ = writeln!(table, "  (S) {count} {name}{summary}");
            }
        }
        table
    }
}
