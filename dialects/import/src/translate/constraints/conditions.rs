//! Reads a condition in C++ as a constraint.
//!
//! A condition tests a [`Subject`]: `$_self`, or a part of it that casts and getters lead to.

use super::Constraint::{self, *};
use super::predicates::CHILD;
use super::{Measure, Step, builtin};
use crate::cpp::{self, Call, Expr, Kind};
use crate::rust::{Path, names};
use crate::tablegen::Record;
use crate::translate::parameters::Holds;
use crate::translate::{Importer, Sort, defaults, shipped};

#[derive(Clone)]
pub struct Subject {
    steps: Vec<Step>,
    sort: Sort,
    /// The class that it was last cast to.
    class: Option<String>,
}

/// The class of a subject that is an item of a dense array, and so no attribute.
const NUMBER: &str = "int";

impl Subject {
    pub fn root(sort: Sort) -> Subject {
        Subject { steps: Vec::new(), sort, class: None }
    }

    fn then(mut self, step: Step) -> Subject {
        self.sort = step.sort();
        self.steps.push(step);
        Subject { class: None, ..self }
    }

    /// Itself if it is a type, and else its type.
    fn typed(self) -> Subject {
        if self.sort == Sort::Type { self } else { self.then(Step::TypeOf) }
    }

    fn class_name(&self) -> &str {
        self.class.as_deref().map(cpp::unqualified).unwrap_or_default()
    }
}

/// What the names in a condition mean.
pub struct Scope<'s, 'a> {
    /// `$_self`, or the parameter of a lambda.
    pub variable: &'s str,
    pub subject: Subject,
    /// The predicate that [`CHILD`] calls.
    pub child: Option<Record<'a>>,
    pub depth: usize,
}

impl<'a> Importer<'a> {
    pub(super) fn condition(&mut self, expr: &Expr, scope: &Scope<'_, 'a>) -> Constraint {
        let known = match &expr.kind {
            Kind::Binary(operator @ ("&&" | "||"), left, right) => {
                let both = vec![self.condition(left, scope), self.condition(right, scope)];
                let joined = if *operator == "&&" { Constraint::all(both) } else { Constraint::one_of(both) };
                // One stub is easier to fill in than one for each term.
                let is_all_unknown =
                    matches!(&joined, All(terms) | OneOf(terms) if terms.iter().all(Constraint::passes_all));
                (!is_all_unknown).then_some(joined)
            }
            _ => self.known_condition(expr, scope),
        };
        known.unwrap_or_else(|| Unknown(expr.text.clone()))
    }

    pub(super) fn known_condition(&mut self, expr: &Expr, scope: &Scope<'_, 'a>) -> Option<Constraint> {
        match &expr.kind {
            Kind::Name(name, _) if name == "true" => Some(Any),
            Kind::Name(name, _) if name == "false" => Some(OneOf(Vec::new())),
            // A handle is tested for null, which none of ours is.
            Kind::Name(name, _) if name == scope.variable && scope.subject.class_name() != NUMBER => {
                Some(Any)
            }
            // That not all items pass is no range, though it looks like one.
            Kind::Not(inner) if inner.text.contains("all_of") => None,
            Kind::Not(inner) => {
                let negated = self.known_condition(inner, scope)?.negated(String::new);
                Some(negated).filter(|it| !matches!(it, Unknown(_)))
            }
            Kind::Binary("&&", left, right) => Some(Constraint::all(vec![
                self.known_condition(left, scope)?,
                self.known_condition(right, scope)?,
            ])),
            Kind::Binary("||", left, right) => Some(Constraint::one_of(vec![
                self.known_condition(left, scope)?,
                self.known_condition(right, scope)?,
            ])),
            Kind::Binary(operator, left, right) => self.comparison(left, operator, right, scope),
            Kind::Call(callee, arguments)
                if let (Kind::Lambda(variable, body), [argument]) = (&callee.kind, &arguments[..]) =>
            {
                let subject = self.subject(argument, scope)?;
                self.in_lambda(variable, body, subject, scope)
            }
            _ => self.call(expr.call()?, scope),
        }
    }

