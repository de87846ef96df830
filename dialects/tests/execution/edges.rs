//! Every op of arith and math, at the edges of each width. What it gives when it runs must be what it folds to.
//!
//! The two share no code: folds compute on Odessa's own numbers, and a run goes through the lowering and the processor.

use std::collections::HashMap;

use odessa::interfaces::FoldResult;
use odessa::prelude::*;
use odessa::{Float, FloatFormat, IntegerAttr};

use super::{PRINT, Way, transform};

const WIDTHS: [u32; 10] = [1, 7, 8, 16, 24, 32, 33, 64, 100, 128];
const FORMATS: [FloatFormat; 4] = [FloatFormat::F16, FloatFormat::BF16, FloatFormat::F32, FloatFormat::F64];

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Int(u32),
    Index,
    Float(FloatFormat),
}
use Kind::{Index, Int};

impl Kind {
    fn name(self) -> String {
        match self {
            Int(width) => format!("i{width}"),
            Index => "index".into(),
            Kind::Float(format) => format.name().into(),
        }
    }

    fn width(self) -> u32 {
        match self {
            Int(width) => width,
            Index => 64,
            Kind::Float(format) => format.width(),
        }
    }

    /// The bits of its edge values, the most telling first.
    fn edges(self) -> Vec<u128> {
        let ones = u128::MAX >> (128 - self.width());
        let top = ones - (ones >> 1);
        let all = match self {
            Kind::Float(format) => {
                let values =
                    [f64::NAN, -0.0, 2.5, f64::INFINITY, -1.0, 0.0, 0.1, -3.5, 1.0, 255.9, -f64::INFINITY];
                let largest = Float::largest(format, false).to_bits();
                values.iter().map(|&value| Float::new(format, value).to_bits()).chain([1, largest]).collect()
            }
            _ => vec![
                0,
                ones,
                top,
                top - 1,
                3,
                1,
                top + 1,
                ones - (6 & ones),
                u128::from(self.width() - 1),
                u128::MAX / 0x1d,
            ],
        };
        let mut edges = Vec::new();
        for bits in all.into_iter().map(|bits| bits & ones) {
            if !edges.contains(&bits) {
                edges.push(bits);
            }
        }
        edges
    }

    /// Ops that make `%{name}` of the `i128` called `%{name}_bits`.
    fn of_bits(self, name: &str) -> String {
        let width = self.width();
        let cast = if width == 128 { "bitcast" } else { "trunci" };
        let to_type = if self == Index { "index_cast" } else { "bitcast" };
        format!(
            "%{name}_int = arith.{cast} %{name}_bits : i128 to i{width}
             %{name} = arith.{to_type} %{name}_int : i{width} to {}\n",
            self.name()
        )
    }

    /// Ops that print `%{name}` as two numbers. Which NaN an op gives is not specified, so all print alike.
    fn print(self, name: &str) -> String {
        let (width, ty) = (self.width(), self.name());
        if matches!(self, Kind::Float(_)) && width == 8 {
            let single = Kind::Float(FloatFormat::F32).print(&format!("{name}_single"));
            return format!("%{name}_single = arith.extf %{name} : {ty} to f32\n{single}");
        }
        let to_int = if self == Index { "index_cast" } else { "bitcast" };
        let mut text = format!("%{name}_raw = arith.{to_int} %{name} : {ty} to i{width}\n");
        let mut int = format!("%{name}_raw");
        if let Kind::Float(_) = self {
            text += &format!(
                "%{name}_nan = arith.cmpf uno, %{name}, %{name} : {ty}
                 %{name}_mark = arith.constant -1 : i{width}
                 %{name}_int = arith.select %{name}_nan, %{name}_mark, {int} : i{width}\n"
            );
            int = format!("%{name}_int");
        }
        let extend = if width == 128 { "bitcast" } else { "extui" };
        text + &format!(
            "%{name}_wide = arith.{extend} {int} : i{width} to i128
             func.call @show(%{name}_wide) : (i128) -> ()\n"
        )
    }
}

/// An op with the operands `%a`, `%b` and `%c`, or the first of them.
struct Case {
    op: String,
    operands: Vec<Kind>,
    results: Vec<Kind>,
    /// Whether the op has a defined result for these bits.
    is_defined: fn(&Case, &[u128]) -> bool,
}

impl Case {
    fn new(op: String, operands: &[Kind], results: &[Kind]) -> Case {
        Case { op, operands: operands.into(), results: results.into(), is_defined: |_, _| true }
    }

    /// An op whose syntax is its operands and their one type.
    fn plain(name: &str, count: usize, kind: Kind, result: Kind) -> Case {
        let operands = ["%a", "%b", "%c"][..count].join(", ");
        Case::new(format!("{name} {operands} : {}", kind.name()), &vec![kind; count], &[result])
    }

