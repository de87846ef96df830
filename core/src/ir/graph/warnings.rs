//! What passes and patterns have to say without failing.

use super::{Ir, Op};
use crate::ir::{Diagnostic, Message, Severity};

impl Ir {
    /// Keeps a warning or a remark until [`Ir::take_warnings`]. The opt tool shows those of passes and patterns.
    pub fn warn(&mut self, diagnostic: Diagnostic) {
        self.warnings.push(diagnostic.in_context(self));
    }

    /// All that [`Ir::warn`] has kept, in order.
    pub fn take_warnings(&mut self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.warnings)
    }
}

impl Op {
    /// [Warns](Ir::warn) at this op, with a message that starts with its name.
    pub fn warn(self, ir: &mut Ir, message: impl Into<Message>) {
        ir.warn(self.blame(ir, Diagnostic::new(Severity::Warning, message)));
    }
}
