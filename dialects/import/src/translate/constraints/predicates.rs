//! Reads ODS's trees of `Pred` records, and the classes that they name.

use super::conditions::{Scope, Subject};
use super::{Constraint, builtin};
use crate::cpp::{self, Expr};
use crate::rust::{Path, names};
use crate::tablegen::Record;
use crate::translate::catalog::look_up;
use crate::translate::markers::{has_standard, traits_of};
use crate::translate::parameters::Accessor;
use crate::translate::{Importer, Sort};

/// Far above any real predicate, and low enough for the stack.
const MAX_DEPTH: usize = 64;

/// A named constraint of no more parts than this is written out where it is used: `TensorOf<F32>`.
const MAX_INLINE_SIZE: usize = 2;

/// Stands for the child of a predicate, as a function, in the C++ around that child.
pub const CHILD: &str = "$_child";

fn combiner(predicate: Record<'_>) -> &str {
    predicate.record("kind").and_then(|kind| kind.name.strip_prefix("PredCombiner")).unwrap_or_default()
}

/// The C++ that a predicate stands for.
fn source(predicate: Record<'_>, depth: usize) -> String {
    let children = predicate.records("children").into_iter().take_while(|_| depth < MAX_DEPTH);
    let children: Vec<String> = children.map(|child| source(child, depth + 1)).collect();
    match combiner(predicate) {
        "And" => format!("({})", children.join(" && ")),
        "Or" => format!("({})", children.join(" || ")),
        "Not" => format!("!{}", children.concat()),
        "SubstLeaves" => {
            children.concat().replace(predicate.raw_text("pattern"), predicate.raw_text("replacement"))
        }
        "Concat" => [predicate.raw_text("prefix"), &children.concat(), predicate.raw_text("suffix")].concat(),
        _ => predicate.text("predExpr").to_owned(),
    }
}

/// For a predicate that applies its child to something else than `$_self`: that, and the child.
fn substitution(predicate: Record<'_>) -> Option<(&str, Record<'_>)> {
    let is_of_self = combiner(predicate) == "SubstLeaves" && predicate.text("pattern") == "$_self";
    Some((predicate.text("replacement"), *predicate.records("children").first()?)).filter(|_| is_of_self)
}

impl<'a> Importer<'a> {
    /// What a record of the class `Constraint` passes.
    pub(in crate::translate) fn constraint_of(&mut self, record: Record<'a>, sort: Sort) -> Constraint {
        let Some(predicate) = record.record("predicate") else { return Constraint::Any };
        let base = record.innermost("baseAttr").innermost("baseType");
        // Several records may share one predicate, and this is the one that is meant.
        if let Some(own) =
            base.record("predicate").filter(|_| base.is("EnumAttrInfo") || !base.is_anonymous())
        {
            self.catalog.by_predicate.insert(own.id(), base);
        }
        self.predicate(predicate, sort, 0)
    }

    pub(in crate::translate) fn predicate(
        &mut self,
        predicate: Record<'a>,
        sort: Sort,
        depth: usize,
    ) -> Constraint {
        let named = self.catalog.by_predicate.get(&predicate.id()).copied();
        if let Some(def) = named.filter(|it| it.is("EnumAttrInfo")).and_then(|it| self.integer_enum(it)) {
            return Constraint::Defined(def);
        }
        let inner = self.unnamed(predicate, sort, depth);
        let is_unknown = matches!(inner, Constraint::Unknown(_));
        let (name, summary) = match named {
            Some(named) if !named.is_anonymous() && (is_unknown || inner.size() > MAX_INLINE_SIZE) => {
                (named.name, named.text("summary"))
            }
            _ if is_unknown && !predicate.is_anonymous() => (predicate.name, ""),
            _ => return inner,
        };
        Constraint::Named { name: name.into(), summary: summary.into(), inner: inner.into() }
    }

