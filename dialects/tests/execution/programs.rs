//! Random programs of arithmetic at edge values, branches, loops and memory, none with undefined behaviour.

use fastrand::Rng;

use super::{PRINT, Way, assert_prints, seeds, transform};

const INTEGERS: [(&str, u32); 8] =
    [("i1", 1), ("i7", 7), ("i8", 8), ("i16", 16), ("i32", 32), ("i64", 64), ("i100", 100), ("index", 64)];
const FLOATS: [&str; 2] = ["f32", "f64"];
const MEMORY: &str = "memref<4xi64>";

const PIPELINES: &[&[&str]] = &[
    &["--canonicalize"],
    &["--cse"],
    &["--sccp"],
    &["--loop-invariant-code-motion"],
    &["--symbol-dce", "--reconcile-unrealized-casts"],
    &["--convert-scf-to-cf"],
    &["--inline", "--convert-scf-to-cf", "--mem2reg", "--canonicalize=region-simplify=aggressive"],
    &["--convert-scf-to-cf", "--sccp", "--cse", "--canonicalize"],
    &["--sccp", "--canonicalize", "--loop-invariant-code-motion", "--cse", "--symbol-dce"],
];

struct Generator {
    rng: Rng,
    text: String,
    /// The values in scope, with their types.
    values: Vec<(String, &'static str)>,
    names: usize,
    depth: usize,
}

impl Generator {
    fn program(seed: u64) -> String {
        let mut it =
            Generator { rng: Rng::with_seed(seed), text: PRINT.into(), values: vec![], names: 0, depth: 0 };
        let functions = 10;
        for function in 0..functions {
            it.line(format!(
                "func.func private @f{function}(%a: i64, %b: i32, %c: i1, %d: f64, %memory: {MEMORY}) {{"
            ));
            it.values = [("%a", "i64"), ("%b", "i32"), ("%c", "i1"), ("%d", "f64")]
                .map(|(a, b)| (a.into(), b))
                .into();
            it.statements(25);
            it.line("return }");
        }
        it.values.clear();
        it.line(format!("func.func @main() {{ %memory = memref.alloca() : {MEMORY}"));
        for slot in 0..4 {
            let value = it.constant("i64");
            let slot = it.number(slot, "index");
            it.line(format!("memref.store {value}, %memory[{slot}] : {MEMORY}"));
        }
        // The first function is never called.
        for function in (1..functions).chain(1..functions) {
            let arguments = ["i64", "i32", "i1", "f64"].map(|ty| it.constant(ty)).join(", ");
            it.line(format!(
                "func.call @f{function}({arguments}, %memory) : (i64, i32, i1, f64, {MEMORY}) -> ()"
            ));
        }
        it.text + "return }"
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

    fn keep(&mut self, op: String, ty: &'static str) {
        let name = self.define(op);
        self.values.push((name, ty));
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    fn number(&mut self, value: i128, ty: &str) -> String {
        self.define(format!("arith.constant {value} : {ty}"))
    }

    fn constant(&mut self, ty: &str) -> String {
        let Some(&(_, width)) = INTEGERS.iter().find(|(name, _)| *name == ty) else {
            let edges =
                [0.0, -0.0, 1.0, -1.0, 0.1, 3.5, 1e-40, 5e-324, 3e38, f64::MAX, f64::INFINITY, f64::NAN];
            let value = self.pick(&edges);
            let bits = if ty == "f32" { (value as f32).to_bits().into() } else { value.to_bits() };
            return self.define(format!("arith.constant {bits:#x} : {ty}"));
        };
        let least = -1_i128 << (width - 1);
        let any = self.rng.i128(..);
        let value = self.pick(&[0, 0, 1, 1, -1, 2, 3, -7, least, least + 1, !least, any]);
        self.number(value << (128 - width) >> (128 - width), ty)
    }

    /// Mostly a recent value, so that ops feed each other and repeat.
    fn value(&mut self, ty: &str) -> String {
        let recent = self.values.iter().rev().filter(|value| value.1 == ty).take(4);
        match self.rng.choice(recent.map(|value| value.0.clone()).collect::<Vec<_>>()) {
            Some(value) if self.rng.u8(..3) > 0 => value,
            _ => self.constant(ty),
        }
    }

    /// An index below `bound`.
    fn small(&mut self, bound: i128) -> String {
        if self.rng.bool() {
            let value = self.rng.i128(0..bound);
            return self.number(value, "index");
        }
        let value = self.value("i64");
        let bound = self.number(bound, "index");
        let value = self.define(format!("arith.index_cast {value} : i64 to index"));
        self.define(format!("arith.remui {value}, {bound} : index"))
    }

    fn statements(&mut self, count: usize) {
        let start = self.values.len();
        for _ in 0..count {
            match self.rng.u8(..if self.depth < 3 { 20 } else { 15 }) {
                0..=6 => self.integer_op(),
                7..=8 => self.float_op(),
                9..=11 => self.comparison_or_cast(),
                12..=14 => self.memory_op(),
                15..=17 => self.choice(),
                _ => self.repetition(),
            }
        }
        // Some values stay unused, and some loops without effects.
        for at in start..self.values.len() {
            let (value, ty) = self.values[at].clone();
            if self.rng.usize(..4) > self.depth {
                self.print(value, ty);
            }
        }
    }

    fn print(&mut self, value: String, ty: &str) {
        let bits = match ty {
            "i64" => value,
            "index" => self.define(format!("arith.index_cast {value} : index to i64")),
            "f32" => {
                let wide = self.define(format!("arith.extf {value} : f32 to f64"));
                return self.print(wide, "f64");
            }
            "f64" => {
                // Which NaN an op gives is not specified.
                let is_nan = self.define(format!("arith.cmpf uno, {value}, {value} : f64"));
                let bits = self.define(format!("arith.bitcast {value} : f64 to i64"));
                let mark = self.number(7, "i64");
                self.define(format!("arith.select {is_nan}, {mark}, {bits} : i64"))
            }
            "i100" => {
                let shift = self.number(36, ty);
                let high = self.define(format!("arith.shrui {value}, {shift} : i100"));
                let mixed = self.define(format!("arith.xori {value}, {high} : i100"));
                self.define(format!("arith.trunci {mixed} : i100 to i64"))
            }
            _ => self.define(format!("arith.extsi {value} : {ty} to i64")),
        };
        self.line(format!("func.call @print({bits}) : (i64) -> ()"));
    }

    fn integer_op(&mut self) {
        let (ty, width) = self.pick(&INTEGERS);
        let a = self.value(ty);
        let b = self.value(ty);
        match self.rng.u8(..if width == 1 { 4 } else { 8 }) {
            0 if ty == "index" => {
                let op =
                    self.pick(&["add", "sub", "mul", "and", "or", "xor", "maxs", "maxu", "mins", "minu"]);
                self.keep(format!("index.{op} {a}, {b}"), ty);
            }
            0..=3 => {
                let op = self.pick(&[
                    "addi", "subi", "muli", "andi", "ori", "xori", "maxsi", "maxui", "minsi", "minui",
                ]);
                self.keep(format!("arith.{op} {a}, {b} : {ty}"), ty);
            }
            4 => {
                let op = self.pick(&["shli", "shrsi", "shrui"]);
                let width = self.number(width.into(), ty);
                let amount = self.define(format!("arith.remui {b}, {width} : {ty}"));
                self.keep(format!("arith.{op} {a}, {amount} : {ty}"), ty);
            }
            5 if width <= 64 && ty != "index" => {
                let op = self.pick(&["mulsi_extended", "mului_extended"]);
                let name = self.name();
                self.line(format!("{name}:2 = arith.{op} {a}, {b} : {ty}"));
                self.values.extend([(format!("{name}#0"), ty), (format!("{name}#1"), ty)]);
            }
            // Dividing wider integers takes a library that the runner lacks.
            _ if width <= 64 => self.division(&a, &b, ty),
            _ => {}
        }
    }

    /// It traps if a pass moves it out of its guard.
    fn division(&mut self, a: &str, b: &str, ty: &'static str) {
        let op = self.pick(&["divsi", "divui", "remsi", "remui", "ceildivsi", "ceildivui", "floordivsi"]);
        let one = self.number(1, ty);
        let quotient = self.name();
        let above = self.define(format!("arith.addi {b}, {one} : {ty}"));
        let is_safe = self.define(format!("arith.cmpi ugt, {above}, {one} : {ty}"));
        let guarded = format!("{quotient} = arith.{op} {a}, {b} : {ty}\nscf.yield {quotient} : {ty}");
        self.keep(format!("scf.if {is_safe} -> {ty} {{ {guarded} }} else {{ scf.yield {a} : {ty} }}"), ty);
    }

    fn float_op(&mut self) {
        let ty = self.pick(&FLOATS);
        let a = self.value(ty);
        let b = self.value(ty);
        match self.pick(&["addf", "subf", "mulf", "divf", "remf", "maximumf", "minimumf", "negf"]) {
            "negf" => self.keep(format!("arith.negf {a} : {ty}"), ty),
            op => self.keep(format!("arith.{op} {a}, {b} : {ty}"), ty),
        }
    }

    fn comparison_or_cast(&mut self) {
        let (from, from_width) = self.pick(&INTEGERS);
        let (to, to_width) = self.pick(&INTEGERS);
        let a = self.value(from);
        let b = self.value(from);
        let float = self.pick(&FLOATS);
        match self.rng.u8(..8) {
            0 | 1 => {
                let test = self.pick(&["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"]);
                self.keep(format!("arith.cmpi {test}, {a}, {b} : {from}"), "i1");
            }
            2 => {
                let test = self.pick(&["oeq", "one", "olt", "oge", "ord", "ueq", "une", "ule", "ugt", "uno"]);
                let a = self.value(float);
                let b = self.value(float);
                self.keep(format!("arith.cmpf {test}, {a}, {b} : {float}"), "i1");
            }
            3 => {
                let condition = self.value("i1");
                self.keep(format!("arith.select {condition}, {a}, {b} : {from}"), from);
            }
            4 if from != "index" && from_width <= 64 => {
                let op = self.pick(&["sitofp", "uitofp"]);
                self.keep(format!("arith.{op} {a} : {from} to {float}"), float);
            }
            4 => {
                let wide = self.value("f64");
                self.keep(format!("arith.truncf {wide} : f64 to f32"), "f32");
            }
            _ if from == to => {
                let there = self.define(format!("builtin.unrealized_conversion_cast {a} : {from} to f16"));
                self.keep(format!("builtin.unrealized_conversion_cast {there} : f16 to {to}"), to);
            }
            _ => {
                let op = match (from, to) {
                    ("index", _) | (_, "index") => self.pick(&["index_cast", "index_castui"]),
                    _ if from_width < to_width => self.pick(&["extsi", "extui"]),
                    _ => "trunci",
                };
                self.keep(format!("arith.{op} {a} : {from} to {to}"), to);
            }
        }
    }

    /// Loads one place twice, often with a store between.
    fn memory_op(&mut self) {
        let slot = self.small(4);
        let other = self.small(4);
        let value = self.value("i64");
        self.keep(format!("memref.load %memory[{slot}] : {MEMORY}"), "i64");
        let store = format!("memref.store {value}, %memory[{other}] : {MEMORY}");
        let condition = self.value("i1");
        match self.rng.u8(..3) {
            0 => self.line(store),
            1 => self.line(format!("scf.if {condition} {{ {store} }}")),
            _ => {}
        }
        self.keep(format!("memref.load %memory[{slot}] : {MEMORY}"), "i64");
    }

    /// Writes statements that see `arguments`, and gives a value of `ty` from their end.
    fn body(&mut self, arguments: &[(&str, &'static str)], ty: &str) -> String {
        let outer = self.values.len();
        self.values.extend(arguments.iter().map(|&(name, ty)| (name.to_owned(), ty)));
        self.depth += 1;
        let count = self.rng.usize(..5);
        self.statements(count);
        self.depth -= 1;
        let value = self.value(ty);
        self.values.truncate(outer);
        value
    }

    fn yielding(&mut self, opening: String, arguments: &[(&str, &'static str)], ty: &str) {
        self.line(opening);
        let value = self.body(arguments, ty);
        self.line(format!("scf.yield {value} : {ty} }}"));
    }

    fn choice(&mut self) {
        let ty = self.pick(&["i1", "i32", "i64", "f64"]);
        let result = self.name();
        let mut condition = self.value("i1");
        if self.rng.bool() {
            let all = self.number(1, "i1");
            condition = self.define(format!("arith.xori {condition}, {all} : i1"));
        }
        match self.rng.u8(..4) {
            0 => {
                let flag = self.small(4);
                self.line(format!("{result} = scf.index_switch {flag} -> {ty}"));
                ["case 0 {", "case 2 {", "default {"]
                    .into_iter()
                    .for_each(|case| self.yielding(case.into(), &[], ty));
            }
            1 => {
                let early = self.value(ty);
                let joined = self.name();
                self.line(format!("{result} = scf.execute_region -> {ty} {{"));
                self.line(format!("cf.cond_br {condition}, ^long, ^join({early} : {ty})\n^long:"));
                let late = self.body(&[], ty);
                self.yielding(
                    format!("cf.br ^join({late} : {ty})\n^join({joined}: {ty}):"),
                    &[(&joined, ty)],
                    ty,
                );
            }
            _ => {
                self.yielding(format!("{result} = scf.if {condition} -> {ty} {{"), &[], ty);
                self.yielding("else {".into(), &[], ty);
            }
        }
        self.values.push((result, ty));
    }

    fn repetition(&mut self) {
        let from = self.small(2);
        let to = self.small(5);
        let start = self.value("i64");
        let step = self.rng.i128(1..3);
        let step = self.number(step, "index");
        let [result, i, carried, j, other] = [(); 5].map(|()| self.name());
        match self.rng.u8(..6) {
            0 => {
                let types = "(index, i64) -> (index, i64)";
                self.line(format!("{result}:2 = scf.while ({j} = {from}, {other} = {start}) : {types} {{"));
                let goes_on = self.define(format!("arith.cmpi ult, {j}, {to} : index"));
                self.line(format!("scf.condition({goes_on}) {j}, {other} : index, i64"));
                self.line(format!("}} do {{ ^bb0({i}: index, {carried}: i64):"));
                let value = self.body(&[(&i, "index"), (&carried, "i64")], "i64");
                let next = self.define(format!("arith.addi {i}, {step} : index"));
                self.line(format!("scf.yield {next}, {value} : index, i64 }}"));
                self.values.extend([(format!("{result}#0"), "index"), (format!("{result}#1"), "i64")]);
                return;
            }
            // Both MLIR and Odessa lower the parallel loops to ones that go in order.
            1 => {
                let bounds = format!("({from}, {from}) to ({to}, {step}) step ({step}, {step})");
                self.line(format!("{result} = scf.parallel ({i}, {j}) = {bounds} init ({start}) -> i64 {{"));
                let share = self.body(&[(&i, "index"), (&j, "index")], "i64");
                self.line(format!("scf.reduce({share} : i64) {{ ^bb0({carried}: i64, {other}: i64):"));
                let sum = self.define(format!("arith.addi {carried}, {other} : i64"));
                self.line(format!("scf.reduce.return {sum} : i64 }} }}"));
            }
            2 => {
                self.line(format!("scf.forall ({i}, {j}) in ({to}, 1) {{"));
                self.body(&[(&i, "index"), (&j, "index")], "i64");
                return self.line("}");
            }
            _ => {
                let header =
                    format!("{i} = {from} to {to} step {step} iter_args({carried} = {start}) -> i64");
                self.yielding(
                    format!("{result} = scf.for {header} {{"),
                    &[(&i, "index"), (&carried, "i64")],
                    "i64",
                );
            }
        }
        self.values.push((result, "i64"));
    }
}

#[test]
fn random_programs_stay_valid_under_every_pipeline() {
    let program = Generator::program(0);
    for passes in PIPELINES {
        assert_ne!(transform(&program, passes), transform(&program, &[]), "{passes:?} did nothing");
    }
}

#[test]
fn random_programs_print_the_same_after_each_pass() {
    for seed in seeds(2) {
        let program = Generator::program(seed);
        let expected = Way::Jit.run(&program);
        assert!(expected.len() > 100, "seed {seed} prints too little to tell");
        for passes in PIPELINES {
            assert_prints(Way::Jit, &program, passes, &expected, "program");
        }
    }
}

#[test]
#[ignore = "needs clang-22, mlir-opt-22 and mlir-runner-22"]
fn with_mlir_random_programs_print_the_same_all_ways() {
    for seed in seeds(10) {
        let program = Generator::program(seed);
        let expected = Way::Mlir.run(&program);
        assert!(expected.len() > 100, "seed {seed} prints too little to tell");
        for way in [Way::Jit, Way::Clang] {
            assert_prints(way, &program, &[], &expected, "program-all-ways");
        }
    }
}
