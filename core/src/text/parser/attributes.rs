//! The builtin attributes, told apart by their first token. Dense ones are in `elements`, and those of dialects in `dialect`.

use rustc_hash::FxHashSet;

use super::{Parser, Position};
use crate::ir::{
    AffineMapAttr, Attribute, Dim, DistinctAttr, FloatAttr, IntegerAttr, IntegerSetAttr, Name, NamedAttr,
    Result, StringAttr, SymbolRefAttr, Type,
};
use crate::message;
use crate::text::lexer::{self, TokenKind};

/// Attributes.
impl Parser<'_> {
    /// Reads an attribute.
    pub fn attribute(&mut self) -> Result<Attribute> {
        self.any_attribute(None)?.ok_or_else(|| self.expected("an attribute"))
    }

    /// Reads an attribute, if one is next.
    pub fn optional_attribute(&mut self) -> Result<Option<Attribute>> {
        self.any_attribute(None)
    }

    /// Reads an attribute that is written without its `: type`.
    pub fn attribute_of_type(&mut self, ty: Type) -> Result<Attribute> {
        self.any_attribute(Some(ty))?.ok_or_else(|| self.expected("an attribute"))
    }

    /// Reads an attribute that is written without its `: type`, if one is next.
    pub fn optional_attribute_of_type(&mut self, ty: Type) -> Result<Option<Attribute>> {
        self.any_attribute(Some(ty))
    }

    /// Reads `{name = value, flag}`, and gives the entries as they were written.
    pub fn attr_dict(&mut self) -> Result<Vec<NamedAttr>> {
        let mut entries = Vec::new();
        let mut keys = FxHashSet::default();
        self.delimited("{", "}", |p| {
            let position = p.position();
            let name = p.dictionary_key()?;
            if !keys.insert(name) {
                return Err(p.error_at(position, message!("the key '{name}' is in the dictionary twice")));
            }
            let value = if p.eat_kind(TokenKind::Equal) { p.attribute()? } else { Attribute::UNIT };
            entries.push(NamedAttr { name, value });
            Ok(())
        })?;
        Ok(entries)
    }

    /// Reads a dictionary, if one is next.
    #[inline]
    pub fn optional_attr_dict(&mut self) -> Result<Vec<NamedAttr>> {
        if self.at(TokenKind::LBrace) { self.attr_dict() } else { Ok(Vec::new()) }
    }

    /// Reads `attributes` and a dictionary, if that keyword is next.
    pub fn optional_attr_dict_with_keyword(&mut self) -> Result<Vec<NamedAttr>> {
        if self.eat("attributes") { self.attr_dict() } else { Ok(Vec::new()) }
    }

    fn dictionary_key(&mut self) -> Result<Name> {
        if self.peek("\"\"") {
            return Err(self.error("the name of an attribute can't be empty"));
        }
        self.name().ok_or_else(|| self.expected("the name of an attribute"))
    }

    /// Reads a bare word or a string, if one is next.
    pub(super) fn name(&mut self) -> Option<Name> {
        let token = self.take(TokenKind::Bare).or_else(|| self.take(TokenKind::String))?;
        Some(Name::new(self.cx, lexer::unquote(token)))
    }

    fn any_attribute(&mut self, ty: Option<Type>) -> Result<Option<Attribute>> {
        let position = self.position();
        let attr = match self.token.kind {
            TokenKind::Integer | TokenKind::Float | TokenKind::Minus => self.number_attribute(ty),
            TokenKind::String => self.string_attribute(ty),
            TokenKind::At => self.symbol_reference(),
            TokenKind::Hash => self.nested(|p| p.dialect_attribute(ty)),
            TokenKind::LSquare => {
                self.nested(|p| Ok(Attribute::array(p.cx, p.delimited("[", "]", Self::attribute)?)))
            }
            TokenKind::LBrace => self.cached(self.find_nearby(b'}').map(|brace| brace + 1), &|p| {
                p.nested(|p| Attribute::dictionary(p.cx, p.attr_dict()?))
            }),
            _ => match self.spelling() {
                "true" | "false" => self.boolean().map(Attribute::bool),
                "unit" => self.keyword().map(|_| Attribute::UNIT),
                "array" => self.cached(self.likely_end(), &|p| p.after_keyword(&Self::dense_array)),
                "strided" => self.after_keyword(&Self::strided_layout),
                "affine_map" => {
                    self.cached(self.likely_end(), &|p| p.after_keyword(&Self::affine_map_attribute))
                }
                "affine_set" => self.after_keyword(&Self::integer_set_attribute),
                "dense" => self.after_keyword(&|p| p.dense_elements(ty)),
                "sparse" => self.after_keyword(&|p| p.sparse_elements(ty)),
                "dense_resource" => self.after_keyword(&|p| p.dense_resource(ty)),
                "distinct" => self.after_keyword(&Self::distinct_attribute),
                "loc" => self.location().map(|location| location.to_attribute(self.cx)),
                _ => return Ok(self.optional_type()?.map(|ty| Attribute::of_type(self.cx, ty))),
            },
        };
        self.locate(position, attr).map(Some)
    }

    fn after_keyword(
        &mut self,
        parse: &(dyn Fn(&mut Self) -> Result<Attribute> + Sync),
    ) -> Result<Attribute> {
        self.advance();
        self.nested(parse)
    }

    /// The type that is known, or else the one after a `:`, or else `default`.
    fn trailing_type(&mut self, known: Option<Type>, default: Type) -> Result<Type> {
        match known {
            Some(ty) => Ok(ty),
            None if self.eat_kind(TokenKind::Colon) => self.ty(),
            None => Ok(default),
        }
    }

    fn number_attribute(&mut self, ty: Option<Type>) -> Result<Attribute> {
        let number = self.number()?;
        let position = Position(number.token.start);
        let is_float = number.token.kind == TokenKind::Float;
        let ty = self.trailing_type(ty, if is_float { Type::F64 } else { Type::I64 })?;
        if let Some(format) = ty.float_format(self.cx) {
            return Ok(Attribute::intern(
                self.cx,
                FloatAttr { ty, value: self.float_value(number, format)? },
            ));
        }
        if is_float {
            // MLIR reports this at the next token, and tools compare lines.
            return Err(self.error(message!("a float needs a float type, found {ty}")));
        }
        let range = self.integer_range(position, ty)?;
        Ok(Attribute::intern(self.cx, IntegerAttr { ty, value: self.int_value(number, range)? }))
    }

    fn string_attribute(&mut self, ty: Option<Type>) -> Result<Attribute> {
        let value = self.string()?;
        let ty = self.trailing_type(ty, Type::NONE)?;
        Ok(Attribute::intern(self.cx, StringAttr { value, ty }))
    }

    fn symbol_reference(&mut self) -> Result<Attribute> {
        let name = |p: &mut Self| match p.take(TokenKind::At) {
            Some(token) => Ok(Name::new(p.cx, lexer::unquote(&token[1..]))),
            None => Err(p.expected_here("a symbol after '::'")),
        };
        let root = name(self)?;
        let mut nested = Vec::new();
        while self.at(TokenKind::Colon) {
            let second = lexer::token_at(self.text.as_bytes(), self.token.end);
            if second.kind != TokenKind::Colon {
                break;
            }
            self.resume_at(second.end);
            nested.push(name(self)?);
        }
        Ok(Attribute::intern(self.cx, SymbolRefAttr { root, nested }))
    }

    fn strided_layout(&mut self) -> Result<Attribute> {
        let stride = |p: &mut Self| {
            let position = p.position();
            if p.eat_kind(TokenKind::Question) {
                return Ok(Dim::DYNAMIC);
            }
            let stride = p.optional_integer::<i64>()?.map(Dim::from).filter(|stride| !stride.is_dynamic());
            stride.ok_or_else(|| p.error_at(position, "expected a 64-bit signed integer or '?'"))
        };
        self.expect("<")?;
        let strides = self.delimited("[", "]", stride)?;
        let mut offset = Dim::from(0);
        if self.eat_kind(TokenKind::Comma) {
            self.expect("offset")?;
            self.expect(":")?;
            offset = stride(self)?;
        }
        self.expect(">")?;
        Ok(Attribute::strided(self.cx, strides, offset))
    }

    fn affine_map_attribute(&mut self) -> Result<Attribute> {
        self.expect("<")?;
        let map = self.affine_map()?;
        self.expect(">")?;
        Attribute::new(self.cx, AffineMapAttr { map })
    }

    fn integer_set_attribute(&mut self) -> Result<Attribute> {
        self.expect("<")?;
        let set = self.integer_set()?;
        self.expect(">")?;
        Attribute::new(self.cx, IntegerSetAttr { set })
    }

    fn distinct_attribute(&mut self) -> Result<Attribute> {
        self.require_main()?;
        self.expect("[")?;
        let number: u64 = self.integer()?;
        self.expect("]")?;
        self.expect("<")?;
        let value = if self.at(TokenKind::Greater) { Attribute::UNIT } else { self.attribute()? };
        self.expect(">")?;
        let cx = self.cx;
        let attr = *self.distinct.entry(number).or_insert_with(|| Attribute::distinct(cx, value));
        self.distinct_numbers.insert(attr, number);
        match attr.get::<DistinctAttr>(cx) {
            Some(first) if first.value != value => {
                crate::bail!(
                    "'distinct[{number}]' holds {} earlier in the file, and {value} here",
                    first.value
                )
            }
            _ => Ok(attr),
        }
    }
}
