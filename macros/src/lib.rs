//! The attribute macros of Odessa. Depend on the `odessa` crate, which re-exports them.
//!
//! Each macro reads its declaration into a model, checks that, and expands it into tables and thin
//! methods over `odessa::__private`. What needs to know other definitions, such as the order of traits, is done at the
//! end of a `chain`. Set `ODESSA_EXPAND=Name` while building to see one expansion.

mod attach;
mod chain;
mod data;
mod describe;
mod dialect;
mod editor;
mod enums;
mod errors;
mod field;
mod flag_struct;
mod format;
mod item;
#[cfg(test)]
mod mangling;
mod message;
mod op;
mod options;
mod pass;
mod pattern;
mod syntax;
mod traits;
mod translation;
mod warning;

use proc_macro::TokenStream;
use proc_macro2::TokenStream as Tokens;
use syn::parse::{ParseStream, Parser};

use chain::Payload;
use data::Kind;
use errors::Errors;
use syntax::keep_precedence;
use traits::Macro;

/// Declares a dialect on a unit struct. `docs/macros.md` lists the options.
///
/// ```
/// # use odessa::prelude::*;
/// #[dialect(name = "signal")]
/// pub struct Signal;
/// # fn main() {}
/// ```
#[proc_macro_attribute]
pub fn dialect(arguments: TokenStream, item: TokenStream) -> TokenStream {
    attribute(dialect::expand, arguments.into(), item.into()).into()
}

/// Declares an op on a struct of fields. The struct becomes a `Copy` handle with an accessor for each, and
/// gets an adaptor and a builder. `docs/macros.md` lists the options and the kinds of field.
///
/// ```
/// # use odessa::prelude::*;
/// # #[dialect(name = "demo")]
/// # pub struct Demo;
/// #[op(dialect = Demo, name = "add", traits = [Pure], format = "$lhs `,` $rhs attr-dict")]
/// pub struct AddOp {
///     lhs: Operand<I32>,
///     rhs: Operand<I32>,
///     sum: OpResult<I32>,
/// }
///
/// fn double(b: &mut Builder, x: Value) -> Result<Value> {
///     b.value(AddOp::build(x, x))
/// }
/// # fn main() {}
/// ```
#[proc_macro_attribute]
pub fn op(arguments: TokenStream, item: TokenStream) -> TokenStream {
    attribute(op::expand, arguments.into(), item.into()).into()
}

/// Declares a trait of ops, or a group of traits, on a unit struct. `docs/macros.md` lists the options.
///
/// ```
/// # use odessa::prelude::*;
/// #[op_trait(results = 1)]
/// pub struct Ring;
///
/// #[op_trait(requires = [Ring])]
/// pub struct Field;
///
/// #[op_trait(group = [Ring, Field])]
/// pub struct Algebraic;
/// # fn main() {}
/// ```
#[proc_macro_attribute]
pub fn op_trait(arguments: TokenStream, item: TokenStream) -> TokenStream {
    trait_attribute(Macro::OpTrait, arguments.into(), item.into()).into()
}

/// Declares a trait of types on a unit struct. `docs/macros.md` lists the options.
///
/// ```
/// # use odessa::prelude::*;
/// # #[dialect(name = "demo")]
/// # pub struct Demo;
/// #[type_trait]
/// pub struct Linear;
///
/// #[type_def(dialect = Demo, name = "qubit", traits = [Linear])]
/// pub struct QubitType;
/// # fn main() {}
/// ```
#[proc_macro_attribute]
pub fn type_trait(arguments: TokenStream, item: TokenStream) -> TokenStream {
    trait_attribute(Macro::TypeTrait, arguments.into(), item.into()).into()
}

/// Declares a trait of attributes on a unit struct. `docs/macros.md` lists the options.
///
/// ```
/// # use odessa::prelude::*;
/// # #[dialect(name = "demo")]
/// # pub struct Demo;
/// #[attr_trait]
/// pub struct Hint;
///
/// #[attr_def(dialect = Demo, name = "likely", traits = [Hint])]
/// pub struct LikelyAttr;
/// # fn main() {}
/// ```
#[proc_macro_attribute]
pub fn attr_trait(arguments: TokenStream, item: TokenStream) -> TokenStream {
    trait_attribute(Macro::AttrTrait, arguments.into(), item.into()).into()
}