    fn cast(name: &str, from: Kind, to: Kind) -> Case {
        Case::new(format!("arith.{name} %a : {} to {}", from.name(), to.name()), &[from], &[to])
    }

    fn only_if(self, is_defined: fn(&Case, &[u128]) -> bool) -> Case {
        Case { is_defined, ..self }
    }

    fn inputs(&self) -> Vec<Vec<u128>> {
        let limit = [0, 13, 8, 4][self.operands.len()];
        let mut all = vec![Vec::new()];
        for kind in &self.operands {
            let edges = kind.edges();
            let extend = |start: &Vec<u128>| -> Vec<_> {
                edges.iter().take(limit).map(|&bits| [&start[..], &[bits]].concat()).collect()
            };
            all = all.iter().flat_map(extend).collect();
        }
        all.retain(|input| (self.is_defined)(self, input));
        all
    }

    /// Ops that compute and print the results, from the bits of the operands.
    fn body(&self) -> String {
        let operands = self.operands.iter().zip(["a", "b", "c"]).map(|(kind, name)| kind.of_bits(name));
        let results = self.results.iter().zip(["x", "y"]).map(|(kind, name)| kind.print(name));
        let names = ["%x", "%y"][..self.results.len()].join(", ");
        format!("{}{names} = {}\n{}", String::from_iter(operands), self.op, String::from_iter(results))
    }

    /// A function that goes through a table of the inputs, so that nothing is known when it is compiled.
    fn running(&self, name: &str) -> String {
        let inputs = self.inputs();
        let rows: Vec<_> = inputs.iter().map(|input| format!("{input:?}")).collect();
        let table = format!("memref<{}x{}xi128>", rows.len(), self.operands.len());
        let load =
            |(column, operand)| format!("%{operand}_bits = memref.load %table[%row, %c{column}] : {table}\n");
        format!(
            "memref.global constant @{name}_inputs : {table} = dense<[{}]>
             func.func @{name}() {{
               %table = memref.get_global @{name}_inputs : {table}
               %c0 = arith.constant 0 : index  %c1 = arith.constant 1 : index  %c2 = arith.constant 2 : index
               %end = arith.constant {} : index
               scf.for %row = %c0 to %end step %c1 {{ {}{} }}
               return
             }}\n",
            rows.join(", "),
            rows.len(),
            String::from_iter(["a", "b", "c"].iter().take(self.operands.len()).enumerate().map(load)),
            self.body()
        )
    }

    /// What each result folds to for each input, if it does.
    fn folded(&self, cx: &Context) -> Vec<Option<u128>> {
        let arguments = &["%a_bits: i128", "%b_bits: i128", "%c_bits: i128"][..self.operands.len()];
        let text = format!(
            "func.func private @show(i128) func.func @f({}) {{ {} return }}",
            arguments.join(", "),
            self.body()
        );
        let mut ir = Ir::new(cx);
        let module = ir.parse(&text).unwrap();
        let block = module.body_block(&ir).last_op(&ir).unwrap().regions(&ir)[0].entry(&ir).unwrap();
        let mut shown = Vec::new();
        for input in self.inputs() {
            let constant = |&bits| {
                Attribute::new(
                    cx,
                    IntegerAttr { ty: Type::integer(cx, 128), value: odessa::Int::from_u128(128, bits) },
                )
                .ok()
            };
            let mut known: HashMap<_, _> =
                block.arguments(&ir).iter().copied().zip(input.iter().map(constant)).collect();
            for op in block.ops(&ir) {
                let operands: Vec<_> =
                    op.operands(&ir).iter().map(|operand| known.get(operand).copied().flatten()).collect();
                if op.name(&ir) == "func.call" {
                    let integer = operands[0].and_then(|attr| attr.get::<IntegerAttr>(cx));
                    shown.push(integer.and_then(|integer| integer.value.to_u128()));
                }
                let Some(folded) = op.fold(&ir, &operands) else { continue };
                for (&result, &folded) in op.results(&ir).iter().zip(folded.iter()) {
                    let constant = match folded {
                        FoldResult::Constant(attr) => Some(attr),
                        FoldResult::Value(value) => known.get(&value).copied().flatten(),
                    };
                    known.insert(result, constant);
                }
            }
        }
        shown
    }
}

fn divides(case: &Case, input: &[u128]) -> bool {
    let ones = u128::MAX >> (128 - case.operands[0].width());
    input[1] != 0 && (case.op.contains("ui ") || input != [ones - (ones >> 1), ones])
}

