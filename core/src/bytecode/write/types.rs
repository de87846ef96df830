//! The encodings of the builtin types.

use super::Encoder;
use crate::bytecode::format::{FLOAT_CODES, type_code as code};
use crate::ir::{
    AffineMap, AffineMapAttr, Attribute, ComplexType, Dim, FunctionType, IntegerType, MemRefType,
    RankedTensorType, Signedness, TupleType, Type, UnrankedMemRefType, UnrankedTensorType, VectorType,
};

impl Encoder<'_> {
    /// Writes `ty`, and tells whether it has an encoding.
    pub(super) fn builtin_type(&mut self, ty: Type) -> bool {
        let cx = self.cx;
        if let Some(&IntegerType { width, signedness }) = ty.get(cx) {
            let sign = match signedness {
                Signedness::Signless => 0,
                Signedness::Signed => 1,
                Signedness::Unsigned => 2,
            };
            self.unsigned(code::INTEGER);
            self.unsigned(u64::from(width) << 2 | sign);
        } else if ty == Type::INDEX {
            self.unsigned(code::INDEX);
        } else if ty == Type::NONE {
            self.unsigned(code::NONE);
        } else if let Some(FunctionType { inputs, results }) = ty.get(cx) {
            self.unsigned(code::FUNCTION);
            self.types(inputs);
            self.types(results);
        } else if let Some(TupleType { elements }) = ty.get(cx) {
            self.unsigned(code::TUPLE);
            self.types(elements);
        } else if let Some(&ComplexType { element }) = ty.get(cx) {
            self.unsigned(code::COMPLEX);
            self.ty(element);
        } else if let Some(&(code, _)) =
            FLOAT_CODES.iter().find(|&&(_, format)| ty.float_format(cx) == Some(format))
        {
            self.unsigned(code);
        } else {
            return self.shaped_type(ty);
        }
        true
    }

    fn shaped_type(&mut self, ty: Type) -> bool {
        let cx = self.cx;
        if let Some(MemRefType { shape, element, layout, memory_space }) = ty.get(cx) {
            self.code_and_attribute(code::MEMREF, code::MEMREF_IN_SPACE, *memory_space);
            self.shape_and_element(shape, *element);
            let identity =
                || Attribute::intern(cx, AffineMapAttr { map: AffineMap::identity(shape.len() as u32) });
            self.attribute(layout.unwrap_or_else(identity));
        } else if let Some(&UnrankedMemRefType { element, memory_space }) = ty.get(cx) {
            self.code_and_attribute(code::UNRANKED_MEMREF, code::UNRANKED_MEMREF_IN_SPACE, memory_space);
            self.ty(element);
        } else if let Some(RankedTensorType { shape, element, encoding }) = ty.get(cx) {
            self.code_and_attribute(code::TENSOR, code::ENCODED_TENSOR, *encoding);
            self.shape_and_element(shape, *element);
        } else if let Some(&UnrankedTensorType { element }) = ty.get(cx) {
            self.unsigned(code::UNRANKED_TENSOR);
            self.ty(element);
        } else if let Some(vector) = ty.get::<VectorType>(cx) {
            self.unsigned(if vector.is_scalable() { code::SCALABLE_VECTOR } else { code::VECTOR });
            if vector.is_scalable() {
                self.list(vector.scalable.iter().copied(), Self::boolean);
            }
            self.shape_and_element(&vector.shape, vector.element);
        } else {
            return false;
        }
        true
    }

    /// Writes the code `without`, or else the code `with` and the attribute.
    fn code_and_attribute(&mut self, without: u64, with: u64, attr: Option<Attribute>) {
        self.unsigned(if attr.is_some() { with } else { without });
        if let Some(attr) = attr {
            self.attribute(attr);
        }
    }

    fn shape_and_element(&mut self, shape: &[Dim], element: Type) {
        self.list(shape, |out, size| out.signed(size.to_stored()));
        self.ty(element);
    }

    fn types(&mut self, types: &[Type]) {
        self.list(types.iter().copied(), Self::ty);
    }
}
