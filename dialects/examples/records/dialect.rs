//! A dialect of records, and the pass that makes a list of values of each.

use odessa::inlining::Inliner;
use odessa::prelude::*;
use odessa::rewrite::{Conversion, Expanded, Patterns, TypeConverter};

/// Values that hold other values.
#[dialect(name = "rec", traits = [Inliner])]
pub struct Records;

/// Nothing ties these ops to their function, so `--inline` may move them anywhere.
impl Inliner for Records {}

/// `!rec.record<[i32, f64]>` has two fields. A field may be a record, and a record may have no field.
#[type_def(dialect = Records, name = "record", format = "`<` `[` ($fields^)? `]` `>`")]
pub struct RecordType {
    /// The type of each field.
    pub fields: Vec<Type>,
}

fn field_types(record: Value, ir: &Ir) -> &[Type] {
    record.ty(ir).get::<RecordType>(ir).map_or(&[], |ty| &ty.fields)
}

/// Makes a record of its operands.
#[op(
    dialect = Records,
    name = "make",
    traits = [Pure],
    format = "`(` $fields `)` attr-dict `:` functional-type($fields, $record)",
    verify = Self::check
)]
pub struct MakeOp {
    fields: Vec<Operand>,
    record: OpResult<RecordType>,
}

impl MakeOp {
    fn check(self, ir: &Ir) -> Result {
        let expected = field_types(self.record(ir), ir);
        ensure!(ir.types_of(self.fields(ir)) == expected, "needs fields of the types {expected}");
        Ok(())
    }
}

/// Gives one field of a record.
#[op(
    dialect = Records,
    name = "get",
    traits = [Pure],
    format = "$record `[` $position `]` attr-dict `:` type($record) `->` type($field)",
    verify = Self::check
)]
pub struct GetOp {
    record: Operand<RecordType>,
    position: Attr<I64Attr>,
    field: OpResult,
}

impl GetOp {
    fn check(self, ir: &Ir) -> Result {
        let position = self.position(ir);
        let ty = self.field(ir).ty(ir);
        let found = field_types(self.record(ir), ir).get(position as usize);
        ensure!(found == Some(&ty), "needs a record with {ty} at position {position}");
        Ok(())
    }
}

/// Replaces each record by its fields.
#[pass(name = "flatten-records", isolated)]
pub struct FlattenRecords;

impl Pass for FlattenRecords {
    fn run(&self, root: Op, ir: &mut Ir) -> Result {
        let types = TypeConverter::new().expand_kind(|_, record: &RecordType| Ok(record.fields.clone()));
        // `with_signatures` flattens what functions, calls, branches and loops pass on.
        Conversion::new(Patterns::of::<Self>())
            .illegal_dialect::<Records>()
            .types(types)
            .with_signatures()
            .apply_partial(root, ir)
    }
}

/// `flat` has the op's accessors, which give a list of values for each operand.
#[pattern(set = FlattenRecords)]
fn flatten_make(op: MakeOp, flat: Expanded<MakeOp>, rw: &mut Rewriter) -> Rewrite {
    rw.replace_with_lists(*op, &[flat.fields().concat()])
}

#[pattern(set = FlattenRecords)]
fn flatten_get(op: GetOp, flat: Expanded<GetOp>, rw: &mut Rewriter) -> Rewrite {
    let mut start = 0;
    for &earlier in &field_types(op.record(rw), rw)[..op.position(rw) as usize] {
        start += rw.expanded_type(earlier)?.len();
    }
    let count = rw.expanded_type(op.field(rw).ty(rw))?.len();
    rw.replace_with_lists(*op, &[&flat.record()[start..start + count]])
}