fn fits(case: &Case, input: &[u128]) -> bool {
    let Kind::Float(format) = case.operands[0] else { return true };
    Float::from_bits(format, input[0]).to_int(case.results[0].width(), case.op.contains("fptosi")).is_some()
}

/// The sign of a zero that these give for two zeros is not specified.
fn differ_in_magnitude(case: &Case, input: &[u128]) -> bool {
    input.iter().any(|bits| bits << (129 - case.operands[0].width()) != 0)
}

fn integer_cases(kind: Kind) -> Vec<Case> {
    let (ty, bit) = (kind.name(), Int(1));
    let same = |names: &str, count| -> Vec<_> {
        names.split(' ').map(|name| Case::plain(name, count, kind, kind)).collect()
    };
    let arith = |names: &str| same(&format!("arith.{}", names.replace(' ', " arith.")), 2).into_iter();
    let mut all = same("math.absi math.ctlz math.cttz math.ctpop", 1);
    all.extend(arith("addi subi muli andi ori xori maxsi maxui minsi minui"));
    all.extend(
        arith("shli shrsi shrui")
            .map(|case| case.only_if(|case, input| input[1] < case.operands[0].width().into())),
    );
    all.extend(arith("divui remui ceildivui").map(|case| case.only_if(divides)));
    for test in "eq ne slt sle sgt sge ult ule ugt uge".split(' ') {
        all.push(Case::plain(&format!("arith.cmpi {test},"), 2, kind, bit));
    }
    all.push(Case::new(format!("arith.select %a, %b, %c : {ty}"), &[bit, kind, kind], &[kind]));
    all.push(Case::new(format!("arith.addui_extended %a, %b : {ty}, i1"), &[kind; 2], &[kind, bit]));
    // The whole product needs twice the width.
    if kind.width() <= 64 {
        for name in ["mulsi_extended", "mului_extended"] {
            all.push(Case::new(format!("arith.{name} %a, %b : {ty}"), &[kind; 2], &[kind; 2]));
        }
    }
    if kind != bit {
        all.extend(arith("divsi remsi ceildivsi floordivsi").map(|case| case.only_if(divides)));
        all.push(Case::plain("math.ipowi", 2, kind, kind).only_if(|_, input| input[0] != 0));
    }
    if kind == Index {
        return all;
    }
    for name in ["index_cast", "index_castui"] {
        all.extend([Case::cast(name, kind, Index), Case::cast(name, Index, kind)]);
    }
    for wider in WIDTHS.into_iter().filter(|&width| width > kind.width()).map(Int) {
        all.extend([
            Case::cast("extsi", kind, wider),
            Case::cast("extui", kind, wider),
            Case::cast("trunci", wider, kind),
        ]);
    }
    all
}

