//! The encodings of the builtin types.

use super::Decoder;
use crate::bytecode::format::{FLOAT_CODES, type_code as code};
use crate::ir::{
    Attribute, ComplexType, Dim, IntegerType, MemRefType, RankedTensorType, Result, Signedness, Type,
    UnrankedMemRefType, UnrankedTensorType, VectorType,
};
use crate::{bail, ensure};

impl Decoder<'_> {
    pub(super) fn builtin_type(&mut self) -> Result<Type> {
        let cx = self.cx;
        let code = self.unsigned()?;
        match code {
            code::INTEGER => self.integer_type(),
            code::INDEX => Ok(Type::INDEX),
            code::NONE => Ok(Type::NONE),
            code::FUNCTION => Ok(Type::function(cx, self.list(Self::ty)?, self.list(Self::ty)?)),
            code::TUPLE => Ok(Type::tuple(cx, self.list(Self::ty)?)),
            code::COMPLEX => Type::new(cx, ComplexType { element: self.ty()? }),
            code::MEMREF | code::MEMREF_IN_SPACE => {
                let memory_space = self.attribute_if(code == code::MEMREF_IN_SPACE)?;
                let shape = self.shape()?;
                let element = self.ty()?;
                Type::new(cx, MemRefType { shape, element, layout: Some(self.attribute()?), memory_space })
            }
            code::UNRANKED_MEMREF | code::UNRANKED_MEMREF_IN_SPACE => {
                let memory_space = self.attribute_if(code == code::UNRANKED_MEMREF_IN_SPACE)?;
                Type::new(cx, UnrankedMemRefType { element: self.ty()?, memory_space })
            }
            code::TENSOR | code::ENCODED_TENSOR => {
                let encoding = self.attribute_if(code == code::ENCODED_TENSOR)?;
                Type::new(cx, RankedTensorType { shape: self.shape()?, element: self.ty()?, encoding })
            }
            code::UNRANKED_TENSOR => Type::new(cx, UnrankedTensorType { element: self.ty()? }),
            code::VECTOR => Type::vector(cx, self.shape()?, self.ty()?),
            code::SCALABLE_VECTOR => {
                let scalable = self.list(Self::boolean)?;
                let shape = self.shape()?;
                ensure!(
                    scalable.len() == shape.len(),
                    "a vector must say of each size whether it is scalable"
                );
                Type::new(cx, VectorType { shape, scalable, element: self.ty()? })
            }
            _ => match FLOAT_CODES.iter().find(|&&(float_code, _)| float_code == code) {
                Some(&(_, format)) => Ok(Type::float(cx, format)),
                None => bail!("no builtin type has the code {code}"),
            },
        }
    }

    /// The two low bits are the signedness, and the others the width.
    fn integer_type(&mut self) -> Result<Type> {
        let bits = self.unsigned()?;
        let signedness = match bits & 3 {
            0 => Signedness::Signless,
            1 => Signedness::Signed,
            2 => Signedness::Unsigned,
            _ => bail!("an integer type is signless, signed or unsigned"),
        };
        Type::new(self.cx, IntegerType { width: (bits >> 2).try_into().unwrap_or(u32::MAX), signedness })
    }

    fn shape(&mut self) -> Result<Vec<Dim>> {
        self.list(|input| input.signed().map(Dim::from))
    }

    pub(super) fn attribute_if(&mut self, is_present: bool) -> Result<Option<Attribute>> {
        is_present.then(|| self.attribute()).transpose()
    }
}
