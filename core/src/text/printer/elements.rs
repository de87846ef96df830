//! Dense arrays, and dense and sparse elements.

use super::Printer;
use crate::ir::{
    Attribute, DenseArrayAttr, DenseElementsAttr, DenseStringsAttr, Dim, Scalar, ScalarLayout, Signedness,
    SparseElementsAttr,
};

/// By default, more elements than this are written in hexadecimal.
const MAX_DECIMAL_ELEMENTS: u64 = 100;

/// Dense arrays.
impl Printer<'_> {
    /// Writes a dense array as `[1, 2]`, and any other attribute in full.
    pub fn dense_list(&mut self, attr: Attribute) {
        let Some(array) = attr.get(self.cx) else { return self.attribute(attr) };
        self.write("[");
        self.array_items(array);
        self.write("]");
    }

    pub(super) fn dense_array(&mut self, array: &DenseArrayAttr) {
        self.write("array<");
        self.ty(array.element);
        if array.len > 0 {
            self.write(": ");
            self.array_items(array);
        }
        self.write(">");
    }

    fn array_items(&mut self, array: &DenseArrayAttr) {
        let signed = array.element.signedness(self.cx) != Some(Signedness::Unsigned);
        self.list(array.scalars(self.cx), |p, scalar| p.scalar(scalar, signed));
    }

    fn scalar(&mut self, scalar: Scalar, signed: bool) {
        match scalar {
            Scalar::Float(value) => self.float(value),
            Scalar::Int(value) if value.width() == 1 => self.boolean(value.is_one()),
            Scalar::Int(value) => self.int(&value, signed),
        }
    }

    /// Writes dense or sparse elements, without their type.
    pub(super) fn elements(&mut self, attr: Attribute) {
        let cx = self.cx;
        if self.is_elided(attr) {
            return self.write("dense_resource<__elided__>");
        }
        let Some(&SparseElementsAttr { indices, values, .. }) = attr.get(cx) else {
            self.write("dense<");
            self.dense_literal(attr);
            return self.write(">");
        };
        self.write("sparse<");
        if let Some(indices) = indices.get::<DenseElementsAttr>(cx)
            && let Ok((layout, 1..)) = indices.layout(cx)
        {
            // One index that stands for all would read back as the index of a single value.
            let one_value = values.get::<DenseElementsAttr>(cx).is_some_and(|values| values.is_splat(cx))
                || values.get::<DenseStringsAttr>(cx).is_some_and(|strings| strings.values.len() == 1);
            self.decimal_literal(indices, layout, indices.is_splat(cx) && one_value);
            self.write(", ");
            self.dense_literal(values);
        }
        self.write(">");
    }

    /// Whether `attr` has more elements than are to be shown. A splat is short however many it has.
    fn is_elided(&self, attr: Attribute) -> bool {
        let Some(max) = self.options.max_elements else { return false };
        let cx = self.cx;
        if let Some(&SparseElementsAttr { indices, values, .. }) = attr.get(cx) {
            self.is_elided(indices) || self.is_elided(values)
        } else if let Some(DenseStringsAttr { values, .. }) = attr.get(cx) {
            values.len() as u64 > max.max(1)
        } else if let Some(dense) = attr.get::<DenseElementsAttr>(cx) {
            !dense.is_splat(cx) && dense.layout(cx).is_ok_and(|(_, count)| count > max)
        } else {
            false
        }
    }

    fn dense_literal(&mut self, attr: Attribute) {
        let cx = self.cx;
        if let Some(DenseStringsAttr { ty, values }) = attr.get(cx) {
            let shape = if values.len() == 1 { &[] } else { ty.shape(cx).unwrap_or_default() };
            self.nested_lists(shape, |p, index| p.string(&values[index]));
        } else if let Some(dense) = attr.get::<DenseElementsAttr>(cx)
            && let Ok((layout, count)) = dense.layout(cx)
        {
            let is_splat = dense.is_splat(cx);
            if is_splat || count <= self.options.max_decimal_elements.unwrap_or(MAX_DECIMAL_ELEMENTS) {
                self.decimal_literal(dense, layout, is_splat);
            } else if layout.is_packed() {
                self.hex_string(&[&dense.packed_bits()]);
            } else {
                self.hex_string(&[&dense.data]);
            }
        }
    }

    fn decimal_literal(&mut self, dense: &DenseElementsAttr, layout: ScalarLayout, only_one: bool) {
        let signed = layout.ty.signedness(self.cx) != Some(Signedness::Unsigned);
        let shape = if only_one { &[] } else { dense.ty.shape(self.cx).unwrap_or_default() };
        let step = usize::from(!dense.is_splat(self.cx)) * layout.parts;
        self.nested_lists(shape, |p, index| {
            let part = |part| layout.read(&dense.data, index * step + part);
            if layout.parts == 1 {
                return p.scalar(part(0), signed);
            }
            p.write("(");
            p.scalar(part(0), signed);
            p.write(",");
            p.scalar(part(1), signed);
            p.write(")");
        });
    }

    /// Calls `element` with each index into a static `shape`, between that shape's brackets.
    fn nested_lists(&mut self, shape: &[Dim], mut element: impl FnMut(&mut Self, usize)) {
        if shape.contains(&Dim::from(0)) {
            return;
        }
        // An odometer over the shape. Each dimension that rolls over closes a bracket, and opens one for the next element.
        let mut counters = vec![0; shape.len()];
        let mut to_open = shape.len();
        for index in 0.. {
            self.out.extend(std::iter::repeat_n(b'[', to_open));
            element(self, index);
            to_open = 0;
            for (counter, size) in counters.iter_mut().zip(shape).rev() {
                *counter = (*counter + 1) % size.to_stored();
                if *counter != 0 {
                    break;
                }
                to_open += 1;
            }
            self.out.extend(std::iter::repeat_n(b']', to_open));
            if to_open == shape.len() {
                return;
            }
            self.write(", ");
        }
    }
}
