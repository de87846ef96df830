//! Properties: fields of an op that hold values of C++.
//!
//! One maps to ours if it is of a class that ODS defines, so that its attribute and its syntax are known.

use super::fields::set_default;
use super::{Arity, Field, Spelling};
use crate::cpp::{self, Expr};
use crate::rust::{Path, Todo};
use crate::tablegen::Record;
use crate::translate::constraints::{Constraint, Syntax};
use crate::translate::{Importer, Sort, defaults};

/// The Rust type for a property that is stored as `storage`. It goes no deeper than real ones do.
fn rust_type(storage: &str, depth: usize) -> Option<String> {
    match cpp::split_template(storage).filter(|_| depth < 8) {
        Some(("SmallVector", item)) => Some(format!("Vec<{}>", rust_type(item, depth + 1)?)),
        Some(("std::optional", item)) => Some(format!("Option<{}>", rust_type(item, depth + 1)?)),
        _ if storage == "bool" => Some(storage.into()),
        _ if storage == "std::string" => Some(Path::odessa("Text").to_string()),
        _ => cpp::integer_type(storage).map(str::to_owned),
    }
}

/// The property that `record` gives a default or a predicate.
fn base(record: Record<'_>) -> Record<'_> {
    let is_wrapper = |record: &Record| record.is("DefaultValuedProp") || record.is("ConfinedProp");
    let chain = std::iter::successors(Some(record), |record| {
        record.record("baseProperty").filter(|_| is_wrapper(record))
    });
    chain.take(64).last().unwrap_or(record)
}

impl<'a> Importer<'a> {
    pub(super) fn property(&mut self, field: &mut Field<'a>) {
        let record = field.record;
        let base = base(record);
        // MLIR takes IR that leaves a property out, and gives it the empty value of its type.
        let source = Some(record.text("defaultValue")).filter(|it| !it.is_empty()).unwrap_or("{}");
        let is_confined =
            record.record("predicate").map(Record::id) != base.record("predicate").map(Record::id);
        if is_confined {
            field.todos +=
                &Todo::Verifier.comment(&format!("C++ checks that it is this: {}.", record.text("summary")));
        }
        if let Some(constraint) = self.as_attribute(base) {
            field.spelled = self.spell(&constraint, Sort::Attribute);
            if base.has_text("mnemonic") {
                field.spelling = Spelling::InCpp;
            }
            set_default(
                field,
                "default",
                self.attribute_default(&constraint, &field.spelled, source),
                source,
            );
            field.constraint = constraint;
        } else if let Some((ty, default)) = as_property(base, &Expr::parse(source)) {
            let is_delegated = !base.text("printer").contains("some<");
            field.spelling = match ty.matches("Option<").count() {
                0 => Spelling::Plain,
                1 if ty.starts_with("Option<") && is_delegated => Spelling::AsAnchor,
                _ => Spelling::InCpp,
            };
            field.is_property = true;
            field.spelled.code = ty;
            field.spelled.syntax = Syntax::Closed;
            set_default(field, "default", default, source);
        } else {
            let storage = record.text("storageType");
            field.todos +=
                &Todo::Predicate.comment(&format!("this takes any attribute. In C++ it is a `{storage}`."));
            field.arity = Arity::Optional;
            field.spelling = Spelling::InCpp;
        }
    }

    /// The constraint for a property that is stored and spelt just as some attribute is.
    fn as_attribute(&mut self, base: Record<'a>) -> Option<Constraint> {
        if base.is("EnumProp") && !base.is("EnumPropWithAttrForm") {
            return self.integer_enum(base.record("enum")?).map(Constraint::Defined);
        }
        let (_, item) = cpp::split_template(base.text("storageType")).filter(|_| base.is("IntArrayProp"))?;
        match cpp::integer_type(item)? {
            "i32" => Some(Constraint::Standard("DenseI32Array")),
            "i64" => Some(Constraint::Standard("DenseI64Array")),
            _ => None,
        }
    }
}

/// The Rust type of a `Prop`, and its default if we can evaluate that.
fn as_property(base: Record<'_>, default: &Expr) -> Option<(String, Option<String>)> {
    if base.is("_cls_UnitProp") {
        return Some((Path::odessa("props::Flag").to_string(), defaults::boolean(default)));
    }
    // Its storage doesn't tell a container of flags from one of booleans, nor a dense array from another.
    let conversion = base.text("convertToAttribute");
    let is_container = base.is("OptionalProp") || (base.is("ArrayProp") && !base.is("IntArrayProp"));
    let is_known = base.is("IntProp")
        || base.is("_cls_StringProp")
        || (is_container && !conversion.contains("UnitAttr"));
    let storage = base.text("storageType");
    let has_dense_item = storage.matches("SmallVector").count() > conversion.matches("elems;").count();
    let ty = rust_type(storage, 0).filter(|_| is_known && !has_dense_item)?;
    let is_empty = default.list().is_some_and(<[_]>::is_empty) || default.name() == Some("std::nullopt");
    let default = match storage {
        _ if is_container => {
            is_empty.then(|| if base.is("OptionalProp") { "|_| None" } else { "|_| Vec::new()" }.to_owned())
        }
        "bool" => defaults::boolean(default),
        "std::string" => defaults::text(default),
        _ => defaults::integer_of(default, &ty),
    };
    Some((ty, default))
}
