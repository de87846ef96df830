//! Constants.

use odessa::constraints::{ElementsAttr, FlatSymbolRef};
use odessa::interfaces::{Constants, MaterializeConstant};
use odessa::prelude::*;
use odessa::traits::ConstantLike;
use odessa::{
    AttrConstraint, DenseElementsAttr, FloatAttr, Int, IntegerAttr, Scalar, Signedness, TypeConstraint,
    VectorType,
};

use crate::llvm::{
    AddressOfOp, ArrayType, BlockAddressAttr, BlockAddressOp, DsoLocalEquivalentAttr, DsoLocalEquivalentOp,
    Llvm, LlvmType, PoisonAttr, StructType, TargetExtType, TokenType, UndefAttr, ZeroAttr,
};

impl MaterializeConstant for Llvm {
    fn materialize_constant(&self, b: &mut Builder<'_>, value: Attribute, ty: Type) -> Option<Value> {
        if !LlvmType::accepts(b, ty) {
            return None;
        }
        let made = if value.is::<UndefAttr>(b) {
            b.value(UndefOp::build().res(ty))
        } else if value.is::<PoisonAttr>(b) {
            b.value(PoisonOp::build().res(ty))
        } else if value.is::<ZeroAttr>(b) {
            b.value(ZeroOp::build().res(ty))
        } else if let Some(name) = FlatSymbolRef::read(b, value).cloned() {
            b.value(AddressOfOp::build(name).res(ty))
        } else if let Some(name) = value.get::<DsoLocalEquivalentAttr>(b).map(|it| it.sym.value(b).clone()) {
            b.value(DsoLocalEquivalentOp::build(name).res(ty))
        } else if let Some(address) = value.get::<BlockAddressAttr>(b).cloned() {
            b.value(BlockAddressOp::build(address).res(ty))
        } else {
            check_constant(b, value, ty).and_then(|()| b.value(ConstantOp::build(value).res(ty)))
        };
        made.ok()
    }
}

/// A number, a string, or a vector, an array or a struct of numbers. Integers are brought to the result's width.
///
/// ```mlir
/// %answer = llvm.mlir.constant(42 : i32) : i32
/// %row = llvm.mlir.constant(dense<[1.0, 2.0]> : tensor<2xf32>) : !llvm.array<2 x f32>
/// ```
#[op(
    dialect = Llvm,
    name = "mlir.constant",
    traits = [Pure, ConstantLike],
    format = "`(` $value `)` attr-dict `:` type($res)",
    verify = Self::check,
    fold = Self::folded
)]
pub struct ConstantOp {
    value: Attr,
    res: OpResult<LlvmType>,
}

impl ConstantOp {
    /// Creates the integer `value` of the type `ty`.
    pub fn int(b: &mut Builder<'_>, ty: Type, value: i64) -> Result<Value> {
        b.value(ConstantOp::build(Attribute::int(b, ty, value)).res(ty))
    }

    fn check(self, ir: &Ir) -> Result {
        check_constant(ir, self.value(ir), self.res(ir).ty(ir))
    }

    /// Folders take a number to have the type of its value, which the attribute here needn't have.
    fn folded(self, _: Constants<Self>, ir: &Ir) -> Option<Attribute> {
        let value = self.value(ir);
        let ty = self.res(ir).ty(ir);
        Some(if value.ty(ir) == Some(ty) { value } else { retyped(ir, value, ty).unwrap_or(value) })
    }
}

