//! The builtin types. The commonest have a constant text; any other is an alias, or is spelled out once and cached.

use super::Printer;
use super::attributes::Elide;
use crate::ir::{
    Attribute, ComplexType, Dim, FunctionType, IntegerType, MemRefType, OpaqueType, RankedTensorType,
    Signedness, TupleType, Type, VectorType,
};

/// Types.
impl Printer<'_> {
    /// Writes a type.
    #[inline]
    pub fn ty(&mut self, ty: Type) {
        match ty.constant_text() {
            Some(text) => self.write(text),
            None => self.other_type(ty),
        }
    }

    /// Writes types with commas between them.
    pub fn types(&mut self, types: impl IntoIterator<Item = Type>) {
        self.list(types, Self::ty);
    }

    /// Writes what follows the `->` of a function type: in parentheses, unless it is one plain type.
    pub fn result_types(&mut self, types: &[Type]) {
        match *types {
            [only] if !only.is::<FunctionType>(self.cx) => self.ty(only),
            _ => self.enclosed_types("(", types, ")"),
        }
    }

    /// Writes ` -> ` and [`result_types`](Self::result_types), unless there are none.
    pub fn optional_arrow_types(&mut self, types: &[Type]) {
        if !types.is_empty() {
            self.write(" -> ");
            self.result_types(types);
        }
    }

    /// Writes `(inputs) -> results`.
    pub fn function_type(&mut self, inputs: &[Type], results: &[Type]) {
        self.enclosed_types("(", inputs, ") -> ");
        self.result_types(results);
    }

    /// Writes sizes that each end in `x`, as in `4x?x`.
    pub fn dimensions_with_x(&mut self, shape: &[Dim]) {
        for &size in shape {
            self.dimension(size);
            self.write("x");
        }
    }

    /// Writes sizes with `x` between them, as in `4x?`.
    pub fn dimension_list(&mut self, shape: &[Dim]) {
        if let Some((&last, others)) = shape.split_last() {
            self.dimensions_with_x(others);
            self.dimension(last);
        }
    }

    pub(super) fn dimension(&mut self, size: Dim) {
        match size.fixed() {
            Some(size) => self.integer(size),
            None => self.write("?"),
        }
    }

    fn enclosed_types(&mut self, open: &str, types: &[Type], close: &str) {
        self.write(open);
        self.types(types.iter().copied());
        self.write(close);
    }

    fn other_type(&mut self, ty: Type) {
        if !self.alias(ty.into(), Elide::Never) {
            self.cached(ty.into(), |p| p.spell_out_type(ty));
        }
    }

    pub(super) fn spell_out_type(&mut self, ty: Type) {
        let cx = self.cx;
        if let Some(IntegerType { width, signedness }) = ty.get(cx) {
            self.write(match signedness {
                Signedness::Signless => "i",
                Signedness::Signed => "si",
                Signedness::Unsigned => "ui",
            });
            self.unsigned((*width).into());
        } else if let Some(format) = ty.float_format(cx) {
            self.write(format.name());
        } else if let Some(FunctionType { inputs, results }) = ty.get(cx) {
            self.function_type(inputs, results);
        } else if let Some(vector) = ty.get(cx) {
            self.vector(vector);
        } else if let Some(element) = ty.element_type(cx).filter(|_| ty.is_tensor(cx) || ty.is_memref(cx)) {
            self.tensor_or_memref(ty, element);
        } else if let Some(&ComplexType { element }) = ty.get(cx) {
            self.enclosed_types("complex<", &[element], ">");
        } else if let Some(TupleType { elements }) = ty.get(cx) {
            self.enclosed_types("tuple<", elements, ">");
        } else if let Some(OpaqueType { dialect, body }) = ty.get(cx) {
            self.unregistered("!", dialect, body);
        } else {
            self.dialect_data("!", ty.def(cx), ty);
        }
    }

    fn vector(&mut self, vector: &VectorType) {
        self.write("vector<");
        for (&size, &scalable) in vector.shape.iter().zip(&vector.scalable) {
            self.write(if scalable { "[" } else { "" });
            self.dimension(size);
            self.write(if scalable { "]x" } else { "x" });
        }
        self.ty(vector.element);
        self.write(">");
    }

    fn tensor_or_memref(&mut self, ty: Type, element: Type) {
        let cx = self.cx;
        self.write(if ty.is_tensor(cx) { "tensor<" } else { "memref<" });
        match ty.shape(cx) {
            Some(shape) => self.dimensions_with_x(shape),
            None => self.write("*x"),
        }
        self.ty(element);
        self.type_suffix(ty.get::<RankedTensorType>(cx).and_then(|tensor| tensor.encoding), Elide::Never);
        self.type_suffix(ty.get::<MemRefType>(cx).and_then(|memref| memref.layout), Elide::Defaults);
        self.type_suffix(ty.memory_space(cx), Elide::Defaults);
        self.write(">");
    }

    fn type_suffix(&mut self, attr: Option<Attribute>, elide: Elide) {
        if let Some(attr) = attr {
            self.write(", ");
            self.attribute_eliding(attr, elide);
        }
    }
}
