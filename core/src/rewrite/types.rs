//! Which types a conversion changes, and to what.

use std::cell::RefCell;
use std::fmt;

use rustc_hash::FxHashMap;

use crate::ir::{Builder, Context, FunctionType, Nested, Result, Type, TypeKind, Value};
use crate::support::stack;
use crate::{bail, ensure};

/// How deep the parts of a type may need converting in turn, before the rules are taken to go in a circle.
const MAX_DEPTH: usize = 1000;

/// What a rule makes of a type.
enum Converted {
    /// A type that needs no further converting.
    Final(Type),
    Parts(Vec<Type>),
}

type Rule<'a> = Box<dyn Fn(&Context, Type) -> Option<Result<Converted>> + 'a>;
type Materialize<'a> = Box<dyn Fn(&mut Builder<'_>, &[Value], &[Type]) -> Option<Vec<Value>> + 'a>;

/// Maps types to types, also within others such as `tensor<…>` and function types. A type that no rule is for
/// stays as it is, and so must every type that a `convert_…` rule gives. One converter serves one context.
#[derive(Default)]
pub struct TypeConverter<'a> {
    rules: Vec<Rule<'a>>,
    /// For casts of one value to one, and then for all.
    pub(super) materializers: [Option<Materialize<'a>>; 2],
    converted: RefCell<FxHashMap<Type, Vec<Type>>>,
}

impl fmt::Debug for TypeConverter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TypeConverter").field("rules", &self.rules.len()).finish_non_exhaustive()
    }
}

impl<'a> TypeConverter<'a> {
    /// A converter that changes nothing.
    pub fn new() -> Self {
        TypeConverter::default()
    }

    /// Converts the types of the kind `T` by `rule`. Of several rules for a type, the first counts.
    #[must_use]
    pub fn convert_kind<T: TypeKind>(mut self, rule: impl Fn(&Context, &T) -> Result<Type> + 'a) -> Self {
        self.rules.push(Box::new(move |cx, ty| Some(rule(cx, ty.get(cx)?).map(Converted::Final))));
        self
    }

    /// Converts every type by `rule`, which sees to the types within it. No later rule counts.
    #[must_use]
    pub fn convert_all(mut self, rule: impl Fn(&Context, Type) -> Result<Type> + 'a) -> Self {
        self.rules.push(Box::new(move |cx, ty| Some(rule(cx, ty).map(Converted::Final))));
        self
    }

    /// Converts the one type `from` to `to`.
    #[must_use]
    pub fn convert_type(mut self, from: Type, to: Type) -> Self {
        self.rules.push(Box::new(move |_, ty| (ty == from).then_some(Ok(Converted::Final(to)))));
        self
    }

    /// Converts each type of the kind `T` to the list that `rule` gives, which may be empty. Those types are converted
    /// in turn, so a record of records comes out flat.
    #[must_use]
    pub fn expand_kind<T: TypeKind>(mut self, rule: impl Fn(&Context, &T) -> Result<Vec<Type>> + 'a) -> Self {
        self.rules.push(Box::new(move |cx, ty| Some(rule(cx, ty.get(cx)?).map(Converted::Parts))));
        self
    }

    /// Converts the one type `from` to the list `parts`, as [`TypeConverter::expand_kind`] does.
    #[must_use]
    pub fn expand_type(mut self, from: Type, parts: impl Into<Vec<Type>>) -> Self {
        let parts = parts.into();
        self.rules.push(Box::new(move |_, ty| (ty == from).then(|| Ok(Converted::Parts(parts.clone())))));
        self
    }