    fn unnamed(&mut self, predicate: Record<'a>, sort: Sort, depth: usize) -> Constraint {
        let text = || Expr::parse(&source(predicate, 0)).text;
        if depth == MAX_DEPTH {
            return Constraint::Unknown(text());
        }
        let children = predicate.records("children");
        let mut each =
            || children.iter().map(|&child| self.predicate(child, sort, depth + 1)).collect::<Vec<_>>();
        let wrapped = children.first().and_then(|&child| substitution(child));
        let (code, child) = match combiner(predicate) {
            "And" => return Constraint::all(each()),
            "Or" => return Constraint::one_of(each()),
            "Not" if text().contains("all_of") => return Constraint::Unknown(text()),
            "Not" => return Constraint::all(each()).negated(text),
            _ if let Some((part, child)) = substitution(predicate) => {
                (format!("{CHILD}({part})"), Some(child))
            }
            "Concat" if let Some((part, child)) = wrapped => (
                format!("{}{CHILD}({part}){}", predicate.raw_text("prefix"), predicate.raw_text("suffix")),
                Some(child),
            ),
            _ => (source(predicate, 0), None),
        };
        let scope = Scope { variable: "$_self", subject: Subject::root(sort), child, depth };
        let expr = Expr::parse(&code);
        match child {
            Some(_) => self.known_condition(&expr, &scope).unwrap_or_else(|| Constraint::Unknown(text())),
            None => self.condition(&expr, &scope),
        }
    }

    /// What is an instance of a C++ class, if it is known to be a class of types or of attributes.
    pub(in crate::translate) fn class(&mut self, class: &str) -> Option<(Sort, Constraint)> {
        let namespace = self.current().namespace;
        if let Some(def) = look_up(&self.catalog.defs, class, namespace) {
            return Some((def.sort, Constraint::Defined(def.clone())));
        }
        let of_enum =
            class.trim().strip_suffix("Attr").and_then(|name| look_up(&self.catalog.enums, name, namespace));
        if let Some(def) =
            of_enum.copied().filter(|it| it.flag("genSpecializedAttr")).and_then(|it| self.integer_enum(it))
        {
            return Some((Sort::Attribute, Constraint::Defined(def)));
        }
        let name = cpp::unqualified(class);
        if let Some((sort, builtin)) = builtin::class(name) {
            // Two of these are interfaces, which an imported definition may have.
            let is_open = matches!(name, "ElementsAttr" | "FloatType");
            return Some((sort, if is_open { self.or_what_has(builtin, name) } else { builtin }));
        }
        // C++ may attach an interface to anything.
        let sort = *look_up(&self.catalog.interfaces, class, namespace)?;
        Some((sort, Constraint::Unknown(format!("::llvm::isa<{}>($_self)", class.trim()))))
    }

    /// `builtin`, or an imported type or attribute that lists the standard trait `name`.
    pub(super) fn or_what_has(&self, builtin: Constraint, name: &str) -> Constraint {
        let mut members = vec![builtin];
        for entry in self.catalog.data.iter().filter(|entry| has_standard(&traits_of(entry.record), name)) {
            members.extend(
                self.catalog
                    .defs
                    .values()
                    .find(|def| def.path == entry.path)
                    .cloned()
                    .map(Constraint::Defined),
            );
        }
        Constraint::one_of(members)
    }

    /// The name of `class` if it is one of MLIR's builtin ones.
    pub(in crate::translate) fn builtin_class<'c>(&self, class: &'c str) -> Option<&'c str> {
        let is_declared = look_up(&self.catalog.defs, class, self.current().namespace).is_some();
        Some(cpp::unqualified(class)).filter(|name| !is_declared && builtin::class(name).is_some())
    }

    /// The definition that `class` is, and the parameter of it that `getter` reads.
    pub(in crate::translate) fn accessor(&self, class: &str, getter: &str) -> Option<(Path, Accessor)> {
        let def = look_up(&self.catalog.defs, class, self.current().namespace)?;
        let name = names::snake(getter.strip_prefix("get")?);
        let accessor =
            self.catalog.accessors.get(&def.path)?.iter().find(|accessor| accessor.name == name)?;
        Some((def.path.clone(), accessor.clone()))
    }

    /// Notes that C++ has a class of types or attributes that no record defines, which its dialect must then let through.
    pub(super) fn note_unknown_class(&mut self, class: &str) {
        let class = class.trim().trim_start_matches("::");
        let own = (!class.contains("::")).then_some(self.dialect);
        let owner = self.catalog.owner_of(class).or_else(|| self.catalog.owner_of(&format!("mlir::{class}")));
        if let Some(dialect) = owner.or(own) {
            self.catalog.dialects[dialect].has_unknown_data = true;
        }
    }
}
