//! Creates ops at an insertion point.

use super::OpState;
use super::state::Step;
use crate::ir::registry::{Layout, OpInfo};
use crate::ir::{
    Attribute, Block, Diagnostic, InsertPoint, Ir, Location, Mapping, Name, NewOp, Op, OpDef, OpName, Parts,
    Region, Result, Value,
};
use crate::{bail, ensure, error};

/// What [`Builder::create`] takes: an op's typed builder, or an [`OpState`].
pub trait Build<'a>: Sized {
    /// The handle of the new op.
    type Op;

    #[doc(hidden)]
    fn __state(&mut self) -> &mut OpState<'a>;

    #[doc(hidden)]
    fn __wrap(op: Op) -> Self::Op;

    /// Sets the location, in place of the builder's or the caller's.
    #[must_use]
    fn at(mut self, location: Location) -> Self {
        self.__state().set_location(location);
        self
    }

    /// Sets an attribute by name, inherent or discardable.
    #[must_use]
    fn attr(mut self, name: impl AsRef<[u8]>, value: Attribute) -> Self {
        self.__state().steps.push(Step::NamedAttr(name.as_ref().to_vec(), value));
        self
    }
}

impl<'a> Build<'a> for OpState<'a> {
    type Op = Op;

    fn __state(&mut self) -> &mut OpState<'a> {
        self
    }

    fn __wrap(op: Op) -> Op {
        op
    }
}

/// Creates ops one after another at an insertion point. It derefs to the [`Ir`].
pub struct Builder<'ir> {
    ir: &'ir mut Ir,
    point: InsertPoint,
    location: Option<Location>,
    /// The last call site, since a loop creates many ops from one.
    last_caller: Option<(&'static std::panic::Location<'static>, Name)>,
}

impl<'ir> Builder<'ir> {
    /// A builder that inserts at `point`.
    pub fn new(ir: &'ir mut Ir, point: InsertPoint) -> Self {
        Builder { ir, point, location: None, last_caller: None }
    }

    /// Where the next op goes.
    pub fn insert_point(&self) -> InsertPoint {
        self.point
    }

    /// Changes where the next op goes.
    pub fn set_insert_point(&mut self, point: InsertPoint) {
        self.point = point;
    }

    /// Gives the following ops `location`; with `None`, each gets the Rust file and line that creates it.
    pub fn set_location(&mut self, location: impl Into<Option<Location>>) {
        self.location = location.into();
    }

    /// Creates an op, inferring the result types that were left out.
    ///
    /// # Errors
    /// If the op's shape is wrong, a type can't be inferred, or a closure that fills a region fails. No new op,
    /// block or use is left then.
    #[track_caller]
    #[inline]
    pub fn create<'a, B: Build<'a>>(&mut self, mut op: B) -> Result<B::Op> {
        self.create_from(op.__state()).map(B::__wrap)
    }

    /// Creates an op of one result, as [`Builder::create`] does, and returns the result.
    #[track_caller]
    #[inline]
    pub fn value<'a>(&mut self, mut op: impl Build<'a>) -> Result<Value> {
        self.value_from(op.__state())
    }

    /// Moves `op` to the insertion point.
    pub fn insert(&mut self, op: Op) {
        op.move_to(self.ir, self.point);
        if matches!(self.point, InsertPoint::After(_) | InsertPoint::Start(_)) {
            self.point = InsertPoint::After(op);
        }
    }

    /// Inserts a deep copy of `op`, whose operands go through `mapping`.
    pub fn insert_clone(&mut self, op: Op, mapping: &mut Mapping) -> Op {
        let copy = op.deep_clone(self.ir, mapping);
        self.insert(copy);
        copy
    }

    #[track_caller]
    fn value_from(&mut self, state: &mut OpState<'_>) -> Result<Value> {
        let (checkpoint, point) = (self.ir.checkpoint(), self.point);
        let op = self.create_from(state)?;
        if let [value] = op.results(self.ir) {
            return Ok(*value);
        }
        let error = op.error(self.ir, crate::message!("has {} results, not one", op.results(self.ir).len()));
        self.ir.roll_back(checkpoint);
        self.point = point;
        Err(error)
    }

    #[track_caller]
    fn create_from(&mut self, state: &mut OpState<'_>) -> Result<Op> {
        if state.location.is_none() {
            state.location = Some(match self.location {
                Some(location) => location,
                None => self.caller_location(std::panic::Location::caller()),
            });
        }
        let checkpoint = self.ir.checkpoint();
        let op = state.create(self.ir, self.location).inspect_err(|_| self.ir.roll_back(checkpoint))?;
        self.insert(op);
        Ok(op)
    }

    fn caller_location(&mut self, caller: &'static std::panic::Location<'static>) -> Location {
        let file = match self.last_caller {
            Some((last, file)) if std::ptr::eq(last.file(), caller.file()) => file,
            _ => Name::new(self.ir, caller.file()),
        };
        self.last_caller = Some((caller, file));
        Location::file(self.ir, file, caller.line(), caller.column())
    }
}

impl std::ops::Deref for Builder<'_> {
    type Target = Ir;

    #[inline]
    fn deref(&self) -> &Ir {
        self.ir
    }
}

impl std::ops::DerefMut for Builder<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Ir {
        self.ir
    }
}

