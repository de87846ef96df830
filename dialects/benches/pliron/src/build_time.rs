//! Compiles generated dialects of binary ops with three traits and a format, in CPU time, without
//! incremental builds.

use std::path::{Path, PathBuf};
use std::process::Command;

const ROUNDS: usize = 3;

struct Side {
    folder: PathBuf,
    header: &'static str,
    /// One op, with `NUMBER` for its number.
    op: &'static str,
}

const ODESSA: [&str; 2] = [
    "use odessa::prelude::*;\n#[dialect(name = \"bench\")]\npub struct Bench;\n",
    r#"#[op(dialect = Bench, name = "opNUMBER", traits = [Pure, Commutative, SameOperandsAndResultType],
            format = "$lhs `,` $rhs attr-dict `:` type($result)")]
       pub struct OpNUMBER { lhs: Operand<I64>, rhs: Operand<I64>, result: OpResult<I64> }
    "#,
];

const PLIRON: [&str; 2] = [
    "use pliron::builtin::op_interfaces::*;\nuse pliron::derive::pliron_op;\n",
    r#"#[pliron_op(name = "bench.opNUMBER", format = "$0 `, ` $1 ` : ` type($0)",
                   interfaces = [NOpdsInterface<2>, OneResultInterface, SameOperandsType], verifier = "succ")]
       pub struct OpNUMBER;
    "#,
];

pub fn compare() {
    let here = Path::new(env!("CARGO_MANIFEST_DIR"));
    let ours = Side::new(here, "odessa", &format!("{{ path = {:?} }}", here.join("../../../core")), ODESSA);
    let theirs = Side::new(here, "pliron", "\"0.20\"", PLIRON);
    let [cold, peer] = medians(|| [ours.cold(), theirs.cold()]);
    crate::row("cold debug build, s", cold, peer);
    for command in ["check", "build"] {
        // The first run of a command also compiles the dependencies.
        ours.seconds(command, 0);
        theirs.seconds(command, 0);
        let [few, many, peer] =
            medians(|| [ours.per_op(command, 200), ours.per_op(command, 2000), theirs.per_op(command, 200)]);
        crate::row(&format!("cargo {command}, ms an op of 200"), few, peer);
        println!("cargo {command}, ms an op of 2,000: odessa {many:.1}, {:.2} times that of 200", many / few);
    }
}

/// The figures of a ratio are taken in turns, since machines drift.
fn medians<const N: usize>(round: impl Fn() -> [f64; N]) -> [f64; N] {
    let rounds = [(); ROUNDS].map(|()| round());
    std::array::from_fn(|at| {
        let mut figures = rounds.map(|round| round[at]);
        figures.sort_by(f64::total_cmp);
        figures[ROUNDS / 2]
    })
}

impl Side {
    fn new(here: &Path, name: &str, source: &str, [header, op]: [&'static str; 2]) -> Side {
        let folder = here.join("target/generated").join(name);
        std::fs::create_dir_all(folder.join("src")).unwrap();
        let manifest = format!("[package]\nname = \"dialect\"\nedition = \"2024\"\n[workspace]\n[dependencies]\n{name} = {source}\n");
        std::fs::write(folder.join("Cargo.toml"), manifest).unwrap();
        Side { folder, header, op }
    }

    fn cold(&self) -> f64 {
        self.seconds("fetch", 0);
        self.seconds("clean", 0);
        self.seconds("build", 0)
    }

    fn per_op(&self, command: &str, ops: usize) -> f64 {
        (self.seconds(command, ops) - self.seconds(command, 0)) * 1000.0 / ops as f64
    }

    fn seconds(&self, command: &str, ops: usize) -> f64 {
        let ops = (0..ops).map(|number| self.op.replace("NUMBER", &number.to_string()));
        std::fs::write(self.folder.join("src/lib.rs"), self.header.to_owned() + &ops.collect::<String>()).unwrap();
        let mut cargo = Command::new("cargo");
        cargo.arg(command).current_dir(&self.folder).env("CARGO_INCREMENTAL", "0").env_remove("CARGO_TARGET_DIR");
        let before = children_seconds();
        let output = cargo.output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        children_seconds() - before
    }
}

/// The user and system time of all children that have ended, which Linux counts in hundredths of a second.
fn children_seconds() -> f64 {
    let stat = std::fs::read_to_string("/proc/self/stat").unwrap();
    let after_name = stat.rsplit(')').next().unwrap();
    after_name.split_whitespace().skip(13).take(2).map(|ticks| ticks.parse::<f64>().unwrap() / 100.0).sum()
}
