//! As much of C++'s expressions as ODS uses in predicates, defaults and builders of types.
//!
//! Parsing never fails: what is not understood becomes [`Kind::Other`], up to the nearest brackets around it. So one odd
//! term leaves the rest of a condition usable.

mod lexer;
mod parser;

#[derive(Clone, Debug, PartialEq)]
pub struct Expr {
    pub kind: Kind,
    /// Its source.
    pub text: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    /// A path without a leading `::`, and its template arguments.
    Name(String, Vec<String>),
    Int(i128),
    Float(f64),
    Text(String),
    /// `{a, b}`.
    List(Vec<Expr>),
    Call(Box<Expr>, Vec<Expr>),
    /// `object.name<template arguments>`.
    Member(Box<Expr>, String, Vec<String>),
    Index(Box<Expr>, Box<Expr>),
    Not(Box<Expr>),
    Binary(&'static str, Box<Expr>, Box<Expr>),
    /// `[](T parameter) { return body; }`.
    Lambda(String, Box<Expr>),
    Other,
}

/// A call of a function or a method.
#[derive(Clone, Copy, Debug)]
pub struct Call<'a> {
    pub object: Option<&'a Expr>,
    /// Without the namespaces `mlir` and `llvm`.
    pub name: &'a str,
    pub templates: &'a [String],
    pub arguments: &'a [Expr],
}

impl Expr {
    pub fn parse(source: &str) -> Expr {
        parser::parse(source)
    }

    pub fn name(&self) -> Option<&str> {
        if let Kind::Name(name, _) = &self.kind { Some(name) } else { None }
    }

    pub fn call(&self) -> Option<Call<'_>> {
        let Kind::Call(callee, arguments) = &self.kind else { return None };
        match &callee.kind {
            Kind::Name(name, templates) => {
                Some(Call { object: None, name: unqualified(name), templates, arguments })
            }
            Kind::Member(object, name, templates) => {
                Some(Call { object: Some(object), name, templates, arguments })
            }
            _ => None,
        }
    }

    /// The class and the operand of `cast<T>(x)` or `x.cast<T>()`.
    pub fn cast(&self) -> Option<(&str, &Expr)> {
        let call = self.call().filter(|call| matches!(call.name, "cast" | "dyn_cast"))?;
        Some((call.templates.first()?, call.object.or(call.arguments.first())?))
    }

    pub fn int(&self) -> Option<i128> {
        match (&self.kind, self.call()) {
            (Kind::Int(value), _) => Some(*value),
            (_, Some(Call { name: "static_cast", arguments: [inner], .. })) => inner.int(),
            _ => None,
        }
    }

    /// The items of `{a, b}` or of `ArrayRef<T>({a, b})`.
    pub fn list(&self) -> Option<&[Expr]> {
        match (&self.kind, self.call()) {
            (Kind::List(items), _) => Some(items),
            (_, Some(Call { name: "ArrayRef" | "SmallVector", arguments, .. })) => match arguments {
                [] => Some(&[]),
                [inner] => inner.list(),
                _ => None,
            },
            _ => None,
        }
    }

    /// The integers of a list, if they fit an `i64`.
    pub fn ints(&self) -> Option<Vec<i64>> {
        self.list()?.iter().map(|item| item.int()?.try_into().ok()).collect()
    }
}

/// A path without the namespaces that dialects take for granted.
pub fn unqualified(path: &str) -> &str {
    let path = path.trim().trim_start_matches("::");
    path.strip_prefix("mlir::").or_else(|| path.strip_prefix("llvm::")).unwrap_or(path)
}

/// The last part of a path.
pub fn last_segment(path: &str) -> &str {
    path.rsplit("::").next().unwrap_or(path).trim()
}

/// The template and its argument, for a type such as `std::optional<int>`.
pub fn split_template(ty: &str) -> Option<(&str, &str)> {
    let (template, argument) = ty.trim().strip_suffix('>')?.split_once('<')?;
    Some((unqualified(template), argument.trim()))
}

/// What the method `name` returns, if `code` defines it with a body of one `return`.
pub fn returned_by(code: &str, name: &str) -> Option<Expr> {
    let (_, rest) = code.split_once(name)?;
    let (head, body) = rest.split_once('{')?;
    let (statement, end) = body.trim_start().strip_prefix("return")?.split_once(';')?;
    (!head.contains(';') && end.trim_start().starts_with('}')).then(|| Expr::parse(statement))
}

/// The Rust type of one of C++'s integers.
pub fn integer_type(ty: &str) -> Option<&'static str> {
    Some(match ty.trim().trim_start_matches("::").trim_start_matches("std::") {
        "int8_t" => "i8",
        "int16_t" | "short" => "i16",
        "int32_t" | "int" => "i32",
        "int64_t" | "long" | "long long" => "i64",
        "uint8_t" => "u8",
        "uint16_t" | "unsigned short" => "u16",
        "uint32_t" | "unsigned" | "unsigned int" => "u32",
        "uint64_t" | "size_t" | "unsigned long" | "unsigned long long" => "u64",
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_odd_term_spoils_only_its_brackets() {
        let Kind::Binary("&&", known, odd) = Expr::parse("x.isF32() && (a ? b : c)").kind else { panic!() };
        assert_eq!(known.call().map(|call| call.name), Some("isF32"));
        assert_eq!((odd.kind, odd.text.as_str()), (Kind::Other, "a ? b : c"));
    }

    #[test]
    fn angle_brackets_are_templates_or_comparisons() {
        let Kind::Binary("<", rank, _) = Expr::parse("::llvm::cast<::a::B<int>>(x).rank() < 3").kind else {
            panic!()
        };
        assert_eq!(rank.call().and_then(|call| call.object?.cast()).map(|cast| cast.0), Some("::a::B<int>"));
        assert!(matches!(Expr::parse("v < 3 && w > (2)").kind, Kind::Binary("&&", ..)));
    }

    #[test]
    fn literals() {
        assert_eq!(
            Expr::parse("{ static_cast<int64_t>(-1), 0x10u, 010, /* one */ 1 }").ints(),
            Some(vec![-1, 16, 8, 1])
        );
        assert_eq!(Expr::parse("1.5e-1f").kind, Kind::Float(0.15));
        assert_eq!(Expr::parse(r#""a\"\n""#).kind, Kind::Text("a\"\n".into()));
        assert_eq!(Expr::parse(r#""\x41""#).kind, Kind::Other);
    }

    #[test]
    fn nothing_is_too_deep_or_too_broken() {
        for source in ["(".repeat(100_000), "!".repeat(100_000), "x".to_owned() + &".f()".repeat(100_000)] {
            assert_eq!(Expr::parse(&source).kind, Kind::Other);
        }
        for source in ["", ")", "\"", "é", "a<", "[](", "/*"] {
            assert_eq!(Expr::parse(source).kind, Kind::Other, "{source}");
        }
    }

    #[test]
    fn only_a_body_of_one_return_is_read() {
        assert_eq!(returned_by("static int f() { return 3; }", "f").and_then(|it| it.int()), Some(3));
        assert_eq!(returned_by("int f(); int g() { return 3; }", "f"), None);
    }
}
