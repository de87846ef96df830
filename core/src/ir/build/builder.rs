//! Creates ops at an insertion point.
//!
//! The closures that fill an op's regions run before the op exists, and may change any IR. So creating is a
//! transaction, and the op's place is settled only at its end: the op beside which it was to stand may have been
//! moved into it by then.

use super::OpState;
use super::state::Step;
use crate::ir::{
    Attribute, InsertPoint, Ir, Location, Mapping, Name, Op, OpKind, Result, Transaction, Value,
};
use crate::message;

/// What [`Builder::create`] takes: an op's typed builder, or an [`OpState`].
pub trait Build<'a>: Sized {
    /// The handle of the new op.
    type Op: Created;

    #[doc(hidden)]
    fn __state(&mut self) -> &mut OpState<'a>;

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
}

impl<'a, B: Build<'a, Op: OpKind>> From<B> for OpState<'a> {
    fn from(mut builder: B) -> Self {
        std::mem::replace(builder.__state(), OpState::new(B::Op::def()))
    }
}

/// The handle of a new op.
#[doc(hidden)]
pub trait Created {
    fn from_new(op: Op) -> Self;
}

impl Created for Op {
    fn from_new(op: Op) -> Op {
        op
    }
}

impl<T: OpKind> Created for T {
    fn from_new(op: Op) -> T {
        T::__wrap(op)
    }
}

/// Creates ops one after another at an insertion point. It derefs to the [`Ir`].
#[derive(Debug)]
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
    /// To wrap ops, move them in a closure that fills a region. If the insertion point is beside one of them, the
    /// new op takes its place.
    ///
    /// # Errors
    /// If the op's shape is wrong, a type can't be inferred, a closure that fills a region fails, or the insertion
    /// point lies within the op. No new op, block or use is left then, and what a closure moved is put back.
    #[track_caller]
    #[inline]
    pub fn create<'a, B: Build<'a>>(&mut self, mut op: B) -> Result<B::Op> {
        self.create_from(op.__state(), |_, _| Ok(())).map(Created::from_new)
    }

    /// Creates an op of one result, as [`Builder::create`] does, and returns the result.
    #[track_caller]
    #[inline]
    pub fn value<'a>(&mut self, mut op: impl Build<'a>) -> Result<Value> {
        let op = self.create_from(op.__state(), check_one_result)?;
        Ok(op.results(self.ir)[0])
    }

    /// Moves `op` to the insertion point.
    ///
    /// # Panics
    /// If that lies within `op`.
    #[track_caller]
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
    fn create_from(&mut self, state: &mut OpState<'_>, check: fn(Op, &Ir) -> Result) -> Result<Op> {
        if state.location.is_none() {
            state.location = Some(match self.location {
                Some(location) => location,
                None => self.caller_location(std::panic::Location::caller()),
            });
        }
        let transaction = self.ir.begin();
        let created = state.create(self.ir, self.location).and_then(|op| {
            check(op, self.ir)?;
            self.place(op, &transaction)?;
            Ok(op)
        });
        if created.is_ok() {
            self.ir.commit(transaction);
        } else {
            self.ir.abort(transaction);
        }
        created
    }

    /// Inserts `op`, which `transaction` has just created.
    fn place(&mut self, op: Op, transaction: &Transaction) -> Result {
        let ir = &*self.ir;
        let is_within = |point: InsertPoint| point.block(ir).is_some_and(|block| op.holds_block(ir, block));
        let mut point = self.point;
        if let InsertPoint::Before(neighbour) | InsertPoint::After(neighbour) = point
            && (neighbour.is_erased(ir) || neighbour.block(ir).is_none() || is_within(point))
        {
            point = ir.place_left_by(neighbour, transaction).unwrap_or(point);
        }
        if is_within(point) {
            return Err(op.error(ir, "can't be inserted into its own region"));
        }
        match point {
            _ if point != self.point => {
                op.move_to(self.ir, point);
                self.point = InsertPoint::After(op);
            }
            InsertPoint::End(block) => op.append_to(self.ir, block),
            _ => self.insert(op),
        }
        Ok(())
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

fn check_one_result(op: Op, ir: &Ir) -> Result {
    match op.results(ir).len() {
        1 => Ok(()),
        count => Err(op.error(ir, message!("has {count} results, not one"))),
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
