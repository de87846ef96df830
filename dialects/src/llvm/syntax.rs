//! Pieces of syntax that several ops share.

use odessa::prelude::*;
use odessa::text::{ParamSyntax, UnresolvedOperand};
use odessa::{DictionaryAttr, Lists, NamedAttr, Text};

/// Reads a case of an enum, if one is next as a bare word.
pub(super) fn optional_case<E: EnumKind>(p: &mut OpParser<'_>) -> Option<E> {
    let case = p.peek_keyword().and_then(E::from_keyword)?;
    p.optional_keyword();
    Some(case)
}

/// Writes a space and `case`, unless it is the `implied` one.
pub(super) fn print_case_unless<E: EnumKind>(p: &mut OpPrinter<'_>, case: E, implied: E) {
    if case != implied {
        p.write(" ");
        case.print(p);
    }
}

/// Reads `keyword(…)`, if that is next.
pub(super) fn optional_clause<T>(
    p: &mut OpParser<'_>,
    keyword: &str,
    inside: impl FnOnce(&mut OpParser<'_>) -> Result<T>,
) -> Result<Option<T>> {
    if !p.eat(keyword) {
        return Ok(None);
    }
    p.expect("(")?;
    let value = inside(p)?;
    p.expect(")")?;
    Ok(Some(value))
}

/// Writes ` keyword(attr)`, if there is an attribute.
pub(super) fn print_clause(p: &mut OpPrinter<'_>, keyword: &str, attr: Option<Attribute>) {
    if let Some(attr) = attr {
        p.display(format_args!(" {keyword}("));
        p.attribute(attr);
        p.write(")");
    }
}

/// Reads `^block` or `^block(%a, %b : i32, f32)`.
pub(super) fn parse_edge(p: &mut OpParser<'_>) -> Result<(Block, Vec<Value>)> {
    let block = p.successor()?;
    if !p.eat("(") {
        return Ok((block, Vec::new()));
    }
    let (operands, types) = p.typed_operands()?;
    p.expect(")")?;
    Ok((block, p.resolve_all(&operands, &types)?))
}

pub(super) fn print_edge(p: &mut OpPrinter<'_>, block: Block, operands: &[Value]) {
    p.successor(block);
    if !operands.is_empty() {
        p.write("(");
        p.typed_operands(operands);
        p.write(")");
    }
}

/// Further operands of a call, in lists with a tag each: `["align"(%p, %n : !llvm.ptr, i32), "cold"()]`.
#[derive(Default)]
pub(super) struct Bundles {
    pub operands: Vec<Vec<Value>>,
    pub tags: Option<Attribute>,
}

impl Bundles {
    pub fn parse(p: &mut OpParser<'_>) -> Result<Bundles> {
        if !p.peek("[") {
            return Ok(Bundles::default());
        }
        let cx = p.context();
        let bundles = p.delimited("[", "]", |p| {
            let tag = Attribute::string(cx, p.string()?);
            p.expect("(")?;
            let (operands, types) = if p.peek(")") { Default::default() } else { p.typed_operands()? };
            p.expect(")")?;
            Ok((tag, p.resolve_all(&operands, &types)?))
        })?;
        let (tags, operands): (Vec<_>, _) = bundles.into_iter().unzip();
        Ok(Bundles { operands, tags: (!tags.is_empty()).then(|| Attribute::array(cx, tags)) })
    }

    pub fn print(p: &mut OpPrinter<'_>, operands: Lists<'_>, tags: Option<&[Attribute]>) {
        if operands.len() == 0 {
            return;
        }
        p.write(" [");
        p.list(operands.zip(tags.unwrap_or_default()), |p, (operands, tag)| {
            let cx = p.context();
            p.string(tag.as_text(cx).map_or(&[][..], Text::as_bytes));
            p.write("(");
            if !operands.is_empty() {
                p.typed_operands(operands);
            }
            p.write(")");
        });
        p.write("]");
    }

    pub fn check(cx: &Context, operands: Lists<'_>, tags: Option<&[Attribute]>) -> Result {
        let tags = tags.unwrap_or_default();
        ensure!(tags.iter().all(|tag| tag.is::<StringAttr>(cx)), "needs strings as the tags of its bundles");
        ensure!(tags.len() == operands.len(), "has {} bundles, but {} tags", operands.len(), tags.len());
        Ok(())
    }
}

/// The types of a call, each with its attributes: `(i32 {llvm.noundef}, f32) -> (i8 {llvm.signext})`.
pub(super) struct CallSignature {
    pub arguments: Vec<Value>,
    pub result: Option<Type>,
    pub arg_attrs: Option<Attribute>,
    pub res_attrs: Option<Attribute>,
}

impl CallSignature {
    /// Reads the types of `arguments`, and of the result.
    pub fn parse(p: &mut OpParser<'_>, arguments: &[UnresolvedOperand]) -> Result<CallSignature> {
        let cx = p.context();
        let inputs = p.delimited("(", ")", parse_typed)?;
        p.expect("->")?;
        let outputs =
            if p.peek("(") { p.delimited("(", ")", parse_typed)? } else { vec![(p.ty()?, Vec::new())] };
        ensure!(outputs.len() <= 1, "has at most one result, but is given {}", outputs.len());
        let result = outputs.first().map(|&(ty, _)| ty);
        ensure!(
            !result.is_some_and(|ty| ty.is::<super::VoidType>(cx)),
            "returns 'void', which is written '()'"
        );
        let types: Vec<_> = inputs.iter().map(|&(ty, _)| ty).collect();
        Ok(CallSignature {
            arguments: p.resolve_all(arguments, &types)?,
            result,
            arg_attrs: dictionaries(cx, inputs)?,
            res_attrs: dictionaries(cx, outputs)?,
        })
    }

    pub fn print(
        p: &mut OpPrinter<'_>,
        call: Op,
        arguments: &[Value],
        [arg_attrs, res_attrs]: [Option<Attribute>; 2],
    ) {
        let ir = p.ir();
        p.write("(");
        p.list(arguments.iter().enumerate(), |p, (index, argument)| {
            print_typed(p, argument.ty(ir), attrs_at(ir, arg_attrs, index));
        });
        p.write(") -> ");
        let Some(result) = call.result_types(ir).next() else { return p.write("()") };
        match attrs_at(ir, res_attrs, 0) {
            [] => p.ty(result),
            attrs => {
                p.write("(");
                print_typed(p, result, attrs);
                p.write(")");
            }
        }
    }
}

fn parse_typed(p: &mut OpParser<'_>) -> Result<(Type, Vec<NamedAttr>)> {
    Ok((p.ty()?, p.optional_attr_dict()?))
}

fn print_typed(p: &mut OpPrinter<'_>, ty: Type, attrs: &[NamedAttr]) {
    p.ty(ty);
    if !attrs.is_empty() {
        p.write(" ");
        p.attr_dict(attrs.iter().copied());
    }
}

/// An array with a dictionary for each type, unless all are empty.
fn dictionaries(cx: &Context, list: Vec<(Type, Vec<NamedAttr>)>) -> Result<Option<Attribute>> {
    if list.iter().all(|(_, attrs)| attrs.is_empty()) {
        return Ok(None);
    }
    let each: Result<Vec<_>> = list.into_iter().map(|(_, attrs)| Attribute::dictionary(cx, attrs)).collect();
    Ok(Some(Attribute::array(cx, each?)))
}

/// The entries of the dictionary at `index` in an array of them.
pub(super) fn attrs_at(cx: &Context, list: Option<Attribute>, index: usize) -> &[NamedAttr] {
    let dictionary = list.and_then(|list| list.as_array(cx)?.get(index)?.get::<DictionaryAttr>(cx));
    dictionary.map_or(&[], |dictionary| &dictionary.entries)
}
