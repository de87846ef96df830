//! What the macros generate, at run time.

mod ambiguity;
mod data;
mod enums;
mod fields;
mod formats;
mod hygiene;
mod interfaces;
mod rust_values;
mod trait_rules;
mod typed_data;

use odessa::prelude::*;

/// Runs `test` with a builder and two `i32` values and one `f32`.
fn with_values(test: impl FnOnce(&mut Builder, [Value; 3]) -> Result) {
    let mut ir = Ir::new(&Context::new());
    let block = Region::new(&mut ir).add_block(&mut ir, [Type::I32, Type::I32, Type::F32]);
    let values = block.arguments(&ir).try_into().unwrap();
    test(&mut Builder::new(&mut ir, InsertPoint::End(block)), values).unwrap();
}
