//! The built-in FileCheck, on chosen checks and on generated ones.

use std::path::Path;
use std::process::Command;

use fastrand::Rng;
use odessa::tools::check_mlir_file;

use crate::tool::empty_folder;

/// Flags, checks, an input that passes, and one that fails. `;` ends a line, and the prefix is `C`.
const RULES: &[(&str, &str, &str, &str)] = &[
    ("", "C: a;C: b", "a;x;b", "b;a"),
    ("", "C: a;C-NEXT: b", "a;b", "a;x;b"),
    ("", "C: a;C-SAME: b", "a b", "a;b"),
    ("", "C: a;C-EMPTY:;C-NEXT: b", "a;;b", "a;b"),
    ("", "C: a;C-NOT: x;C: b", "x a b x", "a x b"),
    ("", "C: a;C-NOT: x", "x a", "a x"),
    ("", "C-DAG: b;C-DAG: a;C-DAG: a;C: c", "a b a c", "a b c"),
    ("", "C-DAG: a;C-NOT: x;C-DAG: b", "x a b", "a x b"),
    ("", "C-LABEL: f;C: x;C-LABEL: g", "f x g", "f g x"),
    ("", "C-COUNT-2: a", "a a", "a"),
    ("", "C: a{{([0-9]{2})}}$", "a12$", "a1$"),
    ("", "C: %[[V:[a-z]+]] =;C: use [[[V]]]", "%x =;use [x]", "%x =;use [y]"),
    ("", "C: [[V:[a-z]]] + [[V]]", "a + b;c + c", "a + b"),
    ("", "C: <[[V:.+]][[V]]>", "<abab>", "<aba>"),
    ("", "C{LITERAL}: [[a]];C: line [[@LINE+1]]", "[[a]] line 3", "[[a]] line 2"),
    ("", "C: a;C-SAME: {{^}}b", "ab", "a b"),
    ("", "C: {{a|ab}};C-SAME: b", "abb", "ab"),
    ("", "C: a{{[^x]*}}b", "a b", "a;b"),
    ("", "C: a{{[[:space:]]+}}b", "a;b", "ab"),
    ("", r"C: {{\d+}}", "dd", "12"),
    ("", "C: {{{.*}}}", "{a}", "{a"),
    ("", "COM: C: x;a C, and C: y;NOC: z", "y", "x z"),
    ("", "C: [[#N:]];C: [[#mul(N, 2) - 1]]", "5 9", "5 10"),
    ("", "C: [[#%#.4X,N:]];C: [[#N+1]] [[#%d,0-N]]", "0x00FF 0x0100 -255", "0x00FF 0x100 -255"),
    ("-DV=a -D#N=3", "C: [[V]][[#N+@LINE]]", "a4", "a3"),
    ("--implicit-check-not=x", "C: a;C: xb", "a xb", "x a xb"),
    ("--match-full-lines", "C: a b", " a  b ", "a b c"),
    ("--match-full-lines --strict-whitespace", "C: a", " a", "a"),
    ("--ignore-case", "C: a{{[^b]}}", "Ac", "AB"),
    ("--enable-var-scope", "C: [[$V:.]];C-LABEL: f;C: [[$V]]", "a f a", "a f b"),
    ("--allow-deprecated-dag-overlap", "C-DAG: a;C-DAG: a", "a", "b"),
    ("--allow-empty", "C-NOT: a", "", "a"),
    ("--check-prefix D --allow-unused-prefixes --dump-input=fail", "C: a", "a", "b"),
    ("--comment-prefixes=NOTE", "NOTE: C: x;COM: C: a", "a", "x"),
];

/// Flags and checks that fail although the input is `a b`.
const FAULTY: &[(&str, &str)] = &[
    ("", "C-OTHER: a"),
    ("", "COM: C: a"),
    ("", "C:"),
    ("", "C-SAME: a"),
    ("", "C-DAG: a;C-SAME: b"),
    ("", "C: a;C_SAME: b"),
    ("", "C: a;C-NEXT-NOT: x"),
    ("", "C-COUNT-0: a"),
    ("", "C-LABEL: [[V:a]]"),
    ("", "C-NOT: [[V:x"),
    ("", "C-NOT: [[1, 2]]"),
    ("", "C-NOT: [[UNDEFINED]]"),
    ("", "C: [[V:x*]];C: [[V]]"),
    ("", "C: {{a*?}}"),
    ("", "C: {{a{1}}}"),
    ("", "C: {{a|}}"),
    ("--check-prefix=D", "C: a"),
    ("--enable-var-scope", "C: [[V:x*]];C-LABEL: a;C: [[V]]b"),
];

/// A run of FileCheck, with its files in a folder.
struct Case<'a> {
    folder: &'a Path,
    flags: Vec<String>,
}

