//! Merging blocks that do the same, and dropping arguments that always get the same value.
//!
//! Blocks are equal if their ops and successors are, and nothing outside uses their values. They may differ in what they
//! use from outside: those values become arguments of the block that stays.
//!
//! A merge can make only the predecessors of that block equal. So it works in rounds, each of which looks at those alone.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHashSet, FxHasher};

use super::incoming::Incoming;
use crate::ir::{Block, Ir, Op, Region, Result, SideSet, Type, Use, Value};

/// Says whether anything changed.
pub(super) fn merge_equal_blocks(root: Op, ir: &mut Ir) -> Result<bool> {
    let mut changed = false;
    // A block that holds a region is never erased here.
    for region in root.branching_regions(ir).collect::<Vec<_>>() {
        let mut candidates: Vec<Block> = region.blocks(ir).collect();
        while let groups = independent_groups(&mut candidates, ir)
            && !groups.is_empty()
        {
            merge(&groups, ir)?;
            candidates.extend(groups.iter().flat_map(|group| group[0].block.predecessors(ir)));
            changed = true;
        }
        changed |= drop_redundant_arguments(region, ir)?;
    }
    Ok(changed)
}

/// An operand, as far as it must be the same in equal blocks.
#[derive(PartialEq, Eq, Hash)]
enum Operand {
    /// The value that the block defines as its nth.
    Inside(usize),
    Outside(Type),
    /// One that can't be passed to a block.
    Fixed(Value),
}

struct Member {
    block: Block,
    operands: Vec<Operand>,
    /// The uses that are `Operand::Outside`, with their values.
    outside: Vec<(Use, Value)>,
}

impl Member {
    fn new(block: Block, ir: &Ir) -> Option<Member> {
        let defined = block.arguments(ir).iter().chain(block.ops(ir).flat_map(|op| op.results(ir)));
        let numbers: FxHashMap<Value, usize> = defined.copied().zip(0..).collect();
        if block.is_entry(ir)
            || block.ops(ir).any(|op| !op.regions(ir).is_empty())
            || numbers.keys().flat_map(|value| value.users(ir)).any(|user| user.block(ir) != Some(block))
        {
            return None;
        }
        let can_gain_arguments = block.can_gain_arguments(ir);
        let mut member = Member { block, operands: Vec::new(), outside: Vec::new() };
        for op in block.ops(ir) {
            for (index, &value) in op.operands(ir).iter().enumerate() {
                let operand = Use { op, index };
                let is_made_by_branch = value.defining_op(ir).is_some_and(|it| !it.successors(ir).is_empty());
                member.operands.push(match numbers.get(&value) {
                    Some(&number) => Operand::Inside(number),
                    None if can_gain_arguments && !is_made_by_branch && operand.handle_role(ir).is_none() => {
                        member.outside.push((operand, value));
                        Operand::Outside(value.ty(ir))
                    }
                    None => Operand::Fixed(value),
                });
            }
        }
        Some(member)
    }

    fn hash(&self, ir: &Ir) -> u64 {
        let mut state = FxHasher::default();
        (&self.operands, self.block.successors(ir)).hash(&mut state);
        self.block.argument_types(ir).for_each(|ty| ty.hash(&mut state));
        self.block.ops(ir).for_each(|op| op.hash_header(ir, &mut state));
        state.finish()
    }

    fn equals(&self, other: &Member, ir: &Ir) -> bool {
        let is_alike =
            |(a, b): (Op, Op)| a.has_same_header(ir, b) && a.operands(ir).len() == b.operands(ir).len();
        self.operands == other.operands
            && self.block.successors(ir) == other.block.successors(ir)
            && self.block.argument_types(ir).eq(other.block.argument_types(ir))
            && self.block.ops(ir).count() == other.block.ops(ir).count()
            && self.block.ops(ir).zip(other.block.ops(ir)).all(is_alike)
    }
}

