//! The neighbours in an op's format that could never be read back, and that the macros refuse.
//!
//! The format is taken apart into the elements that print something, each with those that may come right after it.

use super::syntax::Element;
use crate::translate::constraints::Syntax;
use crate::translate::op::{Arity, Field, Role};

/// `elements` have the names that `fields` have in Rust.
pub fn check(elements: &[Element], fields: &[Field]) -> Result<(), String> {
    let mut graph = Graph { fields, nodes: Vec::new() };
    graph.sequence(elements, Vec::new());
    for (element, next) in &graph.nodes {
        let mut followers = next.iter().map(|&node| graph.nodes[node].0);
        let problem = match element.unqualified() {
            Element::OiList(clauses) => {
                let keywords: Vec<&Element> = clauses.iter().filter_map(|clause| clause.first()).collect();
                let is_repeated = (0..keywords.len()).any(|at| keywords[..at].contains(&keywords[at]));
                (is_repeated || followers.any(|it| keywords.contains(&it)))
                    .then_some("a keyword of its `oilist` means two things")
            }
            Element::Directive(word, _) if word == "attr-dict" => {
                let is_region = |next| matches!(graph.listed(next), Some((Some(Role::Region), _)));
                followers.any(is_region).then_some("a region follows `attr-dict` in its format")
            }
            Element::Variable(name)
                if let Some(field) = graph.field(name).filter(|it| it.role == Role::Attribute) =>
            {
                let takes_type =
                    field.spelled.syntax == Syntax::Full && followers.any(|next| next.is_literal(":"));
                takes_type.then_some("a `:` in its format would be read as the type of an attribute")
            }
            _ => graph
                .runs_on(element, next)
                .then_some("a list in its format would take in what follows its comma"),
        };
        problem.map_or(Ok(()), Err)?;
    }
    Ok(())
}

struct Graph<'a, 'r> {
    fields: &'a [Field<'r>],
    /// Each element, with the places of those that may follow it.
    nodes: Vec<(&'a Element, Vec<usize>)>,
}

impl<'a, 'r> Graph<'a, 'r> {
    /// Adds `elements`, which `next` may follow, and gives the nodes that they and `next` may start with.
    fn sequence(&mut self, elements: &'a [Element], mut next: Vec<usize>) -> Vec<usize> {
        for element in elements.iter().rev() {
            next = match element {
                Element::Space(_) => next,
                Element::Group { then, otherwise, .. } => {
                    [self.sequence(then, next.clone()), self.sequence(otherwise, next)].concat()
                }
                _ => {
                    self.nodes.push((element, next.clone()));
                    let own = vec![self.nodes.len() - 1];
                    match element {
                        Element::OiList(clauses) => {
                            let starts: Vec<_> =
                                clauses.iter().flat_map(|it| self.sequence(it, next.clone())).collect();
                            [starts, next].concat()
                        }
                        Element::Directive(word, _) if word.contains("-dict") => [own, next].concat(),
                        _ => own,
                    }
                }
            };
            next.sort_unstable();
            next.dedup();
        }
        next
    }

    fn field(&self, name: &str) -> Option<&'a Field<'r>> {
        self.fields.iter().find(|field| field.rust_name == name)
    }

    /// What `element` prints, where `None` is types, and whether it prints a list of them.
    fn listed(&self, element: &Element) -> Option<(Option<Role>, bool)> {
        let is_list = |field: &Field| matches!(field.arity, Arity::Variadic | Arity::Lists);
        match element.unqualified() {
            Element::Variable(name) => self.field(name).map(|field| (Some(field.role), is_list(field))),
            Element::Directive(word, _) if word == "regions" => Some((Some(Role::Region), true)),
            Element::Directive(word, arguments) if word == "type" => match &arguments[..] {
                [Element::Variable(name)] => self.field(name).map(|field| (None, is_list(field))),
                _ => Some((None, true)),
            },
            _ => None,
        }
    }

    /// Whether `element` is a list with only a comma between it and more of its kind.
    fn runs_on(&self, element: &Element, next: &[usize]) -> bool {
        let Some((kind, true)) = self.listed(element) else { return false };
        let commas = next.iter().map(|&node| &self.nodes[node]).filter(|(next, _)| next.is_literal(","));
        let mut after = commas.flat_map(|(_, after)| after).map(|&node| self.nodes[node].0);
        after.any(|element| self.listed(element).is_some_and(|(other, _)| other == kind))
    }
}
