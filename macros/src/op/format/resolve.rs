//! Resolves the variables of an op's format, and checks that each part is printed once, in a right place.

use super::{Argument, Item, ItemKind, Values};
use crate::errors::{suggestion, with_article};
use crate::field::Role;
use crate::format::{Directive, Element, Kind, Mistake, Place, Source, find_anchor};
use crate::op::model::{Field, Op};

/// The items if all resolve, whether each field's types are printed, and the mistakes.
pub fn resolve(
    op: &Op,
    source: &Source,
    elements: &[Element],
) -> (Option<Vec<Item>>, Vec<bool>, Vec<Mistake>) {
    let mut resolver = Resolver { op, source, bound: Vec::new(), mistakes: Vec::new(), has_unknowns: false };
    let items = resolver.sequence(elements);
    resolver.check_coverage();
    let prints_types =
        (0..op.fields.len()).map(|index| resolver.binding(Part::TypesOf(index)).is_some()).collect();
    (items, prints_types, resolver.mistakes)
}

/// Something that a format may print once.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    Field(usize),
    TypesOf(usize),
    AttrDict,
    PropDict,
    /// A bulk directive, which can repeat even where it covers no field.
    All(Role),
    AllTypes(Role),
}

/// Whether an element prints a part, or refers to one that is printed earlier.
#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Bind,
    Ref,
}

struct Resolver<'a> {
    op: &'a Op,
    source: &'a Source,
    bound: Vec<(Part, Place)>,
    mistakes: Vec<Mistake>,
    /// Some element was skipped, and may be what seems to be missing.
    has_unknowns: bool,
}

