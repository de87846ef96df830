//! Random programs of calls, recursion, slots and irreducible control flow. Each ends, and reads no unwritten slot.

use fastrand::Rng;

use super::interpreter::evaluate;
use super::{PRINT, Way, assert_prints, seeds, transform};

const FUNCTIONS: usize = 4;
const SLOT: &str = "memref<i64>";
const SIGNATURE: &str = "(i64, i64, i64, memref<i64>) -> i64";
const AGGRESSIVE: &str = "--canonicalize=region-simplify=aggressive";

const PIPELINES: &[&[&str]] = &[
    &["--inline"],
    &["--inline=threshold=0"],
    &["--mem2reg"],
    &["--sccp"],
    &["--canonicalize"],
    &[AGGRESSIVE],
    &["--mem2reg", "--inline=threshold=200", "--mem2reg", "--sccp", AGGRESSIVE, "--cse", "--symbol-dce"],
];

struct Generator {
    rng: Rng,
    /// It is in the names of the functions, so that several programs fit in one module.
    seed: u64,
    text: String,
    /// The `i64`s in scope.
    values: Vec<String>,
    names: usize,
    function: usize,
    calls_left: usize,
}

impl Generator {
    /// The function `@main_SEED` gives a number that depends on all that has happened.
    fn program(seed: u64) -> String {
        let rng = Rng::with_seed(seed);
        let mut it = Generator {
            rng,
            seed,
            text: String::new(),
            values: vec![],
            names: 0,
            function: 0,
            calls_left: 0,
        };
        (0..FUNCTIONS).for_each(|function| it.function(function));
        it.line(format!("func.func @main_{seed}() -> i64 {{ %trace = memref.alloca() : {SLOT}"));
        it.values.clear();
        let one = it.number(1);
        it.store(&one, "%trace");
        for callee in [FUNCTIONS - 1, it.rng.usize(..FUNCTIONS)] {
            let result = it.call(callee, &one);
            it.record(&result);
        }
        let trace = it.load("%trace");
        it.text + &format!("return {trace} : i64 }}\n")
    }

    fn line(&mut self, line: impl AsRef<str>) {
        self.text.extend([line.as_ref(), "\n"]);
    }

    fn name(&mut self) -> String {
        self.names += 1;
        format!("%v{}", self.names)
    }

    fn define(&mut self, op: String) -> String {
        let name = self.name();
        self.line(format!("{name} = {op}"));
        name
    }

    fn number(&mut self, value: i64) -> String {
        self.define(format!("arith.constant {value} : i64"))
    }

    fn value(&mut self) -> String {
        if self.values.is_empty() || self.rng.u8(..4) == 0 {
            let value = self.rng.i64(-1..4);
            return self.number(value);
        }
        self.values[self.rng.usize(..self.values.len())].clone()
    }

    fn condition(&mut self) -> String {
        let a = self.value();
        let b = self.value();
        self.define(format!("arith.cmpi slt, {a}, {b} : i64"))
    }

    fn load(&mut self, slot: &str) -> String {
        self.define(format!("memref.load {slot}[] : {SLOT}"))
    }

    fn store(&mut self, value: &str, slot: &str) {
        self.line(format!("memref.store {value}, {slot}[] : {SLOT}"));
    }

    /// Makes the program's result depend on `value`, and on when this runs.
    fn record(&mut self, value: &str) {
        let old = self.load("%trace");
        let factor = self.number(31);
        let scaled = self.define(format!("arith.muli {old}, {factor} : i64"));
        let new = self.define(format!("arith.addi {scaled}, {value} : i64"));
        self.store(&new, "%trace");
    }

    fn call(&mut self, callee: usize, depth: &str) -> String {
        let a = self.value();
        let b = self.value();
        self.define(format!("func.call @f{callee}_{}({a}, {b}, {depth}, %trace) : {SIGNATURE}", self.seed))
    }

