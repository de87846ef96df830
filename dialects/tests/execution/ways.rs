//! Three ways to run a program, of which the first needs nothing installed.

use std::cell::RefCell;
use std::io::Write;
use std::process::{Command, Stdio};

use odessa::prelude::*;
use odessa_dialects::llvm::jit::Jit;

use super::transform;

const MLIR_LOWERING: &[&str] = &[
    "--convert-scf-to-cf",
    // Before the expansion, which would lose the order of the two zeros in `maximumf`.
    "--convert-arith-to-llvm",
    "--arith-expand",
    "--expand-strided-metadata",
    "--lower-affine",
    "--convert-to-llvm",
    "--reconcile-unrealized-casts",
];

#[derive(Clone, Copy, Debug)]
pub enum Way {
    /// Our lowering, and Cranelift in this process.
    Jit,
    /// Our lowering and export, and clang.
    Clang,
    /// MLIR's lowering and its runner.
    Mlir,
}

impl Way {
    pub const ALL: [Way; 3] = [Way::Jit, Way::Clang, Way::Mlir];

    /// The numbers that `@main` prints with `@print`.
    pub fn run(self, program: &str) -> Vec<i64> {
        let printed = match self {
            Way::Jit => in_process(program),
            Way::Clang => with_clang(program),
            Way::Mlir => {
                let lowered = pipe("mlir-opt-22", MLIR_LOWERING, program);
                pipe("mlir-runner-22", &["-e", "main", "--entry-point-result=void"], &lowered)
            }
        };
        let number =
            |line: &str| line.bytes().rfold(0, |number: i64, letter| number << 4 | i64::from(letter - b'a'));
        printed.lines().map(number).collect()
    }
}

fn in_process(program: &str) -> String {
    thread_local! {
        static PRINTED: RefCell<String> = RefCell::default();
    }
    extern "C" fn putchar(byte: i32) -> i32 {
        PRINTED.with_borrow_mut(|text| text.push(char::from(byte as u8)));
        byte
    }

    let mut ir = Ir::new(&Context::new());
    let module = ir.parse(&transform(program, &["--convert-to-llvm"])).unwrap();
    let jit = Jit::new().function("putchar", putchar as extern "C" fn(i32) -> i32);
    let program = jit.compile(*module, &ir).unwrap();
    // SAFETY: the programs of these tests have no undefined behaviour.
    unsafe { program.function::<extern "C" fn()>("main").unwrap().call() };
    PRINTED.take()
}

fn with_clang(program: &str) -> String {
    let text = transform(program, &["--convert-to-llvm", "--emit-llvm"]).replace("@main(", "@start(");
    let text = text + "define i32 @main() {\n  call void @start()\n  ret i32 0\n}\n";
    let executable = scratch_path("exported");
    pipe("clang-22", &["-w", "-x", "ir", "-", "-lm", "-o", &executable], &text);
    pipe(&executable, &[], "")
}

/// A path that no other test uses.
pub fn scratch_path(name: &str) -> String {
    let test = std::thread::current().name().unwrap_or_default().replace(':', "_");
    format!("{}/{test}-{name}", env!("CARGO_TARGET_TMPDIR"))
}

/// What `tool` prints. The tools read all their input before they write, so the pipes can't block each other.
#[track_caller]
pub fn pipe(tool: &str, args: &[&str], input: &str) -> String {
    let mut command = Command::new(tool);
    command.args(args).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap_or_else(|cause| panic!("can't run {tool}: {cause}"));
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(
        output.status.success(),
        "{tool}: {}\n{}",
        output.status,
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap()
}
