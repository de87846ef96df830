//! The neighbours that no op could be read back with, which are errors. Any other ambiguity is a warning; see
//! `choices`.

use proc_macro2::TokenStream;

use super::{Item, ItemKind, Values};
use crate::errors::const_assert;
use crate::field::{Arity, Role};
use crate::format::{Mistake, Source};
use crate::op::model::Op;

/// Adds the ambiguities to `mistakes`, and gives assertions for those that depend on a constraint.
pub fn check(op: &Op, source: &Source, items: &[Item], mistakes: &mut Vec<Mistake>) -> TokenStream {
    let mut checker = Checker { op, source, mistakes, assertions: TokenStream::new() };
    checker.sequence(items, &[]);
    checker.assertions
}

/// What remains of the format: the rest of the innermost sequence comes last.
type Rest<'a> = Vec<&'a [Item]>;

/// The elements that may come first in `rest`, each with what remains after it.
fn firsts<'a>(rest: &[&'a [Item]]) -> Vec<(&'a Item, Rest<'a>)> {
    let mut found = Vec::new();
    for (depth, sequence) in rest.iter().enumerate().rev() {
        if add_firsts(sequence, &rest[..depth], &mut found) {
            break;
        }
    }
    found
}

/// Adds the elements that may come first in `sequence`, and tells whether one of them must.
fn add_firsts<'a>(sequence: &'a [Item], outer: &[&'a [Item]], found: &mut Vec<(&'a Item, Rest<'a>)>) -> bool {
    for (index, item) in sequence.iter().enumerate().filter(|(_, item)| !item.is_whitespace()) {
        let rest = [outer, &[&sequence[index + 1..]]].concat();
        let is_certain = match &item.kind {
            ItemKind::Group { then, otherwise, .. } => {
                let then_is_certain = add_firsts(then, &rest, found);
                let otherwise_is_certain = add_firsts(otherwise, &rest, found);
                then_is_certain && otherwise_is_certain
            }
            ItemKind::OiList(clauses) => {
                for clause in clauses {
                    add_firsts(clause, &rest, found);
                }
                false
            }
            kind => {
                found.push((item, rest));
                !matches!(kind, ItemKind::AttrDict { .. } | ItemKind::PropDict)
            }
        };
        if is_certain {
            return true;
        }
    }
    false
}

/// What a list with commas is made of.
#[derive(PartialEq)]
enum Listed {
    Parts(Role),
    Types,
}

struct Checker<'a> {
    op: &'a Op,
    source: &'a Source,
    mistakes: &'a mut Vec<Mistake>,
    assertions: TokenStream,
}

impl Checker<'_> {
    fn sequence(&mut self, items: &[Item], outer: &[&[Item]]) {
        for (index, item) in items.iter().enumerate() {
            let rest = [outer, &[&items[index + 1..]]].concat();
            match &item.kind {
                ItemKind::Group { then, otherwise, .. } => {
                    self.sequence(then, &rest);
                    self.sequence(otherwise, &rest);
                }
                ItemKind::OiList(clauses) => {
                    self.check_keywords(clauses, &rest);
                    clauses.iter().for_each(|clause| self.sequence(clause, &rest));
                }
                ItemKind::AttrDict { with_keyword: false } => self.check_region_after_dictionary(&rest),
                ItemKind::Field { index, .. } if self.op.fields[*index].shape.role == Role::Attribute => {
                    self.check_colon_after_attribute(*index, &rest);
                }
                _ => self.check_comma_after_list(item, &rest),
            }
        }
    }

    /// Each keyword of an `oilist` differs from the others and from what follows: ``oilist(`a` $x | `a` $y)``.
    fn check_keywords(&mut self, clauses: &[Vec<Item>], rest: &[&[Item]]) {
        let mut keywords = Vec::new();
        for (item, keyword) in
            clauses.iter().filter_map(|clause| Some((clause.first()?, clause.first()?.literal()?)))
        {
            if keywords.contains(&keyword) {
                let message = format!("two clauses of this `oilist` start with `{keyword}`; rename one");
                self.mistakes.push(item.place.mistake(message));
            }
            keywords.push(keyword);
        }
        for (next, _) in firsts(rest) {
            if let Some(keyword) = next.literal().filter(|literal| keywords.contains(literal)) {
                let message =
                    format!("`{keyword}` would be read as a clause of the `oilist` before it; rename one");
                self.mistakes.push(next.place.mistake(message));
            }
        }
    }

    /// No region comes right after `attr-dict`: `attr-dict $body`.
    fn check_region_after_dictionary(&mut self, rest: &[&[Item]]) {
        let is_region =
            |item: &Item| self.listed(item).is_some_and(|(listed, _)| listed == Listed::Parts(Role::Region));
        if let Some((region, _)) = firsts(rest).into_iter().find(|(next, _)| is_region(next)) {
            self.mistakes.push(region.place.mistake(
                "this region's `{` would be read as the start of `attr-dict`; use `attr-dict-with-keyword`, or put \
                 `attr-dict` after the region",
            ));
        }
    }

    /// No `:` follows an attribute that may have a type: ``$value `:` type($result)``.
    fn check_colon_after_attribute(&mut self, index: usize, rest: &[&[Item]]) {
        let Some((colon, _)) = firsts(rest).into_iter().find(|(next, _)| next.literal() == Some(":")) else {
            return;
        };
        let field = &self.op.fields[index];
        let mistake = colon.place.mistake(format!(
            "this `:` would be read as the start of the type of attribute `{}`; use another literal, or a constraint \
             that fixes the attribute's type",
            field.name()
        ));
        if field.constraint.is_none() {
            return self.mistakes.push(mistake);
        }
        let rt = &self.op.rt;
        let syntax = field.constraint_item(&self.op.rt, quote::quote!(SYNTAX));
        let is_closed = quote::quote!(!::core::matches!(#syntax, #rt::AttrSyntax::Full));
        self.assertions.extend(const_assert(
            self.source.literal.span(),
            &is_closed,
            &self.source.render(&mistake),
        ));
    }

    /// What `item` prints, and whether it prints a list of them.
    fn listed(&self, item: &Item) -> Option<(Listed, bool)> {
        let is_list =
            |index: usize| matches!(self.op.fields[index].shape.arity, Arity::Variadic | Arity::Lists);
        match item.kind {
            ItemKind::Field { index, .. } => {
                Some((Listed::Parts(self.op.fields[index].shape.role), is_list(index)))
            }
            ItemKind::Regions => Some((Listed::Parts(Role::Region), true)),
            ItemKind::Types { of: Values::Field(index), .. } => Some((Listed::Types, is_list(index))),
            ItemKind::Types { .. } => Some((Listed::Types, true)),
            _ => None,
        }
    }

    /// More than a comma stands between a list and more of its kind: ``$inputs `,` $output``.
    fn check_comma_after_list(&mut self, item: &Item, rest: &[&[Item]]) {
        let Some((listed, true)) = self.listed(item) else { return };
        for (comma, rest) in firsts(rest).into_iter().filter(|(next, _)| next.literal() == Some(",")) {
            let continues = |next: &Item| self.listed(next).is_some_and(|(other, _)| other == listed);
            if let Some((next, _)) = firsts(&rest).into_iter().find(|(next, _)| continues(next)) {
                let list = self.source.text_at(item.place);
                let next = self.source.text_at(next.place);
                return self.mistakes.push(comma.place.mistake(format!(
                    "the list `{list}` would take in `{next}` too, as only a comma is between them; put the list in \
                     brackets, or use another separator"
                )));
            }
        }
    }
}
