//! Sizes, alignments and offsets of the llvm dialect's types, by the data layout of their module.

use odessa::layout::DataLayout;
use odessa::prelude::*;

const RECORD: &str = "!llvm.struct<(i8, i64, array<3 x i16>, ptr, struct<packed (i8, i32)>)>";

fn layout_in(module: &str, ty: &str) -> Result<(u64, u64, Vec<u64>)> {
    let mut ir = Ir::new(&Context::new());
    let module = ir.parse(module)?;
    let layout = DataLayout::at(*module, &ir).of(&ir, Type::parse(&ir, ty)?)?;
    Ok((layout.size(), layout.alignment(), layout.offsets().to_vec()))
}

#[test]
fn a_module_s_entries_change_the_layout() -> Result {
    assert_eq!(layout_in("module {}", RECORD)?, (40, 8, vec![0, 4, 12, 24, 32]));
    let target = "module attributes {dlti.dl_spec = #dlti.dl_spec<i64 = dense<64> : vector<2xi64>,
        i32 = dense<32> : vector<2xi64>, i16 = dense<16> : vector<2xi64>, i8 = dense<8> : vector<2xi64>,
        !llvm.ptr = dense<32> : vector<3xi64>>} {}";
    assert_eq!(layout_in(target, RECORD)?, (40, 8, vec![0, 8, 16, 24, 28]));
    Ok(())
}

#[test]
fn what_has_no_size_is_an_error() {
    let cases = [
        (r#"!llvm.struct<"hidden", opaque>"#, "has no size"),
        ("!llvm.array<4000000000 x array<4000000000 x i64>>", "too large"),
        ("vector<[4]xi8>", "scalable"),
    ];
    for (ty, reason) in cases {
        let error = layout_in("module {}", ty).unwrap_err().to_string();
        assert!(error.contains(reason), "{error}");
    }
}
