//! Lists in which each entry is a constant or an operand.

use crate::ir::{Dim, Result, Value};
use crate::text::{OpParser, OpPrinter, UnresolvedOperand};

/// The directive `custom<DynamicIndexList>($operands, $statics)`, for lists such as `[%i, 4]`.
///
/// The dense array has every entry, and marks those that are operands. See [`Mixed`](crate::interfaces::Mixed).
#[derive(Debug)]
pub struct DynamicIndexList;

type Parsed = (Vec<UnresolvedOperand>, Vec<i64>);

impl DynamicIndexList {
    /// Reads the list in square brackets.
    pub fn parse(p: &mut OpParser<'_>) -> Result<Parsed> {
        DynamicIndexList::parse_between(p, "[", "]")
    }

    /// Writes the list in square brackets.
    pub fn print(p: &mut OpPrinter<'_>, values: &[Value], statics: Vec<i64>) {
        DynamicIndexList::print_between(p, "[", "]", values, &statics);
    }

    /// Reads the list between other brackets.
    pub fn parse_between(p: &mut OpParser<'_>, open: &str, close: &str) -> Result<Parsed> {
        let mut operands = Vec::new();
        let statics = p.delimited(open, close, |p| match p.optional_operand()? {
            Some(operand) => {
                operands.push(operand);
                Ok(Dim::DYNAMIC.to_stored())
            }
            None => p.optional_integer()?.ok_or_else(|| p.expected("a value or an integer")),
        })?;
        Ok((operands, statics))
    }

    /// Writes the list between other brackets.
    pub fn print_between(p: &mut OpPrinter<'_>, open: &str, close: &str, values: &[Value], statics: &[i64]) {
        let mut values = values.iter();
        p.write(open);
        p.list(statics, |p, &entry| match Dim::from(entry).fixed() {
            Some(constant) => p.integer(constant),
            None => match values.next() {
                Some(&value) => p.operand(value),
                None => p.fall_back_to_generic(),
            },
        });
        p.write(close);
        if values.next().is_some() {
            p.fall_back_to_generic();
        }
    }
}
