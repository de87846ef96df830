//! The branches that have a table of blocks.

use odessa::branching::ExtensibleBranch;
use odessa::constraints::DenseI32Array;
use odessa::interfaces::Branch;
use odessa::prelude::*;
use odessa::{DenseElementsAttr, Int, Scalar};

use super::branches::check_weights;
use crate::llvm::syntax::{parse_edge, print_edge};
use crate::llvm::{IntegerElements, Llvm, PointerType};

/// Goes to the block whose case equals an integer, or else to the default.
///
/// ```mlir
///   llvm.switch %x : i32, ^next(%a : f32) [
///     7: ^next(%b : f32)
///   ]
/// ^next(%chosen: f32):
/// ```
#[op(
    dialect = Llvm,
    name = "switch",
    traits = [Pure, Terminator, Branch, ExtensibleBranch],
    parse = Self::parse,
    print = Self::print,
    verify = Self::check
)]
pub struct SwitchOp {
    value: Operand<SignlessInteger>,
    default_destination: Successor,
    default_operands: Vec<Operand>,
    case_destinations: Vec<Successor>,
    #[field(segments = "case_operand_segments")]
    case_operands: Vec<Vec<Operand>>,
    case_values: Option<Attr<IntegerElements>>,
    /// How likely each block is, the default first.
    branch_weights: Option<Attr<DenseI32Array>>,
}

impl SwitchOp {
    /// The value of each case.
    pub fn cases(self, ir: &Ir) -> impl Iterator<Item = Int> {
        let dense = self.case_values(ir).and_then(|values| values.get::<DenseElementsAttr>(ir));
        let scalars = dense.into_iter().flat_map(|dense| dense.scalars(ir));
        scalars.filter_map(|scalar| if let Scalar::Int(value) = scalar { Some(value) } else { None })
    }

    fn check(self, ir: &Ir) -> Result {
        check_weights(*self, self.branch_weights(ir), ir)?;
        let ty = self.value(ir).ty(ir);
        let blocks = self.case_destinations(ir).len();
        let values = self.case_values(ir).and_then(|values| values.ty(ir));
        let count = values.and_then(|values| values.element_count(ir)).unwrap_or(0);
        ensure!(count == blocks as u64, "has {count} case values, but {blocks} blocks for them");
        let element = values.map_or(ty, |values| values.element_type_or_self(ir));
        ensure!(element == ty, "decides by {ty}, but has cases of type {element}");
        check_lists(blocks, self.case_operands(ir).len())
    }

    fn parse(p: &mut OpParser<'_>) -> Result<SwitchOpBuilder<'static>> {
        let cx = p.context();
        let value = p.operand()?;
        p.expect(":")?;
        let ty = p.ty()?;
        let Some(width) = ty.int_width(cx) else { bail!("decides by an integer, but got {ty}") };
        p.expect(",")?;
        let (default, default_operands) = parse_edge(p)?;
        // As in MLIR, a case that is too wide wraps.
        let literal = Type::integer(cx, width.max(64));
        let mut cases = Vec::new();
        let edges = p.delimited("[", "]", |p| {
            cases.push(p.int(literal)?.resize_signed(width));
            p.expect(":")?;
            parse_edge(p)
        })?;
        p.op_attrs()?;
        let cases = match cases.len() {
            0 => None,
            count => Some(Attribute::dense(cx, Type::vector(cx, [count as i64], ty)?, cases)?),
        };
        let (blocks, operands): (Vec<_>, Vec<_>) = edges.into_iter().unzip();
        Ok(SwitchOp::build(p.resolve(value, ty)?, default, default_operands, blocks, operands)
            .case_values_attr(cases))
    }

    fn print(self, p: &mut OpPrinter<'_>) {
        let ir = p.ir();
        p.write(" ");
        p.typed_operands(&[self.value(ir)]);
        p.write(", ");
        print_edge(p, self.default_destination(ir), self.default_operands(ir));
        p.write(" [");
        p.newline();
        let blocks = self.case_destinations(ir);
        for (index, (case, operands)) in self.cases(ir).zip(self.case_operands(ir)).enumerate() {
            p.write("  ");
            p.int(&case, true);
            p.write(": ");
            print_edge(p, blocks[index], operands);
            p.write(if index + 1 < blocks.len() { "," } else { "" });
            p.newline();
        }
        p.write("]");
        p.op_attrs(&["case_values"]);
    }
}

impl Branch for SwitchOp {
    fn successor_operands<'a>(&self, ir: &'a Ir, index: usize) -> &'a [Value] {
        match index.checked_sub(1) {
            None => self.default_operands(ir),
            Some(case) => self.case_operands(ir).nth(case).unwrap_or_default(),
        }
    }

    fn all_successor_operands<'a>(&self, ir: &'a Ir) -> Vec<&'a [Value]> {
        std::iter::once(self.default_operands(ir)).chain(self.case_operands(ir)).collect()
    }

    fn taken_successor(&self, ir: &Ir, constants: &[Option<Attribute>]) -> Option<usize> {
        let value = self.adaptor_with(ir, constants)?.value()?.uniform_int(ir)?;
        Some(self.cases(ir).position(|case| case == value).map_or(0, |case| case + 1))
    }
}

