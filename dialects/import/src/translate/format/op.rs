//! The formats of ops.

use super::neighbours;
use super::syntax::{self, Element};
use crate::rust::Path;
use crate::translate::op::{Arity, Field, Role, Spelling};

/// A format that the macros take, provided that the types which it leaves out can be derived.
#[derive(Debug)]
pub struct OpFormat {
    pub pieces: Vec<String>,
    /// The fields whose types it prints.
    pub typed: Vec<usize>,
}

/// What a format prints once.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    Field(usize),
    TypeOf(usize),
    /// A directive that stands for a dictionary or for many fields.
    Word(&'static str),
}

/// Where an element stands.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    Top,
    Anchor,
    /// Elsewhere in a group, or in a clause.
    Skippable,
}

/// The format `text` with the names that `fields` have in Rust, or why it can't be used.
pub fn of_op(text: &str, fields: &[Field]) -> Result<OpFormat, String> {
    let mut elements = syntax::parse(text)?;
    let mut checker = Checker { fields, printed: Vec::new() };
    for element in &mut elements {
        checker.element(element, Place::Top)?;
    }
    let lacks = |part| !checker.printed.contains(&part);
    let must_be_printed = |field: &Field| !matches!(field.role, Role::Result | Role::Attribute);
    if lacks(Part::Word("attr-dict")) {
        return Err("its format has no `attr-dict`".into());
    }
    if let Some(index) = (0..fields.len()).find(|&it| must_be_printed(&fields[it]) && lacks(Part::Field(it)))
    {
        return Err(format!("its format leaves out `{}`", fields[index].name));
    }
    neighbours::check(&elements, fields)?;
    let typed = (0..fields.len()).filter(|&index| !lacks(Part::TypeOf(index))).collect();
    Ok(OpFormat { pieces: syntax::write(&elements), typed })
}

struct Checker<'a, 'r> {
    fields: &'a [Field<'r>],
    printed: Vec<Part>,
}

const UNSKIPPABLE: &str = "Odessa can't tell when a group or a clause of its format is there";

impl Checker<'_, '_> {
    fn print(&mut self, part: Part) -> Result<(), String> {
        if self.printed.contains(&part) {
            return Err("its format prints something twice".into());
        }
        self.printed.push(part);
        Ok(())
    }

    fn find(&self, name: &str) -> Result<usize, String> {
        let found = self.fields.iter().position(|field| field.name == name);
        found.ok_or_else(|| format!("its format names `{name}`, which is no field here"))
    }

    /// Checks and mends `element`, and tells whether it is something that may be absent.
    fn element(&mut self, element: &mut Element, place: Place) -> Result<bool, String> {
        let is_qualified = element.unqualified() != element;
        match element.unqualified().clone() {
            Element::Variable(name) => return self.variable(element, &name, is_qualified, place),
            Element::Directive(word, arguments) if word == "type" => {
                return self.types(element, arguments, is_qualified, place);
            }
            _ => {}
        }
        match element {
            Element::Literal(_) | Element::Space(_) => Ok(false),
            Element::Directive(word, arguments) => {
                self.directive(word, arguments, place).map(|it| it && word == "functional-type")
            }
            Element::Custom(name, arguments) => self.custom(name, arguments),
            Element::Group { then, otherwise, anchor } => {
                let opening = syntax::opening(then).map(Element::unqualified);
                let mut is_sound =
                    matches!(opening, Some(Element::Literal(_) | Element::Variable(_) | Element::Custom(..)));
                for (at, inner) in then.iter_mut().chain(otherwise).enumerate() {
                    let may_be_absent =
                        self.element(inner, if at == *anchor { Place::Anchor } else { Place::Skippable })?;
                    is_sound &= may_be_absent || at != *anchor;
                }
                if is_sound { Ok(false) } else { Err(UNSKIPPABLE.into()) }
            }
            Element::OiList(clauses) if place == Place::Top => {
                clauses.iter_mut().try_for_each(|clause| self.clause(clause)).map(|()| false)
            }
            _ => Err(UNSKIPPABLE.into()),
        }
    }

    fn clause(&mut self, clause: &mut [Element]) -> Result<(), String> {
        let Some((Element::Literal(_), rest)) = clause.split_first_mut() else {
            return Err(UNSKIPPABLE.into());
        };
        let mut is_decided = false;
        for element in rest {
            is_decided |=
                self.element(element, Place::Skippable)? || matches!(element, Element::Group { .. });
        }
        if is_decided { Ok(()) } else { Err(UNSKIPPABLE.into()) }
    }

