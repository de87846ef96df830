//! The parts of an op that is about to be created.
//!
//! The parser, the typed builders and the dynamic one all fill an [`OpState`]. It has no context, so that a builder can
//! be made in the argument of the call that borrows the IR. What needs one waits as a [`Step`], and so does an error.

use smallvec::{SmallVec, smallvec};

use super::Builder;
use crate::error;
use crate::ir::registry::Layout;
use crate::ir::{
    Attribute, Block, Context, Diagnostic, Ir, Location, Name, NamedAttr, OpDef, OpName, Region, Result,
    Type, Value,
};

/// The length of a result field that was given no types.
pub(super) const NOT_GIVEN: u32 = u32::MAX;

type Fill<'a> = Box<dyn FnOnce(&mut Builder<'_>, &[Value]) -> Result + 'a>;
type Write = Box<dyn FnOnce(&Context) -> Result<Attribute>>;

/// What needs a context or an IR, which a typed builder does not have.
pub(super) enum Step<'a> {
    Attr(usize, Write),
    NamedAttr(Vec<u8>, Attribute),
    Fill(usize, Vec<Type>, Fill<'a>),
    Fail(Diagnostic),
}

/// Values given either as one flat list, as the generic syntax has them, or field by field.
#[derive(Clone)]
pub(super) struct Fields<T> {
    pub(super) items: SmallVec<[T; 4]>,
    /// Each field's length; empty while the list is flat and undivided.
    pub(super) sizes: SmallVec<[u32; 4]>,
}

impl<T: Copy> Fields<T> {
    #[inline]
    fn new() -> Self {
        Fields { items: SmallVec::new(), sizes: SmallVec::new() }
    }

    #[inline]
    fn clear(&mut self) {
        self.items.clear();
        self.sizes.clear();
    }

    #[inline]
    pub(super) fn range(&self, field: usize) -> std::ops::Range<usize> {
        let length = |&size: &u32| if size == NOT_GIVEN { 0 } else { size as usize };
        let start = self.sizes[..field].iter().map(length).sum();
        start..start + length(&self.sizes[field])
    }

    /// Gives `field`, one of `fields`, its items. The others have the length `unset` until they get theirs.
    #[inline]
    pub(super) fn set(&mut self, fields: usize, unset: u32, field: usize, items: &[T]) {
        if self.sizes.is_empty() {
            self.items.clear();
            self.sizes.resize(fields, unset);
        }
        let range = self.range(field);
        if range.start == self.items.len() {
            self.items.extend(items.iter().copied());
        } else {
            self.items.drain(range.clone());
            self.items.insert_from_slice(range.start, items);
        }
        self.sizes[field] = items.len() as u32;
    }
}

/// The parts of an op that is about to be created: the dynamic builder, and what a typed one holds.
///
/// Nothing is checked until it is created with [`Builder::create`].
#[must_use = "nothing happens until it is given to `Builder::create`"]
pub struct OpState<'a> {
    pub(super) name: OpName,
    pub(super) location: Option<Location>,
    pub(super) operands: Fields<Value>,
    pub(super) results: Fields<Type>,
    /// Whether the flat list of result types is complete, even if empty.
    pub(super) results_given: bool,
    /// By operand field, the lengths of its lists.
    pub(super) list_lengths: Vec<(usize, Vec<u32>)>,
    pub(super) inherent: SmallVec<[Option<Attribute>; 4]>,
    pub(super) discardable: Vec<NamedAttr>,
    /// `None` becomes an empty region.
    pub(super) regions: SmallVec<[Option<Region>; 2]>,
    pub(super) successors: SmallVec<[Block; 2]>,
    /// Whether the regions are the whole list as it was written, which is then not padded.
    pub(super) regions_given: bool,
    pub(super) steps: Vec<Step<'a>>,
    /// What the shape check derives.
    pub(super) segments: SmallVec<[u32; 4]>,
    /// `regions`, once those that were left out are made.
    pub(super) made_regions: SmallVec<[Region; 2]>,
}

impl std::fmt::Debug for OpState<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut shown = f.debug_struct("OpState");
        shown
            .field("operands", &self.operands.items)
            .field("results", &self.results.items)
            .finish_non_exhaustive()
    }
}

impl<'a> OpState<'a> {
    /// An op of the definition `def`.
    #[inline]
    pub fn new(def: &'static OpDef) -> Self {
        OpState::of(OpName::Registered(def.info()))
    }

    /// The op of the full name `name`.
    ///
    /// # Errors
    /// If the context does not know it.
    pub fn named(cx: &Context, name: &str) -> Result<Self> {
        cx.op(name).map(OpState::new).ok_or_else(|| cx.unknown_op(name))
    }