    /// Has `create` make real ops for the casts of one value to one that are still needed when a conversion ends. Where
    /// it gives `None`, the `builtin.unrealized_conversion_cast` stays.
    #[must_use]
    pub fn materialize_with(
        mut self,
        create: impl Fn(&mut Builder<'_>, Value, Type) -> Option<Value> + 'a,
    ) -> Self {
        self.materializers[0] = Some(Box::new(move |b, inputs, types| match (inputs, types) {
            (&[input], &[ty]) => Some(vec![create(b, input, ty)?]),
            _ => None,
        }));
        self
    }

    /// The same for any cast that is left then, such as one that packs several values or unpacks one. `create` gets
    /// its inputs and the types that it must give.
    #[must_use]
    pub fn materialize_lists_with(
        mut self,
        create: impl Fn(&mut Builder<'_>, &[Value], &[Type]) -> Option<Vec<Value>> + 'a,
    ) -> Self {
        self.materializers[1] = Some(Box::new(create));
        self
    }

    /// The one type that `ty` becomes.
    ///
    /// # Errors
    /// If a rule fails, or it becomes several or none.
    pub fn convert(&self, cx: &Context, ty: Type) -> Result<Type> {
        self.convert_at(cx, ty, 0)
    }

    /// All types that `ty` becomes. Within a function type they take its place in the list; within any other type, it
    /// must become just one.
    pub fn expand(&self, cx: &Context, ty: Type) -> Result<Vec<Type>> {
        self.expand_all(cx, &[ty], 0)
    }

    /// Whether `ty` stays as it is.
    pub fn is_legal(&self, cx: &Context, ty: Type) -> bool {
        if let Some(known) = self.converted.borrow().get(&ty) {
            return *known == [ty];
        }
        self.expand(cx, ty).is_ok_and(|converted| converted == [ty])
    }

    fn convert_at(&self, cx: &Context, ty: Type, depth: usize) -> Result<Type> {
        only(ty, &self.expand_all(cx, &[ty], depth)?).map_err(|error| error.in_context(cx))
    }

    fn expand_all(&self, cx: &Context, types: &[Type], depth: usize) -> Result<Vec<Type>> {
        let mut all = Vec::new();
        for &ty in types {
            if !self.converted.borrow().contains_key(&ty) {
                ensure!(
                    depth < MAX_DEPTH,
                    "the conversion of {ty} does not end: its parts keep needing it again"
                );
                let parts = stack::deeper(depth, || self.expand_anew(cx, ty, depth + 1))?;
                self.converted.borrow_mut().insert(ty, parts);
            }
            all.extend(&self.converted.borrow()[&ty]);
        }
        Ok(all)
    }

    fn expand_anew(&self, cx: &Context, ty: Type, depth: usize) -> Result<Vec<Type>> {
        if let Some(converted) = self.expand_outermost(cx, ty, depth) {
            return converted;
        }
        // The callback of `replace` can't fail, so an error waits here.
        let mut failure = None;
        let converted = ty.replace(cx, |part| {
            let Nested::Type(part) = part else { return None };
            match self.expand_outermost(cx, part, depth)?.and_then(|parts| only(part, &parts)) {
                Ok(new) => Some(new.into()),
                Err(error) => {
                    failure = Some(error);
                    Some(part.into())
                }
            }
        });
        failure.map_or(converted, Err).map(|converted| vec![converted])
    }

    /// What `ty` becomes, if a rule is for it or it is a function type.
    fn expand_outermost(&self, cx: &Context, ty: Type, depth: usize) -> Option<Result<Vec<Type>>> {
        Some(match self.rules.iter().find_map(|rule| rule(cx, ty)) {
            Some(Ok(Converted::Final(new))) => Ok(vec![new]),
            Some(Ok(Converted::Parts(parts))) if parts == [ty] => Ok(parts),
            Some(Ok(Converted::Parts(parts))) => self.expand_all(cx, &parts, depth),
            Some(Err(error)) => Err(error),
            None => self.expand_function(cx, ty.get(cx)?, depth).map(|new| vec![new]),
        })
    }

    fn expand_function(&self, cx: &Context, function: &FunctionType, depth: usize) -> Result<Type> {
        let inputs = self.expand_all(cx, &function.inputs, depth)?;
        let results = self.expand_all(cx, &function.results, depth)?;
        Ok(Type::function(cx, inputs, results))
    }
}

fn only(ty: Type, parts: &[Type]) -> Result<Type> {
    let &[only] = parts else {
        bail!("{ty} is converted to {} types, where just one can stand", parts.len())
    };
    Ok(only)
}
