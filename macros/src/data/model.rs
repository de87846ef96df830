//! The declaration of a type, an attribute or a struct of parameters.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::{Attribute, Expr, LitStr, Path, Type};

use crate::editor;
use crate::errors::Errors;
use crate::format::Source;
use crate::item::Struct;
use crate::op::model::check_syntax_options;
use crate::options::{Flag, OptionValue, Reader, options};
use crate::syntax::{check_ir_name, doc_text, is_bare_id, plain_name, replace_self, unwrap_type};

options! {
    /// Those of `#[type_def]`, `#[attr_def]`, `#[param_def]` and `#[enum_def]`, of which each takes a part.
    pub struct DataOptions {
        format: LitStr,
        parse: Path,
        print: Path,
        dialect: Path,
        name: LitStr,
        traits: Vec<Path>,
        verify: Path,
        verify_uses: Path,
        normalize: Path,
        alias: Alias,
        camel_case: Flag,
        property: Flag,
        int: Ident,
        flags: Flag,
        separator: LitStr,
        quoted: Flag,
        convert: Path,
    }
}

impl DataOptions {
    pub const OF_SYNTAX: &[&str] = &["format", "parse", "print"];
    /// Those that only something with a name in a dialect takes.
    pub const OF_DEFINITIONS: &[&str] =
        &["dialect", "name", "traits", "verify", "verify_uses", "normalize", "alias"];
    const OF_ENUMS: &[&str] = &["int", "flags", "separator", "quoted", "convert"];

    pub fn require_name(reader: &mut Reader) {
        reader.require("dialect", "MyDialect");
        reader.require("name", "\"my_name\"");
    }
}

options! {
    /// Those of `#[field(..)]`.
    struct ParamOptions {
        name: LitStr,
        default: Expr,
        constraint: Type,
        self_type: Flag,
        body: Flag,
        unbracketed: Flag,
    }
}

/// What a struct declares.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Type,
    Attribute,
    /// Something that types and attributes can hold.
    Param,
}

impl Kind {
    pub fn attribute(self) -> &'static str {
        match self {
            Self::Type => "type_def",
            Self::Attribute => "attr_def",
            Self::Param => "param_def",
        }
    }
}

pub struct Data {
    pub kind: Kind,
    pub rt: TokenStream,
    pub ident: Ident,
    pub attrs: Vec<Attribute>,
    pub dialect: Option<Path>,
    pub name: Option<LitStr>,
    pub traits: Vec<Path>,
    pub format: Option<Source>,
    pub parse: Option<Path>,
    pub print: Option<Path>,
    pub verify: Option<Path>,
    pub verify_uses: Option<Path>,
    pub normalize: Option<Path>,
    pub alias: Option<Alias>,
    /// Whether a struct of parameters can be a property of an op.
    pub is_property: bool,
    pub params: Vec<Param>,
}

/// The name under which a printed file defines a type or an attribute.
pub enum Alias {
    Fixed(LitStr),
    Computed(Path),
}

pub struct Param {
    /// The field. An enum is its own one parameter, and has none.
    pub field: Option<Ident>,
    /// The name in the IR.
    pub name: String,
    pub doc: TokenStream,
    pub ty: Type,
    pub default: Option<Expr>,
    pub constraint: Option<Type>,
    pub is_self_type: bool,
    /// Whether it is the body of a named type, which is no part of its identity.
    pub is_body: bool,
    /// Whether it is a list that has no brackets in `struct(..)`.
    pub is_unbracketed: bool,
}

impl Data {
    /// Reads the options and the fields, and takes the helper attributes out of `item`.
    pub fn parse(kind: Kind, item: &mut Struct, arguments: TokenStream, errors: &mut Errors) -> Self {
        let mut reader = Reader::new(kind.attribute(), arguments, errors);
        reader.exclude(DataOptions::OF_ENUMS);
        match kind {
            Kind::Param => reader.exclude(DataOptions::OF_DEFINITIONS),
            Kind::Type | Kind::Attribute => {
                reader.exclude(&["property"]);
                DataOptions::require_name(&mut reader);
            }
        }
        let rt = reader.runtime();
        let options: DataOptions = reader.finish();
        let spell = if options.camel_case.is_set() { camel_case } else { str::to_owned };
        let mut data = Self::new(kind, rt, &item.name, &item.attrs, options, errors);
        data.params = item
            .fields
            .iter_mut()
            .map(|(ident, field)| Param::parse(kind, ident, field, spell, errors))
            .collect();
        data.check_params(errors);
        data
    }

    /// A declaration with no parameters yet.
    pub fn new(
        kind: Kind,
        rt: TokenStream,
        ident: &Ident,
        attrs: &[Attribute],
        options: DataOptions,
        errors: &mut Errors,
    ) -> Self {
        check_syntax_options(&options.format, &options.parse, &options.print, errors);
        if let Some(name) = &options.name.value {
            check_ir_name(name, if kind == Kind::Type { "type" } else { "attribute" }, errors);
        }
        if let Some(Alias::Fixed(alias)) = &options.alias.value
            && (!is_bare_id(&alias.value()) || alias.value().contains('.'))
        {
            errors.at(
                alias,
                "an alias starts with a letter or `_`, and goes on with letters, digits, `_` and `$`",
            );
        }
        let is_named = options.name.is_set();
        Self {
            kind,
            dialect: options.dialect.value.or_else(|| editor::missing_dialect(&rt).filter(|_| is_named)),
            rt,
            ident: ident.clone(),
            attrs: attrs.to_vec(),
            name: options.name.value,
            traits: options.traits.value.unwrap_or_default(),
            format: options.format.value.map(Source::new),
            parse: options.parse.value,
            print: options.print.value,
            verify: options.verify.value,
            verify_uses: options.verify_uses.value,
            is_property: options.property.is_set(),
            normalize: options.normalize.value,
            alias: options.alias.value,
            params: Vec::new(),
        }
    }

