//! Sizes, alignments and offsets.

use odessa::layout::{DataLayout, HasLayout, Layout, LayoutSpec};
use odessa::prelude::*;

#[dialect(name = "mem")]
pub struct Mem;

#[type_def(dialect = Mem, name = "record", format = "`<` $name (`=` $fields^)? `>`", traits = [HasLayout])]
pub struct RecordType {
    name: String,
    #[field(body)]
    fields: Option<Vec<Type>>,
}

impl HasLayout for RecordType {
    fn layout(&self, cx: &Context, target: &mut DataLayout) -> Result<Layout> {
        target.record(cx, self.fields.as_deref().unwrap_or_default(), false)
    }
}

#[attr_def(dialect = Mem, name = "entry", traits = [LayoutSpec])]
pub struct EntryAttr {
    key: Type,
    value: Attribute,
}

impl LayoutSpec for EntryAttr {
    fn layout_entries(&self, _: &Context) -> Vec<(Type, Attribute)> {
        vec![(self.key, self.value)]
    }
}

/// The size, the stride, the alignment and the preferred one.
fn figures(target: &mut DataLayout, cx: &Context, ty: &str) -> [u64; 4] {
    let layout = target.of(cx, Type::parse(cx, ty).unwrap()).unwrap();
    [layout.size(), layout.stride(), layout.alignment(), layout.preferred_alignment()]
}

#[test]
fn builtin_types_have_default_layouts() {
    let cx = Context::new();
    let expected = [
        ("i1", [1, 1, 1, 1]),
        ("i24", [3, 4, 4, 4]),
        ("i64", [8, 8, 4, 8]),
        ("index", [8, 8, 4, 8]),
        ("f80", [10, 16, 16, 16]),
        ("complex<f32>", [8, 8, 4, 4]),
        ("vector<2x3xf32>", [32, 32, 32, 32]),
    ];
    for (ty, figures_of_it) in expected {
        assert_eq!(figures(&mut DataLayout::new(), &cx, ty), figures_of_it, "{ty}");
    }
}

#[test]
fn the_innermost_entry_counts() {
    let mut ir = Ir::new(&Context::new());
    let text = "module attributes {mem.a = #mem.entry<i64, dense<64> : vector<2xi64>>, mem.b = #mem.entry<index, 16>} {
        module attributes {mem.b = #mem.entry<index, 32>} {}
    }";
    let outer = *ir.parse(text).unwrap();
    let inner = outer.walk(&ir).last().unwrap();
    assert_eq!(figures(&mut DataLayout::at(outer, &ir), &ir, "index")[0], 2);
    assert_eq!(figures(&mut DataLayout::at(inner, &ir), &ir, "index")[0], 4);
    assert_eq!(figures(&mut DataLayout::at(inner, &ir), &ir, "i128"), [16, 16, 8, 8]);
}

#[test]
fn a_type_of_a_dialect_answers() {
    let cx = Context::new();
    let ty = Type::parse(&cx, r#"!mem.record<"a" = [i8, !mem.record<"b" = [f64, i8]>, i16]>"#).unwrap();
    let layout = DataLayout::new().of(&cx, ty).unwrap();
    assert_eq!((layout.size(), layout.alignment(), layout.offsets()), (32, 8, &[0, 8, 24][..]));

    let packed = DataLayout::new().record(&cx, &[Type::I8, Type::I32], true).unwrap();
    assert_eq!((packed.size(), packed.alignment(), packed.offsets()), (5, 1, &[0, 1][..]));
}

#[test]
fn what_has_no_size_says_why() {
    let cx = Context::new();
    let expected = [
        (r#"!mem.record<"own" = [i8, !mem.record<"own">]>"#, "holds itself"),
        ("tensor<4xf32>", "has no layout"),
        ("vector<[4]xf32>", "is scalable"),
        ("vector<4611686018427387904xf64>", "too large"),
    ];
    for (ty, reason) in expected {
        let error = DataLayout::new().of(&cx, Type::parse(&cx, ty).unwrap()).unwrap_err().in_context(&cx);
        assert!(error.to_string().contains(reason), "{error}");
    }
}
