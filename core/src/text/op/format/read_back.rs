//! Finds out whether an ambiguous format spells an op, by trying.
//!
//! The op is printed aside with empty regions, followed by the start of whatever may come after it. The format's own
//! parser reads that. If it stops where the op's text ends, and has found as much for each field as the op has, no
//! choice went wrong.

use super::print::Printing;
use super::{Bindings, Element, Format, Typed};
use crate::ir::registry::Registry;
use crate::ir::{Arity, AttrSyntax, Attribute, Builtin, DataDef, Dialect, FieldRef, Op, OpDef, Type};
use crate::text::props::PropSyntax;
use crate::text::{DataSyntax, OpParser, OpPrinter};

/// Whether some op of `def` may not read back. Beside what the macro has found, there is what only the registry shows.
pub(super) fn is_needed(format: &Format, leaves: &[Element], def: &OpDef) -> bool {
    let may_precede_op = !def.info().is_terminator;
    // `attr-dict` would print it, and not read it.
    let is_unbound_property = |field: usize| {
        def.attrs[field].constraint.is_plain_property()
            && !leaves.iter().any(|it| it.attr() == Some(field) || matches!(it, Element::PropDict))
    };
    format.choices.are_ambiguous
        || (0..def.attrs.len()).any(is_unbound_property)
        || leaves.iter().any(|&element| is_open_ended(element, leaves, def))
        || (may_precede_op && format.choices.are_ambiguous_before_op)
        || (may_precede_op && may_take_next_op(format.elements, def))
}

/// Whether a choice at the end of `elements` may open with a word that also starts an op.
fn may_take_next_op(elements: &[Element], def: &OpDef) -> bool {
    let always_prints = |element: &Element| match *element {
        Element::Literal(_) | Element::FunctionalType(..) => true,
        Element::Operand(field) => def.operands[field].arity == Arity::Single,
        _ => false,
    };
    let end = &elements[elements.iter().rposition(always_prints).map_or(0, |last| last + 1)..];
    let has_choices = end.iter().any(|it| matches!(it, Element::Optional(_) | Element::Oilist(_)));
    has_choices && keywords(&super::plan::leaves(end), def).into_iter().any(is_op_name)
}

/// Whether `element` is spelt by another definition's syntax, whose parser may read on past its end.
fn is_open_ended(element: Element, leaves: &[Element], def: &OpDef) -> bool {
    fn is_open<H: 'static>(def: &DataDef) -> bool {
        def.hook::<DataSyntax<H>>().is_some_and(|syntax| !syntax.edges.continues.is_empty())
    }
    let has_literal =
        |text: &str| leaves.iter().any(|it| matches!(it, Element::Literal(own) if *own == text));
    match element {
        Element::Type(of) => {
            of.field(def).and_then(|field| field.stripped_kind()).is_some_and(is_open::<Type>)
        }
        Element::Attr(field) => match def.attrs[field].constraint.syntax {
            AttrSyntax::Stripped(kind) => {
                // With nothing to print it keeps its name, after which a `:` starts its type.
                let edges = kind().hook::<DataSyntax<Attribute>>().map(|syntax| syntax.edges);
                is_open::<Attribute>(kind()) || (has_literal(":") && edges.is_some_and(|it| it.may_be_empty))
            }
            AttrSyntax::Keyword(cases, _) => cases().separator.is_some_and(|it| has_literal(it.trim())),
            syntax => PropSyntax::of(syntax).is_some_and(|it| {
                it.edges.may_misread || it.edges.may_be_empty || !it.edges.continues.is_empty()
            }),
        },
        _ => false,
    }
}

fn has_custom_directive(elements: &[Element]) -> bool {
    elements.iter().any(|element| match element {
        Element::Custom(_) => true,
        Element::Optional(group) => has_custom_directive(group.then) || has_custom_directive(group.otherwise),
        Element::Oilist(clauses) => clauses.iter().any(|clause| has_custom_directive(clause.elements)),
        _ => false,
    })
}

/// The words that may open a choice.
fn keywords(leaves: &[Element], def: &OpDef) -> Vec<&'static str> {
    let mut words = Vec::new();
    for element in leaves {
        match *element {
            Element::Literal(text) => words.push(text),
            Element::Attr(field) => {
                let cases = match def.attrs[field].constraint.syntax {
                    AttrSyntax::Keyword(cases, _) => Some(cases()),
                    AttrSyntax::Stripped(kind) => kind().enum_cases(),
                    _ => None,
                };
                words.extend(cases.into_iter().flat_map(|it| it.cases).map(|case| case.keyword));
            }
            _ => {}
        }
    }
    words
}

/// Whether some op is written as `word`: in full, or inside a region where its dialect's prefix is dropped.
fn is_op_name(word: &str) -> bool {
    let registry = Registry::global();
    let defaults = registry.ops.iter().filter_map(|info| info.def.default_dialect).map(|dialect| dialect());
    let mut ops = defaults.chain([Builtin::def()]).flat_map(|dialect| dialect.ops());
    registry.ops_named(word).next().is_some() || ops.any(|def| def.name == word)
}

