//! Ops, blocks and regions.
//!
//! Values are numbered in order, from 0 within each op that is marked as isolated. A region says first how many it
//! defines, and those of the regions within it are numbered after them. So the values in sight are a stack.

use rustc_hash::FxHashMap;

use super::Decoder;
use super::cursor::check_index;
use super::decoder::past_limit;
use super::properties::Properties;
use crate::bytecode::format::{has, section, since};
use crate::ir::{
    Attribute, Block, Context, DictionaryAttr, Inherent, Ir, Location, Name, NamedAttr, NewOp, Op, OpName,
    OpState, Region, Result, SharedInherent, Type, Value,
};
use crate::support::stack::deeper;
use crate::{bail, ensure, error, message};

/// Reads the file's ops into `block`.
pub(super) fn read_top_level(input: &mut Decoder<'_>, block: Block, ir: &mut Ir) -> Result {
    let (count, has_arguments) = input.cursor.flagged()?;
    ensure!(!has_arguments, "the top level of a file can't have arguments");
    let mut reader = OpReader {
        unclaimed: input.cursor.rest().len(),
        input,
        ir,
        values: Vec::new(),
        blocks: Vec::new(),
        scope: Scope::default(),
        models: FxHashMap::default(),
        parts: Parts::default(),
    };
    (0..count).try_for_each(|_| reader.op(block))
}

struct OpReader<'r, 'a> {
    input: &'r mut Decoder<'a>,
    ir: &'r mut Ir,
    /// Those of the open regions. One that is used before its definition has a stand-in until then.
    values: Vec<Option<Value>>,
    blocks: Vec<Block>,
    scope: Scope,
    /// How many more values and blocks the regions may say that they have: each takes at least a byte.
    unclaimed: usize,
    models: FxHashMap<Form, Model>,
    parts: Parts,
}

/// Where the innermost open region lies in the stacks.
#[derive(Clone, Copy, Default)]
struct Scope {
    /// How many regions are open.
    depth: usize,
    /// The value with the number 0.
    first_value: usize,
    /// The value that is defined next.
    next_value: usize,
    first_block: usize,
}

/// All that the shape check looks at. Only the first op of a form is decoded and checked; the others copy from it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Form {
    name: u32,
    attributes: Option<u32>,
    properties: Option<u32>,
    /// Those of results, operands, successors and regions.
    counts: [u32; 4],
}

/// The first op of a form.
#[derive(Clone, Copy)]
struct Model {
    name: OpName,
    inherent: SharedInherent,
    /// The op, if it has segments or discardable attributes.
    with_lists: Option<Op>,
    /// How many bytes its name and attributes stand for.
    bytes: usize,
}

/// The lists of the op that is being read, whose memory serves the next one.
#[derive(Default)]
struct Parts {
    results: Vec<Type>,
    operands: Vec<Value>,
    successors: Vec<Block>,
    regions: Vec<Region>,
    discardable: Vec<NamedAttr>,
    segments: Vec<u32>,
}

impl OpReader<'_, '_> {
    fn op(&mut self, block: Block) -> Result {
        let name = check_index(self.input.unsigned()?, self.input.tables.op_names.len(), "name of an op")?;
        let mask = self.input.cursor.byte()?;
        ensure!(mask & has::UNKNOWN_PART == 0, "an op has a part of an unknown kind");
        let location = self.input.location()?;
        let attributes =
            self.index_if(mask & has::ATTRIBUTES, self.input.entries.attribute_count, "attribute")?;
        let properties =
            self.index_if(mask & has::PROPERTIES, self.input.tables.properties.len(), "list of properties")?;
        self.read_results(mask)?;
        self.read_operands(mask)?;
        self.read_successors(mask)?;
        if mask & has::USE_LIST_ORDERS != 0 {
            self.skip_use_list_orders(self.parts.results.len())?;
        }
        let is_isolated = self.make_regions(mask)?;
        self.charge()?;

        let Parts { results, operands, successors, regions, .. } = &self.parts;
        let counts =
            [results.len(), operands.len(), successors.len(), regions.len()].map(|count| count as u32);
        let op = self.create(Form { name: name as u32, attributes, properties, counts }, location)?;
        op.append_to(self.ir, block);
        // The results of a top-level op have no numbers.
        if self.scope.depth > 0 {
            for index in 0..self.parts.results.len() {
                self.define(op.results(self.ir)[index])?;
            }
        }
        if mask & has::REGIONS == 0 { Ok(()) } else { self.regions(op, is_isolated) }
    }

