//! The same bits as other numbers.

use cranelift_codegen::ir::{InstBuilder, MemFlagsData};

use super::{Code, Number};
use crate::llvm::jit::shapes::Lane;

impl Code<'_> {
    /// `lane` is as wide as `x`.
    pub fn reinterpret(&self, x: Number, lane: Lane) -> Number {
        if x.lane.register() == lane.register() {
            return Number { lane, ..x };
        }
        self.emit(lane, |ins| ins.bitcast(lane.register(), MemFlagsData::new(), x.register))
    }

    /// The integer of the same bits.
    pub fn bits(&self, x: Number) -> Number {
        self.reinterpret(x, Lane::Int(x.width()))
    }

    /// Lines up the bits of `numbers`, the lowest first, and cuts them into `lanes`. Bits that are lacking are zero.
    pub fn repack(&self, numbers: &[Number], lanes: &[Lane]) -> Vec<Number> {
        if numbers.iter().map(|number| &number.lane).eq(lanes) {
            return numbers.to_vec();
        }
        let mut sources = numbers.iter().map(|&number| self.bits(number)).peekable();
        let mut bits_taken = 0;
        let mut packed = Vec::with_capacity(lanes.len());
        for &lane in lanes {
            let mut gathered = None;
            let mut bits_filled = 0;
            while let Some(&source) = sources.peek().filter(|_| bits_filled < lane.width()) {
                let piece = self.resize(self.shift_right_by(source, bits_taken), lane.width());
                let piece = self.shift_left_by(piece, bits_filled);
                gathered = Some(gathered.map_or(piece, |low| self.or(low, piece)));
                let count = (source.width() - bits_taken).min(lane.width() - bits_filled);
                bits_filled += count;
                bits_taken += count;
                if bits_taken == source.width() {
                    sources.next();
                    bits_taken = 0;
                }
            }
            packed.push(gathered.map_or_else(|| self.zero(lane), |bits| self.reinterpret(bits, lane)));
        }
        packed
    }
}