    fn function(&mut self, function: usize) {
        self.function = function;
        self.calls_left = 2;
        let visibility = if self.rng.u8(..6) == 0 { "" } else { "private" };
        let attributes = if self.rng.u8(..8) == 0 { "attributes {no_inline}" } else { "" };
        let arguments = format!("%a: i64, %b: i64, %depth: i64, %trace: {SLOT}");
        self.line(format!(
            "func.func {visibility} @f{function}_{}({arguments}) -> i64 {attributes} {{",
            self.seed
        ));
        self.line(
            "%zero = arith.constant 0 : i64  %one = arith.constant 1 : i64  %two = arith.constant 2 : i64",
        );
        self.values = vec!["%a".into(), "%b".into()];
        for (slot, start) in [("%s0", "%a"), ("%s1", "%b"), ("%s2", "%one"), ("%fuel", "%two")] {
            self.line(format!("{slot} = memref.alloca() : {SLOT}"));
            self.store(start, slot);
        }
        self.line(format!("%pointer = memref.alloca() : memref<{SLOT}>"));
        self.line(format!("memref.store %s2, %pointer[] : memref<{SLOT}>"));
        let blocks = if self.rng.u8(..3) == 0 { 0 } else { self.rng.usize(2..8) };
        self.statements();
        let everywhere = self.values.len();
        self.terminator(0, blocks);
        for block in 1..=blocks {
            self.values.truncate(everywhere);
            self.line(format!("^b{block}(%x{block}: i64):"));
            self.values.push(format!("%x{block}"));
            self.statements();
            self.terminator(block, blocks);
        }
        self.line("}");
    }

    fn statements(&mut self) {
        for _ in 0..self.rng.usize(..4) {
            self.statement(true);
        }
    }

    fn statement(&mut self, may_nest: bool) {
        let slot = format!("%s{}", self.rng.u8(..3));
        let a = self.value();
        let value = match self.rng.u8(..if may_nest { 14 } else { 11 }) {
            0 | 1 => self.load(&slot),
            2 | 3 => return self.store(&a, &slot),
            4 => {
                let held = self.load(&slot);
                return self.record(&held);
            }
            5 => return self.record(&a),
            6 if self.rng.bool() => {
                return self.line(format!("memref.store {slot}, %pointer[] : memref<{SLOT}>"));
            }
            6 => {
                let pointer = self.define(format!("memref.load %pointer[] : memref<{SLOT}>"));
                return self.store(&a, &pointer);
            }
            7..=9 if self.calls_left > 0 => self.any_call(&a),
            7..=10 => {
                let b = self.value();
                let op = ["addi", "subi", "muli", "xori"][self.rng.usize(..4)];
                self.define(format!("arith.{op} {a}, {b} : i64"))
            }
            kind => self.structured(kind == 11, &a),
        };
        self.values.push(value);
    }

    /// A call of an earlier function, or of any while `%depth` lasts.
    fn any_call(&mut self, otherwise: &str) -> String {
        self.calls_left -= 1;
        let callee = self.rng.usize(..FUNCTIONS.min(self.function + 2));
        if callee < self.function {
            return self.call(callee, "%depth");
        }
        let may_recurse = self.define("arith.cmpi slt, %zero, %depth : i64".into());
        let result = self.define(format!("scf.if {may_recurse} -> i64 {{"));
        let depth = self.define("arith.subi %depth, %one : i64".into());
        let called = self.call(callee, &depth);
        self.line(format!("scf.yield {called} : i64 }} else {{ scf.yield {otherwise} : i64 }}"));
        result
    }

    fn structured(&mut self, is_loop: bool, start: &str) -> String {
        let outer = self.values.len();
        let result = if is_loop {
            let counter = self.name();
            let carried = self.name();
            self.values.push(carried.clone());
            self.define(format!(
                "scf.for {counter} = %zero to %two step %one iter_args({carried} = {start}) -> i64 : i64 {{"
            ))
        } else {
            let condition = self.condition();
            self.define(format!("scf.if {condition} -> i64 {{ scf.yield {start} : i64 }} else {{"))
        };
        self.statement(false);
        let last = self.value();
        self.line(format!("scf.yield {last} : i64 }}"));
        self.values.truncate(outer);
        result
    }

