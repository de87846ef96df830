//! The syntax of functions.

use crate::interfaces::{Function, Visibility};
use crate::ir::{Attribute, Op, OpState, Region, Result, Type};
use crate::message;
use crate::text::{OpParser, OpPrinter, RegionStyle, Signature};

/// `private @name(%a: i32 {attrs}) -> (f32 {attrs}) attributes {…} { … }`, for any [`Function`] op whose
/// signature is a builtin function type: `parse = FunctionSyntax::parse, print = FunctionSyntax::print`.
#[derive(Debug)]
pub struct FunctionSyntax;

/// What the syntax spells out.
const SPELLED: [&str; 5] = ["sym_name", "sym_visibility", "function_type", "arg_attrs", "res_attrs"];

/// The others of those may be in the dictionary instead, as in MLIR.
const NOT_IN_DICTIONARY: [&str; 3] = ["sym_name", "sym_visibility", "function_type"];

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

        let signature = Signature::parse(p, false)?;
        let ty = Type::function(cx, signature.inputs, signature.outputs);
        state.set_attr_now(cx, "function_type", Attribute::of_type(cx, ty))?;
        for (name, list) in [("arg_attrs", signature.arg_attrs), ("res_attrs", signature.res_attrs)] {
            if let Some(list) = list {
                state.set_attr_now(cx, name, list)?;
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
        let body = p.region(&signature.arguments)?;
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
        Signature::print(p, *function, false);
        p.op_attrs_with_keyword(&SPELLED);
        if !body.is_empty(ir) {
            p.write(" ");
            p.region(body, RegionStyle::UNLABELLED);
        }
    }
}
