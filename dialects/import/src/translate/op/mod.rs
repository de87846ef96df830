//! Ops.
//!
//! A [`Draft`] is filled in step by step, in an order in which each step can rely on those before it: the fields, the
//! traits and effects, the relations between types, and last the format, which needs them all.

mod effects;
mod fields;
mod properties;
mod relations;
mod syntax;
mod traits;

use anyhow::Result;
pub use fields::{Arity, Field, Role, Spelling};

use super::Importer;
use super::catalog::Entry;
use super::markers::{has_standard, traits_of};
use crate::rust::{self, Section, Todo, docs};
use crate::tablegen::Record;

/// What an op declares for C++ to define.
const HOOKS: [(&str, Todo, &str); 5] = [
    ("hasVerifier", Todo::Verifier, "C++ checks more; add `verify`."),
    ("hasRegionVerifier", Todo::Verifier, "C++ checks its regions; add `verify_regions`."),
    ("hasFolder", Todo::Folder, "C++ folds it; add `fold`."),
    (
        "hasCanonicalizer",
        Todo::Folder,
        "it has canonicalisation patterns in C++; write each as a `#[pattern]`.",
    ),
    ("hasCanonicalizeMethod", Todo::Folder, "C++ canonicalises it; write that as a `#[pattern]`."),
];

struct Draft<'a> {
    record: Record<'a>,
    /// Its name in Rust.
    name: String,
    /// The traits that ODS lists for it.
    listed: Vec<Record<'a>>,
    fields: Vec<Field<'a>>,
    /// The traits that we list for it.
    traits: Vec<String>,
    /// The options of `#[op]` after `traits`.
    options: Vec<String>,
    /// Whether `infer` is among them.
    infers: bool,
    todos: String,
    /// What follows the struct.
    impls: String,
}

impl<'a> Draft<'a> {
    fn todo(&mut self, todo: Todo, text: &str) {
        self.todos += &todo.comment(text);
    }

    /// Whether ODS lists the trait of MLIR's that has this name in C++.
    fn lists(&self, name: &str) -> bool {
        has_standard(&self.listed, name)
    }

    fn add_trait(&mut self, path: String) {
        if !self.traits.contains(&path) {
            self.traits.push(path);
        }
    }

    fn of_role(&self, role: Role) -> impl Iterator<Item = &Field<'a>> {
        self.fields.iter().filter(move |field| field.role == role)
    }

    /// The C++ that ODS adds to its class, its traits' too.
    fn extra_code(&self) -> String {
        let own = ["extraClassDefinition", "extraClassDeclaration"].map(|field| self.record.text(field));
        let of_traits = self.listed.iter().map(|listed| listed.text("extraConcreteClassDeclaration"));
        own.into_iter().chain(of_traits).collect::<Vec<_>>().join("\n")
    }

    /// Whether C++ has its own `method` in place of the one that an interface provides.
    fn overrides(&self, method: &str) -> bool {
        self.extra_code().contains(method)
            || self.listed.iter().any(|it| it.texts("alwaysOverriddenMethods").contains(&method))
    }
}

impl<'a> Importer<'a> {
    pub(super) fn define_op(&mut self, entry: &Entry<'a>) -> Result<()> {
        let record = entry.record;
        let mut draft = Draft {
            record,
            name: entry.path.name.clone(),
            listed: traits_of(record),
            fields: self.fields(record)?,
            traits: Vec::new(),
            options: Vec::new(),
            infers: false,
            todos: String::new(),
            impls: String::new(),
        };
        for (_, todo, text) in HOOKS.iter().filter(|hook| record.flag(hook.0)) {
            draft.todo(*todo, text);
        }
        draft.add_sizes();
        draft.add_result_names();
        self.add_relations(&mut draft);
        effects::add(&mut draft);
        self.add_traits(&mut draft);
        for field in &mut draft.fields {
            self.spell_value(field);
        }
        self.add_syntax(&mut draft);

        let name = record.text("opName");
        let mut options =
            vec![format!("dialect = {}", self.current().path), format!("name = {}", rust::string(name))];
        options.extend(rust::list_option("traits", &draft.traits));
        options.extend(draft.options);
        let fallback = format!("`{}.{name}`", self.current().name);
        let doc = docs::comment_or(record.text("summary"), record.raw_text("description"), &fallback);
        let fields: String = draft.fields.iter().map(Field::declaration).collect();
        let item = rust::attribute("op", &options) + &rust::structure(&draft.name, &fields);
        self.source.define(self.current().module, Section::Ops, draft.todos + &doc + &item + &draft.impls);
        Ok(())
    }
}
