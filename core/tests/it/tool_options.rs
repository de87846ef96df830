//! The options that `RUN:` lines of MLIR's own tests use.

use std::io::Write;
use std::process::{Command, Stdio};

use odessa::prelude::*;
use odessa::tools::Exit;

use crate::tool::{empty_folder, opt};

const CONSTANTS: &str = r#""t.c"() {long = dense<[1, 2, 3]> : tensor<3xi8>, short = dense<[1, 2]> : tensor<2xi8>,
    splat = dense<1> : tensor<9xi8>, strings = dense<["a", "b", "c"]> : tensor<3x!t.s>, array = array<i8: 1, 2, 3>,
    sparse = sparse<[[0], [1], [2]], [4, 5, 6]> : tensor<9xi8>} : () -> ()"#;
const RESOURCES: &str = r#""t.c"() {a = dense_resource<a> : tensor<1xi8>, b = dense_resource<b> : tensor<2xi8>} : () -> ()
    {-# dialect_resources: {builtin: {a: "0x0100000007", b: "0x010000000708"}},
        external_resources: {tool: {long: "a string of some length"}} #-}"#;
const NAMED: &str = r#"%0 = "t.a"() ({ ^a(%p: i1 loc("p q"), %q: i1): "t.br"()[^b] : () -> ()
    ^b(%r: i1 loc(fused["f":1:1, "r"])): %1:2 = "t.b"() : () -> (i1, i1) loc("x") }, { %2 = "t.b"() : () -> i1 })
    : () -> i1 loc("x")"#;
const USED: &str = r#""t.f"() ({ ^a(%p: i1, %q: i1): %0:2 = "t.a"(%p, %p) : (i1, i1) -> (i1, i1)
    %1 = "t.b"(%0#0) : (i1) -> i1  %2 = "t.c"(%1) : (i1) -> i1  "t.br"(%p, %0#0)[^b] : (i1, i1) -> ()
    ^b(%r: i1): "t.end"() : () -> () }) : () -> ()"#;
const LOCATED: &str = r#"module { "t.a"() ({ ^a(%p: i1 loc(unknown)): }) : () -> () loc(callsite("f" at "file":1:2))
    "t.b"() : () -> () loc(callsite("g":1:1 at fused["h", "file":3:4])) } loc("file":0:0)"#;

/// Flags, an input, and parts of the output in their order.
const CASES: &[(&[&str], &str, &[&str])] = &[
    (
        &["--mlir-elide-elementsattrs-if-larger=2"],
        CONSTANTS,
        &[
            "1, 2, 3>",
            "long = dense_resource<__elided__>",
            "[1, 2]",
            "sparse = dense_res",
            "dense<1>",
            "strings = dense_res",
        ],
    ),
    (&["--mlir-print-elementsattrs-with-hex-if-larger=2"], CONSTANTS, &["dense<\"0x010203\">", "[1, 2]"]),
    (&["--mlir-elide-resource-strings-if-larger=14"], RESOURCES, &["a: \"0x0100000007\"\n    }\n  }\n#-}"]),
    (
        &["--mlir-use-nameloc-as-prefix"],
        NAMED,
        &["%x =", "%p_q: i1, %arg1: i1", "%r: i1", "%x_0:2 =", "%0 ="],
    ),
    (&["--mlir-use-nameloc-as-prefix", "--mlir-print-op-generic"], NAMED, &["%x =", "%p_q: i1"]),
    (&["--mlir-print-unique-ssa-ids"], NAMED, &["%0 =", "%2: i1", "%3:2 =", "%1 ="]),
    (
        &["--mlir-print-value-users"],
        USED,
        &["// %arg1 is unused", "// users: (%", "(unused)", "// user: %", "// unused", "// id: %"],
    ),
    (
        &["--mlir-print-debuginfo", "--mlir-pretty-debuginfo", "--mlir-print-local-scope"],
        LOCATED,
        &["[unknown]", "\"f\" at file:1:2", "g:1:1\n at [\"h\""],
    ),
    (&["--mlir-print-debuginfo", "--mlir-pretty-debuginfo"], LOCATED, &["= [unknown]", "} file:0:0"]),
    (&["--mlir-print-skip-regions"], NAMED, &["module {...}"]),
    (&["--no-implicit-module"], "\"t.a\"() : () -> ()", &["\"t.a\"() : () -> ()\n\n"]),
    (&["--no-implicit-module"], "module @m {}", &["module @m {\n}\n\n"]),
    (
        &["--split-input-file=// ==", "--output-split-marker=// next"],
        "module @m {}\n// ==\nmodule @m {}",
        &["@m", "// next\n", "@m"],
    ),
    (&["-p", "builtin.module(symbol-dce)", "--verify-each=false"], "module @m {}", &["module @m"]),
    (&["--verify-roundtrip"], RESOURCES, &["dense_resource<a>"]),
    (
        &["--verify-diagnostics=only-expected", "--split-input-file"],
        "#a = #b\n// -----\nmodule @m {}",
        &["module @m"],
    ),
    (
        &["--mlir-very-unsafe-disable-verifier-on-parsing"],
        "module attributes {unprefixed} {}",
        &["\"builtin.module\"()"],
    ),
];

