//! Writes the llvm dialect as LLVM 22's text.
//!
//! `module` writes the file, from `globals` and `functions`, whose instructions are in `body`. They share one
//! [`Exporter`], which gathers what LLVM lists at a file's ends: named `types`, groups of `attributes`, and `metadata`.

mod attributes;
mod body;
mod constants;
mod functions;
mod globals;
mod metadata;
mod module;
mod target;
mod text;
mod types;

use odessa::prelude::*;
use odessa::translations::{Translated, Translation};
use odessa::{Analyses, translation};

use super::backend::Fields;

/// Writes LLVM's text, for `clang` or `llc` from version 22 on.
#[translation(name = "emit-llvm", gives_way)]
#[derive(Debug)]
#[non_exhaustive]
pub struct EmitLlvm {
    /// Writes the locations as line tables, for a debugger.
    pub line_tables: bool,
}

impl EmitLlvm {
    /// LLVM's text for `root`, a module of the llvm dialect. It is verified first.
    ///
    /// ```
    /// use odessa::prelude::*;
    /// use odessa_dialects::llvm::EmitLlvm;
    ///
    /// let mut ir = Ir::new(&Context::new());
    /// let module = ir.parse("llvm.func @same(%x: i32) -> i32 { llvm.return %x : i32 }")?;
    /// let text = EmitLlvm::default().export(*module, &ir)?;
    /// assert!(text.contains("define i32 @same(i32 %v0)"));
    /// # Ok::<(), Diagnostic>(())
    /// ```
    pub fn export(&self, root: Op, ir: &Ir) -> Result<String> {
        root.verify(ir)?;
        Exporter::new(root, ir, self.line_tables).module()
    }
}

impl Translation for EmitLlvm {
    fn translate(&self, root: Op, ir: &Ir) -> Result<Translated> {
        Exporter::new(root, ir, self.line_tables).module().map(Translated::from)
    }
}

struct Exporter<'ir> {
    root: Op,
    ir: &'ir Ir,
    symbols: Analyses,
    types: types::Types,
    groups: attributes::Groups,
    metadata: metadata::Metadata,
    lines: metadata::LineTables,
    tagged_blocks: constants::TaggedBlocks,
    templates: body::Templates,
}

impl<'ir> Exporter<'ir> {
    fn new(root: Op, ir: &'ir Ir, line_tables: bool) -> Self {
        Exporter {
            root,
            ir,
            symbols: Analyses::default(),
            types: Default::default(),
            groups: Default::default(),
            metadata: Default::default(),
            lines: metadata::LineTables::new(line_tables),
            tagged_blocks: Default::default(),
            templates: Default::default(),
        }
    }

    fn fields(&self, op: Op) -> Fields<'ir> {
        Fields { op, ir: self.ir }
    }
}
