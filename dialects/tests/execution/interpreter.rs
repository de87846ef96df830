//! Runs the few ops that programs of calls and slots are made of. It shares no code with any fold or pass.

use std::collections::HashMap;

use odessa::interfaces::Branch;
use odessa::prelude::*;
use odessa_dialects::arith::{CmpIOp, CmpIPredicate, ConstantOp};
use odessa_dialects::cf::SwitchOp;
use odessa_dialects::func::{CallOp, FuncOp};

/// What the function `name` of `program` returns.
pub fn evaluate(program: &str, name: &str, arguments: &[i64]) -> i64 {
    let mut ir = Ir::new(&Context::new());
    let module = ir.parse(program).unwrap();
    let functions = module.walk(&ir).filter_map(|op| op.cast::<FuncOp>(&ir));
    let bodies = functions.map(|function| (function.sym_name(&ir).as_str(), function.body(&ir))).collect();
    Machine { ir: &ir, bodies, memory: Vec::new() }.call(name, arguments.to_vec())[0]
}

struct Machine<'a> {
    ir: &'a Ir,
    bodies: HashMap<&'a str, Region>,
    /// A pointer is an index into this.
    memory: Vec<i64>,
}

type Frame = HashMap<Value, i64>;

impl Machine<'_> {
    fn call(&mut self, name: &str, arguments: Vec<i64>) -> Vec<i64> {
        self.region(self.bodies[name], arguments, &mut Frame::new())
    }

    fn region(&mut self, region: Region, mut arguments: Vec<i64>, frame: &mut Frame) -> Vec<i64> {
        let ir = self.ir;
        let Some(mut block) = region.entry(ir) else { return Vec::new() };
        loop {
            frame.extend(block.arguments(ir).iter().copied().zip(arguments));
            let last = block.last_op(ir).unwrap();
            for op in block.ops(ir).take_while(|&op| op != last) {
                let operands = read(op.operands(ir), frame);
                let results = self.op(op, &operands, frame);
                frame.extend(op.results(ir).iter().copied().zip(results));
            }
            let operands = read(last.operands(ir), frame);
            let Some(branch) = last.interface::<dyn Branch>(ir) else { return operands };
            let taken = match last.cast::<SwitchOp>(ir) {
                Some(switch) => switch
                    .cases(ir)
                    .position(|case| case.to_i64() == Some(operands[0]))
                    .map_or(0, |at| at + 1),
                None => usize::from(last.successors(ir).len() == 2 && operands[0] == 0),
            };
            block = last.successors(ir)[taken];
            arguments = read(branch.successor_operands(ir, taken), frame);
        }
    }

    fn op(&mut self, op: Op, operands: &[i64], frame: &mut Frame) -> Vec<i64> {
        let ir = self.ir;
        let result = match (op.name(ir), operands) {
            ("arith.constant", _) => op.cast::<ConstantOp>(ir).unwrap().value(ir).as_i64(ir).unwrap(),
            ("arith.addi", &[a, b]) => a.wrapping_add(b),
            ("arith.subi", &[a, b]) => a.wrapping_sub(b),
            ("arith.muli", &[a, b]) => a.wrapping_mul(b),
            ("arith.xori", &[a, b]) => a ^ b,
            ("arith.andi", &[a, b]) => a & b,
            ("arith.cmpi", &[a, b]) if op.cast::<CmpIOp>(ir).unwrap().predicate(ir) == CmpIPredicate::Slt => {
                i64::from(a < b)
            }
            // No program may depend on it.
            ("ub.poison", _) => 0x0bad_0bad,
            ("memref.alloca", _) => {
                self.memory.push(0x0dead);
                self.memory.len() as i64 - 1
            }
            ("memref.load", &[pointer]) => self.memory[pointer as usize],
            ("memref.store", &[value, pointer]) => {
                self.memory[pointer as usize] = value;
                return Vec::new();
            }
            ("func.call", _) => {
                return self.call(op.cast::<CallOp>(ir).unwrap().callee(ir), operands.to_vec());
            }
            ("scf.if", &[test]) => {
                return self.region(op.regions(ir)[usize::from(test == 0)], Vec::new(), frame);
            }
            ("scf.for", &[from, to, step, ref start @ ..]) => {
                let trip = |carried, at| self.region(op.regions(ir)[0], [vec![at], carried].concat(), frame);
                return (from..to).step_by(step as usize).fold(start.to_vec(), trip);
            }
            (name, _) => panic!("can't run '{name}'"),
        };
        vec![result]
    }
}

fn read(values: &[Value], frame: &Frame) -> Vec<i64> {
    values.iter().map(|value| frame[value]).collect()
}
