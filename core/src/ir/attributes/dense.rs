//! Lists of numbers, stored as little-endian bytes. Each number takes a whole number of bytes.

use crate::ir::uniquer::builtin;
use crate::ir::{
    AttrKind, Attribute, ComplexType, Context, Float, FloatAttr, FloatFormat, Int, IntegerAttr, Result, Text,
    Type,
};
use crate::{bail, ensure};

/// An integer or a float.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    /// An integer or an index.
    Int(Int),
    /// A float.
    Float(Float),
}

impl From<Int> for Scalar {
    fn from(value: Int) -> Scalar {
        Scalar::Int(value)
    }
}

impl From<Float> for Scalar {
    fn from(value: Float) -> Scalar {
        Scalar::Float(value)
    }
}

impl Scalar {
    /// The value of an [`IntegerAttr`] or a [`FloatAttr`].
    pub fn from_attribute(cx: &Context, attr: Attribute) -> Option<Scalar> {
        let integer = attr.get::<IntegerAttr>(cx).map(|integer| integer.value.clone().into());
        integer.or_else(|| attr.as_float(cx).map(Scalar::Float))
    }

    /// The [`IntegerAttr`] or [`FloatAttr`] of that type.
    pub fn to_attribute(self, cx: &Context, ty: Type) -> Result<Attribute> {
        match self {
            Scalar::Int(value) => Attribute::new(cx, IntegerAttr { ty, value }),
            Scalar::Float(value) => Attribute::new(cx, FloatAttr { ty, value }),
        }
    }

    pub(crate) fn write_le_bytes(&self, out: &mut Vec<u8>) {
        match self {
            Scalar::Int(value) => value.write_le_bytes(out),
            Scalar::Float(value) => {
                out.extend_from_slice(
                    &value.to_bits().to_le_bytes()[..value.format().width().div_ceil(8) as usize],
                );
            }
        }
    }
}

/// How the elements of one type are stored.
#[derive(Clone, Copy)]
pub(crate) struct ScalarLayout {
    /// The element's type, or that of a complex element's parts.
    pub ty: Type,
    pub width: u32,
    pub format: Option<FloatFormat>,
    /// Scalars to an element: two for a complex number.
    pub parts: usize,
}

impl ScalarLayout {
    pub fn of(cx: &Context, element: Type) -> Option<ScalarLayout> {
        let (ty, parts) = element.get::<ComplexType>(cx).map_or((element, 1), |complex| (complex.element, 2));
        let format = ty.float_format(cx);
        Some(ScalarLayout { ty, width: format.map(FloatFormat::width).or(ty.int_width(cx))?, format, parts })
    }

    pub fn scalar_size(self) -> usize {
        self.width.div_ceil(8) as usize
    }

    pub fn element_size(self) -> usize {
        self.scalar_size() * self.parts
    }

    /// Whether the elements are single bits, which MLIR's raw data has eight to a byte.
    pub fn is_packed(self) -> bool {
        (self.width, self.parts) == (1, 1)
    }

    /// The scalar at `index`, which `data` holds.
    #[inline]
    pub fn read(self, data: &[u8], index: usize) -> Scalar {
        let bytes = &data[index * self.scalar_size()..][..self.scalar_size()];
        match self.format {
            Some(format) => {
                let bits = bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u128::from(byte));
                Scalar::Float(Float::from_bits(format, bits))
            }
            None => Scalar::Int(Int::from_le_bytes(self.width, bytes)),
        }
    }

    fn encode(self, scalars: impl Iterator<Item = Scalar>) -> Result<(Vec<u8>, usize)> {
        let mut data = Vec::new();
        let mut count = 0;
        for scalar in scalars {
            let suits = match &scalar {
                Scalar::Int(value) => self.format.is_none() && value.width() == self.width,
                Scalar::Float(value) => self.format == Some(value.format()),
            };
            ensure!(suits, "expected values of {}, found {}", self.ty, format_args!("{scalar:?}"));
            scalar.write_le_bytes(&mut data);
            count += 1;
        }
        Ok((data, count))
    }
}

builtin! {
    /// `array<i32: 1, 2, 3>`
    pub struct DenseArrayAttr: AttrKind("dense_array") {
        /// An integer or a float type of one bit or of whole bytes.
        pub element: Type,
        /// The number of elements.
        pub len: usize,
        /// The elements, as little-endian bytes; a bit takes a byte.
        pub data: Vec<u8>,
    }

    fn verify(&self, cx: &Context) -> Result {
        let size = DenseArrayAttr::layout(cx, self.element)?.scalar_size();
        let len = self.len;
        let found = self.data.len();
        ensure!(len.checked_mul(size) == Some(found), "expected {len} elements of {size} bytes, found {found} bytes");
        Ok(())
    }
}