#[test]
fn each_option_has_its_effect() {
    for (flags, input, parts) in CASES {
        let (exit, output, errors) = opt(flags, input);
        assert_eq!(exit, Exit::Success, "{flags:?}: {errors}");
        let mut rest = output.as_str();
        for part in *parts {
            rest = rest
                .split_once(part)
                .unwrap_or_else(|| panic!("{flags:?}: no {part:?} in its place in\n{output}"))
                .1;
        }
    }
}

#[test]
#[ignore = "needs mlir-opt-22"]
fn with_mlir_each_option_prints_the_same() {
    for (flags, input, _) in CASES {
        let mut command = Command::new("mlir-opt-22");
        command.args(*flags).arg("--allow-unregistered-dialect").stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut mlir = command.spawn().unwrap();
        mlir.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        assert_eq!(
            opt(flags, input).1,
            String::from_utf8(mlir.wait_with_output().unwrap().stdout).unwrap(),
            "{flags:?}"
        );
    }
}

#[test]
fn a_root_without_a_module_must_be_alone() {
    for input in ["", "module {} module {}"] {
        let (exit, _, errors) = opt(&["--no-implicit-module"], input);
        assert!(exit == Exit::Failure && errors.contains("exactly one top-level op"), "{errors}");
    }
}

/// Gives the module an attribute that makes it invalid, or takes that away.
#[pass(name = "toggle-validity")]
struct ToggleValidity;

impl Pass for ToggleValidity {
    fn run(&self, root: Op, ir: &mut Ir) -> Result {
        if root.discardable_attrs(ir).is_empty() {
            root.set_attr(ir, "unprefixed", Attribute::UNIT)
        } else {
            root.remove_attr(ir, "unprefixed")
        }
    }
}

#[test]
fn without_verify_each_only_the_outcome_is_verified() {
    let toggle = "--toggle-validity";
    assert_eq!(opt(&[toggle, toggle], "").0, Exit::Failure);
    assert_eq!(opt(&[toggle, toggle, "--verify-each=0"], "").0, Exit::Success);
    assert_eq!(opt(&[toggle, "--verify-each=0"], "").0, Exit::Failure);
}

#[test]
fn dumps_are_chosen_by_pass_and_outcome() {
    let input = "module @dead attributes {sym_visibility = \"private\"} {} module {}";
    for (flags, expected) in [
        ("--mlir-print-ir-before-all", "Before cse,Before symbol-dce,Before toggle-validity"),
        (
            "--mlir-print-ir-before=cse --mlir-print-ir-after cse,symbol-dce",
            "Before cse,After cse,After symbol-dce",
        ),
        (
            "--mlir-print-ir-after-all --mlir-print-ir-after-change",
            "After symbol-dce,After toggle-validity Failed",
        ),
        ("--mlir-print-ir-after-failure", "After toggle-validity Failed"),
    ] {
        let args: Vec<_> = flags.split(' ').chain(["--cse", "--symbol-dce", "--toggle-validity"]).collect();
        let errors = opt(&args, input).2;
        let titles = errors
            .lines()
            .filter_map(|line| line.strip_prefix("// -----// IR Dump ")?.strip_suffix(" //----- //"));
        assert_eq!(titles.collect::<Vec<_>>().join(","), expected);
    }
}

