//! An op's operands, attributes, results, regions and successors.

use anyhow::Result;

use super::Draft;
use super::relations::Relation;
use crate::cpp::{self, Expr};
use crate::rust::{self, Path, Todo, docs, names};
use crate::tablegen::Record;
use crate::translate::catalog::look_up;
use crate::translate::constraints::{Constraint, Spelled, Syntax};
use crate::translate::{Importer, Sort};

/// The attributes in which MLIR keeps sizes, and which Odessa keeps itself.
const SIZES: [&str; 4] =
    ["operandSegmentSizes", "resultSegmentSizes", "operand_segment_sizes", "result_segment_sizes"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Operand,
    Attribute,
    Result,
    Region,
    Successor,
}

impl Role {
    pub fn is_value(self) -> bool {
        matches!(self, Role::Operand | Role::Result)
    }

    fn noun(self) -> &'static str {
        match self {
            Role::Operand => "operand",
            Role::Attribute => "attribute",
            Role::Result => "result",
            Role::Region => "region",
            Role::Successor => "successor",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Arity {
    One,
    Optional,
    Variadic,
    Lists,
    /// An `Attr<UnitAttr>`.
    Flag,
}

/// How a format gets MLIR's text for an attribute, or for the type of a value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Spelling {
    Plain,
    /// With `qualified`, since MLIR doesn't know of the one kind that its constraint passes.
    Qualified,
    /// Only as the anchor of a group: MLIR has a word of its own for its absence.
    AsAnchor,
    InCpp,
}

#[derive(Debug)]
pub struct Field<'a> {
    /// Its name in ODS and in the IR.
    pub name: String,
    /// Not yet raw.
    pub rust_name: String,
    pub role: Role,
    pub arity: Arity,
    /// Its constraint in ODS, without any `Arg` or `Res` around it.
    pub(super) record: Record<'a>,
    pub(super) decorators: Vec<Record<'a>>,
    pub(super) constraint: Constraint,
    /// For a value, this is set once all that narrows its constraint is known.
    pub spelled: Spelled,
    pub spelling: Spelling,
    pub(super) is_property: bool,
    pub(super) has_default: bool,
    pub(super) relations: Vec<Relation>,
    /// Those of `#[field]`, but for `name`.
    pub(super) options: Vec<String>,
    pub(super) todos: String,
    doc: String,
}

impl Field<'_> {
    /// Whether an op always has something to print for it.
    pub fn is_required(&self) -> bool {
        self.arity == Arity::One && !self.has_default
    }

    /// Whether its accessor gives a `Vec<i64>` of a dense array.
    pub fn is_i64_array(&self) -> bool {
        self.arity == Arity::One
            && !self.is_property
            && self.constraint == Constraint::Standard("DenseI64Array")
    }

    /// The methods that the macros generate for it, or may.
    fn methods(name: &str) -> [String; 5] {
        [
            name.to_owned(),
            format!("set_{name}"),
            format!("remove_{name}"),
            format!("{name}_attr"),
            format!("{name}_with"),
        ]
    }

    pub(super) fn declaration(&self) -> String {
        let kind = match self.role {
            Role::Operand => "Operand",
            Role::Attribute => "Attr",
            Role::Result => "OpResult",
            Role::Region => "Region",
            Role::Successor => "Successor",
        };
        let one = match &self.spelled.code {
            code if self.is_property => format!("{}<{code}>", Path::odessa("props::Prop")),
            code if code.is_empty() || ["AnyType", "AnyAttr"].contains(&rust::shortened(code).as_str()) => {
                kind.to_owned()
            }
            code => format!("{kind}<{code}>"),
        };
        let ty = match self.arity {
            Arity::One | Arity::Flag => one,
            Arity::Optional => format!("Option<{one}>"),
            Arity::Variadic => format!("Vec<{one}>"),
            Arity::Lists => format!("Vec<Vec<{one}>>"),
        };
        let renamed = (self.name != self.rust_name).then(|| format!("name = {}", rust::string(&self.name)));
        let options: Vec<String> = renamed.into_iter().chain(self.options.iter().cloned()).collect();
        let attribute = if options.is_empty() { String::new() } else { rust::attribute("field", &options) };
        format!("{}{}{attribute}{}: {ty},\n", self.todos, self.doc, names::identifier(&self.rust_name))
    }
}

