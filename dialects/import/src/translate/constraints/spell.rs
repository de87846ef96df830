//! Spells a constraint with Odessa's names, and defines those that it lacks.

use std::rc::Rc;

use super::Constraint::{self, *};
use super::{Measure, Step, builtin};
use crate::cpp::{self, Expr};
use crate::rust::{self, ModuleId, Path, Section, Todo, docs, names};
use crate::translate::catalog::Def;
use crate::translate::type_code::{in_option, parameter};
use crate::translate::{Importer, Sort};

/// The most members that `AnyOf` and `AllOf` take.
const MAX_TUPLE: usize = 8;

/// A constraint as a Rust type, with what the macros will find out about it.
#[derive(Clone, Debug, Default)]
pub struct Spelled {
    pub code: String,
    /// Whether a format can leave the type out.
    pub is_fixed: bool,
    /// The definition that all which passes is.
    pub def: Option<Rc<Def>>,
    pub syntax: Syntax,
    pub value: ValueKind,
}

/// How a format spells an attribute.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Syntax {
    /// In full, and it may end in `: type`.
    #[default]
    Full,
    /// In full, and with no type at its end.
    Closed,
    /// A number without its type.
    Number,
    /// Without the name of its kind.
    Stripped,
    Keyword,
}

/// The Rust value of an attribute, as far as a default can be given for it.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum ValueKind {
    Boolean,
    Integer(IntegerKind),
    Integers(IntegerKind),
    Float,
    Text,
    /// A list of something else than integers.
    List,
    #[default]
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct IntegerKind {
    width: u32,
    is_unsigned: bool,
}

impl IntegerKind {
    /// `value` as an accessor would give it, if it fits with or without a sign.
    pub fn convert(self, value: i128) -> Option<i64> {
        let spare = 128 - self.width;
        let signed = value << spare >> spare;
        let unsigned = (value.cast_unsigned() << spare >> spare).cast_signed();
        let read = if self.is_unsigned { unsigned } else { signed };
        (value == signed || value == unsigned).then_some(read)?.try_into().ok()
    }
}

fn plain(code: String) -> Spelled {
    Spelled { code, ..Spelled::default() }
}

fn generic(name: &str, arguments: &str) -> String {
    format!("{}<{arguments}>", Path::odessa(&format!("constraints::{name}")))
}

/// `AnyOf` or `AllOf`, nested where a tuple is too short for the members.
fn tuple(name: &str, mut members: Vec<String>) -> String {
    while members.len() > MAX_TUPLE {
        members = members.chunks(MAX_TUPLE).map(|chunk| tuple(name, chunk.to_vec())).collect();
    }
    if members.len() == 1 { members.remove(0) } else { generic(name, &format!("({})", members.join(", "))) }
}

fn standard(name: &str) -> Spelled {
    let integers = |width| ValueKind::Integers(IntegerKind { width, is_unsigned: false });
    let (syntax, value) = match name {
        "ValueSemantics" => {
            return plain(tuple("AnyOf", ["VectorType", "TensorOf"].map(|it| standard(it).code).into()));
        }
        "Unranked" => {
            return plain(generic(
                "Not",
                &tuple(
                    "AnyOf",
                    ["RankedTensorType", "VectorType", "MemRefType"].map(|it| standard(it).code).into(),
                ),
            ));
        }
        "BoolAttr" => (Syntax::Closed, ValueKind::Boolean),
        "StringAttr" | "SymbolName" | "FlatSymbolRef" => (Syntax::Closed, ValueKind::Text),
        "ArrayAttr" => (Syntax::Closed, ValueKind::List),
        "DenseI8Array" => (Syntax::Stripped, integers(8)),
        "DenseI16Array" => (Syntax::Stripped, integers(16)),
        "DenseI32Array" => (Syntax::Stripped, integers(32)),
        "DenseI64Array" => (Syntax::Stripped, integers(64)),
        "DenseBoolArray" | "DenseF32Array" | "DenseF64Array" => (Syntax::Stripped, ValueKind::List),
        "UnitAttr" | "TypeAttr" | "DictionaryAttr" | "SymbolRefAttr" | "AffineMapAttr" | "IntegerSetAttr"
        | "LocationAttr" | "StridedLayoutAttr" | "DenseArrayAttr" => (Syntax::Closed, ValueKind::Other),
        _ => (Syntax::Full, ValueKind::Other),
    };
    let is_fixed = builtin::is_float(name) || matches!(name, "Index" | "NoneType");
    Spelled { code: builtin::path(name).to_string(), is_fixed, def: None, syntax, value }
}

