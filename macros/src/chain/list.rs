//! A list of traits with its groups flattened, and the rules that hold for every such list.

use syn::Path;

use super::{Fact, Form, Subject, link_name};
use crate::errors::{Errors, with_article};
use crate::syntax::spelling;

/// A path in a list of traits.
pub struct Entry {
    /// Its place in the list.
    pub index: usize,
    pub path: Path,
    /// The members of its group, if any, and last the trait itself. Empty where the path names no trait.
    pub facts: Vec<Fact>,
}

impl Entry {
    /// The trait that the path names.
    pub fn own(&self) -> Option<&Fact> {
        self.facts.last()
    }

    /// Whether the path names a trait of `subject`, which is reported if not.
    pub fn check(&self, subject: Subject, errors: &mut Errors) -> bool {
        let name = spelling(&self.path);
        match self.own().filter(|own| own.form != Form::Dialect) {
            Some(own) if own.subject == subject => return true,
            Some(own) => {
                let found = own.subject.noun();
                let wanted = subject.noun();
                errors.at(
                    &self.path,
                    format!("`{name}` is a trait of {found}s, not of {wanted}s; remove it from this list"),
                );
            }
            None => {
                let macros = match subject {
                    Subject::Op => "`#[op_trait]` or `#[interface]`",
                    Subject::Type => "`#[type_trait]` or `#[interface(on = Type)]`",
                    Subject::Attribute => "`#[attr_trait]` or `#[interface(on = Attribute)]`",
                    Subject::Dialect => "`#[interface(on = Dialect)]`",
                };
                let message = format!(
                    "`{name}` is not {} trait; declare it with {macros}",
                    with_article(subject.noun())
                );
                match self.own() {
                    Some(_) => errors.at(&self.path, message),
                    None => errors.unless_unresolved(&link_name(self.index, &self.path), &message),
                }
            }
        }
        false
    }
}

/// A trait, and the entry that brought it into the list.
#[derive(Clone, Copy)]
pub struct Listed<'a> {
    pub fact: &'a Fact,
    pub entry: &'a Entry,
}

impl Listed<'_> {
    pub fn is_member(self) -> bool {
        self.entry.own().is_some_and(|own| own.id != self.fact.id)
    }

    /// The trait's name, with the group that it came in.
    pub fn describe(self) -> String {
        match self.is_member() {
            true => format!("`{}` (in `{}`)", self.fact.name, spelling(&self.entry.path)),
            false => format!("`{}`", spelling(&self.entry.path)),
        }
    }
}

/// The traits of a list in order, each once.
pub struct TraitList<'a> {
    /// The entries that name traits of the right subject.
    pub entries: Vec<&'a Entry>,
    pub traits: Vec<Listed<'a>>,
    /// Some entry was no trait, and may have been meant as whichever is missing.
    pub has_gaps: bool,
}

impl<'a> TraitList<'a> {
    /// Flattens `all`, and reports the entries that are not traits of `subject`.
    pub fn new(all: &'a [Entry], subject: Subject, errors: &mut Errors) -> Self {
        let entries: Vec<_> = all.iter().filter(|entry| entry.check(subject, errors)).collect();
        let mut traits = Vec::<Listed>::new();
        for &entry in &entries {
            for fact in &entry.facts {
                if traits.iter().all(|earlier| earlier.fact.id != fact.id) {
                    traits.push(Listed { fact, entry });
                }
            }
        }
        Self { has_gaps: entries.len() != all.len(), entries, traits }
    }

    fn position(&self, id: u64) -> Option<usize> {
        self.traits.iter().position(|listed| listed.fact.id == id)
    }

    /// Checks the `traits` of an op, a type, an attribute or a dialect.
    pub fn check(&self, errors: &mut Errors) {
        self.check_order(true, errors);
        self.check_exclusions(errors);
    }

    /// Checks the members of a group, whose user may supply what they require.
    pub fn check_as_group(&self, errors: &mut Errors) {
        self.check_order(false, errors);
        self.check_exclusions(errors);
    }

