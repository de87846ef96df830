//! Default values: C++ expressions as Rust ones.
//!
//! A default that breaks its constraint would keep the whole tool from starting, so each is checked here first.

use super::Importer;
use super::catalog::{Def, look_up};
use super::constraints::{Constraint, Spelled, ValueKind};
use super::enums::value_of;
use crate::cpp::{Expr, Kind};
use crate::rust::{self, Path};

/// The expression, with `{}` read as zero.
fn int(expr: &Expr) -> Option<i128> {
    match (expr.name(), expr.list()) {
        (Some("true"), _) => Some(1),
        (Some("false"), _) | (_, Some([])) => Some(0),
        _ => expr.int(),
    }
}

pub fn boolean(expr: &Expr) -> Option<String> {
    int(expr).map(|value| (value != 0).to_string())
}

pub fn text(expr: &Expr) -> Option<String> {
    match &expr.kind {
        Kind::Text(text) => Some(rust::string(text)),
        Kind::List(items) if items.is_empty() => Some("\"\"".into()),
        _ => None,
    }
}

/// The expression as a literal of the Rust type `ty`, such as `u32`, converted as C++ does it.
pub fn integer_of(expr: &Expr, ty: &str) -> Option<String> {
    let spare = 128 - ty.get(1..)?.parse::<u32>().ok()?;
    let high = int(expr)? << spare;
    Some(if ty.starts_with('u') {
        (high.cast_unsigned() >> spare).to_string()
    } else {
        (high >> spare).to_string()
    })
}

fn float(expr: &Expr) -> Option<String> {
    let value = if let Kind::Float(value) = expr.kind { value } else { int(expr)? as f64 };
    Some(format!("{value:?}"))
}

impl Importer<'_> {
    /// What the `default` of an op's attribute is to be, for the C++ `source`.
    pub(super) fn attribute_default(
        &self,
        constraint: &Constraint,
        spelled: &Spelled,
        source: &str,
    ) -> Option<String> {
        let expr = Expr::parse(source);
        let admits = |values: &[i64], is_list| constraint.admits(values, is_list);
        match &spelled.value {
            ValueKind::Integer(integer) => {
                let value = integer.convert(int(&expr)?)?;
                admits(&[value], false).then(|| value.to_string())
            }
            ValueKind::Integers(integer) => {
                let values: Vec<_> =
                    expr.list()?.iter().map(|it| integer.convert(int(it)?)).collect::<Option<_>>()?;
                admits(&values, true).then(|| list(&values))
            }
            ValueKind::List => {
                expr.list().filter(|items| items.is_empty() && admits(&[], true)).map(|_| list(&[]))
            }
            _ if !constraint.is_only_kinds() => None,
            ValueKind::Boolean => boolean(&expr),
            ValueKind::Float => float(&expr),
            ValueKind::Text => text(&expr),
            ValueKind::Other => self.enum_value(spelled.def.as_ref()?, &expr),
        }
    }

    /// A case or a set of flags of `def`, for C++ such as `Kind::A | Kind::B`.
    pub(super) fn enum_value(&self, def: &Def, expr: &Expr) -> Option<String> {
        def.cases.as_ref()?.expression(&def.path, self.enum_bits(expr)?)
    }

    fn enum_bits(&self, expr: &Expr) -> Option<u64> {
        match &expr.kind {
            Kind::Binary("|", left, right) => Some(self.enum_bits(left)? | self.enum_bits(right)?),
            Kind::Name(path, _) => {
                let (class, symbol) = path.rsplit_once("::")?;
                let of = *look_up(&self.catalog.enums, class, self.current().namespace)?;
                let case = of.records("enumerants").into_iter().find(|case| case.text("symbol") == symbol)?;
                Some(value_of(case, of))
            }
            _ => int(expr)?.try_into().ok(),
        }
    }

    /// A closure that makes the attribute of C++ such as `BoolAttr::get($_ctxt, true)`, for a parameter.
    pub(super) fn attribute_closure(&mut self, spelled: &Spelled, expr: &Expr) -> Option<String> {
        let attribute = Path::odessa("Attribute");
        let call = expr.call()?;
        match (call.name, call.arguments) {
            ("BoolAttr::get" | "getBoolAttr", [.., value]) => {
                Some(format!("|_| {attribute}::bool({})", boolean(value)?))
            }
            ("StringAttr::get" | "getStringAttr", [.., value]) => {
                Some(format!("|cx| {attribute}::string(cx, {})", text(value)?))
            }
            ("IntegerAttr::get" | "getIntegerAttr", [ty, value]) => {
                let ty = self.infallible_type(ty)?;
                Some(format!("|cx| {attribute}::int(cx, {ty}, {})", integer_of(value, "i64")?))
            }
            (name, [_, value]) if name.ends_with("::get") => {
                let def = spelled.def.as_ref().filter(|def| !def.is_integer)?;
                let value = self.enum_value(def, value)?;
                Some(format!("|cx| {attribute}::new(cx, {value}).expect(\"each case is valid\")"))
            }
            _ => None,
        }
    }
}

fn list(values: &[i64]) -> String {
    if values.is_empty() { "|_| Vec::new()".into() } else { format!("|_| vec!{values:?}") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_integer_is_converted_as_in_cpp() {
        let convert = |source, ty| integer_of(&Expr::parse(source), ty);
        assert_eq!(convert("-1", "u32").as_deref(), Some("4294967295"));
        assert_eq!(convert("0xff", "i8").as_deref(), Some("-1"));
        assert_eq!(convert("{}", "i64").as_deref(), Some("0"));
        assert_eq!(convert("kLimit", "i64"), None);
    }
}
