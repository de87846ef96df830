//! What running an op can do besides giving results. An op that says nothing may do anything.

use crate::op_trait;

/// It does not touch memory.
#[op_trait]
pub struct NoMemoryEffect;

/// It has the effects of the ops in its regions, besides any that it declares.
#[op_trait(has_regions)]
pub struct RecursiveMemoryEffects;

/// It has no undefined behaviour and always ends, so it may run even where it would not have.
#[op_trait]
pub struct AlwaysSpeculatable;

/// It is speculatable if all ops in its regions are.
#[op_trait(has_regions)]
pub struct RecursivelySpeculatable;

/// It may be moved, merged and removed freely.
#[op_trait(group = [AlwaysSpeculatable, NoMemoryEffect])]
pub struct Pure;

/// Stack allocations in its regions are freed when control leaves it.
#[op_trait(has_regions)]
pub struct AutomaticAllocationScope;
