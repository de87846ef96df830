//! The struct of a dialect. It is defined last, when it is known what the dialect's definitions use.

use super::catalog::qualify;
use super::{Importer, shipped};
use crate::rust::{self, Path, Section, Todo, docs};

/// The hooks that a dialect declares for C++ to define.
const HOOKS: [(&str, Todo, &str); 5] = [
    (
        "hasOperationAttrVerify",
        Todo::Verifier,
        "C++ checks its attributes on other ops; implement `VerifyAttribute`.",
    ),
    (
        "hasRegionArgAttrVerify",
        Todo::Verifier,
        "C++ checks its attributes on arguments; implement `VerifyAttribute`.",
    ),
    (
        "hasRegionResultAttrVerify",
        Todo::Verifier,
        "C++ checks its attributes on results; implement `VerifyAttribute`.",
    ),
    (
        "hasConstantMaterializer",
        Todo::Folder,
        "C++ makes ops of its constants; implement `MaterializeConstant`.",
    ),
    (
        "hasCanonicalizer",
        Todo::Folder,
        "it has canonicalisation patterns in C++; write each as a `#[pattern]`.",
    ),
];

impl Importer<'_> {
    pub(super) fn define_dialect(&mut self) {
        let dialect = self.current();
        let record = dialect.record;
        let mut text: String = HOOKS
            .iter()
            .filter(|hook| record.flag(hook.0))
            .map(|(_, todo, what)| todo.comment(what))
            .collect();
        let mut options = vec![format!("name = {}", rust::string(dialect.name))];
        options.extend(rust::list_option("depends", &self.dependencies()));
        if dialect.has_unknown_ops {
            text += &Todo::Verifier
                .comment("it has ops that these files don't define, so an unknown one is kept unchecked.");
            options.push("allow_unknown_ops".into());
        }
        if dialect.has_unknown_data || self.parses_data_in_cpp() {
            text += &Todo::Syntax.comment("it has types or attributes that these files don't define, so an unknown one is kept as text.");
            options.push("allow_unknown_data".into());
        }
        let fallback = format!("The `{}` dialect", dialect.name);
        text += &docs::comment_or(record.text("summary"), record.raw_text("description"), &fallback);
        text += &rust::attribute("dialect", &options);
        text += &rust::structure(&dialect.path.name, "");
        self.source.define(dialect.module, Section::Dialect, text);
    }

    /// Whether it has a parser of its own for types or attributes, or declares one though it defines none here.
    fn parses_data_in_cpp(&self) -> bool {
        let record = self.current().record;
        let kinds = [
            ("TypeDef", "parseType", "useDefaultTypePrinterParser"),
            ("AttrDef", "parseAttribute", "useDefaultAttributePrinterParser"),
        ];
        kinds.into_iter().any(|(class, method, is_declared)| {
            let has_some =
                self.catalog.data.iter().any(|it| it.dialect == self.dialect && it.record.is(class));
            record.text("extraClassDeclaration").contains(method) || (record.flag(is_declared) && !has_some)
        })
    }

    /// The other dialects that it names, in `dependentDialects` or in its definitions, as far as we have them.
    fn dependencies(&self) -> Vec<String> {
        let own = self.current();
        let named = self.source.modules_named_in(own.module);
        let listed: Vec<String> =
            own.record.texts("dependentDialects").iter().map(|it| qualify("", it)).collect();
        let is_listed = |namespace: &str| {
            let mut scopes = listed.iter().filter_map(|class| Some(class.rsplit_once("::")?.0));
            namespace != "mlir"
                && scopes.any(|scope| format!("::{namespace}").ends_with(&format!("::{scope}")))
        };
        let needed = self
            .all_dialects()
            .filter(|(_, namespace, path)| named.contains(&path.module) || is_listed(namespace));
        needed
            .filter(|(name, ..)| ![own.name, "builtin"].contains(name))
            .map(|(.., path)| path.to_string())
            .collect()
    }

    /// The name, the namespace and the struct of each dialect that is imported, or shipped and not replaced.
    pub(super) fn all_dialects(&self) -> impl Iterator<Item = (&str, &str, Path)> {
        let imported = &self.catalog.dialects;
        let shipped = shipped::dialects().filter(|(name, ..)| imported.iter().all(|it| it.name != *name));
        let shipped: Vec<(&str, &str, Path)> = shipped.collect();
        imported.iter().map(|it| (it.name, it.namespace, it.path.clone())).chain(shipped)
    }
}
