//! What the files define, each thing once, by its name in C++.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use anyhow::Result;

use super::enums::Cases;
use super::parameters::Accessor;
use super::{Sort, shipped};
use crate::rust::{ModuleId, Path, Source, names};
use crate::tablegen::{Dump, Record};

/// ODS accepts formats that the macros warn of, and which of them do is known only to rustc.
const ALLOW_AMBIGUITY: &str = "\
// ODS takes formats that the next token can't decide. Remove this to be told of them; either way, an op
// whose text would read back as another is printed in generic form.
#![allow(deprecated)]
";

pub struct Dialect<'a> {
    pub record: Record<'a>,
    pub name: &'a str,
    pub namespace: &'a str,
    pub module: ModuleId,
    pub path: Path,
    /// Whether it has ops that are not declared.
    pub has_unknown_ops: bool,
    /// The same for types and attributes.
    pub has_unknown_data: bool,
}

/// An op, a type or an attribute that is to be defined.
#[derive(Clone)]
pub struct Entry<'a> {
    pub record: Record<'a>,
    pub dialect: usize,
    pub path: Path,
}

/// A type, an attribute or an enum, as a constraint knows it.
#[derive(Debug, PartialEq)]
pub struct Def {
    pub path: Path,
    pub sort: Sort,
    /// Whether it is a type without parameters.
    pub is_fixed: bool,
    pub cases: Option<Cases>,
    /// Whether it is an enum that is stored as an integer.
    pub is_integer: bool,
}

pub struct Catalog<'a> {
    pub dialects: Vec<Dialect<'a>>,
    /// For what belongs to no one dialect.
    common: ModuleId,
    pub ops: Vec<Entry<'a>>,
    pub data: Vec<Entry<'a>>,
    pub op_paths: HashMap<String, Path>,
    pub defs: HashMap<String, Rc<Def>>,
    /// The parameters of the types and attributes that are defined so far, but for those that are kept as text.
    pub accessors: HashMap<Path, Vec<Accessor>>,
    pub interfaces: HashMap<String, Sort>,
    pub enums: HashMap<String, Record<'a>>,
    /// For each enum, the first attribute that wraps it.
    pub wrappers: HashMap<String, Rc<Def>>,
    /// The named constraints and the enums of integers, by the id of their predicate.
    pub by_predicate: HashMap<usize, Record<'a>>,
}

/// The full name of `name` in `namespace`, without a leading `::`.
pub fn qualify(namespace: &str, name: &str) -> String {
    format!("{}::{}", namespace.trim(), name.trim()).trim_start_matches(':').to_owned()
}

/// What C++ within `namespace` means by `name`. Dialects outside `mlir` use that namespace too.
pub fn look_up<'m, T>(map: &'m HashMap<String, T>, name: &str, namespace: &str) -> Option<&'m T> {
    let name = name.trim();
    if let Some(absolute) = name.strip_prefix("::") {
        return map.get(absolute);
    }
    let scopes = std::iter::successors(Some(namespace), |scope| Some(scope.rsplit_once("::")?.0));
    scopes.chain(["", "mlir"]).find_map(|scope| map.get(&qualify(scope, name)))
}

pub fn enum_name(record: Record<'_>) -> String {
    qualify(record.text("cppNamespace"), record.text("className"))
}

/// The C++ class of an op: its record's name after the first `_`.
fn op_class(record: Record<'_>) -> &str {
    record
        .name
        .split_once('_')
        .filter(|(prefix, _)| !prefix.is_empty())
        .map_or(record.name, |(_, class)| class)
}

