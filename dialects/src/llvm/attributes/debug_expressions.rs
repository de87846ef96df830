//! Debug information: how a debugger computes where a variable is.

use odessa::prelude::*;
use odessa::text::{ParamSyntax, Parser, Printer};

use super::{DwarfEncoding, DwarfOperation};
use crate::llvm::Llvm;

/// A program for DWARF's stack machine: `<[DW_OP_deref, DW_OP_plus_uconst(8)]>`.
#[attr_def(dialect = Llvm, name = "di_expression", format = "`<` (`[` $operations^ `]`)? `>`")]
pub struct DiExpressionAttr {
    /// Its steps.
    pub operations: Vec<Attr<DiExpressionElemAttr>>,
}

/// One step of a [`DiExpressionAttr`].
#[attr_def(dialect = Llvm, name = "di_expression_elem", parse = Self::parse, print = Self::print)]
pub struct DiExpressionElemAttr {
    /// What it does.
    pub opcode: DwarfOperation,
    /// Its constants.
    pub arguments: Vec<u64>,
}

impl DiExpressionElemAttr {
    /// Whether the argument at `index` is an encoding, which is written by its name.
    fn takes_encoding(opcode: DwarfOperation, index: usize) -> bool {
        index > 0 && opcode == DwarfOperation::CONVERT
    }

    fn parse(p: &mut Parser<'_>) -> Result<Self> {
        let opcode = DwarfOperation::parse(p)?;
        let mut arguments = Vec::new();
        if p.eat("(") {
            while arguments.is_empty() || p.eat(",") {
                let is_named = Self::takes_encoding(opcode, arguments.len()) && p.peek_keyword().is_some();
                arguments.push(if is_named {
                    DwarfEncoding::parse(p)?.number().into()
                } else {
                    p.integer()?
                });
            }
            p.expect(")")?;
        }
        Ok(DiExpressionElemAttr { opcode, arguments })
    }

    fn print(&self, p: &mut Printer<'_>) {
        self.opcode.print(p);
        if self.arguments.is_empty() {
            return;
        }
        p.write("(");
        p.list(self.arguments.iter().enumerate(), |p, (index, &argument)| {
            match u32::try_from(argument).ok().and_then(DwarfEncoding::from_number) {
                Some(encoding) if Self::takes_encoding(self.opcode, index) => encoding.print(p),
                _ => p.unsigned(argument),
            }
        });
        p.write(")");
    }
}
