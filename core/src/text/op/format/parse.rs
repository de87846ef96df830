//! Parses an op by its format.

use std::cell::RefCell;

use smallvec::SmallVec;

use super::{Bindings, Clause, Element, Format, Optional, Typed};
use crate::ir::{Arity, AttrSyntax, Attribute, Block, FunctionType, Op, OpDef, Region, Result, Type};
use crate::message;
use crate::text::OpParser;
use crate::text::lexer::TokenKind;
use crate::text::props::PropSyntax;
use crate::traits::SingleBlock;

thread_local! {
    /// The bindings of ops that are done, whose buffers later ones use again.
    #[expect(clippy::vec_box, reason = "they are large, and are taken out and put back for each op")]
    static SPARE: RefCell<Vec<Box<Bindings>>> = const { RefCell::new(Vec::new()) };
}

impl Format {
    #[inline]
    pub(in crate::text::op) fn parse(&self, p: &mut OpParser<'_>, def: &'static OpDef) -> Result<Op> {
        let mut bound = SPARE.with_borrow_mut(Vec::pop).unwrap_or_else(|| Box::new(Bindings::new(def)));
        bound.reset(def);
        self.parse_elements(p, def, &mut bound)?;
        bound.resolve(p, def, self.plan(def))?;
        let op = p.create(&mut bound.state);
        SPARE.with_borrow_mut(|spare| spare.push(bound));
        op
    }

    #[inline]
    pub(super) fn parse_elements(
        &self,
        p: &mut OpParser<'_>,
        def: &'static OpDef,
        bound: &mut Bindings,
    ) -> Result {
        // No op follows a terminator, and MLIR reports one that does as a use of its result.
        let looks_ahead = self.choices.look_ahead && !def.info().is_terminator;
        Parsing { p, def, bound, looks_ahead }.sequence(self.elements, None)
    }
}

struct Parsing<'p, 'a> {
    p: &'p mut OpParser<'a>,
    def: &'static OpDef,
    bound: &'p mut Bindings,
    looks_ahead: bool,
}