    #[inline]
    fn index_if(&mut self, bit: u8, len: usize, what: &'static str) -> Result<Option<u32>> {
        if bit == 0 {
            return Ok(None);
        }
        Ok(Some(check_index(self.input.unsigned()?, len.min(u32::MAX as usize), what)? as u32))
    }

    #[inline]
    fn count_if(&mut self, bit: u8) -> Result<usize> {
        if bit == 0 { Ok(0) } else { self.input.cursor.count() }
    }

    /// Counts the types and attributes that were used since the last call against the limit, and gives their size.
    #[inline]
    fn charge(&mut self) -> Result<usize> {
        let bytes = std::mem::take(&mut self.input.entries.cost).printed;
        self.input.expand(bytes).map(|()| bytes)
    }

    fn read_results(&mut self, mask: u8) -> Result {
        let count = self.count_if(mask & has::RESULTS)?;
        let max = self.input.limits().results;
        if count > max {
            return Err(past_limit(message!("an op claims more than {max} results"), "results"));
        }
        self.parts.results.clear();
        for _ in 0..count {
            self.parts.results.push(self.input.ty()?);
        }
        Ok(())
    }

    fn read_operands(&mut self, mask: u8) -> Result {
        self.parts.operands.clear();
        for _ in 0..self.count_if(mask & has::OPERANDS)? {
            let in_sight = &mut self.values[self.scope.first_value..];
            let number = check_index(self.input.unsigned()?, in_sight.len(), "value")?;
            let value = in_sight[number].get_or_insert_with(|| Value::pending(self.ir, Type::NONE));
            self.parts.operands.push(*value);
        }
        Ok(())
    }

    fn read_successors(&mut self, mask: u8) -> Result {
        self.parts.successors.clear();
        for _ in 0..self.count_if(mask & has::SUCCESSORS)? {
            let blocks = &self.blocks[self.scope.first_block..];
            self.parts.successors.push(blocks[check_index(self.input.unsigned()?, blocks.len(), "block")?]);
        }
        Ok(())
    }

    /// The order of a value's uses means nothing here. `values` is how many the op or the block defines.
    fn skip_use_list_orders(&mut self, values: usize) -> Result {
        ensure!(self.input.version >= since::USE_LIST_ORDERS, "this version has no orders of uses");
        let orders = if values > 1 { self.input.cursor.count()? } else { 1 };
        for _ in 0..orders {
            if values > 1 {
                self.input.unsigned()?;
            }
            let (count, _) = self.input.cursor.flagged()?;
            for _ in 0..count {
                self.input.unsigned()?;
            }
        }
        Ok(())
    }

    /// Makes the op's regions, empty, and tells whether they are marked as isolated.
    fn make_regions(&mut self, mask: u8) -> Result<bool> {
        self.parts.regions.clear();
        if mask & has::REGIONS == 0 {
            return Ok(false);
        }
        let (count, is_isolated) = self.input.cursor.flagged()?;
        for _ in 0..self.claim(count)? {
            self.parts.regions.push(Region::new(self.ir));
        }
        Ok(is_isolated)
    }

    /// Checks that the file can hold `count` more regions, blocks or values, beside those that are promised already.
    fn claim(&mut self, count: u64) -> Result<usize> {
        let count = self.input.cursor.check_count(count)?;
        ensure!(count <= self.unclaimed, "the file claims more regions, blocks and values than it can hold");
        self.unclaimed -= count;
        Ok(count)
    }

