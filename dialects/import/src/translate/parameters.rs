//! The parameters of types and attributes, by their types in C++.

use std::rc::Rc;

use super::catalog::{Def, look_up};
use super::constraints::{Constraint, Spelled, Syntax};
use super::{Importer, Sort, defaults, enums};
use crate::cpp::{self, Expr, Kind};
use crate::rust::{self, Path, Todo, docs, names};
use crate::tablegen::Value;

/// A parameter, as C++ that calls its getter sees it.
#[derive(Clone, Debug, PartialEq)]
pub struct Accessor {
    /// The name of its field, not yet raw.
    pub name: String,
    pub holds: Holds,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Holds {
    /// Of this Rust type.
    Integer(&'static str),
    Text,
    Handle(Sort),
    Types,
    Other,
}

#[derive(Debug, Default)]
pub struct Parameter {
    pub name: String,
    pub rust_name: String,
    /// The type of one value, without `Option` or `Vec`.
    item: String,
    holds: Option<Holds>,
    constraint: Option<String>,
    default: Option<String>,
    comments: String,
    is_option: bool,
    pub is_list: bool,
    pub is_self_type: bool,
    /// Whether MLIR writes it in full where its constraint would not.
    pub is_qualified: bool,
    /// Whether it is a list in `struct(..)`, where MLIR has no brackets around it.
    pub is_unbracketed: bool,
}

/// What one value of a parameter is.
enum Item {
    Plain(String, Holds),
    Enum(Rc<Def>),
    Handle(Sort, Constraint),
}

pub fn cpp_type(value: Value<'_>) -> &str {
    value.record().map_or(value.text(), |record| record.text("cppType"))
}

impl Parameter {
    pub fn required(name: &str) -> Parameter {
        Parameter { name: name.into(), rust_name: name.into(), ..Parameter::default() }
    }

    pub fn self_type(name: String) -> Parameter {
        let item = Path::odessa("Type").to_string();
        let comments = "/// The type that is written after it.\n".into();
        let holds = Some(Holds::Handle(Sort::Type));
        Parameter {
            name: name.clone(),
            rust_name: name,
            item,
            holds,
            comments,
            is_self_type: true,
            ..Parameter::default()
        }
    }

    /// Whether the text may leave it out.
    pub fn is_optional(&self) -> bool {
        self.is_option || self.is_list || self.default.is_some()
    }

    pub fn accessor(&self) -> Accessor {
        let holds = match self.holds {
            Some(Holds::Handle(Sort::Type)) if self.is_list => Holds::Types,
            Some(holds) if !self.is_option && !self.is_list => holds,
            _ => Holds::Other,
        };
        Accessor { name: self.rust_name.clone(), holds }
    }

    /// The lines that declare it.
    pub fn field(&self) -> String {
        let mut options = Vec::new();
        options.extend((self.name != self.rust_name).then(|| format!("name = {}", rust::string(&self.name))));
        options.extend(self.is_self_type.then(|| "self_type".into()));
        options.extend(self.constraint.iter().map(|constraint| format!("constraint = {constraint}")));
        options.extend(self.default.iter().map(|default| format!("default = {default}")));
        options.extend(self.is_unbracketed.then(|| "unbracketed".into()));
        let attribute = if options.is_empty() { String::new() } else { rust::attribute("field", &options) };
        let ty = match &self.item {
            item if self.is_list => format!("Vec<{item}>"),
            item if self.is_option => format!("Option<{item}>"),
            item => item.clone(),
        };
        format!("{}{attribute}pub {}: {ty},\n", self.comments, names::identifier(&self.rust_name))
    }
}

impl<'a> Importer<'a> {
    /// The parameter, unless only C++ can read it.
    pub(super) fn parameter(&mut self, value: Value<'a>, name: &str, rust_name: String) -> Option<Parameter> {
        let record = value.record();
        let is = |class| record.is_some_and(|record| record.is(class));
        let text = |field| record.map(|record| record.text(field)).unwrap_or_default();
        if !names::is_keyword(name) {
            return None;
        }
        if is("AttributeSelfTypeParameter") {
            return Some(Parameter { name: name.into(), ..Parameter::self_type(rust_name) });
        }
        let has_code =
            !text("parser").is_empty() || !(text("printer").is_empty() || is("StringRefParameter"));
        if has_code && !is("EnumParameter") {
            return None;
        }
        let comments = if is("AttrOrTypeParameter") && !is("EnumParameter") {
            docs::comment(text("summary"), "")
        } else {
            String::new()
        };
        let mut parameter = Parameter { name: name.into(), rust_name, comments, ..Parameter::default() };
        let mut ty = cpp_type(value);
        match cpp::split_template(ty) {
            Some(("ArrayRef" | "SmallVector" | "std::vector", item)) => {
                (parameter.is_list, ty) = (true, item)
            }
            Some(("std::optional", item)) => (parameter.is_option, ty) = (true, item),
            _ => {}
        }

        let mut item = self.item(ty, is("EnumParameter"))?;
        let mut spelled = None;
        match &mut item {
            Item::Plain(rust_type, holds) => {
                (parameter.item, parameter.holds) = (rust_type.clone(), Some(*holds))
            }
            Item::Enum(def) => parameter.item = def.path.to_string(),
            Item::Handle(sort, constraint) => {
                let has_prefix = constraint.head().is_none();
                if let Some(record) = record.filter(|it| it.is("Constraint") && !parameter.is_list) {
                    *constraint =
                        Constraint::all(vec![constraint.clone(), self.constraint_of(record, *sort)]);
                }
                let own = self.spell(constraint, *sort);
                parameter.item =
                    Path::odessa(if *sort == Sort::Type { "Type" } else { "Attribute" }).to_string();
                parameter.holds = Some(Holds::Handle(*sort));
                parameter.is_qualified = own.syntax == Syntax::Keyword || (has_prefix && own.def.is_some());
                parameter.constraint = (*constraint != Constraint::Any).then(|| own.code.clone());
                spelled = Some(own);
            }
        }
        if !text("defaultValue").is_empty() {
            self.set_default(&mut parameter, &item, spelled.as_ref(), text("defaultValue"));
        }
        Some(parameter)
    }

    fn item(&mut self, ty: &str, is_enum_parameter: bool) -> Option<Item> {
        let plain = |name: &str, holds| Some(Item::Plain(Path::odessa(name).to_string(), holds));
        if let Some(integer) = cpp::integer_type(ty) {
            return Some(Item::Plain(integer.into(), Holds::Integer(integer)));
        }
        if let Some(&record) = look_up(&self.catalog.enums, ty, self.current().namespace) {
            let is_quoted = if is_enum_parameter {
                enums::is_quoted_in_wrapper(record)
            } else {
                record.flag("printBitEnumQuoted")
            };
            return self.parameter_enum(record, is_quoted).map(Item::Enum);
        }
        match cpp::unqualified(ty) {
            "bool" => Some(Item::Plain("bool".into(), Holds::Other)),
            "StringRef" | "std::string" => plain("Text", Holds::Text),
            "AffineMap" => plain("AffineMap", Holds::Other),
            _ => self.class(ty).map(|(sort, constraint)| Item::Handle(sort, constraint)),
        }
    }

    /// A default that we can't evaluate makes the parameter an `Option`, so the text may still leave it out.
    fn set_default(
        &mut self,
        parameter: &mut Parameter,
        item: &Item,
        spelled: Option<&Spelled>,
        source: &str,
    ) {
        let expr = Expr::parse(source);
        // `T()` is the empty value of any type. With a template argument or a namespace, it is no call of a function.
        let is_empty = matches!(expr.name(), Some("nullptr" | "std::nullopt"))
            || expr.list().is_some_and(<[_]>::is_empty)
            || matches!(&expr.kind, Kind::Call(callee, arguments) if arguments.is_empty() && self.is_type_name(callee));
        let zero = Expr::parse(if matches!(item, Item::Plain(_, Holds::Text)) { "\"\"" } else { "0" });
        let value = if is_empty { &zero } else { &expr };
        parameter.default = match item {
            _ if parameter.is_list || parameter.is_option => None,
            Item::Plain(_, Holds::Integer(integer)) => defaults::integer_of(value, integer),
            Item::Plain(_, Holds::Text) => defaults::text(value),
            Item::Plain(ty, _) if ty == "bool" => defaults::boolean(value),
            Item::Enum(def) => self.enum_value(def, value),
            Item::Handle(Sort::Attribute, _) if !is_empty => {
                spelled.and_then(|it| self.attribute_closure(it, value))
            }
            _ => None,
        };
        if parameter.default.is_none() {
            parameter.is_option = !parameter.is_list;
            if !is_empty {
                let todo = Todo::Default.comment(&format!("where the text leaves it out, it is `{source}`."));
                parameter.comments.insert_str(0, &todo);
            }
        }
    }

    fn is_type_name(&mut self, callee: &Expr) -> bool {
        cpp::split_template(&callee.text).is_some() || self.item(&callee.text, false).is_some()
    }
}
