//! Random edits leave the IR equal to a model of plain lists.

use std::collections::BTreeMap;

use fastrand::Rng;
use odessa::Use;
use odessa::prelude::*;

use super::{for_seeds, pick, some};

#[dialect(name = "edits")]
struct Edits;

#[op(dialect = Edits, name = "node")]
struct NodeOp {
    many: Vec<Operand>,
    lists: Vec<Vec<Operand>>,
    maybe: Option<Operand>,
    result: OpResult<I1>,
}

/// An op as plain lists: `many`, then each of `lists`, then `maybe`.
type Node = Vec<Vec<Value>>;

struct Model {
    blocks: Vec<(Block, Vec<NodeOp>)>,
    nodes: BTreeMap<Op, Node>,
    values: Vec<Value>,
}

impl Model {
    fn random_point(&self, rng: &mut Rng) -> (usize, usize, InsertPoint) {
        let index = rng.usize(..self.blocks.len());
        let (block, ops) = &self.blocks[index];
        // Often the same place, which uses up the gaps between the ops' numbers.
        let at = if rng.u8(..4) > 0 { ops.len().min(1) } else { rng.usize(..=ops.len()) };
        let point = match (rng.bool(), at.checked_sub(1), ops.get(at)) {
            (true, Some(before), _) => InsertPoint::After(*ops[before]),
            (true, None, _) => InsertPoint::Start(*block),
            (false, _, Some(next)) => InsertPoint::Before(**next),
            (false, _, None) => InsertPoint::End(*block),
        };
        (index, at, point)
    }

    fn random_node(&self, rng: &mut Rng) -> Node {
        let values = |rng: &mut Rng, most| some(rng, most, |rng| pick(rng, &self.values));
        [vec![values(rng, 3)], some(rng, 2, |rng| values(rng, 2)), vec![values(rng, 1)]].concat()
    }

    fn take_out(&mut self, op: NodeOp) {
        self.blocks.iter_mut().for_each(|(_, ops)| ops.retain(|&other| other != op));
    }

    fn edit(&mut self, rng: &mut Rng, ir: &mut Ir) -> Result {
        let node = self.random_node(rng);
        let ops = self.nodes.keys().copied().collect::<Vec<_>>();
        let [many, lists @ .., maybe] = &node[..] else { unreachable!() };
        let op = rng.choice(ops).and_then(|op| op.cast::<NodeOp>(ir));
        match (rng.u8(..8), op) {
            (0, Some(op)) => {
                op.set_many(ir, many.clone())?;
                op.set_lists(ir, lists.to_vec())?;
                op.set_maybe(ir, maybe.first().copied())?;
                self.nodes.insert(*op, node);
            }
            (1, Some(op)) => {
                self.take_out(op);
                let (block, at, point) = self.random_point(rng);
                op.move_to(ir, point);
                self.blocks[block].1.insert(at, op);
            }
            (2, Some(op)) => {
                let old = op.result(ir);
                let new = pick(rng, &self.values);
                old.replace_uses(ir, new);
                self.nodes
                    .values_mut()
                    .flatten()
                    .flatten()
                    .filter(|value| **value == old)
                    .for_each(|value| *value = new);
            }
            (3, Some(op)) => {
                let result = op.result(ir);
                let is_used =
                    self.nodes.iter().any(|(&user, node)| user != *op && node.concat().contains(&result));
                assert_eq!(op.erase(ir).is_err(), is_used);
                if !is_used {
                    self.take_out(op);
                    self.nodes.remove(&*op);
                    self.values.retain(|&value| value != result);
                }
            }
            _ => {
                let (block, at, point) = self.random_point(rng);
                let op = Builder::new(ir, point)
                    .create(NodeOp::build(many.clone(), lists.to_vec()).maybe(maybe.first().copied()))?;
                self.blocks[block].1.insert(at, op);
                self.nodes.insert(*op, node);
                self.values.push(op.result(ir));
            }
        }
        Ok(())
    }

    fn compare(&self, ir: &Ir) {
        let mut uses: BTreeMap<Value, Vec<(Op, usize)>> =
            self.values.iter().map(|&value| (value, Vec::new())).collect();
        for (&op, node) in &self.nodes {
            let typed = op.cast::<NodeOp>(ir).unwrap();
            let lists = typed.lists(ir).map(<[_]>::to_vec).collect();
            let maybe = Vec::from_iter(typed.maybe(ir));
            assert_eq!([vec![typed.many(ir).to_vec()], lists, vec![maybe]].concat(), *node);
            node.concat()
                .iter()
                .enumerate()
                .for_each(|(index, value)| uses.get_mut(value).unwrap().push((op, index)));
        }
        for (value, expected) in uses {
            let mut found: Vec<_> = value.uses(ir).map(|Use { op, index }| (op, index)).collect();
            found.sort();
            assert_eq!(found, expected);
        }
        for (block, ops) in &self.blocks {
            assert!(block.ops(ir).eq(ops.iter().map(|op| **op)));
            assert!(
                std::iter::successors(block.last_op(ir), |op| op.prev(ir))
                    .eq(ops.iter().rev().map(|op| **op))
            );
            assert!(
                ops.windows(2)
                    .all(|pair| pair[0].is_before(ir, *pair[1]) && !pair[1].is_before(ir, *pair[0]))
            );
        }
    }
}

#[test]
fn edits_keep_uses_order_and_segments_equal_to_plain_lists() {
    let cx = Context::new();
    for_seeds(8, |rng| {
        let mut ir = Ir::new(&cx);
        let region = Region::new(&mut ir);
        let blocks: Vec<_> = (0..2).map(|_| (region.add_block(&mut ir, [Type::I1]), Vec::new())).collect();
        let mut model = Model { values: blocks[0].0.arguments(&ir).to_vec(), blocks, nodes: BTreeMap::new() };
        for step in 0..600 {
            model.edit(rng, &mut ir).unwrap();
            if step % 10 == 9 {
                model.compare(&ir);
            }
        }
    });
}