    fn check_params(&self, errors: &mut Errors) {
        for (index, param) in self.params.iter().enumerate() {
            let earlier = &self.params[..index];
            if earlier.iter().any(|other| other.name == param.name && other.field != param.field) {
                errors.at(
                    &param.field,
                    format!("two parameters are named `{}` in the IR; rename one", param.name),
                );
            }
            if param.is_body && self.params.iter().all(|other| other.is_body) && earlier.is_empty() {
                errors.at(
                    &param.field,
                    "a type with a `body` is known by its other parameters; add one, such as a name",
                );
            }
            if param.is_self_type && earlier.iter().any(|other| other.is_self_type) {
                errors.at(
                    &param.field,
                    "an attribute has only one type of its own; keep `self_type` on one field",
                );
            }
        }
    }

    /// The parameter that is called `name`, in Rust or else in the IR.
    pub fn find(&self, name: &str) -> Option<usize> {
        let in_rust = self.params.iter().position(|param| param.rust_name() == name);
        in_rust.or_else(|| self.params.iter().position(|param| param.name == name))
    }

    /// The name of the constant that holds the functions of the parameter at `index`.
    pub fn table_name(index: usize) -> Ident {
        format_ident!("__PARAM_{index}")
    }

    /// A function that an option names, as it is spelt outside an `impl`.
    pub fn hook(&self, function: &impl ToTokens) -> TokenStream {
        replace_self(function, &self.ident)
    }
}

impl Param {
    /// `spell` makes its name in the IR of its name in Rust.
    fn parse(
        kind: Kind,
        ident: &Ident,
        field: &mut syn::Field,
        spell: fn(&str) -> String,
        errors: &mut Errors,
    ) -> Self {
        let mut reader = Reader::of_helper("field", &mut field.attrs, errors);
        if kind != Kind::Attribute {
            reader.exclude(&["self_type"]);
        }
        if kind != Kind::Type {
            reader.exclude(&["body"]);
        }
        let options: ParamOptions = reader.finish();
        let rename = options.name.value;
        let self_type = options.self_type.key;
        if let Some(name) = rename.as_ref().filter(|name| !is_bare_id(&name.value())) {
            errors.at(name, "a parameter's name is a key in `struct(..)`, so it must be a bare identifier");
        }
        let is_type = crate::syntax::split_type(&field.ty).is_some_and(|(name, _)| name == "Type");
        if let Some(key) = self_type.as_ref().filter(|_| !is_type) {
            errors.at(key, "`self_type` goes on a field of the type `Type`");
        }
        let is_option = unwrap_type(&field.ty, "Option").is_some();
        if let Some(key) = options.body.key.as_ref().filter(|_| !is_option) {
            errors.at(key, "a named type is made before its body is known; make this field an `Option`");
        }
        if let Some(key) =
            options.unbracketed.key.as_ref().filter(|_| unwrap_type(&field.ty, "Vec").is_none())
        {
            errors.at(key, "`unbracketed` goes on a `Vec`");
        }
        let mut param = Self {
            is_unbracketed: options.unbracketed.is_set(),
            constraint: options.constraint.value,
            is_body: options.body.is_set() && is_option,
            field: Some(ident.clone()),
            name: rename.map_or_else(|| spell(&plain_name(ident)), |name| name.value()),
            doc: doc_text(&field.attrs),
            ty: field.ty.clone(),
            default: options.default.value,
            is_self_type: self_type.is_some() && is_type,
        };
        if let (true, Some(default)) = (param.may_be_empty(), &param.default) {
            errors.at(
                default,
                "an `Option` or a `Vec` is empty where the text leaves it out; remove this default",
            );
            param.default = None;
        }
        param
    }

    pub fn rust_name(&self) -> String {
        self.field.as_ref().map_or_else(|| self.name.clone(), plain_name)
    }

    /// The parameter as a place inside `owner`, which is a reference.
    pub fn of(&self, owner: &TokenStream) -> TokenStream {
        self.field.as_ref().map_or_else(|| quote!((*#owner)), |field| quote!(#owner.#field))
    }

    pub fn is_list(&self) -> bool {
        unwrap_type(&self.ty, "Vec").is_some()
    }

    /// Whether it has a value that prints as nothing.
    pub fn may_be_empty(&self) -> bool {
        self.is_list() || unwrap_type(&self.ty, "Option").is_some()
    }

    /// Whether the text may leave it out.
    pub fn is_optional(&self) -> bool {
        self.may_be_empty() || self.default.is_some()
    }
}

/// `size_in_bits` as `sizeInBits`.
fn camel_case(name: &str) -> String {
    let mut words = name.split('_');
    let mut joined = words.next().unwrap_or_default().to_owned();
    for word in words {
        let mut letters = word.chars();
        joined.extend(letters.next().map(|first| first.to_ascii_uppercase()));
        joined.extend(letters);
    }
    joined
}

impl OptionValue for Alias {
    const EXPECTED: &'static str = "a name in quotes, or the path of a function that gives one";

    fn from_tokens(tokens: TokenStream) -> Option<Self> {
        LitStr::from_tokens(tokens.clone())
            .map(Self::Fixed)
            .or_else(|| Path::from_tokens(tokens).map(Self::Computed))
    }
}
