//! Dense arrays, and dense, sparse and resource elements.
//!
//! The type of elements comes after them. So a literal is read twice, for its shape and then for
//! its values, and nothing is stored in between.

use smallvec::{SmallVec, smallvec};

use super::literals::IntegerRange;
use super::{Parser, Position};
use crate::ir::{
    Attribute, BlobResource, DenseArrayAttr, DenseElementsAttr, DenseResourceAttr, DenseStringsAttr, Dim,
    FloatFormat, Result, Scalar, ScalarLayout, SparseElementsAttr, Type,
};
use crate::text::lexer::{self, Token, TokenKind};
use crate::{ensure, message};

type Shape = SmallVec<[Dim; 4]>;

/// A literal whose brackets have been checked.
struct Literal {
    first: Token,
    /// Empty unless it is a list.
    shape: Shape,
    /// The number of its numbers or strings.
    count: usize,
}

/// How to turn a literal into a stored number.
#[derive(Clone, Copy)]
enum Conversion {
    Float(FloatFormat),
    Int(IntegerRange),
    Bit(IntegerRange),
}

fn describe(shape: &[Dim]) -> String {
    format!("{shape:?}")
}

/// Dense arrays.
impl Parser<'_> {
    /// Reads `[1, 2]` as a dense array of the type `element`.
    pub fn dense_list(&mut self, element: Type) -> Result<Attribute> {
        let position = self.position();
        let conversion = self.array_conversion(element)?;
        let mut data = Vec::new();
        let len = self.delimited("[", "]", |p| p.scalar(conversion, &mut data))?.len();
        self.locate(position, Attribute::new(self.cx, DenseArrayAttr { element, len, data }))
    }

    pub(super) fn dense_array(&mut self) -> Result<Attribute> {
        self.expect("<")?;
        let element = self.ty()?;
        let conversion = self.array_conversion(element)?;
        let mut data = Vec::new();
        let mut len = 0;
        if !self.at(TokenKind::Greater) {
            self.expect(":")?;
            let item = |p: &mut Self| match conversion {
                Conversion::Bit(_) => p.boolean().map(|bit| data.push(bit.into())),
                _ => p.scalar(conversion, &mut data),
            };
            len = self.list(item)?.len();
        }
        self.expect(">")?;
        Attribute::new(self.cx, DenseArrayAttr { element, len, data })
    }

    fn array_conversion(&self, element: Type) -> Result<Conversion> {
        self.conversion(self.locate(Position(self.previous_end), DenseArrayAttr::layout(self.cx, element))?)
    }

    fn conversion(&self, layout: ScalarLayout) -> Result<Conversion> {
        Ok(match layout.format {
            Some(format) => Conversion::Float(format),
            None if layout.width == 1 => Conversion::Bit(self.integer_range(self.position(), layout.ty)?),
            None => Conversion::Int(self.integer_range(self.position(), layout.ty)?),
        })
    }

    /// Reads a number, and appends its bytes.
    #[inline]
    fn scalar(&mut self, conversion: Conversion, data: &mut Vec<u8>) -> Result {
        match conversion {
            Conversion::Float(format) => Scalar::Float(self.float(format)?).write_le_bytes(data),
            Conversion::Bit(_) if self.at(TokenKind::Bare) => data.push(self.boolean()?.into()),
            Conversion::Int(range) | Conversion::Bit(range) => {
                let number = self.number()?;
                self.int_value(number, range)?.write_le_bytes(data);
            }
        }
        Ok(())
    }
}

