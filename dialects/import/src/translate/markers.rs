//! Traits and interfaces: their flat list, and the markers for those that Odessa has nothing for.

use super::Importer;
use super::catalog::qualify;
use crate::cpp;
use crate::rust::{self, Path, Section, Todo, docs, names};
use crate::tablegen::Record;

/// The traits of an op, a type or an attribute, without lists, and each interface after its bases.
pub fn traits_of(record: Record<'_>) -> Vec<Record<'_>> {
    let mut flat: Vec<Record> = Vec::new();
    let mut pending: Vec<_> = record.records("traits").into_iter().rev().map(|it| (it, false)).collect();
    let mut seen = std::collections::HashSet::new();
    while let Some((next, has_bases_listed)) = pending.pop() {
        if has_bases_listed {
            flat.push(next);
        } else if seen.insert(next.id()) {
            let is_list = next.is("TraitList");
            pending.extend((!is_list).then_some((next, true)));
            let members = next.records(if is_list { "traits" } else { "baseInterfaces" });
            pending.extend(members.into_iter().rev().map(|member| (member, false)));
        }
    }
    flat
}

/// The full name of a trait or an interface in C++, and its template arguments.
pub fn class_of(record: Record<'_>) -> (String, &str) {
    let written = record.text("trait");
    let written =
        written.strip_suffix("::Trait").or_else(|| written.strip_suffix("::Impl")).unwrap_or(written);
    let (name, arguments) = written.split_once('<').unwrap_or((written, ""));
    let namespace = if name.starts_with("::") { "" } else { record.text("cppNamespace") };
    (qualify(namespace, name), arguments.strip_suffix('>').unwrap_or(arguments))
}

/// The name of a trait within MLIR's own namespaces, or nothing if it is another project's.
pub fn standard_name(record: Record<'_>) -> String {
    let (class, _) = class_of(record);
    let namespaces = ["mlir::OpTrait::", "mlir::TypeTrait::", "mlir::AttributeTrait::", "mlir::"];
    namespaces.iter().find_map(|namespace| class.strip_prefix(namespace)).unwrap_or_default().to_owned()
}

/// Whether the trait is one of MLIR's own, of that name.
pub fn has_standard(traits: &[Record<'_>], name: &str) -> bool {
    traits.iter().any(|&it| standard_name(it) == name)
}

impl Importer<'_> {
    /// A trait that says nothing but its name. `declare` is the macro for its subject, such as `op_trait`.
    pub(super) fn marker(&mut self, record: Record<'_>, declare: &str) -> Path {
        let (class, _) = class_of(record);
        let short = cpp::last_segment(&class);
        let wanted = names::camel(if short.is_empty() { record.name } else { short });
        // A dialect's traits are often in a namespace of its name within `OpTrait`.
        let scope = class.replace("OpTrait::", "");
        let module = match self.catalog.owner_of(&scope) {
            Some(_) => self.catalog.home_of(&scope),
            None => self.catalog.home_of_record(record.name).0,
        };
        self.helper(format!("{declare} {class}"), (module, &wanted), Section::Traits, |name| {
            let (noun, mend) = match record.is("Interface") {
                true => ("interface", "its methods, declare it with `#[interface]`"),
                false => ("trait", "its rules, give it a `verify`"),
            };
            let todo = Todo::Trait.comment(&format!("this only marks what has `{class}`. For {mend}."));
            let doc = docs::comment(&format!("The {noun} `{name}`"), record.raw_text("description"));
            todo + &doc
                + &rust::attribute(&Path::odessa(declare).to_string(), &[])
                + &rust::structure(name, "")
        })
    }
}
