//! Random nests under random transformations, against the order of iterations that is worked out here.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::{PRINT, Way, assert_prints, seeds};

/// A loop of the nest, as the transformations so far have left it.
#[derive(Clone)]
struct Level {
    handle: usize,
    is_written: bool,
    /// The handles of the loops that its trip count depends on.
    depends_on: BTreeSet<usize>,
}

struct Nest {
    levels: Vec<Level>,
    /// Each iteration: its counter in each level, and what it prints.
    points: Vec<(Vec<i64>, i64)>,
    handles: usize,
    text: String,
}

impl Nest {
    /// The loops print their counters as the digits of one number. `%zero` is a 0 that no pass knows.
    fn written(rng: &mut Rng) -> Nest {
        let depth = rng.usize(1..=3);
        let mut points = vec![(Vec::new(), 0)];
        let mut text = String::new();
        let mut loops = String::new();
        let mut body = "%n0 = arith.constant 0 : i64\n%ten = arith.constant 10 : i64\n".to_owned();
        for level in 0..depth {
            let count = rng.i64(0..=7).max(rng.i64(0..=5));
            let ty = ["i3", "i8", "i32", "index"][rng.usize(..4)];
            let widen = if ty == "index" { "index_castui" } else { "extui" };
            if ty == "index" && rng.bool() {
                text += &format!("%k{level} = arith.constant {count} : index\n");
                text += &format!("%count{level} = arith.addi %k{level}, %zero : index\n");
            } else {
                text += &format!("%count{level} = arith.constant {count} : {ty}\n");
            }
            loops += &format!("omp.canonical_loop(%h{level}) %i{level} : {ty} in range(%count{level}) {{\n");
            body += &format!("%w{level} = arith.{widen} %i{level} : {ty} to i64\n");
            body += &format!("%m{level} = arith.muli %n{level}, %ten : i64\n");
            body += &format!("%n{} = arith.addi %m{level}, %w{level} : i64\n", level + 1);
            let extend = |(counters, number): (Vec<i64>, i64)| {
                (0..count).map(move |counter| ([&counters[..], &[counter]].concat(), number * 10 + counter))
            };
            points = points.into_iter().flat_map(extend).collect();
        }
        let branch = if rng.bool() { "cf.br ^print\n^print:\n" } else { "" };
        text += &format!("{loops}{body}{branch}func.call @print(%n{depth}) : (i64) -> ()\n");
        text += &"omp.terminator }\n".repeat(depth);
        let levels = (0..depth).map(|handle| Level { handle, is_written: true, depends_on: BTreeSet::new() });
        Nest { levels: levels.collect(), points, handles: depth, text }
    }

    /// Tiles some neighbouring loops, if they may be tiled together.
    fn tile(&mut self, rng: &mut Rng) {
        let start = rng.usize(..self.levels.len());
        let range = start..rng.usize(start + 1..=self.levels.len());
        let old = self.levels[range.clone()].to_vec();
        let fits = |a: &Level, b: &Level| a.is_written == b.is_written && !a.depends_on.contains(&b.handle);
        if !old.iter().all(|a| old.iter().all(|b| fits(a, b))) {
            return;
        }
        let first = self.handles;
        let count = old.len();
        self.handles += 2 * count;
        let sizes: Vec<i64> = old.iter().map(|_| [1, 2, 3, 4, 256][rng.usize(..5)]).collect();
        let mut new: Vec<Level> = old.iter().chain(&old).cloned().collect();
        for (at, level) in new.iter_mut().enumerate() {
            level.handle = first + at;
            level.is_written = false;
            level.depends_on.extend(at.checked_sub(count).map(|grid| first + grid));
        }
        for (at, (replaced, size)) in old.iter().zip(&sizes).enumerate() {
            self.text += &format!("%size{} = arith.constant {size} : i32\n", first + at);
            for level in self.levels.iter_mut().filter(|level| level.depends_on.contains(&replaced.handle)) {
                level.depends_on.extend([first + at, first + count + at]);
            }
        }
        let list = |levels: &[Level], prefix: &str| {
            levels.iter().map(|level| format!("{prefix}{}", level.handle)).collect::<Vec<_>>().join(", ")
        };
        let made = list(&new, "%h");
        let used = list(&old, "%h");
        let given = list(&new[..count], "%size");
        self.text +=
            &format!("omp.tile ({made}) <- ({used}) sizes({given} : {})\n", vec!["i32"; count].join(", "));
        self.levels.splice(range.clone(), new);
        for (counters, _) in &mut self.points {
            let pairs = counters[range.clone()].iter().zip(&sizes);
            let split: Vec<i64> =
                pairs.clone().map(|(at, size)| at / size).chain(pairs.map(|(at, size)| at % size)).collect();
            counters.splice(range.clone(), split);
        }
    }
}

/// A program of many nests, and what it prints.
fn program(seed: u64) -> (String, Vec<i64>) {
    let mut rng = Rng::with_seed(seed);
    let mut text = PRINT.to_owned();
    let mut calls = String::new();
    let mut printed = vec![];
    for function in 0..30 {
        let mut nest = Nest::written(&mut rng);
        (0..rng.usize(..4)).for_each(|_| nest.tile(&mut rng));
        for level in nest.levels.iter().filter(|_| rng.u8(..3) == 0) {
            nest.text += &format!("omp.unroll_heuristic(%h{})\n", level.handle);
        }
        let handles: String = (0..nest.handles).map(|handle| format!("%h{handle} = omp.new_cli\n")).collect();
        text += &format!("func.func @f{function}(%zero: index) {{\n{handles}{}return }}\n", nest.text);
        calls += &format!("func.call @f{function}(%zero) : (index) -> ()\n");
        nest.points.sort();
        printed.extend(nest.points.iter().map(|point| point.1));
    }
    (format!("{text}func.func @main() {{\n%zero = arith.constant 0 : index\n{calls}return }}"), printed)
}

#[test]
fn tiled_nests_run_in_tile_order() {
    for seed in seeds(2) {
        let (program, expected) = program(seed);
        let name = format!("tiling-{seed}");
        assert_prints(Way::Jit, &program, &["--lower-omp-loops"], &expected, &name);
        let before = ["--sccp", "--cse", "--loop-invariant-code-motion", "--canonicalize"];
        let after = ["--lower-omp-loops", "--canonicalize", "--convert-scf-to-cf"];
        assert_prints(Way::Jit, &program, &[&before[..], &after].concat(), &expected, &name);
    }
}