/// Groups of equal blocks among `candidates`, none of which branches into a group. Those that must wait for another
/// group are left in `candidates`.
fn independent_groups(candidates: &mut Vec<Block>, ir: &Ir) -> Vec<Vec<Member>> {
    let mut groups: Vec<Vec<Member>> = Vec::new();
    let mut by_hash = FxHashMap::<u64, Vec<usize>>::default();
    let mut seen = SideSet::default();
    for member in
        candidates.drain(..).filter(|&block| seen.insert(block)).filter_map(|it| Member::new(it, ir))
    {
        let alike = by_hash.entry(member.hash(ir)).or_default();
        match alike.iter().find(|&&group| groups[group][0].equals(&member, ir)) {
            Some(&group) => groups[group].push(member),
            None => {
                alike.push(groups.len());
                groups.push(vec![member]);
            }
        }
    }
    let mut merging = FxHashSet::<Block>::default();
    let mut targets = FxHashSet::<Block>::default();
    groups.retain(|group| {
        let blocks: FxHashSet<Block> = group.iter().map(|member| member.block).collect();
        let successors = group[0].block.successors(ir);
        if group.len() == 1 || successors.iter().any(|next| blocks.contains(next)) {
            return false;
        }
        if successors.iter().any(|next| merging.contains(next)) || !blocks.is_disjoint(&targets) {
            candidates.extend(group.iter().map(|member| member.block));
            return false;
        }
        merging.extend(blocks);
        targets.extend(successors);
        true
    });
    groups
}

/// Makes the first block of each group stand for the others.
fn merge(groups: &[Vec<Member>], ir: &mut Ir) -> Result {
    // By block, what the branches to it must pass besides.
    let mut further = FxHashMap::<Block, Vec<Value>>::default();
    let mut branches = Vec::new();
    for group in groups {
        let leader = &group[0];
        let mut arguments = FxHashMap::default();
        for (position, &(operand, value)) in leader.outside.iter().enumerate() {
            let values: Vec<Value> = group.iter().map(|member| member.outside[position].1).collect();
            if values.iter().all(|&other| other == value) {
                continue;
            }
            let argument = *arguments.entry(values).or_insert_with_key(|values| {
                for (member, &value) in group.iter().zip(values) {
                    further.entry(member.block).or_default().push(value);
                }
                leader.block.add_argument(ir, value.ty(ir), value.location(ir))
            });
            operand.op.set_operand(ir, operand.index, argument);
        }
        if !arguments.is_empty() {
            branches.extend(group.iter().flat_map(|member| member.block.uses(ir)).map(|edge| edge.op));
        }
    }
    let mut done = SideSet::default();
    for branch in branches.into_iter().filter(|&branch| done.insert(branch)) {
        let successors = branch.successors(ir).to_vec();
        branch.extend_successor_operands(ir, |index, list| {
            list.extend(further.get(&successors[index]).into_iter().flatten());
        })?;
    }
    for group in groups {
        for member in &group[1..] {
            member.block.replace_uses(ir, group[0].block);
            member.block.erase(ir)?;
        }
    }
    Ok(())
}

/// Replaces each argument to which every edge passes one value, or the argument itself, by that value.
fn drop_redundant_arguments(region: Region, ir: &mut Ir) -> Result<bool> {
    let mut incoming = Incoming::default();
    incoming.add(region, ir);
    let mut redundant = Vec::new();
    for argument in region.blocks(ir).flat_map(|block| block.arguments(ir)).copied().collect::<Vec<_>>() {
        let passed = incoming.passed_to(argument, ir).map(|operand| operand.op.operands(ir)[operand.index]);
        let mut others = passed.filter(|&value| value != argument);
        let only =
            others.next().filter(|&first| first.ty(ir) == argument.ty(ir) && others.all(|it| it == first));
        drop(others);
        if let Some(only) = only {
            argument.replace_uses(ir, only);
            redundant.push(argument);
        }
    }
    incoming.erase(&redundant, &[], ir)?;
    Ok(!redundant.is_empty())
}
