//! An op's declaration, read from its attribute and its struct.

use proc_macro2::{Ident, TokenStream};
use quote::ToTokens;
use syn::{Attribute, Expr, LitStr, Path, Type};

use crate::errors::{Errors, with_article};
use crate::field::{Arity, Role, Shape, classify};
use crate::format::Source;
use crate::item::Struct;
use crate::options::{Count, OptionValue, Options};
use crate::syntax::{is_doc, peel, plain_name};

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

        let mut options = Options::new("op", arguments, errors);
        check_syntax_options(&mut options);
        if let (Some(key), None) = (options.key("compatible"), options.key("infer")) {
            options
                .errors()
                .at(key, "`compatible` compares inferred types with written ones; add `infer`, or remove it");
        }
        let mut op = Self {
            item,
            dialect: options.require("dialect", "MyDialect"),
            name: options.require("name", "\"my_op\""),
            traits: options.take("traits").unwrap_or_default(),
            format: options.take("format").map(Source::new),
            hooks: Hooks {
                parse: options.take("parse"),
                print: options.take("print"),
                verify: options.take("verify"),
                verify_regions: options.take("verify_regions"),
                verify_uses: options.take("verify_uses"),
                infer: options.take("infer"),
                compatible: options.take("compatible"),
                fold: options.take("fold"),
                names: options.take("names"),
            },
            default_dialect: options.take("default_dialect"),
            same_size_operands: options.flag("same_size_operands"),
            same_size_results: options.flag("same_size_results"),
            rt: options.runtime(),
            fields: Vec::new(),
            broken_fields: Vec::new(),
        };
        options.finish();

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
pub fn check_syntax_options(options: &mut Options) {
    let (key, message) = match (options.key("format"), options.key("parse"), options.key("print")) {
        (Some(_), Some(key), _) | (Some(_), _, Some(key)) => (
            key,
            "there is both a `format` and a hand-written syntax; keep one, or use `custom<..>` in the format",
        ),
        (None, Some(key), None) => (key, "`parse` needs `print` beside it; add `print = Self::print`"),
        (None, None, Some(key)) => (key, "`print` needs `parse` beside it; add `parse = Self::parse`"),
        _ => return,
    };
    options.errors().at(key, message);
}

impl Field {
    /// Reads a field of an op.
    fn parse(ident: Ident, field: syn::Field, errors: &mut Errors) -> Option<Self> {
        Self::parse_with(ident, field, errors, Self::take_options)
    }

    /// Reads a field of an interface, whose only option is `name`.
    pub fn parse_bare(ident: Ident, field: syn::Field, errors: &mut Errors) -> Option<Self> {
        Self::parse_with(ident, field, errors, |_, _| {})
    }

    fn parse_with(
        ident: Ident,
        mut field: syn::Field,
        errors: &mut Errors,
        take_options: fn(&mut Self, &mut Options),
    ) -> Option<Self> {
        let (shape, constraint) = errors.keep(classify(&field.ty))?;
        let mut options = Options::of_helper("field", &mut field.attrs, errors);
        let (docs, others) = field.attrs.into_iter().partition(is_doc);
        let mut parsed = Self {
            ident,
            docs,
            ty: field.ty,
            shape,
            constraint,
            rename: options.take("name"),
            default: None,
            relations: Vec::new(),
            segments: None,
            blocks: None,
            is_graph: false,
            hint: None,
            effects: Vec::new(),
            handle: None,
        };
        take_options(&mut parsed, &mut options);
        options.finish();
        reject_attributes(&others, errors);
        Some(parsed)
    }

    fn take_options(&mut self, options: &mut Options) {
        reject_misplaced_options(self.shape, options);
        let stored = options.take("default").map(|value| DefaultValue { value, is_stored: true });
        let supplied = options.take("read_default").map(|value| DefaultValue { value, is_stored: false });
        self.default = stored.or(supplied);
        for (key, kind) in [
            ("same_type", RelationKind::SameType),
            ("same_shape", RelationKind::SameShape),
            ("same_element_type", RelationKind::SameElementType),
        ] {
            self.relations.extend(options.take(key).map(|source| Relation { kind, source }));
        }
        self.relations.extend(options.take::<Relation>("computed"));
        self.segments = options.take("segments");
        self.blocks = options.take("blocks");
        self.is_graph = options.flag("graph").is_some();
        self.hint = options.take("hint");
        self.effects = EFFECTS.into_iter().filter_map(|key| options.flag_or(key)).collect();
        let roles = [
            ("allocates", HandleRole::Allocates),
            ("defines", HandleRole::Defines),
            ("consumes", HandleRole::Consumes),
        ];
        self.handle = options.choice("handle", &roles);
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

const EFFECTS: [&str; 4] = ["reads", "writes", "allocates", "frees"];

/// Each option of a field suits the kind of that field.
fn reject_misplaced_options(shape: Shape, options: &mut Options) {
    let (is_value, value) = (shape.role.is_value(), "an operand or a result");
    let is_plain_attribute = shape == Shape { role: Role::Attribute, arity: Arity::One };
    let rules: [(&[&str], bool, &str); 6] = [
        (&["default", "read_default"], is_plain_attribute, "a plain `Attr<..>`"),
        (&["same_type", "same_shape", "same_element_type", "computed", "handle"], is_value, value),
        (&EFFECTS, is_value, value),
        (&["segments"], shape.arity == Arity::Lists, "a `Vec<Vec<Operand>>`"),
        (&["blocks", "graph"], shape.role == Role::Region, "a region"),
        (&["hint"], shape.role == Role::Result, "a result"),
    ];
    for (keys, _, place) in rules.into_iter().filter(|(_, fits, _)| !fits) {
        for key in keys {
            if let Some(key) = options.discard(key) {
                let found = with_article(&shape.describe());
                options
                    .errors()
                    .at(&key, format!("`{key}` goes on {place}, and this field is {found}; remove it"));
            }
        }
    }
    if let (Some(_), Some(key)) = (options.key("default"), options.key("read_default")) {
        let message =
            "a default is either stored (`default`) or supplied on reading (`read_default`); keep one";
        options.errors().at(key, message);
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
