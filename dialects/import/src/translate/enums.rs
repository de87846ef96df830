//! Enums and sets of flags.
//!
//! One `EnumInfo` may be wrapped in an attribute, stored as an integer, or be a parameter. An `#[enum_def]` is only one of
//! the first two, so an enum that is used both ways is defined twice.

use std::rc::Rc;

use super::catalog::{Def, enum_name, has_cpp_syntax};
use super::{Importer, Sort, shipped};
use crate::rust::{self, Path, Section, docs, names};
use crate::tablegen::Record;

#[derive(Clone, Debug, PartialEq)]
pub enum Cases {
    /// Those of an enum of `odessa-dialects`, whose values are MLIR's.
    Shipped {
        is_flags: bool,
    },
    Own {
        is_flags: bool,
        cases: Vec<Case>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Case {
    name: String,
    keyword: String,
    /// The keywords of later cases of the same value.
    aliases: Vec<String>,
    value: u64,
    doc: String,
}

/// The value of a case, in the width of its enum.
pub fn value_of(case: Record<'_>, of: Record<'_>) -> u64 {
    let spare = 64 - of.int("bitwidth").clamp(1, 64);
    case.int("value").cast_unsigned() << spare >> spare
}

/// Whether an `EnumAttr` holds its enum and nothing else, in a format that spells it.
pub fn is_plain_wrapper(record: Record<'_>) -> bool {
    let has_only_value = matches!(record.dag("parameters")[..], [(value, "value")] if value.record().is_some_and(|it| it.is("EnumParameter")));
    has_only_value && !has_cpp_syntax(record) && super::format::of_enum(record.text("assemblyFormat")).is_ok()
}

impl Cases {
    /// The cases of an `EnumInfo`, if it has any.
    pub fn of(record: Record<'_>) -> Option<Cases> {
        let is_flags = record.is("BitEnumBase");
        let mut cases: Vec<Case> = Vec::new();
        let mut keywords = Vec::new();
        for case in record.records("enumerants") {
            let keyword =
                names::numbered(case.raw_text("str"), |it| keywords.iter().all(|taken| taken != it));
            keywords.push(keyword.clone());
            let value = value_of(case, record);
            match cases.iter_mut().find(|earlier| earlier.value == value) {
                Some(earlier) => earlier.aliases.push(keyword),
                None => add(&mut cases, case.text("symbol"), keyword, value, case.raw_text("description")),
            }
        }
        if is_flags {
            // A group is made of flags, so each of its bits needs one.
            let all = cases.iter().fold(0, |all, case| all | case.value);
            for bit in (0..64).filter(|bit| all >> bit & 1 == 1) {
                if cases.iter().all(|case| case.value != 1 << bit) {
                    let keyword =
                        names::numbered(&format!("bit{bit}"), |it| keywords.iter().all(|taken| taken != it));
                    add(&mut cases, &keyword.clone(), keyword, 1 << bit, "");
                }
            }
            cases.sort_by_key(|case| case.value.count_ones() > 1);
        }
        (!cases.is_empty()).then_some(Cases::Own { is_flags, cases })
    }

    /// The expression for `value`, of the enum at `path`.
    pub fn expression(&self, path: &Path, value: u64) -> Option<String> {
        match self {
            Cases::Shipped { is_flags: true } if value == 0 => Some(format!("{path}::None")),
            Cases::Shipped { .. } => {
                let kind = Path::odessa("EnumKind");
                Some(format!("<{path} as {kind}>::from_u64({value}).expect(\"it has MLIR's cases\")"))
            }
            Cases::Own { cases, .. } if let Some(case) = cases.iter().find(|case| case.value == value) => {
                Some(format!("{path}::{}", case.name))
            }
            Cases::Own { is_flags: true, .. } if value == 0 => Some(format!("{path}::default()")),
            Cases::Own { is_flags: true, cases } => {
                let flags: Vec<_> = flags_in(cases, value).map(|name| format!("{path}::{name}")).collect();
                (flags.len() == value.count_ones() as usize).then(|| flags.join(" | "))
            }
            Cases::Own { .. } => None,
        }
    }

    /// The `enum` item, and the options that say how its flags are spelt.
    pub fn item(&self, record: Record<'_>, name: &str, is_quoted: bool) -> (String, Vec<String>) {
        let Cases::Own { is_flags, cases } = self else { return Default::default() };
        let mut body = String::new();
        let mut next = Some(0);
        for case in cases {
            let mut options = Vec::new();
            // Only for such a name is it beyond doubt what the macro makes of it.
            let is_one_word = case.name.bytes().skip(1).all(|letter| letter.is_ascii_lowercase());
            if !is_one_word || case.name.to_lowercase() != case.keyword {
                options.push(format!("name = {}", rust::string(&case.keyword)));
            }
            let aliases: Vec<_> = case.aliases.iter().map(|alias| rust::string(alias)).collect();
            options.extend(rust::list_option("aliases", &aliases));
            let value = match case.value {
                value if *is_flags && value.count_ones() > 1 => {
                    options.extend(rust::list_option("group", &flags_in(cases, value).collect::<Vec<_>>()));
                    String::new()
                }
                value if *is_flags && value > 0 => format!(" = 1 << {}", value.trailing_zeros()),
                value if *is_flags || Some(value) != next => format!(" = {value}"),
                _ => String::new(),
            };
            next = case.value.checked_add(1);
            body += &case.doc;
            if !options.is_empty() {
                body += &rust::attribute("case", &options);
            }
            body += &format!("{}{value},\n", case.name);
        }
        let mut options = Vec::new();
        if *is_flags {
            options.push("flags".into());
            let separator = record.raw_text("separator");
            let separator = match separator.trim_matches(' ') {
                "," | "|" => separator,
                _ if separator.contains('|') => "|",
                _ => ",",
            };
            options.extend((separator != "|").then(|| format!("separator = {}", rust::string(separator))));
            options.extend(is_quoted.then(|| "quoted".into()));
        }
        (format!("pub enum {name} {{\n{}}}\n", rust::indent(&body)), options)
    }
}

fn add(cases: &mut Vec<Case>, symbol: &str, keyword: String, value: u64, description: &str) {
    let name = names::numbered(&names::camel(symbol), |name| cases.iter().all(|case| case.name != name));
    cases.push(Case { name, keyword, aliases: Vec::new(), value, doc: docs::comment("", description) });
}

fn flags_in(cases: &[Case], value: u64) -> impl Iterator<Item = String> {
    cases
        .iter()
        .filter(move |case| case.value.is_power_of_two() && value & case.value != 0)
        .map(|case| case.name.clone())
}

/// The doc comment of an enum. What ODS makes up of its cases says no more than they do.
pub fn doc(record: Record<'_>, name: &str) -> String {
    let summary = Some(record.text("summary")).filter(|it| !it.starts_with("allowed ")).unwrap_or_default();
    let description = Some(record.raw_text("description")).filter(|it| !it.starts_with("Enum cases:"));
    docs::comment_or(summary, description.unwrap_or_default(), &format!("The cases of `{name}`"))
}

impl<'a> Importer<'a> {
    /// The enum as an integer attribute of its own width, if `#[enum_def]` has that width.
    pub(super) fn integer_enum(&mut self, record: Record<'a>) -> Option<Rc<Def>> {
        let has_width = [8, 16, 32, 64].contains(&record.int("bitwidth"));
        has_width.then(|| self.bare_enum(record, record.flag("printBitEnumQuoted"))).flatten()
    }

    /// The enum as a parameter of a type or an attribute.
    pub(super) fn parameter_enum(&mut self, record: Record<'a>, is_quoted: bool) -> Option<Rc<Def>> {
        let wrapper = self.catalog.wrappers.get(&enum_name(record)).cloned();
        let is_alike = is_quoted == is_quoted_in_wrapper(record);
        wrapper.filter(|_| is_alike).or_else(|| self.bare_enum(record, is_quoted))
    }

    fn bare_enum(&mut self, record: Record<'a>, is_quoted: bool) -> Option<Rc<Def>> {
        let def = |path, cases| {
            Rc::new(Def {
                path,
                sort: Sort::Attribute,
                is_fixed: false,
                cases: Some(cases),
                is_integer: true,
            })
        };
        let class = enum_name(record);
        if let Some(path) = shipped::integer_enum(&class) {
            return Some(def(path, Cases::Shipped { is_flags: false }));
        }
        let cases = Cases::of(record)?;
        let wanted = names::camel(record.text("className"));
        let wanted = if self.catalog.wrappers.contains_key(&class) { wanted + "Bits" } else { wanted };
        let home = (self.catalog.home_of(&class), wanted.as_str());
        let key = format!("enum {class} {is_quoted}");
        let path = self
            .helper(key, home, Section::Enums, |name| bare_definition(record, &cases, name, is_quoted, ""));
        Some(def(path, cases))
    }

    /// Defines the enums of the imported dialects that only their C++ uses.
    pub(super) fn define_unused_enums(&mut self) {
        let used = self.source.used_helpers();
        let mut records: Vec<_> = self.catalog.enums.iter().collect();
        records.sort_by_key(|(class, record)| (record.place(), *class));
        for (class, &record) in records {
            let is_used = |is_quoted| {
                self.helpers.get(&format!("enum {class} {is_quoted}")).is_some_and(|it| used.contains(it))
            };
            if is_used(true) || is_used(false) || self.catalog.wrappers.contains_key(class) {
                continue;
            }
            let Some((owner, cases)) = self.catalog.owner_of(class).zip(Cases::of(record)) else { continue };
            let module = self.catalog.dialects[owner].module;
            let path = self.source.claim(module, &names::camel(record.text("className")), &[]);
            let text = bare_definition(
                record,
                &cases,
                &path.name,
                record.flag("printBitEnumQuoted"),
                "#[allow(dead_code)]\n",
            );
            self.source.define(module, Section::Enums, text);
        }
    }
}

/// Whether an `EnumParameter` writes several flags as one string. An enum that is also an `Attr` has a printer that doesn't.
pub fn is_quoted_in_wrapper(record: Record<'_>) -> bool {
    record.flag("printBitEnumQuoted") && !record.is("EnumAttrInfo")
}

fn bare_definition(record: Record<'_>, cases: &Cases, name: &str, is_quoted: bool, lints: &str) -> String {
    let width = [8, 16, 32].into_iter().find(|&width| record.int("bitwidth") == width).unwrap_or(64);
    let (item, mut options) = cases.item(record, name, is_quoted);
    options.insert(0, format!("int = i{width}"));
    doc(record, name) + &rust::attribute(&Path::odessa("enum_def").to_string(), &options) + lints + &item
}