impl DenseArrayAttr {
    /// The elements.
    pub fn scalars<'a>(&'a self, cx: &Context) -> impl Iterator<Item = Scalar> + use<'a> {
        let layout = ScalarLayout::of(cx, self.element);
        (0..self.len).map_while(move |index| Some(layout?.read(&self.data, index)))
    }

    /// The elements as signed numbers, which is what they are if the type is `i8`, `i16`, `i32` or `i64`.
    pub fn integers(&self) -> impl ExactSizeIterator<Item = i64> + DoubleEndedIterator + Clone {
        let size = self.data.len().checked_div(self.len).unwrap_or(0);
        (0..self.len).map(move |index| match self.data[index * size..][..size] {
            [a, b, c, d] => i32::from_le_bytes([a, b, c, d]).into(),
            [a, b, c, d, e, f, g, h, ..] => i64::from_le_bytes([a, b, c, d, e, f, g, h]),
            ref bytes => Int::from_le_bytes(8 * size as u32, bytes).wrapping_i64(),
        })
    }

    pub(crate) fn layout(cx: &Context, element: Type) -> Result<ScalarLayout> {
        match (element.bit_width(cx), ScalarLayout::of(cx, element)) {
            (Some(width), Some(layout)) if width == 1 || width.is_multiple_of(8) => Ok(layout),
            _ => {
                bail!("a dense array holds integers or floats of one bit or of whole bytes, found {element}")
            }
        }
    }
}

builtin! {
    /// `dense<[1, 2]> : tensor<2xi32>`: a number, or a complex one, for each element of a static shape.
    pub struct DenseElementsAttr: AttrKind("dense") {
        /// A vector, a tensor or a memref.
        pub ty: Type,
        /// All elements in row-major order, or the one that all equal (a splat), as little-endian
        /// bytes. Each number takes a whole number of bytes.
        pub data: Vec<u8>,
    }

    fn normalize(&mut self, cx: &Context) {
        let Ok((layout, count)) = self.layout(cx) else { return };
        let size = layout.element_size();
        let total = self.data.len();
        let is_complete = Some(total as u64) == count.checked_mul(size as u64);
        // All elements are equal if the data equals itself shifted by one.
        if total > size && is_complete && self.data[size..] == self.data[..total - size] {
            self.data.truncate(size);
        }
        self.data.shrink_to_fit();
    }

    fn verify(&self, cx: &Context) -> Result {
        let (layout, count) = self.layout(cx)?;
        let ty = self.ty;
        let size = layout.element_size() as u64;
        let found = self.data.len() as u64;
        ensure!(
            found == size || Some(found) == count.checked_mul(size),
            "{ty} needs {size} bytes for each of its {count} elements, or for one that all equal; found {found} bytes"
        );
        Ok(())
    }

    fn ty(&self) -> Option<Type> {
        Some(self.ty)
    }
}

impl DenseElementsAttr {
    /// Whether one stored element stands for all.
    pub fn is_splat(&self, cx: &Context) -> bool {
        self.layout(cx).is_ok_and(|(layout, _)| self.data.len() == layout.element_size())
    }

    /// The number that every element is, unless they differ or are complex.
    pub fn splat(&self, cx: &Context) -> Option<Scalar> {
        let (layout, _) = self.layout(cx).ok()?;
        (layout.parts == 1 && self.data.len() == layout.scalar_size()).then(|| layout.read(&self.data, 0))
    }

    /// The number at `index` of [`scalars`](Self::scalars).
    pub fn scalar(&self, cx: &Context, index: u64) -> Option<Scalar> {
        let (layout, count) = self.layout(cx).ok()?;
        (index / (layout.parts as u64) < count).then(|| self.read(layout, index))
    }

