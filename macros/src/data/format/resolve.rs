//! Resolves the variables of a format to parameters, and checks it.

use super::{Argument, Format, Item, ItemKind};
use crate::data::model::{Data, Param};
use crate::errors::suggestion;
use crate::format::{Directive, Element, Kind, Mistake, Place, Source, find_anchor};

pub fn resolve(data: &Data, source: &Source, elements: &[Element]) -> (Option<Format>, Vec<Mistake>) {
    let count = data.params.len();
    let mut resolver = Resolver {
        data,
        source,
        is_bound: vec![false; count],
        spells: vec![false; count],
        is_qualified: vec![false; count],
        mistakes: Vec::new(),
    };
    let items = resolver.sequence(elements);
    if let Some(items) = &items {
        resolver.check_coverage();
        resolver.check_sequence(items);
    }
    (
        items.map(|items| Format {
            items,
            spells: resolver.spells,
            is_qualified: resolver.is_qualified,
            source: source.clone(),
        }),
        resolver.mistakes,
    )
}

struct Resolver<'a> {
    data: &'a Data,
    source: &'a Source,
    is_bound: Vec<bool>,
    spells: Vec<bool>,
    is_qualified: Vec<bool>,
    mistakes: Vec<Mistake>,
}

impl Resolver<'_> {
    fn fail<T>(&mut self, place: Place, message: impl std::fmt::Display) -> Option<T> {
        self.mistakes.push(place.mistake(message));
        None
    }

    /// The parameter that `element` names, which must be a variable.
    fn variable(&mut self, element: &Element, directive: &str) -> Option<usize> {
        let name = match &element.kind {
            Kind::Variable(name) => name,
            Kind::Directive(Directive::Qualified, inner) => {
                let index = self.variable(inner.first()?, "qualified")?;
                self.is_qualified[index] = true;
                return Some(index);
            }
            _ => {
                return self
                    .fail(element.place, format!("`{directive}(..)` takes parameters; move this out"));
            }
        };
        self.data.find(name).or_else(|| {
            let names: Vec<_> = self.data.params.iter().map(Param::rust_name).collect();
            let help = suggestion(name, "parameters", names.iter().map(String::as_str));
            self.fail(element.place, format!("`{}` has no parameter `{name}`; {help}", self.data.ident))
        })
    }

    fn bind(&mut self, indices: &[usize], is_spelled: bool, place: Place) {
        let params = &self.data.params;
        if let Some(name) =
            indices.iter().find(|&&index| self.is_bound[index]).map(|&index| params[index].rust_name())
        {
            self.mistakes.push(place.mistake(format!("parameter `{name}` is printed twice; remove one")));
        } else if indices.iter().any(|&index| params[index].is_self_type) {
            self.mistakes.push(
                place.mistake("the `self_type` is printed after the attribute, as `: type`; remove it here"),
            );
        }
        for &index in indices {
            self.is_bound[index] = true;
            self.spells[index] = is_spelled;
        }
    }

    fn bind_variable(&mut self, element: &Element, directive: &str, is_spelled: bool) -> Option<usize> {
        let index = self.variable(element, directive)?;
        self.bind(&[index], is_spelled, element.place);
        Some(index)
    }

    fn bind_all(&mut self, place: Place) -> Vec<usize> {
        let all: Vec<_> =
            (0..self.data.params.len()).filter(|&index| !self.data.params[index].is_self_type).collect();
        self.bind(&all, true, place);
        all
    }

    fn sequence(&mut self, elements: &[Element]) -> Option<Vec<Item>> {
        let items: Vec<_> = elements.iter().map(|element| self.item(element)).collect();
        items.into_iter().collect()
    }

    fn item(&mut self, element: &Element) -> Option<Item> {
        let place = element.place;
        let kind = match &element.kind {
            Kind::Literal(text) => ItemKind::Literal(text.clone()),
            Kind::Whitespace(whitespace) => ItemKind::Whitespace(*whitespace),
            Kind::Variable(_) | Kind::Directive(Directive::Qualified, _) => {
                ItemKind::Param(self.bind_variable(element, "qualified", true)?)
            }
            Kind::Directive(Directive::Params, _) => ItemKind::Params(self.bind_all(place)),
            Kind::Directive(Directive::Struct, arguments) => ItemKind::Struct(match &arguments[..] {
                [Element { kind: Kind::Directive(Directive::Params, _), place, .. }] => self.bind_all(*place),
                _ => {
                    let indices: Vec<_> =
                        arguments.iter().map(|it| self.bind_variable(it, "struct", true)).collect();
                    indices.into_iter().collect::<Option<_>>()?
                }
            }),
            Kind::Custom(name, arguments) => {
                let arguments: Vec<_> = arguments.iter().map(|argument| self.argument(argument)).collect();
                let path = self
                    .source
                    .rust(name)
                    .or_else(|| self.fail(place, format!("`{name}` is not the path of a type")));
                ItemKind::Custom(path?, arguments.into_iter().collect::<Option<_>>()?)
            }
            Kind::Group { then, otherwise } => {
                let anchor =
                    find_anchor(then, otherwise, place).map_err(|mistake| self.mistakes.push(mistake));
                let then = self.sequence(then);
                let otherwise = self.sequence(otherwise);
                ItemKind::Group { then: then?, anchor: anchor.ok()?, otherwise: otherwise? }
            }
            Kind::Code(_) | Kind::Directive(..) | Kind::OiList(_) => {
                return self.fail(place, "this goes only among the arguments of `custom<..>`; remove it");
            }
        };
        Some(Item { kind, place })
    }

    fn argument(&mut self, element: &Element) -> Option<Argument> {
        match &element.kind {
            Kind::Code(code) => match self.source.rust(code) {
                Some(code) => Some(Argument::Code(code)),
                None => self.fail(element.place, "a string argument must hold a Rust expression"),
            },
            Kind::Directive(Directive::Ref, inner) => {
                let index = self.variable(inner.first()?, "ref")?;
                let param = &self.data.params[index];
                if !self.is_bound[index] && !param.is_self_type {
                    let name = param.rust_name();
                    return self.fail(
                        element.place,
                        format!("`ref` needs `{name}` to be parsed already; print it earlier in the format"),
                    );
                }
                Some(Argument::Ref(index))
            }
            _ => self.bind_variable(element, "custom<..>", false).map(Argument::Bound),
        }
    }

    fn check_coverage(&mut self) {
        for (index, param) in self.data.params.iter().enumerate() {
            if !self.is_bound[index] && !param.is_self_type {
                let name = param.rust_name();
                let message = format!("parameter `{name}` is never printed; add `${name}` to the format");
                self.mistakes.push(self.source.end().mistake(message));
            }
        }
    }

    fn check_sequence(&mut self, items: &[Item]) {
        for (position, item) in items.iter().enumerate() {
            match &item.kind {
                ItemKind::Group { then, anchor, otherwise } => self.check_group(then, *anchor, otherwise),
                ItemKind::Param(index) if self.data.params[*index].is_list() => {
                    self.check_after_list(&items[position + 1..])
                }
                _ => {}
            }
        }
    }

    /// No comma comes right after a list: ``$sizes `,` $name``.
    fn check_after_list(&mut self, rest: &[Item]) {
        let Some(next) = rest.iter().find(|item| !item.is_whitespace()) else { return };
        match &next.kind {
            ItemKind::Literal(text) if text == "," => self.mistakes.push(next.place.mistake(
                "this comma would be read as part of the list before it; put the list in brackets, \
                 or use another separator",
            )),
            ItemKind::Group { then, .. } => self.check_after_list(then),
            _ => {}
        }
    }

    /// A group opens with something that the parser can look for, has an anchor, and holds nothing that is required.
    fn check_group(&mut self, then: &[Item], anchor: usize, otherwise: &[Item]) {
        if let Some(first) = then.iter().find(|item| !item.is_whitespace())
            && !matches!(first.kind, ItemKind::Literal(_) | ItemKind::Param(_) | ItemKind::Custom(..))
        {
            self.mistakes.push(first.place.mistake(
                "the parser can't tell from this whether the optional group is there; start the group with a literal, \
                 a parameter or a custom directive",
            ));
        }
        for (position, item) in then.iter().chain(otherwise).enumerate() {
            let params = item.params();
            if position == anchor && params.is_empty() {
                let message =
                    "this can't be an anchor; put `^` after a parameter, or a directive that prints some";
                self.mistakes.push(item.place.mistake(message));
            }
            if let Some(required) =
                params.iter().map(|&index| &self.data.params[index]).find(|param| !param.is_optional())
            {
                self.mistakes.push(item.place.mistake(format!(
                    "parameter `{}` is required, so it can't be inside an optional group; make it an `Option`, or give \
                     it a `#[field(default = ..)]`",
                    required.rust_name()
                )));
            }
        }
        self.check_sequence(then);
        self.check_sequence(otherwise);
    }
}
