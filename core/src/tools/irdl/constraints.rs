//! Constraints as IRDL's variables.

use std::fmt::Write;

use super::is_irdl_name;
use crate::ir::{Context, DataDef, DialectDef, FloatFormat, FloatType, Outline, Type, TypeKind};

/// The builtin kinds that IRDL knows by the same name.
const BUILTIN_TYPES: &[&str] = &[
    "complex",
    "function",
    "index",
    "integer",
    "memref",
    "none",
    "tensor",
    "tuple",
    "unranked_memref",
    "unranked_tensor",
    "vector",
];
const BUILTIN_ATTRIBUTES: &[&str] = &[
    "affine_map",
    "array",
    "dense_array",
    "dictionary",
    "float",
    "integer",
    "string",
    "symbol_ref",
    "type",
    "unit",
];

/// The body of one declaration.
pub(super) struct Variables<'a> {
    pub cx: &'a Context,
    pub dialect: &'a DialectDef,
    pub text: String,
    count: usize,
    /// Whether something was widened since this was last taken.
    pub widened: bool,
}

impl<'a> Variables<'a> {
    pub fn new(cx: &'a Context, dialect: &'a DialectDef) -> Self {
        Variables { cx, dialect, text: String::new(), count: 0, widened: false }
    }

    pub fn line(&mut self, line: impl std::fmt::Display) {
        // Writing to a `String` can't fail.
        let _ = writeln!(self.text, "    {line}");
    }

    /// Defines a new variable, and gives its name.
    pub fn define(&mut self, definition: impl std::fmt::Display) -> String {
        let name = format!("%{}", self.count);
        self.count += 1;
        self.line(format_args!("{name} = irdl.{definition}"));
        name
    }

    /// `combinator` of `variables`, or the only one.
    pub fn combine(&mut self, combinator: &str, mut variables: Vec<String>) -> String {
        if variables.len() == 1 {
            variables.remove(0)
        } else {
            self.define(format_args!("{combinator}({})", variables.join(", ")))
        }
    }

    pub fn outline(&mut self, outline: &Outline) -> String {
        match outline {
            Outline::Anything => self.define("any"),
            Outline::Exactly(ty) if ty.walk(self.cx).all(|nested| nested.is_builtin(self.cx)) => {
                self.define(format_args!("is {}", ty.display(self.cx)))
            }
            Outline::Exactly(ty) => self.outline(&Outline::Kind(ty.def(self.cx)).narrowed()),
            Outline::Kind(def) => self.kind(def),
            Outline::Either(alternatives) => {
                let variables = alternatives.iter().map(|each| self.outline(each)).collect();
                self.combine("any_of", variables)
            }
            Outline::Within(wider) => {
                self.widened = true;
                self.outline(wider)
            }
        }
    }

    fn kind(&mut self, def: &'static DataDef) -> String {
        let owner = (def.dialect)();
        let name = def.name;
        let is_type = owner.types().iter().any(|&other| std::ptr::eq(other, def));
        let (sigil, known) = if is_type { ('!', BUILTIN_TYPES) } else { ('#', BUILTIN_ATTRIBUTES) };
        if std::ptr::eq(def, FloatType::def()) {
            let formats =
                FloatFormat::ALL.iter().map(|&format| Outline::Exactly(Type::float(self.cx, format)));
            self.outline(&Outline::Either(formats.collect()))
        } else if owner.name == "builtin" && known.contains(&name) {
            self.define(format_args!("base \"{sigil}builtin.{name}\""))
        } else if std::ptr::eq(owner, self.dialect) && is_declared(def) {
            self.define(format_args!("base @{}::@{name}", owner.name))
        } else {
            self.outline(&Outline::Anything.narrowed())
        }
    }
}

/// Whether IRDL can declare the type or attribute. Ops, types and attributes share one table of names there.
pub(super) fn is_declared(def: &'static DataDef) -> bool {
    let dialect = (def.dialect)();
    let same_name = dialect.types().iter().chain(dialect.attributes()).find(|other| other.name == def.name);
    is_irdl_name(def.name) && same_name.is_some_and(|&first| std::ptr::eq(first, def))
}
