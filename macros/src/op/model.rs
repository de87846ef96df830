//! An op's declaration, read from its attribute and its struct.

use proc_macro2::{Ident, TokenStream};
use quote::ToTokens;
use syn::{Attribute, Expr, LitStr, Path, Type};

use crate::editor;
use crate::errors::{Errors, with_article};
use crate::field::{Arity, Role, Shape, classify};
use crate::format::Source;
use crate::item::Struct;
use crate::options::{Count, Flag, Given, OptionValue, Options, Reader, options};
use crate::syntax::{is_doc, peel, plain_name};

options! {
    struct OpOptions {
        dialect: Path,
        name: LitStr,
        traits: Vec<Path>,
        format: LitStr,
        parse: Path,
        print: Path,
        verify: Path,
        verify_regions: Path,
        verify_uses: Path,
        infer: Path,
        compatible: Path,
        fold: Path,
        fold_in_place: Path,
        names: Path,
        default_dialect: Path,
        same_size_operands: Flag,
        same_size_results: Flag,
        operand_segments: Flag,
        result_segments: Flag,
    }
}

options! {
    /// Those of `#[field(..)]`. An effect may name the resource that it is on.
    struct FieldOptions {
        name: LitStr,
        default: Expr,
        read_default: Expr,
        same_type: Ident,
        same_shape: Ident,
        same_element_type: Ident,
        same_rank: Ident,
        same_element_count: Ident,
        computed: Relation,
        segments: LitStr,
        blocks: Count,
        graph: Flag,
        hint: LitStr,
        reads: Option<Expr>,
        writes: Option<Expr>,
        allocates: Option<Expr>,
        frees: Option<Expr>,
        handle: Ident,
    }
}

/// An op.
pub struct Op {
    pub item: Struct,
    pub rt: TokenStream,
    pub dialect: Option<Path>,
    pub name: Option<LitStr>,
    pub traits: Vec<Path>,
    pub format: Option<Source>,
    pub hooks: Hooks,
    pub default_dialect: Option<Path>,
    pub same_size_operands: Option<Ident>,
    pub same_size_results: Option<Ident>,
    pub operand_segments: bool,
    pub result_segments: bool,
    pub fields: Vec<Field>,
    /// The names of the fields whose types made no sense. Mentioning one is no further mistake.
    pub broken_fields: Vec<String>,
}

/// The functions that an op names.
pub struct Hooks {
    pub parse: Option<Path>,
    pub print: Option<Path>,
    pub verify: Option<Path>,
    pub verify_regions: Option<Path>,
    pub verify_uses: Option<Path>,
    pub infer: Option<Path>,
    pub compatible: Option<Path>,
    pub fold: Option<Path>,
    pub fold_in_place: Option<Path>,
    pub names: Option<Path>,
}

/// A field of an op.
pub struct Field {
    pub ident: Ident,
    pub docs: Vec<Attribute>,
    pub ty: Type,
    pub shape: Shape,
    pub constraint: Option<Type>,
    /// The `name` option.
    pub rename: Option<LitStr>,
    pub default: Option<DefaultValue>,
    pub relations: Vec<Relation>,
    pub segments: Option<LitStr>,
    pub blocks: Option<Count>,
    pub is_graph: bool,
    pub hint: Option<LitStr>,
    /// Each effect's key, and the resource that it is on.
    pub effects: Vec<(Ident, Option<Expr>)>,
    pub handle: Option<HandleRole>,
}

/// The value of an attribute that is not given.
pub struct DefaultValue {
    pub value: Expr,
    /// Whether it is stored at creation, rather than supplied on reading.
    pub is_stored: bool,
}

/// How a field's type depends on the field `source`.
pub struct Relation {
    pub kind: RelationKind,
    pub source: Ident,
}

pub enum RelationKind {
    SameType,
    SameShape,
    SameElementType,
    SameRank,
    SameElementCount,
    Computed(Path),
}

/// What an op does to a linear handle.
#[derive(Clone, Copy, PartialEq)]
pub enum HandleRole {
    Allocates,
    Defines,
    Consumes,
}