fn range(measure: Measure, min: i64, max: i64) -> String {
    let bounds = match max {
        i64::MAX => format!("{min}, {{ usize::MAX }}"),
        _ if min == max => min.to_string(),
        _ => format!("{min}, {max}"),
    };
    match (measure, min, max) {
        (Measure::Rank, _, i64::MAX) => generic("MinRank", &min.to_string()),
        (Measure::Rank, ..) => generic("Rank", &bounds),
        (Measure::ElementCount, ..) => generic("ElementCount", &bounds),
        (Measure::Width, ..) => generic("Width", &bounds),
        (Measure::Length, _, i64::MAX) => generic("MinLength", &min.to_string()),
        (Measure::Length, ..) => generic("Length", &format!("{min}, {max}")),
        (Measure::Value, _, i64::MAX) => generic("AtLeast", &min.to_string()),
        (Measure::Value, i64::MIN, _) => generic("AtMost", &max.to_string()),
        (Measure::Value, ..) if min == max => generic("Equals", &bounds),
        (Measure::Value, ..) => generic("InRange", &bounds),
    }
}

/// Whether an `i64` holds each integer of a type that passes.
fn fits_i64(ty: &Constraint) -> bool {
    match ty {
        Standard("Index") => true,
        Integer(_, width) => (1..=64).contains(width),
        Range(Measure::Width, min, max) => *min > 0 && *max <= 64,
        Named { inner, .. } => fits_i64(inner),
        All(members) => members.iter().any(fits_i64),
        OneOf(members) => members.iter().all(fits_i64),
        _ => false,
    }
}