    /// Each trait comes after those that it requires.
    fn check_order(&self, is_complete: bool, errors: &mut Errors) {
        let mut reported = Vec::new();
        for (position, listed) in self.traits.iter().enumerate() {
            let mut faults = Vec::new();
            for (id, required) in &listed.fact.requires {
                let found = self.position(*id);
                let is_fault = found.map_or(is_complete && !self.has_gaps, |found| found > position);
                // One move mends the list for every trait that requires this one.
                if is_fault && !reported.contains(id) {
                    reported.push(*id);
                    faults.push((required.as_str(), found));
                }
            }
            if let [(first, _), ..] = faults[..] {
                let name = &listed.fact.name;
                let mut lines = vec![format!("{name} requires {first} to precede it in traits list")];
                if listed.is_member() {
                    lines.push(format!("`{name}` is listed through `{}`", spelling(&listed.entry.path)));
                }
                lines.extend(faults.iter().map(|&(required, found)| self.explain(required, found)));
                if !faults.iter().any(|&(required, found)| found.is_none() && self.has_named(required)) {
                    lines.push(format!("this order works: [{}]", self.working_order(is_complete).join(", ")));
                }
                errors.at(&listed.entry.path, lines.join("\n"));
            }
        }
    }

    fn has_named(&self, name: &str) -> bool {
        self.traits.iter().any(|listed| listed.fact.name == name)
    }

    fn explain(&self, required: &str, found: Option<usize>) -> String {
        match found {
            Some(position) => format!("{} is listed later", self.traits[position].describe()),
            None if self.has_named(required) => {
                format!(
                    "the `{required}` that is listed is a different trait of the same name; list the other by its path"
                )
            }
            None => format!("`{required}` is not listed"),
        }
    }

    /// The entries as written, with each moved behind what it requires.
    fn working_order(&self, add_missing: bool) -> Vec<String> {
        let mut order = Order { list: self, add_missing, placed: Vec::new(), names: Vec::new() };
        self.entries.iter().for_each(|entry| order.place(entry));
        order.names
    }

    /// The facts of the traits, each after those that it requires, even if the list has them otherwise.
    pub fn sorted_facts(&self) -> Vec<&'a Fact> {
        let mut sorted = Vec::new();
        self.traits.iter().for_each(|listed| self.sort_into(listed.fact, &mut sorted));
        sorted
    }

    fn sort_into(&self, fact: &'a Fact, sorted: &mut Vec<&'a Fact>) {
        if sorted.iter().all(|earlier| earlier.id != fact.id) {
            for position in fact.requires.iter().filter_map(|&(id, _)| self.position(id)) {
                self.sort_into(self.traits[position].fact, sorted);
            }
            sorted.push(fact);
        }
    }

    /// No trait excludes another.
    fn check_exclusions(&self, errors: &mut Errors) {
        for (position, later) in self.traits.iter().enumerate() {
            let clashes = |earlier: &&Listed| {
                earlier.fact.excludes.contains(&later.fact.id)
                    || later.fact.excludes.contains(&earlier.fact.id)
            };
            if let Some(earlier) = self.traits[..position].iter().find(clashes) {
                let message =
                    format!("{} and {} exclude each other; remove one", earlier.describe(), later.describe());
                errors.at(&later.entry.path, message);
            }
        }
    }
}

/// A reordering of a list in the making.
struct Order<'a> {
    list: &'a TraitList<'a>,
    add_missing: bool,
    placed: Vec<u64>,
    names: Vec<String>,
}

impl Order<'_> {
    fn place(&mut self, entry: &Entry) {
        let name = spelling(&entry.path);
        if self.names.contains(&name) {
            return;
        }
        self.placed.extend(entry.facts.iter().map(|fact| fact.id));
        for (id, required) in entry.facts.iter().flat_map(|fact| &fact.requires) {
            match self.list.position(*id) {
                _ if self.placed.contains(id) => {}
                Some(position) => self.place(self.list.traits[position].entry),
                None if self.add_missing => {
                    self.placed.push(*id);
                    self.names.push(required.clone());
                }
                None => {}
            }
        }
        self.names.push(name);
    }
}