impl Printing<'_> {
    #[cold]
    pub(super) fn reads_back(&self, format: &Format, p: &OpPrinter<'_>) -> bool {
        // The dry run for aliases has no names for values, and only needs to see types and attributes.
        if p.is_collecting() {
            return true;
        }
        let mut aside = p.aside();
        self.steps(&mut aside, &self.plan.steps);
        let own = String::from_utf8_lossy(&aside.out);
        self.followers(p).into_iter().all(|follower| {
            OpParser::read_aside(
                self.ir,
                self.def,
                &format!("{own}\n{follower}"),
                aside.used_resources(),
                |p| {
                    let mut bound = Bindings::new(self.def);
                    format.parse_elements(p, self.def, &mut bound).is_ok()
                        && p.position().0 == own.len() + 1
                        && self.has_same_parts(&bound, p)
                },
            )
        })
    }

    /// How the text after the op may start.
    fn followers(&self, p: &OpPrinter<'_>) -> Vec<String> {
        let ir = self.ir;
        if p.options.debug_info {
            return vec!["loc(unknown)".into()];
        }
        let Some(next) = self.op.next(ir) else {
            let has_next_block = self.op.block(ir).is_some_and(|block| block.next(ir).is_some());
            return vec![if has_next_block { "^next:" } else { "}" }.into()];
        };
        // An implicit terminator is left out.
        let mut followers = if next.next(ir).is_none() { vec!["}".to_owned()] } else { Vec::new() };
        if !next.results(ir).is_empty() {
            followers.push("%next =".into());
            return followers;
        }
        if let Some(def) = next.def(ir) {
            followers.push(def.full_name().to_owned());
            followers.extend(is_op_name(def.name).then(|| def.name.to_owned()));
        }
        if !self.has_certain_syntax(next) {
            followers.push("\"next.op\"()".into());
        }
        followers
    }

    /// Whether `other` is sure not to be printed in generic form.
    fn has_certain_syntax(&self, other: Op) -> bool {
        let Some(def) = other.def(self.ir) else { return false };
        let Some(format) = def.hook::<Format>() else { return false };
        let plan = format.plan(def);
        !plan.needs_reading_back
            && !has_custom_directive(format.elements)
            && Printing { op: other, def, ir: self.ir, plan }.is_expressible()
    }

    fn has_same_parts(&self, bound: &Bindings, p: &OpParser<'_>) -> bool {
        self.has_same_operands(bound)
            && self.has_same_types(bound)
            && self.has_same_attrs(bound, p)
            && self.has_same_regions_and_successors(bound)
    }

    fn has_same_operands(&self, bound: &Bindings) -> bool {
        let parts = self.op.parts(self.ir);
        if let Some(all) = &bound.all_operands {
            return all.len() == self.op.operands(self.ir).len();
        }
        (0..self.def.operands.len()).all(|field| {
            let lists = if self.is_nested(field) { parts.operand_lists(field).len() } else { 0 };
            bound.operands(field).len() == parts.operands(field).len()
                && bound.list_lengths.get(field).len() == lists
        })
    }

    fn has_same_types(&self, bound: &Bindings) -> bool {
        self.plan.typed.iter().all(|&field| {
            let (parsed, of) = match (field, &bound.all_operand_types, &bound.all_result_types) {
                (FieldRef::Operand(_), Some(all), _) => (all.as_slice(), Typed::Operands),
                (FieldRef::Result(_), _, Some(all)) => (all.as_slice(), Typed::Results),
                _ => (bound.types(field), Typed::Field(field)),
            };
            parsed.len() == self.values(of).len()
        })
    }

    fn has_same_attrs(&self, bound: &Bindings, p: &OpParser<'_>) -> bool {
        let ir = self.ir;
        let in_dictionary =
            |name: &str| p.written_attrs().iter().find(|attr| attr.name.text(ir).as_str() == name);
        let keeps_inherent = self.def.attrs.iter().enumerate().all(|(index, field)| {
            let written = in_dictionary(field.name).filter(|_| !field.constraint.is_plain_property());
            let parsed = bound.state.attr_slot(index).or(written.map(|attr| attr.value));
            let default = ir.default_of(self.def.info(), index);
            // A property's own syntax may change its value. Another attribute need not come back as the same handle.
            let is_same = !matches!(field.constraint.syntax, AttrSyntax::Own(_))
                || parsed.or(default) == self.value_of(index);
            is_same
                && parsed.is_some_and(|parsed| Some(parsed) != default) == self.differs_from_default(index)
        });
        let is_kept = |name| p.written_attrs().iter().any(|attr| attr.name == name);
        keeps_inherent && self.op.discardable_attrs(ir).iter().all(|attr| is_kept(attr.name))
    }

    fn has_same_regions_and_successors(&self, bound: &Bindings) -> bool {
        let keeps_region = |field: usize| {
            let parsed = bound.regions(field).len();
            let is_left_out = parsed == 0 && !self.is_present(Element::Region(field));
            is_left_out || parsed == self.op.region_field(self.ir, field).len()
        };
        let keeps_successor =
            |field: usize| bound.successors(field).len() == self.op.successor_field(self.ir, field).len();
        let keeps_regions = match bound.region_count {
            Some(count) => count == self.op.regions(self.ir).len(),
            None => (0..self.def.regions.len()).all(keeps_region),
        };
        let keeps_successors = match bound.successor_count {
            Some(count) => count == self.op.successors(self.ir).len(),
            None => (0..self.def.successors.len()).all(keeps_successor),
        };
        keeps_regions && keeps_successors
    }
}
