//! Blocks, and the ways from one to another.

use cranelift_codegen::ir::{self as clif, BlockArg, InstBuilder, TrapCode};
use cranelift_frontend::Switch;

use super::{Code, Number};
use crate::llvm::jit::shapes::Lane;

const TRAP: TrapCode = TrapCode::unwrap_user(1);

fn block_arguments(numbers: &[Number]) -> Vec<BlockArg> {
    numbers.iter().map(|number| number.register.into()).collect()
}

impl Code<'_> {
    pub fn new_block(&self) -> clif::Block {
        self.builder.borrow_mut().create_block()
    }

    pub fn add_parameter(&self, block: clif::Block, lane: Lane) -> Number {
        Number { register: self.builder.borrow_mut().append_block_param(block, lane.register()), lane }
    }

    /// Goes on writing in `block`. The block so far must have been ended.
    pub fn enter(&self, block: clif::Block) {
        self.builder.borrow_mut().switch_to_block(block);
    }

    pub fn jump(&self, block: clif::Block, arguments: &[Number]) {
        self.add_instruction(|ins| ins.jump(block, &block_arguments(arguments)));
    }

    pub fn branch(&self, condition: Number, yes: (clif::Block, &[Number]), no: (clif::Block, &[Number])) {
        let [for_yes, for_no] = [yes.1, no.1].map(block_arguments);
        self.add_instruction(|ins| ins.brif(condition.register, yes.0, &for_yes, no.0, &for_no));
    }

    /// The blocks take no arguments. Of two cases with one value, the first counts.
    pub fn switch(&self, key: Number, cases: &[(u128, clif::Block)], otherwise: clif::Block) {
        let mut switch = Switch::new();
        for &(value, block) in cases {
            if !switch.entries().contains_key(&value) {
                switch.set_entry(value, block);
            }
        }
        // Cranelift compares a key of 64 bits or fewer with signed constants, so a narrower one must leave room.
        let key = if key.width() < 64 && key.width() >= 32 { self.resize(key, 64) } else { key };
        let key = if key.width() < 32 { self.resize(key, 32) } else { key };
        switch.emit(&mut self.builder.borrow_mut(), key.register, otherwise);
    }

    pub fn leave(&self, results: &[clif::Value]) {
        self.add_instruction(|ins| ins.return_(results));
    }

    /// Ends the block by stopping the program.
    pub fn trap(&self) {
        self.add_instruction(|ins| ins.trap(TRAP));
    }

    pub fn trap_if(&self, condition: Number) {
        self.add_instruction(|ins| ins.trapnz(condition.register, TRAP));
    }
}
