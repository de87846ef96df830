//! Types with what ops have: constraints on parameters, attached interfaces, and an interface as a constraint.

#![deny(warnings)]

use odessa::prelude::*;

#[dialect(name = "grid")]
pub struct Grid;

#[interface(on = Type)]
pub trait Stored {
    fn cells(&self, cx: &Context) -> u32;
}

#[type_def(dialect = Grid, name = "tile", format = "`<` $side `,` $element `>`")]
pub struct TileType {
    pub side: u32,
    #[field(constraint = AnyFloat)]
    pub element: Type,
}

#[type_def(dialect = Grid, name = "token")]
pub struct TokenType;

#[attach]
impl Stored for TileType {
    fn cells(&self, _: &Context) -> u32 {
        self.side * self.side
    }
}

#[op(dialect = Grid, name = "spill", format = "$value attr-dict `:` type($value)")]
pub struct SpillOp {
    value: Operand<dyn Stored>,
}

fn main() -> std::process::ExitCode {
    odessa::opt_main()
}

#[test]
fn only_what_is_stored_is_spilled() -> Result {
    let mut ir = Ir::new(&Context::try_new()?);
    let mut spill = |ty| ir.parse(&format!("%0 = unrealized_conversion_cast to {ty}  grid.spill %0 : {ty}"));
    spill("!grid.tile<4, f32>")?;
    let error = spill("!grid.token").unwrap_err().to_string();
    assert!(error.contains("must be a type that has Stored, but got '!grid.token'"), "{error}");
    let error = spill("!grid.tile<4, i32>").unwrap_err().to_string();
    assert!(error.contains("parameter 'element' must be a float, but got 'i32'"), "{error}");

    let tile = Type::new(&ir, TileType { side: 4, element: Type::F32 })?;
    assert_eq!(tile.interface::<dyn Stored>(&ir).map(|tile| tile.cells(&ir)), Some(16));
    Ok(())
}