    fn edge(&mut self, targets: std::ops::RangeInclusive<usize>) -> String {
        format!("^b{}({} : i64)", self.rng.usize(targets), self.value())
    }

    /// An edge may lead to any block, so loops have several entries. One that may go back uses up `%fuel`.
    fn terminator(&mut self, block: usize, blocks: usize) {
        if block == blocks || block > 0 && self.rng.u8(..6) == 0 {
            let result = self.value();
            return self.line(format!("return {result} : i64"));
        }
        let [first, second, third] = [(); 3].map(|()| self.edge(block + 1..=blocks));
        let terminator = match self.rng.u8(..6) {
            0 => format!("cf.br {first}"),
            1 | 2 => format!("cf.cond_br {}, {first}, {second}", self.condition()),
            3 => format!("cf.switch {} : i64, [default: {first}, 0: {second}, 1: {third}]", self.value()),
            _ => {
                let fuel = self.load("%fuel");
                let left = self.define(format!("arith.subi {fuel}, %one : i64"));
                self.store(&left, "%fuel");
                let has_fuel = self.define(format!("arith.cmpi slt, %zero, {fuel} : i64"));
                format!("cf.cond_br {has_fuel}, {}, {first}", self.edge(1..=block.max(1)))
            }
        };
        self.line(terminator);
    }
}

fn result_of(program: &str, seed: u64) -> i64 {
    evaluate(program, &format!("main_{seed}"), &[])
}

#[test]
fn programs_of_calls_and_slots_keep_their_results() {
    let seeds: Vec<_> = seeds(25).collect();
    let mut changed = [0; PIPELINES.len()];
    for &seed in &seeds {
        let program = transform(&Generator::program(seed), &[]);
        let expected = result_of(&program, seed);
        for (passes, changed) in PIPELINES.iter().zip(&mut changed) {
            let after = transform(&program, passes);
            assert_eq!(
                result_of(&after, seed),
                expected,
                "seed {seed} after {passes:?}:\n{program}\n{after}"
            );
            *changed += usize::from(after != program);
        }
    }
    assert!(changed.iter().all(|&count| count > seeds.len() / 4), "too little was tried: {changed:?}");
}

#[test]
fn programs_of_calls_and_slots_print_their_results_when_compiled() {
    assert_results_are_printed(&[Way::Jit], 5);
}

#[test]
#[ignore = "needs clang-22, mlir-opt-22 and mlir-runner-22"]
fn with_mlir_programs_of_calls_and_slots_print_their_results_all_ways() {
    assert_results_are_printed(&Way::ALL, 20);
}

/// Many programs share a module, since it takes the tools longer to start than to run one.
fn assert_results_are_printed(ways: &[Way], count: u64) {
    for seeds in Vec::from_iter(seeds(count)).chunks(50) {
        let mut module = PRINT.to_owned();
        let mut main = "func.func @main() {\n".to_owned();
        let mut expected = Vec::new();
        for &seed in seeds {
            let program = Generator::program(seed);
            expected.push(result_of(&program, seed));
            module += &program;
            main +=
                &format!("%{seed} = call @main_{seed}() : () -> i64  call @print(%{seed}) : (i64) -> ()\n");
        }
        module += &(main + "return }");
        // This erases the unreachable blocks, which MLIR can't lower, and does no more.
        let module = transform(&module, &["--canonicalize=max-num-rewrites=0 region-simplify=disabled"]);
        for passes in PIPELINES {
            for &way in ways {
                assert_prints(way, &module, passes, &expected, &format!("calls-{count}"));
            }
        }
    }
}