impl Importer<'_> {
    pub(in crate::translate) fn spell(&mut self, constraint: &Constraint, sort: Sort) -> Spelled {
        match constraint {
            Any => standard(if sort == Sort::Type { "AnyType" } else { "AnyAttr" }),
            Standard(name) => standard(name),
            Integer("Signless", width @ (1 | 8 | 16 | 32 | 64)) => {
                Spelled { is_fixed: true, ..standard(&format!("I{width}")) }
            }
            Integer(signedness, width) => {
                Spelled { is_fixed: true, ..plain(generic(signedness, &width.to_string())) }
            }
            DimSize(index, size) => plain(generic("DimSize", &format!("{index}, {size}"))),
            Range(measure, min, max) => plain(range(*measure, *min, *max)),
            Shipped(path) => plain(path.to_string()),
            Defined(def) => Spelled {
                is_fixed: def.is_fixed,
                def: Some(def.clone()),
                syntax: if def.is_integer { Syntax::Keyword } else { Syntax::Stripped },
                ..plain(def.path.to_string())
            },
            Test { name, description, code } => {
                self.test((self.catalog.home_of(""), name), description, code, sort)
            }
            Inner(step, inner) => self.part(step, inner, sort),
            All(members) => self.all_of(members.clone(), sort),
            OneOf(members) => self.any_of(members, sort),
            Not(inner) => plain(generic("Not", &self.spell(inner, sort).code)),
            Named { name, summary, inner } => self.named(name, summary, inner, sort),
            Unknown(source) => {
                let (module, name) = self.stub_name(source);
                self.stub((module, &name), "", source, sort)
            }
        }
    }

    /// A type constraint like `spelled` with which a format can leave out the type that `code` makes.
    pub(in crate::translate) fn buildable(
        &mut self,
        spelled: &Spelled,
        (module, name): (ModuleId, &str),
        code: &str,
    ) -> Spelled {
        let key = format!("buildable {} {code}", spelled.code);
        let path = self.helper(key, (module, name), Section::Constraints, |name| {
            let doc = "/// Its one usual type can be left out of a format.\n";
            let line = format!(
                "pub {name}: {} =\n    |{}| {};\n",
                spelled.code,
                parameter("cx", code),
                in_option(code)
            );
            format!("odessa::buildable_type! {{\n{}}}\n", rust::indent(&format!("{doc}{line}")))
        });
        Spelled { code: path.to_string(), is_fixed: true, ..spelled.clone() }
    }

    fn part(&mut self, step: &Step, inner: &Constraint, sort: Sort) -> Spelled {
        let part = self.spell(inner, step.sort());
        match step {
            Step::Element => plain(generic("ShapedOf", &part.code)),
            Step::ElementOrSelf => {
                plain(tuple("AnyOf", vec![part.code.clone(), generic("ShapedOf", &part.code)]))
            }
            Step::Part => plain(generic("ComplexOf", &part.code)),
            Step::Members => plain(generic("TupleOf", &part.code)),
            Step::TypeOf => plain(generic("WithType", &part.code)),
            Step::Held => Spelled { syntax: Syntax::Closed, ..plain(generic("TypeAttrOf", &part.code)) },
            Step::Items => {
                let value = if let ValueKind::Integer(kind) = part.value {
                    ValueKind::Integers(kind)
                } else {
                    ValueKind::List
                };
                Spelled { syntax: Syntax::Closed, value, ..plain(generic("ArrayOf", &part.code)) }
            }
            Step::Parameter(path, field, inner_sort) => {
                let handle = if sort == Sort::Type { "ty" } else { "attr" };
                let kind =
                    Path::odessa(if *inner_sort == Sort::Type { "TypeConstraint" } else { "AttrConstraint" });
                let accepts =
                    format!("<{} as {kind}>::accepts(cx, it.{})", part.code, names::identifier(field));
                let what = rust::shortened(&part.code);
                let name =
                    if what.contains('<') { format!("With {field}") } else { format!("With {field} {what}") };
                let description = format!("of {} {what}", field.replace('_', " "));
                let code = format!("{handle}.get::<{path}>(cx).is_some_and(|it| {accepts})");
                self.test((self.current().module, &names::camel(&name)), &description, &code, sort)
            }
        }
    }

    /// A kind and a rule on its parts become one name where Odessa has one, such as `TensorOf<C>` or `IntAttr<C>`.
    fn all_of(&mut self, mut members: Vec<Constraint>, sort: Sort) -> Spelled {
        let mut spelled = Vec::new();
        while !members.is_empty() {
            let member = members.remove(0);
            let joined = members
                .iter()
                .enumerate()
                .find_map(|(at, other)| Some((at, self.joined(&member, other, sort)?)));
            match joined {
                Some((at, both)) => {
                    members.remove(at);
                    spelled.push(both);
                }
                None => spelled.push(self.spell(&member, sort)),
            }
        }
        let code = tuple("AllOf", spelled.iter().map(|it| it.code.clone()).collect());
        Spelled { code, ..spelled.swap_remove(0) }
    }

    fn joined(&mut self, kind: &Constraint, rule: &Constraint, sort: Sort) -> Option<Spelled> {
        let (Standard(kind), Inner(step, inner)) = (kind, rule) else { return None };
        let named = |name: &str, syntax, value| Spelled { syntax, value, ..standard(name) };
        let mut of = |name| generic(name, &self.spell(inner, Sort::Type).code);
        let integer = |width, is_unsigned| ValueKind::Integer(IntegerKind { width, is_unsigned });
        Some(match (*kind, step, &**inner) {
            (_, Step::Element, _) => plain(of(builtin::container(kind)?)),
            ("IntegerAttr", Step::TypeOf, Integer("Signless", 1)) => standard("BoolAttr"),
            ("IntegerAttr", Step::TypeOf, Integer("Signless", width @ (8 | 16 | 32 | 64))) => {
                named(&format!("I{width}Attr"), Syntax::Number, integer(*width, false))
            }
            ("IntegerAttr", Step::TypeOf, Standard("Index")) => {
                named("IndexAttr", Syntax::Number, integer(64, false))
            }
            ("IntegerAttr", Step::TypeOf, Integer(signedness, width)) if fits_i64(inner) => Spelled {
                syntax: Syntax::Number,
                value: integer(*width, *signedness == "Unsigned"),
                ..plain(of("IntAttr"))
            },
            ("IntegerAttr", Step::TypeOf, _) if fits_i64(inner) => plain(of("IntAttr")),
            ("FloatAttr", Step::TypeOf, Standard(float @ ("F32" | "F64"))) => {
                named(&format!("{float}Attr"), Syntax::Number, ValueKind::Float)
            }
            ("FloatAttr", Step::TypeOf, Standard(float)) if builtin::is_float(float) => {
                Spelled { syntax: Syntax::Number, value: ValueKind::Float, ..plain(of("FloatAttrOf")) }
            }
            ("ComplexType", Step::Part, _)
            | ("TupleType", Step::Members, _)
            | ("TypeAttr", Step::Held, _)
            | ("ArrayAttr", Step::Items, _) => self.part(step, inner, sort),
            _ => return None,
        })
    }

    fn any_of(&mut self, members: &[Constraint], sort: Sort) -> Spelled {
        if let Some((All(container), scalars)) = members.split_last()
            && let [Standard("ValueSemantics"), Inner(Step::Element, element)] = &container[..]
            && Constraint::one_of(scalars.to_vec()) == **element
        {
            return plain(generic("Like", &self.spell(element, sort).code));
        }
        if members.is_empty() {
            return self.spell(&Not(Any.into()), sort);
        }
        plain(tuple("AnyOf", members.iter().map(|member| self.spell(member, sort).code).collect()))
    }

    fn named(&mut self, name: &str, summary: &str, inner: &Constraint, sort: Sort) -> Spelled {
        let (module, name) = self.catalog.home_of_record(name);
        if let Unknown(source) = inner {
            return self.stub((module, &name), summary, source, sort);
        }
        let spelled = self.spell(inner, sort);
        // As short as its name, it says more.
        if rust::shortened(&spelled.code).len() <= name.len() + 8 {
            return spelled;
        }
        let key = format!("alias {name} {}", spelled.code);
        let path = self.helper(key, (module, &name), Section::Constraints, |name| {
            format!("{}pub type {name} = {};\n", docs::comment(summary, ""), spelled.code)
        });
        Spelled { code: path.to_string(), ..spelled }
    }

    /// A constraint that passes everything, in place of the C++ `source`.
    fn stub(&mut self, home: (ModuleId, &str), summary: &str, source: &str, sort: Sort) -> Spelled {
        let source = source.split_whitespace().collect::<Vec<_>>().join(" ");
        let key = format!("stub {sort:?} {}", source.replace("::llvm::", "").replace("::mlir::", "mlir::"));
        let path = self.helper(key, home, Section::Constraints, |name| {
            let description =
                if summary.is_empty() { names::snake(name).replace('_', " ") } else { summary.to_owned() };
            let todo = Todo::Predicate.comment(&format!("this passes everything. In C++ it is `{source}`."));
            todo + &declaration(name, &description, "true", sort)
        });
        plain(path.to_string())
    }

    /// The module and the name for C++ that has no record of its own: that of the class or the function that it tests.
    fn stub_name(&self, source: &str) -> (ModuleId, String) {
        let expr = Expr::parse(source.trim_start_matches('!'));
        let subject = match expr.call() {
            Some(call) if call.name == "isa" || call.name.starts_with("has") => {
                call.templates.first().map(String::as_str)
            }
            Some(call) if call.object.is_none() && call.name.contains("is") && call.arguments.len() == 1 => {
                Some(call.name)
            }
            _ => None,
        };
        let Some(subject) = subject.filter(|_| !source.starts_with('!')) else {
            return (self.current().module, "Unchecked".into());
        };
        let name = cpp::last_segment(subject);
        let name =
            name.strip_prefix("is").filter(|rest| rest.starts_with(char::is_uppercase)).unwrap_or(name);
        let full = subject.trim_start_matches("::");
        let owner = [full.to_owned(), format!("mlir::{full}")]
            .into_iter()
            .find(|it| self.catalog.owner_of(it).is_some());
        (self.catalog.home_of(&owner.unwrap_or_default()), names::camel(name))
    }

    fn test(&mut self, home: (ModuleId, &str), description: &str, code: &str, sort: Sort) -> Spelled {
        let define = |name: &str| declaration(name, description, code, sort);
        plain(self.helper(format!("test {code}"), home, Section::Constraints, define).to_string())
    }
}

/// A `type_constraint!` or an `attr_constraint!` whose test is `code`.
fn declaration(name: &str, description: &str, code: &str, sort: Sort) -> String {
    let (declare, handle) = if sort == Sort::Type { ("type", "ty") } else { ("attr", "attr") };
    let head = format!(
        "pub {name} = {}, |{}, {}|",
        rust::string(description),
        parameter("cx", code),
        parameter(handle, code)
    );
    let line =
        if code == "true" { format!("{head} true;\n") } else { format!("{head} {{\n    {code}\n}};\n") };
    format!(
        "odessa::{declare}_constraint! {{\n{}}}\n",
        rust::indent(&(docs::comment(description, "") + &line))
    )
}
