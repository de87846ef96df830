//! Lowering an op that treats each element alike.
//!
//! A rule sees scalars or vectors of one dimension. Vectors of more are arrays of those, and are taken apart here.

use odessa::prelude::*;
use odessa::{TypeConstraint, VectorType};

use super::build::{copy_discardable_attrs, emit, extract, int, lowered, pack};
use crate::llvm::{ArrayType, ExtractElementOp, InsertElementOp, LlvmFloat, PoisonOp};

/// Each row or lane costs ops of its own, so there is a bound on them.
const MAX_UNROLLED: u64 = 1 << 16;

/// An op, with its operands or rows of them.
#[derive(Clone, Copy)]
pub(super) struct Row<'a> {
    pub op: Op,
    pub operands: &'a [Value],
    /// The type that its first result must have.
    pub ty: Type,
}

impl Row<'_> {
    /// The first `N` operands, which an op of this kind always has.
    pub fn first<const N: usize>(self) -> [Value; N] {
        std::array::from_fn(|index| self.operands[index])
    }
}

/// What a rule gives: a value for each result.
pub(super) trait Results {
    fn into_vec(self) -> Vec<Value>;
}

impl Results for Value {
    fn into_vec(self) -> Vec<Value> {
        vec![self]
    }
}

impl Results for [Value; 2] {
    fn into_vec(self) -> Vec<Value> {
        self.to_vec()
    }
}

/// Declares a pattern for each op, which lowers it by its rule. `$driver` is [`computing`] or [`on_bits`].
macro_rules! rules {
    ($driver:ident: $($op:ty => $rule:expr,)*) => {$(
        const _: () = {
            #[pattern(set = $crate::llvm::lower::ConvertToLlvm)]
            fn lower_each_element(op: $op, rw: &mut Rewriter) -> Rewrite {
                $crate::llvm::lower::elementwise::$driver(*op, rw, $rule)
            }
        };
    )*};
}
pub(super) use rules;

/// The rule that makes an `O` of the same operands.
pub(super) fn direct<O: OpKind>(rw: &mut Rewriter, row: Row) -> Result<Value> {
    let result = emit::<O>(rw, row.operands, row.ty)?;
    if let Some(new) = result.defining_op(rw) {
        copy_discardable_attrs(row.op, new, rw)?;
    }
    Ok(result)
}

/// Replaces `op`, whose floats must be LLVM's own.
pub(super) fn computing<R: Results>(
    op: Op,
    rw: &mut Rewriter,
    rule: impl Fn(&mut Rewriter, Row) -> Result<R>,
) -> Rewrite {
    let mut elements = op.operand_types(rw).chain(op.result_types(rw)).map(|ty| ty.element_type_or_self(rw));
    let narrow = elements.find(|&ty| ty.float_format(rw).is_some() && !LlvmFloat::accepts(rw, ty));
    drop(elements);
    if let Some(narrow) = narrow {
        let problem = message!(
            "can't be lowered: LLVM does not compute in {narrow}; extend it with 'arith.extf' first"
        );
        return Err(op.error(rw, problem).into());
    }
    on_bits(op, rw, rule)
}

/// Replaces `op`. A float that LLVM lacks comes as an integer of its bits.
pub(super) fn on_bits<R: Results>(
    op: Op,
    rw: &mut Rewriter,
    rule: impl Fn(&mut Rewriter, Row) -> Result<R>,
) -> Rewrite {
    let operands = lowered(rw, op.operands(rw).to_vec())?;
    let types = rw.types_of(op.results(rw));
    let outer = types[0]
        .get::<VectorType>(rw)
        .and_then(|vector| vector.shape.split_last())
        .map_or(&[][..], |(_, outer)| outer);
    let rows = outer.iter().fold(1u64, |rows, size| rows.saturating_mul(size.to_stored().unsigned_abs()));
    let depth = outer.len();
    check_unrolled(rows)?;
    let types = types.into_iter().map(|ty| rw.converted_type(ty)).collect::<Result<Vec<_>>>()?;
    let results = by_rows(rw, depth, &operands, &types, &|rw, operands, ty| {
        rule(rw, Row { op, operands, ty }).map(R::into_vec)
    })?;
    rw.replace(op, results)
}

type RowRule<'a> = dyn Fn(&mut Rewriter, &[Value], Type) -> Result<Vec<Value>> + 'a;

/// `depth` arrays lie around the rows. An operand without them, such as one condition for all, is given as it is.
fn by_rows(
    rw: &mut Rewriter,
    depth: usize,
    operands: &[Value],
    types: &[Type],
    rule: &RowRule,
) -> Result<Vec<Value>> {
    let arrays: Vec<ArrayType> = types.iter().filter_map(|ty| ty.get(rw).cloned()).collect();
    let Some(first) = arrays.first().filter(|_| depth > 0) else { return rule(rw, operands, types[0]) };
    let inner: Vec<Type> = arrays.iter().map(|array| array.element_type).collect();
    let mut rows = vec![Vec::new(); types.len()];
    for index in 0..first.num_elements as i64 {
        let mut parts = Vec::new();
        for &operand in operands {
            parts.push(if operand.ty(rw).is::<ArrayType>(rw) {
                extract(rw, operand, &[index])?
            } else {
                operand
            });
        }
        for (list, row) in rows.iter_mut().zip(by_rows(rw, depth - 1, &parts, &inner, rule)?) {
            list.push(row);
        }
    }
    types.iter().zip(rows).map(|(&ty, rows)| pack(rw, ty, &rows)).collect()
}

/// Applies a `rule` that knows only scalars to each lane of `row`.
pub(super) fn by_lanes(
    rw: &mut Rewriter,
    row: Row,
    rule: impl Fn(&mut Rewriter, Row) -> Result<Value>,
) -> Result<Value> {
    let Some(vector) = row.ty.get::<VectorType>(rw).cloned() else { return rule(rw, row) };
    ensure!(!vector.is_scalable(), "can't be lowered for a scalable vector, since it works lane by lane");
    let lanes = row.ty.element_count(rw).unwrap_or(u64::MAX);
    check_unrolled(lanes)?;
    let mut whole = emit::<PoisonOp>(rw, &[], row.ty)?;
    for lane in 0..lanes as i64 {
        let position = int(rw, Type::I64, lane)?;
        let mut operands = row.operands.to_vec();
        for operand in &mut operands {
            if operand.ty(rw).is::<VectorType>(rw) {
                *operand = rw.value(ExtractElementOp::build(*operand, position))?;
            }
        }
        let result = rule(rw, Row { op: row.op, operands: &operands, ty: vector.element })?;
        whole = rw.value(InsertElementOp::build(whole, result, position))?;
    }
    Ok(whole)
}

fn check_unrolled(count: u64) -> Result {
    ensure!(
        count <= MAX_UNROLLED,
        "can't be lowered: its vectors would come apart into over {MAX_UNROLLED} pieces"
    );
    Ok(())
}
