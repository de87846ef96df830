//! Buffers that live as long as the program.

use odessa::constraints::{ElementsAttr, FlatSymbolRef, StaticShape, SymbolName, TypeAttrOf};
use odessa::interfaces::Symbol;
use odessa::prelude::*;
use odessa::{Analyses, MemRefType, error};

use super::{Alignment, MemRef};

/// Defines a global buffer or, without an initial value, declares one.
///
/// ```mlir
/// memref.global "private" constant @table : memref<2xi32> = dense<[1, 2]>
/// ```
#[op(
    dialect = MemRef,
    name = "global",
    traits = [Symbol],
    format = "($sym_visibility^)? (`constant` $constant^)? $sym_name `:` custom<Contents>($ty, $initial_value) attr-dict",
    verify = Self::check
)]
pub struct GlobalOp {
    /// Its name.
    sym_name: Attr<SymbolName>,
    /// `public`, `private` or `nested`.
    sym_visibility: Option<Attr<StringAttr>>,
    /// Its type.
    #[field(name = "type")]
    ty: Attr<TypeAttrOf<AllOf<(MemRefType, StaticShape)>>>,
    /// Its elements at the start, or `unit` to leave them unspecified.
    initial_value: Option<Attr<AnyOf<(ElementsAttr, UnitAttr)>>>,
    /// Whether it is never written.
    constant: Attr<UnitAttr>,
    /// What the address must be a multiple of.
    alignment: Option<Attr<Alignment>>,
}

impl Symbol for GlobalOp {}

impl GlobalOp {
    fn check(self, ir: &Ir) -> Result {
        let Some(found) = self.initial_value(ir).and_then(|value| value.ty(ir)) else { return Ok(()) };
        let ty = self.ty(ir);
        ensure!(
            found.element_type(ir) == ty.element_type(ir) && found.shape(ir) == ty.shape(ir),
            "needs an initial value with the shape and element type of {ty}, but got {found}"
        );
        Ok(())
    }
}

/// `memref<…>`, then perhaps `= uninitialized` or `=` and elements without their type.
struct Contents;

impl Contents {
    fn parse(p: &mut OpParser<'_>) -> Result<(Type, Option<Attribute>)> {
        let ty = p.ty()?;
        let value = match p.eat("=") {
            false => None,
            true if p.eat("uninitialized") => Some(Attribute::UNIT),
            true => {
                let tensor = Contents::tensor_like(p.context(), ty)?;
                let elements = p.attribute_of_type(tensor)?;
                ensure!(
                    elements != Attribute::UNIT,
                    "needs elements or `uninitialized` as its initial value"
                );
                Some(elements)
            }
        };
        Ok((ty, value))
    }

    fn print(p: &mut OpPrinter<'_>, ty: Type, value: Option<Attribute>) {
        let cx = p.context();
        p.ty(ty);
        match value {
            None => {}
            Some(Attribute::UNIT) => p.write(" = uninitialized"),
            Some(value) if value.ty(cx) != Contents::tensor_like(cx, ty).ok() => p.fall_back_to_generic(),
            Some(value) => {
                p.write(" = ");
                p.attribute_without_type(value);
            }
        }
    }

    fn tensor_like(cx: &Context, ty: Type) -> Result<Type> {
        let memref = ty.get::<MemRefType>(cx).filter(|_| ty.has_static_shape(cx));
        let memref = memref.ok_or_else(|| error!("needs a memref of static shape, but got {ty}"))?;
        Type::tensor(cx, memref.shape.clone(), memref.element)
    }
}

/// The buffer of a global.
///
/// ```mlir
/// memref.global @counter : memref<i64> = dense<0>
/// %m = memref.get_global @counter : memref<i64>
/// ```
#[op(dialect = MemRef, name = "get_global", traits = [Pure], format = "$name `:` type($result) attr-dict", verify_uses = Self::check_global)]
pub struct GetGlobalOp {
    /// The global.
    name: Attr<FlatSymbolRef>,
    result: OpResult<AllOf<(MemRefType, StaticShape)>>,
}

impl GetGlobalOp {
    fn check_global(self, ir: &Ir, analyses: &mut Analyses) -> Result {
        let name = self.name(ir);
        let used = self.result(ir).ty(ir);
        let global = analyses.symbol(*self, name, ir).and_then(|symbol| symbol.cast::<GlobalOp>(ir));
        let Some(global) = global else { bail!("refers to '@{name}', which is no 'memref.global'") };
        if global.ty(ir) != used {
            let error = error!("uses '@{name}' as {used}, but it has type {}", global.ty(ir));
            return Err(error.note_at(global.location(ir), "it is defined here"));
        }
        Ok(())
    }
}
