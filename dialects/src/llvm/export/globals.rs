//! Globals, aliases and indirect functions, and what they share with functions.

use odessa::prelude::*;
use odessa::{SymbolRefAttr, Text};

use super::Exporter;
use super::attributes::passed_through;
use super::constants::Constant;
use super::text::{Quoted, address_space, name, symbol, words};
use crate::llvm::backend::{Evaluator, Fields, returned_by};
use crate::llvm::{Linkage, PointerType, UnnamedAddr, Visibility};

impl Exporter<'_> {
    pub(super) fn global(&mut self, op: Op) -> Result<String> {
        let fields = self.fields(op);
        let ty = fields.require("global_type", Fields::ty)?;
        let initializer = match (linkage(fields), fields.attr("value"), returned_by(op, self.ir)) {
            // LLVM has no place for the value of a symbol that may not exist.
            (Linkage::ExternWeak, ..) | (Linkage::External, None, None) => None,
            (_, Some(value), _) => Some(self.literal(value, ty)?),
            (_, None, Some(value)) => Some(self.evaluate(value)?),
            (_, None, None) => Some(Constant::UNDEF),
        };
        let is_declaration = initializer.is_none() && linkage(fields) == Linkage::External;
        let mut line = words([
            format!("{} =", own_name(fields)?).as_str(),
            if is_declaration { "external" } else { "" },
            &linking(fields),
            fields.keyword("thread_local_", "thread_local"),
            &unnamed_address(fields),
            &address_space(fields.int("addr_space").unwrap_or(0)),
            fields.keyword("externally_initialized", "externally_initialized"),
            if fields.is_set("constant") { "constant" } else { "global" },
            &self.ty(ty)?,
        ]);
        if let Some(initializer) = initializer {
            line.push(' ');
            self.write_constant(&initializer, ty, &mut line)?;
        }
        for placement in placement(fields)? {
            line += &format!(", {placement}");
        }
        let attributes = self.groups.reference(&passed_through(fields, "target_specific_attrs")?);
        Ok(words([line, attributes]) + "\n")
    }

    pub(super) fn alias(&mut self, op: Op) -> Result<String> {
        let fields = self.fields(op);
        let Some(target) = returned_by(op, self.ir) else {
            bail!("can't be exported without what it stands for")
        };
        let head = words([
            linking(fields).as_str(),
            fields.keyword("thread_local_", "thread_local"),
            &unnamed_address(fields),
            "alias",
            &self.ty(fields.require("alias_type", Fields::ty)?)?,
        ]);
        Ok(format!("{} = {head}, {}\n", own_name(fields)?, self.typed_constant_of(target)?))
    }

    pub(super) fn ifunc(&mut self, op: Op) -> Result<String> {
        let fields = self.fields(op);
        let ty = self.ty(fields.require("i_func_type", Fields::ty)?)?;
        let head = words([&linking(fields), &unnamed_address(fields), "ifunc", &*ty]);
        let resolver = self.address_of(op, fields.require("resolver", Fields::symbol)?)?;
        Ok(format!("{} = {head}, {resolver}\n", own_name(fields)?))
    }

    /// The entries of `llvm.mlir.global_ctors` or its twin, whose functions are in `field`.
    pub(super) fn startup(&mut self, op: Op, field: &str) -> Result<Vec<String>> {
        let (fields, cx) = (self.fields(op), self.ir);
        let mut entries = Vec::new();
        let details = fields.list("priorities").iter().zip(fields.list("data"));
        for (&function, (priority, &data)) in fields.list(field).iter().zip(details) {
            let priority = priority.as_i64(cx).unwrap_or(0) as i32;
            let function = self.address_or_null(op, Some(function))?;
            let data = self.address_or_null(op, Some(data))?;
            entries.push(format!("{{ i32, ptr, ptr }} {{ i32 {priority}, {function}, {data} }}"));
        }
        Ok(entries)
    }

    /// The symbol that `user` names, after its pointer type.
    pub(super) fn address_of(&mut self, user: Op, name: &Text) -> Result<String> {
        let definition = self.symbols.symbol(user, name, self.ir);
        let space = definition.and_then(|op| self.fields(op).int("addr_space")).unwrap_or(0);
        Ok(format!("{} {}", self.ty(PointerType::of(self.ir, space as u32))?, symbol(name)?))
    }

    /// Null for anything but a reference to a symbol.
    pub(super) fn address_or_null(&mut self, user: Op, attr: Option<Attribute>) -> Result<String> {
        match attr.and_then(|attr| attr.get::<SymbolRefAttr>(self.ir)) {
            Some(reference) => self.address_of(user, reference.leaf().text(self.ir)),
            None => Ok("ptr null".into()),
        }
    }
}

pub(super) fn own_name(fields: Fields<'_>) -> Result<String> {
    symbol(fields.require("sym_name", Fields::text)?)
}

/// The linkage, the preemption and the visibility.
pub(super) fn linking(fields: Fields<'_>) -> String {
    let linkage = Some(linkage(fields)).filter(|&linkage| linkage != Linkage::External);
    words([
        linkage.map(|linkage| linkage.to_string()).unwrap_or_default(),
        fields.keyword("dso_local", "dso_local").into(),
        match fields.read::<Visibility>("visibility_") {
            None | Some(Visibility::Default) => String::new(),
            Some(visibility) => visibility.to_string(),
        },
    ])
}

pub(super) fn unnamed_address(fields: Fields<'_>) -> String {
    match fields.read::<UnnamedAddr>("unnamed_addr") {
        None | Some(UnnamedAddr::None) => String::new(),
        Some(kind) => kind.to_string(),
    }
}

/// The section, the comdat and the alignment, where there are such.
pub(super) fn placement(fields: Fields<'_>) -> Result<Vec<String>> {
    let mut all = Vec::new();
    all.extend(fields.text("section").map(|section| format!("section {}", Quoted(section))));
    if let Some(comdat) = fields.symbol("comdat") {
        all.push(format!("comdat({})", name('$', comdat)?));
    }
    all.extend(alignment(fields));
    Ok(all)
}

pub(super) fn alignment(fields: Fields<'_>) -> Option<String> {
    fields.int("alignment").filter(|&bytes| bytes != 0).map(|bytes| format!("align {bytes}"))
}

fn linkage(fields: Fields<'_>) -> Linkage {
    fields.read::<Linkage>("linkage").unwrap_or(Linkage::External)
}