impl<'a> Case<'a> {
    fn new(folder: &'a Path, flags: &str, checks: &str, input: &str) -> Case<'a> {
        std::fs::write(folder.join("checks"), checks.replace(';', "\n") + "\n").unwrap();
        std::fs::write(folder.join("input"), input.replace(';', "\n")).unwrap();
        let mut flags: Vec<String> = flags.split_whitespace().map(String::from).collect();
        flags.push("--check-prefix=C".into());
        Case { folder, flags }
    }

    fn ours(&self) -> odessa::Result {
        let test = self.folder.join("test.mlir");
        let flags: String = self.flags.iter().map(|flag| format!(" '{flag}'")).collect();
        std::fs::write(&test, format!("// RUN: FileCheck %S/checks{flags} < %S/input")).unwrap();
        check_mlir_file(test)
    }

    fn passes_in_llvm(&self) -> bool {
        let mut command = Command::new("FileCheck-22");
        command.current_dir(self.folder).env_remove("FILECHECK_OPTS").args(["checks", "--input-file=input"]);
        command.args(&self.flags).output().unwrap().status.success()
    }
}

fn assert_chosen_verdicts(folder: &Path, passes: impl Fn(Case<'_>) -> bool) {
    for (flags, checks, good, bad) in RULES {
        assert!(passes(Case::new(folder, flags, checks, good)), "{checks} on {good}");
        assert!(!passes(Case::new(folder, flags, checks, bad)), "{checks} on {bad}");
    }
    for (flags, checks) in FAULTY {
        assert!(!passes(Case::new(folder, flags, checks, "a b")), "{checks}");
    }
    assert!(!passes(Case::new(folder, "", "C-NOT: a", "")), "an empty input");
}

#[test]
fn each_rule_passes_and_fails() {
    assert_chosen_verdicts(&empty_folder("rules"), |case| case.ours().is_ok());
}

#[test]
fn a_failure_names_the_line_of_its_check() {
    let folder = empty_folder("failing-line");
    for (checks, input, line) in [
        ("C: a;C-NEXT: b", "a;x;b", 2),
        ("C: a;C-NOT: x;C: b", "a x b", 2),
        ("C-DAG: b;C-DAG: a;C-DAG: a;C: c", "a b c", 3),
        ("C-LABEL: f;C: x;C-LABEL: g", "f g x", 2),
    ] {
        let report = Case::new(&folder, "", checks, input).ours().unwrap_err().to_string();
        assert!(report.contains(&format!("checks:{line}: ")), "{report}");
    }
}

#[test]
#[ignore = "needs FileCheck-22"]
fn with_mlir_file_check_agrees_on_the_rules() {
    assert_chosen_verdicts(&empty_folder("rules-in-llvm"), |case| case.passes_in_llvm());
}

#[test]
#[ignore = "needs FileCheck-22"]
fn with_mlir_file_check_agrees_on_generated_checks() {
    let folder = empty_folder("generated-checks");
    let count = std::env::var("ODESSA_SEEDS").map_or(1000, |count| count.parse().unwrap());
    let mut passing = 0;
    let mut disagreements = Vec::new();
    for seed in 0..count {
        let mut random = Rng::with_seed(seed);
        let lines = generate_input(&mut random);
        let flags: Vec<&str> = FLAGS.iter().copied().filter(|_| random.u8(..14) == 0).collect();
        let input = lines.iter().map(|words| words.join(" ") + ";").collect::<String>();
        // Most generated checks fail, and a wrong pass is the worse fault. So those that pass here are preferred.
        let mut tries_left = 6;
        let (checks, case, ours) = loop {
            let checks = generate_checks(&lines, &mut random);
            let case = Case::new(&folder, &flags.join(" "), &checks, &input);
            let ours = case.ours();
            tries_left -= 1;
            if ours.is_ok() || tries_left == 0 {
                break (checks, case, ours);
            }
        };
        passing += u64::from(ours.is_ok());
        if ours.is_ok() != case.passes_in_llvm() {
            disagreements.push(format!("seed {seed}: {flags:?}\n{checks}\non {input}\ngives {ours:?}"));
        }
    }
    assert!(disagreements.is_empty(), "{}", disagreements.join("\n\n"));
    assert!(
        (count / 5..count * 4 / 5).contains(&passing),
        "{passing} of {count} pass: too one-sided to tell"
    );
}

const WORDS: &[&str] =
    &["a", "b", "ab", "abab", "Ab", "%0", "%1", "1", "2", "10", "-3", "0x1f", "[a]", "{b}", " ", "a\tb"];

const FLAGS: &[&str] = &[
    "--match-full-lines",
    "--strict-whitespace",
    "--ignore-case",
    "--enable-var-scope",
    "--allow-deprecated-dag-overlap",
    "--implicit-check-not=10",
    "--implicit-check-not={{^b}}",
    "-DX=a",
    "-D#N=1",
];

/// What may stand for any word. Most match it.
const WILDCARDS: &[&str] = &[
    "{{.*}}",
    "{{.+}}",
    "{{[^ ]+}}",
    "{{[^%]*}}",
    "[[X:.*]]",
    "[[X:[^ ]+]]",
    "[[Y:.+]]",
    "[[$G:[^ ]*]]",
    "[[X:a|ab|.*]]",
    "[[X:.*]][[Y:.*]]",
    "[[Y:.?]]{{.*}}",
    "{{(.|[[:space:]])+}}",
];

const NUMBERS: &[&str] = &[
    "[[#]]",
    "[[#N:]]",
    "[[#%d,M:]]",
    "[[#N]]",
    "[[#N+1]]",
    "[[#N-2]]",
    "[[#%d,N - 4]]",
    "[[#M+N]]",
    "[[#%#x,H:]]",
    "[[#H]]",
    "[[#%.2u,]]",
    "[[#mul(N,2)]]",
    "[[#div(10,N)]]",
    "[[#max(1,(2))]]",
    "[[#K:==N]]",
    "[[@LINE]]",
    "[[#@LINE-1]]",
    "[[#012]]",
];

const USES: &[&str] = &["[[X]]", "[[Y]]", "[[$G]]", "[[X:.+]][[X]]", "[[[X]]]", "{{^}}", "{{$}}"];

/// Put together at random, so that many of the regexes are malformed.
const REGEX_PIECES: &[&str] = &[
    "a",
    "b",
    "a",
    "b",
    ".",
    ".",
    "*",
    "+",
    "?",
    "|",
    "(",
    ")",
    "(a|b)",
    "(ab)",
    "[a-b]",
    "[^a]",
    "[]a]",
    "[a-]",
    "[[:digit:]]",
    "[",
    "]",
    "{",
    "{2}",
    "{1,2}",
    "{0,}",
    "^",
    "$",
    r"\[",
    r"\d",
    " ",
    "-",
];

const DIRECTIVES: &[&str] = &[
    "C",
    "C",
    "C",
    "C",
    "C",
    "C",
    "C-DAG",
    "C-DAG",
    "C-DAG",
    "C-LABEL",
    "C-NEXT",
    "C-SAME",
    "C-NOT",
    "C-NOT",
    "C-COUNT-2",
    "C{LITERAL}",
    "COM: C",
    "a C b C",
    "C-X",
];

fn pick<'a>(choices: &[&'a str], random: &mut Rng) -> &'a str {
    choices[random.usize(..choices.len())]
}