fn retyped(cx: &Context, value: Attribute, ty: Type) -> Option<Attribute> {
    let from = value.ty(cx)?.element_type_or_self(cx);
    let is_unsigned = from.int_width(cx) == Some(1) || from.signedness(cx) == Some(Signedness::Unsigned);
    let convert = |scalar| match (scalar, ty.element_type_or_self(cx).int_width(cx)) {
        (Scalar::Int(int), Some(width)) if is_unsigned => Scalar::Int(int.resize_unsigned(width)),
        (Scalar::Int(int), Some(width)) => Scalar::Int(int.resize_signed(width)),
        (Scalar::Float(float), Some(width)) => Scalar::Int(Int::from_u128(width, float.to_bits())),
        (scalar, None) => scalar,
    };
    match value.uniform(cx) {
        Some(scalar) => Attribute::filled(cx, ty, convert(scalar)),
        None if ty.is_shaped(cx) => {
            Attribute::dense(cx, ty, value.get::<DenseElementsAttr>(cx)?.scalars(cx).map(convert)).ok()
        }
        None => None,
    }
}

fn check_constant(cx: &Context, value: Attribute, ty: Type) -> Result {
    if let Some(text) = value.as_text(cx) {
        return check_string(cx, text.as_bytes(), ty);
    }
    if let Some(record) = ty.get::<StructType>(cx) {
        return check_fields(cx, value, record);
    }
    ensure!(!ty.is::<TargetExtType>(cx), "can't be of a target's own type");
    if value.is::<IntegerAttr>(cx) {
        ensure!(ty.int_width(cx).is_some(), "has an integer as its value, but {ty} as its type");
        Ok(())
    } else if let Some(float) = value.get::<FloatAttr>(cx) {
        check_float(cx, float.ty, ty)
    } else if ElementsAttr::accepts(cx, value) {
        check_elements(cx, value, ty)
    } else if value.as_array(cx).is_some() {
        check_array_of_structs(cx, value, ty)
    } else {
        bail!("needs a number, a string, elements or an array as its value, but has {value}")
    }
}

/// A string is an array of its bytes.
pub(super) fn check_string(cx: &Context, bytes: &[u8], ty: Type) -> Result {
    let fits = ty.get::<ArrayType>(cx).is_some_and(|array| {
        array.element_type.int_width(cx) == Some(8) && array.num_elements == bytes.len() as u64
    });
    ensure!(
        fits,
        "has a string of {} bytes, so it must be an array of as many 'i8', but is {ty}",
        bytes.len()
    );
    Ok(())
}

fn check_fields(cx: &Context, value: Attribute, record: &StructType) -> Result {
    let count = record.elements().len();
    let Some(fields) = value.as_array(cx).filter(|fields| fields.len() == count) else {
        bail!("is a struct, so it needs an array with a value for each of its {count} fields")
    };
    for (field, &ty) in fields.iter().zip(record.elements()) {
        let is_number = field.is::<IntegerAttr>(cx) || field.is::<FloatAttr>(cx);
        let is_signless = ty.int_width(cx).is_none() || ty.is_signless_integer(cx);
        ensure!(
            is_number && is_signless,
            "can only have floats and signless integers as fields, but has {field}"
        );
        ensure!(field.ty(cx) == Some(ty), "has {field} for a field of type {ty}");
    }
    Ok(())
}

/// A float that LLVM doesn't have is held in an integer of its width.
fn check_float(cx: &Context, float: Type, ty: Type) -> Result {
    let fits = match ty.int_width(cx) {
        Some(width) => float.bit_width(cx) == Some(width),
        None => ty == float || ty.float_format(cx).is_none(),
    };
    ensure!(fits, "can't hold a float of type {float} in {ty}");
    Ok(())
}

fn check_elements(cx: &Context, value: Attribute, ty: Type) -> Result {
    let mut element = ty;
    let mut count = 1_u64;
    while let Some(array) = element.get::<ArrayType>(cx) {
        count = count.saturating_mul(array.num_elements);
        element = array.element_type;
    }
    if let Some(vector) = element.get::<VectorType>(cx) {
        if vector.is_scalable() {
            let is_splat = value.get::<DenseElementsAttr>(cx).is_some_and(|dense| dense.is_splat(cx));
            ensure!(is_splat, "is a scalable vector, so all its elements must be the same");
            return Ok(());
        }
        count = count.saturating_mul(element.element_count(cx).unwrap_or(u64::MAX));
        element = vector.element;
    }
    ensure!(element != ty, "has elements, so it must be a vector or an array, but is {ty}");
    let written = value.ty(cx).unwrap_or(Type::NONE);
    ensure!(written.element_count(cx) == Some(count), "needs {count} elements, but has a {written}");
    let written = written.element_type_or_self(cx).element_type_or_self(cx);
    if written.float_format(cx).is_some() {
        return check_float(cx, written, element);
    }
    ensure!(
        written.int_width(cx).is_none() || element.int_width(cx).is_some(),
        "has integers for elements of type {element}"
    );
    Ok(())
}

