//! The `DataDef` of a type or an attribute, its registration, and what makes it a constraint.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use super::format::{Knowledge, Syntax};
use super::model::{Alias, Data, Kind, Param};
use crate::chain::{self, Subject};
use crate::describe;
use crate::syntax::{doc_text, option_tokens, source_place, spelling};
use crate::warning::Warning;

/// The bodies of a parser, in terms of `__p` and `__self_type`, and of a printer, in terms of `__p` and `__this`.
fn bodies(data: &Data, syntax: &Syntax) -> (TokenStream, TokenStream) {
    let rt = &data.rt;
    let name = &data.ident;
    match syntax {
        Syntax::Format(format) => (format.parser(data), format.printer(data)),
        Syntax::Functions { parse, print } => {
            let parse = match data.params.iter().any(|param| param.is_self_type) {
                true => quote!(#rt::TypedDataParse::<#name, _, _>::call((__p, __self_type), #parse)),
                false => quote!(#rt::DataParse::<#name, _, _>::call((__p,), #parse)),
            };
            (parse, quote!(#rt::DataPrint::call((__this, __p), #print)))
        }
        Syntax::Broken => (quote!(::core::unreachable!()), quote!()),
    }
}

/// Warns of ambiguities, and defines the constants that tell how this text starts and ends.
///
/// `__EDGES` is for the definition itself. Other formats get `__STARTS` and `__CONTINUES`, which ask less of the
/// parameters' types, since those may be this definition again.
fn edges(data: &Data, syntax: &Syntax) -> TokenStream {
    let rt = &data.rt;
    let Syntax::Format(format) = syntax else {
        return quote! {
            const __EDGES: #rt::Edges = #rt::Edges::UNKNOWN;
            const __STARTS: #rt::Tokens = __EDGES.starts;
            const __CONTINUES: #rt::Tokens = __EDGES.continues;
        };
    };
    let warnings = format.warnings(data);
    let outside = format.analyse(data, Knowledge::Builtin);
    if data.kind == Kind::Param {
        let edges = outside.edges();
        return quote!(const __EDGES: #rt::Edges = #edges; #warnings);
    }
    let inside = format.analyse(data, Knowledge::All);
    let edges = inside.edges();
    let starts = inside.starts();
    let continues = outside.continues();
    quote! {
        const __EDGES: #rt::Edges = #edges;
        const __STARTS: #rt::Tokens = #starts;
        const __CONTINUES: #rt::Tokens = #continues;
        #warnings
    }
}

pub fn expand(data: &Data, syntax: &Syntax) -> TokenStream {
    let Data { rt, ident: name, dialect, .. } = data;
    let doc = doc_text(&data.attrs);
    let (handle, kind, subject) = match data.kind {
        Kind::Type => (quote!(Type), quote!(TypeKind), Subject::Type),
        _ => (quote!(Attribute), quote!(AttrKind), Subject::Attribute),
    };
    let ir_name = data.name.as_ref().map(syn::LitStr::value).unwrap_or_default();
    let params = data.params.iter().map(|Param { name, doc, ty, .. }| {
        let ty = spelling(ty);
        quote!(#rt::ParamDef { __non_exhaustive: (), name: #name, doc: #doc, rust_type: #ty })
    });
    let format = option_tokens(data.format.as_ref().map(|source| source.one_line()));
    let place = source_place(rt);
    let traits = chain::run_for_table(rt, subject, name, &data.traits);
    // Only an enum is its own parameter.
    let is_enum = matches!(&data.params[..], [Param { field: None, .. }]);
    let cases = is_enum.then(|| quote!(, &#rt::EnumCases(<#name as #rt::EnumKind>::cases)));
    let (parse, print) = bodies(data, syntax);
    let methods = kind_methods(data);
    let named = dialect.as_ref().zip(data.name.as_ref());
    let warning = named.and_then(|(dialect, ir_name)| Warning::repeated_prefix(rt, dialect, ir_name));
    let warning = warning.map(|warning| warning.item(name, &data.attrs));
    let print_hook = if data.params.iter().any(|param| param.is_body) {
        quote!(|ty, p| #rt::print_with_body(ty, p, __print))
    } else {
        quote!(|handle, p| handle.get(p.context()).into_iter().for_each(|this| __print(this, p)))
    };
    let verify_uses = option_tokens(data.verify_uses.as_ref().map(|verify| {
        let verify = data.hook(verify);
        quote! {
            |__it, __user, __ir, __all| match __it {
                #rt::Nested::#handle(__it) => __it.get::<#name>(__ir).map_or(::core::result::Result::Ok(()), |__it| {
                    #rt::DataUsesVerifier::call((__it, __user, __ir, __all), #verify)
                }),
                _ => ::core::result::Result::Ok(()),
            }
        }
    }));
    let edges = edges(data, syntax);
    let own_type =
        option_tokens(data.params.iter().find(|it| it.is_self_type).map(|it| it.of(&quote!(self))));
    quote! {
        #warning
        #edges
        fn __parse(__p: &mut #rt::Parser<'_>, __self_type: ::core::option::Option<#rt::Type>) -> #rt::Result<#name> {
            #parse
        }
        fn __print(__this: &#name, __p: &mut #rt::Printer<'_>) {
            #print
        }
        static __DEF: #rt::DataDef = {
            let mut def = #rt::DataDef::named(<#dialect as #rt::Dialect>::def, #ir_name);
            def.doc = #doc;
            def.place = #place;
            def.params = &[#(#params),*];
            def.format = #format;
            def.traits = #traits;
            def.verify_uses = #verify_uses;
            def.hooks = &[&#rt::DataSyntax::<#rt::#handle> {
                parse: |p, self_type| #rt::#handle::new(p.context(), __parse(p, self_type)?),
                print: #print_hook,
                edges: __EDGES,
            } #cases];
            def
        };
        #rt::submit!(#rt::Registration::#handle(&__DEF));
        impl #rt::#kind for #name {
            #[inline]
            fn def() -> &'static #rt::DataDef {
                &__DEF
            }
            const __MAY_MISREAD: bool = __EDGES.may_misread;
            fn __check_text(&self, cx: &#rt::Context) -> #rt::Result {
                let parse = |p: &mut #rt::Parser<'_>| {
                    let mut parsed = __parse(p, #own_type)?;
                    #rt::#kind::normalize(&mut parsed, cx);
                    ::core::result::Result::Ok(parsed)
                };
                #rt::check_reads_back(cx, &__DEF, self, __print, &parse)
            }
            #methods
        }
    }
}

/// The methods of `TypeKind` or `AttrKind` that the options override.
fn kind_methods(data: &Data) -> TokenStream {
    let rt = &data.rt;
    let verify = data.verify.as_ref().map(|verify| {
        quote!(fn verify(&self, __cx: &#rt::Context) -> #rt::Result { #rt::DataVerifier::call((self, __cx), #verify) })
    });
    let normalize = data.normalize.as_ref().map(|normalize| {
        quote!(fn normalize(&mut self, __cx: &#rt::Context) { #rt::Normalizer::call((self, __cx), #normalize) })
    });
    let alias = data.alias.as_ref().map(|alias| {
        let body = match alias {
            Alias::Fixed(name) => quote!(::core::option::Option::Some(#rt::Cow::Borrowed(#name))),
            Alias::Computed(function) => quote!(#rt::Aliasing::call((self, __cx), #function)),
        };
        quote!(fn alias(&self, __cx: &#rt::Context) -> ::core::option::Option<#rt::Cow<'static, str>> { #body })
    });
    let own_type = data.params.iter().find(|param| param.is_self_type).map(|param| {
        let ty = param.of(&quote!(self));
        quote!(fn ty(&self) -> ::core::option::Option<#rt::Type> { ::core::option::Option::Some(#ty) })
    });
    let bodies: Vec<_> = data.params.iter().filter(|param| param.is_body).map(|param| &param.field).collect();
    let without_body = (!bodies.is_empty()).then(|| {
        quote! {
            const __MAY_HAVE_BODY: bool = true;
            fn __without_body(&self) -> ::core::option::Option<Self> {
                let mut bare = (#(self.#bodies.is_some())||*).then(|| ::core::clone::Clone::clone(self))?;
                #(bare.#bodies = ::core::option::Option::None;)*
                ::core::option::Option::Some(bare)
            }
        }
    });
    quote!(#verify #normalize #alias #own_type #without_body)
}

pub fn type_constraint(data: &Data) -> TokenStream {
    let rt = &data.rt;
    let name = &data.ident;
    let fixed = option_tokens(data.params.is_empty().then(|| quote!(|cx| #rt::only_type(cx, #name))));
    quote! {
        impl #rt::TypeConstraint for #name {
            const FIXED: ::core::option::Option<fn(&#rt::Context) -> #rt::Type> = #fixed;
            const __STARTS: #rt::Tokens = __STARTS.or(#rt::Tokens::TYPE);
            const __CONTINUES: #rt::Tokens = __CONTINUES;
            #[inline]
            fn accepts(cx: &#rt::Context, ty: #rt::Type) -> bool {
                ty.is::<Self>(cx)
            }
            fn describe() -> #rt::String {
                #rt::describe_data('!', &__DEF)
            }
            fn __outline(_: &#rt::Context) -> #rt::Outline {
                #rt::Outline::Kind(&__DEF)
            }
            fn kind() -> ::core::option::Option<&'static #rt::DataDef> {
                ::core::option::Option::Some(&__DEF)
            }
        }
    }
}

/// The constraint of an attribute, whose accessors give a copy if `is_copied` and else a reference.
pub fn attr_constraint(data: &Data, is_copied: bool) -> TokenStream {
    let rt = &data.rt;
    let name = &data.ident;
    let (value, copy) =
        if is_copied { (quote!(Self), quote!(.copied())) } else { (quote!(&'a Self), quote!()) };
    // It keeps its prefix if it has a type or nothing else to print, and a `:` then starts its type.
    let keeps_prefix = data.params.iter().all(Param::is_optional) && data.format.is_some()
        || data.params.is_empty()
        || data.params.iter().any(|param| param.is_self_type);
    let then_type = keeps_prefix.then(|| quote!(.or(#rt::Tokens::of(&[":"]))));
    quote! {
        impl #rt::AttrConstraint for #name {
            type Value<'a> = #value;
            type Owned = Self;
            const SYNTAX: #rt::AttrSyntax = #rt::AttrSyntax::Stripped(<Self as #rt::AttrKind>::def);
            const __STARTS: #rt::Tokens = #rt::Tokens::of_stripped_attribute(__STARTS);
            const __CONTINUES: #rt::Tokens = __CONTINUES #then_type;
            #[inline]
            fn read(cx: &#rt::Context, attr: #rt::Attribute) -> ::core::option::Option<Self::Value<'_>> {
                attr.get::<Self>(cx) #copy
            }
            fn write(cx: &#rt::Context, value: Self) -> #rt::Result<#rt::Attribute> {
                #rt::Attribute::new(cx, value)
            }
            fn describe() -> #rt::String {
                #rt::describe_data('#', &__DEF)
            }
            fn __outline(_: &#rt::Context) -> #rt::Outline {
                #rt::Outline::Kind(&__DEF)
            }
        }
    }
}

/// What lets a format spell a struct of parameters.
pub fn param_syntax(data: &Data, syntax: &Syntax) -> TokenStream {
    let rt = &data.rt;
    let name = &data.ident;
    let (parse, print) = bodies(data, syntax);
    let opening = if let Syntax::Format(format) = syntax { format.opening() } else { None };
    let parse_optional = opening.map(|literal| {
        quote! {
            fn parse_optional(p: &mut #rt::Parser<'_>) -> #rt::Result<::core::option::Option<Self>> {
                p.peek(#literal).then(|| <Self as #rt::ParamSyntax>::parse(p)).transpose()
            }
        }
    });
    let edges = edges(data, syntax);
    // Without an opening literal, an optional one is read at any token but a comma or a closing bracket.
    let opens_on_anything = opening.is_none().then(|| quote!(.also_starting(#rt::Tokens::UNKNOWN)));
    quote! {
        #edges
        impl #rt::ParamSyntax for #name {
            const __EDGES: #rt::Edges = __EDGES #opens_on_anything;
            fn parse(__p: &mut #rt::Parser<'_>) -> #rt::Result<Self> {
                // It may hold a list of its own kind.
                __p.nested(|__p| { #parse })
            }
            #parse_optional
            fn print(&self, __p: &mut #rt::Printer<'_>) {
                let __this = self;
                #print
            }
        }
    }
}

/// The generated part of the rustdoc.
pub fn page(data: &Data) -> TokenStream {
    let rows = data.params.iter().map(|param| {
        let default = param
            .default
            .as_ref()
            .map(|value| format!("`{}`", spelling(value.to_token_stream()).replace('|', "\\|")));
        [format!("`{}`", param.name), format!("`{}`", spelling(&param.ty)), default.unwrap_or_default()]
    });
    let page = describe::Page {
        sigil: if data.kind == Kind::Type { "!" } else { "#" },
        dialect: data.dialect.as_ref(),
        name: data.name.as_ref(),
        format: data.format.as_ref(),
        table: describe::table(["Parameter", "Type", "Default"], rows),
        traits: &data.traits,
    };
    page.attribute(&data.rt)
}