impl<'a> Catalog<'a> {
    pub fn new(dumps: &'a [Dump], source: &mut Source, notes: &mut Vec<String>) -> Result<Catalog<'a>> {
        let all = |class| dumps.iter().flat_map(move |dump| dump.all(class));
        let ops: Vec<_> = all("Op").collect();
        let dialects = dialects(all("Dialect"), &ops, source, notes)?;
        let common = match &dialects[..] {
            [only] => only.module,
            _ => source.add_module("common", "//! What belongs to no one of the imported dialects.\n".into()),
        };
        let mut catalog = Catalog {
            dialects,
            common,
            ops: Vec::new(),
            data: Vec::new(),
            op_paths: shipped::ops().collect(),
            defs: shipped::defs().collect(),
            accessors: shipped::accessors().collect(),
            interfaces: HashMap::new(),
            enums: all("EnumInfo").map(|record| (enum_name(record), record)).collect(),
            wrappers: HashMap::new(),
            by_predicate: HashMap::new(),
        };
        for (class, sort) in [("TypeInterface", Sort::Type), ("AttrInterface", Sort::Attribute)] {
            let name = |record: Record| qualify(record.text("cppNamespace"), record.text("cppInterfaceName"));
            catalog.interfaces.extend(all(class).map(|record| (name(record), sort)));
        }
        for record in all("EnumAttrInfo").chain(all("AttrTypeConstraint").filter(|it| !it.is_anonymous())) {
            let predicate = record.record("predicate").map(Record::id);
            catalog.by_predicate.entry(predicate.unwrap_or_default()).or_insert(record);
        }
        catalog.add_data(all("AttrOrTypeDef"), source);
        catalog.add_ops(&ops, source, notes)?;
        for record in all("DialectType").chain(all("DialectAttr")).filter(|it| !it.is("AttrOrTypeDef")) {
            if let Some(dialect) = catalog.dialect_of(record, "dialect") {
                catalog.dialects[dialect].has_unknown_data = true;
            }
        }
        Ok(catalog)
    }

    fn dialect_of(&self, record: Record<'_>, field: &str) -> Option<usize> {
        let name = record.record(field)?.text("name");
        self.dialects.iter().position(|dialect| dialect.name == name)
    }

    fn add_data(&mut self, records: impl Iterator<Item = Record<'a>>, source: &mut Source) {
        let mut classes = HashSet::new();
        let mut mnemonics = HashSet::new();
        for record in records {
            let class = qualify("", record.text("cppType"));
            if !classes.insert(class.clone()) {
                continue;
            }
            let sort = if record.is("TypeDef") { Sort::Type } else { Sort::Attribute };
            let wrapped = record.record("enum").filter(|_| record.is("EnumAttr"));
            let Some(dialect) = self.dialect_of(record, "dialect") else {
                if let Some((wrapped, def)) =
                    wrapped.zip(self.defs.get(&class).filter(|def| def.cases.is_some()))
                {
                    self.wrappers.entry(enum_name(wrapped)).or_insert(def.clone());
                }
                continue;
            };
            let mnemonic = record.text("mnemonic");
            if !names::is_mnemonic(mnemonic) || !mnemonics.insert((dialect, sort, mnemonic)) {
                // Only C++ knows how it is spelt.
                self.dialects[dialect].has_unknown_data = true;
                self.defs.remove(&class);
                continue;
            }
            let cases = wrapped.filter(|_| super::enums::is_plain_wrapper(record)).and_then(Cases::of);
            let wrapped =
                wrapped.filter(|it| cases.is_some() && !self.wrappers.contains_key(&enum_name(*it)));
            let wanted = wrapped.map_or(record.text("cppClassName"), |wrapped| wrapped.text("className"));
            let path = source.claim(self.dialects[dialect].module, &names::camel(wanted), &[]);
            let is_fixed =
                sort == Sort::Type && record.dag("parameters").is_empty() && !has_cpp_syntax(record);
            let def = Rc::new(Def { path: path.clone(), sort, is_fixed, cases, is_integer: false });
            self.wrappers.extend(wrapped.map(|wrapped| (enum_name(wrapped), def.clone())));
            self.defs.insert(class, def);
            self.data.push(Entry { record, dialect, path });
        }
    }

    fn add_ops(
        &mut self,
        records: &[Record<'a>],
        source: &mut Source,
        notes: &mut Vec<String>,
    ) -> Result<()> {
        let mut seen: HashMap<_, Record> = HashMap::new();
        for &record in records {
            let Some(dialect) = self.dialect_of(record, "opDialect") else { continue };
            let name = record.text("opName");
            if let Some(first) = seen.insert((dialect, name), record) {
                if first.name != record.name && !first.is_anonymous() {
                    return Err(record.error(&format!("{} is named {name:?} too", first.name)));
                }
                continue;
            }
            let owner = &mut self.dialects[dialect];
            if !names::is_mnemonic(&format!("{}.{name}", owner.name)) {
                notes.push(format!("{name:?} can't name an op, so {} stays unregistered", record.name));
                owner.has_unknown_ops = true;
                continue;
            }
            let stem = names::camel(if record.is_anonymous() { name } else { op_class(record) });
            let wanted = if stem.ends_with("Op") { stem } else { stem + "Op" };
            let path = source.claim(owner.module, &wanted, &["Builder", "Adaptor"]);
            let namespace =
                if record.has_text("cppNamespace") { record.text("cppNamespace") } else { owner.namespace };
            self.op_paths.insert(qualify(namespace, op_class(record)), path.clone());
            self.ops.push(Entry { record, dialect, path });
        }
        Ok(())
    }

    /// The dialect whose namespace is the nearest around `name`, which is a full name in C++.
    pub fn owner_of(&self, name: &str) -> Option<usize> {
        let holds =
            |dialect: &Dialect| name.strip_prefix(dialect.namespace).is_some_and(|it| it.starts_with("::"));
        let around = self.dialects.iter().enumerate().filter(|(_, it)| it.namespace != "mlir" && holds(it));
        around.max_by_key(|(_, dialect)| dialect.namespace.len()).map(|(index, _)| index)
    }

    /// The module for something of that full name in C++.
    pub fn home_of(&self, name: &str) -> ModuleId {
        self.owner_of(name).map_or(self.common, |dialect| self.dialects[dialect].module)
    }

    /// The module and the name for a record such as `Poly_Ring`, going by its prefix.
    pub fn home_of_record(&self, name: &str) -> (ModuleId, String) {
        let (prefix, rest) = name.split_once('_').unwrap_or_default();
        let has_prefix = |dialect: &&Dialect| {
            let of_record = dialect.record.name.trim_end_matches("Dialect").trim_end_matches('_');
            [of_record, &dialect.name.replace('_', "")].iter().any(|own| own.eq_ignore_ascii_case(prefix))
        };
        match self.dialects.iter().find(has_prefix) {
            Some(dialect) if rest.starts_with(char::is_alphabetic) => (dialect.module, names::camel(rest)),
            Some(dialect) if !rest.is_empty() => (dialect.module, names::camel(name)),
            _ => (self.common, names::camel(name)),
        }
    }
}

/// Whether some of the syntax of a type, an attribute or an op is written in C++.
pub fn has_cpp_syntax(record: Record<'_>) -> bool {
    record.flag("hasCustomAssemblyFormat") || record.text("assemblyFormat").contains("custom<")
}

/// The dialects to import, each with its module.
fn dialects<'a>(
    records: impl Iterator<Item = Record<'a>>,
    ops: &[Record<'a>],
    source: &mut Source,
    notes: &mut Vec<String>,
) -> Result<Vec<Dialect<'a>>> {
    let mut seen = HashSet::new();
    let mut dialects = Vec::new();
    for record in records.filter(|record| seen.insert(record.text("name"))) {
        let name = record.text("name");
        let namespace = record.text("cppNamespace").trim_start_matches("::");
        let has_ops = ops.iter().any(|op| op.record("opDialect").is_some_and(|it| it.text("name") == name));
        if shipped::is_whole(name, namespace) {
            if has_ops {
                notes.push(format!("the ops of `{name}` are left out, since Odessa has that dialect"));
            }
            continue;
        }
        if shipped::has_name(name) {
            notes.push(format!(
                "odessa-dialects has a dialect `{name}` too; a context can load only one of them"
            ));
        }
        if !names::is_keyword(name) || name.contains('.') {
            return Err(record.error(&format!("{name:?} is not a valid name for a dialect")));
        }
        let module = source.add_module(name, format!("//! The `{name}` dialect.\n\n{ALLOW_AMBIGUITY}"));
        let stem = names::camel(name);
        let wanted = if names::is_reserved(&stem) { stem + "Dialect" } else { stem };
        let path = source.claim(module, &wanted, &[]);
        let is_open = !has_ops || record.flag("isExtensible");
        let has_unknown_ops = is_open || shipped::has_ops_outside_ods(namespace);
        dialects.push(Dialect {
            record,
            name,
            namespace,
            module,
            path,
            has_unknown_ops,
            has_unknown_data: is_open,
        });
    }
    Ok(dialects)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_looked_up_from_the_inside_out() {
        let map: HashMap<_, _> =
            ["a::b::T", "a::T", "a::U", "mlir::V", "T"].map(|it| (it.to_owned(), it)).into();
        let found = ["T", "U", "V", "::T", "b::T", "::U"].map(|name| look_up(&map, name, "a::b").copied());
        assert_eq!(found, [Some("a::b::T"), Some("a::U"), Some("mlir::V"), Some("T"), Some("a::b::T"), None]);
    }
}