    /// The body of a lambda whose parameter is `subject`.
    fn in_lambda(
        &mut self,
        variable: &str,
        body: &Expr,
        subject: Subject,
        outer: &Scope<'_, 'a>,
    ) -> Option<Constraint> {
        let steps = subject.steps.clone();
        let scope = Scope { variable, subject: Subject { steps: Vec::new(), ..subject }, ..*outer };
        Some(self.known_condition(body, &scope)?.at(&steps))
    }

    fn call(&mut self, call: Call<'_>, scope: &Scope<'_, 'a>) -> Option<Constraint> {
        let operand = call.object.or(call.arguments.first())?;
        if let ("is_contained", [list, value]) = (call.name, call.arguments) {
            let each = list.list()?.iter().map(|item| self.comparison(value, "==", item, scope));
            return Some(Constraint::one_of(each.collect::<Option<_>>()?));
        }
        let subject = self.subject(operand, scope)?;
        let test = match (call.name, call.arguments) {
            (CHILD, _) => self.predicate(scope.child?, subject.sort, scope.depth + 1),
            ("isa" | "isa_and_nonnull" | "isa_and_present", _) => {
                let each: Vec<_> =
                    call.templates.iter().map(|class| self.instance_of(class, subject.sort)).collect();
                Constraint::one_of(each)
            }
            ("all_of", [_, Expr { kind: Kind::Lambda(variable, body), .. }]) => {
                let item = match subject.class_name() {
                    "ArrayAttr" => subject.then(Step::Items),
                    "TupleType" => subject.then(Step::Members),
                    class if is_dense_integers(class) => Subject { class: Some(NUMBER.into()), ..subject },
                    _ => return None,
                };
                let is_numbers = item.class_name() == NUMBER;
                return self
                    .in_lambda(variable, body, item, scope)
                    .filter(|test| !is_numbers || is_one_range(test));
            }
            (name, [_]) if call.object.is_none() && subject.sort == Sort::Type => self.llvm_test(name)?,
            _ if call.object.is_some() => return self.method_test(call, subject),
            _ => return None,
        };
        Some(test.at(&subject.steps))
    }

    fn instance_of(&mut self, class: &str, sort: Sort) -> Constraint {
        match self.class(class) {
            Some((own, constraint)) if own == sort => constraint,
            _ => {
                self.note_unknown_class(class);
                Unknown(format!("::llvm::isa<{class}>($_self)"))
            }
        }
    }

    /// The functions of the llvm dialect that other dialects use. They also pass the pointers of `ptr`.
    fn llvm_test(&mut self, function: &str) -> Option<Constraint> {
        let own = |name| Shipped(shipped::item("llvm", name));
        let pointer = self.catalog.defs.get("mlir::ptr::PtrType").cloned().map(Defined);
        let (shipped, more) = match function {
            "LLVM::isCompatibleOuterType" | "LLVM::isCompatibleType" => (own("LlvmType"), pointer),
            "LLVM::isCompatibleFloatingPointType" => (own("LlvmFloat"), None),
            "LLVM::isCompatibleVectorType" => (
                own("LlvmVector"),
                pointer.map(|it| All(vec![Standard("VectorType"), it.at(&[Step::Element])])),
            ),
            _ => return None,
        };
        Some(Constraint::one_of([shipped].into_iter().chain(more).collect()))
    }

