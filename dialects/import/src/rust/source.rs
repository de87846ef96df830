//! The modules that are being written, and the names that are taken in each.

use std::collections::{HashMap, HashSet};

use super::{Path, link, names, split_paths};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ModuleId(usize);

/// The parts of a module, in their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Section {
    Dialect,
    Types,
    Enums,
    Attributes,
    Constraints,
    Traits,
    Ops,
    Functions,
}

#[derive(Debug)]
pub struct File {
    pub name: String,
    /// What the summary calls it, if it holds definitions.
    pub title: Option<String>,
    pub text: String,
}

#[derive(Debug, Default)]
pub struct Source {
    modules: Vec<Module>,
}

#[derive(Debug)]
struct Module {
    name: String,
    title: String,
    /// Its inner doc comment and attributes.
    head: String,
    names: HashSet<String>,
    items: Vec<Item>,
}

#[derive(Debug)]
struct Item {
    section: Section,
    /// The path of an item that is only written if something uses it.
    helper: Option<Path>,
    text: String,
}

impl Source {
    pub fn add_module(&mut self, title: &str, head: String) -> ModuleId {
        let mut name = names::snake(title);
        if ["mod", "odessa", "odessa_dialects", "core", "std"].contains(&name.as_str()) {
            name += "_dialect";
        }
        let name = names::numbered(&name, |name| self.modules.iter().all(|other| other.name != name));
        self.modules.push(Module {
            name,
            title: title.into(),
            head,
            names: HashSet::new(),
            items: Vec::new(),
        });
        ModuleId(self.modules.len() - 1)
    }

    /// Takes a name in `module`: `wanted` if it can, else with the module's name before it, else with a number.
    /// The macros also define the name with each of `suffixes`.
    pub fn claim(&mut self, module: ModuleId, wanted: &str, suffixes: &[&str]) -> Path {
        let module = &mut self.modules[module.0];
        let all = |name: &str| {
            [""].iter().chain(suffixes).map(|suffix| format!("{name}{suffix}")).collect::<Vec<_>>()
        };
        let is_free =
            |name: &str| all(name).iter().all(|it| !module.names.contains(it) && !names::is_reserved(it));
        let prefix = if names::is_reserved(wanted) { names::camel(&module.name) } else { String::new() };
        let name = names::numbered(&(prefix + wanted), is_free);
        module.names.extend(all(&name));
        Path { module: module.path(), name }
    }

    pub fn define(&mut self, module: ModuleId, section: Section, text: String) {
        self.modules[module.0].items.push(Item { section, helper: None, text });
    }

    /// Defines what is only written if some other item names `path`.
    pub fn define_helper(&mut self, module: ModuleId, section: Section, path: &Path, text: String) {
        self.modules[module.0].items.push(Item { section, helper: Some(path.clone()), text });
    }

    /// The helpers that the definitions need, directly or through others.
    pub fn used_helpers(&self) -> HashSet<Path> {
        let items = || self.modules.iter().flat_map(|module| &module.items);
        let helpers: HashMap<&Path, &Item> =
            items().filter_map(|it| Some((it.helper.as_ref()?, it))).collect();
        let mut pending: Vec<&Item> = items().filter(|item| item.helper.is_none()).collect();
        let mut used = HashSet::new();
        while let Some(item) = pending.pop() {
            for path in split_paths(&item.text).filter_map(|(_, path)| path) {
                if let Some(&helper) = helpers.get(&path)
                    && used.insert(path)
                {
                    pending.push(helper);
                }
            }
        }
        used
    }

    /// The modules of other dialects whose items `module` names.
    pub fn modules_named_in(&self, module: ModuleId) -> HashSet<String> {
        let texts = self.modules[module.0].items.iter().map(|item| &item.text);
        texts.flat_map(|text| split_paths(text)).filter_map(|(_, path)| Some(path?.module)).collect()
    }

    /// A file for each module that holds something, and `mod.rs`.
    pub fn files(&self) -> Vec<File> {
        let used = self.used_helpers();
        let mut files = Vec::new();
        let mut declarations = Vec::new();
        for module in &self.modules {
            let is_needed = |item: &&Item| item.helper.as_ref().is_none_or(|path| used.contains(path));
            let mut items: Vec<&Item> = module.items.iter().filter(is_needed).collect();
            if items.is_empty() {
                continue;
            }
            items.sort_by_key(|item| item.section);
            let body = items.iter().map(|item| item.text.as_str()).collect::<Vec<_>>().join("\n");
            let text = format!("{}\n{}", module.head, link::link(&body, &module.path(), &module.names));
            files.push(File { name: format!("{}.rs", module.name), title: Some(module.title.clone()), text });
            declarations.push((&module.name, format!("pub mod {};\n", names::identifier(&module.name))));
        }
        declarations.sort();
        let declarations: String = declarations.into_iter().map(|(_, line)| line).collect();
        let head =
            "//! Dialects that were imported from ODS. Each `TODO` in them marks what only the C++ knew.";
        files.push(File { name: "mod.rs".into(), title: None, text: format!("{head}\n\n{declarations}") });
        files
    }
}

impl Module {
    fn path(&self) -> String {
        format!("super::{}", names::identifier(&self.name))
    }
}
