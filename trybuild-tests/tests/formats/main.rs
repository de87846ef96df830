//! Seeded formats, through the real macros: every instance reads back, and only a format that got a warning ever prints
//! in generic form or refuses a value.
//!
//! The definitions are written to a crate, one on each line, so that rustc's messages tell which they are about.
//! `ODESSA_FORMAT_SEED` picks other formats.

mod data;
mod ops;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::{env, fs};

use fastrand::Rng;

const OPS: usize = 220;
const TYPES: usize = 130;

/// A definition, and a statement that tries its instances.
pub struct Case {
    pub definition: String,
    pub trial: String,
}

#[test]
fn only_a_format_with_a_warning_fails_to_spell_something() {
    let seed = env::var("ODESSA_FORMAT_SEED").map_or(1, |seed| seed.parse().unwrap());
    let mut rng = Rng::with_seed(seed);
    let mut cases: Vec<Case> = (0..OPS).map(|number| ops::generate(number, &mut rng)).collect();
    cases.extend((OPS..OPS + TYPES).map(|number| data::generate(number, &mut rng)));

    // Some formats break rules that are errors. Those that need constants only show once the others are gone.
    let mut refused = BTreeSet::new();
    let built = loop {
        let built = build(&cases, &refused);
        if built.status.success() {
            break built;
        }
        let errors = cases_with("error", &built);
        assert!(!errors.is_subset(&refused), "{}", String::from_utf8_lossy(&built.stderr));
        refused.extend(errors);
    };
    let warned = cases_with("warning", &built);

    let run =
        Command::new(target().join("debug/generated-formats")).env("RUST_BACKTRACE", "0").output().unwrap();
    assert!(run.status.success(), "{}", String::from_utf8_lossy(&run.stderr));
    let mut unspelled = BTreeSet::new();
    for line in String::from_utf8(run.stdout).unwrap().lines() {
        let (number, instance) = line.split_once(' ').unwrap();
        let number: usize = number.parse().unwrap();
        assert!(
            warned.contains(&number),
            "no warning for\n{}\nwhich can't spell\n{instance}",
            cases[number].definition
        );
        unspelled.insert(number);
    }

    let clean = cases.len() - refused.len() - warned.len();
    println!(
        "{} refused, {} warned of, {} of those with cause, {clean} clean",
        refused.len(),
        warned.len(),
        unspelled.len()
    );
    assert!(clean > cases.len() / 4 && unspelled.len() > cases.len() / 10, "too few formats of one kind");
    // The samples of each kind of value are few, so some true warnings have no instance among them.
    let idle: Vec<_> =
        warned.difference(&unspelled).map(|&number| cases[number].definition.as_str()).collect();
    assert!(idle.len() * 5 <= warned.len(), "no instance bears out the warnings for\n{}", idle.join("\n"));
}

/// The workspace's own, so that what is built there already serves.
fn target() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap().to_owned()
}

fn build(cases: &[Case], refused: &BTreeSet<usize>) -> Output {
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("generated-formats");
    let manifest = format!(
        "[package]\nname = 'generated-formats'\nedition = '2024'\n[workspace]\n\
         [profile.dev]\ndebug = 'line-tables-only'\n\
         [dependencies]\nodessa = {{ path = {:?}, features = ['testing'] }}\n",
        workspace.join("core")
    );
    let mut definitions = String::new();
    let mut trials = String::new();
    for (number, case) in cases.iter().enumerate() {
        if !refused.contains(&number) {
            definitions += &case.definition;
            trials += &case.trial;
        }
        definitions.push('\n');
    }
    fs::create_dir_all(folder.join("src")).unwrap();
    fs::write(folder.join("Cargo.toml"), manifest).unwrap();
    fs::copy(workspace.join("Cargo.lock"), folder.join("Cargo.lock")).unwrap();
    fs::write(folder.join("src/main.rs"), include_str!("program.rs")).unwrap();
    fs::write(folder.join("src/definitions.rs"), definitions).unwrap();
    fs::write(folder.join("src/trials.rs"), format!("{{{trials}}}")).unwrap();
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--offline", "--message-format=short", "--target-dir"]).arg(target());
    cargo.current_dir(folder).output().unwrap()
}

/// The cases that rustc has given a message of this `level`.
fn cases_with(level: &str, built: &Output) -> BTreeSet<usize> {
    let case = |line: &str| {
        let (number, rest) = line.strip_prefix("src/definitions.rs:")?.split_once(':')?;
        rest.split_once(": ")?.1.starts_with(level).then_some(number.parse::<usize>().ok()? - 1)
    };
    String::from_utf8_lossy(&built.stderr).lines().filter_map(case).collect()
}

/// One of `choices`.
pub fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

/// Each way to choose one item from each of `lists`.
pub fn combinations<T: Clone>(lists: &[Vec<T>]) -> Vec<Vec<T>> {
    let mut all = vec![Vec::new()];
    for list in lists {
        let extend = |start: &Vec<T>| {
            list.iter().map(|item| [&start[..], std::slice::from_ref(item)].concat()).collect::<Vec<_>>()
        };
        all = all.iter().flat_map(extend).collect();
    }
    all
}

/// Few, so that formats often repeat them. Some also start types, attributes or locations.
pub const LITERALS: &[&str] =
    &[",", ",", ":", "a", "b", "to", "=", "->", "-", "*", "index", "unit", "loc", "true"];

/// The elements `anchored`, of which one has a `^`, in an optional group in one of several forms.
pub fn optional(rng: &mut Rng, anchored: &str) -> String {
    let literal = pick(rng, LITERALS);
    let (open, close) = pick(rng, &[("(", ")"), ("[", "]"), ("<", ">"), ("{", "}")]);
    match rng.u8(..8) {
        0 | 1 => format!("({anchored})?"),
        2..=4 => format!("(`{literal}` {anchored})?"),
        5 => format!("(`{open}` {anchored} `{close}`)?"),
        6 => format!("(`{literal}` {anchored}):(`{}`)?", pick(rng, LITERALS)),
        _ => format!("(`{literal}`):({anchored})?"),
    }
}