/// Arrays within arrays, of which the innermost hold the fields of a struct.
fn check_array_of_structs(cx: &Context, value: Attribute, ty: Type) -> Result {
    let mut pending = vec![(value, ty)];
    let mut seen = std::collections::HashSet::new();
    while let Some((value, ty)) = pending.pop() {
        let Some(items) = value.as_array(cx) else { bail!("needs an array for {ty}, but has {value}") };
        let count = match (ty.get::<ArrayType>(cx), ty.get::<StructType>(cx)) {
            (Some(array), _) => {
                let element = array.element_type;
                let is_aggregate = element.is::<ArrayType>(cx) || element.is::<StructType>(cx);
                ensure!(is_aggregate, "needs dense elements for an array of {element}");
                let spelled_out =
                    items.iter().filter(|item| !item.is::<ZeroAttr>(cx) && !item.is::<UndefAttr>(cx));
                pending.extend(spelled_out.map(|&item| (item, element)).filter(|&pair| seen.insert(pair)));
                array.num_elements
            }
            (_, Some(record)) => record.elements().len() as u64,
            _ => bail!("has an array as its value, but {ty} as its type"),
        };
        ensure!(items.len() as u64 == count, "needs {count} values for {ty}, but has {}", items.len());
    }
    Ok(())
}

/// Declares a constant that any type has, and the attribute that it folds to.
macro_rules! constant_of_any_type {
    ($(#[$doc:meta])* $op:ident { name: $name:literal, value: $attr:ident $(, verify: $verify:path)? }) => {
        $(#[$doc])*
        #[doc = concat!("\n```mlir\n%r = llvm.", $name, " : !llvm.struct<(i32, ptr)>\n```")]
        #[op(
            dialect = Llvm,
            name = $name,
            traits = [Pure, ConstantLike],
            format = "attr-dict `:` type($res)",
            fold = Self::folded
            $(, verify = $verify)?
        )]
        pub struct $op {
            res: OpResult<LlvmType>,
        }

        impl $op {
            fn folded(self, _: Constants<Self>, ir: &Ir) -> Option<Attribute> {
                Attribute::new(ir, $attr).ok()
            }
        }
    };
}

constant_of_any_type! {
    /// Any bits, which may differ at each use.
    UndefOp { name: "mlir.undef", value: UndefAttr }
}
constant_of_any_type! {
    /// A value that spoils whatever is computed from it.
    PoisonOp { name: "mlir.poison", value: PoisonAttr }
}
constant_of_any_type! {
    /// The value whose bits are all zero, such as the null pointer.
    ZeroOp { name: "mlir.zero", value: ZeroAttr, verify: check_has_zero }
}

fn check_has_zero(zero: ZeroOp, ir: &Ir) -> Result {
    let ty = zero.res(ir).ty(ir);
    ensure!(
        ty.get::<TargetExtType>(ir).is_none_or(TargetExtType::can_be_constant),
        "can't be of {ty}, which has no zero"
    );
    Ok(())
}

/// The token that stands for no other.
///
/// ```mlir
/// %none = llvm.mlir.none : !llvm.token
/// ```
#[op(dialect = Llvm, name = "mlir.none", traits = [Pure], format = "attr-dict `:` qualified(type($res))")]
pub struct NoneTokenOp {
    res: OpResult<TokenType>,
}
