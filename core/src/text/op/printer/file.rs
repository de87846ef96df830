//! An op as a whole text.

use std::{fmt, io};

use super::{OpPrinter, namer};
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
    ///
    /// An op inside another is verified and numbered from the nearest op that is isolated from above, so it costs as
    /// much as its function and not as its module.
    pub fn write_text(
        self,
        ir: &Ir,
        options: &PrintOptions,
        sink: &mut (dyn io::Write + Send),
    ) -> io::Result<()> {
        let (scope, is_valid) = self.naming_scope(ir, options);
        let generic = options.generic || !is_valid;
        let as_file = self.block(ir).is_none() && !options.local_scope;
        let number = || namer::number(scope, ir, generic, options);
        // With locations, every op may have an alias.
        let (numbering, users) = if !as_file || options.debug_info || !ir.holds_alias() {
            (number(), None)
        } else if ir.is_large(self) {
            threads::join(number, || Some(alias_users(self, ir)))
        } else {
            (number(), Some(alias_users(self, ir)))
        };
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

    /// The op from which the values in this one's text are numbered, and whether it is known to be valid.
    ///
    /// It is the nearest that defines all those values. To look further out would make printing each op of a module
    /// quadratic.
    fn naming_scope(self, ir: &Ir, options: &PrintOptions) -> (Op, bool) {
        let is_valid = |op: Op| options.assume_verified || op.verify(ir).is_ok();
        let names_outer_things =
            !self.operands(ir).is_empty() || !self.results(ir).is_empty() || !self.successors(ir).is_empty();
        let own = (options.local_scope || !names_outer_things).then_some(self);
        let root = self.ancestors(ir).last().unwrap_or(self);
        let isolated = own.into_iter().chain(self.ancestors(ir)).find(|op| op.has::<IsolatedFromAbove>(ir));
        match isolated.filter(|&isolated| isolated != root) {
            Some(isolated) if is_valid(isolated) => (isolated, true),
            Some(isolated) if options.local_scope => (isolated, false),
            // It may be invalid just because it uses values from outside, which should have names too.
            Some(_) => (root, false),
            // Generic form takes any IR, so there is no need to know.
            None => (root, !options.generic && is_valid(root)),
        }
    }
}

/// The ops in `root` that have a type or an attribute that holds an alias, and all ops around those.
fn alias_users(root: Op, ir: &Ir) -> SideSet<Op> {
    let mut users = SideSet::default();
    for op in root.walk(ir).filter(|&op| holds_any(op, ir, |value| value.holds_alias(ir))) {
        for user in std::iter::once(op).chain(op.ancestors(ir)) {
            if !users.insert(user) {
                break;
            }
        }
    }
    users
}

impl OpPrinter<'_> {
    /// Whether the dry run may find a new alias in `op`. Not to print the others saves 8 % on SQLite.
    #[inline]
    pub(super) fn may_add_alias(&self, op: Op, users: &SideSet<Op>) -> bool {
        let ir = self.ir;
        let is_new = |value: Nested| value.holds_alias(ir) && !self.has_collected(value);
        users.contains(op) && (!op.regions(ir).is_empty() || holds_any(op, ir, is_new))
    }
}

/// Whether `test` holds for a type or an attribute that `op` itself has.
#[inline]
fn holds_any(op: Op, ir: &Ir, test: impl Fn(Nested) -> bool) -> bool {
    let in_types = |values: &[Value]| values.iter().any(|value| test(Nested::Type(value.ty(ir))));
    let in_attr = |attr| test(Nested::Attribute(attr));
    let mut inherent = op.inherent_slots(ir).iter().enumerate();
    in_types(op.operands(ir))
        || in_types(op.results(ir))
        || inherent
            .any(|(field, slot)| slot.or_else(|| ir.default_of(op.info(ir)?, field)).is_some_and(in_attr))
        || op.discardable_attrs(ir).iter().any(|attr| in_attr(attr.value))
        || op.blocks(ir).any(|block| in_types(block.arguments(ir)))
}
