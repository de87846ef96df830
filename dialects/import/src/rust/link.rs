//! Spells the paths in a module as a person would, and imports just what that needs.

use std::collections::{BTreeMap, HashSet};

use super::{Path, names, split_paths};

/// The `use` lines and then `body`, which is the module at `own` and defines `defined`.
pub fn link(body: &str, own: &str, defined: &HashSet<String>) -> String {
    let mut imports =
        Imports { own, defined, by_name: BTreeMap::new(), has_prelude: body.contains("#[dialect") };
    let mut linked = String::new();
    for (text, path) in split_paths(body) {
        linked += text;
        linked.extend(path.map(|path| imports.spell(&path)));
    }
    imports.lines() + &linked
}

struct Imports<'a> {
    own: &'a str,
    defined: &'a HashSet<String>,
    /// The module that each name is imported from.
    by_name: BTreeMap<String, String>,
    has_prelude: bool,
}

impl Imports<'_> {
    fn spell(&mut self, Path { module, name }: &Path) -> String {
        let is_odessa = module.split("::").next() == Some("odessa");
        if module == self.own {
            return name.clone();
        }
        if is_odessa && names::is_in_prelude(name) {
            self.has_prelude = true;
            return name.clone();
        }
        // What another dialect defines keeps that dialect's name before it.
        match module.rsplit_once("::").filter(|_| !is_odessa && module != "super::common") {
            Some((parent, dialect)) => format!("{}::{name}", self.import(parent, dialect)),
            None => self.import(module, name),
        }
    }

    /// Imports `name` unless something else has it, and gives the way to spell it.
    fn import(&mut self, module: &str, name: &str) -> String {
        let is_ours = !self.defined.contains(name)
            && self.by_name.entry(name.to_owned()).or_insert_with(|| module.to_owned()) == module;
        if is_ours { name.to_owned() } else { format!("{module}::{name}") }
    }

    /// Other crates, then other modules, each with a blank line after it.
    fn lines(&self) -> String {
        let mut by_module: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for (name, module) in &self.by_name {
            by_module.entry(module).or_default().push(name);
        }
        if self.has_prelude {
            by_module.insert("odessa::prelude", vec!["*"]);
        }
        let mut groups = [String::new(), String::new()];
        for (module, names) in by_module {
            let names =
                if let [only] = names[..] { only.to_owned() } else { format!("{{{}}}", names.join(", ")) };
            groups[usize::from(module.starts_with("super"))] += &format!("use {module}::{names};\n");
        }
        groups.into_iter().filter(|group| !group.is_empty()).map(|group| group + "\n").collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_that_is_taken_keeps_its_path() {
        let paths = [
            Path::odessa("constraints::Rank"),
            Path::odessa("constraints::Width"),
            Path::odessa("constraints::I32"),
            Path::new("super::own", "Rank"),
            Path::new("super::omp", "A"),
            Path::new("odessa_dialects::omp", "B"),
        ];
        let linked =
            link(&paths.map(|path| path.to_string()).join(" "), "super::own", &["Rank".to_owned()].into());
        let expected = "use odessa::constraints::Width;\nuse odessa::prelude::*;\n\nuse super::omp;\n\n\
            odessa::constraints::Rank Width I32 Rank omp::A odessa_dialects::omp::B";
        assert_eq!(linked, expected);
    }
}
