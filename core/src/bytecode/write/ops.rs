//! Ops, blocks and regions. `read/ops.rs` tells how values are numbered.

use super::Encoder;
use super::bytes::PushNumber;
use super::properties::Properties;
use super::tables::OpNames;
use crate::bytecode::format::{has, section};
use crate::ir::{Block, Ir, Location, Op, Region, Result, Value};
use crate::support::stack::deeper;
use crate::traits::IsolatedFromAbove;
use crate::{ensure, message};

/// The length of a section of regions is filled in afterwards, so it has this many bytes whatever it is.
const LENGTH_BYTES: usize = 5;

/// The section of ops, and the tables that only ops refer to.
pub(super) struct Written<'a> {
    pub ops: Vec<u8>,
    pub names: OpNames<'a>,
    pub properties: Properties<'a>,
}

pub(super) fn write<'a>(root: Op, ir: &'a Ir, out: &mut Encoder<'a>) -> Result<Written<'a>> {
    let mut writer = OpWriter {
        ir,
        out,
        bytes: Vec::new(),
        names: OpNames::default(),
        properties: Properties::default(),
        values: Vec::new(),
        value_places: vec![0; ir.value_count()],
        first_value: 0,
        blocks: Vec::new(),
        block_places: vec![0; ir.block_count()],
        first_block: 0,
    };
    // The top level is like a block of one op.
    writer.bytes.push_flagged(1, false);
    writer.op(root, 0)?;
    writer.out.encode_waiting();
    Ok(Written { ops: writer.bytes, names: writer.names, properties: writer.properties })
}

struct OpWriter<'w, 'a> {
    ir: &'a Ir,
    out: &'w mut Encoder<'a>,
    bytes: Vec<u8>,
    names: OpNames<'a>,
    properties: Properties<'a>,
    /// Those of the open regions.
    values: Vec<Value>,
    /// By value, its place in `values`. That is stale, and holds another or none, if the value is out of sight.
    value_places: Vec<u32>,
    /// The place of the value with the number 0.
    first_value: usize,
    /// The same for blocks, each with the count of its ops.
    blocks: Vec<(Block, u64)>,
    block_places: Vec<u32>,
    first_block: usize,
}

impl OpWriter<'_, '_> {
    fn op(&mut self, op: Op, depth: usize) -> Result {
        let ir = self.ir;
        let name = self.names.index(op, ir);
        self.bytes.push_count(name);
        let mask_at = self.bytes.len();
        let mut mask = 0;
        self.bytes.push(mask);
        self.bytes.push_number(self.out.entries.location_index(op.location(ir)));
        if let attributes @ [_, ..] = op.discardable_attrs(ir) {
            mask |= has::ATTRIBUTES;
            self.bytes.push_number(self.out.entries.dictionary_index(attributes));
        }
        if let Some(index) = self.properties.index(op, (name, &mut self.names.all[name]), ir, self.out) {
            mask |= has::PROPERTIES;
            self.bytes.push_number(index);
        }
        if let results @ [_, ..] = op.results(ir) {
            mask |= has::RESULTS;
            self.bytes.push_count(results.len());
            for result in results {
                self.bytes.push_number(self.out.entries.type_index(result.ty(ir)));
            }
        }
        if !op.operands(ir).is_empty() {
            mask |= has::OPERANDS;
            self.operands(op)?;
        }
        if !op.successors(ir).is_empty() {
            mask |= has::SUCCESSORS;
            self.successors(op)?;
        }
        self.out.encode_waiting();
        if !op.regions(ir).is_empty() {
            mask |= has::REGIONS;
            deeper(depth, || self.regions(op, depth + 1))?;
        }
        self.bytes[mask_at] = mask;
        Ok(())
    }

    fn operands(&mut self, op: Op) -> Result {
        let operands = op.operands(self.ir);
        self.bytes.push_count(operands.len());
        for (index, operand) in operands.iter().enumerate() {
            let place = self.value_places[operand.index()] as usize;
            if place < self.first_value || self.values.get(place) != Some(operand) {
                let problem =
                    message!("can't be written as bytecode: operand #{index} is defined out of its reach");
                return Err(op.error(self.ir, problem));
            }
            self.bytes.push_count(place - self.first_value);
        }
        Ok(())
    }

