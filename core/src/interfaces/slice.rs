//! Offsets, sizes and strides, each of which is a constant or an operand.

use crate::constraints::{Attr, DenseI64Array, Operand};
use crate::ir::{Dim, Ir, Result, Value};
use crate::{bail, ensure, interface};

/// An entry of a list that an op keeps as a dense array, with an operand for each dynamic entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mixed {
    /// A constant.
    Static(i64),
    /// An operand.
    Dynamic(Value),
}

impl Mixed {
    /// The list that `statics` and `values` make. Entries that lack their operand are left out.
    pub fn join(statics: &[i64], values: &[Value]) -> Vec<Mixed> {
        let mut values = values.iter().copied().map(Mixed::Dynamic);
        statics
            .iter()
            .filter_map(|&entry| Dim::from(entry).fixed().map(Mixed::Static).or_else(|| values.next()))
            .collect()
    }

    /// The dense array and the operands of a list.
    pub fn split(entries: impl IntoIterator<Item: Into<Mixed>>) -> (Vec<i64>, Vec<Value>) {
        let mut values = Vec::new();
        let statics = entries.into_iter().map(|entry| match entry.into() {
            Mixed::Static(constant) => constant,
            Mixed::Dynamic(value) => {
                values.push(value);
                Dim::DYNAMIC.to_stored()
            }
        });
        (statics.collect(), values)
    }

    /// Checks that the list `name` has an operand for each dynamic entry.
    pub fn verify(name: &str, statics: &[i64], values: &[Value]) -> Result {
        let dynamic = statics.iter().filter(|&&entry| Dim::from(entry).is_dynamic()).count();
        ensure!(
            dynamic == values.len(),
            "has {dynamic} dynamic {name}, but {} operands for them",
            values.len()
        );
        Ok(())
    }

    /// Its value, if it is static or its operand is a constant.
    pub fn constant(self, ir: &Ir) -> Option<i64> {
        match self {
            Mixed::Static(constant) => Some(constant),
            Mixed::Dynamic(value) => value.constant_int(ir),
        }
    }
}

impl From<i64> for Mixed {
    fn from(constant: i64) -> Mixed {
        Mixed::Static(constant)
    }
}

impl From<Value> for Mixed {
    fn from(value: Value) -> Mixed {
        Mixed::Dynamic(value)
    }
}

/// An op that picks a strided box out of a shaped value.
#[interface(verify = verify_slice)]
pub struct Slice {
    /// The dynamic offsets.
    offsets: Vec<Operand>,
    /// The dynamic sizes.
    sizes: Vec<Operand>,
    /// The dynamic strides.
    strides: Vec<Operand>,
    /// All offsets, the dynamic ones marked.
    static_offsets: Attr<DenseI64Array>,
    /// All sizes, the dynamic ones marked.
    static_sizes: Attr<DenseI64Array>,
    /// All strides, the dynamic ones marked.
    static_strides: Attr<DenseI64Array>,
}

impl Slice {
    /// Its offsets, sizes and strides.
    pub fn mixed(self, ir: &Ir) -> [Vec<Mixed>; 3] {
        [
            Mixed::join(&self.static_offsets(ir), self.offsets(ir)),
            Mixed::join(&self.static_sizes(ir), self.sizes(ir)),
            Mixed::join(&self.static_strides(ir), self.strides(ir)),
        ]
    }
}

fn verify_slice(slice: Slice, ir: &Ir) -> Result {
    let offsets = slice.static_offsets(ir);
    let sizes = slice.static_sizes(ir);
    let strides = slice.static_strides(ir);
    Mixed::verify("offsets", &offsets, slice.offsets(ir))?;
    Mixed::verify("sizes", &sizes, slice.sizes(ir))?;
    Mixed::verify("strides", &strides, slice.strides(ir))?;
    ensure!(sizes.len() == strides.len(), "has {} sizes, but {} strides", sizes.len(), strides.len());
    for (name, list) in [("offsets", &offsets), ("sizes", &sizes)] {
        if let Some(negative) =
            list.iter().find(|&&entry| Dim::from(entry).fixed().is_some_and(|entry| entry < 0))
        {
            bail!("can't have negative {name}, but got {negative}");
        }
    }
    Ok(())
}
