//! A module's `target datalayout` and `target triple`.

use odessa::prelude::*;

use super::text::Quoted;
use crate::dlti::check::layout_numbers;
use crate::dlti::{DataLayoutEntryAttr, DataLayoutSpecAttr, FunctionPointerAlignmentAttr};
use crate::llvm::PointerType;
use crate::llvm::backend::Fields;

pub(super) fn target_lines(module: Fields<'_>) -> Result<String> {
    let mut lines = String::new();
    if let Some(layout) = module.text("llvm.data_layout") {
        lines += &format!("target datalayout = {}\n", Quoted(layout));
    } else if let Some(spec) = module.get::<DataLayoutSpecAttr>("dlti.dl_spec") {
        let mut parts = Vec::new();
        for entry in &spec.entries {
            parts.extend(layout_part(module.ir, entry.value(module.ir))?);
        }
        lines += &format!("target datalayout = {}\n", Quoted(parts.join("-")));
    }
    if let Some(triple) = module.text("llvm.target_triple") {
        lines += &format!("target triple = {}\n", Quoted(triple));
    }
    Ok(lines)
}

/// Nothing for an entry that has no meaning to LLVM, such as the width of `index`.
fn layout_part(cx: &Context, entry: &DataLayoutEntryAttr) -> Result<Option<String>> {
    let value = entry.value;
    let unfit = || odessa::error!("has the layout entry {} = {value}, which LLVM can't express", *entry.key);
    if let Some(ty) = entry.key.as_type(cx) {
        let head = match (ty.get::<PointerType>(cx), ty.bit_width(cx)) {
            _ if ty == Type::INDEX => return Ok(None),
            (Some(pointer), _) => format!("p{}", pointer.address_space),
            (None, Some(width)) if ty.float_format(cx).is_some() => format!("f{width}"),
            (None, Some(width)) => format!("i{width}"),
            (None, None) => return Err(unfit()),
        };
        let numbers = layout_numbers(value, cx).ok_or_else(unfit)?;
        return Ok(Some(numbers.iter().fold(head, |text, number| format!("{text}:{number}"))));
    }
    let numbered = |letter: char| value.as_i64(cx).map(|number| format!("{letter}{number}"));
    let part = match entry.key.as_text(cx).map_or("", |key| key.as_str()) {
        "dlti.endianness" => {
            value.as_text(cx).map(|order| if order.as_str() == "big" { "E" } else { "e" }.into())
        }
        "dlti.mangling_mode" => value.as_text(cx).map(|mode| format!("m:{mode}")),
        "dlti.program_memory_space" => numbered('P'),
        "dlti.global_memory_space" => numbered('G'),
        "dlti.alloca_memory_space" => numbered('A'),
        "dlti.stack_alignment" if value.as_i64(cx) == Some(0) => return Ok(None),
        "dlti.stack_alignment" => numbered('S'),
        "dlti.function_pointer_alignment" => match value.get::<FunctionPointerAlignmentAttr>(cx) {
            Some(pointer) if pointer.alignment == 0 => return Ok(None),
            Some(pointer) if pointer.function_dependent => Some(format!("Fn{}", pointer.alignment)),
            other => other.map(|pointer| format!("Fi{}", pointer.alignment)),
        },
        "dlti.legal_int_widths" => value.get::<odessa::DenseArrayAttr>(cx).map(|widths| {
            let widths: Vec<_> = widths.integers().map(|width| width.to_string()).collect();
            format!("n{}", widths.join(":"))
        }),
        _ => return Ok(None),
    };
    part.map(Some).ok_or_else(unfit)
}
