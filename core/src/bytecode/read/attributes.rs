//! The encodings of the builtin attributes and of locations.

use super::Decoder;
use super::cursor::check_index;
use super::entries::Decoded;
use crate::bytecode::format::attribute_code as code;
use crate::ir::{
    Attribute, DenseArrayAttr, DenseElementsAttr, DenseResourceAttr, DenseStringsAttr, FileRange, FloatAttr,
    IntegerAttr, Location, LocationKind, Name, NamedAttr, Result, SparseElementsAttr, StringAttr,
    SymbolRefAttr, Text, Type,
};
use crate::{bail, error};

impl Decoder<'_> {
    /// Reads the entry `index`.
    pub(super) fn builtin_attribute(&mut self, index: usize) -> Result<Decoded> {
        let code = self.unsigned()?;
        let kind = match code {
            code::UNKNOWN_LOCATION => LocationKind::Unknown,
            code::FILE_POINT => self.file_range(|input| Ok(vec![input.position()?, input.position()?]))?,
            code::FILE_RANGE => self.file_range(|input| input.list(Self::position))?,
            code::NAMED_LOCATION => LocationKind::Named { name: self.name()?, child: self.location()? },
            code::CALL_SITE => LocationKind::CallSite { callee: self.location()?, caller: self.location()? },
            code::FUSED | code::FUSED_WITH_METADATA => LocationKind::Fused {
                locations: self.list(Self::part_of_fused)?,
                metadata: self.attribute_if(code == code::FUSED_WITH_METADATA)?,
            },
            _ => return self.attribute_of(code, index).map(Decoded::Attribute),
        };
        Ok(Decoded::Location(Location::new(self.cx, kind)))
    }

    fn attribute_of(&mut self, code: u64, index: usize) -> Result<Attribute> {
        let cx = self.cx;
        match code {
            code::UNIT => Ok(Attribute::UNIT),
            code::ARRAY => Ok(Attribute::array(cx, self.list(Self::attribute)?)),
            code::DICTIONARY => {
                let entries =
                    self.list(|input| Ok(NamedAttr { name: input.name()?, value: input.attribute()? }))?;
                Attribute::dictionary(cx, entries)
            }
            code::STRING => Ok(Attribute::string(cx, self.string()?)),
            code::TYPED_STRING => {
                Attribute::new(cx, StringAttr { value: self.string()?.into(), ty: self.ty()? })
            }
            code::SYMBOL => Attribute::new(cx, SymbolRefAttr { root: self.name()?, nested: Vec::new() }),
            code::NESTED_SYMBOL => Attribute::new(
                cx,
                SymbolRefAttr { root: self.name()?, nested: self.list(Self::flat_symbol)? },
            ),
            code::TYPE => Ok(Attribute::of_type(cx, self.ty()?)),
            code::INTEGER => {
                let ty = self.ty()?;
                let Some(width) = ty.int_width(cx) else { bail!("an integer can't have the type {ty}") };
                self.check_width(width)?;
                Attribute::new(cx, IntegerAttr { ty, value: self.int(width)? })
            }
            code::FLOAT => {
                let ty = self.ty()?;
                let Some(format) = ty.float_format(cx) else { bail!("a float can't have the type {ty}") };
                Attribute::new(cx, FloatAttr { ty, value: self.float(format)? })
            }
            code::DENSE_RESOURCE => {
                let ty = self.ty()?;
                let index = check_index(self.unsigned()?, self.tables.resources.len(), "resource")?;
                let resource = self.tables.resources[index];
                self.hold(resource.name().text(cx).len())?;
                Attribute::new(cx, DenseResourceAttr { ty, resource })
            }
            code::DENSE_ARRAY => self.dense_array(),
            code::DENSE_ELEMENTS => self.dense_elements(),
            code::DENSE_STRINGS => self.dense_strings(),
            code::SPARSE => self.sparse_elements(),
            code::DISTINCT => {
                let value = self.attribute()?;
                Ok(self.distinct(index, value))
            }
            _ => bail!("no builtin attribute has the code {code}"),
        }
    }

    fn flat_symbol(&mut self) -> Result<Name> {
        let attr = self.attribute()?;
        match attr.get::<SymbolRefAttr>(self.cx) {
            Some(symbol) if symbol.nested.is_empty() => Ok(symbol.root),
            _ => bail!("expected a symbol of one name, found {attr}"),
        }
    }

    fn dense_array(&mut self) -> Result<Attribute> {
        let element = self.ty()?;
        self.check_width(DenseArrayAttr::layout(self.cx, element)?.width)?;
        let len = self.unsigned()?.try_into().unwrap_or(usize::MAX);
        let data = self.blob()?.to_vec();
        // Elements of no bits take no room, and are printed all the same.
        if data.is_empty() {
            self.hold(len)?;
        }
        Attribute::new(self.cx, DenseArrayAttr { element, len, data })
    }

    fn dense_elements(&mut self) -> Result<Attribute> {
        let mut dense = DenseElementsAttr { ty: self.ty()?, data: Vec::new() };
        let (layout, count) = dense.layout(self.cx)?;
        self.check_width(layout.width)?;
        let bytes = self.blob()?;
        dense.data =
            if layout.is_packed() { DenseElementsAttr::unpack_bits(bytes, count)? } else { bytes.to_vec() };
        Attribute::new(self.cx, dense)
    }

    fn dense_strings(&mut self) -> Result<Attribute> {
        let ty = self.ty()?;
        let is_splat = self.unsigned()? != 0;
        let count = if is_splat { 1 } else { ty.constant_element_count(self.cx)? };
        let count = self.cursor.check_count(count)?;
        let values = (0..count).map(|_| self.string().map(Text::from)).collect::<Result<_>>()?;
        Attribute::new(self.cx, DenseStringsAttr { ty, values })
    }

    fn sparse_elements(&mut self) -> Result<Attribute> {
        let cx = self.cx;
        let sparse =
            SparseElementsAttr { ty: self.ty()?, indices: self.attribute()?, values: self.attribute()? };
        // Each index is printed, also where a splat stands for them all.
        for part in [sparse.indices, sparse.values] {
            let count = part.ty(cx).and_then(|ty: Type| ty.element_count(cx)).unwrap_or(0);
            self.hold(count.try_into().unwrap_or(usize::MAX))?;
        }
        Attribute::new(cx, sparse)
    }

    /// Reads a file's name, and the lines and columns that `numbers` reads.
    fn file_range(&mut self, numbers: fn(&mut Self) -> Result<Vec<u32>>) -> Result<LocationKind> {
        let file = self.file_name()?;
        let [line, column, end_line, end_column] = match numbers(self)?[..] {
            [] => [0; 4],
            [line] => [line, 0, line, 0],
            [line, column] => [line, column, line, column],
            [line, column, end_column] => [line, column, line, end_column],
            [line, column, end_line, end_column] => [line, column, end_line, end_column],
            _ => bail!("a place in a file has at most four numbers"),
        };
        Ok(LocationKind::File(FileRange { file, line, column, end_line, end_column }))
    }

    fn position(&mut self) -> Result<u32> {
        let number = self.unsigned()?;
        number.try_into().map_err(|_| error!("{number} is too large for a line or a column"))
    }

    fn part_of_fused(&mut self) -> Result<Location> {
        let location = self.location()?;
        // Its own parts may be copied.
        if let LocationKind::Fused { locations, .. } = &*location.kind(self.cx) {
            self.expand(size_of_val(locations.as_slice()))?;
        }
        Ok(location)
    }
}
