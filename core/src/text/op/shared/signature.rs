//! The arguments and results of a function.

use crate::interfaces::Function;
use crate::ir::{Attribute, Context, DictionaryAttr, FunctionType, NamedAttr, Op, Result, Type};
use crate::text::{OpParser, OpPrinter, RegionArgument};

/// `(%a: i32 {attrs}, ...) -> (f32 {attrs})`, for a function whose syntax is more than [`FunctionSyntax`](super::FunctionSyntax).
#[derive(Debug)]
#[non_exhaustive]
pub struct Signature {
    /// The types of the arguments.
    pub inputs: Vec<Type>,
    /// Whether they end in `...`.
    pub is_variadic: bool,
    /// The types of the results.
    pub outputs: Vec<Type>,
    /// An array with a dictionary for each argument, unless all are empty.
    pub arg_attrs: Option<Attribute>,
    /// The same for the results.
    pub res_attrs: Option<Attribute>,
    /// The arguments of the body, if they have names. Either all do, or none.
    pub arguments: Vec<RegionArgument>,
}

/// An input or an output, with its dictionary.
type Typed = (Type, Vec<NamedAttr>);

impl Signature {
    /// Reads one.
    pub fn parse(p: &mut OpParser<'_>, may_be_variadic: bool) -> Result<Signature> {
        let mut inputs = Vec::new();
        let mut arguments = Vec::new();
        let mut are_named = None;
        let mut is_variadic = false;
        p.delimited("(", ")", |p| {
            if is_variadic {
                return Err(p.error("no argument can follow '...'"));
            } else if may_be_variadic && p.eat("...") {
                is_variadic = true;
            } else if *are_named.get_or_insert(p.peek_value()) {
                let mut argument = p.typed_argument(true)?;
                inputs.push((argument.ty, std::mem::take(&mut argument.attrs)));
                arguments.push(argument);
            } else {
                inputs.push(typed(p)?);
                // A declaration has no argument that could keep a location.
                p.trailing_location()?;
            }
            Ok(())
        })?;
        let (outputs, res_attrs) = split(p.context(), parse_outputs(p)?)?;
        let (inputs, arg_attrs) = split(p.context(), inputs)?;
        Ok(Signature { inputs, is_variadic, outputs, arg_attrs, res_attrs, arguments })
    }

    /// Writes that of `function`, which is a [`Function`].
    pub fn print(p: &mut OpPrinter<'_>, function: Op, is_variadic: bool) {
        let ir = p.ir();
        let (Some(function), &[body]) = (function.interface::<dyn Function>(ir), function.regions(ir)) else {
            return p.fall_back_to_generic();
        };
        let [arguments, results] =
            ["arg_attrs", "res_attrs"].map(|name| function.attr(ir, name)?.as_array(ir));
        let attrs_at = |list: Option<&[Attribute]>, index: usize| {
            let dictionary = list.and_then(|list| list.get(index)?.get::<DictionaryAttr>(ir));
            dictionary.map_or(&[][..], |dictionary| &dictionary.entries)
        };
        p.write("(");
        p.list(function.inputs(ir).iter().enumerate(), |p, (index, &ty)| {
            match body.arguments(ir).get(index) {
                Some(&argument) => p.typed_argument(argument, attrs_at(arguments, index)),
                None => print_typed(p, ty, attrs_at(arguments, index)),
            }
        });
        if is_variadic {
            p.write(if function.inputs(ir).is_empty() { "..." } else { ", ..." });
        }
        p.write(")");
        let outputs = function.outputs(ir);
        let bare = match outputs {
            [] => return,
            [only] => !only.is::<FunctionType>(ir) && attrs_at(results, 0).is_empty(),
            _ => false,
        };
        p.write(if bare { " -> " } else { " -> (" });
        p.list(outputs.iter().enumerate(), |p, (index, &ty)| print_typed(p, ty, attrs_at(results, index)));
        p.write(if bare { "" } else { ")" });
    }
}

/// The types, and their dictionaries unless all are empty.
fn split(cx: &Context, list: Vec<Typed>) -> Result<(Vec<Type>, Option<Attribute>)> {
    let types = list.iter().map(|&(ty, _)| ty).collect();
    if list.iter().all(|(_, attrs)| attrs.is_empty()) {
        return Ok((types, None));
    }
    let each: Result<Vec<_>> = list.into_iter().map(|(_, attrs)| Attribute::dictionary(cx, attrs)).collect();
    Ok((types, Some(Attribute::array(cx, each?))))
}

fn parse_outputs(p: &mut OpParser<'_>) -> Result<Vec<Typed>> {
    if !p.eat("->") {
        Ok(Vec::new())
    } else if p.peek("(") {
        p.delimited("(", ")", typed)
    } else {
        Ok(vec![(p.ty()?, Vec::new())])
    }
}

fn typed(p: &mut OpParser<'_>) -> Result<Typed> {
    Ok((p.ty()?, p.optional_attr_dict()?))
}

fn print_typed(p: &mut OpPrinter<'_>, ty: Type, attrs: &[NamedAttr]) {
    p.ty(ty);
    if !attrs.is_empty() {
        p.write(" ");
        p.attr_dict(attrs.iter().copied());
    }
}