impl Parsing<'_, '_> {
    /// Parses `elements`. The flag `implied` is among them without any text, and is set.
    fn sequence(&mut self, elements: &[Element], implied: Option<usize>) -> Result {
        for element in elements {
            match *element {
                Element::Attr(field) | Element::QualifiedAttr(field) if implied == Some(field) => {
                    self.bound.state.attr_slots()[field] = Some(Attribute::UNIT);
                }
                Element::Literal(literal) => self.p.expect(literal)?,
                Element::NoSpace | Element::Space | Element::Newline => {}
                Element::Operand(field)
                    if self.is_at_next_op() && self.def.operands[field].arity != Arity::Single => {}
                Element::Operand(field) => self.operands(field)?,
                Element::Operands if self.is_at_next_op() => self.bound.all_operands = Some(Vec::new()),
                Element::Operands => self.bound.all_operands = Some(self.p.operands()?),
                Element::Attr(field) => self.attr(field, self.def.attrs[field].constraint.syntax)?,
                Element::QualifiedAttr(field) => self.attr(field, AttrSyntax::Full)?,
                Element::Region(field) => self.regions(field)?,
                Element::Regions => self.all_regions()?,
                Element::Successor(field) => self.successors(field)?,
                Element::Successors => self.all_successors()?,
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
        }
        Ok(())
    }

    #[inline]
    fn is_at_next_op(&self) -> bool {
        self.looks_ahead && self.p.is_at_result_names()
    }

    fn regions(&mut self, field: usize) -> Result {
        let regions =
            if self.def.regions[field].variadic { self.region_list()? } else { vec![self.region()?] };
        self.bound.set_regions(field, &regions);
        Ok(())
    }

    fn all_regions(&mut self) -> Result {
        let regions = self.region_list()?;
        self.bound.region_count = Some(regions.len());
        self.bound.state.set_all_regions(regions);
        Ok(())
    }

    fn successors(&mut self, field: usize) -> Result {
        if self.def.successors[field].variadic {
            let blocks = self.successor_list()?;
            self.bound.set_successors(field, &blocks);
        } else {
            let block = self.p.successor()?;
            self.bound.set_successors(field, &[block]);
        }
        Ok(())
    }

    fn all_successors(&mut self) -> Result {
        let blocks = self.successor_list()?;
        self.bound.successor_count = Some(blocks.len());
        self.bound.state.__successors(&blocks);
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn operands(&mut self, field: usize) -> Result {
        let p = &mut *self.p;
        let operands = &mut self.bound.operands;
        match self.def.operands[field].arity {
            Arity::Single => p.operand().map(|operand| operands.set(field, &[operand])),
            Arity::Optional => p.optional_operand().map(|operand| operands.set(field, operand.as_slice())),
            Arity::Variadic => operands.fill(field, |all| p.each_operand(|operand| all.push(operand))),
            Arity::Nested(_) => self.operand_lists(field),
        }
    }

    #[inline(never)]
    fn operand_lists(&mut self, field: usize) -> Result {
        self.lists(|p| p.operand()).map(|lists| self.bound.set_operand_lists(field, &lists))
    }

    /// Reads `(a, b), (c)`.
    fn lists<T>(&mut self, item: fn(&mut OpParser<'_>) -> Result<T>) -> Result<Vec<Vec<T>>> {
        if self.p.peek("(") { self.p.list(|p| p.delimited("(", ")", item)) } else { Ok(Vec::new()) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn types(&mut self, of: Typed, stripped: bool) -> Result {
        let field = of.field(self.def);
        let ty = match field {
            Some(field) if field.arity == Arity::Single => match field.stripped_kind().filter(|_| stripped) {
                Some(kind) => self.p.stripped_type(kind)?,
                None => self.p.ty()?,
            },
            _ => return self.type_list(of, field.map_or(Arity::Variadic, |field| field.arity)),
        };
        self.set_types(of, &[ty]);
        Ok(())
    }

    #[inline(never)]
    fn type_list(&mut self, of: Typed, arity: Arity) -> Result {
        let mut types = SmallVec::<[Type; 8]>::new();
        if let Arity::Nested(_) = arity {
            types = self.lists(|p| p.ty())?.concat().into();
        } else if let Some(first) = self.p.optional_type()? {
            types.push(first);
            while arity == Arity::Variadic && self.p.eat(",") {
                types.push(self.p.ty()?);
            }
        }
        self.set_types(of, &types);
        Ok(())
    }

    fn functional_type(&mut self, inputs: Typed, outputs: Typed) -> Result {
        let position = self.p.position();
        let ty = self.p.ty()?;
        let Some(function) = ty.get::<FunctionType>(self.p.context()) else {
            return Err(self.p.error_at(position, message!("expected a function type, found {ty}")));
        };
        self.set_types(inputs, &function.inputs);
        self.set_types(outputs, &function.results);
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn set_types(&mut self, of: Typed, types: &[Type]) {
        match of {
            Typed::Field(field) => self.bound.set_types(field, types),
            Typed::Operands => self.bound.all_operand_types = Some(types.to_vec()),
            Typed::Results => self.bound.all_result_types = Some(types.to_vec()),
        }
    }

    fn attr(&mut self, field: usize, syntax: AttrSyntax) -> Result {
        let p = &mut *self.p;
        let cx = p.context();
        let attr = match syntax {
            AttrSyntax::Full => p.attribute()?,
            // A `:` after it belongs to the op.
            AttrSyntax::Closed => p.attribute_of_type(Type::NONE)?,
            AttrSyntax::OfType(ty) => p.attribute_of_type(ty(cx))?,
            AttrSyntax::SymbolName => Attribute::string(cx, p.symbol_name()?),
            AttrSyntax::List(element) => p.dense_list(element(cx))?,
            AttrSyntax::Keyword(def, ty) => Attribute::int(cx, ty(cx), p.enum_value(def())?.cast_signed()),
            AttrSyntax::Stripped(def) => p.stripped_attribute(def())?,
            AttrSyntax::Own(_) if let Some(own) = PropSyntax::of(syntax) => (own.parse)(p)?,
            AttrSyntax::Own(_) => p.attribute()?,
        };
        self.bound.state.attr_slots()[field] = Some(attr);
        Ok(())
    }

    /// Reads the attribute if it is next, and tells whether it was.
    fn optional_attr(&mut self, field: usize, is_qualified: bool) -> Result<bool> {
        let constraint = &self.def.attrs[field].constraint;
        let syntax = if is_qualified { AttrSyntax::Full } else { constraint.syntax };
        let cx = self.p.context();
        let start = self.p.position();
        let may_start = constraint.starts(is_qualified).holds(self.p.spelling());
        let attr = match syntax {
            AttrSyntax::Keyword(cases, ty) => self
                .p
                .optional_enum_value(cases())?
                .map(|bits| Attribute::int(cx, ty(cx), bits.cast_signed())),
            AttrSyntax::SymbolName | AttrSyntax::List(_) | AttrSyntax::Stripped(_) => {
                return if may_start { self.attr(field, syntax).map(|()| true) } else { Ok(false) };
            }
            AttrSyntax::Own(_) if let Some(own) = PropSyntax::of(syntax) => (own.parse_optional)(self.p)?,
            // An alias may stand for any kind.
            _ if !may_start && !self.p.at(TokenKind::Hash) => None,
            AttrSyntax::Full | AttrSyntax::Own(_) => self.p.optional_attribute()?,
            AttrSyntax::Closed => self.p.optional_attribute_of_type(Type::NONE)?,
            AttrSyntax::OfType(ty) => self.p.optional_attribute_of_type(ty(cx))?,
        };
        let Some(attr) = attr else { return Ok(false) };
        // An attribute of another kind belongs to what follows the group.
        let has_its_type = matches!(syntax, AttrSyntax::OfType(ty) if attr.ty(cx) == Some(ty(cx)));
        if !has_its_type && !(constraint.accepts)(cx, attr) {
            self.p.resume_at(start.0);
            return Ok(false);
        }
        self.bound.state.attr_slots()[field] = Some(attr);
        Ok(true)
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

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn optional(&mut self, group: &Optional) -> Result {
        match (group.then, group.otherwise) {
            ([Element::Literal(opening), ..], []) if !self.p.peek(opening) => Ok(()),
            _ => self.group(group),
        }
    }

    #[inline(never)]
    fn group(&mut self, group: &Optional) -> Result {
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
            Element::Attr(field) => self.optional_attr(field, false),
            Element::QualifiedAttr(field) => self.optional_attr(field, true),
            Element::Region(_) if !self.p.peek("{") => Ok(false),
            Element::Successor(_) if !self.p.peek_successor() => Ok(false),
            _ => {
                let start = self.p.position();
                self.sequence(&[opening], None)?;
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
