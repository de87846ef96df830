//! The builtin types.
//!
//! The lexer doesn't know shapes: it takes the `x4xf32` of `2x4xf32` for one name. So after each size the parser goes on
//! from the byte after the `x`.

use super::Parser;
use crate::ir::{
    Attribute, ComplexType, Dim, FloatFormat, IntegerType, MemRefType, RankedTensorType, Result, Signedness,
    Type, UnrankedMemRefType, UnrankedTensorType, VectorType,
};
use crate::message;
use crate::text::lexer::TokenKind;

/// The signedness and the digits of a keyword such as `si8`.
fn integer_keyword(keyword: &str) -> Option<(Signedness, &str)> {
    let (signedness, digits) = match keyword.as_bytes() {
        [b'i', _, ..] => (Signedness::Signless, &keyword[1..]),
        [b's', b'i', _, ..] => (Signedness::Signed, &keyword[2..]),
        [b'u', b'i', _, ..] => (Signedness::Unsigned, &keyword[2..]),
        _ => return None,
    };
    digits.bytes().all(|digit| digit.is_ascii_digit()).then_some((signedness, digits))
}

/// Types.
impl Parser<'_> {
    /// Reads a type.
    #[inline]
    pub fn ty(&mut self) -> Result<Type> {
        self.optional_type()?.ok_or_else(|| self.expected("a type"))
    }

    /// Reads a type, if one is next.
    pub fn optional_type(&mut self) -> Result<Option<Type>> {
        // The commonest types have fixed handles. Looking them up would cost 5 % more in all.
        let ty = match self.text.as_bytes().get(self.token.start..self.token.end) {
            Some(b"i1") => Type::I1,
            Some(b"i8") => Type::I8,
            Some(b"i16") => Type::I16,
            Some(b"i32") => Type::I32,
            Some(b"i64") => Type::I64,
            Some(b"index") => Type::INDEX,
            Some(b"f16") => Type::F16,
            Some(b"f32") => Type::F32,
            Some(b"f64") => Type::F64,
            _ => return self.uncommon_type(),
        };
        self.advance();
        Ok(Some(ty))
    }

    #[inline(never)]
    fn uncommon_type(&mut self) -> Result<Option<Type>> {
        let keyword = match self.token.kind {
            TokenKind::Bare => self.spelling(),
            TokenKind::Bang => return self.dialect_type().map(Some),
            // That of an op in generic form ends its line.
            TokenKind::LParen => {
                return self.cached(self.find_nearby(b'\n'), &|p| p.nested(Self::function_type)).map(Some);
            }
            _ => return Ok(None),
        };
        let ty = match keyword {
            "none" => Type::NONE,
            "tensor" => return self.bracketed_type(Self::tensor),
            "memref" => return self.bracketed_type(Self::memref),
            "vector" => return self.bracketed_type(Self::vector),
            "complex" => return self.bracketed_type(Self::complex),
            "tuple" => return self.bracketed_type(Self::tuple),
            _ => match (integer_keyword(keyword), FloatFormat::from_name(keyword)) {
                (Some((signedness, digits)), _) => self.integer_type(signedness, digits)?,
                (_, Some(format)) => Type::float(self.cx, format),
                _ => return Ok(None),
            },
        };
        self.advance();
        Ok(Some(ty))
    }

    /// Reads one or more types with commas between them.
    pub fn types(&mut self) -> Result<Vec<Type>> {
        self.list(Self::ty)
    }

    /// Reads what follows the `->` of a function type: one type, or any number in parentheses.
    pub fn result_types(&mut self) -> Result<Vec<Type>> {
        if self.at(TokenKind::LParen) { self.delimited("(", ")", Self::ty) } else { Ok(vec![self.ty()?]) }
    }

    /// Reads `->` and [`result_types`](Self::result_types), if the arrow is next.
    pub fn optional_arrow_types(&mut self) -> Result<Vec<Type>> {
        if self.eat_kind(TokenKind::Arrow) { self.result_types() } else { Ok(Vec::new()) }
    }

    /// Reads sizes that each end in `x`, as in `4x?x`. There may be none.
    pub fn dimensions_with_x(&mut self) -> Result<Vec<Dim>> {
        let mut shape = Vec::new();
        while let Some((size, end)) = self.peek_dimension()? {
            shape.push(size);
            self.expect_x_after(end)?;
        }
        Ok(shape)
    }

    /// Reads sizes with `x` between them, as in `4x?`. There may be none.
    pub fn dimension_list(&mut self) -> Result<Vec<Dim>> {
        let mut shape = Vec::new();
        while let Some((size, end)) = self.peek_dimension()? {
            shape.push(size);
            if !self.eat_x_after(end) {
                return Ok(shape);
            }
        }
        if shape.is_empty() { Ok(shape) } else { Err(self.expected("a size")) }
    }

    /// The size that is next, and where it ends.
    fn peek_dimension(&self) -> Result<Option<(Dim, usize)>> {
        Ok(Some(match self.token.kind {
            TokenKind::Question => (Dim::DYNAMIC, self.token.end),
            // In `0x4xf32`, the lexer took `0x4` for a hexadecimal number.
            TokenKind::Integer if self.spelling().starts_with("0x") => (Dim::from(0), self.token.start + 1),
            TokenKind::Integer => match self.spelling().parse::<i64>() {
                Ok(size) => (Dim::from(size), self.token.end),
                Err(_) => return Err(self.error(message!("a size can be at most {}", i64::MAX))),
            },
            _ => return Ok(None),
        }))
    }

    /// Goes on after `end`, and after an `x` there, which the lexer would join to what follows it.
    fn eat_x_after(&mut self, mut end: usize) -> bool {
        if self.text.as_bytes().get(end) != Some(&b'x') {
            self.resume_at(end);
            if !self.spelling().starts_with('x') {
                return false;
            }
            end = self.token.start;
        }
        self.resume_at(end + 1);
        true
    }

    fn expect_x_after(&mut self, end: usize) -> Result {
        if self.eat_x_after(end) { Ok(()) } else { Err(self.expected("'x' after a size")) }
    }

    fn integer_type(&self, signedness: Signedness, digits: &str) -> Result<Type> {
        match digits.parse() {
            Ok(width @ ..=IntegerType::MAX_WIDTH) => {
                Ok(Type::intern(self.cx, IntegerType { width, signedness }))
            }
            _ => Err(self.error(message!("an integer type has at most {} bits", IntegerType::MAX_WIDTH))),
        }
    }

    fn function_type(&mut self) -> Result<Type> {
        let inputs = self.delimited("(", ")", Self::ty)?;
        self.expect("->")?;
        Ok(Type::function(self.cx, inputs, self.result_types()?))
    }

    /// Reads `keyword<…>`, where `inside` reads what follows the `<`.
    fn bracketed_type(&mut self, inside: fn(&mut Self) -> Result<Type>) -> Result<Option<Type>> {
        let parse = |p: &mut Self| {
            let position = p.position();
            p.advance();
            p.expect("<")?;
            let ty = inside(p);
            p.locate(position, ty)
        };
        self.cached(self.likely_end(), &|p| p.nested(parse)).map(Some)
    }

    fn complex(&mut self) -> Result<Type> {
        let element = self.ty()?;
        self.expect(">")?;
        Type::new(self.cx, ComplexType { element })
    }

    fn tuple(&mut self) -> Result<Type> {
        let elements = if self.at(TokenKind::Greater) { Vec::new() } else { self.types()? };
        self.expect(">")?;
        Ok(Type::tuple(self.cx, elements))
    }

    fn vector(&mut self) -> Result<Type> {
        let mut shape = Vec::new();
        let mut scalable = Vec::new();
        loop {
            let in_brackets = self.eat_kind(TokenKind::LSquare);
            let Some((size, mut end)) = self.peek_dimension()? else {
                if in_brackets {
                    return Err(self.expected("a size"));
                }
                break;
            };
            if in_brackets {
                self.resume_at(end);
                end = self.token.end;
                if !self.at(TokenKind::RSquare) {
                    return Err(self.expected("']' after a scalable size"));
                }
            }
            shape.push(size);
            scalable.push(in_brackets);
            self.expect_x_after(end)?;
        }
        let element = self.ty()?;
        self.expect(">")?;
        Type::new(self.cx, VectorType { shape, scalable, element })
    }

    /// Reads `*x`, for which it gives `None`, or sizes.
    fn shape(&mut self) -> Result<Option<Vec<Dim>>> {
        if self.at(TokenKind::Star) {
            self.expect_x_after(self.token.end).map(|()| None)
        } else {
            self.dimensions_with_x().map(Some)
        }
    }

    fn tensor(&mut self) -> Result<Type> {
        let shape = self.shape()?;
        let element = self.ty()?;
        let encoding = if self.eat_kind(TokenKind::Comma) { self.optional_attribute()? } else { None };
        self.expect(">")?;
        match shape {
            Some(shape) => Type::new(self.cx, RankedTensorType { shape, element, encoding }),
            None if encoding.is_some() => Err(self.error("an unranked tensor can't have an encoding")),
            None => Type::new(self.cx, UnrankedTensorType { element }),
        }
    }

    fn memref(&mut self) -> Result<Type> {
        let shape = self.shape()?;
        let element = self.ty()?;
        let mut layout: Option<Attribute> = None;
        let mut memory_space = None;
        while self.eat_kind(TokenKind::Comma) {
            let position = self.position();
            let attr = self.attribute()?;
            if memory_space.is_some() {
                return Err(self.error_at(position, "a memref has one memory space, and it comes last"));
            } else if attr.as_layout(self.cx).is_none() {
                memory_space = Some(attr);
            } else if shape.is_none() {
                return Err(self.error_at(position, "an unranked memref can't have a layout"));
            } else if layout.replace(attr).is_some() {
                self.warn_at(position, "a memref has one layout; this one replaces the one before it");
            }
        }
        self.expect(">")?;
        match shape {
            Some(shape) => Type::new(self.cx, MemRefType { shape, element, layout, memory_space }),
            None => Type::new(self.cx, UnrankedMemRefType { element, memory_space }),
        }
    }
}
