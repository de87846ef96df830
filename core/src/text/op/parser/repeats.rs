//! Ops that repeat an earlier line with other names, as most do in a real program. Not to parse those saves a tenth of a run.
//!
//! ```text
//! %7 = llvm.load %5 {alignment = 8 : i64} : !llvm.ptr -> i32
//! %9 = llvm.load %8 {alignment = 8 : i64} : !llvm.ptr -> i32
//! ```
//!
//! The *shape* of a line is its text without the names after `%` and `^`. When an op has been parsed, it becomes the
//! [`Model`] for its shape. For a later line of that shape only the names are looked up, and the rest is copied.
//!
//! That gives what parsing would, since an op becomes a model only if nothing but its shape has told what it is:
//!
//! - It fills the rest of its line, has no region, gives no warning, and infers no type.
//! - Each name in the line was resolved once, as an operand or a successor, and no two are the same.
//! - Its syntax has not asked for the IR, a location or a name (`Parser::note_look_beyond_text`).
//! - A second line of its shape has been parsed to the same, so its syntax makes nothing new each time, as `distinct` would.
//! - The shape holds the default dialect, and the token after the line, at which optional syntax has looked.

use std::hash::BuildHasher;
use std::ops::Range;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::scopes::widen;
use super::{OpParser, UnresolvedOperand};
use crate::ir::{Attribute, Block, NamedAttr, NewOp, Op, OpName, Result, Type, Value};
use crate::text::lexer::{self, Token, TokenKind};

/// In a shorter text there is nothing to gain, and each line is parsed.
const MIN_TEXT_BYTES: usize = 1 << 17;
/// A longer line, or one with more names, seldom recurs.
const MAX_LINE_BYTES: usize = 4096;
const MAX_NAMES: usize = 16;
/// With more, they would leave the cache; so then they start afresh.
const MAX_MODELS: usize = 8192;
/// How many lines without a model one with a model pays for.
const MISSES_PER_HIT: usize = 4;
/// After this many that are not paid for, as where each op has a location of its own, few lines are tried until one hits.
const MAX_MISSES: usize = 2048;
const LINES_PER_LATE_TRY: usize = 64;

#[derive(Default)]
pub(super) struct Repeats {
    /// They are taken out while one is in use.
    models: Option<Box<Models>>,
    /// That of the line at hand, and where its names are.
    shape: Vec<u8>,
    names: SmallVec<[Range<usize>; MAX_NAMES]>,
    /// While a line is parsed that may become a model, what its names have come to.
    resolved: Option<SmallVec<[(usize, Role, Target); 4]>>,
    misses: usize,
}

/// The models by their shapes. A real program has tens of thousands, so none has an allocation of its own.
#[derive(Default)]
struct Models {
    all: Vec<Model>,
    /// Half of the hash of each shape, and the index of its model.
    lookup: HashTable<(u32, u32)>,
    shapes: Vec<u8>,
}

/// An op without its operands and successors.
struct Model {
    shape: Range<usize>,
    /// Whether a second line has come to the same.
    is_confirmed: bool,
    name: OpName,
    results: SmallVec<[Type; 2]>,
    inherent: SmallVec<[Option<Attribute>; 20]>,
    discardable: SmallVec<[NamedAttr; 1]>,
    segments: SmallVec<[u32; 4]>,
    /// Each name by its position in the line, in the order of resolving.
    roles: SmallVec<[(u8, Role); 3]>,
    /// The operands and then the successors, by their positions in `roles`.
    targets: SmallVec<[u8; MAX_NAMES]>,
    /// What the aliases in the line count against the limit.
    expansion: usize,
}

impl Model {
    fn makes_the_same(&self, other: &Model) -> bool {
        self.results == other.results
            && self.inherent == other.inherent
            && self.discardable == other.discardable
            && self.segments == other.segments
            && self.roles == other.roles
            && self.targets == other.targets
    }
}

impl Models {
    #[inline]
    fn find(&self, shape: &[u8]) -> Option<usize> {
        let hash = FxBuildHasher.hash_one(shape) as u32;
        let has_shape = |index: u32| self.shapes[self.all[index as usize].shape.clone()] == *shape;
        let &(_, index) =
            self.lookup.find(widen(hash), |&(other, index)| other == hash && has_shape(index))?;
        Some(index as usize)
    }

