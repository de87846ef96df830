//! Compiles generated dialects of binary ops with three traits and a format, in CPU time, without
//! incremental builds.

use std::path::{Path, PathBuf};
use std::process::Command;

const RUNS: usize = 3;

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
    let colds: Vec<[f64; 2]> = (0..RUNS).map(|_| [ours.cold(), theirs.cold()]).collect();
    let best = |side: usize| colds.iter().map(|run| run[side]).fold(f64::INFINITY, f64::min);
    crate::row("cold debug build, s", best(0), best(1));
    for command in ["check", "build"] {
        let (few, peer) = (ours.per_op(command, 200), theirs.per_op(command, 200));
        crate::row(&format!("cargo {command}, ms an op of 200"), few, peer);
        let many = ours.per_op(command, 2000);
        println!("cargo {command}, ms an op of 2,000: odessa {many:.1}, {:.2} times that of 200", many / few);
    }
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
        // The first run of a command also compiles the dependencies, so it is never the best.
        let best = |ops, runs| (0..runs).map(|_| self.seconds(command, ops)).fold(f64::INFINITY, f64::min);
        let empty = best(0, RUNS);
        (best(ops, if ops > 1000 { 1 } else { RUNS }) - empty) * 1000.0 / ops as f64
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
