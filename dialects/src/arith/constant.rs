//! Constants.

use odessa::constraints::{ElementsAttr, TypedAttr};
use odessa::prelude::*;
use odessa::text::Names;
use odessa::traits::ConstantLike;
use odessa::{AttrConstraint, DenseElementsAttr, FloatAttr, IntegerAttr, IntegerType, VectorType};

use super::Arith;

/// An integer, a float, or a vector or tensor of these.
///
/// ```mlir
/// %answer = arith.constant 42 : i32
/// %ones = arith.constant dense<1.0> : tensor<4xf32>
/// ```
#[op(
    dialect = Arith,
    name = "constant",
    traits = [ConstantLike, Pure],
    format = "attr-dict $value",
    verify = Self::check,
    names = Self::suggest_name
)]
pub struct ConstantOp {
    /// The constant, with its type.
    value: Attr<TypedAttr>,
    /// The constant as a value.
    #[field(same_type = value)]
    result: OpResult,
}

impl ConstantOp {
    /// Creates an integer constant of the type `ty`, which is a signless integer type or `index`.
    #[track_caller]
    pub fn int(b: &mut Builder<'_>, ty: Type, value: i64) -> Result<Value> {
        ensure!(ty.int_width(b).is_some(), "an integer constant can't have the type {ty}");
        b.value(ConstantOp::build(Attribute::int(b, ty, value)))
    }

    /// Creates a constant of the float type `ty`, with the value nearest to `value`.
    #[track_caller]
    pub fn float(b: &mut Builder<'_>, ty: Type, value: f64) -> Result<Value> {
        let Some(format) = ty.float_format(b) else { bail!("a float constant can't have the type {ty}") };
        b.value(ConstantOp::build(Attribute::float(b, odessa::Float::new(format, value))))
    }

    fn check(self, ir: &Ir) -> Result {
        ConstantOp::check_value(ir, self.value(ir), self.result(ir).ty(ir))
    }

    pub(super) fn check_value(cx: &Context, value: Attribute, ty: Type) -> Result {
        ensure!(
            !ty.is::<IntegerType>(cx) || ty.is_signless_integer(cx),
            "must be a signless integer, but is {ty}"
        );
        ensure!(
            value.is::<IntegerAttr>(cx) || value.is::<FloatAttr>(cx) || ElementsAttr::accepts(cx, value),
            "must hold an integer, a float or elements, but holds {value}"
        );
        let is_splat = || value.get::<DenseElementsAttr>(cx).is_some_and(|dense| dense.is_splat(cx));
        ensure!(
            !ty.get::<VectorType>(cx).is_some_and(VectorType::is_scalable) || is_splat(),
            "is a scalable vector, so all its elements must be the same"
        );
        Ok(())
    }

    fn suggest_name(self, ir: &Ir, names: &mut Names) {
        let result = self.result(ir);
        let Some(IntegerAttr { ty, value }) = self.value(ir).get(ir) else { return names.set(result, "cst") };
        let digits = std::fmt::from_fn(|f| match value.to_i64() {
            Some(small) => write!(f, "{small}"),
            None => f.write_str(&value.to_decimal(true)),
        });
        match *ty {
            Type::I1 => names.set(result, !value.is_zero()),
            Type::INDEX => names.set(result, format_args!("c{digits}")),
            _ => names.set(result, format_args!("c{digits}_i{}", value.width())),
        }
    }
}