    #[inline]
    fn confirmed(&self, shape: &[u8]) -> Option<&Model> {
        Some(&self.all[self.find(shape)?]).filter(|model| model.is_confirmed)
    }

    /// Takes the first `model` of `shape`, or lets a later one confirm that.
    fn add(&mut self, shape: &[u8], model: Model) {
        if let Some(index) = self.find(shape) {
            let first = &mut self.all[index];
            first.is_confirmed = first.makes_the_same(&model);
            return;
        }
        if self.all.len() == MAX_MODELS {
            self.all.clear();
            self.lookup.clear();
            self.shapes.clear();
        }
        let hash = FxBuildHasher.hash_one(shape) as u32;
        self.lookup.insert_unique(widen(hash), (hash, self.all.len() as u32), |&(hash, _)| widen(hash));
        self.all.push(Model { shape: self.shapes.len()..self.shapes.len() + shape.len(), ..model });
        self.shapes.extend_from_slice(shape);
    }
}

/// What a name is used as.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Operand { number: u32, ty: Type },
    Successor,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Target {
    Value(Value),
    Block(Block),
}

impl Repeats {
    /// Notes what the name at `start` has come to.
    #[inline]
    pub(super) fn note(&mut self, start: usize, role: Role, target: Target) {
        if let Some(resolved) = &mut self.resolved {
            resolved.push((start, role, target));
        }
    }
}

