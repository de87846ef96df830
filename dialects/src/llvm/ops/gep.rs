//! Computing addresses.

use odessa::constraints::DenseI32Array;
use odessa::interfaces::Constants;
use odessa::prelude::*;
use odessa::text::UnresolvedOperand;
use odessa::{TypeAttr, VectorType};

use crate::llvm::{ArrayType, GepNoWrapFlags, Integers, Llvm, Pointers, StructType};

/// The address of a part of what a pointer points to.
///
/// The first index counts whole elements of `elem_type`, and each further one goes into an array or a struct.
///
/// ```mlir
/// %field = llvm.getelementptr inbounds %p[%i, 1] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.struct<(i32, f32)>
/// ```
#[op(
    dialect = Llvm,
    name = "getelementptr",
    traits = [Pure],
    format = "($no_wrap_flags^)? $base `[` custom<Indices>($dynamic_indices, $raw_constant_indices) `]` attr-dict
              `:` functional-type(operands, results) `,` $elem_type",
    verify = Self::check,
    fold = Self::folded,
    fold_in_place = Self::absorb_constants
)]
pub struct GepOp {
    base: Operand<Pointers>,
    /// The indices that are values.
    dynamic_indices: Vec<Operand<Integers>>,
    /// All indices, with [`GepOp::DYNAMIC`] for each that is a value.
    #[field(name = "rawConstantIndices")]
    raw_constant_indices: Attr<DenseI32Array>,
    /// What the base points to.
    elem_type: Attr<TypeAttr>,
    /// What it promises of the offset.
    #[field(name = "noWrapFlags", default = GepNoWrapFlags::None)]
    no_wrap_flags: Attr<GepNoWrapFlags>,
    res: OpResult<Pointers>,
}

/// An index of a [`GepOp`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GepIndex {
    /// One that the op holds.
    Constant(i32),
    /// One that is an operand.
    Dynamic(Value),
}

/// MLIR keeps a constant index in 29 bits.
const CONSTANT_INDICES: std::ops::Range<i32> = -(1 << 28)..1 << 28;

impl GepOp {
    /// Stands among the constant indices for one that is a value.
    pub const DYNAMIC: i32 = i32::MIN;

    /// Its indices, in order.
    pub fn indices(self, ir: &Ir) -> impl Iterator<Item = GepIndex> {
        let mut values = self.dynamic_indices(ir).iter();
        self.raw_constant_indices(ir).into_iter().map_while(move |index| match index {
            Self::DYNAMIC => values.next().copied().map(GepIndex::Dynamic),
            _ => Some(GepIndex::Constant(index)),
        })
    }

    fn check(self, ir: &Ir) -> Result {
        let indices = self.raw_constant_indices(ir);
        let wanted = indices.iter().filter(|&&index| index == Self::DYNAMIC).count();
        let given = self.dynamic_indices(ir).len();
        ensure!(wanted == given, "has {wanted} indices that are values, but {given} operands for them");
        ensure!(
            self.no_wrap_flags(ir) != GepNoWrapFlags::InboundsFlag,
            "has only half of the flag 'inbounds'"
        );
        let mut ty = self.elem_type(ir);
        for (position, &index) in indices.iter().enumerate().skip(1) {
            ty = if let Some(record) = ty.get::<StructType>(ir) {
                ensure!(
                    index != Self::DYNAMIC,
                    "index #{position} goes into a struct, so it must be a constant"
                );
                match usize::try_from(index).ok().and_then(|index| record.elements().get(index)) {
                    Some(&field) => field,
                    None => bail!("index #{position} is {index}, but {ty} has no such field"),
                }
            } else if let Some(array) = ty.get::<ArrayType>(ir) {
                array.element_type
            } else if let Some(vector) = ty.get::<VectorType>(ir) {
                vector.element
            } else {
                bail!("index #{position} goes into {ty}, which has no parts")
            };
        }
        Ok(())
    }

    fn folded(self, _: Constants<Self>, ir: &Ir) -> Option<Value> {
        let stays = self.raw_constant_indices(ir).iter().all(|&index| index == 0);
        (stays && self.base(ir).ty(ir) == self.res(ir).ty(ir)).then(|| self.base(ir))
    }

    /// Holds those indices itself whose values are small constants.
    fn absorb_constants(self, ir: &mut Ir) -> Result<bool> {
        let small = |value: Value| {
            let number = value.constant(ir)?.get::<odessa::IntegerAttr>(ir)?.value.to_i64()?;
            i32::try_from(number).ok().filter(|number| CONSTANT_INDICES.contains(number))
        };
        if self.dynamic_indices(ir).iter().all(|&value| small(value).is_none()) {
            return Ok(false);
        }
        let mut constants = Vec::new();
        let mut values = Vec::new();
        for index in self.indices(ir) {
            constants.push(match index {
                GepIndex::Constant(number) => number,
                GepIndex::Dynamic(value) => small(value).unwrap_or_else(|| {
                    values.push(value);
                    Self::DYNAMIC
                }),
            });
        }
        self.set_dynamic_indices(ir, &values)?;
        self.set_raw_constant_indices(ir, constants)?;
        Ok(true)
    }
}

/// `%i, 1, %j`
struct Indices;

impl Indices {
    fn parse(p: &mut OpParser<'_>) -> Result<(Vec<UnresolvedOperand>, Vec<i32>)> {
        let mut values = Vec::new();
        let constants = p.list(|p| match p.optional_integer()? {
            Some(number) => Ok(number),
            None => {
                values.push(p.operand()?);
                Ok(GepOp::DYNAMIC)
            }
        })?;
        Ok((values, constants))
    }

    fn print(p: &mut OpPrinter<'_>, values: &[Value], constants: Vec<i32>) {
        if constants.is_empty() {
            return p.fall_back_to_generic();
        }
        let mut values = values.iter();
        p.list(constants, |p, index| match index {
            GepOp::DYNAMIC if let Some(&value) = values.next() => p.operand(value),
            _ => p.integer(index.into()),
        });
    }
}
