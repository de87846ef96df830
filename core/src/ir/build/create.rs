//! From an op's parts to the op: the deferred steps, the shape check, inference.

use super::state::Step;
use super::{Builder, OpState};
use crate::ir::registry::{Layout, OpInfo};
use crate::ir::{
    Block, Diagnostic, InsertPoint, Ir, Location, NewOp, Op, OpDef, OpName, Parts, Region, Result, Value,
};
use crate::{ensure, error};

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
            self.take_steps(ir, inherited)?;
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
        if self.regions.is_empty() && self.made_regions.is_empty() { Ok(()) } else { self.make_regions(ir) }
    }

    fn make_regions(&mut self, ir: &mut Ir) -> Result {
        self.made_regions.clear();
        for slot in &mut self.regions {
            let region = *slot.get_or_insert_with(|| Region::new(ir));
            ensure!(region.parent(ir).is_none(), "was given a region that already belongs to an op");
            self.made_regions.push(region);
        }
        let mut distinct = self.made_regions.clone();
        distinct.sort_unstable();
        distinct.dedup();
        ensure!(
            distinct.len() == self.made_regions.len(),
            "was given a region that already belongs to an op"
        );
        Ok(())
    }

    fn take_steps(&mut self, ir: &mut Ir, inherited: Option<Location>) -> Result {
        for step in std::mem::take(&mut self.steps) {
            self.take_step(ir, step, inherited)?;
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
                let region = Region::new(ir);
                let block = Block::new(ir);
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
