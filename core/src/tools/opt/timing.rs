//! `--mlir-timing`.

use std::time::{Duration, Instant};

/// The time that each step took, in all parts of the input and all its runs together.
pub(super) struct Timing {
    start: Instant,
    steps: Vec<(&'static str, Duration)>,
}

impl Timing {
    pub fn start() -> Timing {
        Timing { start: Instant::now(), steps: Vec::new() }
    }

    pub fn add(&mut self, step: &'static str, time: Duration) {
        match self.steps.iter_mut().find(|(name, _)| *name == step) {
            Some((_, sum)) => *sum += time,
            None => self.steps.push((step, time)),
        }
    }

    pub fn table(&self) -> String {
        let total = self.start.elapsed();
        let rest = total.saturating_sub(self.steps.iter().map(|&(_, time)| time).sum());
        let rows =
            self.steps.iter().copied().chain([("the rest", rest), ("total", total)]).map(|(name, time)| {
                let share = 100.0 * time.div_duration_f64(total.max(Duration::from_nanos(1)));
                format!("{:10.4} {share:6.1}%  {name}\n", time.as_secs_f64())
            });
        std::iter::once("   seconds   share  step\n".to_owned()).chain(rows).collect()
    }
}
