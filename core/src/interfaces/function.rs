//! Functions.

use super::{Symbol, VerifyAttribute};
use crate::ir::{Attribute, Context, DictionaryAttr, Dyn, FunctionType, Ir, NamedAttr, Op, Result, Type};
use crate::{bail, ensure, interface};

/// A symbol with a signature and one region, whose entry block takes the arguments.
///
/// The signature is the `function_type` attribute, and `arg_attrs` and `res_attrs` may hold a dictionary for
/// each argument and result. Override the methods where the signature is not a builtin function type.
#[interface(requires = [Symbol], regions = 1, verify = verify_function)]
pub trait Function {
    /// The types of its arguments.
    fn inputs<'a>(&self, ir: &'a Ir) -> &'a [Type] {
        builtin_signature(**self, ir).map_or(&[], |signature| &signature.inputs)
    }

    /// The types that it returns.
    fn outputs<'a>(&self, ir: &'a Ir) -> &'a [Type] {
        builtin_signature(**self, ir).map_or(&[], |signature| &signature.results)
    }

    /// Whether the body sees a copy in place of what a call passes at `index`, as with a pointer to a structure that
    /// is passed by value. Nothing that is known of the one then holds for the other.
    fn copies_argument(&self, _ir: &Ir, _index: usize) -> bool {
        false
    }

    /// The `function_type` that it would have with other inputs and outputs.
    fn signature_with(&self, cx: &Context, inputs: &[Type], outputs: &[Type]) -> Result<Type> {
        Ok(Type::function(cx, inputs.iter().copied(), outputs.iter().copied()))
    }
}

impl Dyn<dyn Function> {
    /// Changes its signature. Its entry block stays as it is.
    pub fn set_signature(self, ir: &mut Ir, inputs: &[Type], outputs: &[Type]) -> Result {
        let signature = Attribute::of_type(ir, self.signature_with(ir, inputs, outputs)?);
        self.set_attr(ir, "function_type", signature)
    }

    /// The attributes of the argument at `index`.
    pub fn argument_attrs(self, ir: &Ir, index: usize) -> &[NamedAttr] {
        dictionary_at(*self, "arg_attrs", index, ir).unwrap_or_default()
    }

    /// The attributes of the result at `index`.
    pub fn result_attrs(self, ir: &Ir, index: usize) -> &[NamedAttr] {
        dictionary_at(*self, "res_attrs", index, ir).unwrap_or_default()
    }
}

#[inline]
fn builtin_signature(op: Op, ir: &Ir) -> Option<&FunctionType> {
    op.attr(ir, "function_type")?.as_type(ir)?.get(ir)
}

fn dictionary_at<'a>(op: Op, list: &str, index: usize, ir: &'a Ir) -> Option<&'a [NamedAttr]> {
    Some(&op.attr(ir, list)?.as_array(ir)?.get(index)?.get::<DictionaryAttr>(ir)?.entries)
}

fn verify_function(function: Dyn<dyn Function>, ir: &Ir) -> Result {
    let op = *function;
    let inputs = function.inputs(ir);
    verify_attr_list(op, "arg_attrs", "argument", inputs.len(), ir, |owner, index, attr| {
        owner.verify_argument_attribute(op, index, attr, ir)
    })?;
    verify_attr_list(op, "res_attrs", "result", function.outputs(ir).len(), ir, |owner, index, attr| {
        owner.verify_result_attribute(op, index, attr, ir)
    })?;
    let Some(entry) = op.regions(ir).first().and_then(|body| body.entry(ir)) else { return Ok(()) };
    ensure!(
        entry.argument_types(ir).eq(inputs.iter().copied()),
        "takes {inputs}, but the arguments of its entry block are {}",
        entry.argument_types(ir).collect::<Vec<_>>()
    );
    Ok(())
}

/// Checks the attribute `list`, which has a dictionary for each of `count` arguments or results.
fn verify_attr_list(
    op: Op,
    list: &str,
    what: &str,
    count: usize,
    ir: &Ir,
    ask_dialect: impl Fn(&dyn VerifyAttribute, usize, NamedAttr) -> Result,
) -> Result {
    let Some(found) = op.attr(ir, list).and_then(|attr| attr.as_array(ir)).map(<[_]>::len) else {
        return Ok(());
    };
    ensure!(found == count, "'{list}' must have one element for each {what}: {count}, not {found}");
    for index in 0..count {
        let Some(attrs) = dictionary_at(op, list, index, ir) else {
            bail!("'{list}' must hold dictionaries")
        };
        for &attr in attrs {
            ensure!(
                attr.name.text(ir).contains('.'),
                "attribute '{}' of {what} #{index} needs a dialect prefix in its name",
                attr.name
            );
            if let Some(owner) =
                attr.dialect(ir).and_then(|dialect| dialect.interface::<dyn VerifyAttribute>())
            {
                ask_dialect(owner, index, attr)?;
            }
        }
    }
    Ok(())
}
