//! Parses an op by its format.

use std::cell::Cell;

use super::{Bindings, Clause, Element, Format, Optional, Typed};
use crate::ir::{Arity, AttrSyntax, Attribute, Block, FunctionType, Op, OpDef, Region, Result, Type};
use crate::message;
use crate::text::OpParser;
use crate::text::lexer::TokenKind;
use crate::traits::SingleBlock;

thread_local! {
    /// The bindings of the last op, whose buffers the next one uses again.
    static SPARE: Cell<Option<Box<Bindings>>> = const { Cell::new(None) };
}

impl Format {
    #[inline]
    pub(in crate::text::op) fn parse(&self, p: &mut OpParser<'_>, def: &'static OpDef) -> Result<Op> {
        let mut bound = SPARE.take().unwrap_or_else(|| Box::new(Bindings::new(def)));
        bound.reset(def);
        Parsing { p, def, bound: &mut bound }.sequence(self.elements, None)?;
        bound.resolve(p, def, self.plan(def))?;
        let op = p.create(&mut bound.state);
        SPARE.set(Some(bound));
        op
    }
}

struct Parsing<'p, 'a> {
    p: &'p mut OpParser<'a>,
    def: &'static OpDef,
    bound: &'p mut Bindings,
}

impl Parsing<'_, '_> {
    /// Parses `elements`. The flag `implied` is among them without any text, and is set.
    fn sequence(&mut self, elements: &[Element], implied: Option<usize>) -> Result {
        for &element in elements {
            match implied.filter(|&flag| element.attr() == Some(flag)) {
                Some(flag) => self.bound.state.attr_slots()[flag] = Some(Attribute::UNIT),
                None => self.element(element)?,
            }
        }
        Ok(())
    }

    #[inline]
    fn element(&mut self, element: Element) -> Result {
        match element {
            Element::Literal(literal) => return self.p.expect(literal),
            Element::NoSpace | Element::Space | Element::Newline => {}
            Element::Operand(field) => self.operands(field)?,
            Element::Operands => self.bound.all_operands = Some(self.p.operands()?),
            Element::Attr(field) => self.attr(field, self.def.attrs[field].constraint.syntax)?,
            Element::QualifiedAttr(field) => self.attr(field, AttrSyntax::Full)?,
            Element::Region(field) if !self.def.regions[field].variadic => {
                let region = self.region()?;
                self.bound.set_regions(field, &[region]);
            }
            Element::Region(field) => {
                self.region_list().map(|regions| self.bound.set_regions(field, &regions))?
            }
            Element::Regions => {
                self.region_list().map(|regions| self.bound.state.set_all_regions(regions))?
            }
            Element::Successor(field) if !self.def.successors[field].variadic => {
                let block = self.p.successor()?;
                self.bound.set_successors(field, &[block]);
            }
            Element::Successor(field) => {
                self.successor_list().map(|blocks| self.bound.set_successors(field, &blocks))?
            }
            Element::Successors => {
                self.successor_list().map(|blocks| self.bound.state.__successors(&blocks))?
            }
            Element::Type(of) => self.types(of, true)?,
            Element::QualifiedType(of) => self.types(of, false)?,
            Element::FunctionalType(inputs, outputs) => self.functional_type(inputs, outputs)?,
            Element::AttrDict => self.p.op_attrs()?,
            Element::AttrDictWithKeyword => self.p.op_attrs_with_keyword()?,
            Element::PropDict if self.p.peek("<") => self.p.op_properties(&mut self.bound.state)?,
            Element::PropDict => {}
            Element::Optional(group) => self.optional(group)?,
            Element::Oilist(clauses) => self.oilist(clauses)?,
            Element::Custom(directive) => (directive.parse)(self.p, self.bound)?,
        }
        Ok(())
    }

    #[inline]
    fn operands(&mut self, field: usize) -> Result {
        match self.def.operands[field].arity {
            Arity::Single => self.p.operand().map(|operand| self.bound.operands.set(field, &[operand])),
            Arity::Optional => {
                self.p.optional_operand().map(|operand| self.bound.set_operands(field, operand.as_slice()))
            }
            Arity::Variadic => {
                self.p.operand_list().map(|operands| self.bound.set_operands(field, &operands))
            }
            Arity::Nested(_) => {
                let lists = self.lists(|p| p.operand())?;
                self.bound.set_operand_lists(field, &lists);
                Ok(())
            }
        }
    }

