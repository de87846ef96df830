//! Writes the llvm dialect as LLVM 22's text.
//!
//! `module` writes the file, from `globals` and `functions`, whose instructions are in `body`. They share one
//! [`Exporter`], which gathers what LLVM lists at a file's ends: named `types`, groups of `attributes`, and `metadata`.

mod attributes;
mod body;
mod constants;
mod fields;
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

/// Writes LLVM's text, for `clang` or `llc` from version 22 on.
#[translation(name = "emit-llvm", gives_way)]
#[derive(Debug)]
#[non_exhaustive]
pub struct EmitLlvm {
    /// Writes the locations as line tables, for a debugger.
    pub line_tables: bool,
}

impl EmitLlvm {
    /// The same, with [`line_tables`](Self::line_tables) set.
    #[must_use]
    pub fn with_line_tables(self) -> EmitLlvm {
        EmitLlvm { line_tables: true }
    }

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
        }
    }

    fn fields(&self, op: Op) -> fields::Fields<'ir> {
        fields::Fields { op, ir: self.ir }
    }
}

/// The name of `op` after its `llvm.`, if this dialect declares it.
fn mnemonic(op: Op, ir: &Ir) -> Result<&str> {
    let name = op.name(ir);
    let is_ours = op.dialect(ir).is_some_and(|dialect| std::ptr::eq(dialect, super::Llvm::def()));
    match name.strip_prefix("llvm.") {
        Some(mnemonic) if is_ours && op.def(ir).is_some() => Ok(mnemonic),
        Some(_) => bail!(
            "can't be exported, since it is kept unchecked; for an intrinsic, use 'llvm.call_intrinsic'"
        ),
        None => bail!("is not of the llvm dialect; run '--convert-to-llvm' first"),
    }
}

/// Runs one level of a recursion over types, constants or metadata, on a fresh stack if this one runs low.
fn deeper<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(256 << 10, 4 << 20, work)
}
