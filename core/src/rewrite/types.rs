//! Which types a conversion changes, and to what.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use crate::ir::{Builder, Context, Nested, Result, Type, TypeKind, Value};

type Rule<'a> = Box<dyn Fn(&Context, Type) -> Option<Result<Type>> + 'a>;
type Materialize<'a> = Box<dyn Fn(&mut Builder<'_>, Value, Type) -> Option<Value> + 'a>;

/// Maps types to types, also within others such as `tensor<…>` and function types. A type that no rule is for
/// stays as it is, and so must every type that a rule gives. One converter serves one context.
#[derive(Default)]
pub struct TypeConverter<'a> {
    rules: Vec<Rule<'a>>,
    pub(super) materialize: Option<Materialize<'a>>,
    converted: RefCell<FxHashMap<Type, Type>>,
}

impl<'a> TypeConverter<'a> {
    /// A converter that changes nothing.
    pub fn new() -> Self {
        TypeConverter::default()
    }

    /// Converts the types of the kind `T` by `rule`. Of several rules for a type, the first counts.
    #[must_use]
    pub fn convert_kind<T: TypeKind>(mut self, rule: impl Fn(&Context, &T) -> Result<Type> + 'a) -> Self {
        self.rules.push(Box::new(move |cx, ty| Some(rule(cx, ty.get(cx)?))));
        self
    }

    /// Converts the one type `from` to `to`.
    #[must_use]
    pub fn convert_type(mut self, from: Type, to: Type) -> Self {
        self.rules.push(Box::new(move |_, ty| (ty == from).then_some(Ok(to))));
        self
    }

    /// Has `create` make real ops for the casts that are still needed when a conversion ends. Where it gives
    /// `None`, the `builtin.unrealized_conversion_cast` stays.
    #[must_use]
    pub fn materialize_with(
        mut self,
        create: impl Fn(&mut Builder<'_>, Value, Type) -> Option<Value> + 'a,
    ) -> Self {
        self.materialize = Some(Box::new(create));
        self
    }

    /// What `ty` becomes.
    pub fn convert(&self, cx: &Context, ty: Type) -> Result<Type> {
        if let Some(&known) = self.converted.borrow().get(&ty) {
            return Ok(known);
        }
        // The callback of `replace` can't fail, so an error waits here.
        let mut failure = None;
        let converted = ty.replace(cx, |part| {
            let Nested::Type(part) = part else { return None };
            match self.rules.iter().find_map(|rule| rule(cx, part))? {
                Ok(new) => Some(new.into()),
                Err(error) => {
                    failure = Some(error);
                    Some(part.into())
                }
            }
        });
        if let Some(error) = failure {
            return Err(error);
        }
        let converted = converted?;
        self.converted.borrow_mut().insert(ty, converted);
        Ok(converted)
    }

    /// Whether `ty` stays as it is.
    pub fn is_legal(&self, cx: &Context, ty: Type) -> bool {
        self.convert(cx, ty).is_ok_and(|converted| converted == ty)
    }
}