    fn method_test(&mut self, call: Call<'_>, subject: Subject) -> Option<Constraint> {
        if subject.class.as_ref().is_some_and(|class| self.builtin_class(class).is_none()) {
            return None;
        }
        let width = match call.arguments {
            [] => None,
            [width] => Some(width.int()?.try_into().ok().filter(|&width| builtin::is_width(width))?),
            _ => return None,
        };
        let is_integer = subject.class_name() == "IntegerAttr";
        let test = match (subject.sort, call.name) {
            (Sort::Type, "hasRank") => Range(Measure::Rank, 0, i64::MAX),
            (Sort::Type, "hasStaticShape") if width.is_none() => Standard("StaticShape"),
            (Sort::Type, "allDimsScalable") => Test {
                name: "AllDimsScalable".into(),
                description: "scalable in every dimension".into(),
                code: format!(
                    "ty.get::<{}>(cx).is_some_and(|vector| !vector.scalable.contains(&false))",
                    Path::odessa("VectorType")
                ),
            },
            (Sort::Type, "hasTrait") if cpp::unqualified(call.templates.first()?) == "ValueSemantics" => {
                self.or_what_has(Standard("ValueSemantics"), "ValueSemantics")
            }
            (Sort::Type, method) => builtin::type_test(method, width)?,
            (_, "isNegative") if is_integer => Range(Measure::Value, i64::MIN, -1),
            (_, "isNonNegative") if is_integer => Range(Measure::Value, 0, i64::MAX),
            (_, "isStrictlyPositive") if is_integer => Range(Measure::Value, 1, i64::MAX),
            (_, "isPowerOf2") if is_integer => Standard("PowerOfTwo"),
            (_, "empty") if has_length(subject.class_name()) => Range(Measure::Length, 0, 0),
            _ => return None,
        };
        Some(test.at(&subject.steps))
    }

    /// A getter held against a literal.
    fn comparison(
        &mut self,
        left: &Expr,
        operator: &str,
        right: &Expr,
        scope: &Scope<'_, 'a>,
    ) -> Option<Constraint> {
        if left.name() == Some(scope.variable) && scope.subject.class_name() == NUMBER {
            return compared(Measure::Value, operator, right);
        }
        let (call, index) = match &left.kind {
            Kind::Index(shape, index) => {
                (shape.call().filter(|call| call.name == "getShape")?, Some(&**index))
            }
            _ => left.call().map(|call| (call, call.arguments.first()))?,
        };
        let subject = self.subject(call.object?, scope)?;
        if let Some(class) = subject.class.as_ref().filter(|class| self.builtin_class(class).is_none()) {
            return Some(
                self.parameter_test(class, call.name, operator, right, subject.sort)?.at(&subject.steps),
            );
        }
        let (subject, test) = match (call.name, index) {
            ("getInt" | "getSInt" | "getSExtValue", None) if subject.class_name() == "IntegerAttr" => {
                (subject, compared(Measure::Value, operator, right)?)
            }
            ("size", None) if has_length(subject.class_name()) => {
                (subject, compared(Measure::Length, operator, right)?)
            }
            ("getRank", None) => (subject.typed(), compared(Measure::Rank, operator, right)?),
            ("getNumElements", None) => (subject.typed(), compared(Measure::ElementCount, operator, right)?),
            ("getWidth" | "getIntOrFloatBitWidth", None) => {
                (subject.typed(), compared(Measure::Width, operator, right)?)
            }
            ("getShape", None) if operator == "==" => {
                let sizes = right.ints().filter(|sizes| sizes.iter().all(|&size| size >= 0))?;
                let rank = sizes.len().try_into().ok()?;
                let each = (0..).zip(sizes).map(|(index, size)| DimSize(index, size));
                (
                    subject.typed(),
                    Constraint::all([Range(Measure::Rank, rank, rank)].into_iter().chain(each).collect()),
                )
            }
            ("getShape" | "getDimSize", Some(index)) if operator == "==" => {
                let size = right.int()?.try_into().ok().filter(|&size| size >= 0)?;
                (subject.typed(), DimSize(dimension(index)?.into(), size))
            }
            _ => return None,
        };
        Some(test.at(&subject.steps))
    }

