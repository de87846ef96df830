//! An op's traits and interfaces, but for those on effects and on the types of fields.
//!
//! A standard trait is listed only if the op has the fields that it needs, and after the traits that it requires.

use super::relations::Tie;
use super::{Arity, Draft, Role, effects};
use crate::cpp::{self, Kind};
use crate::rust::{Path, Todo};
use crate::tablegen::Record;
use crate::translate::Importer;
use crate::translate::catalog::look_up;
use crate::translate::markers::{class_of, standard_name};

/// The most ops that `HasParent` takes.
const MAX_PARENTS: usize = 12;

/// The traits that options and fields stand for, or that only concern MLIR's builders.
const SAID_OTHERWISE: [&str; 10] = [
    "AttrSizedOperandSegments",
    "AttrSizedResultSegments",
    "SameVariadicOperandSize",
    "SameVariadicResultSize",
    "HasOnlyGraphRegion",
    "RegionKindInterface",
    "FirstAttrDerivedResultType",
    "InferTypeOpAdaptor",
    "InferShapedTypeOpAdaptor",
    "InferTensorType",
];

fn ours(name: &str) -> String {
    Path::odessa(&format!("traits::{name}")).to_string()
}

impl Draft<'_> {
    /// How many parts of `role` it has, if that is fixed.
    fn count(&self, role: Role) -> Option<usize> {
        self.of_role(role).map(|field| (field.arity == Arity::One).then_some(1)).sum()
    }

    /// Whether passes may take its one attribute for its value, as they do while it has no folder.
    fn is_its_attribute(&self) -> bool {
        let is_tied = self
            .fields
            .iter()
            .flat_map(|field| &field.relations)
            .any(|relation| relation.tie == Tie::SameType);
        let has_one_attribute =
            self.count(Role::Attribute) == Some(1) && self.count(Role::Operand) == Some(0);
        has_one_attribute
            && self.count(Role::Result) == Some(1)
            && (is_tied || self.lists("FirstAttrDerivedResultType"))
    }

    /// Our traits for MLIR's trait `name`, if we have any that fit this op.
    fn standard(&self, name: &str) -> Option<Vec<&'static str>> {
        let has_regions = self.count(Role::Region) != Some(0);
        let is_function = self.count(Role::Result) == Some(1);
        let of_regions = |name| Some(Vec::from_iter(has_regions.then_some(name)));
        let same = [
            "SameTypeOperands",
            "SameOperandsShape",
            "SameOperandsElementType",
            "SameOperandsAndResultShape",
            "SameOperandsAndResultElementType",
            "SameOperandsAndResultRank",
            "SameOperandsAndResultType",
            "Elementwise",
        ];
        match name {
            // Ours infers each result to have exactly the type of the first operand.
            "SameOperandsAndResultType"
                if self.overrides("isCompatibleReturnTypes") || self.lists("InferTensorType") =>
            {
                Some(vec!["SameOperandsAndResultShape", "SameOperandsAndResultElementType"])
            }
            "IsCommutative" => Some(vec!["Commutative"]),
            "IsTerminator" => Some(vec!["Terminator"]),
            "IsIsolatedFromAbove" => Some(vec!["IsolatedFromAbove"]),
            "IsIdempotent" if is_function && matches!(self.count(Role::Operand), Some(1 | 2)) => {
                Some(vec!["Idempotent"])
            }
            "IsInvolution" if is_function && self.count(Role::Operand) == Some(1) => Some(vec!["Involution"]),
            "ConstantLike" if self.is_its_attribute() => Some(vec!["ConstantLike"]),
            "ReturnLike"
                if self.lists("IsTerminator")
                    && self.count(Role::Result) == Some(0)
                    && self.count(Role::Successor) == Some(0) =>
            {
                Some(vec!["Terminator", "ReturnLike"])
            }
            "Scalarizable" => Some(vec!["Elementwise", "Scalarizable"]),
            "Vectorizable" => Some(vec!["Elementwise", "Vectorizable"]),
            "Tensorizable" => Some(vec!["Elementwise", "Tensorizable"]),
            "SymbolTable" if self.count(Role::Region) == Some(1) => Some(vec!["SymbolTable"]),
            "SingleBlock" => of_regions("SingleBlock"),
            "NoTerminator" => of_regions("NoTerminator"),
            "NoRegionArguments" => of_regions("NoRegionArguments"),
            "AutomaticAllocationScope" => of_regions("AutomaticAllocationScope"),
            _ => same.into_iter().find(|own| *own == name).map(|own| vec![own]),
        }
    }

    /// Whether our trait of that name is listed.
    pub(super) fn has(&self, name: &str) -> bool {
        self.traits.iter().any(|listed| listed.starts_with(&ours(name)))
    }

    fn add_symbol(&mut self) {
        let symbol = Path::odessa("interfaces::Symbol");
        if self.traits.contains(&symbol.to_string()) {
            return;
        }
        if self.overrides("isOptionalSymbol")
            && self.fields.iter().all(|it| it.name != "sym_name" || it.arity == Arity::One)
        {
            return self.todo(Todo::Trait, "C++ tells whether it is a symbol; implement `Symbol`.");
        }
        let mut body = String::new();
        if self.overrides("canDiscardOnUseEmpty") || self.overrides("getVisibility") {
            let todo = Todo::Trait.comment("C++ tells when it may be erased, so it never is.");
            body = format!(
                "\n{}",
                crate::rust::indent(&format!(
                    "{todo}fn is_discardable(&self, _: &Ir) -> bool {{\n    false\n}}"
                ))
            );
        }
        self.impls += &format!("\nimpl {symbol} for {} {{{body}}}\n", self.name);
        self.add_trait(symbol.to_string());
    }

    /// Whether values in its regions may be used before they are defined.
    fn add_region_kinds(&mut self) {
        let kind = cpp::returned_by(&self.extra_code(), "getRegionKind");
        let kind = kind.as_ref().and_then(|kind| kind.name()).map(cpp::last_segment);
        let is_graph = self.lists("HasOnlyGraphRegion") || kind == Some("Graph");
        if !self.lists("RegionKindInterface") || (!is_graph && kind == Some("SSACFG")) {
            return;
        }
        let is_single_block = self.lists("SingleBlock");
        for field in self.fields.iter_mut().filter(|field| field.role == Role::Region) {
            // A graph takes more than a region in order does, but for several blocks.
            let has_one_block = is_single_block
                || field.options.iter().any(|it| it == "blocks = 1" || it == "blocks = 0..=1");
            field.options.extend((is_graph || has_one_block).then(|| "graph".into()));
            if !is_graph {
                field.todos += &Todo::Trait.comment("C++ tells whether this is a `graph`.");
            }
        }
    }
}

