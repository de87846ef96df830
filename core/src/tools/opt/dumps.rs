//! `--mlir-print-ir-before`, `--mlir-print-ir-after` and their kin.

use crate::ir::{Ir, Op};
use crate::passes::{PassDef, PassEvent};
use crate::text::PrintOptions;

#[derive(Default)]
pub(super) struct DumpOptions {
    pub before: PassSelection,
    pub after: PassSelection,
    pub only_after_change: bool,
    pub only_after_failure: bool,
}

impl DumpOptions {
    pub fn asks_for_any(&self) -> bool {
        self.only_after_failure || [&self.before, &self.after].iter().any(|it| it.all || !it.names.is_empty())
    }
}

#[derive(Default)]
pub(super) struct PassSelection {
    pub all: bool,
    names: Vec<&'static str>,
}

impl PassSelection {
    /// Adds passes by their names, with commas between them.
    pub fn add(&mut self, names: &str) -> Result<(), String> {
        for name in names.split(',') {
            let pass = PassDef::named(name).map_err(|_| format!("there is no pass '{name}'"))?;
            self.names.push(pass.name);
        }
        Ok(())
    }

    fn contains(&self, pass: &PassDef) -> bool {
        self.all || self.names.contains(&pass.name)
    }
}

/// Makes the dumps of one run of a pipeline.
///
/// Each shows the root. To print every op that a pass ran on, with its aliases and names, would not be linear.
pub(super) struct Dumper<'a> {
    options: &'a DumpOptions,
    print: &'a PrintOptions,
    root: Op,
    /// All that can be seen of the IR before the running pass, if a change has to be noticed.
    fingerprint: Option<String>,
}

impl<'a> Dumper<'a> {
    pub fn new(options: &'a DumpOptions, print: &'a PrintOptions, root: Op) -> Dumper<'a> {
        Dumper { options, print, root, fingerprint: None }
    }

    /// The dump that is due at `event`, if any.
    pub fn dump(&mut self, event: &PassEvent<'_>, ir: &Ir) -> Option<String> {
        let title = self.title(event, ir)?;
        Some(format!(
            "// -----// IR Dump {title} //----- //\n{}\n\n",
            self.root.to_text(ir, self.print).trim_end()
        ))
    }

    fn title(&mut self, event: &PassEvent<'_>, ir: &Ir) -> Option<String> {
        let DumpOptions { before, after, only_after_change, only_after_failure } = self.options;
        match event {
            PassEvent::Before(pass) => {
                self.fingerprint = (*only_after_change && after.contains(pass)).then(|| self.fingerprint(ir));
                before.contains(pass).then(|| format!("Before {}", pass.name))
            }
            PassEvent::After(report) => {
                let is_unchanged =
                    self.fingerprint.take().is_some_and(|before| before == self.fingerprint(ir));
                let is_due = after.contains(report.pass) && !only_after_failure && !is_unchanged;
                is_due.then(|| format!("After {}", report.pass.name))
            }
            PassEvent::Failed(pass) => {
                let is_due = after.contains(pass) || *only_after_failure && after.names.is_empty();
                is_due.then(|| format!("After {} Failed", pass.name))
            }
        }
    }

    fn fingerprint(&self, ir: &Ir) -> String {
        self.root.to_text(ir, &PrintOptions { generic: true, debug_info: true, ..PrintOptions::default() })
    }
}
