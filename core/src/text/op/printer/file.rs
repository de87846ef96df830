//! An op as a whole text.

use std::{fmt, io};

use super::OpPrinter;
use super::numbering::Numbering;
use crate::ir::{Ir, Op};
use crate::text::{PrintOptions, Printer};
use crate::traits::IsolatedFromAbove;

impl Op {
    /// Its text, with the default options.
    pub fn display(self, ir: &Ir) -> impl fmt::Display {
        fmt::from_fn(move |f| f.write_str(&self.to_text(ir, &PrintOptions::default())))
    }

    /// Its text. See [`Op::write_text`].
    pub fn to_text(self, ir: &Ir, options: &PrintOptions) -> String {
        let mut bytes = Vec::new();
        // Writing to a `Vec` can't fail.
        let _ = self.write_text(ir, options, &mut bytes);
        String::from_utf8(bytes)
            .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
    }

    /// Writes its text to `sink`, in pieces.
    ///
    /// An op in no block is written as a file: with aliases, resources and a final newline. Invalid IR is
    /// written in generic form, which always works.
    pub fn write_text(
        self,
        ir: &Ir,
        options: &PrintOptions,
        sink: &mut (dyn io::Write + Send),
    ) -> io::Result<()> {
        let mut scope = self;
        while let Some(parent) =
            scope.parent(ir).filter(|_| !(options.local_scope && scope.has::<IsolatedFromAbove>(ir)))
        {
            scope = parent;
        }
        let generic = options.generic || !options.assume_verified && scope.verify(ir).is_err();
        let numbering = Numbering::new(scope, ir, generic);
        let mut p = OpPrinter::new(Printer::new(ir, options), ir, &numbering, generic, self);
        p.sink = Some(sink);
        let as_file = self.block(ir).is_none() && !options.local_scope;
        if as_file && p.begin_alias_collection() {
            p.operation(self);
            p.end_alias_collection();
        }
        p.operation(self);
        if as_file {
            p.write("\n");
            p.finish_file();
        }
        p.flush();
        p.failure.map_or(Ok(()), Err)
    }
}