fn generate_input(random: &mut Rng) -> Vec<Vec<&'static str>> {
    (0..random.usize(2..7)).map(|_| (0..random.usize(0..5)).map(|_| pick(WORDS, random)).collect()).collect()
}

/// Mostly follows the input, so that a fair share passes and the later checks are reached.
fn generate_checks(lines: &[Vec<&str>], random: &mut Rng) -> String {
    let mut checks: Vec<String> = Vec::new();
    let mut follows_check = false;
    for words in lines {
        if random.u8(..3) == 0 {
            follows_check = false;
            continue;
        }
        if words.is_empty() {
            checks.extend(follows_check.then(|| "C-EMPTY:".into()));
            continue;
        }
        let (first, second) = words.split_at(random.usize(1..=words.len()));
        let directive = if follows_check && random.bool() { "C-NEXT" } else { pick(DIRECTIVES, random) };
        checks.push(format!("{directive}: {}", generate_pattern(first, random)));
        if !second.is_empty() && random.bool() {
            let directive = pick(&["C-SAME", "C-SAME", "C-DAG", "C"], random);
            checks.push(format!("{directive}: {}", generate_pattern(second, random)));
        }
        follows_check = true;
    }
    if checks.len() > 1 && random.u8(..5) == 0 {
        let at = random.usize(1..checks.len());
        checks.swap(at - 1, at);
    }
    checks.join(";")
}

fn generate_pattern(words: &[&str], random: &mut Rng) -> String {
    let mut parts = Vec::new();
    for &word in words {
        let is_number = word.trim_start_matches('-').starts_with(|first: char| first.is_ascii_digit());
        parts.push(match random.u8(..16) {
            0..6 if is_number => pick(NUMBERS, random).into(),
            6..10 => pick(WILDCARDS, random).into(),
            10 => pick(USES, random).into(),
            11 => format!(
                "{{{{{}}}}}",
                (0..random.usize(1..5)).map(|_| pick(REGEX_PIECES, random)).collect::<String>()
            ),
            _ => word.to_owned(),
        });
    }
    parts.join(" ")
}
