//! The comments of `--mlir-print-value-users`. An op without results is named in them by a number of its own.

use rustc_hash::FxHashSet;

use super::OpPrinter;
use crate::ir::{Block, Ir, Op, Value};

impl OpPrinter<'_> {
    /// Writes the comment at the end of the line of `op`.
    #[cold]
    pub(super) fn result_users(&mut self, op: Op) {
        let ir = self.ir;
        let results = op.results(ir);
        if results.is_empty() {
            if !op.operands(ir).is_empty() {
                self.write(" // id: ");
                self.user(op);
            }
            return;
        }
        match users(results, ir)[..] {
            [] => return self.write(" // unused"),
            [only] if only.results(ir).len() <= 1 => self.write(" // user: "),
            _ => self.write(" // users: "),
        }
        let (open, close) = if results.len() > 1 { ("(", ")") } else { ("", "") };
        self.list(results, |p, &result| {
            p.write(open);
            match &users(&[result], ir)[..] {
                [] => p.write("unused"),
                users => p.list(users, |p, &user| p.user(user)),
            }
            p.write(close);
        });
    }

    /// Writes a line for each argument of `block`.
    #[cold]
    pub(super) fn argument_users(&mut self, block: Block) {
        for &argument in block.arguments(self.ir) {
            self.pad();
            self.write("  // ");
            self.operand(argument);
            let users = users(&[argument], self.ir);
            self.write(if users.is_empty() { " is unused" } else { " is used by " });
            self.list(users, Self::user);
            self.write("\n");
        }
    }

    fn user(&mut self, op: Op) {
        match op.results(self.ir) {
            [] => self.spell(self.numbering.op(op)),
            results => self.operands(results),
        }
    }
}

/// The ops that use any of `values`, each once.
fn users(values: &[Value], ir: &Ir) -> Vec<Op> {
    let mut seen = FxHashSet::default();
    values.iter().flat_map(|value| value.uses(ir)).map(|each| each.op).filter(|&op| seen.insert(op)).collect()
}
