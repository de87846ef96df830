//! The syntax of typed parameters. As in ODS, a type or an attribute of one known definition loses its prefix, and a
//! builtin one is written in full. The full form is always read too. What is read is checked when its owner is made.

use super::ParamSyntax;
use crate::constraints::{Attr, TypeOf};
use crate::ir::{AttrConstraint, AttrSyntax, Attribute, Edges, IntegerAttr, Result, Tokens, TypeConstraint};
use crate::text::lexer::TokenKind;
use crate::text::{Parser, Printer};

#[diagnostic::do_not_recommend]
impl<C: TypeConstraint + ?Sized> ParamSyntax for TypeOf<C> {
    const __EDGES: Edges = Edges::starting(C::__STARTS).continuing(C::__CONTINUES);

    fn parse(p: &mut Parser<'_>) -> Result<Self> {
        let ty = match C::kind() {
            Some(def) => p.stripped_type(def)?,
            None => p.ty()?,
        };
        Ok(Self::unchecked(ty))
    }

    fn parse_optional(p: &mut Parser<'_>) -> Result<Option<Self>> {
        if C::kind().is_none() {
            return Ok(p.optional_type()?.map(Self::unchecked));
        }
        C::__STARTS.holds(p.spelling()).then(|| Self::parse(p)).transpose()
    }

    fn print(&self, p: &mut Printer<'_>) {
        if C::kind().is_some() { p.stripped_type(**self) } else { p.ty(**self) }
    }

    fn __print_qualified(&self, p: &mut Printer<'_>, _: bool) {
        p.ty(**self);
    }
}

#[diagnostic::do_not_recommend]
impl<C: AttrConstraint + ?Sized> ParamSyntax for Attr<C> {
    const __EDGES: Edges = Edges::starting(C::__STARTS).continuing(C::__CONTINUES);

    fn parse(p: &mut Parser<'_>) -> Result<Self> {
        let cx = p.context();
        let attr = match C::SYNTAX {
            AttrSyntax::Stripped(def) => p.stripped_attribute(def())?,
            AttrSyntax::SymbolName if p.at(TokenKind::At) => Attribute::string(cx, p.symbol_name()?),
            AttrSyntax::List(element) if p.peek("[") => p.dense_list(element(cx))?,
            AttrSyntax::Keyword(cases, ty) if !p.at(TokenKind::Integer) => {
                Attribute::int(cx, ty(cx), p.enum_value(cases())?.cast_signed())
            }
            _ => p.attribute()?,
        };
        Ok(Self::unchecked(attr))
    }

    fn parse_optional(p: &mut Parser<'_>) -> Result<Option<Self>> {
        // Read in full, or by an alias.
        let starts = C::__STARTS.or(Tokens::HASH);
        let is_next = starts.holds(p.spelling()) || C::__DEF.starts(true).holds(p.spelling());
        is_next.then(|| Self::parse(p)).transpose()
    }

    fn print(&self, p: &mut Printer<'_>) {
        let attr = **self;
        let cx = p.context();
        match C::SYNTAX {
            AttrSyntax::Stripped(_) => p.stripped_attribute(attr),
            AttrSyntax::SymbolName if let Some(name) = attr.as_text(cx) => p.symbol_name(name),
            AttrSyntax::List(_) => p.dense_list(attr),
            AttrSyntax::Keyword(cases, _)
                if let Some(bits) = attr.get::<IntegerAttr>(cx).and_then(|it| it.value.to_u64()) =>
            {
                p.enum_value(cases(), bits)
            }
            _ => p.attribute(attr),
        }
    }

    fn __print_qualified(&self, p: &mut Printer<'_>, _: bool) {
        p.attribute(**self);
    }
}