impl<'a> Importer<'a> {
    pub(super) fn add_traits(&mut self, draft: &mut Draft<'a>) {
        for listed in draft.listed.clone() {
            let name = standard_name(listed);
            match name.as_str() {
                _ if listed.is("PredTrait") => {}
                name if SAID_OTHERWISE.contains(&name) || effects::TRAITS.contains(&name) => {}
                "HasParent" => self.add_parent(draft, listed),
                "SingleBlockImplicitTerminator" => self.add_terminator(draft, listed),
                "SymbolOpInterface" => draft.add_symbol(),
                "SymbolUserOpInterface" => {
                    draft.todo(Todo::Verifier, "C++ checks the symbols that it names; add `verify_uses`.")
                }
                "InferTypeOpInterface" => {}
                name if let Some(names) = draft.standard(name) => {
                    names.into_iter().for_each(|it| draft.add_trait(ours(it)))
                }
                "ConstantLike" => draft.todo(
                    Todo::Folder,
                    "only C++ knows which constant it is; list `ConstantLike` once it has `fold`.",
                ),
                _ => draft.add_trait(self.marker(listed, "op_trait").to_string()),
            }
        }
        if draft.lists("InferTypeOpInterface") && !draft.infers {
            draft.todo(Todo::Inference, "C++ infers its result types; add `infer`.");
        }
        if draft.count(Role::Successor) != Some(0) {
            draft.add_trait(ours("Terminator"));
        }
        draft.add_region_kinds();
        self.add_default_dialect(draft);
    }

    /// The ops that a trait takes as template arguments, if we have them all.
    fn ops_in(&self, listed: Record<'_>, op: Record<'_>) -> Option<Vec<String>> {
        let namespace = Some(op.text("cppNamespace").trim_start_matches("::")).filter(|it| !it.is_empty());
        let find =
            |class| look_up(&self.catalog.op_paths, class, namespace.unwrap_or(self.current().namespace));
        class_of(listed).1.split(',').map(|class| find(class).map(Path::to_string)).collect()
    }

    fn add_parent(&mut self, draft: &mut Draft<'a>, listed: Record<'a>) {
        match self.ops_in(listed, draft.record).filter(|ops| ops.len() <= MAX_PARENTS).as_deref() {
            // A trait is listed once, whatever its arguments.
            Some([only]) if !draft.has("HasParent") => {
                draft.add_trait(format!("{}<{only}>", ours("HasParent")))
            }
            Some(ops) if !draft.has("HasParent") => {
                draft.add_trait(format!("{}<({})>", ours("HasParent"), ops.join(", ")))
            }
            known => {
                let parents = class_of(listed).1;
                if known.is_none() {
                    let op = draft.record.name;
                    self.notes.push(format!(
                        "the parent of {op} is not checked, since not all of `{parents}` is imported"
                    ));
                }
                draft.todo(Todo::Verifier, &format!("its parent must be one of `{parents}`."));
            }
        }
    }

    fn add_terminator(&mut self, draft: &mut Draft<'a>, listed: Record<'a>) {
        const NAME: &str = "SingleBlockImplicitTerminator";
        if draft.count(Role::Region) == Some(0) || draft.has(NAME) {
            return;
        }
        match self.ops_in(listed, draft.record).as_deref() {
            Some([terminator]) if !draft.lists("NoTerminator") => {
                draft.traits.retain(|it| *it != ours("SingleBlock"));
                draft.add_trait(format!("{}<{terminator}>", ours(NAME)));
            }
            _ => draft.todo(Todo::Verifier, &format!("its regions must end in `{}`.", class_of(listed).1)),
        }
    }

    fn add_default_dialect(&self, draft: &mut Draft<'a>) {
        let returned = cpp::returned_by(&draft.extra_code(), "getDefaultDialect").map(|expr| expr.kind);
        let Some(Kind::Text(name)) = returned.filter(|_| draft.count(Role::Region) != Some(0)) else {
            return;
        };
        if let Some((.., path)) = self.all_dialects().find(|(own, ..)| *own == name) {
            draft.options.push(format!("default_dialect = {path}"));
        }
    }
}
