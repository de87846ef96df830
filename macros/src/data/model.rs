//! The declaration of a type, an attribute or a struct of parameters.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::{Expr, LitStr, Path, Type};

use super::format::Format;
use crate::errors::Errors;
use crate::format::Source;
use crate::item::Struct;
use crate::op::model::check_syntax_options;
use crate::options::{OptionValue, Options};
use crate::syntax::{check_ir_name, doc_text, is_bare_id, plain_name, replace_self, unwrap_type};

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
    pub doc: TokenStream,
    pub dialect: Option<Path>,
    pub name: Option<LitStr>,
    pub traits: Vec<Path>,
    pub format: Option<Source>,
    pub parse: Option<Path>,
    pub print: Option<Path>,
    pub verify: Option<Path>,
    pub normalize: Option<Path>,
    pub alias: Option<Alias>,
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
    pub is_self_type: bool,
}

/// How the parameters are read and written.
pub enum Syntax {
    Format(Format),
    Functions {
        parse: TokenStream,
        print: TokenStream,
    },
    /// A mistake in it has been reported.
    Broken,
}

impl Data {
    /// Reads the options and the fields, and takes the helper attributes out of `item`.
    pub fn parse(kind: Kind, item: &mut Struct, arguments: TokenStream, errors: &mut Errors) -> Self {
        let mut options = Options::new(kind.attribute(), arguments, errors);
        let mut data = Self::new(kind, &item.name, doc_text(&item.attrs), &mut options);
        if kind != Kind::Param {
            data.take_definition(&mut options);
        }
        options.finish();
        data.params =
            item.fields.iter_mut().map(|(ident, field)| Param::parse(kind, ident, field, errors)).collect();
        data.check_params(errors);
        data
    }

    /// A declaration with no parameters yet, and only the options that every kind has.
    pub fn new(kind: Kind, ident: &Ident, doc: TokenStream, options: &mut Options) -> Self {
        check_syntax_options(options);
        Self {
            kind,
            ident: ident.clone(),
            doc,
            format: options.take("format").map(Source::new),
            parse: options.take("parse"),
            print: options.take("print"),
            rt: options.runtime(),
            dialect: None,
            name: None,
            traits: Vec::new(),
            verify: None,
            normalize: None,
            alias: None,
            params: Vec::new(),
        }
    }

    /// Takes the options of a type or an attribute.
    pub fn take_definition(&mut self, options: &mut Options) {
        self.dialect = options.require("dialect", "MyDialect");
        self.name = options.require("name", "\"my_name\"");
        self.traits = options.take("traits").unwrap_or_default();
        self.verify = options.take("verify");
        self.normalize = options.take("normalize");
        self.alias = options.take("alias");
        if let Some(name) = &self.name {
            check_ir_name(name, if self.kind == Kind::Type { "type" } else { "attribute" }, options.errors());
        }
        if let Some(Alias::Fixed(alias)) = &self.alias
            && (!is_bare_id(&alias.value()) || alias.value().contains('.'))
        {
            options.errors().at(
                alias,
                "an alias starts with a letter or `_`, and goes on with letters, digits, `_` and `$`",
            );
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
    fn parse(kind: Kind, ident: &Ident, field: &mut syn::Field, errors: &mut Errors) -> Self {
        let mut options = Options::of_helper("field", &mut field.attrs, errors);
        let rename: Option<LitStr> = options.take("name");
        let default = options.take("default");
        let self_type = (kind == Kind::Attribute).then(|| options.flag("self_type")).flatten();
        options.finish();
        if let Some(name) = rename.as_ref().filter(|name| !is_bare_id(&name.value())) {
            errors.at(name, "a parameter's name is a key in `struct(..)`, so it must be a bare identifier");
        }
        let is_type = crate::syntax::split_type(&field.ty).is_some_and(|(name, _)| name == "Type");
        if let Some(key) = self_type.as_ref().filter(|_| !is_type) {
            errors.at(key, "`self_type` goes on a field of the type `Type`");
        }
        let mut param = Self {
            field: Some(ident.clone()),
            name: rename.map_or_else(|| plain_name(ident), |name| name.value()),
            doc: doc_text(&field.attrs),
            ty: field.ty.clone(),
            default,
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

impl Syntax {
    pub fn new(data: &Data, errors: &mut Errors) -> Self {
        match (&data.format, &data.parse, &data.print) {
            (_, None, None) => Format::new(data, errors).map_or(Self::Broken, Self::Format),
            (None, Some(parse), Some(print)) => {
                Self::Functions { parse: data.hook(parse), print: data.hook(print) }
            }
            _ => Self::Broken,
        }
    }
}

impl OptionValue for Alias {
    const EXPECTED: &'static str = "a name in quotes, or the path of a function that gives one";

    fn from_tokens(tokens: TokenStream) -> Option<Self> {
        LitStr::from_tokens(tokens.clone())
            .map(Self::Fixed)
            .or_else(|| Path::from_tokens(tokens).map(Self::Computed))
    }
}