/// Declares an interface: on a trait, the methods that an op, a type, an attribute or a dialect implements;
/// on a struct, the fields that an op has. `docs/macros.md` lists the options.
///
/// ```
/// # use odessa::prelude::*;
/// #[interface]
/// pub trait Cost {
///     fn cost(&self, ir: &Ir) -> u32;
/// }
///
/// fn cost_of(op: Op, ir: &Ir) -> u32 {
///     op.interface::<dyn Cost>(ir).map_or(1, |op| op.cost(ir))
/// }
/// # fn main() {}
/// ```
#[proc_macro_attribute]
pub fn interface(arguments: TokenStream, item: TokenStream) -> TokenStream {
    trait_attribute(Macro::Interface, arguments.into(), item.into()).into()
}

/// Gives an op, a type, an attribute or a dialect an interface that it does not list. Both may come from other
/// crates.
///
/// ```
/// # use odessa::prelude::*;
/// #[interface(on = Type)]
/// pub trait Stored {
///     fn bytes(&self) -> u32;
/// }
///
/// #[attach]
/// impl Stored for odessa::IntegerType {
///     fn bytes(&self) -> u32 {
///         self.width.div_ceil(8)
///     }
/// }
/// # fn main() {}
/// ```
#[proc_macro_attribute]
pub fn attach(arguments: TokenStream, item: TokenStream) -> TokenStream {
    attribute(attach::expand, arguments.into(), item.into()).into()
}

/// Declares a type on a struct of parameters. `docs/types-and-attributes.md` lists the options.
///
/// ```
/// # use odessa::prelude::*;
/// # #[dialect(name = "demo")]
/// # pub struct Demo;
/// /// `!demo.tile<4, f32>`
/// #[type_def(dialect = Demo, name = "tile", format = "`<` $side `,` $element `>`")]
/// pub struct TileType {
///     pub side: u32,
///     #[field(constraint = AnyFloat)]
///     pub element: Type,
/// }
/// # fn main() {}
/// ```
#[proc_macro_attribute]
pub fn type_def(arguments: TokenStream, item: TokenStream) -> TokenStream {
    data_attribute(Kind::Type, arguments.into(), item.into()).into()
}

/// Declares an attribute on a struct of parameters. `docs/types-and-attributes.md` lists the options.
///
/// ```
/// # use odessa::prelude::*;
/// # #[dialect(name = "demo")]
/// # pub struct Demo;
/// /// `#demo.tiling<sizes = [4, 8]>`
/// #[attr_def(dialect = Demo, name = "tiling", format = "`<` struct(params) `>`")]
/// pub struct TilingAttr {
///     pub sizes: Vec<i64>,
///     #[field(default = 1)]
///     pub unroll: u32,
/// }
/// # fn main() {}
/// ```
#[proc_macro_attribute]
pub fn attr_def(arguments: TokenStream, item: TokenStream) -> TokenStream {
    data_attribute(Kind::Attribute, arguments.into(), item.into()).into()
}

/// Lets a struct be a parameter of types and attributes, with a format of its own.
/// `docs/types-and-attributes.md` has an example.
///
/// ```
/// # use odessa::prelude::*;
/// /// `"clock" : i1`
/// #[param_def(format = "$name `:` $ty")]
/// pub struct Port {
///     pub name: String,
///     pub ty: Type,
/// }
/// # fn main() {}
/// ```
#[proc_macro_attribute]
pub fn param_def(arguments: TokenStream, item: TokenStream) -> TokenStream {
    data_attribute(Kind::Param, arguments.into(), item.into()).into()
}

/// Makes an enum, or with `flags` a set of its cases, an attribute and a parameter.
/// `docs/types-and-attributes.md` lists the options.
///
/// ```
/// # use odessa::prelude::*;
/// #[enum_def(int = i64)]
/// pub enum Predicate {
///     Equal,
///     #[case(name = "lt")]
///     Less,
/// }
/// # fn main() {}
/// ```
#[proc_macro_attribute]
pub fn enum_def(arguments: TokenStream, item: TokenStream) -> TokenStream {
    attribute(enums::expand, arguments.into(), item.into()).into()
}

/// Registers a function as a rewrite pattern: for canonicalisation, or for the `set` that it names.
/// `docs/rewriting.md` lists the options.
///
/// ```
/// # use odessa::prelude::*;
/// # #[dialect(name = "demo")]
/// # pub struct Demo;
/// # #[op(dialect = Demo, name = "negate")]
/// # pub struct NegateOp { input: Operand<I32>, result: OpResult<I32> }
/// #[pattern]
/// fn double_negation(op: NegateOp, rw: &mut Rewriter) -> Rewrite {
///     let inner: NegateOp = rw.producer(op.input(rw))?;
///     rw.replace(*op, [inner.input(rw)])
/// }
/// # fn main() {}
/// ```
#[proc_macro_attribute]
pub fn pattern(arguments: TokenStream, item: TokenStream) -> TokenStream {
    attribute(pattern::expand, arguments.into(), item.into()).into()
}

