//! A user's own output, as a flag of the tool.

use odessa::prelude::*;
use odessa::tools::Exit;
use odessa::translation;
use odessa::translations::{Translated, Translation};

use crate::tool::opt;

/// Lists the names of the ops.
#[translation(name = "emit-names")]
struct EmitNames {
    /// What stands between two.
    #[option(default = ",".into())]
    between: String,
    in_capitals: bool,
}

impl Translation for EmitNames {
    fn translate(&self, root: Op, ir: &Ir) -> Result<Translated> {
        if let Some(op) = root.walk(ir).find(|op| op.name(ir) == "t.secret") {
            return Err(op.error(ir, "has no name to tell"));
        }
        let names = root.walk(ir).map(|op| op.name(ir)).collect::<Vec<_>>().join(&self.between);
        Ok(if self.in_capitals { names.to_uppercase() } else { names }.into())
    }
}

#[translation(name = "emit-names", gives_way)]
struct Displaced;

impl Translation for Displaced {
    fn translate(&self, _: Op, _: &Ir) -> Result<Translated> {
        Ok(Translated::default())
    }
}

const INPUT: &str = r#""t.a"() : () -> ()  module @unused attributes {sym_visibility = "private"} {}"#;

#[test]
fn a_translation_writes_the_output_after_the_passes() {
    assert_eq!(opt(&["--emit-names"], INPUT).1, "builtin.module,t.a,builtin.module");
    assert_eq!(opt(&["--emit-names", "--symbol-dce"], INPUT).1, "builtin.module,t.a");
}

#[test]
fn its_options_are_flags_too() {
    let expected = "BUILTIN.MODULE T.A BUILTIN.MODULE";
    assert_eq!(opt(&["--in-capitals", "--emit-names", "--between= "], INPUT).1, expected);
    assert_eq!(opt(&["--emit-names=in-capitals between=' '"], INPUT).1, expected);
    assert!(opt(&["--help"], "").1.contains("--between[=…]"));
}

#[test]
fn a_wrong_command_line_says_why() {
    let expected: [(&[&str], &str); 4] = [
        (&["--in-capitals"], "'--in-capitals' needs '--emit-names'"),
        (&["--emit-names", "--in-capitals=2"], "takes true or false, found '2'"),
        (&["--emit-names", "--view-op-graph"], "there is one output"),
        (&["--emit-name"], "did you mean '--emit-names'?"),
    ];
    for (args, reason) in expected {
        let (exit, _, errors) = opt(args, INPUT);
        assert!(exit == Exit::Usage && errors.contains(reason), "{errors}");
    }
}

#[test]
fn its_error_is_a_diagnostic_at_the_op() {
    let input = "// expected-error @+1 {{has no name to tell}}\n\"t.secret\"() : () -> ()";
    let (exit, output, errors) = opt(&["--emit-names"], input);
    assert!(
        exit == Exit::Failure && output.is_empty() && errors.starts_with("<stdin>:2:1: error"),
        "{errors}"
    );
    assert_eq!(opt(&["--emit-names", "--verify-diagnostics"], input).0, Exit::Success);
}