#[test]
fn warnings_and_notes_can_be_hidden() {
    let warned = "\"builtin.module\"() <{odd}> ({^b:}) : () -> ()";
    assert!(opt(&["--mlir-diagnostic-verbosity-level=warnings"], warned).2.contains("warning:"));
    assert_eq!(opt(&["--mlir-diagnostic-verbosity-level=errors"], warned).2, "");
    assert!(opt(&[], "#a = #b").2.contains("note:"));
    let errors = opt(&["--mlir-disable-diagnostic-notes"], "#a = #b").2;
    assert!(errors.contains("error:") && !errors.contains("note:"), "{errors}");
}

#[test]
fn a_diagnostic_meets_one_expectation() {
    let twice = "// expected-error @below {{alias}}\n// expected-error @below {{undefined}}\n#a = #b";
    let (exit, _, errors) = opt(&["--verify-diagnostics"], twice);
    assert!(exit == Exit::Failure && errors.contains("\"undefined\" was not produced"), "{errors}");
    assert_eq!(
        opt(&["--verify-diagnostics=only-expected"], "module {} // expected-error {{a}}").0,
        Exit::Failure
    );
}

#[test]
fn expectations_are_rewritten_and_then_hold() {
    let before = "\
// expected-error@below {{MLIR's words}}
#a = #b
// -----
// expected-error @+3 {{defined twice}}
// expected-note @+1 {{a note that we lack}}
#a = 1
#a = 2
// -----
#a = 1 // expected-error {{on another line}}
  #b = #c
// -----
#a = #d // expected-error-re {{wrong {{.*}}}}
";
    let after = "\
// expected-error @below {{undefined alias '#b'}}
#a = #b
// -----
// expected-error @+2 {{defined twice}}
#a = 1
#a = 2
// -----
#a = 1
  // expected-error @+1 {{undefined alias '#c'}}
  #b = #c
// -----
#a = #d // expected-error {{undefined alias '#d'}}
";
    let file = empty_folder("overwrite").join("test.mlir");
    let run = |mode| opt(&[file.to_str().unwrap(), "--split-input-file", mode], "").0;
    let as_on_windows = |text: &str| format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
    for (before, after) in
        [(before.to_owned(), after.to_owned()), (as_on_windows(before), as_on_windows(after))]
    {
        std::fs::write(&file, before).unwrap();
        assert_eq!(run("--verify-diagnostics"), Exit::Failure);
        assert_eq!(run("--verify-diagnostics=overwrite"), Exit::Success);
        assert_eq!(std::fs::read_to_string(&file).unwrap(), after);
        assert_eq!(run("--verify-diagnostics"), Exit::Success);
    }

    let accepted = "module {} // expected-error {{we should refuse this}}";
    std::fs::write(&file, accepted).unwrap();
    assert_eq!(run("--verify-diagnostics=overwrite"), Exit::Failure);
    assert_eq!(std::fs::read_to_string(&file).unwrap(), accepted);
}

#[test]
#[cfg(unix)]
fn the_output_goes_through_links() {
    let folder = empty_folder("links");
    let write_to =
        |name: &str| opt(&["-o", folder.join(name).to_str().unwrap()], format!("module @{name} {{}}")).0;
    let target = || std::fs::read_to_string(folder.join("target")).unwrap();
    std::os::unix::fs::symlink("target", folder.join("dangling")).unwrap();
    assert_eq!(write_to("dangling"), Exit::Success);
    assert!(target().contains("@dangling") && folder.join("dangling").is_symlink());
    std::fs::hard_link(folder.join("target"), folder.join("hard")).unwrap();
    assert_eq!(write_to("hard"), Exit::Success);
    assert!(target().contains("@hard"));
    assert!(opt(&["-o", "/dev/stdout"], "").1.contains("module"));
}

#[test]
fn aliases_in_unregistered_bodies_never_keep_a_file_from_opening() {
    let doubling: String = (0..40).map(|at| format!("#a{} = #t.a<#a{at}, #a{at}>\n", at + 1)).collect();
    let input = format!("#a0 = 1\n{doubling}\"t.op\"() {{a = #a40}} : () -> ()");
    for limit in ["alias_expansion=0", "nesting=5"] {
        let (exit, output, errors) = opt(&["--limit", limit], &input);
        assert!(exit == Exit::Success && output.contains("#t.a<#a39, #a39>"), "{errors}");
        assert!(errors.contains("warning: the aliases in unregistered"), "{errors}");
    }
}
