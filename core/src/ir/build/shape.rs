//! The check that every op passes before it exists: counts, segment sizes and attributes.
//!
//! It also derives the op's segments: the lengths that tell which values belong to which field, where the counts alone
//! don't. [`Parts`] describes their order. The inputs are checked first, since inferring the results reads them.

use super::OpState;
use super::state::Fields;
use crate::ir::graph::{Inherent, OPERAND_SEGMENTS, RESULT_SEGMENTS};
use crate::ir::registry::{Layout, OpInfo};
use crate::ir::{
    Arity, Attribute, Context, Count, DenseArrayAttr, Ir, Name, NamedAttr, Parts, Result, Type, ValueField,
};
use crate::{bail, ensure};

impl OpState<'_> {
    /// Sets the attribute `name`, inherent or discardable.
    pub(crate) fn set_named_attr(&mut self, cx: &Context, name: Name, value: Attribute) -> Result {
        let text = name.text(cx).as_bytes();
        if !self.set_inherent(cx, text, value)? {
            ensure!(!text.is_empty(), "can't have an attribute with an empty name");
            match self.discardable.binary_search_by(|attr| attr.name.text(cx).as_bytes().cmp(text)) {
                Ok(at) => self.discardable[at].value = value,
                Err(at) => self.discardable.insert(at, NamedAttr { name, value }),
            }
        }
        Ok(())
    }

    /// Like [`OpState::set_named_attr`], and interns the name only if it has to be kept.
    pub(crate) fn set_attr_now(&mut self, cx: &Context, name: impl AsRef<[u8]>, value: Attribute) -> Result {
        if self.set_inherent(cx, name.as_ref(), value)? {
            Ok(())
        } else {
            self.set_named_attr(cx, Name::new(cx, name), value)
        }
    }

    /// Sets the inherent attribute `name`, if the op has one.
    pub(crate) fn set_inherent(&mut self, cx: &Context, name: &[u8], value: Attribute) -> Result<bool> {
        let Some(inherent) = self.def().and_then(|def| def.inherent(name)) else { return Ok(false) };
        let lengths = || read_lengths(cx, name, value);
        match inherent {
            Inherent::Field(field) => self.inherent[field] = Some(value),
            // Fields that were set one by one know their lengths better.
            Inherent::OperandSegments if self.operands.sizes.is_empty() => {
                self.operands.sizes = lengths()?.into()
            }
            Inherent::ResultSegments if self.results.sizes.is_empty() => {
                self.results.sizes = lengths()?.into()
            }
            Inherent::ListLengths(field) if self.list_lengths.iter().all(|&(other, _)| other != field) => {
                self.set_list_lengths(field, lengths()?);
            }
            _ => {}
        }
        Ok(true)
    }

    /// Checks all but the results, and derives the segments for that much.
    #[inline]
    pub(super) fn check_inputs(&mut self, cx: &Context, info: &OpInfo) -> Result {
        let def = info.def;
        check_fields(&self.operands, def.operands, info.operand_layout, "operand", OPERAND_SEGMENTS)?;
        let variadic = def.regions.last().is_some_and(|field| field.variadic);
        check_count(self.made_regions.len(), def.regions.len(), variadic, "region")?;
        let variadic = def.successors.last().is_some_and(|field| field.variadic);
        check_count(self.successors.len(), def.successors.len(), variadic, "successor")?;
        for (field, slot) in self.inherent.iter_mut().enumerate() {
            *slot = info.admit(cx, field, *slot)?;
        }
        self.segments.clear();
        let needs_none = info.operand_layout == Layout::Fixed && info.result_layout != Layout::Segmented;
        if needs_none { Ok(()) } else { self.derive_segments(info) }
    }

    fn derive_segments(&mut self, info: &OpInfo) -> Result {
        let def = info.def;
        self.segments.extend_from_slice(&self.operands.sizes[..info.operand_layout.stored(def.operands)]);
        // The lengths of the result fields are filled in once those are known.
        self.segments.resize(self.segments.len() + info.result_layout.stored(def.results), 0);
        for (index, field) in def.operands.iter().enumerate() {
            let Arity::Nested(attr) = field.arity else { continue };
            let count = info.operand_range(index, self.operands.items.len(), &self.segments).len() as u64;
            let lengths = match self.list_lengths.iter().find(|&&(other, _)| other == index) {
                Some((_, lengths)) => lengths.as_slice(),
                None if self.regions_given || count > 0 => bail!("requires attribute '{attr}'"),
                None => &[],
            };
            let total: u64 = lengths.iter().copied().map(u64::from).sum();
            ensure!(
                total == count,
                "has {count} operands in '{}', but '{attr}' adds up to {total}",
                field.name
            );
            self.segments.push(lengths.len() as u32);
            self.segments.extend_from_slice(lengths);
        }
        Ok(())
    }

    /// Checks the results, and completes the segments.
    #[inline]
    pub(super) fn check_results(&mut self, info: &OpInfo) -> Result {
        let def = info.def;
        check_fields(&self.results, def.results, info.result_layout, "result", RESULT_SEGMENTS)?;
        if info.result_layout == Layout::Segmented {
            let start = info.operand_layout.stored(def.operands);
            self.segments[start..][..def.results.len()].copy_from_slice(&self.results.sizes);
        }
        Ok(())
    }

    /// The parts, once `check_inputs` has passed.
    pub(super) fn parts<'s>(&'s self, ir: &'s Ir, info: &'static OpInfo) -> Parts<'s> {
        Parts {
            cx: ir,
            info,
            operands: &self.operands.items,
            segments: &self.segments,
            attrs: &self.inherent,
            regions: &self.made_regions,
            successors: &self.successors,
        }
    }
}