    /// An op that no dialect defines, which may have any parts.
    ///
    /// # Errors
    /// If the context knows an op of that name, or the name is empty.
    pub fn unregistered(cx: &Context, name: impl AsRef<[u8]>) -> Result<Self> {
        let name = Name::new(cx, name);
        if name.text(cx).is_empty() || cx.op(name.text(cx)).is_some() {
            return Err(error!("'{name}' can't name an unregistered op").in_context(cx));
        }
        Ok(OpState::of(OpName::Unregistered(name)))
    }

    #[inline]
    pub(crate) fn of(name: OpName) -> Self {
        let slots = match name {
            OpName::Registered(info) => info.def.attrs.len(),
            OpName::Unregistered(_) => 1,
        };
        OpState {
            name,
            location: None,
            operands: Fields::new(),
            results: Fields::new(),
            results_given: false,
            list_lengths: Vec::new(),
            inherent: smallvec![None; slots],
            discardable: Vec::new(),
            regions: SmallVec::new(),
            successors: SmallVec::new(),
            regions_given: false,
            steps: Vec::new(),
            segments: SmallVec::new(),
            made_regions: SmallVec::new(),
        }
    }

    /// The definition, unless the op is unregistered.
    #[inline]
    pub fn def(&self) -> Option<&'static OpDef> {
        match self.name {
            OpName::Registered(info) => Some(info.def),
            OpName::Unregistered(_) => None,
        }
    }

    /// Sets all operands, as one flat list. Where that leaves the fields unclear, use [`OpState::operand_field`].
    pub fn operands(mut self, values: impl IntoIterator<Item = Value>) -> Self {
        self.operands.sizes.clear();
        self.set_flat_operands(values);
        self
    }

    /// Sets the values of the operand field `name`.
    pub fn operand_field(mut self, name: &str, values: impl IntoIterator<Item = Value>) -> Self {
        if let Some(field) = self.find_field(name, "operand", |def| def.operands) {
            self.__operands(field, &values.into_iter().collect::<Vec<_>>());
        }
        self
    }

    /// Sets all result types, as one flat list. Without them, they are inferred.
    pub fn results(mut self, types: impl IntoIterator<Item = Type>) -> Self {
        self.results.sizes.clear();
        self.set_flat_results(types);
        self
    }

    /// Sets the types of the result field `name`.
    pub fn result_field(mut self, name: &str, types: impl IntoIterator<Item = Type>) -> Self {
        if let Some(field) = self.find_field(name, "result", |def| def.results) {
            self.__results(field, &types.into_iter().collect::<Vec<_>>());
        }
        self
    }

    /// Sets an unregistered op's properties.
    pub fn properties(mut self, properties: Attribute) -> Self {
        match self.name {
            OpName::Unregistered(_) => self.inherent[0] = Some(properties),
            OpName::Registered(_) => self.fail(error!("is registered, so its properties are set by name")),
        }
        self
    }

    /// Appends a region that belongs to no op yet.
    pub fn region(mut self, region: Region) -> Self {
        self.push_region(region);
        self
    }

    /// Appends a region of one block with arguments of `types`, which `fill` fills.
    pub fn region_with(
        mut self,
        types: impl IntoIterator<Item = Type>,
        fill: impl FnOnce(&mut Builder<'_>, &[Value]) -> Result + 'a,
    ) -> Self {
        self.__fill(self.regions.len(), types.into_iter().collect(), Box::new(fill));
        self
    }

    /// Appends successors.
    pub fn successors(mut self, blocks: impl IntoIterator<Item = Block>) -> Self {
        self.successors.extend(blocks);
        self
    }

    fn find_field(
        &mut self,
        name: &str,
        kind: &str,
        fields: fn(&OpDef) -> &[crate::ir::ValueField],
    ) -> Option<usize> {
        let found = self.def().and_then(|def| fields(def).iter().position(|field| field.name == name));
        if found.is_none() {
            self.fail(error!("has no {kind} field '{name}'"));
        }
        found
    }

    fn fail(&mut self, error: Diagnostic) {
        self.steps.push(Step::Fail(error));
    }

    /// Keeps the segment sizes, which the text gives before the operands' types.
    #[inline]
    pub(crate) fn set_flat_operands(&mut self, values: impl IntoIterator<Item = Value>) {
        self.operands.items = values.into_iter().collect();
    }

    #[inline]
    pub(crate) fn set_flat_results(&mut self, types: impl IntoIterator<Item = Type>) {
        self.results.items = types.into_iter().collect();
        self.results_given = true;
    }

    /// Makes it an empty op of `def`, and keeps its buffers.
    #[inline]
    pub(crate) fn reset(&mut self, def: &'static OpDef) {
        self.name = OpName::Registered(def.info());
        self.location = None;
        self.results_given = false;
        self.regions_given = false;
        self.operands.clear();
        self.results.clear();
        self.inherent.clear();
        self.inherent.resize(def.attrs.len(), None);
        self.list_lengths.clear();
        self.discardable.clear();
        self.regions.clear();
        self.successors.clear();
        self.steps.clear();
    }

    /// Gives the operand fields their lengths, in place of any from the text.
    #[inline]
    pub(crate) fn set_operand_lengths(&mut self, lengths: impl Iterator<Item = usize>) {
        self.operands.sizes.clear();
        self.operands.sizes.extend(lengths.map(|length| length as u32));
    }

    /// Adds a discardable attribute, whatever its name. It must come after the others in the order of names.
    pub(crate) fn push_discardable(&mut self, attr: NamedAttr) {
        self.discardable.push(attr);
    }

    /// Adds to the flat list of result types.
    #[inline]
    pub(crate) fn append_results(&mut self, types: &[Type]) {
        self.results.items.extend(types.iter().copied());
        self.results_given = true;
    }

    /// Takes the whole list of regions, as the generic syntax has it.
    #[inline]
    pub(crate) fn set_all_regions(&mut self, regions: impl IntoIterator<Item = Region>) {
        self.regions.clear();
        self.regions.extend(regions.into_iter().map(Some));
        self.regions_given = true;
    }

    #[inline]
    pub(crate) fn push_region(&mut self, region: Region) {
        self.regions.push(Some(region));
    }

    /// Adds to the flat list of operands, and keeps the segment sizes.
    #[inline]
    pub(crate) fn push_operand(&mut self, value: Value) {
        self.operands.items.push(value);
    }

    #[inline]
    pub(crate) fn attr_slots(&mut self) -> &mut [Option<Attribute>] {
        &mut self.inherent
    }

    #[inline]
    pub(crate) fn attr_slot(&self, field: usize) -> Option<Attribute> {
        self.inherent[field]
    }

    #[inline]
    pub(crate) fn set_location(&mut self, location: Location) {
        self.location = Some(location);
    }

    /// The name for diagnostics.
    pub(crate) fn full_name<'c>(&self, ir: &'c Ir) -> &'c str {
        match self.name {
            OpName::Registered(info) => &info.full_name,
            OpName::Unregistered(name) => name.text(ir),
        }
    }
}

