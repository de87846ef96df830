//! Constants that no builtin attribute can hold, and what is promised of values.

#![allow(missing_docs, reason = "a field means what the one of its name does in LLVM")]

use odessa::constraints::FlatSymbolRef;
use odessa::prelude::*;
use odessa::text::{Parser, Printer};
use odessa::{Int, MemorySpace};

use crate::llvm::{IntegerOverflowFlags, Llvm};

/// Any bits, which may differ at each use.
#[attr_def(dialect = Llvm, name = "undef")]
pub struct UndefAttr;

/// A value that spoils whatever is computed from it.
#[attr_def(dialect = Llvm, name = "poison")]
pub struct PoisonAttr;

/// All bits zero, of any type.
#[attr_def(dialect = Llvm, name = "zero")]
pub struct ZeroAttr;

/// The address of a function that does what `sym` does, and is in the same shared library.
#[attr_def(dialect = Llvm, name = "dso_local_equivalent", format = "$sym")]
pub struct DsoLocalEquivalentAttr {
    pub sym: Attr<FlatSymbolRef>,
}

/// Tells a block from the others of its function.
#[attr_def(dialect = Llvm, name = "blocktag", format = "`<` struct(params) `>`")]
pub struct BlockTagAttr {
    pub id: u32,
}

/// The address of a block.
#[attr_def(dialect = Llvm, name = "blockaddress", format = "`<` struct(params) `>`")]
pub struct BlockAddressAttr {
    pub function: Attr<FlatSymbolRef>,
    pub tag: Attr<BlockTagAttr>,
}

/// One of LLVM's address spaces, as the memory space of another dialect's type.
#[attr_def(dialect = Llvm, name = "address_space", traits = [MemorySpace], format = "`<` $address_space `>`")]
pub struct AddressSpaceAttr {
    pub address_space: u32,
}

/// Flags for overflow, as an attribute of their own.
#[attr_def(dialect = Llvm, name = "overflow", format = "`<` $value `>`")]
pub struct IntegerOverflowFlagsAttr {
    pub value: IntegerOverflowFlags,
}

/// Promises that so many bytes can be read through a pointer.
#[attr_def(dialect = Llvm, name = "dereferenceable", camel_case, format = "`<` struct(params) `>`")]
pub struct DereferenceableAttr {
    pub bytes: u64,
    #[field(default = false)]
    pub may_be_null: bool,
}

/// The integers from `lower` up to but without `upper`, which may wrap around: `<i8, 0, 10>`.
#[attr_def(
    dialect = Llvm,
    name = "constant_range",
    parse = Self::parse, print = Self::print, verify = Self::check
)]
pub struct ConstantRangeAttr {
    pub lower: Int,
    pub upper: Int,
}

impl ConstantRangeAttr {
    fn check(&self, _: &Context) -> Result {
        ensure!(self.lower.width() == self.upper.width(), "the bounds of a range must be equally wide");
        Ok(())
    }

    fn parse(p: &mut Parser<'_>) -> Result<Self> {
        p.expect("<")?;
        let ty = p.ty()?;
        let Some(width) = ty.int_width(p.context()) else { bail!("a range is of integers, not of {ty}") };
        // As in MLIR, a bound that is too wide wraps.
        let literal = Type::integer(p.context(), width.max(128));
        p.expect(",")?;
        let lower = p.int(literal)?.resize_signed(width);
        p.expect(",")?;
        let upper = p.int(literal)?.resize_signed(width);
        p.expect(">")?;
        Ok(ConstantRangeAttr { lower, upper })
    }

    fn print(&self, p: &mut Printer<'_>) {
        p.display(format_args!("<i{}, ", self.lower.width()));
        p.list([&self.lower, &self.upper], |p, bound| p.int(bound, true));
        p.write(">");
    }
}