    /// Reads `(a, b), (c)`.
    fn lists<T>(&mut self, item: fn(&mut OpParser<'_>) -> Result<T>) -> Result<Vec<Vec<T>>> {
        if self.p.peek("(") { self.p.list(|p| p.delimited("(", ")", item)) } else { Ok(Vec::new()) }
    }

    #[inline]
    fn types(&mut self, of: Typed, stripped: bool) -> Result {
        let field = of.field(self.def);
        let types = match field.map_or(Arity::Variadic, |field| field.arity) {
            Arity::Single => {
                let kind = field.and_then(|field| field.stripped_kind()).filter(|_| stripped);
                let ty = match kind {
                    Some(kind) => self.p.stripped_type(kind)?,
                    None => self.p.ty()?,
                };
                self.set_types(of, &[ty]);
                return Ok(());
            }
            Arity::Optional => self.p.optional_type()?.into_iter().collect(),
            Arity::Variadic => {
                let mut types: Vec<Type> = self.p.optional_type()?.into_iter().collect();
                while !types.is_empty() && self.p.eat(",") {
                    types.push(self.p.ty()?);
                }
                types
            }
            Arity::Nested(_) => self.lists(|p| p.ty())?.concat(),
        };
        self.set_types(of, &types);
        Ok(())
    }

    fn functional_type(&mut self, inputs: Typed, outputs: Typed) -> Result {
        let (position, ty) = (self.p.position(), self.p.ty()?);
        let Some(function) = ty.get::<FunctionType>(self.p.context()) else {
            return Err(self.p.error_at(position, message!("expected a function type, found {ty}")));
        };
        self.set_types(inputs, &function.inputs);
        self.set_types(outputs, &function.results);
        Ok(())
    }

    #[inline]
    fn set_types(&mut self, of: Typed, types: &[Type]) {
        match of {
            Typed::Field(field) => self.bound.set_types(field, types),
            Typed::Operands => self.bound.all_operand_types = Some(types.to_vec()),
            Typed::Results => self.bound.all_result_types = Some(types.to_vec()),
        }
    }

    fn attr(&mut self, field: usize, syntax: AttrSyntax) -> Result {
        let (cx, p) = (self.p.context(), &mut *self.p);
        let attr = match syntax {
            AttrSyntax::Full => p.attribute()?,
            // A `:` after it belongs to the op.
            AttrSyntax::Closed => p.attribute_of_type(Type::NONE)?,
            AttrSyntax::OfType(ty) => p.attribute_of_type(ty(cx))?,
            AttrSyntax::SymbolName => Attribute::string(cx, p.symbol_name()?),
            AttrSyntax::List(element) => p.dense_list(element(cx))?,
            AttrSyntax::Keyword(def, ty) => Attribute::int(cx, ty(cx), p.enum_value(def())?.cast_signed()),
            AttrSyntax::Stripped(def) => p.stripped_attribute(def())?,
        };
        self.bound.state.attr_slots()[field] = Some(attr);
        Ok(())
    }

    /// Reads the attribute if it is next, and tells whether it was.
    fn optional_attr(&mut self, field: usize, syntax: AttrSyntax) -> Result<bool> {
        let (cx, start, p) = (self.p.context(), self.p.position(), &mut *self.p);
        let attr = match syntax {
            AttrSyntax::Full => p.optional_attribute()?,
            AttrSyntax::Closed => p.optional_attribute_of_type(Type::NONE)?,
            AttrSyntax::OfType(ty) => p.optional_attribute_of_type(ty(cx))?,
            _ => {
                let is_next = match syntax {
                    AttrSyntax::SymbolName => p.at(TokenKind::At),
                    AttrSyntax::List(_) => p.peek("["),
                    AttrSyntax::Keyword(def, _) => {
                        p.at(TokenKind::String) || def().cases.iter().any(|case| p.peek(case.keyword))
                    }
                    _ => p.peek("<") || p.at(TokenKind::Hash),
                };
                return if is_next { self.attr(field, syntax).map(|()| true) } else { Ok(false) };
            }
        };
        // An attribute of another kind belongs to what follows the group.
        let has_its_type =
            |attr: Attribute| matches!(syntax, AttrSyntax::OfType(ty) if attr.ty(cx) == Some(ty(cx)));
        if attr
            .is_some_and(|attr| !has_its_type(attr) && !(self.def.attrs[field].constraint.accepts)(cx, attr))
        {
            p.resume_at(start.0);
            return Ok(false);
        }
        self.bound.state.attr_slots()[field] = attr;
        Ok(attr.is_some())
    }

    fn region(&mut self) -> Result<Region> {
        let region = self.p.terminated_region(&[])?;
        if self.def.has::<SingleBlock>() && region.is_empty(self.p.ir()) {
            Block::new(self.p.ir()).move_to_end(self.p.ir(), region);
        }
        Ok(region)
    }

    fn region_list(&mut self) -> Result<Vec<Region>> {
        let mut regions = Vec::new();
        while if regions.is_empty() { self.p.peek("{") } else { self.p.eat(",") } {
            regions.push(self.region()?);
        }
        Ok(regions)
    }

    fn successor_list(&mut self) -> Result<Vec<Block>> {
        if self.p.peek_successor() { self.p.list(OpParser::successor) } else { Ok(Vec::new()) }
    }

    #[inline]
    fn optional(&mut self, group: &Optional) -> Result {
        let start = group.then.iter().position(|element| !element.is_whitespace()).unwrap_or(0);
        let Some((&opening, rest)) = group.then[start..].split_first() else { return Ok(()) };
        let elements = if self.opens(opening)? { rest } else { group.otherwise };
        if elements.is_empty() { Ok(()) } else { self.sequence(elements, group.implied_flag(self.def)) }
    }

    /// Reads the first element of an optional group if it is next, and tells whether it was.
    #[inline]
    fn opens(&mut self, opening: Element) -> Result<bool> {
        match opening {
            Element::Literal(literal) => Ok(self.p.eat(literal)),
            Element::Attr(field) => self.optional_attr(field, self.def.attrs[field].constraint.syntax),
            Element::QualifiedAttr(field) => self.optional_attr(field, AttrSyntax::Full),
            Element::Region(_) if !self.p.peek("{") => Ok(false),
            Element::Successor(_) if !self.p.peek_successor() => Ok(false),
            _ => {
                let start = self.p.position();
                self.element(opening)?;
                Ok(self.p.position() != start)
            }
        }
    }

    fn oilist(&mut self, clauses: &[Clause]) -> Result {
        let mut seen = vec![false; clauses.len()];
        while let Some(index) = clauses.iter().position(|clause| self.p.peek(clause.keyword)) {
            let clause = &clauses[index];
            if std::mem::replace(&mut seen[index], true) {
                return Err(self.p.error(message!("the clause '{}' may appear only once", clause.keyword)));
            }
            self.p.advance();
            self.sequence(clause.elements, clause.implied_flag(self.def))?;
        }
        Ok(())
    }
}