impl<'a> Importer<'a> {
    pub(super) fn fields(&mut self, op: Record<'a>) -> Result<Vec<Field<'a>>> {
        let mut fields = Vec::new();
        let dags = [
            ("arguments", Role::Operand),
            ("results", Role::Result),
            ("regions", Role::Region),
            ("successors", Role::Successor),
        ];
        for (dag, role) in dags {
            for (value, name) in op.dag(dag) {
                let written =
                    value.record().ok_or_else(|| op.error(&format!("`{name}` has no constraint")))?;
                fields.push(field(written, name, role));
            }
        }
        // What C++ derives is not in the IR, and the lengths of lists are kept with the operands.
        let lengths: Vec<&str> = fields.iter().map(|field| field.record.text("segmentAttrName")).collect();
        let is_kept_elsewhere =
            |name: &str| SIZES.contains(&name) || (!name.is_empty() && lengths.contains(&name));
        fields.retain(|it| {
            !(it.role == Role::Attribute && (it.record.is("DerivedAttr") || is_kept_elsewhere(&it.name)))
        });
        check(&fields).map_err(|message| op.error(&message))?;
        name_fields(&mut fields);

        for field in &mut fields {
            match field.role {
                Role::Attribute if field.record.is("Property") => self.property(field),
                Role::Attribute => self.attribute(field),
                Role::Operand | Role::Result => {
                    field.constraint = self.constraint_of(field.record, Sort::Type)
                }
                Role::Region | Role::Successor => blocks(field),
            }
            if field.arity == Arity::Lists {
                field
                    .options
                    .push(format!("segments = {}", rust::string(field.record.text("segmentAttrName"))));
            }
        }
        Ok(fields)
    }

    fn attribute(&mut self, field: &mut Field<'a>) {
        let record = field.record;
        let base = record.innermost("baseAttr");
        let own = self.constraint_of(record, Sort::Attribute);
        // MLIR casts the attribute to its storage type, and prints it as that.
        let storage = record.text("storageType");
        let stored = self
            .class(storage)
            .filter(|(sort, it)| *sort == Sort::Attribute && !matches!(it, Constraint::Unknown(_)));
        field.constraint = match stored {
            _ if base.name == "SymbolNameAttr" => {
                Constraint::all(vec![Constraint::Standard("SymbolName"), own])
            }
            Some((_, stored)) if own.head().is_none() => Constraint::all(vec![stored, own]),
            _ => own,
        };
        field.spelled = self.spell(&field.constraint, Sort::Attribute);

        let value_type = record.record("valueType").filter(|ty| !ty.text("builderCall").is_empty());
        let is_typed = value_type.is_some_and(|ty| ty.name != "NoneType");
        let is_plain_storage = ["", "Attribute"].contains(&cpp::unqualified(storage));
        field.spelling = match field.spelled.syntax {
            Syntax::Keyword if base.is("EnumAttrInfo") => Spelling::Plain,
            _ if base.is("EnumAttrInfo") => Spelling::InCpp,
            Syntax::Full | Syntax::Stripped if is_typed => Spelling::InCpp,
            Syntax::Closed if is_typed && cpp::unqualified(storage) == "StringAttr" => Spelling::InCpp,
            Syntax::Number if !is_typed => Spelling::Qualified,
            Syntax::Stripped if is_plain_storage => Spelling::Qualified,
            Syntax::Keyword => Spelling::Qualified,
            _ => Spelling::Plain,
        };

        let is_optional = record.flag("isOptional");
        let default = record.text("defaultValue");
        field.arity = if is_optional { Arity::Optional } else { Arity::One };
        if field.constraint == Constraint::Standard("UnitAttr") {
            field.arity = Arity::Flag;
        } else if !default.is_empty() {
            let value = self.attribute_default(&field.constraint, &field.spelled, default);
            set_default(field, if is_optional { "read_default" } else { "default" }, value, default);
        }
    }

    /// Spells the constraint of an operand or a result.
    pub(super) fn spell_value(&mut self, field: &mut Field<'a>) {
        if !field.role.is_value() {
            return;
        }
        // MLIR leaves out the prefix of the class that it casts the type to.
        let class =
            look_up(&self.catalog.defs, field.record.text("cppType"), self.current().namespace).cloned();
        let is_choice = matches!(field.constraint.unnamed(), Constraint::OneOf(_));
        if let Some(def) = class
            .clone()
            .filter(|def| def.sort == Sort::Type && field.constraint.head().is_none() && !is_choice)
        {
            field.constraint = Constraint::all(vec![Constraint::Defined(def), field.constraint.clone()]);
        }
        field.spelled = self.spell(&field.constraint, Sort::Type);
        if field.arity == Arity::One && field.spelled.def.is_some() && field.spelled.def != class {
            field.spelling = Spelling::Qualified;
        }
    }
}

/// Gives `field` the default `value`. Without one it becomes optional, so that IR may still leave it out.
pub(super) fn set_default(field: &mut Field<'_>, key: &str, value: Option<String>, source: &str) {
    field.has_default = value.is_some();
    field.arity = if field.has_default { Arity::One } else { Arity::Optional };
    match value {
        Some(value) => field.options.push(format!("{key} = {value}")),
        None => field.todos += &Todo::Default.comment(&format!("where it is absent, it is `{source}`.")),
    }
}

fn field<'a>(written: Record<'a>, name: &str, role: Role) -> Field<'a> {
    let is_wrapped = written.is("OpVariable");
    let record = written.record("constraint").filter(|_| is_wrapped).unwrap_or(written);
    let is_attribute = role == Role::Operand && (record.is("Attr") || record.is("Property"));
    let arity = match () {
        _ if record.is("VariadicOfVariadic") && role == Role::Operand => Arity::Lists,
        _ if ["Variadic", "VariadicRegion", "VariadicSuccessor"].iter().any(|class| record.is(class)) => {
            Arity::Variadic
        }
        _ if record.is("Optional") && role.is_value() => Arity::Optional,
        _ => Arity::One,
    };
    Field {
        name: name.into(),
        rust_name: String::new(),
        role: if is_attribute { Role::Attribute } else { role },
        arity,
        record,
        decorators: written.records("decorators"),
        constraint: Constraint::Any,
        spelled: Spelled::default(),
        spelling: Spelling::Plain,
        is_property: false,
        has_default: false,
        relations: Vec::new(),
        options: Vec::new(),
        todos: String::new(),
        doc: if is_wrapped { docs::comment(written.text("summary"), "") } else { String::new() },
    }
}