fn read_lengths(cx: &Context, name: &[u8], value: Attribute) -> Result<Vec<u32>> {
    let name = name.escape_ascii();
    let Some(lengths) = value.get::<DenseArrayAttr>(cx).filter(|array| array.element == Type::I32) else {
        bail!("attribute '{name}' must be a dense array of i32, but got {value}")
    };
    let lengths: Option<Vec<u32>> = lengths.integers().map(|length| u32::try_from(length).ok()).collect();
    lengths.ok_or_else(|| crate::error!("attribute '{name}' can't have negative elements, but got {value}"))
}

#[inline]
fn check_count(found: usize, fields: usize, variadic: bool, kind: &str) -> Result {
    let expected = if variadic {
        Count { min: fields - 1, max: usize::MAX }
    } else {
        Count { min: fields, max: fields }
    };
    expect_count(found, expected, kind)
}

#[inline]
fn expect_count(found: usize, expected: Count, kind: &str) -> Result {
    if expected.contains(found) { Ok(()) } else { Err(wrong_count(found, expected, kind)) }
}

#[cold]
fn wrong_count(found: usize, expected: Count, kind: &str) -> crate::ir::Diagnostic {
    crate::error!("requires {expected} {kind}{}, but has {found}", expected.plural())
}

#[inline]
fn check_fields<T>(
    given: &Fields<T>,
    fields: &[ValueField],
    layout: Layout,
    kind: &str,
    attr: &str,
) -> Result {
    let found = given.items.len();
    if given.sizes.is_empty() && layout == Layout::Fixed && found == fields.len() {
        return Ok(());
    }
    if given.sizes.is_empty() {
        return match layout {
            Layout::Fixed => check_count(found, fields.len(), false, kind),
            Layout::Even(variable) => check_even(found, fields, variable, kind),
            Layout::Segmented => bail!("requires attribute '{attr}'"),
        };
    }
    let count = given.sizes.len();
    let wanted = fields.len();
    ensure!(count == wanted, "attribute '{attr}' must have {wanted} elements, but has {count}");
    let total: u64 = given.sizes.iter().copied().map(u64::from).sum();
    ensure!(total == found as u64, "has {found} {kind}s, but '{attr}' adds up to {total}");
    let mut even_size = None;
    for (field, &size) in fields.iter().zip(&given.sizes) {
        let name = field.name;
        match field.arity {
            Arity::Single => ensure!(size == 1, "requires one value for {kind} '{name}', but has {size}"),
            Arity::Optional => {
                ensure!(size <= 1, "takes at most one value for {kind} '{name}', but has {size}")
            }
            Arity::Variadic | Arity::Nested(_) => {}
        }
        if field.arity != Arity::Single && layout != Layout::Segmented {
            let (first, expected) = *even_size.get_or_insert((name, size));
            ensure!(
                size == expected,
                "requires as many values in '{name}' as in '{first}': {expected}, not {size}"
            );
        }
    }
    Ok(())
}

fn check_even(found: usize, fields: &[ValueField], variable: usize, kind: &str) -> Result {
    let single = fields.len() - variable;
    let bounded = fields.iter().any(|field| field.arity == Arity::Optional);
    expect_count(found, Count { min: single, max: if bounded { fields.len() } else { usize::MAX } }, kind)?;
    let spare = found - single;
    ensure!(spare.is_multiple_of(variable), "can't share {spare} {kind}s equally among its {variable} lists");
    Ok(())
}
