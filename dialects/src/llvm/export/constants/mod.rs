//! Constants. LLVM has no instruction for one: it is spelled out wherever it is used.

mod write;

use std::rc::Rc;

use odessa::prelude::*;
use odessa::{Name, Text};
use rustc_hash::FxHashMap;

pub(super) use write::scalar_text;

use super::Exporter;
use super::body::{address_flags, address_indices, block_label, overflow_flags};
use super::text::{symbol, words};
use crate::llvm::backend::{self, Evaluator, Fields, ensure_fits};
use crate::llvm::{BlockAddressAttr, BlockTagAttr};

/// The position of the block that holds each `llvm.blocktag`, by its function and its tag.
pub(super) type TaggedBlocks = FxHashMap<Name, FxHashMap<u32, usize>>;

/// What the linker works out is held as its text.
pub(super) type Constant = backend::Constant<Rc<str>>;

fn expression(text: String) -> Result<Constant> {
    ensure_fits(text.len())?;
    Ok(Constant::Symbolic(text.into()))
}

impl<'ir> Evaluator<'ir> for Exporter<'ir> {
    type Symbolic = Rc<str>;

    fn ir(&self) -> &'ir Ir {
        self.ir
    }

    fn address(&mut self, name: &Text) -> Result<Constant> {
        expression(symbol(name)?)
    }

    fn local_equivalent(&mut self, function: &Text) -> Result<Constant> {
        expression(format!("dso_local_equivalent {}", symbol(function)?))
    }

    fn expression(&mut self, op: Op, name: &str, ty: Type, operands: &[Constant]) -> Result<Constant> {
        let fields = self.fields(op);
        match name {
            "blockaddress" => expression(self.block_address(op)?),
            "getelementptr" => {
                let typed = self.typed_operands(op, operands)?;
                let pointee = self.ty(fields.require("elem_type", Fields::ty)?)?;
                expression(format!(
                    "{} ({pointee}, {})",
                    words([name, &address_flags(fields)]),
                    address_indices(fields, typed)
                ))
            }
            "trunc" | "ptrtoint" | "inttoptr" | "bitcast" | "addrspacecast" => expression(format!(
                "{name} ({} to {})",
                self.typed_operands(op, operands)?.concat(),
                self.ty(ty)?
            )),
            "add" | "sub" | "xor" | "extractelement" | "insertelement" => {
                let typed = self.typed_operands(op, operands)?.join(", ");
                expression(format!("{} ({typed})", words([name, &overflow_flags(fields)])))
            }
            _ => bail!("can't be exported here, where LLVM needs a constant"),
        }
    }
}

impl Exporter<'_> {
    /// The constant that `value` comes to, after its type.
    pub(super) fn typed_constant_of(&mut self, value: Value) -> Result<String> {
        let constant = self.evaluate(value)?;
        self.typed(&constant, value.ty(self.ir))
    }

    fn typed(&mut self, constant: &Constant, ty: Type) -> Result<String> {
        let mut text = String::new();
        self.write_typed(constant, ty, &mut text)?;
        Ok(text)
    }

    fn typed_operands(&mut self, op: Op, operands: &[Constant]) -> Result<Vec<String>> {
        operands.iter().zip(op.operand_types(self.ir)).map(|(operand, ty)| self.typed(operand, ty)).collect()
    }

    fn block_address(&mut self, op: Op) -> Result<String> {
        let ir = self.ir;
        let address = self.fields(op).require("block_addr", Fields::get::<BlockAddressAttr>)?;
        let name = address.function.value(ir);
        let function = self.symbols.symbol(op, name, ir);
        let positions = self
            .tagged_blocks
            .entry(Name::new(ir, name))
            .or_insert_with(|| function.map(|function| tagged_positions(function, ir)).unwrap_or_default());
        let Some(&position) = positions.get(&address.tag.value(ir).id) else {
            bail!("can't be exported, since no block of '{name}' has its tag")
        };
        Ok(format!("blockaddress({}, %{})", symbol(name)?, block_label(position)))
    }
}

fn tagged_positions(function: Op, ir: &Ir) -> FxHashMap<u32, usize> {
    let mut positions = FxHashMap::default();
    for (position, block) in function.regions(ir).iter().flat_map(|body| body.blocks(ir)).enumerate() {
        let tags = block.ops(ir).filter_map(|op| Fields { op, ir }.get::<BlockTagAttr>("tag"));
        positions.extend(tags.map(|tag| (tag.id, position)));
    }
    positions
}