    fn variable(
        &mut self,
        element: &mut Element,
        name: &str,
        is_qualified: bool,
        place: Place,
    ) -> Result<bool, String> {
        let index = self.find(name)?;
        let field = &self.fields[index];
        self.print(Part::Field(index))?;
        let is_attribute = field.role == Role::Attribute;
        let is_needed = field.is_required() && matches!(field.role, Role::Operand | Role::Successor);
        if field.role == Role::Result || (is_needed && place != Place::Top) {
            return Err(UNSKIPPABLE.into());
        }
        let is_spelt = match field.spelling {
            Spelling::InCpp => false,
            Spelling::AsAnchor => place == Place::Anchor,
            _ => true,
        };
        if is_attribute && !is_spelt {
            return Err(format!("the syntax of `{name}` is in C++"));
        }
        *element = Element::Variable(field.rust_name.clone());
        if is_attribute && (is_qualified || field.spelling == Spelling::Qualified) {
            *element = element.clone().qualified();
        }
        // MLIR prints such an attribute if it is there, as a group does.
        if is_attribute && field.arity != Arity::One && place == Place::Top {
            *element = Element::Group { then: vec![element.clone()], otherwise: Vec::new(), anchor: 0 };
        }
        Ok(!field.is_required() || field.role == Role::Region)
    }

    fn types(
        &mut self,
        element: &mut Element,
        mut arguments: Vec<Element>,
        is_qualified: bool,
        place: Place,
    ) -> Result<bool, String> {
        let [of] = &mut arguments[..] else { return Err("its format is not valid".into()) };
        let needs_prefix = matches!(of, Element::Variable(name) if self.fields[self.find(name)?].spelling == Spelling::Qualified);
        let may_be_absent = self.values(of, place)?;
        *element = Element::Directive("type".into(), arguments);
        if is_qualified || needs_prefix {
            *element = element.clone().qualified();
        }
        Ok(may_be_absent)
    }

    /// The argument of `type` or of `functional-type`. Tells whether it may have no values.
    fn values(&mut self, of: &mut Element, place: Place) -> Result<bool, String> {
        let indices = match of {
            Element::Variable(name) => {
                let index = self.find(name)?;
                *name = self.fields[index].rust_name.clone();
                vec![index]
            }
            Element::Directive(word, _) if word == "operands" => {
                self.bulk("type(operands)", Role::Operand)?
            }
            Element::Directive(word, _) if word == "results" => self.bulk("type(results)", Role::Result)?,
            _ => return Err("its format is not valid".into()),
        };
        indices.iter().try_for_each(|&index| self.print(Part::TypeOf(index)))?;
        let fields = || indices.iter().map(|&index| &self.fields[index]);
        let may_be_absent = !fields().any(Field::is_required);
        let is_sound = fields().all(|field| field.role.is_value()) && (may_be_absent || place == Place::Top);
        if is_sound { Ok(may_be_absent) } else { Err(UNSKIPPABLE.into()) }
    }

    /// The fields of `role`, for the directive `word`.
    fn bulk(&mut self, word: &'static str, role: Role) -> Result<Vec<usize>, String> {
        self.print(Part::Word(word))?;
        Ok((0..self.fields.len()).filter(|&index| self.fields[index].role == role).collect())
    }

    fn directive(&mut self, word: &str, arguments: &mut [Element], place: Place) -> Result<bool, String> {
        let (word, role) = match (word, arguments) {
            ("functional-type", [inputs, outputs]) => {
                return Ok(self.values(inputs, place)? & self.values(outputs, place)?);
            }
            ("attr-dict" | "attr-dict-with-keyword", _) if place == Place::Top => {
                return self.print(Part::Word("attr-dict")).map(|()| false);
            }
            ("prop-dict", _) if place == Place::Top => {
                return self.print(Part::Word("prop-dict")).map(|()| false);
            }
            ("operands", _) => ("operands", Role::Operand),
            ("regions", _) => ("regions", Role::Region),
            ("successors", _) => ("successors", Role::Successor),
            _ => return Err(format!("Odessa doesn't take `{word}` where its format has it")),
        };
        for index in self.bulk(word, role)? {
            self.print(Part::Field(index))?;
            if role == Role::Operand && place != Place::Top && self.fields[index].is_required() {
                return Err(UNSKIPPABLE.into());
            }
        }
        Ok(false)
    }

    /// Of the directives that MLIR offers to all dialects, we have the list of offsets or sizes.
    fn custom(&mut self, name: &mut String, arguments: &mut [Element]) -> Result<bool, String> {
        let in_cpp = format!("`custom<{name}>` is in C++");
        let ("DynamicIndexList", [Element::Variable(values), Element::Variable(sizes)]) =
            (name.as_str(), arguments)
        else {
            return Err(in_cpp);
        };
        let indices = [self.find(values)?, self.find(sizes)?];
        let [operands, list] = indices.map(|index| &self.fields[index]);
        if (operands.role, operands.arity) != (Role::Operand, Arity::Variadic) || !list.is_i64_array() {
            return Err(in_cpp);
        }
        indices.into_iter().try_for_each(|index| self.print(Part::Field(index)))?;
        values.clone_from(&operands.rust_name);
        sizes.clone_from(&list.rust_name);
        *name = Path::odessa("text::DynamicIndexList").to_string();
        Ok(true)
    }
}