impl OpParser<'_> {
    /// Reads the op whose name is next, by `parse` unless its line has a model.
    #[inline]
    pub(super) fn repeat_or(&mut self, parse: impl FnOnce(&mut Self) -> Result<Op>) -> Result<Op> {
        self.repeats.resolved = None;
        let Some((end, next)) = self.find_shape() else { return parse(self) };
        let models = self.repeats.models.take().unwrap_or_default();
        let found = models.confirmed(&self.repeats.shape).map(|model| self.repeat(model));
        self.repeats.models = Some(models);
        match found {
            Some(Some(op)) => {
                self.repeats.misses = self.repeats.misses.min(MAX_MISSES).saturating_sub(MISSES_PER_HIT);
                self.resume_with(end, next);
                Ok(op)
            }
            // Its names are amiss, and parsing will say how.
            Some(None) => parse(self),
            None => self.parse_and_remember(end, parse),
        }
    }

    /// Works out the shape of the rest of the line. Gives where that ends and the token after it, if it may have a model.
    #[inline]
    fn find_shape(&mut self) -> Option<(usize, Token)> {
        if self.text.len() < MIN_TEXT_BYTES {
            return None;
        }
        if self.repeats.misses > MAX_MISSES {
            self.repeats.misses += 1;
            if !self.repeats.misses.is_multiple_of(LINES_PER_LATE_TRY) {
                return None;
            }
        }
        let start = self.token.start;
        let (text, line_end) = self.parser.text_and_line_end();
        let line = text.get(start..line_end)?.trim_ascii_end();
        if line.len() > MAX_LINE_BYTES || line.ends_with(b"{") {
            return None;
        }
        let end = start + line.len();
        let Repeats { shape, names, .. } = &mut self.repeats;
        shape.clear();
        names.clear();
        let mut copied = start;
        while let Some(offset) = memchr::memchr2(b'%', b'^', &text[copied..end]) {
            let sigil = copied + offset;
            let name_end = lexer::end_of_name(text, sigil).filter(|_| names.len() < MAX_NAMES)?;
            shape.extend_from_slice(&text[copied..=sigil]);
            names.push(sigil..name_end);
            copied = name_end;
        }
        shape.extend_from_slice(&text[copied..end]);

        let next = lexer::token_at(text, end);
        shape.push(b'\n');
        shape.extend(self.default_dialect.map_or(usize::MAX, |dialect| dialect.slot.get()).to_le_bytes());
        let spelling = &text[next.start..next.end];
        let is_op_name =
            || str::from_utf8(spelling).is_ok_and(|name| self.parser.context().op(name).is_some());
        match next.kind {
            // These can only start the next op or block, whatever they are called.
            TokenKind::Percent if text[next.end..].starts_with(b" =") => shape.push(b'%'),
            TokenKind::Caret => shape.push(b'^'),
            TokenKind::Bare if is_op_name() => shape.push(b'.'),
            TokenKind::Bare | TokenKind::String | TokenKind::RBrace => shape.extend_from_slice(spelling),
            _ => return None,
        }
        Some((end, next))
    }

    /// An op like `model` with the names of the line at hand, unless one of those is amiss.
    #[inline]
    fn repeat(&mut self, model: &Model) -> Option<Op> {
        let mut targets = SmallVec::<[Target; MAX_NAMES]>::new();
        for &(position, role) in &model.roles {
            let name = self.repeats.names[usize::from(position)].clone();
            let target = match role {
                Role::Operand { number, ty } => {
                    Target::Value(self.resolve(UnresolvedOperand::at(name, number), ty).ok()?)
                }
                Role::Successor => Target::Block(self.block_named(name).ok()?.1),
            };
            if targets.contains(&target) {
                return None;
            }
            targets.push(target);
        }
        if !self.try_to_expand(model.expansion) {
            return None;
        }
        let mut operands = SmallVec::<[Value; MAX_NAMES]>::new();
        let mut successors = SmallVec::<[Block; MAX_NAMES]>::new();
        for &at in &model.targets {
            match targets[usize::from(at)] {
                Target::Value(value) => operands.push(value),
                Target::Block(block) => successors.push(block),
            }
        }
        Some(self.ir.new_op(NewOp {
            name: model.name,
            location: self.current.location,
            operands: &operands,
            results: &model.results,
            inherent: &model.inherent,
            discardable: &model.discardable,
            segments: &model.segments,
            regions: &[],
            successors: &successors,
        }))
    }

    #[inline(never)]
    fn parse_and_remember(&mut self, end: usize, parse: impl FnOnce(&mut Self) -> Result<Op>) -> Result<Op> {
        self.repeats.misses += 1;
        self.repeats.resolved = Some(SmallVec::new());
        self.take_look_beyond_text();
        let warnings = self.warnings.len();
        let expansion = self.expansion();
        let op = parse(self)?;
        // An op within it has taken this away.
        let Some(resolved) = self.repeats.resolved.take() else { return Ok(op) };
        let depends_on_shape_alone = !self.take_look_beyond_text()
            && self.previous_end() == end
            && self.warnings.len() == warnings
            && op.regions(self.ir).is_empty()
            && op.def(self.ir).is_none_or(|def| def.infer.is_none());
        if depends_on_shape_alone
            && let Some(model) = self.model_of(op, &resolved, self.expansion() - expansion)
        {
            self.repeats.models.get_or_insert_default().add(&self.repeats.shape, model);
        }
        Ok(op)
    }

    /// Nothing unless the names of the line, and those alone, are the op's operands and successors.
    fn model_of(&self, op: Op, resolved: &[(usize, Role, Target)], expansion: usize) -> Option<Model> {
        let ir = &*self.ir;
        let names = &self.repeats.names;
        let mut roles = SmallVec::new();
        for (at, &(start, role, target)) in resolved.iter().enumerate() {
            let is_again = resolved[..at].iter().any(|earlier| earlier.0 == start || earlier.2 == target);
            let position = names.iter().position(|name| name.start == start).filter(|_| !is_again)?;
            roles.push((position as u8, role));
        }
        if roles.len() != names.len() {
            return None;
        }
        let operands = op.operands(ir).iter().copied().map(Target::Value);
        let targets = operands.chain(op.successors(ir).iter().copied().map(Target::Block));
        let position = |wanted| resolved.iter().position(|&(.., target)| target == wanted).map(|at| at as u8);
        Some(Model {
            shape: 0..0,
            is_confirmed: false,
            name: op.kind(ir),
            results: op.result_types(ir).collect(),
            inherent: SmallVec::from_slice(op.inherent_slots(ir)),
            discardable: SmallVec::from_slice(op.discardable_attrs(ir)),
            segments: SmallVec::from_slice(op.segments(ir)),
            roles,
            targets: targets.map(position).collect::<Option<_>>()?,
            expansion,
        })
    }
}
