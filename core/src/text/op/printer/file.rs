//! An op as a whole text.

use std::{fmt, io};

use super::OpPrinter;
use super::numbering::Numbering;
use crate::ir::{Ir, Nested, Op, SideSet, Value};
use crate::support::threads;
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
        let as_file = self.block(ir).is_none() && !options.local_scope;
        let seeks_users = as_file && !options.debug_info && ir.holds_alias();
        let (number, seek) =
            (|| Numbering::new(scope, ir, generic), || seeks_users.then(|| alias_users(self, ir)));
        let (numbering, users) =
            if seeks_users && ir.is_large(self) { threads::join(number, seek) } else { (number(), seek()) };
        let mut p = OpPrinter::new(Printer::new(ir, options), ir, &numbering, generic, self);
        p.sink = Some(sink);
        if as_file && p.begin_alias_collection() {
            p.alias_users = users;
            p.operation(self);
            p.alias_users = None;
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

/// The ops in `root` that have a type or an attribute that holds an alias, and all ops around those.
fn alias_users(root: Op, ir: &Ir) -> SideSet<Op> {
    let mut users = SideSet::default();
    for op in root.walk(ir).filter(|&op| uses_alias(op, ir)) {
        std::iter::once(op).chain(op.ancestors(ir)).take_while(|&op| users.insert(op)).for_each(drop);
    }
    users
}

#[inline]
fn uses_alias(op: Op, ir: &Ir) -> bool {
    let in_types = |values: &[Value]| values.iter().any(|value| Nested::Type(value.ty(ir)).holds_alias(ir));
    let in_attr = |attr| Nested::Attribute(attr).holds_alias(ir);
    let mut inherent = op.inherent_slots(ir).iter().enumerate();
    in_types(op.operands(ir))
        || in_types(op.results(ir))
        || inherent
            .any(|(field, slot)| slot.or_else(|| ir.default_of(op.info(ir)?, field)).is_some_and(in_attr))
        || op.discardable_attrs(ir).iter().any(|attr| in_attr(attr.value))
        || op.blocks(ir).any(|block| in_types(block.arguments(ir)))
}