impl Op {
    pub fn parse(arguments: TokenStream, item: TokenStream, errors: &mut Errors) -> Option<Self> {
        let mut item = Struct::parse("op", item, errors)?;
        item.reject_generics("op", errors);
        let fields = std::mem::take(&mut item.fields);

        let mut reader = Reader::new("op", arguments, errors);
        reader.require("dialect", "MyDialect");
        reader.require("name", "\"my_op\"");
        let rt = reader.runtime();
        let options: OpOptions = reader.finish();
        check_syntax_options(&options.format, &options.parse, &options.print, errors);
        if let (Some(key), None) = (&options.compatible.key, &options.infer.key) {
            errors
                .at(key, "`compatible` compares inferred types with written ones; add `infer`, or remove it");
        }
        for (stored, same_size) in [
            (&options.operand_segments.key, &options.same_size_operands.key),
            (&options.result_segments.key, &options.same_size_results.key),
        ] {
            if let (Some(stored), Some(same_size)) = (stored, same_size) {
                errors.at(
                    stored,
                    format!("`{stored}` stores the sizes that `{same_size}` leaves out; keep one"),
                );
            }
        }
        let mut op = Self {
            item,
            dialect: options.dialect.value.or_else(|| editor::missing_dialect(&rt)),
            rt,
            name: options.name.value,
            traits: options.traits.value.unwrap_or_default(),
            format: options.format.value.map(Source::new),
            hooks: Hooks {
                parse: options.parse.value,
                print: options.print.value,
                verify: options.verify.value,
                verify_regions: options.verify_regions.value,
                verify_uses: options.verify_uses.value,
                infer: options.infer.value,
                compatible: options.compatible.value,
                fold: options.fold.value,
                fold_in_place: options.fold_in_place.value,
                names: options.names.value,
            },
            default_dialect: options.default_dialect.value,
            same_size_operands: options.same_size_operands.key,
            same_size_results: options.same_size_results.key,
            operand_segments: options.operand_segments.is_set(),
            result_segments: options.result_segments.is_set(),
            fields: Vec::new(),
            broken_fields: Vec::new(),
        };
        for (ident, field) in fields {
            match Field::parse(ident.clone(), field, errors) {
                Some(field) => op.fields.push(field),
                None => op.broken_fields.push(plain_name(&ident)),
            }
        }
        Some(op)
    }

    /// The fields of one role, with their places among all fields.
    pub fn fields_of(&self, role: Role) -> impl Iterator<Item = (usize, &Field)> {
        self.fields.iter().enumerate().filter(move |(_, field)| field.shape.role == role)
    }

    /// The place of the field that is called `name`, in Rust or else in the IR.
    pub fn find(&self, name: &str) -> Option<usize> {
        let in_rust = self.fields.iter().position(|field| field.name() == name);
        in_rust.or_else(|| self.fields.iter().position(|field| field.ir_name() == name))
    }
}

/// A definition has either a format, or both `parse` and `print`, or no syntax of its own.
pub fn check_syntax_options(
    format: &Given<LitStr>,
    parse: &Given<Path>,
    print: &Given<Path>,
    errors: &mut Errors,
) {
    let (key, message) = match (&format.key, &parse.key, &print.key) {
        (Some(_), Some(key), _) | (Some(_), _, Some(key)) => (
            key,
            "there is both a `format` and a hand-written syntax; keep one, or use `custom<..>` in the format",
        ),
        (None, Some(key), None) => (key, "`parse` needs `print` beside it; add `print = Self::print`"),
        (None, None, Some(key)) => (key, "`print` needs `parse` beside it; add `parse = Self::parse`"),
        _ => return,
    };
    errors.at(key, message);
}

impl Field {
    /// Reads a field of an op.
    fn parse(ident: Ident, field: syn::Field, errors: &mut Errors) -> Option<Self> {
        Self::parse_with(ident, field, errors, reject_misplaced_options)
    }

    /// Reads a field of an interface, whose only option is `name`.
    pub fn parse_bare(ident: Ident, field: syn::Field, errors: &mut Errors) -> Option<Self> {
        Self::parse_with(ident, field, errors, |_, reader| reader.exclude(&FieldOptions::KEYS[1..]))
    }