/// The rules of ODS that `llvm-tblgen` doesn't know.
fn check(fields: &[Field<'_>]) -> Result<(), String> {
    for (index, field) in fields.iter().enumerate() {
        let later = &fields[index + 1..];
        let noun = field.role.noun();
        if field.name.is_empty() && field.role == Role::Attribute {
            return Err("an attribute has no name".into());
        }
        if !field.name.is_empty() && later.iter().any(|other| other.name == field.name) {
            return Err(format!("two of its parts are named `{}`", field.name));
        }
        if field.arity == Arity::Variadic
            && !field.role.is_value()
            && later.iter().any(|it| it.role == field.role)
        {
            return Err(format!("only its last {noun} can be variadic"));
        }
        let lengths = field.record.text("segmentAttrName");
        let is_shared = later.iter().any(|other| other.record.text("segmentAttrName") == lengths);
        if field.arity == Arity::Lists
            && (!names::is_keyword(lengths) || SIZES.contains(&lengths) || is_shared)
        {
            return Err(format!("`{}` needs an attribute of its own for its lengths", field.name));
        }
    }
    Ok(())
}

/// Names each field so that no two of the generated methods clash. One without a name is called after its role.
fn name_fields(fields: &mut [Field<'_>]) {
    let mut methods = vec!["build".to_owned(), "verify".to_owned()];
    let given: Vec<String> = fields.iter().map(|field| field.name.clone()).collect();
    for field in fields {
        let noun = field.role.noun();
        let plural = if field.arity == Arity::Variadic { "s" } else { "" };
        let is_unnamed = field.name.is_empty();
        let is_free = |name: &str| {
            let has_clash = Field::methods(name).iter().any(|method| methods.contains(method));
            let is_anothers = is_unnamed && given.iter().any(|it| it == name);
            !has_clash && !is_anothers
        };
        let wanted = if is_unnamed { format!("{noun}{plural}") } else { names::snake(&field.name) };
        let wanted = if is_free(&wanted) || is_unnamed {
            wanted
        } else {
            format!("{}_{noun}", wanted.trim_end_matches('_'))
        };
        field.rust_name = names::numbered(&wanted, is_free);
        methods.extend(Field::methods(&field.rust_name));
        if is_unnamed {
            field.name.clone_from(&field.rust_name);
        }
    }
}

/// The constraint of a region or a successor.
fn blocks(field: &mut Field<'_>) {
    let Some(predicate) = field.record.record("predicate") else { return };
    let expr = Expr::parse(predicate.text("predExpr"));
    let count =
        expr.call().and_then(|call| Some((call.name, u32::try_from(call.arguments.get(1)?.int()?).ok()?)));
    let blocks = match count.filter(|_| field.role == Role::Region) {
        _ if expr.name() == Some("true") => return,
        Some(("hasNItems", count)) => count.to_string(),
        Some(("hasNItemsOrMore", count)) => format!("{count}.."),
        Some(("hasNItemsOrLess", count)) => format!("0..={count}"),
        _ => {
            let summary = field.record.text("summary");
            return field.todos +=
                &Todo::Verifier.comment(&format!("C++ checks that it is this: {summary}."));
        }
    };
    field.options.push(format!("blocks = {blocks}"));
}

impl Draft<'_> {
    /// How the values are shared out among fields of variable length.
    pub(super) fn add_sizes(&mut self) {
        let kinds = [
            (
                Role::Operand,
                "AttrSizedOperandSegments",
                "operand_segments",
                "SameVariadicOperandSize",
                "same_size_operands",
            ),
            (
                Role::Result,
                "AttrSizedResultSegments",
                "result_segments",
                "SameVariadicResultSize",
                "same_size_results",
            ),
        ];
        for (role, stored, stored_option, same, same_option) in kinds {
            // From two such fields on, sizes are stored unless the op says otherwise.
            let has_several = self.of_role(role).filter(|field| field.arity != Arity::One).count() > 1;
            if self.lists(stored) && !has_several {
                self.options.push(stored_option.into());
            } else if self.lists(same) && !self.lists(stored) && has_several {
                self.options.push(same_option.into());
            }
        }
    }

    /// ODS names the results of an op that has several, unless C++ does.
    pub(super) fn add_result_names(&mut self) {
        let given = self.record.dag("results");
        if given.len() < 2 || self.lists("OpAsmOpInterface") {
            return;
        }
        let results = self.fields.iter_mut().filter(|field| field.role == Role::Result);
        for (field, (_, name)) in results.zip(given).filter(|(_, (_, name))| !name.is_empty()) {
            field.options.push(format!("hint = {}", rust::string(name)));
        }
    }
}
