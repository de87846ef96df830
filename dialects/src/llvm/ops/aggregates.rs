//! The parts of structs and arrays that are values.

use odessa::DenseElementsAttr;
use odessa::constraints::DenseI64Array;
use odessa::interfaces::{Constants, FoldResult};
use odessa::prelude::*;

use crate::llvm::{
    Aggregate, ArrayType, Llvm, LlvmType, PoisonAttr, StructType, UndefAttr, ValueType, ZeroAttr,
    is_llvm_throughout,
};

/// A part of a struct or an array.
///
/// ```mlir
/// %x = llvm.extractvalue %record[1, 0] : !llvm.struct<(i32, array<2 x f32>)>
/// ```
#[op(
    dialect = Llvm,
    name = "extractvalue",
    traits = [Pure],
    format = "$container `` $position attr-dict `:` type($container)
              custom<PartType>(type($res), ref(type($container)), ref($position))",
    verify = Self::check,
    fold = Self::folded,
    fold_in_place = Self::look_through
)]
pub struct ExtractValueOp {
    container: Operand<Aggregate>,
    /// An index for each level.
    position: Attr<DenseI64Array>,
    res: OpResult<LlvmType>,
}

/// How many ops one fold looks through. It bounds the work on a ring of ops, and on each of many reads of a long chain.
const MAX_CHAIN: usize = 256;

impl ExtractValueOp {
    fn check(self, ir: &Ir) -> Result {
        check_part(self.container(ir), &self.position(ir), self.res(ir), ir)
    }

    /// The earliest value that is known to hold the part, and where in it that is.
    fn origin(self, ir: &Ir) -> (Value, Vec<i64>) {
        let mut container = self.container(ir);
        let mut position = self.position(ir);
        for _ in 0..MAX_CHAIN {
            if position.is_empty() {
                break;
            } else if let Some(outer) = container.defined_by::<ExtractValueOp>(ir) {
                position.splice(..0, outer.position(ir));
                container = outer.container(ir);
            } else if let Some(insert) = container.defined_by::<InsertValueOp>(ir) {
                let written = insert.position(ir);
                if position.starts_with(&written) {
                    position.drain(..written.len());
                    container = insert.value(ir);
                } else if written.starts_with(&position) {
                    break;
                } else {
                    container = insert.container(ir);
                }
            } else {
                break;
            }
        }
        (container, position)
    }

    fn look_through(self, ir: &mut Ir) -> Result<bool> {
        let (container, position) = self.origin(ir);
        let may_be_in_ring = self.parent_region(ir).is_some_and(|region| region.is_graph(ir));
        if position.is_empty() || container == self.container(ir) || may_be_in_ring {
            return Ok(false);
        }
        self.set_operand(ir, 0, container);
        self.set_position(ir, position)?;
        Ok(true)
    }

    fn folded(self, known: Constants<Self>, ir: &Ir) -> Option<FoldResult> {
        if let Some(constant) = known.container() {
            return constant_part(ir, constant, &self.position(ir), self.res(ir).ty(ir))
                .map(FoldResult::from);
        }
        let (value, position) = self.origin(ir);
        (position.is_empty() && value != self.res(ir)).then_some(value.into())
    }
}

/// The part of type `ty` at `position` in a constant.
fn constant_part(cx: &Context, whole: Attribute, position: &[i64], ty: Type) -> Option<Attribute> {
    let is_alike_throughout =
        |attr: Attribute| attr.is::<ZeroAttr>(cx) || attr.is::<UndefAttr>(cx) || attr.is::<PoisonAttr>(cx);
    let mut part = whole;
    for (level, &index) in position.iter().enumerate() {
        if is_alike_throughout(part) {
            break;
        }
        let Some(dense) = part.get::<DenseElementsAttr>(cx) else {
            part = *part.as_array(cx)?.get(usize::try_from(index).ok()?)?;
            continue;
        };
        // Only a flat array says by its index alone which element is meant.
        let is_flat = level + 1 == position.len() && level == 0 && dense.ty.element_type(cx) == Some(ty);
        return dense.scalar(cx, u64::try_from(index).ok().filter(|_| is_flat)?)?.to_attribute(cx, ty).ok();
    }
    (is_alike_throughout(part) || part.ty(cx) == Some(ty)).then_some(part)
}

/// A struct or an array with one part replaced.
///
/// ```mlir
/// %changed = llvm.insertvalue %x, %record[0] : !llvm.struct<(i32, f32)>
/// ```
#[op(
    dialect = Llvm,
    name = "insertvalue",
    traits = [Pure],
    format = "$value `,` $container `` $position attr-dict `:` type($container)
              custom<PartType>(type($value), ref(type($container)), ref($position))",
    verify = Self::check
)]
pub struct InsertValueOp {
    container: Operand<Aggregate>,
    value: Operand<ValueType>,
    /// An index for each level.
    position: Attr<DenseI64Array>,
    #[field(same_type = container)]
    res: OpResult,
}

impl InsertValueOp {
    fn check(self, ir: &Ir) -> Result {
        check_part(self.container(ir), &self.position(ir), self.value(ir), ir)
    }
}

fn check_part(container: Value, position: &[i64], part: Value, ir: &Ir) -> Result {
    let expected = part_type(ir, container.ty(ir), position)?;
    ensure!(part.ty(ir) == expected, "has {} for a part of type {expected}", part.ty(ir));
    Ok(())
}

fn part_type(cx: &Context, container: Type, position: &[i64]) -> Result<Type> {
    ensure!(is_llvm_throughout(cx, container), "works on LLVM's types, but {container} holds another");
    let mut ty = container;
    for &index in position {
        let part = match (ty.get::<ArrayType>(cx), ty.get::<StructType>(cx)) {
            (Some(array), _) => u64::try_from(index)
                .is_ok_and(|index| index < array.num_elements)
                .then_some(array.element_type),
            (_, Some(record)) => {
                usize::try_from(index).ok().and_then(|index| record.elements().get(index).copied())
            }
            _ => None,
        };
        let Some(part) = part else { bail!("names the part {index} of {ty}, which has none such") };
        ty = part;
    }
    Ok(ty)
}

/// No text: the type of a part follows from its place.
struct PartType;

impl PartType {
    fn parse(p: &mut OpParser<'_>, container: Type, position: Vec<i64>) -> Result<Type> {
        part_type(p.context(), container, &position)
    }

    fn print(_: &mut OpPrinter<'_>, _part: Type, _container: Type, _position: Vec<i64>) {}
}
