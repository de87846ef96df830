//! Types and attributes.
//!
//! One is defined by its parameters if we can hold each of them and use its format. Otherwise it keeps its text.

use super::catalog::{Entry, has_cpp_syntax, qualify};
use super::markers::{has_standard, standard_name, traits_of};
use super::parameters::{self, Parameter};
use super::{Importer, enums, format, shipped};
use crate::rust::{self, Path, Section, Todo, docs, names};
use crate::tablegen::Record;

/// What a definition says besides its name and its traits.
struct Body {
    todos: String,
    options: Vec<String>,
    item: String,
}

impl<'a> Importer<'a> {
    pub(super) fn define_data(&mut self, entry: &Entry<'a>) {
        let record = entry.record;
        let name = &entry.path.name;
        let mnemonic = record.text("mnemonic");
        let is_type = record.is("TypeDef");
        let def = self.catalog.defs[&qualify("", record.text("cppType"))].clone();
        let (declare, section, doc, body) = match record.record("enum").zip(def.cases.as_ref()) {
            Some((of, cases)) => {
                let (item, mut options) = cases.item(of, name, enums::is_quoted_in_wrapper(of));
                let elements = format::of_enum(record.text("assemblyFormat")).unwrap_or_default();
                options
                    .extend((elements != ["`<`", "$value", "`>`"]).then(|| rust::format_option(&elements)));
                (
                    "enum_def",
                    Section::Enums,
                    enums::doc(record, name),
                    Body { todos: String::new(), options, item },
                )
            }
            None => {
                let body = self.by_parameters(entry).unwrap_or_else(|why| as_text(entry, &why, def.is_fixed));
                let sigil = if is_type { '!' } else { '#' };
                let fallback = format!("`{sigil}{}.{mnemonic}`", self.current().name);
                let doc = docs::comment_or(record.text("summary"), record.raw_text("description"), &fallback);
                if is_type {
                    ("type_def", Section::Types, doc, body)
                } else {
                    ("attr_def", Section::Attributes, doc, body)
                }
            }
        };

        let mut todos = body.todos;
        if record.flag("genVerifyDecl") {
            todos += &Todo::Verifier.comment("C++ checks its parameters; add `verify`.");
        }
        let traits = self.data_traits(record, &mut todos);
        let mut options =
            vec![format!("dialect = {}", self.current().path), format!("name = {}", rust::string(mnemonic))];
        options.extend(rust::list_option("traits", &traits));
        options.extend(body.options);
        if record.flag("genMnemonicAlias") && !mnemonic.contains('.') {
            options.push(format!("alias = {}", rust::string(mnemonic)));
        }
        let text = todos + &doc + &rust::attribute(declare, &options) + &body.item;
        self.source.define(self.current().module, section, text);
    }

    /// The definition by its parameters, or why there can be none.
    fn by_parameters(&mut self, entry: &Entry<'a>) -> Result<Body, String> {
        let record = entry.record;
        if has_cpp_syntax(record) {
            return Err("its syntax is in C++".into());
        }
        let mut all: Vec<Parameter> = Vec::new();
        for (value, name) in record.dag("parameters") {
            let rust_name =
                names::numbered(&names::snake(name), |name| all.iter().all(|it| it.rust_name != name));
            let parameter = self.parameter(value, name, rust_name);
            all.push(parameter.ok_or_else(|| format!("only C++ can read its parameter `{name}`"))?);
        }
        let elements = format::of_data(record.text("assemblyFormat"), &mut all)?;
        if has_own_type(record) && !all.iter().any(|parameter| parameter.is_self_type) {
            all.push(Parameter::self_type(names::numbered("own_type", |name| {
                all.iter().all(|it| it.rust_name != name && it.name != name)
            })));
        }
        let accessors = all.iter().map(Parameter::accessor).collect();
        self.catalog.accessors.insert(entry.path.clone(), accessors);
        let fields: String = all.iter().map(Parameter::field).collect();
        let options = Vec::from_iter((!elements.is_empty()).then(|| rust::format_option(&elements)));
        Ok(Body { todos: String::new(), options, item: rust::structure(&entry.path.name, &fields) })
    }

    fn data_traits(&mut self, record: Record<'a>, todos: &mut String) -> Vec<String> {
        let is_type = record.is("TypeDef");
        // MLIR takes any attribute of a dialect for a memory space.
        let mut paths = Vec::from_iter((!is_type).then(|| Path::odessa("MemorySpace")));
        for listed in traits_of(record) {
            let path = match (is_type, standard_name(listed).as_str()) {
                _ if listed.is("PredTrait") => {
                    *todos +=
                        &Todo::Verifier.comment(&format!("C++ checks this: {}.", listed.text("summary")));
                    continue;
                }
                (false, "TypedAttr") => continue,
                (true, "MemRefElementTypeInterface") => Path::odessa("MemRefElement"),
                (true, "VectorElementTypeInterface" | "FloatType") => Path::odessa("VectorElement"),
                (true, "ShapedType") => {
                    *todos += &Todo::Trait
                        .comment("its shape is in C++; implement `Shaped` in place of `HiddenShape`.");
                    Path::odessa("shapes::HiddenShape")
                }
                (false, "DeviceMappingAttrInterface" | "DeviceMaskingAttrInterface") => {
                    shipped::item("scf", "LoopMapping")
                }
                _ => self.marker(listed, if is_type { "type_trait" } else { "attr_trait" }),
            };
            if !paths.contains(&path) {
                paths.push(path);
            }
        }
        paths.iter().map(Path::to_string).collect()
    }
}

/// Whether it is an attribute that is written with a `: type` after it.
fn has_own_type(record: Record<'_>) -> bool {
    let mut parameters = record.dag("parameters").into_iter().filter_map(|(value, _)| value.record());
    record.is("AttrDef")
        && (parameters.any(|it| it.is("AttributeSelfTypeParameter"))
            || has_standard(&traits_of(record), "TypedAttr"))
}

/// The definition that keeps its text. A type that `is_fixed` has none.
fn as_text(entry: &Entry<'_>, why: &str, is_fixed: bool) -> Body {
    let name = &entry.path.name;
    if is_fixed {
        let todos = Todo::Syntax.comment(&format!("{why}."));
        return Body { todos, options: Vec::new(), item: rust::structure(name, "") };
    }
    let parameters = entry.record.dag("parameters");
    let listed: Vec<_> =
        parameters.iter().map(|&(value, name)| format!("`{} {name}`", parameters::cpp_type(value))).collect();
    let holds = if listed.is_empty() { String::new() } else { format!(" It holds {}.", listed.join(", ")) };
    let mut fields = format!("/// What follows its name.\npub text: {},\n", Path::odessa("text::Verbatim"));
    if has_own_type(entry.record) {
        fields += &Parameter::self_type("own_type".into()).field();
    }
    Body {
        todos: Todo::Syntax.comment(&format!("{why}, so its text is kept as it stands.{holds}")),
        options: vec![rust::format_option(&["``".into(), "$text".into()])],
        item: rust::structure(name, &fields),
    }
}
