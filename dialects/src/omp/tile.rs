//! Tiling.

use odessa::prelude::*;
use odessa::text::UnresolvedOperand;
use odessa::{Analyses, error};

use super::{CanonicalLoopOp, CliType, Omp, TerminatorOp, print_handles};

/// Splits each loop of a perfect, rectangular nest into a loop over tiles and a loop within a tile.
///
/// ```mlir
/// %loop = omp.new_cli
/// %grid = omp.new_cli
/// %inner = omp.new_cli
/// omp.canonical_loop(%loop) %i : i32 in range(%count) {
///   omp.terminator
/// }
/// omp.tile (%grid, %inner) <- (%loop) sizes(%size : i32)
/// ```
#[op(
    dialect = Omp,
    name = "tile",
    format = "custom<Loops>($generatees, $applyees) oilist(`sizes` `(` $sizes `:` type($sizes) `)`) attr-dict",
    verify = Self::check,
    verify_uses = Self::check_nest
)]
pub struct TileOp {
    /// Handles for the new loops, or none: first all those over tiles, then all those within a tile.
    #[field(handle = defines)]
    generatees: Vec<Operand<CliType>>,
    /// The loops of the nest, outermost first.
    #[field(handle = consumes)]
    applyees: Vec<Operand<CliType>>,
    /// How many iterations of each loop make a tile.
    sizes: Vec<Operand<AnyOf<(AnyInteger, Index)>>>,
}

impl TileOp {
    fn check(self, ir: &Ir) -> Result {
        let loops = self.applyees(ir).len();
        let sizes = self.sizes(ir).len();
        let generated = self.generatees(ir).len();
        ensure!(loops > 0, "must apply to at least one loop");
        ensure!(sizes == loops, "needs a tile size for each of its {loops} loops, but has {sizes}");
        ensure!(
            generated == 0 || generated == 2 * loops,
            "makes {} loops, but has handles for {generated}",
            2 * loops
        );
        Ok(())
    }

    /// Loops that a transformation makes have no op yet, so those are checked when they are lowered.
    fn check_nest(self, ir: &Ir, _: &mut Analyses) -> Result {
        // A handle without a definition is reported at its allocation.
        let definers: Option<Vec<Op>> =
            self.applyees(ir).iter().map(|handle| Some(handle.handle_definition(ir)?.op)).collect();
        let Some(definers) = definers else { return Ok(()) };
        let loops: Vec<CanonicalLoopOp> = definers.iter().filter_map(|op| op.cast(ir)).collect();
        ensure!(
            loops.is_empty() || loops.len() == definers.len(),
            "must apply to loops that are all written out or all made by transformations"
        );
        for (depth, pair) in loops.windows(2).enumerate() {
            let outer = pair[0];
            let inner = pair[1];
            let is_alone =
                inner.prev(ir).is_none() && inner.next(ir).is_some_and(|next| next.is::<TerminatorOp>(ir));
            if inner.block(ir) != outer.body(ir).only_block(ir) || !is_alone {
                return Err(error!("needs a perfect nest")
                    .note_at(inner.location(ir), "this loop is not all that the one before it holds"));
            }
            if loops[..=depth]
                .iter()
                .any(|above| above.body(ir).arguments(ir).contains(&inner.trip_count(ir)))
            {
                return Err(error!("needs a rectangular nest")
                    .note_at(inner.location(ir), "this trip count depends on an outer loop"));
            }
        }
        Ok(())
    }
}

/// `(%new, …) <- (%old, …)`, where the first list may be left out.
struct Loops;

impl Loops {
    fn parse(p: &mut OpParser<'_>) -> Result<(Vec<UnresolvedOperand>, Vec<UnresolvedOperand>)> {
        let generatees = if p.peek("<") { Vec::new() } else { p.delimited("(", ")", OpParser::operand)? };
        ["<", "-"].into_iter().try_for_each(|token| p.expect(token))?;
        Ok((generatees, p.delimited("(", ")", OpParser::operand)?))
    }

    fn print(p: &mut OpPrinter<'_>, generatees: &[Value], applyees: &[Value]) {
        print_handles(p, generatees);
        p.write(" <- ");
        print_handles(p, applyees);
    }
}
