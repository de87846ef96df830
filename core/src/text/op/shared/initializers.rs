//! Lists that name a region's arguments and give each its first value.

use crate::ir::{Result, Type, Value};
use crate::text::{OpParser, OpPrinter, RegionArgument, UnresolvedOperand};

impl OpParser<'_> {
    /// Reads `(%argument = %value, …)`. Give the arguments their types with [`OpParser::initialize`].
    pub fn initializers(&mut self) -> Result<Vec<(RegionArgument, UnresolvedOperand)>> {
        self.delimited("(", ")", |p| {
            let argument = p.argument(Type::NONE)?;
            p.expect("=")?;
            Ok((argument, p.operand()?))
        })
    }

    /// The arguments and the values of `initializers`, which have the `types`.
    pub fn initialize(
        &mut self,
        initializers: Vec<(RegionArgument, UnresolvedOperand)>,
        types: &[Type],
    ) -> Result<(Vec<RegionArgument>, Vec<Value>)> {
        let (mut arguments, operands): (Vec<_>, Vec<_>) = initializers.into_iter().unzip();
        arguments.iter_mut().zip(types).for_each(|(argument, &ty)| argument.ty = ty);
        Ok((arguments, self.resolve_all(&operands, types)?))
    }
}

impl OpPrinter<'_> {
    /// Writes `prefix(%argument = %value, …)`, or nothing for no values.
    pub fn initializers(&mut self, prefix: &str, arguments: &[Value], values: &[Value]) {
        if values.is_empty() {
            return;
        }
        self.write(prefix);
        self.write("(");
        self.list(arguments.iter().zip(values), |p, (&argument, &value)| {
            p.operand(argument);
            p.write(" = ");
            p.operand(value);
        });
        self.write(")");
    }
}
