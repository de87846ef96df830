//! The syntax of functions.

use crate::interfaces::{Function, Visibility};
use crate::ir::{Attribute, DictionaryAttr, Dyn, FunctionType, NamedAttr, Op, OpState, Region, Result, Type};
use crate::message;
use crate::text::{OpParser, OpPrinter, RegionArgument, RegionStyle};

/// `private @name(%a: i32 {attrs}) -> (f32 {attrs}) attributes {…} { … }`, for any [`Function`] op whose
/// signature is a builtin function type: `parse = FunctionSyntax::parse, print = FunctionSyntax::print`.
#[derive(Debug)]
pub struct FunctionSyntax;

/// What the syntax spells out.
const SPELLED: [&str; 5] = ["sym_name", "sym_visibility", "function_type", "arg_attrs", "res_attrs"];

/// The others of those may be in the dictionary instead, as in MLIR.
const NOT_IN_DICTIONARY: [&str; 3] = ["sym_name", "sym_visibility", "function_type"];

/// An input or an output, with its dictionary.
type Typed = (Type, Vec<NamedAttr>);

impl FunctionSyntax {
    /// Reads what follows the op's name.
    pub fn parse(p: &mut OpParser<'_>) -> Result<OpState<'static>> {
        let cx = p.context();
        let mut state = p.op_state()?;
        if let Some(keyword) = p.peek_keyword().filter(|keyword| Visibility::from_keyword(keyword).is_some())
        {
            p.expect(keyword)?;
            state.set_attr_now(cx, "sym_visibility", Attribute::string(cx, keyword))?;
        }
        state.set_attr_now(cx, "sym_name", Attribute::string(cx, p.symbol_name()?))?;

        let (inputs, named) = parse_inputs(p)?;
        let outputs = parse_outputs(p)?;
        let signature =
            Type::function(cx, inputs.iter().map(|&(ty, _)| ty), outputs.iter().map(|&(ty, _)| ty));
        state.set_attr_now(cx, "function_type", Attribute::of_type(cx, signature))?;
        for (name, list) in [("arg_attrs", inputs), ("res_attrs", outputs)] {
            if list.iter().any(|(_, attrs)| !attrs.is_empty()) {
                let each: Result<Vec<_>> =
                    list.into_iter().map(|(_, attrs)| Attribute::dictionary(cx, attrs)).collect();
                state.set_attr_now(cx, name, Attribute::array(cx, each?))?;
            }
        }

        let position = p.position();
        p.op_attrs_with_keyword()?;
        let mut written = p.written_attrs().iter().map(|attr| attr.name);
        if let Some(name) = written.find(|name| NOT_IN_DICTIONARY.contains(&name.text(cx).as_str())) {
            return Err(p.error_at(
                position,
                message!("'{name}' is part of the syntax, so it can't be in the dictionary"),
            ));
        }
        let position = p.position();
        if !p.peek("{") {
            return Ok(state.region(Region::new(p.ir())));
        }
        let body = p.region(&named)?;
        if body.is_empty(p.ir()) {
            return Err(p.error_at(position, "a function's body can't be empty; leave it out to declare one"));
        }
        Ok(state.region(body))
    }

    /// Writes what follows the op's name.
    pub fn print(op: Op, p: &mut OpPrinter<'_>) {
        let ir = p.ir();
        let plain = |name| op.attr(ir, name).is_none_or(|attr| attr.ty(ir) == Some(Type::NONE));
        let function =
            op.interface::<dyn Function>(ir).filter(|_| plain("sym_name") && plain("sym_visibility"));
        let (Some(function), Some(name), &[body]) = (function, op.symbol_name(ir), op.regions(ir)) else {
            return p.fall_back_to_generic();
        };
        p.write(" ");
        if let Some(visibility) = op.attr(ir, "sym_visibility").and_then(|attr| attr.as_text(ir)) {
            p.write(visibility);
            p.write(" ");
        }
        p.symbol_name(name);
        print_signature(p, function, body);
        p.op_attrs_with_keyword(&SPELLED);
        if !body.is_empty(ir) {
            p.write(" ");
            p.region(body, RegionStyle::UNLABELLED);
        }
    }
}

/// The inputs, and the body's arguments if the inputs are named. Either all are, or none.
fn parse_inputs(p: &mut OpParser<'_>) -> Result<(Vec<Typed>, Vec<RegionArgument>)> {
    let mut arguments = Vec::new();
    let mut are_named = None;
    let inputs = p.delimited("(", ")", |p| {
        if !*are_named.get_or_insert(p.peek_value()) {
            let input = typed(p)?;
            // A declaration has no argument that could keep a location.
            p.trailing_location()?;
            return Ok(input);
        }
        let mut argument = p.typed_argument(true)?;
        let input = (argument.ty, std::mem::take(&mut argument.attrs));
        arguments.push(argument);
        Ok(input)
    })?;
    Ok((inputs, arguments))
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

fn print_signature(p: &mut OpPrinter<'_>, function: Dyn<dyn Function>, body: Region) {
    let ir = p.ir();
    let [arguments, results] = ["arg_attrs", "res_attrs"].map(|name| function.attr(ir, name)?.as_array(ir));
    let attrs_at = |list: Option<&[Attribute]>, index: usize| {
        let dictionary = list.and_then(|list| list.get(index)?.get::<DictionaryAttr>(ir));
        dictionary.map_or(&[][..], |dictionary| &dictionary.entries)
    };
    p.write("(");
    p.list(function.inputs(ir).iter().enumerate(), |p, (index, &ty)| match body.arguments(ir).get(index) {
        Some(&argument) => p.typed_argument(argument, attrs_at(arguments, index)),
        None => print_typed(p, ty, attrs_at(arguments, index)),
    });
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
