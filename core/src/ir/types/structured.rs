//! Functions, tuples, and the types of unknown dialects.

use std::borrow::Cow;

use crate::ensure;
use crate::ir::uniquer::builtin;
use crate::ir::{Context, Result, Text, Type, TypeKind};

builtin! {
    /// `(i32, f32) -> i1`
    pub struct FunctionType: TypeKind("function") {
        /// The types of the arguments.
        pub inputs: Vec<Type>,
        /// The types of the results.
        pub results: Vec<Type>,
    }
}

builtin! {
    /// `tuple<i32, f32>`
    pub struct TupleType: TypeKind("tuple") {
        /// The types of the members.
        pub elements: Vec<Type>,
    }

    fn alias(&self, _cx: &Context) -> Option<Cow<'static, str>> {
        (self.elements.len() > 16).then_some("tuple".into())
    }
}

builtin! {
    /// A type of a dialect that the context doesn't know, kept as text.
    pub struct OpaqueType: TypeKind("opaque") {
        /// The dialect's name.
        pub dialect: Text,
        /// What follows it: `ptr<1>` in `!llvm.ptr<1>`.
        pub body: Text,
    }

    fn verify(&self, _cx: &Context) -> Result {
        OpaqueType::verify_dialect(&self.dialect)
    }
}

impl OpaqueType {
    pub(in crate::ir) fn verify_dialect(name: &str) -> Result {
        let valid = name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_$".contains(&byte));
        ensure!(
            valid,
            "a dialect's name is a letter or `_`, then letters, digits, `_` and `$`; found '{name}'"
        );
        Ok(())
    }
}

/// Functions and tuples.
impl Type {
    /// The type of functions from `inputs` to `results`.
    pub fn function(
        cx: &Context,
        inputs: impl IntoIterator<Item = Type>,
        results: impl IntoIterator<Item = Type>,
    ) -> Type {
        let inputs = inputs.into_iter().collect();
        let results = results.into_iter().collect();
        Type::intern(cx, FunctionType { inputs, results })
    }

    /// The type of tuples of `elements`.
    pub fn tuple(cx: &Context, elements: impl IntoIterator<Item = Type>) -> Type {
        Type::intern(cx, TupleType { elements: elements.into_iter().collect() })
    }
}