/// What typed builders call. A field is named by its position among those of its kind.
#[doc(hidden)]
impl<'a> OpState<'a> {
    #[inline]
    pub fn __operands(&mut self, field: usize, values: &[Value]) {
        let OpName::Registered(info) = self.name else { return };
        // Single operands that come in order are a flat list, which needs no lengths. That is most ops built in Rust.
        let is_flat = info.operand_layout == Layout::Fixed && self.operands.sizes.is_empty();
        match *values {
            [only] if is_flat && field == self.operands.items.len() => self.push_operand(only),
            _ => self.divide_operands(info.def.operands.len(), is_flat, field, values),
        }
    }

    fn divide_operands(&mut self, fields: usize, is_flat: bool, field: usize, values: &[Value]) {
        let Fields { items, sizes } = &mut self.operands;
        if is_flat && items.len() <= fields {
            sizes.extend((0..fields).map(|at| u32::from(at < items.len())));
        }
        self.operands.set(fields, 0, field, values);
    }

    pub fn __operand_lists(&mut self, field: usize, lists: &[Vec<Value>]) {
        self.__operands(field, &lists.concat());
        self.set_list_lengths(field, lists.iter().map(|list| list.len() as u32).collect());
    }

    #[inline]
    pub fn __results(&mut self, field: usize, types: &[Type]) {
        self.results.set(self.def().map_or(0, |def| def.results.len()), NOT_GIVEN, field, types);
    }

    pub fn __attr(&mut self, field: usize, make: Write) {
        self.steps.push(Step::Attr(field, make));
    }

    /// Sets the region at `position` among all regions.
    pub fn __region(&mut self, position: usize, region: Region) {
        *self.region_slot(position) = Some(region);
    }

    /// Sets the regions of the variadic field at `position`.
    pub fn __regions(&mut self, position: usize, regions: &[Region]) {
        self.regions.resize(position, None);
        self.regions.extend(regions.iter().copied().map(Some));
    }

    /// The position for one more region of the variadic field at `position`.
    pub fn __next_region(&self, position: usize) -> usize {
        self.regions.len().max(position)
    }

    pub fn __fill(&mut self, position: usize, types: Vec<Type>, fill: Fill<'a>) {
        self.region_slot(position);
        self.steps.push(Step::Fill(position, types, fill));
    }

    /// Appends successors; fields come in order.
    pub fn __successors(&mut self, blocks: &[Block]) {
        self.successors.extend_from_slice(blocks);
    }

    pub(crate) fn set_list_lengths(&mut self, field: usize, lengths: Vec<u32>) {
        self.list_lengths.retain(|&(other, _)| other != field);
        self.list_lengths.push((field, lengths));
    }

    fn region_slot(&mut self, position: usize) -> &mut Option<Region> {
        if self.regions.len() <= position {
            self.regions.resize(position + 1, None);
        }
        &mut self.regions[position]
    }
}
