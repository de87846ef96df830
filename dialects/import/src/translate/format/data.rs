//! The formats of types and attributes.

use super::syntax::{self, Element};
use crate::translate::parameters::Parameter;

/// The pieces of the format `text`, with the names that `parameters` have in Rust.
pub fn of_data(text: &str, parameters: &mut [Parameter]) -> Result<Vec<String>, String> {
    let mut elements = syntax::parse(text)?;
    let mut checker = Checker { printed: Vec::new(), parameters };
    checker.sequence(&mut elements)?;
    let count = |index| checker.printed.iter().filter(|&&printed| printed == index).count();
    for (index, parameter) in checker.parameters.iter().enumerate() {
        if count(index) != usize::from(!parameter.is_self_type) {
            return Err(format!("its format does not print `{}` once", parameter.name));
        }
    }
    Ok(syntax::write(&elements))
}

/// The pieces of the format of an `EnumAttr`.
pub fn of_enum(text: &str) -> Result<Vec<String>, String> {
    of_data(text, &mut [Parameter::required("value")])
}

struct Checker<'a> {
    parameters: &'a mut [Parameter],
    printed: Vec<usize>,
}

impl Checker<'_> {
    /// Checks and mends `elements`, and gives the parameters that each prints.
    fn sequence(&mut self, elements: &mut [Element]) -> Result<Vec<Vec<usize>>, String> {
        let mut all = Vec::new();
        for at in 0..elements.len() {
            let printed = self.element(&mut elements[at])?;
            let is_variable = matches!(elements[at].unqualified(), Element::Variable(_));
            if is_variable && self.parameters[printed[0]].is_list && starts_with_comma(&elements[at + 1..]) {
                return Err("a comma follows a list in its format".into());
            }
            all.push(printed);
        }
        Ok(all)
    }

    fn element(&mut self, element: &mut Element) -> Result<Vec<usize>, String> {
        match element {
            Element::Literal(_) | Element::Space(_) => Ok(Vec::new()),
            Element::Directive(word, _) if word == "params" => {
                let all = self.all()?;
                // MLIR has no brackets around such a list, and so can't tell where it ends.
                let has_inner_list = all.iter().rev().skip(1).any(|&index| self.parameters[index].is_list);
                if has_inner_list { Err("a comma follows a list in its format".into()) } else { Ok(all) }
            }
            Element::Directive(word, arguments) if word == "struct" && !arguments.is_empty() => {
                let printed = match &mut arguments[..] {
                    [Element::Directive(word, _)] if word == "params" => self.all_in_struct(arguments)?,
                    _ => arguments
                        .iter_mut()
                        .map(|argument| self.variable(argument))
                        .collect::<Result<_, _>>()?,
                };
                for &index in &printed {
                    self.parameters[index].is_unbracketed = self.parameters[index].is_list;
                }
                Ok(printed)
            }
            Element::Group { then, otherwise, anchor } => {
                let printed = [self.sequence(then)?, self.sequence(otherwise)?].concat();
                let opens = matches!(
                    syntax::opening(then).map(Element::unqualified),
                    Some(Element::Literal(_) | Element::Variable(_))
                );
                let is_skippable =
                    printed.iter().flatten().all(|&index| self.parameters[index].is_optional());
                let is_sound = opens && is_skippable && !printed[*anchor].is_empty();
                if is_sound {
                    Ok(Vec::new())
                } else {
                    Err("Odessa can't tell when a group of its format is there".into())
                }
            }
            _ => self.variable(element).map(|index| vec![index]),
        }
    }

    fn variable(&mut self, element: &mut Element) -> Result<usize, String> {
        let Element::Variable(name) = element.unqualified() else {
            return Err("its format has a directive that Odessa lacks".into());
        };
        let index = self.parameters.iter().position(|parameter| parameter.name == *name);
        let index = index.ok_or_else(|| format!("its format names `{name}`, which is no parameter"))?;
        let parameter = &self.parameters[index];
        let variable = Element::Variable(parameter.rust_name.clone());
        let is_qualified = parameter.is_qualified || element.unqualified() != element;
        *element = if is_qualified { variable.qualified() } else { variable };
        self.printed.push(index);
        Ok(index)
    }

    fn in_params(&self) -> impl Iterator<Item = (usize, &Parameter)> {
        self.parameters.iter().enumerate().filter(|(_, parameter)| !parameter.is_self_type)
    }

    fn all(&mut self) -> Result<Vec<usize>, String> {
        if self.in_params().any(|(_, parameter)| parameter.is_qualified) {
            return Err("`params` would print one of its parameters otherwise than MLIR does".into());
        }
        let all: Vec<usize> = self.in_params().map(|(index, _)| index).collect();
        self.printed.extend(&all);
        Ok(all)
    }

    /// `struct(params)`, which is spelled out if one of them needs `qualified`.
    fn all_in_struct(&mut self, arguments: &mut Vec<Element>) -> Result<Vec<usize>, String> {
        self.all().or_else(|_| {
            *arguments =
                self.in_params().map(|(_, parameter)| Element::Variable(parameter.name.clone())).collect();
            arguments.iter_mut().map(|argument| self.variable(argument)).collect()
        })
    }
}

fn starts_with_comma(elements: &[Element]) -> bool {
    match syntax::opening(elements) {
        Some(Element::Group { then, .. }) => starts_with_comma(then),
        first => first.is_some_and(|first| first.is_literal(",")),
    }
}