impl Resolver<'_> {
    fn fail<T>(&mut self, place: Place, message: impl std::fmt::Display) -> Option<T> {
        self.mistakes.push(place.mistake(message));
        self.has_unknowns = true;
        None
    }

    fn binding(&self, part: Part) -> Option<Place> {
        self.bound.iter().find(|(bound, _)| *bound == part).map(|&(_, place)| place)
    }

    fn describe(&self, part: Part) -> String {
        match part {
            Part::Field(index) => format!("`{}`", self.op.fields[index].name()),
            Part::TypesOf(index) => format!("the type of `{}`", self.op.fields[index].name()),
            Part::AttrDict => "`attr-dict`".into(),
            Part::PropDict => "`prop-dict`".into(),
            Part::All(role) => format!("`{}s`", role.noun()),
            Part::AllTypes(role) => format!("`type({}s)`", role.noun()),
        }
    }

    fn bind(&mut self, parts: &[Part], mode: Mode, place: Place) {
        match mode {
            Mode::Bind => {
                self.check_not_bound(parts, place);
                self.bound.extend(parts.iter().map(|&part| (part, place)));
            }
            Mode::Ref => self.check_bound(parts, place),
        }
    }

    /// Nothing is printed twice, as in `$a operands`.
    fn check_not_bound(&mut self, parts: &[Part], place: Place) {
        let Some((part, earlier)) = parts.iter().find_map(|&part| Some((part, self.binding(part)?))) else {
            return;
        };
        let part = self.describe(part);
        let earlier = self.source.text_at(earlier);
        let message = if earlier == self.source.text_at(place) {
            format!("{part} is printed twice; remove one")
        } else {
            format!("{part} is printed twice, here and by `{earlier}`; remove one")
        };
        self.mistakes.push(place.mistake(message));
    }

    /// A `ref` comes after what it refers to, unlike in `custom<Name>(ref($a)) $a`.
    fn check_bound(&mut self, parts: &[Part], place: Place) {
        let Some(&part) = parts.iter().find(|&&part| self.binding(part).is_none()) else { return };
        if !self.has_unknowns {
            let part = self.describe(part);
            let message = format!("`ref` needs {part} to be parsed already; print it earlier in the format");
            self.mistakes.push(place.mistake(message));
        }
    }

    fn bind_all(&mut self, role: Role, each: fn(usize) -> Part, all: Part, mode: Mode, place: Place) {
        let parts: Vec<_> =
            [all].into_iter().chain(self.op.fields_of(role).map(|(index, _)| each(index))).collect();
        self.bind(&parts, mode, place);
    }

    fn field(&mut self, name: &str, place: Place) -> Option<usize> {
        if let Some(index) = self.op.find(name) {
            return Some(index);
        }
        if self.op.broken_fields.iter().any(|broken| broken == name) {
            return None;
        }
        let names: Vec<_> = self.op.fields.iter().map(Field::name).collect();
        let help = suggestion(name, "fields", names.iter().map(String::as_str));
        self.fail(place, format!("`{}` has no field `{name}`; {help}", self.op.item.name))
    }

    fn sequence(&mut self, elements: &[Element]) -> Option<Vec<Item>> {
        let items: Vec<_> = elements.iter().map(|element| self.item(element, Mode::Bind)).collect();
        items.into_iter().collect()
    }

    fn item(&mut self, element: &Element, mode: Mode) -> Option<Item> {
        let place = element.place;
        let kind = match &element.kind {
            Kind::Literal(text) => ItemKind::Literal(text.clone()),
            Kind::Whitespace(whitespace) => ItemKind::Whitespace(*whitespace),
            Kind::Code(_) => {
                return self
                    .fail(place, "a string is an argument of `custom<..>`; text to print goes in backticks");
            }
            Kind::Variable(name) => {
                let index = self.field(name, place)?;
                if self.op.fields[index].shape.role == Role::Result {
                    let message = format!("only the type of a result is printed; write `type(${name})`");
                    return self.fail(place, message);
                }
                self.bind(&[Part::Field(index)], mode, place);
                ItemKind::Field { index, is_qualified: false }
            }
            Kind::Directive(directive, arguments) => self.directive(*directive, arguments, mode, place)?,
            Kind::Custom(name, arguments) => {
                let arguments: Vec<_> = arguments.iter().map(|argument| self.argument(argument)).collect();
                let Some(path) = self.source.rust(name) else {
                    return self.fail(place, format!("`{name}` is not the path of a type"));
                };
                ItemKind::Custom(path, arguments.into_iter().collect::<Option<_>>()?)
            }
            Kind::Group { then, otherwise } => {
                let anchor =
                    find_anchor(then, otherwise, place).map_err(|mistake| self.mistakes.push(mistake));
                let then = self.sequence(then);
                let otherwise = self.sequence(otherwise);
                ItemKind::Group { then: then?, anchor: anchor.ok()?, otherwise: otherwise? }
            }
            Kind::OiList(clauses) => {
                let clauses: Vec<_> = clauses.iter().map(|clause| self.sequence(clause)).collect();
                ItemKind::OiList(clauses.into_iter().collect::<Option<_>>()?)
            }
        };
        Some(Item { kind, place })
    }

    fn directive(
        &mut self,
        directive: Directive,
        arguments: &[Element],
        mode: Mode,
        place: Place,
    ) -> Option<ItemKind> {
        let mut bulk = |role, kind| {
            self.bind_all(role, Part::Field, Part::All(role), mode, place);
            Some(kind)
        };
        match (directive, arguments) {
            (Directive::Operands, _) => bulk(Role::Operand, ItemKind::Operands),
            (Directive::Regions, _) => bulk(Role::Region, ItemKind::Regions),
            (Directive::Successors, _) => bulk(Role::Successor, ItemKind::Successors),
            (Directive::Results, _) => {
                self.fail(place, "only the types of results are printed; write `type(results)`")
            }
            (Directive::AttrDict | Directive::AttrDictWithKeyword, _) => {
                self.bind(&[Part::AttrDict], mode, place);
                Some(ItemKind::AttrDict { with_keyword: directive == Directive::AttrDictWithKeyword })
            }
            (Directive::PropDict, _) => {
                self.bind(&[Part::PropDict], mode, place);
                Some(ItemKind::PropDict)
            }
            (Directive::Type, [of]) => {
                Some(ItemKind::Types { of: self.values(of, mode, place)?, is_qualified: false })
            }
            (Directive::FunctionalType, [inputs, outputs]) => {
                let inputs = self.values(inputs, mode, place);
                let outputs = self.values(outputs, mode, place);
                Some(ItemKind::FunctionalType(inputs?, outputs?))
            }
            (Directive::Qualified, [inner]) => match self.nested(inner, "qualified", mode)?.kind {
                ItemKind::Types { of, .. } => Some(ItemKind::Types { of, is_qualified: true }),
                ItemKind::Field { index, .. } if self.op.fields[index].shape.role == Role::Attribute => {
                    Some(ItemKind::Field { index, is_qualified: true })
                }
                _ => self.fail(inner.place, "`qualified` takes an attribute or a `type(..)`"),
            },
            _ => self.fail(place, "`ref` goes only among the arguments of `custom<..>`; remove it"),
        }
    }

    /// The argument of `type` or `functional-type`, which stands at `directive`.
    fn values(&mut self, element: &Element, mode: Mode, directive: Place) -> Option<Values> {
        let mut bulk = |role, values| {
            self.bind_all(role, Part::TypesOf, Part::AllTypes(role), mode, directive);
            Some(values)
        };
        match &element.kind {
            Kind::Directive(Directive::Operands, _) => bulk(Role::Operand, Values::Operands),
            Kind::Directive(Directive::Results, _) => bulk(Role::Result, Values::Results),
            Kind::Variable(name) => {
                let index = self.field(name, element.place)?;
                let role = self.op.fields[index].shape.role;
                if !role.is_value() {
                    let found = with_article(role.noun());
                    let message = format!(
                        "`{name}` is {found}, and only operands and results have a `type(..)`; write `${name}`"
                    );
                    return self.fail(element.place, message);
                }
                self.bind(&[Part::TypesOf(index)], mode, directive);
                Some(Values::Field(index))
            }
            _ => self.misplaced(element, "type", "an operand, a result, `operands` or `results`"),
        }
    }

    fn misplaced<T>(&mut self, element: &Element, directive: &str, expected: &str) -> Option<T> {
        let found = match &element.kind {
            Kind::Literal(_) | Kind::Whitespace(_) => "a literal".to_owned(),
            Kind::Group { .. } => "an optional group".to_owned(),
            _ => format!("`{}`", self.source.text_at(element.place)),
        };
        self.fail(
            element.place,
            format!("{found} can't be inside `{directive}(..)`, which takes {expected}; move it out"),
        )
    }

    /// An element inside the parentheses of `directive`.
    fn nested(&mut self, element: &Element, directive: &str, mode: Mode) -> Option<Item> {
        use Directive::{AttrDict, PropDict, Qualified, Ref, Type};
        match element.kind {
            Kind::Variable(_) | Kind::Directive(AttrDict | PropDict | Type | Qualified | Ref, _) => {
                self.item(element, mode)
            }
            _ => self.misplaced(element, directive, "variables, `type(..)` and `attr-dict`"),
        }
    }

    fn argument(&mut self, element: &Element) -> Option<Argument> {
        match &element.kind {
            Kind::Code(code) => match self.source.rust(code) {
                Some(expr) => Some(Argument::Code(expr)),
                None => self.fail(element.place, "a string argument must hold a Rust expression"),
            },
            Kind::Directive(Directive::Ref, inner) => {
                self.passed(inner.first()?, "ref", Mode::Ref).map(Argument::Ref)
            }
            _ => self.passed(element, "custom<..>", Mode::Bind).map(Argument::Bound),
        }
    }

    /// An element that is passed to or from a custom directive. What a bulk directive reads is divided
    /// among the fields only at the end, so it can't be passed.
    fn passed(&mut self, element: &Element, directive: &str, mode: Mode) -> Option<Item> {
        let item = self.nested(element, directive, mode)?;
        let role = |index: usize| self.op.fields[index].shape.role;
        let is_bulk = match item.kind {
            ItemKind::Field { index, .. } => {
                mode == Mode::Ref && self.binding(Part::All(role(index))).is_some()
            }
            ItemKind::Types { of: Values::Field(index), .. } => {
                mode == Mode::Ref && self.binding(Part::AllTypes(role(index))).is_some()
            }
            ItemKind::Types { .. } => true,
            _ => false,
        };
        if is_bulk {
            return self.fail(
                item.place,
                "a custom directive can't take what a bulk directive prints; print field by field",
            );
        }
        Some(item)
    }

    /// Every part that the dictionary can't hold is printed, and so is the dictionary.
    fn check_coverage(&mut self) {
        if self.has_unknowns {
            return;
        }
        let end = self.source.end();
        if self.binding(Part::AttrDict).is_none() {
            self.mistakes
                .push(end.mistake("the format has no `attr-dict`, so attributes would be lost; add it"));
        }
        for (index, field) in self.op.fields.iter().enumerate() {
            let name = field.name();
            let role = field.shape.role;
            if !matches!(role, Role::Result | Role::Attribute) && self.binding(Part::Field(index)).is_none() {
                let message =
                    format!("{} `{name}` is never printed; add `${name}` to the format", role.noun());
                self.mistakes.push(end.mistake(message));
            }
        }
    }
}