impl OpState<'_> {
    /// Checks all that needs no op (counts, segment sizes, attributes) and gives the parts, for an adaptor.
    /// Regions that are to be filled by a closure are filled now.
    ///
    /// # Errors
    /// If the check fails, or the op is not one of `def`.
    pub fn verify<'s>(&'s mut self, ir: &'s mut Ir, def: &'static OpDef) -> Result<Parts<'s>> {
        let info = def.info();
        let checked = match self.def() {
            Some(own) if std::ptr::eq(own, def) => {
                self.prepare(ir, None).and_then(|()| self.check_inputs(ir, info))
            }
            _ => Err(error!("is not a '{}'", info.full_name)),
        };
        checked.map_err(|error| self.blame(ir, error))?;
        Ok(self.parts(ir, info))
    }

    /// Creates the op, detached. Ops made by closures get the location `inherited`, if there is one.
    #[inline]
    pub(crate) fn create(&mut self, ir: &mut Ir, inherited: Option<Location>) -> Result<Op> {
        self.complete(ir, inherited).map_err(|error| self.blame(ir, error))?;
        Ok(ir.new_op(NewOp {
            name: self.name,
            location: self.location.unwrap_or(Location::UNKNOWN),
            operands: &self.operands.items,
            results: &self.results.items,
            inherent: &self.inherent,
            discardable: &self.discardable,
            segments: &self.segments,
            regions: &self.made_regions,
            successors: &self.successors,
        }))
    }

    #[cold]
    pub(crate) fn blame(&self, ir: &Ir, error: Diagnostic) -> Diagnostic {
        error.about_op(self.full_name(ir), self.location.unwrap_or(Location::UNKNOWN)).in_context(ir)
    }

    #[inline]
    fn complete(&mut self, ir: &mut Ir, inherited: Option<Location>) -> Result {
        self.prepare(ir, inherited)?;
        let OpName::Registered(info) = self.name else { return Ok(()) };
        ensure!(ir.knows(info.dialect), "belongs to a dialect that this context has not loaded");
        self.check_inputs(ir, info)?;
        self.infer_results(ir, info)?;
        self.check_results(info)
    }

    /// Takes the steps that needed an IR, and makes the regions that were left out.
    #[inline]
    fn prepare(&mut self, ir: &mut Ir, inherited: Option<Location>) -> Result {
        if !self.steps.is_empty() {
            for step in std::mem::take(&mut self.steps) {
                self.take_step(ir, step, inherited)?;
            }
        }
        let OpName::Registered(info @ &OpInfo { def, .. }) = self.name else { return self.make_regions(ir) };
        if info.operand_layout == Layout::Segmented
            && self.operands.items.is_empty()
            && self.operands.sizes.is_empty()
        {
            self.operands.sizes.resize(def.operands.len(), 0);
        }
        if !self.regions_given && self.regions.len() < def.regions.len() {
            let required = def.regions.iter().filter(|field| !field.variadic).count();
            self.regions.resize(required.max(self.regions.len()), None);
        }
        self.make_regions(ir)
    }

    #[inline]
    fn make_regions(&mut self, ir: &mut Ir) -> Result {
        self.made_regions.clear();
        for slot in &mut self.regions {
            let region = *slot.get_or_insert_with(|| Region::new(ir));
            // Regions mostly come in the order of their making, which proves them distinct at once.
            let repeated = self.made_regions.last() >= Some(&region) && self.made_regions.contains(&region);
            if region.parent(ir).is_some() || repeated {
                bail!("was given a region that already belongs to an op");
            }
            self.made_regions.push(region);
        }
        Ok(())
    }

    fn take_step(&mut self, ir: &mut Ir, step: Step<'_>, inherited: Option<Location>) -> Result {
        match step {
            Step::Attr(field, write) => self.inherent[field] = Some(write(ir)?),
            Step::NamedAttr(name, value) => self.set_attr_now(ir, name, value)?,
            Step::Fail(error) => return Err(error),
            Step::Fill(position, types, fill) => {
                let location = self.location.unwrap_or(Location::UNKNOWN);
                let (region, block) = (Region::new(ir), Block::new(ir));
                block.move_to_end(ir, region);
                let arguments: Vec<Value> =
                    types.into_iter().map(|ty| block.add_argument(ir, ty, location)).collect();
                let mut builder = Builder::new(ir, InsertPoint::End(block));
                builder.set_location(inherited);
                fill(&mut builder, &arguments)?;
                if let OpName::Registered(info) = self.name {
                    info.ensure_terminator(ir, region, location)?;
                }
                self.__region(position, region);
            }
        }
        Ok(())
    }
}

impl OpInfo {
    /// If the op has an implicit terminator, ends `region` in one unless it ends in some terminator.
    pub(crate) fn ensure_terminator(&self, ir: &mut Ir, region: Region, location: Location) -> Result {
        let Some(terminator) = self.implicit_terminator else { return Ok(()) };
        let block = region.last_block(ir).unwrap_or_else(|| region.add_block(ir, []));
        if !block.last_op(ir).and_then(|op| op.info(ir)).is_some_and(|info| info.is_terminator) {
            let mut state = OpState::new(terminator.0());
            state.set_location(location);
            let op = state.create(ir, None)?;
            op.append_to(ir, block);
            // A terminator's own regions get the block that they must have.
            for (field, region) in terminator.0().regions.iter().zip(op.regions(ir).to_vec()) {
                if field.blocks.min > 0 {
                    region.add_block(ir, []);
                }
            }
        }
        Ok(())
    }
}