    #[inline]
    fn define(&mut self, value: Value) -> Result {
        let Some(slot) = self.values.get_mut(self.scope.next_value) else {
            bail!("a region defines more values than it says");
        };
        self.scope.next_value += 1;
        if let Some(stand_in) = slot.replace(value) {
            stand_in.give_way_to(self.ir, value);
        }
        Ok(())
    }

    fn regions(&mut self, op: Op, is_isolated: bool) -> Result {
        // As in a text, the module around the whole may be one level more.
        let max = self.input.limits().region_nesting;
        if self.scope.depth > max {
            return Err(past_limit(message!("regions nest more than {max} deep"), "region_nesting"));
        }
        let mut after_section = None;
        if is_isolated && self.input.version >= since::SECTIONS_OF_REGIONS && !op.regions(self.ir).is_empty()
        {
            let contents = self.input.cursor.section_of(section::OPS)?;
            after_section = Some(std::mem::replace(&mut self.input.cursor, contents));
        }
        for index in 0..op.regions(self.ir).len() {
            let region = op.regions(self.ir)[index];
            deeper(self.scope.depth, || self.region(region, is_isolated))?;
        }
        after_section.map_or(Ok(()), |outside| self.input.leave(outside))
    }

    fn region(&mut self, region: Region, is_isolated: bool) -> Result {
        let block_count = self.input.unsigned()?;
        if block_count == 0 {
            return Ok(());
        }
        let value_count = self.input.unsigned()?;
        let outer = self.scope;
        let start = self.values.len();
        let first_block = self.blocks.len();
        let first_value = if is_isolated { start } else { outer.first_value };
        self.scope = Scope { depth: outer.depth + 1, first_value, next_value: start, first_block };
        let end = start + self.claim(value_count)?;
        self.values.resize(end, None);
        for _ in 0..self.claim(block_count)? {
            self.blocks.push(region.add_block(self.ir, []));
        }
        for index in first_block..self.blocks.len() {
            self.block(self.blocks[index])?;
        }
        ensure!(self.scope.next_value == end, "a region defines fewer values than it says");
        self.values.truncate(start);
        self.blocks.truncate(first_block);
        self.scope = outer;
        Ok(())
    }

    fn block(&mut self, block: Block) -> Result {
        let (count, has_arguments) = self.input.cursor.flagged()?;
        if has_arguments {
            self.arguments(block)?;
        }
        (0..count).try_for_each(|_| self.op(block))
    }

    fn arguments(&mut self, block: Block) -> Result {
        let count = self.input.cursor.count()?;
        for _ in 0..count {
            let (ty, has_location) = self.input.flagged_since(since::OPTIONAL_ARGUMENT_LOCATIONS, true)?;
            let ty = self.input.type_at(ty)?;
            let location = if has_location { self.input.location()? } else { Location::UNKNOWN };
            self.charge()?;
            let argument = block.add_argument(self.ir, ty, location);
            self.define(argument)?;
        }
        if self.input.version >= since::USE_LIST_ORDERS && self.input.cursor.byte()? != 0 {
            self.skip_use_list_orders(count)?;
        }
        Ok(())
    }

    #[inline]
    fn create(&mut self, form: Form, location: Location) -> Result<Op> {
        let Some(&Model { name, inherent, with_lists, bytes }) = self.models.get(&form) else {
            return self.create_model(form, location);
        };
        self.input.expand(bytes)?;
        let Parts { results, operands, successors, regions, discardable, segments } = &mut self.parts;
        discardable.clear();
        segments.clear();
        if let Some(model) = with_lists {
            discardable.extend_from_slice(model.discardable_attrs(self.ir));
            segments.extend_from_slice(model.segments(self.ir));
        }
        let new = NewOp {
            name,
            location,
            operands,
            results,
            inherent: &[],
            discardable,
            segments,
            regions,
            successors,
        };
        let op = self.ir.new_op(new);
        op.take_inherent(self.ir, inherent);
        Ok(op)
    }

