//! Ops, blocks, regions and values.
#![allow(missing_docs)]
use super::handle::handle;
handle! { Op }
handle! { Value }
pub struct Ir;
pub struct Parts<'a, V = Value>(&'a [V]);
impl Op {
    pub fn parts(self, _: &Ir) -> Parts<'_> {
        Parts(&[])
    }
}
impl<'a> Parts<'a> {
    pub fn with_operands<V>(self, v: &'a [V]) -> Option<Parts<'a, V>> {
        Some(Parts(v))
    }
}
