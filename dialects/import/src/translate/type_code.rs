//! C++ that makes a type, as Rust: a `builderCall`, or the transformer of a `TypesMatchWith`.
//!
//! The Rust is an expression of the type `Type`, in terms of `cx` and, for `$_self`, of `ty`. It may use `?`.

use super::constraints::{Constraint, builtin};
use super::parameters::Holds;
use super::{Importer, Sort};
use crate::cpp::{self, Call, Expr};
use crate::rust::{Path, names};

/// The body of a function that gives an `Option` of what `code` gives.
pub fn in_option(code: &str) -> String {
    code.strip_suffix('?').map_or_else(|| format!("Some({code})"), str::to_owned)
}

/// `name` as a parameter of a function whose body is `code`.
pub fn parameter(name: &'static str, code: &str) -> &'static str {
    if code.split(|letter: char| !letter.is_alphanumeric() && letter != '_').any(|word| word == name) {
        name
    } else {
        "_"
    }
}

fn is_context(expr: &Expr) -> bool {
    matches!(expr.name(), Some("$_ctxt")) || expr.call().is_some_and(|call| call.name == "getContext")
}

impl Importer<'_> {
    /// The type that `expr` makes without a `$_self`, if that can't fail.
    pub(super) fn infallible_type(&mut self, expr: &Expr) -> Option<String> {
        self.type_code(expr).filter(|code| !code.contains('?') && parameter("ty", code) == "_")
    }

    pub(super) fn type_code(&mut self, expr: &Expr) -> Option<String> {
        if expr.name() == Some("$_self") {
            return Some("ty".into());
        }
        if let Some((_, inner)) = expr.cast() {
            return self.type_code(inner);
        }
        let call = expr.call()?;
        match (call.object, call.name, call.arguments) {
            (Some(builder), ..) if builder.name() == Some("$_builder") => self.built(call),
            (Some(object), ..) => self.method(object, call),
            (None, "getElementTypeOrSelf", [of]) => {
                Some(format!("{}.element_type_or_self(cx)", self.type_code(of)?))
            }
            (None, name, arguments) => {
                let callee = if let cpp::Kind::Call(callee, _) = &expr.kind { &callee.text } else { name };
                self.made(callee.strip_suffix("::get")?, arguments)
            }
        }
    }

    /// The list of types that `expr` reads from a parameter.
    pub(super) fn types_code(&mut self, expr: &Expr) -> Option<String> {
        let call = expr.call()?;
        self.field_of(call.object?, call.name, Holds::Types).map(|field| field + ".clone()")
    }

    /// `$_builder.getF32Type()` and its kin.
    fn built(&mut self, call: Call<'_>) -> Option<String> {
        let ty = Path::odessa("Type");
        let kind = call.name.strip_prefix("get")?.strip_suffix("Type")?;
        match (kind, call.arguments) {
            ("", _) => self.made(call.templates.first()?, call.arguments),
            ("Integer", [width, is_signed]) => {
                let signedness = match is_signed.name()? {
                    "true" => "Signed",
                    "false" => "Unsigned",
                    _ => return None,
                };
                signed(width, signedness)
            }
            ("Integer" | "Index" | "None", _) => self.made(&format!("::mlir::{kind}Type"), call.arguments),
            ("I1" | "I8" | "I16" | "I32" | "I64", []) => Some(format!("{ty}::{kind}")),
            (_, []) => builtin::is_float(kind).then(|| float(kind)),
            _ => None,
        }
    }

    /// `class::get(arguments)`.
    fn made(&mut self, class: &str, arguments: &[Expr]) -> Option<String> {
        let ty = Path::odessa("Type");
        let arguments: Vec<&Expr> = arguments.iter().filter(|argument| !is_context(argument)).collect();
        let (Sort::Type, constraint) = self.class(class)? else { return None };
        let name = match constraint {
            Constraint::Defined(def) => return self.declared(&def.path, &arguments),
            Constraint::Standard(name) => name,
            _ => return None,
        };
        match (name, &arguments[..]) {
            ("Index", []) => Some(format!("{ty}::INDEX")),
            ("NoneType", []) => Some(format!("{ty}::NONE")),
            (_, []) if builtin::is_float(name) => Some(float(name)),
            ("AnyInteger", [width]) => Some(format!("{ty}::integer(cx, {})", width_of(width)?)),
            ("AnyInteger", [width, signedness]) => signed(width, cpp::last_segment(signedness.name()?)),
            ("ComplexType", [element]) => {
                let complex = Path::odessa("ComplexType");
                Some(format!("{ty}::new(cx, {complex} {{ element: {} }}).ok()?", self.type_code(element)?))
            }
            ("VectorType" | "RankedTensorType", [shape, element]) => {
                let make = if name == "VectorType" { "vector" } else { "tensor" };
                let shape = shape.ints().or_else(|| Some(vec![shape.int()?.try_into().ok()?]))?;
                let sizes: Vec<_> = shape.iter().map(|size| format!("{size}_i64")).collect();
                let shape =
                    if sizes.is_empty() { "[0_i64; 0]".into() } else { format!("[{}]", sizes.join(", ")) };
                Some(format!("{ty}::{make}(cx, {shape}, {}).ok()?", self.type_code(element)?))
            }
            _ => None,
        }
    }

    /// A declared type, if there is an argument for each of its parameters.
    fn declared(&mut self, path: &Path, arguments: &[&Expr]) -> Option<String> {
        let is_fixed = self.catalog.defs.values().any(|def| def.path == *path && def.is_fixed);
        let accessors = self.catalog.accessors.get(path).cloned().or_else(|| is_fixed.then(Vec::new))?;
        if accessors.len() != arguments.len() {
            return None;
        }
        let mut fields = Vec::new();
        for (accessor, argument) in accessors.iter().zip(arguments) {
            let value = match accessor.holds {
                Holds::Integer(integer) => super::defaults::integer_of(argument, integer)?,
                Holds::Handle(Sort::Type) => self.type_code(argument)?,
                Holds::Text => super::defaults::text(argument)? + ".into()",
                _ => return None,
            };
            let name = names::identifier(&accessor.name);
            fields.push(if name == value { name } else { format!("{name}: {value}") });
        }
        let fields = if fields.is_empty() { String::new() } else { format!(" {{ {} }}", fields.join(", ")) };
        Some(format!("{}::new(cx, {path}{fields}).ok()?", Path::odessa("Type")))
    }

    fn method(&mut self, object: &Expr, call: Call<'_>) -> Option<String> {
        let (class, _) = object.cast()?;
        if let Some(field) = self.field_of(object, call.name, Holds::Handle(Sort::Type)) {
            return Some(field);
        }
        let ty = self.type_code(object)?;
        let kind = self.builtin_class(class)?;
        match (call.name, call.arguments) {
            ("getElementType", []) if kind == "ComplexType" => {
                Some(format!("{ty}.get::<{}>(cx)?.element", Path::odessa("ComplexType")))
            }
            ("getElementType", []) => Some(format!("{ty}.element_type(cx)?")),
            ("clone", [element]) => {
                Some(format!("{ty}.with_element_type(cx, {}).ok()?", self.type_code(element)?))
            }
            ("cloneWith", [shape, element]) if shape.text == "{}" || shape.text == "std::nullopt" => {
                Some(format!("{ty}.with_element_type(cx, {}).ok()?", self.type_code(element)?))
            }
            _ => None,
        }
    }

    /// The place of the parameter that `getter` reads of `object`, if it `holds` that.
    fn field_of(&mut self, object: &Expr, getter: &str, holds: Holds) -> Option<String> {
        let (path, accessor) = self.accessor(object.cast()?.0, getter).filter(|(_, it)| it.holds == holds)?;
        Some(format!("{}.get::<{path}>(cx)?.{}", self.type_code(object)?, names::identifier(&accessor.name)))
    }
}

fn float(format: &str) -> String {
    format!("{}::float(cx, {}::{format})", Path::odessa("Type"), Path::odessa("FloatFormat"))
}

fn width_of(expr: &Expr) -> Option<u32> {
    expr.int()?.try_into().ok().filter(|&width| builtin::is_width(width))
}

fn signed(width: &Expr, signedness: &str) -> Option<String> {
    let [ty, integer, kinds] = ["Type", "IntegerType", "Signedness"].map(Path::odessa);
    let width = width_of(width).filter(|_| ["Signed", "Unsigned", "Signless"].contains(&signedness))?;
    Some(format!("{ty}::new(cx, {integer} {{ width: {width}, signedness: {kinds}::{signedness} }}).ok()?"))
}