/// Elements.
impl Parser<'_> {
    pub(super) fn dense_elements(&mut self, known: Option<Type>) -> Result<Attribute> {
        self.expect("<")?;
        let literal = if self.at(TokenKind::Greater) { self.empty_literal() } else { self.literal()? };
        self.expect(">")?;
        let ty = self.elements_type(known)?;
        self.elements(&literal, ty)
    }

    pub(super) fn sparse_elements(&mut self, known: Option<Type>) -> Result<Attribute> {
        self.expect("<")?;
        let mut indices = self.empty_literal();
        let mut values = self.empty_literal();
        if !self.at(TokenKind::Greater) {
            if self.at(TokenKind::String) {
                return Err(self.expected_here("the indices of the values"));
            }
            indices = self.literal()?;
            self.expect(",")?;
            values = self.literal()?;
        }
        self.expect(">")?;
        let cx = self.cx;
        let ty = self.elements_type(known)?;
        ty.constant_element_count(cx)?;
        // A bare number stands for one index with that number in every dimension, and for a splat of values.
        let one_or_no_row =
            [Dim::from(indices.count.min(1) as i64), Dim::from(ty.rank(cx).unwrap_or(0) as i64)];
        let indices_shape = if indices.shape.is_empty() { &one_or_no_row[..] } else { &indices.shape };
        let values_shape = if values.shape.is_empty() { &indices_shape[..1] } else { &values.shape };
        let indices_type = Type::tensor(cx, indices_shape.iter().copied(), Type::I64)?;
        let values_type = Type::tensor(cx, values_shape.iter().copied(), ty.element_type_or_self(cx))?;
        let indices = self.elements(&indices, indices_type)?;
        let values = self.elements(&values, values_type)?;
        Attribute::new(cx, SparseElementsAttr { ty, indices, values })
    }

    pub(super) fn dense_resource(&mut self, known: Option<Type>) -> Result<Attribute> {
        self.expect("<")?;
        let resource = self.resource()?;
        self.expect(">")?;
        let ty = self.elements_type(known)?;
        Attribute::new(self.cx, DenseResourceAttr { ty, resource })
    }

    /// Has the names of `resources` stand for them, and not for new ones.
    pub(crate) fn know_resources(&mut self, resources: &[BlobResource]) {
        self.resources.extend(resources.iter().map(|&resource| (resource.name(), resource)));
    }

    /// Reads the name of a resource. Within a file, one name is one resource.
    pub(super) fn resource(&mut self) -> Result<BlobResource> {
        self.require_main()?;
        let cx = self.cx;
        let name = self.name().ok_or_else(|| self.expected_here("the name of a resource"))?;
        Ok(*self.resources.entry(name).or_insert_with(|| BlobResource::new(cx, name.text(cx))))
    }

    fn elements_type(&mut self, known: Option<Type>) -> Result<Type> {
        if let Some(ty) = known {
            return Ok(ty);
        }
        self.expect(":")?;
        self.ty()
    }

    fn empty_literal(&self) -> Literal {
        Literal { first: self.token, shape: Shape::new(), count: 0 }
    }

    fn literal(&mut self) -> Result<Literal> {
        let first = self.token;
        let mut count = 0;
        let shape = self.skip_literal(&mut count)?;
        Ok(Literal { first, shape, count })
    }

    fn skip_literal(&mut self, count: &mut usize) -> Result<Shape> {
        if self.at(TokenKind::LSquare) {
            return self.nested(|p| p.skip_list(count));
        }
        self.skip_element(count).map(|()| Shape::new())
    }

    fn skip_list(&mut self, count: &mut usize) -> Result<Shape> {
        let mut inner: Option<Shape> = None;
        let items = self.delimited("[", "]", |p| {
            // In a list of numbers there are no shapes to compare.
            if inner.as_ref().is_some_and(Shape::is_empty) && !p.at(TokenKind::LSquare) {
                return p.skip_element(count);
            }
            let shape = p.skip_literal(count)?;
            let first = inner.get_or_insert_with(|| shape.clone());
            if *first != shape {
                let first = describe(first);
                let shape = describe(&shape);
                return Err(p.error(message!(
                    "the items of a list must have one shape; found {first}, then {shape}"
                )));
            }
            Ok(())
        })?;
        let mut shape: Shape = smallvec![Dim::from(items.len() as i64)];
        shape.extend(inner.unwrap_or_default());
        Ok(shape)
    }

    fn skip_element(&mut self, count: &mut usize) -> Result {
        if !self.eat_kind(TokenKind::LParen) {
            return self.skip_scalar(count);
        }
        self.skip_scalar(count)?;
        self.expect(",")?;
        self.skip_scalar(count)?;
        self.expect(")")
    }

    #[inline]
    fn skip_scalar(&mut self, count: &mut usize) -> Result {
        *count += 1;
        if matches!(self.token.kind, TokenKind::Integer | TokenKind::Float | TokenKind::Minus) {
            self.number().map(drop)
        } else if self.eat_kind(TokenKind::String) || self.optional_boolean().is_some() {
            Ok(())
        } else {
            Err(self.expected_here("a number, 'true', 'false' or a string"))
        }
    }

    /// The dense attribute of the type `ty` that `literal` spells.
    fn elements(&mut self, literal: &Literal, ty: Type) -> Result<Attribute> {
        let cx = self.cx;
        let total = ty.constant_element_count(cx)?;
        let layout = ScalarLayout::of(cx, ty.element_type_or_self(cx));
        if let (TokenKind::String, Some(layout)) = (literal.first.kind, layout) {
            self.conversion(layout)?;
            let data = self.hex_elements(literal.first, layout, total)?;
            return Attribute::new(cx, DenseElementsAttr { ty, data });
        }
        let is_list = !literal.shape.is_empty();
        ensure!(
            !is_list || ty.shape(cx) == Some(&literal.shape),
            "these elements have the shape {}, which is not that of {ty}",
            describe(&literal.shape)
        );
        let parts = layout.map_or(1, |layout| layout.parts as u64);
        let found = literal.count as u64;
        ensure!(
            found == total * parts || !is_list && found == parts,
            "expected {} values for {ty}, found {found}",
            total * parts
        );
        let Some(layout) = layout else {
            let mut values = Vec::with_capacity(literal.count);
            self.reread(literal, |p| p.string().map(|value| values.push(value)))?;
            return Attribute::new(cx, DenseStringsAttr { ty, values });
        };
        let conversion = self.conversion(layout)?;
        // A number is written as up to 16 bytes and then cut to its size, so the last needs that much room.
        let mut data = Vec::with_capacity(literal.count * layout.scalar_size().min(16) + 16);
        self.reread(literal, |p| p.scalar(conversion, &mut data))?;
        Attribute::new(cx, DenseElementsAttr { ty, data })
    }

    /// Goes back to call `scalar` at each number or string of `literal`.
    fn reread(&mut self, literal: &Literal, mut scalar: impl FnMut(&mut Self) -> Result) -> Result {
        use TokenKind::{Comma, LParen, LSquare, RParen, RSquare};
        let after = self.bookmark();
        self.token = literal.first;
        for _ in 0..literal.count {
            while matches!(self.token.kind, Comma | LSquare | RSquare | LParen | RParen) {
                self.advance();
            }
            scalar(self)?;
        }
        self.return_to(after);
        Ok(())
    }

    fn hex_elements(&self, token: Token, layout: ScalarLayout, total: u64) -> Result<Vec<u8>> {
        let Some(bytes) = lexer::unquote_hex(self.spelling_of(token)) else {
            return Err(
                self.error_at(Position(token.start), "expected '0x' and pairs of hex digits in this string")
            );
        };
        if layout.is_packed() { DenseElementsAttr::unpack_bits(&bytes, total) } else { Ok(bytes) }
    }
}