/// Declares a pass on a struct of its options, which then implements `Pass`. It becomes a flag of the opt tool.
/// `docs/passes.md` lists the options.
///
/// ```
/// # use odessa::prelude::*;
/// /// Removes an attribute from every op.
/// #[pass(name = "strip")]
/// pub struct Strip {
///     /// The name of the attribute.
///     attribute: String,
/// }
///
/// impl Pass for Strip {
///     fn run(&self, root: Op, ir: &mut Ir) -> Result {
///         let ops: Vec<Op> = root.walk(ir).collect();
///         ops.into_iter().try_for_each(|op| op.remove_attr(ir, self.attribute.as_str()))
///     }
/// }
/// # fn main() {}
/// ```
#[proc_macro_attribute]
pub fn pass(arguments: TokenStream, item: TokenStream) -> TokenStream {
    attribute(pass::expand, arguments.into(), item.into()).into()
}

/// Declares an output other than IR on a struct of its options, which then implements `Translation`. It becomes a flag
/// of the opt tool, as does each option. `docs/tool.md` says more.
///
/// ```
/// # use odessa::prelude::*;
/// use odessa::translation;
/// use odessa::translations::{Translated, Translation};
///
/// /// Writes how many ops there are.
/// #[translation(name = "emit-count")]
/// pub struct EmitCount;
///
/// impl Translation for EmitCount {
///     fn translate(&self, root: Op, ir: &Ir) -> Result<Translated> {
///         Ok(format!("{}\n", root.walk(ir).count()).into())
///     }
/// }
/// # fn main() {}
/// ```
#[proc_macro_attribute]
pub fn translation(arguments: TokenStream, item: TokenStream) -> TokenStream {
    attribute(translation::expand, arguments.into(), item.into()).into()
}

macro_rules! chain_ends {
    ($($name:ident => $finish:path,)*) => {$(
        /// The end of a trait chain.
        #[doc(hidden)]
        #[proc_macro]
        pub fn $name(input: TokenStream) -> TokenStream {
            chain_end($finish, input.into()).into()
        }
    )*};
}

chain_ends! {
    finish_attach => attach::finish,
    finish_op => op::finish,
    finish_page => describe::finish,
    finish_table => chain::finish_table,
    finish_trait => traits::finish,
}

/// The implementation of `odessa::message!`.
#[doc(hidden)]
#[proc_macro]
pub fn __message(input: TokenStream) -> TokenStream {
    message::expand(keep_precedence(input.into())).into()
}

/// Expands an attribute. An item that it can't use at all stays as it is.
fn attribute(
    expand: impl FnOnce(Tokens, Tokens, &mut Errors) -> Option<Tokens>,
    arguments: Tokens,
    item: Tokens,
) -> Tokens {
    let mut errors = Errors::default();
    let item = keep_precedence(item);
    let expansion = expand(keep_precedence(arguments), item.clone(), &mut errors);
    if let Some(expansion) = &expansion {
        dump_if_asked(&item, expansion);
    }
    let mut output = editor::take_hints(item::name_of(&item).as_ref());
    output.extend(errors.into_tokens());
    output.extend(expansion.unwrap_or(item));
    output
}

fn trait_attribute(which: Macro, arguments: Tokens, item: Tokens) -> Tokens {
    attribute(|arguments, item, errors| traits::expand(which, arguments, item, errors), arguments, item)
}

fn data_attribute(kind: Kind, arguments: Tokens, item: Tokens) -> Tokens {
    attribute(|arguments, item, errors| data::expand(kind, arguments, item, errors), arguments, item)
}

fn chain_end(finish: fn(&Payload, &mut Errors) -> syn::Result<Tokens>, input: Tokens) -> Tokens {
    let mut errors = Errors::default();
    let expansion = (|input: ParseStream| finish(&Payload(input), &mut errors)).parse2(input);
    // The attribute has given the same hints.
    editor::take_hints(None);
    let expansion = errors.keep(expansion);
    let mut output = errors.into_tokens();
    output.extend(expansion);
    output
}

fn dump_if_asked(item: &Tokens, expansion: &Tokens) {
    let Ok(wanted) = std::env::var("ODESSA_EXPAND") else { return };
    if item
        .clone()
        .into_iter()
        .any(|token| matches!(token, proc_macro2::TokenTree::Ident(name) if name == wanted))
    {
        eprintln!("{expansion}");
    }
}