    /// Every number in row-major order, two for a complex element. A splat repeats, perhaps 10^18 times.
    pub fn scalars<'a>(&'a self, cx: &Context) -> impl Iterator<Item = Scalar> + use<'a> {
        let all = move |(layout, count): (ScalarLayout, u64)| {
            (0..count * layout.parts as u64).map(move |index| self.read(layout, index))
        };
        self.layout(cx).ok().into_iter().flat_map(all)
    }

    fn read(&self, layout: ScalarLayout, index: u64) -> Scalar {
        let splat = self.data.len() == layout.element_size();
        layout.read(&self.data, if splat { index % layout.parts as u64 } else { index } as usize)
    }

    /// Elements of one bit as MLIR packs them: the first one lowest, and a splat as a byte full of it.
    pub(crate) fn packed_bits(&self) -> Vec<u8> {
        if let [splat] = self.data[..] {
            return vec![if splat & 1 == 1 { 0xFF } else { 0 }];
        }
        let pack = |bits: &[u8]| bits.iter().rev().fold(0, |byte, bit| byte << 1 | bit & 1);
        self.data.chunks(8).map(pack).collect()
    }

    /// The data of `total` elements of one bit, from the bytes that they are packed into.
    pub(crate) fn unpack_bits(bytes: &[u8], total: u64) -> Result<Vec<u8>> {
        match *bytes {
            [all @ (0 | 0xFF)] => Ok(vec![all & 1]),
            _ if bytes.len() as u64 == total.div_ceil(8) => {
                Ok((0..total as usize).map(|bit| bytes[bit / 8] >> (bit % 8) & 1).collect())
            }
            _ => bail!("{total} bits take {} bytes, found {}", total.div_ceil(8), bytes.len()),
        }
    }

    /// How an element is stored, and how many there are.
    pub(crate) fn layout(&self, cx: &Context) -> Result<(ScalarLayout, u64)> {
        let count = self.ty.constant_element_count(cx)?;
        let element = self.ty.element_type_or_self(cx);
        match ScalarLayout::of(cx, element) {
            Some(layout) => Ok((layout, count)),
            None => bail!("dense elements are integers, indices, floats or complex numbers; found {element}"),
        }
    }
}

builtin! {
    /// `dense<["a", "b"]> : tensor<2x!my.string>`: a string for each element of a static shape.
    pub struct DenseStringsAttr: AttrKind("dense_strings") {
        /// A shaped type whose elements are no numbers.
        pub ty: Type,
        /// All elements in row-major order, or the one that all equal.
        pub values: Vec<Text>,
    }

    fn normalize(&mut self, cx: &Context) {
        let complete = self.ty.element_count(cx) == Some(self.values.len() as u64);
        if complete && self.values.windows(2).all(|pair| pair[0] == pair[1]) {
            self.values.truncate(1);
        }
    }

    fn verify(&self, cx: &Context) -> Result {
        let ty = self.ty;
        let count = self.ty.constant_element_count(cx)?;
        let found = self.values.len() as u64;
        ensure!(ScalarLayout::of(cx, ty.element_type_or_self(cx)).is_none(), "{ty} holds numbers, not strings");
        ensure!(found == 1 || found == count, "{ty} needs {count} strings, or one that all equal; found {found}");
        Ok(())
    }

    fn ty(&self) -> Option<Type> {
        Some(self.ty)
    }
}

/// Dense arrays and elements.
impl Attribute {
    /// `array<i32: …>`
    pub fn i32_array(cx: &Context, values: impl IntoIterator<Item = i32>) -> Attribute {
        let data: Vec<u8> = values.into_iter().flat_map(i32::to_le_bytes).collect();
        Attribute::intern(cx, DenseArrayAttr { element: Type::I32, len: data.len() / 4, data })
    }

    /// `array<i64: …>`
    pub fn i64_array(cx: &Context, values: impl IntoIterator<Item = i64>) -> Attribute {
        let data: Vec<u8> = values.into_iter().flat_map(i64::to_le_bytes).collect();
        Attribute::intern(cx, DenseArrayAttr { element: Type::I64, len: data.len() / 8, data })
    }

    /// `array<i1: …>`
    pub fn bool_array(cx: &Context, values: impl IntoIterator<Item = bool>) -> Attribute {
        let data: Vec<u8> = values.into_iter().map(u8::from).collect();
        Attribute::intern(cx, DenseArrayAttr { element: Type::I1, len: data.len(), data })
    }

    /// A [`DenseArrayAttr`] of values of the type `element`.
    pub fn dense_array(
        cx: &Context,
        element: Type,
        values: impl IntoIterator<Item: Into<Scalar>>,
    ) -> Result<Attribute> {
        let (data, len) = DenseArrayAttr::layout(cx, element)?.encode(values.into_iter().map(Into::into))?;
        Attribute::new(cx, DenseArrayAttr { element, len, data })
    }

    /// A [`DenseElementsAttr`] from all its numbers, or from those of one element that all equal.
    pub fn dense(cx: &Context, ty: Type, values: impl IntoIterator<Item: Into<Scalar>>) -> Result<Attribute> {
        let (layout, _) = DenseElementsAttr { ty, data: Vec::new() }.layout(cx)?;
        let (data, _) = layout.encode(values.into_iter().map(Into::into))?;
        Attribute::new(cx, DenseElementsAttr { ty, data })
    }
}