    fn successors(&mut self, op: Op) -> Result {
        let successors = op.successors(self.ir);
        self.bytes.push_count(successors.len());
        for (index, &successor) in successors.iter().enumerate() {
            let place = self.block_places[successor.index()] as usize;
            if place < self.first_block || self.blocks.get(place).is_none_or(|&(block, _)| block != successor)
            {
                let problem =
                    message!("can't be written as bytecode: successor #{index} is in another region");
                return Err(op.error(self.ir, problem));
            }
            self.bytes.push_count(place - self.first_block);
        }
        Ok(())
    }

    fn regions(&mut self, op: Op, depth: usize) -> Result {
        let ir = self.ir;
        let regions = op.regions(ir);
        let is_isolated = op.has::<IsolatedFromAbove>(ir) && op.blocks(ir).next().is_some();
        self.bytes.push_flagged(regions.len() as u64, is_isolated);
        if !is_isolated {
            return regions.iter().try_for_each(|&region| self.region(region, depth));
        }
        self.bytes.push(section::OPS);
        self.bytes.extend([0; LENGTH_BYTES]);
        let start = self.bytes.len();
        let outer_first = std::mem::replace(&mut self.first_value, self.values.len());
        regions.iter().try_for_each(|&region| self.region(region, depth))?;
        self.first_value = outer_first;
        let length = (self.bytes.len() - start) as u64;
        ensure!(length >> (7 * LENGTH_BYTES) == 0, "the ops take {length} bytes, which is too many");
        let encoded = ((length << 1 | 1) << (LENGTH_BYTES - 1)).to_le_bytes();
        self.bytes[start - LENGTH_BYTES..start].copy_from_slice(&encoded[..LENGTH_BYTES]);
        Ok(())
    }

    fn region(&mut self, region: Region, depth: usize) -> Result {
        let outer_values = self.values.len();
        let outer_first = std::mem::replace(&mut self.first_block, self.blocks.len());
        self.number(region);
        self.bytes.push_count(self.blocks.len() - self.first_block);
        if !region.is_empty(self.ir) {
            self.bytes.push_count(self.values.len() - outer_values);
        }
        for place in self.first_block..self.blocks.len() {
            let (block, op_count) = self.blocks[place];
            self.block(block, op_count, depth)?;
        }
        self.values.truncate(outer_values);
        self.blocks.truncate(self.first_block);
        self.first_block = outer_first;
        Ok(())
    }

    /// Brings the blocks and values of `region` in sight, since an op may use those that follow it.
    fn number(&mut self, region: Region) {
        let ir = self.ir;
        for block in region.blocks(ir) {
            self.number_values(block.arguments(ir));
            let mut op_count = 0;
            for op in block.ops(ir) {
                self.number_values(op.results(ir));
                op_count += 1;
            }
            self.block_places[block.index()] = self.blocks.len() as u32;
            self.blocks.push((block, op_count));
        }
    }

    #[inline]
    fn number_values(&mut self, values: &[Value]) {
        for &value in values {
            self.value_places[value.index()] = self.values.len() as u32;
            self.values.push(value);
        }
    }

    fn block(&mut self, block: Block, op_count: u64, depth: usize) -> Result {
        let ir = self.ir;
        let arguments = block.arguments(ir);
        self.bytes.push_flagged(op_count, !arguments.is_empty());
        if !arguments.is_empty() {
            self.bytes.push_count(arguments.len());
            for argument in arguments {
                let location = argument.location(ir);
                let has_location = location != Location::UNKNOWN;
                self.bytes.push_flagged(self.out.entries.type_index(argument.ty(ir)), has_location);
                if has_location {
                    self.bytes.push_number(self.out.entries.location_index(location));
                }
            }
            // No order of uses follows.
            self.bytes.push(0);
        }
        block.ops(ir).try_for_each(|op| self.op(op, depth))
    }
}
