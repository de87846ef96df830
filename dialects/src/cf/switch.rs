//! The branch with many targets.

use odessa::branching::ExtensibleBranch;
use odessa::interfaces::Branch;
use odessa::prelude::*;
use odessa::{DenseElementsAttr, Int, Scalar};

use super::Cf;

odessa::attr_constraint! {
    /// Dense elements that are integers.
    pub IntegerElements = "dense integer elements", |cx, attr| {
        attr.get::<DenseElementsAttr>(cx).is_some_and(|dense| dense.ty.element_type_or_self(cx).int_width(cx).is_some())
    };
}

/// Goes to the block whose case equals an integer, or else to the default.
///
/// ```mlir
///   cf.switch %flag : i32, [
///     default: ^next(%a : f32),
///     7: ^next(%b : f32)
///   ]
/// ^next(%chosen: f32):
/// ```
#[op(dialect = Cf, name = "switch", traits = [Pure, Terminator, Branch, ExtensibleBranch], parse = Self::parse, print = Self::print, verify = Self::check)]
pub struct SwitchOp {
    /// What decides.
    flag: Operand<AnyInteger>,
    /// The block for any other value.
    #[field(name = "defaultDestination")]
    default_dest: Successor,
    /// Its arguments.
    #[field(name = "defaultOperands")]
    default_operands: Vec<Operand>,
    /// The block of each case.
    #[field(name = "caseDestinations")]
    case_dests: Vec<Successor>,
    /// Their arguments.
    #[field(name = "caseOperands", segments = "case_operand_segments")]
    case_operands: Vec<Vec<Operand>>,
    /// The value of each case.
    case_values: Option<Attr<IntegerElements>>,
}

impl SwitchOp {
    /// The value of each case.
    pub fn cases(self, ir: &Ir) -> impl Iterator<Item = Int> {
        let dense = self.case_values(ir).and_then(|values| values.get::<DenseElementsAttr>(ir));
        let scalars = dense.into_iter().flat_map(|dense| dense.scalars(ir));
        scalars.filter_map(|scalar| if let Scalar::Int(value) = scalar { Some(value) } else { None })
    }

    /// The `case_values` for a flag of type `ty`; none for no cases.
    pub fn case_values_of(cx: &Context, ty: Type, cases: Vec<Int>) -> Result<Option<Attribute>> {
        let vector = (!cases.is_empty()).then(|| Type::vector(cx, [cases.len() as i64], ty)).transpose()?;
        vector.map(|vector| Attribute::dense(cx, vector, cases)).transpose()
    }

    fn check(self, ir: &Ir) -> Result {
        let flag = self.flag(ir).ty(ir);
        let blocks = self.case_dests(ir).len();
        let values = self.case_values(ir).and_then(|values| values.ty(ir));
        let element = values.map_or(flag, |values| values.element_type_or_self(ir));
        ensure!(element == flag, "has a flag of type {flag}, but cases of type {element}");
        let count = values.and_then(|values| values.element_count(ir)).unwrap_or(0);
        ensure!(count == blocks as u64, "has {count} case values, but {blocks} blocks for them");
        let lists = self.case_operands(ir).len();
        ensure!(lists == blocks, "has {blocks} cases, but {lists} lists of operands for them");
        Ok(())
    }

    fn parse(p: &mut OpParser<'_>) -> Result<SwitchOpBuilder<'static>> {
        let flag = p.operand()?;
        p.expect(":")?;
        let ty = p.ty()?;
        let Some(width) = ty.int_width(p.context()) else {
            bail!("needs an integer as its flag, but got {ty}")
        };
        [",", "[", "default"].into_iter().try_for_each(|token| p.expect(token))?;
        let (default_dest, default_operands) = parse_target(p)?;
        let mut cases = Vec::new();
        let mut blocks = Vec::new();
        let mut operands = Vec::new();
        // As in MLIR, a case that is too wide for the flag wraps.
        let literal = Type::integer(p.context(), width.max(64));
        while p.eat(",") {
            cases.push(p.int(literal)?.resize_signed(width));
            let (block, values) = parse_target(p)?;
            blocks.push(block);
            operands.push(values);
        }
        p.expect("]")?;
        p.op_attrs()?;
        let values = SwitchOp::case_values_of(p.context(), ty, cases)?;
        Ok(SwitchOp::build(p.resolve(flag, ty)?, default_dest, default_operands, blocks, operands)
            .case_values_attr(values))
    }

    fn print(self, p: &mut OpPrinter<'_>) {
        let ir = p.ir();
        p.write(" ");
        p.typed_operands(&[self.flag(ir)]);
        p.write(", [");
        p.newline();
        p.write("  default");
        print_target(p, self.default_dest(ir), self.default_operands(ir));
        for ((value, &block), operands) in self.cases(ir).zip(self.case_dests(ir)).zip(self.case_operands(ir))
        {
            p.write(",");
            p.newline();
            p.write("  ");
            // MLIR prints a case as unsigned, but can read only what fits an `i64`.
            p.int(&value, value.width() >= 64);
            print_target(p, block, operands);
        }
        if self.case_values(ir).is_some() {
            p.newline();
        }
        p.write("]");
        p.op_attrs(&["case_values"]);
    }
}

fn parse_target(p: &mut OpParser<'_>) -> Result<(Block, Vec<Value>)> {
    p.expect(":")?;
    let block = p.successor()?;
    if !p.eat("(") {
        return Ok((block, Vec::new()));
    }
    let operands = p.operands()?;
    p.expect(":")?;
    let types = p.types()?;
    p.expect(")")?;
    Ok((block, p.resolve_all(&operands, &types)?))
}

fn print_target(p: &mut OpPrinter<'_>, block: Block, operands: &[Value]) {
    p.write(": ");
    p.successor(block);
    if !operands.is_empty() {
        p.write("(");
        p.typed_operands(operands);
        p.write(")");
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
        if self.case_dests(ir).is_empty() {
            return Some(0);
        }
        let flag = self.adaptor_with(ir, constants)?.flag()?.uniform_int(ir)?;
        Some(self.cases(ir).position(|case| case == flag).map_or(0, |case| case + 1))
    }
}

impl ExtensibleBranch for SwitchOp {
    fn set_successor_operands(&self, ir: &mut Ir, mut lists: Vec<Vec<Value>>) -> Result {
        self.set_default_operands(ir, lists.remove(0))?;
        self.set_case_operands(ir, lists)
    }
}