    /// A parameter of a declared type or attribute, held against a literal.
    fn parameter_test(
        &self,
        class: &str,
        getter: &str,
        operator: &str,
        value: &Expr,
        sort: Sort,
    ) -> Option<Constraint> {
        let (path, accessor) = self.accessor(class, getter)?;
        let relation = match operator {
            "==" => "",
            "!=" => "not ",
            "<" => "below ",
            "<=" => "at most ",
            ">" => "above ",
            ">=" => "at least ",
            _ => return None,
        };
        let (read, literal) = match accessor.holds {
            // A comparison with the least or the greatest value of a type would be warned of.
            Holds::Integer(ty) if matches!(operator, "==" | "!=") || (1..127).contains(&value.int()?) => {
                ("", defaults::integer_of(value, ty)?)
            }
            Holds::Text => (".as_str()", defaults::text(value)?),
            _ => return None,
        };
        let handle = if sort == Sort::Type { "ty" } else { "attr" };
        let field = names::identifier(&accessor.name);
        Some(Test {
            name: names::camel(&format!("{} {relation}{}", accessor.name, literal.replace('-', "minus "))),
            description: format!("of {} {relation}{literal}", accessor.name.replace('_', " ")),
            code: format!(
                "{handle}.get::<{path}>(cx).is_some_and(|it| it.{field}{read} {operator} {literal})"
            ),
        })
    }

    fn subject(&mut self, expr: &Expr, scope: &Scope<'_, 'a>) -> Option<Subject> {
        if expr.name() == Some(scope.variable) {
            return Some(scope.subject.clone());
        }
        if let Some((class, inner)) = expr.cast() {
            return Some(Subject { class: Some(class.into()), ..self.subject(inner, scope)? });
        }
        let call = expr.call()?;
        let Some(object) = call.object.filter(|_| call.arguments.is_empty()) else {
            let ("getElementTypeOrSelf", [of]) = (call.name, call.arguments) else { return None };
            return Some(self.subject(of, scope)?.typed().then(Step::ElementOrSelf));
        };
        let subject = self.subject(object, scope)?;
        if let Some(class) = subject.class.as_ref().filter(|class| self.builtin_class(class).is_none()) {
            let (path, accessor) = self.accessor(class, call.name)?;
            let Holds::Handle(sort) = accessor.holds else { return None };
            return Some(subject.then(Step::Parameter(path, accessor.name, sort)));
        }
        match (subject.class_name(), call.name) {
            ("ComplexType", "getElementType") => Some(subject.then(Step::Part)),
            (class, "getElementType") if !has_length(class) => Some(subject.typed().then(Step::Element)),
            (_, "getType" | "getShapedType") if subject.sort == Sort::Attribute => Some(subject.typed()),
            ("TypeAttr", "getValue") => Some(subject.then(Step::Held)),
            ("IntegerAttr" | "ArrayAttr", "getValue") | ("TupleType", "getTypes") | (_, "asArrayRef") => {
                Some(subject)
            }
            _ => None,
        }
    }
}

/// Whether a test of each item of a dense array can be said of them all: each may pass another of several ranges.
fn is_one_range(test: &Constraint) -> bool {
    matches!(test, Range(..))
}

fn has_length(class: &str) -> bool {
    class == "ArrayAttr" || (class.starts_with("Dense") && class.ends_with("ArrayAttr"))
}

fn is_dense_integers(class: &str) -> bool {
    class.starts_with("DenseI") && class.ends_with("ArrayAttr")
}

/// The index of a dimension, which is negative for `getRank() - n`.
fn dimension(index: &Expr) -> Option<i32> {
    let Kind::Binary(operator, rank, offset) = &index.kind else {
        return index.int()?.try_into().ok().filter(|&it| it >= 0);
    };
    let offset = i32::try_from(offset.int()?)
        .ok()
        .filter(|_| rank.call().is_some_and(|call| call.name == "getRank"))?;
    match *operator {
        "+" if offset < 0 => Some(offset),
        "-" if offset > 0 => Some(-offset),
        _ => None,
    }
}

fn compared(measure: Measure, operator: &str, value: &Expr) -> Option<Constraint> {
    let value: i64 = value.int()?.try_into().ok()?;
    let (min, max) = match operator {
        "==" => (value, value),
        "!=" => return Some(Range(measure, value, value).negated(String::new)),
        "<" => (i64::MIN, value.checked_sub(1)?),
        "<=" => (i64::MIN, value),
        ">" => (value.checked_add(1)?, i64::MAX),
        ">=" => (value, i64::MAX),
        _ => return None,
    };
    Some(Constraint::range(measure, min, max).unwrap_or(OneOf(Vec::new())))
}