impl ExtensibleBranch for SwitchOp {
    fn set_successor_operands(&self, ir: &mut Ir, lists: Vec<Vec<Value>>) -> Result {
        self.set_default_operands(ir, lists[0].clone())?;
        self.set_case_operands(ir, lists[1..].to_vec())
    }
}

/// Goes to the block at an address, which is one of those that it lists.
///
/// ```mlir
///   llvm.indirectbr %address : !llvm.ptr, [^next(%x : i32)]
/// ^next(%y: i32):
/// ```
#[op(
    dialect = Llvm,
    name = "indirectbr",
    traits = [Pure, Terminator, Branch, ExtensibleBranch],
    parse = Self::parse,
    print = Self::print,
    verify = Self::check
)]
pub struct IndirectBrOp {
    /// What an `llvm.blockaddress` gave.
    addr: Operand<PointerType>,
    destinations: Vec<Successor>,
    #[field(segments = "indbr_operand_segments")]
    succ_operands: Vec<Vec<Operand>>,
}

impl IndirectBrOp {
    fn check(self, ir: &Ir) -> Result {
        check_lists(self.destinations(ir).len(), self.succ_operands(ir).len())
    }

    fn parse(p: &mut OpParser<'_>) -> Result<IndirectBrOpBuilder<'static>> {
        let addr = p.operand()?;
        p.expect(":")?;
        let ty = p.stripped_type(<PointerType as odessa::TypeKind>::def())?;
        p.expect(",")?;
        let (blocks, operands): (Vec<_>, Vec<_>) = p.delimited("[", "]", parse_edge)?.into_iter().unzip();
        p.op_attrs()?;
        Ok(IndirectBrOp::build(p.resolve(addr, ty)?, blocks, operands))
    }

    fn print(self, p: &mut OpPrinter<'_>) {
        let ir = p.ir();
        p.write(" ");
        p.operand(self.addr(ir));
        p.write(" : ");
        p.stripped_type(self.addr(ir).ty(ir));
        p.write(", [");
        for (index, (&block, operands)) in
            self.destinations(ir).iter().zip(self.succ_operands(ir)).enumerate()
        {
            p.write(if index > 0 { "," } else { "" });
            p.newline();
            print_edge(p, block, operands);
        }
        if !self.destinations(ir).is_empty() {
            p.newline();
        }
        p.write("]");
        p.op_attrs(&[]);
    }
}

impl Branch for IndirectBrOp {
    fn successor_operands<'a>(&self, ir: &'a Ir, index: usize) -> &'a [Value] {
        self.succ_operands(ir).nth(index).unwrap_or_default()
    }

    fn all_successor_operands<'a>(&self, ir: &'a Ir) -> Vec<&'a [Value]> {
        self.succ_operands(ir).collect()
    }
}

impl ExtensibleBranch for IndirectBrOp {
    fn set_successor_operands(&self, ir: &mut Ir, lists: Vec<Vec<Value>>) -> Result {
        self.set_succ_operands(ir, lists)
    }
}

fn check_lists(blocks: usize, lists: usize) -> Result {
    ensure!(lists == blocks, "has {blocks} blocks in its table, but {lists} lists of operands for them");
    Ok(())
}