    fn parse_with(
        ident: Ident,
        mut field: syn::Field,
        errors: &mut Errors,
        restrict_options: fn(Shape, &mut Reader),
    ) -> Option<Self> {
        editor::hint_type(&field.ty);
        let (shape, constraint) = errors.keep(classify(&field.ty))?;
        let mut reader = Reader::of_helper("field", &mut field.attrs, errors);
        restrict_options(shape, &mut reader);
        let options: FieldOptions = reader.finish();
        let (docs, others): (_, Vec<_>) = field.attrs.into_iter().partition(is_doc);
        reject_attributes(&others, errors);

        let stored = options.default.value.map(|value| DefaultValue { value, is_stored: true });
        let supplied = options.read_default.value.map(|value| DefaultValue { value, is_stored: false });
        let related = |kind, source: Given<Ident>| Some(Relation { kind, source: source.value? });
        let relations = [
            related(RelationKind::SameType, options.same_type),
            related(RelationKind::SameShape, options.same_shape),
            related(RelationKind::SameElementType, options.same_element_type),
            related(RelationKind::SameRank, options.same_rank),
            related(RelationKind::SameElementCount, options.same_element_count),
            options.computed.value,
        ];
        let effects = [options.reads, options.writes, options.allocates, options.frees];
        let handle_roles = [
            ("allocates", HandleRole::Allocates),
            ("defines", HandleRole::Defines),
            ("consumes", HandleRole::Consumes),
        ];
        Some(Self {
            ident,
            docs,
            ty: field.ty,
            shape,
            constraint,
            rename: options.name.value,
            default: stored.or(supplied),
            relations: relations.into_iter().flatten().collect(),
            segments: options.segments.value,
            blocks: options.blocks.value,
            is_graph: options.graph.is_set(),
            hint: options.hint.value,
            effects: effects.into_iter().filter_map(|effect| effect.key.zip(effect.value)).collect(),
            handle: options.handle.choose(&handle_roles, errors),
        })
    }

    /// The name in Rust, without any `r#`.
    pub fn name(&self) -> String {
        plain_name(&self.ident)
    }

    pub fn ir_name(&self) -> String {
        self.rename.as_ref().map_or_else(|| self.name(), LitStr::value)
    }

    /// The attribute that holds the lengths of a list of operand lists.
    pub fn segments_name(&self) -> Option<String> {
        let given = self.segments.as_ref().map(LitStr::value);
        (self.shape.arity == Arity::Lists)
            .then(|| given.unwrap_or_else(|| format!("{}_segments", self.ir_name())))
    }

    /// Whether an op always has something to print for this field.
    pub fn is_required(&self) -> bool {
        self.shape.arity == Arity::One && self.default.is_none()
    }
}

/// Each option of a field suits the kind of that field.
fn reject_misplaced_options(shape: Shape, reader: &mut Reader) {
    let is_value = shape.role.is_value();
    let value = "an operand or a result";
    let is_plain_attribute = shape == Shape { role: Role::Attribute, arity: Arity::One };
    let rules: [(&[&str], bool, &str); 7] = [
        (&["default", "read_default"], is_plain_attribute, "a plain `Attr<..>`"),
        (&["same_type", "same_shape", "same_element_type", "computed", "handle"], is_value, value),
        (&["same_rank", "same_element_count"], is_value, value),
        (&["reads", "writes", "allocates", "frees"], is_value, value),
        (&["segments"], shape.arity == Arity::Lists, "a `Vec<Vec<Operand>>`"),
        (&["blocks", "graph"], shape.role == Role::Region, "a region"),
        (&["hint"], shape.role == Role::Result, "a result"),
    ];
    for (keys, _, place) in rules.into_iter().filter(|(_, fits, _)| !fits) {
        for key in keys {
            if let Some(key) = reader.discard(key) {
                let found = with_article(&shape.describe());
                reader
                    .errors
                    .at(&key, format!("`{key}` goes on {place}, and this field is {found}; remove it"));
            }
        }
    }
    if reader.has("default")
        && let Some(key) = reader.discard("read_default")
    {
        let message =
            "a default is either stored (`default`) or supplied on reading (`read_default`); keep one";
        reader.errors.at(key, message);
    }
}

/// A field is gone after expansion, so any other attribute on it would be dropped without a word.
fn reject_attributes(attrs: &[Attribute], errors: &mut Errors) {
    for attr in attrs {
        errors.at(attr, "a field takes only doc comments and `#[field(..)]`; remove this attribute");
    }
}

impl OptionValue for Relation {
    const EXPECTED: &'static str = "a function applied to one field, such as `Self::mask_type(lhs)`";

    fn from_tokens(tokens: TokenStream) -> Option<Self> {
        let expr = Expr::from_tokens(tokens)?;
        let Expr::Call(call) = peel(&expr) else { return None };
        let function = Path::from_tokens(call.func.to_token_stream())?;
        let source =
            Ident::from_tokens(call.args.first().filter(|_| call.args.len() == 1)?.to_token_stream())?;
        Some(Self { kind: RelationKind::Computed(function), source })
    }
}