    #[inline(never)]
    fn create_model(&mut self, form: Form, location: Location) -> Result<Op> {
        let op = self.create_checked(form, location)?;
        let has_lists = !op.discardable_attrs(self.ir).is_empty() || !op.segments(self.ir).is_empty();
        let model = Model {
            name: op.kind(self.ir),
            inherent: op.share_inherent(self.ir),
            with_lists: has_lists.then_some(op),
            bytes: self.charge()?,
        };
        self.models.insert(form, model);
        Ok(op)
    }

    fn create_checked(&mut self, form: Form, location: Location) -> Result<Op> {
        let cx = self.input.cx;
        let stored = &self.input.tables.op_names[form.name as usize];
        let dot: &[u8] = if stored.name.is_empty() { b"" } else { b"." };
        let full_name = [stored.dialect.name, dot, stored.name].concat();
        let def = str::from_utf8(&full_name).ok().and_then(|name| cx.op(name));
        let awaits_upgrade = stored.dialect.is_outdated && (stored.was_registered || def.is_some());
        self.input.hold(full_name.len())?;

        let properties = form
            .properties
            .map(|index| self.input.properties(index as usize, form.name as usize, def))
            .transpose()?;
        let name = match def {
            _ if awaits_upgrade => OpName::Unregistered(Name::new(cx, &full_name)),
            Some(def) => OpName::Registered(def.info()),
            None => OpName::Unregistered(self.input.options.unregistered_op_name(cx, &full_name)?),
        };
        let mut state = OpState::of(name);
        state.set_location(location);
        let mut attributes = match form.attributes {
            Some(index) => dictionary(cx, self.input.attribute_at(index.into())?)?.to_vec(),
            None => Vec::new(),
        };
        // As in a text, only the properties set a plain one. A namesake of it in the dictionary is discardable.
        if let Some(def) = state.def() {
            let is_namesake = |attr: &mut NamedAttr| match def.inherent(attr.name.text(cx).as_bytes()) {
                Some(Inherent::Field(field)) => def.attrs[field].constraint.is_plain_property(),
                _ => false,
            };
            attributes.extract_if(.., is_namesake).for_each(|attr| state.push_discardable(attr));
        }
        let takes_fields = def.is_some() || awaits_upgrade;
        match properties {
            Some(Properties::Fields(fields)) if takes_fields => attributes.extend(fields),
            Some(Properties::Whole(all)) if takes_fields => attributes.extend(dictionary(cx, all)?),
            Some(Properties::Fields(fields)) => {
                state.attr_slots()[0] = Some(Attribute::dictionary(cx, fields)?)
            }
            Some(Properties::Whole(all)) => state.attr_slots()[0] = Some(all),
            None => {}
        }
        set_attributes(&mut state, attributes, self.ir)?;
        state.set_flat_operands(self.parts.operands.iter().copied());
        state.append_results(&self.parts.results);
        state.__successors(&self.parts.successors);
        state.set_all_regions(self.parts.regions.iter().copied());
        state.create(self.ir, None)
    }
}

fn dictionary(cx: &Context, attr: Attribute) -> Result<&[NamedAttr]> {
    match attr.get::<DictionaryAttr>(cx) {
        Some(dictionary) => Ok(&dictionary.entries),
        None => bail!("expected a dictionary of an op's attributes, found {attr}"),
    }
}

/// Gives an op its attributes by name. Those that its definition lacks are kept as discardable ones.
pub(super) fn set_attributes(state: &mut OpState<'_>, mut attributes: Vec<NamedAttr>, ir: &Ir) -> Result {
    attributes.sort_by_key(|attr| attr.name.text(ir).as_bytes());
    if let Some(pair) = attributes.windows(2).find(|pair| pair[0].name == pair[1].name) {
        return Err(state.blame(ir, error!("has the attribute '{}' twice", pair[0].name)));
    }
    for NamedAttr { name, value } in attributes {
        if let Some(def) = state.def()
            && let Some(Inherent::Field(field)) = def.inherent(name.text(ir).as_bytes())
        {
            state.attr_slots()[field] = Some(def.attrs[field].constraint.converted(ir, value));
        } else {
            state.set_named_attr(ir, name, value).map_err(|error| state.blame(ir, error))?;
        }
    }
    Ok(())
}