fn float_cases(format: FloatFormat) -> Vec<Case> {
    let kind = Kind::Float(format);
    let ty = kind.name();
    let mut all = Vec::new();
    let mut add = |dialect: &str, names: &str, count, result| {
        all.extend(
            names
                .split_whitespace()
                .map(|name| Case::plain(&format!("{dialect}{name}"), count, kind, result)),
        );
    };
    add("arith.", "negf", 1, kind);
    add("arith.", "addf subf mulf divf remf maximumf minimumf", 2, kind);
    add(
        "arith.cmpf ",
        "false, oeq, ogt, oge, olt, ole, one, ord, ueq, ugt, uge, ult, ule, une, uno, true,",
        2,
        Int(1),
    );
    add("math.", "absf acos acosh asin asinh atan atanh cbrt ceil cos cosh erf erfc exp exp2 expm1 floor log log10 log1p
                  log2 round roundeven rsqrt sin sinh sqrt tan tanh trunc", 1, kind);
    add("math.", "isfinite isinf isnan isnormal", 1, Int(1));
    add("math.", "atan2 copysign powf", 2, kind);
    add("math.", "fma", 3, kind);
    for name in ["arith.maxnumf", "arith.minnumf"] {
        all.push(Case::plain(name, 2, kind, kind).only_if(differ_in_magnitude));
    }
    all.push(Case::new(format!("math.sincos %a : {ty}"), &[kind], &[kind; 2]));
    all.push(Case::new(format!("math.fpowi %a, %b : {ty}, i32"), &[kind, Int(32)], &[kind]));
    all.push(Case::new(format!("math.clampf %a to [%b, %c] : {ty}"), &[kind; 3], &[kind]).only_if(
        |case, input| {
            let Kind::Float(format) = case.operands[0] else { return false };
            let [low, high] = [input[1], input[2]].map(|bits| Float::from_bits(format, bits).to_f64());
            low <= high
        },
    ));
    for int in WIDTHS.map(Int) {
        all.extend(["sitofp", "uitofp"].map(|name| Case::cast(name, int, kind)));
        all.extend(["fptosi", "fptoui"].map(|name| Case::cast(name, kind, int).only_if(fits)));
    }
    for wider in FORMATS.into_iter().filter(|other| other.width() > format.width()).map(Kind::Float) {
        all.extend([Case::cast("extf", kind, wider), Case::cast("truncf", wider, kind)]);
    }
    let (scale, narrow) = (Kind::Float(FloatFormat::F8E8M0FNU), Kind::Float(FloatFormat::F8E5M2));
    let op = format!("arith.scaling_extf %a, %b : f8E5M2, f8E8M0FNU to {ty}");
    all.push(Case::new(op, &[narrow, scale], &[kind]));
    let op = format!("arith.scaling_truncf %a, %b : {ty}, f8E8M0FNU to f8E5M2");
    all.push(Case::new(op, &[kind, scale], &[narrow]));
    all
}

/// What the `cases` show when they run, one after the other.
fn run(way: Way, cases: &[Case]) -> Vec<u128> {
    let mut program = format!(
        "{PRINT} func.func private @show(%x: i128) {{
           %half = arith.constant 64 : i128
           %shifted = arith.shrui %x, %half : i128
           %high = arith.trunci %shifted : i128 to i64
           %low = arith.trunci %x : i128 to i64
           func.call @print(%high) : (i64) -> ()
           func.call @print(%low) : (i64) -> ()
           return
         }}\n"
    );
    let mut main = "func.func @main() {\n".to_owned();
    for (index, case) in cases.iter().enumerate() {
        program += &case.running(&format!("case{index}"));
        main += &format!("func.call @case{index}() : () -> ()\n");
    }
    let printed = way.run(&transform(&(program + &main + "return }"), &[]));
    printed
        .chunks(2)
        .map(|halves| u128::from(halves[0] as u64) << 64 | u128::from(halves[1] as u64))
        .collect()
}

/// Compares what the `cases` give in this process with what is `expected`, where something is.
#[track_caller]
fn assert_give(cases: &[Case], expected: Vec<Option<u128>>) {
    let found = run(Way::Jit, cases);
    assert_eq!(found.len(), expected.len());
    assert!(expected.iter().flatten().count() > found.len() / 2, "too little is compared");
    let mut pairs = found.into_iter().zip(expected);
    let mut mistakes = Vec::new();
    for case in cases {
        for input in case.inputs() {
            for (found, expected) in pairs.by_ref().take(case.results.len()) {
                if expected.is_some_and(|expected| expected != found) {
                    mistakes.push(
                        format!("{} of {input:#x?}: {found:#x}, not {expected:#x?}", case.op)
                            .replace(['\n', ' '], ""),
                    );
                }
            }
        }
    }
    assert!(
        mistakes.is_empty(),
        "{} mistakes:\n{}",
        mistakes.len(),
        mistakes[..mistakes.len().min(40)].join("\n")
    );
}

fn all_integer_cases() -> Vec<Case> {
    WIDTHS.map(Int).into_iter().chain([Index]).flat_map(integer_cases).collect()
}

fn assert_give_their_folds(cases: &[Case]) {
    let cx = Context::new();
    assert_give(cases, cases.iter().flat_map(|case| case.folded(&cx)).collect());
}

#[test]
fn integer_ops_give_what_they_fold_to() {
    assert_give_their_folds(&all_integer_cases());
}

#[test]
fn float_ops_give_what_they_fold_to() {
    assert_give_their_folds(&Vec::from_iter(FORMATS.into_iter().flat_map(float_cases)));
}

#[test]
fn no_op_is_left_out() {
    let cases = [all_integer_cases(), float_cases(FloatFormat::F32)].into_iter().flatten();
    let text: String = cases.map(|case| case.running("case")).collect();
    let cx = Context::new();
    for op in ["arith", "math"].into_iter().flat_map(|name| cx.dialect(name).unwrap().ops()) {
        assert!(text.contains(&format!("{} ", op.full_name())), "{} is not tried", op.full_name());
    }
}

/// This covers what doesn't fold, too. It leaves out `bf16`, whose library functions an older libgcc lacks.
#[test]
#[ignore = "needs clang-22"]
fn with_mlir_every_op_gives_what_clang_makes_of_it() {
    let mut cases = all_integer_cases();
    cases.extend([FloatFormat::F16, FloatFormat::F32, FloatFormat::F64].into_iter().flat_map(float_cases));
    cases.retain(|case| !case.op.contains("bf16"));
    assert_give(&cases, run(Way::Clang, &cases).into_iter().map(Some).collect());
}
