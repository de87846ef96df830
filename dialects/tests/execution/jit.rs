//! Compiled code from Rust, under `--run`, and as an object file.

use std::process::{Command, Output};

use odessa::prelude::*;
use odessa_dialects::llvm::jit::{EmitObject, Jit, Program};

use super::ways::{pipe, scratch_path};

fn compile(jit: Jit, text: &str) -> Result<Program> {
    let mut ir = Ir::new(&Context::new());
    let module = ir.parse(text)?;
    jit.compile(*module, &ir)
}

fn run_tool(text: &str, flags: &[&str]) -> Output {
    let path = scratch_path("input.mlir");
    std::fs::write(&path, text).unwrap();
    Command::new(env!("CARGO_BIN_EXE_odessa-opt")).arg(path).args(flags).output().unwrap()
}

/// Calls `scale`, which it doesn't define.
const SCALED: &str = "
    llvm.func @scale(f64, i32) -> f64
    llvm.func @store_scaled(%place: !llvm.ptr, %x: f64, %by: i32) {
      %0 = llvm.call @scale(%x, %by) : (f64, i32) -> f64
      llvm.store %0, %place : f64, !llvm.ptr
      llvm.return
    }
    llvm.func @main() -> i32 {
      %x = llvm.mlir.constant(3.5 : f64) : f64
      %by = llvm.mlir.constant(12 : i32) : i32
      %0 = llvm.call @scale(%x, %by) : (f64, i32) -> f64
      %1 = llvm.fptosi %0 : f64 to i32
      llvm.return %1 : i32
    }";
const SCALE_IN_C: &str = "double scale(double x, int by) { return x * by; }";

extern "C" fn scale(x: f64, by: i32) -> f64 {
    x * f64::from(by)
}

fn with_scale() -> Jit {
    Jit::new().function("scale", scale as extern "C" fn(f64, i32) -> f64)
}

#[test]
fn rust_and_compiled_code_call_each_other() -> Result {
    let program = compile(with_scale(), SCALED)?;
    let mut place = 0.0;
    let store_scaled = program.function::<extern "C" fn(*mut f64, f64, i32)>("store_scaled")?;
    // SAFETY: it writes one `f64`.
    unsafe { store_scaled.call(&raw mut place, 1.5, -4) };
    assert_eq!(place, -6.0);
    // SAFETY: it only computes.
    assert_eq!(unsafe { program.run_main(&[])? }, 42);
    Ok(())
}

#[test]
fn a_wrong_name_or_signature_is_an_error() -> Result {
    let program = compile(with_scale(), SCALED)?;
    let error = program.function::<extern "C" fn(usize, f64, i32)>("store_scaled").unwrap_err().to_string();
    assert!(
        error.contains(
            "'!llvm.func<void (ptr, f64, i32)>', but was asked for as '!llvm.func<void (i64, f64, i32)>'"
        ),
        "{error}"
    );
    let error = program.function::<extern "C" fn()>("scale").unwrap_err().to_string();
    assert!(error.contains("defines no function 'scale'"), "{error}");

    extern "C" fn narrow(x: f32, _: i32) -> f32 {
        x
    }
    let error =
        compile(Jit::new().function("scale", narrow as extern "C" fn(f32, i32) -> f32), SCALED).unwrap_err();
    assert!(
        error.to_string().contains("the Rust function of that name is like '!llvm.func<f32 (f32, i32)>'"),
        "{error}"
    );
    Ok(())
}

#[test]
fn threads_share_a_program_and_each_has_its_own_thread_locals() -> Result {
    let text = "
        llvm.mlir.global external @step() : i64
        llvm.mlir.global internal thread_local @own(100 : i64) : i64
        llvm.mlir.global internal @shared(0 : i64) : i64
        llvm.mlir.global_ctors ctors = [@start], priorities = [0 : i32], data = [#llvm.zero]
        llvm.func @start() {
          %0 = llvm.call @count() : () -> i64
          llvm.return
        }
        llvm.func @count() -> i64 {
          %step_at = llvm.mlir.addressof @step : !llvm.ptr
          %step = llvm.load %step_at : !llvm.ptr -> i64
          %shared = llvm.mlir.addressof @shared : !llvm.ptr
          %0 = llvm.atomicrmw add %shared, %step seq_cst : !llvm.ptr, i64
          llvm.return %0 : i64
        }
        llvm.func @count_own() -> i64 {
          %own = llvm.mlir.addressof @own : !llvm.ptr
          %old = llvm.load %own : !llvm.ptr -> i64
          %new = llvm.add %old, %old : i64
          llvm.store %new, %own : i64, !llvm.ptr
          llvm.return %new : i64
        }";
    static STEP: i64 = 2;
    let program = compile(Jit::new().symbol("step", &raw const STEP), text)?;
    let count = program.function::<extern "C" fn() -> i64>("count")?;
    let count_own = program.function::<extern "C" fn() -> i64>("count_own")?;
    std::thread::scope(|scope| {
        for _ in 0..4 {
            // SAFETY: what the threads share is accessed atomically.
            scope.spawn(|| unsafe {
                (0..1000).for_each(|_| _ = count.call());
                assert_eq!([count_own.call(), count_own.call()], [200, 400]);
            });
        }
    });
    // SAFETY: as above. The constructor has counted once.
    assert_eq!(unsafe { count.call() }, 2 * 4001);
    Ok(())
}

#[test]
fn the_tool_takes_symbols_from_shared_libraries_and_exits_with_the_result() {
    let [library, other] = ["scale.so", "other.so"].map(scratch_path);
    pipe("cc", &["-shared", "-fPIC", "-x", "c", "-", "-o", &library], SCALE_IN_C);
    pipe("cc", &["-shared", "-fPIC", "-x", "c", "-", "-o", &other], "int unused;");
    assert_eq!(
        run_tool(SCALED, &["--run", &format!("--shared-libs={other},{library}")]).status.code(),
        Some(42)
    );
    let [first, second] = [library, other].map(|path| format!("--shared-libs={path}"));
    assert_eq!(run_tool(SCALED, &["--run", &first, &second]).status.code(), Some(42));

    let errors = String::from_utf8(run_tool(SCALED, &["--run"]).stderr).unwrap();
    assert!(
        errors.contains(":4:12: error: 'llvm.call' op needs the symbol 'scale', which was not found"),
        "{errors}"
    );
    let errors = String::from_utf8(run_tool(SCALED, &["--run", "--shared-libs=./absent.so"]).stderr).unwrap();
    assert!(errors.contains("can't load the library './absent.so'"), "{errors}");
}

#[test]
fn an_object_file_links_with_c() -> Result {
    let [object, executable] = ["scaled.o", "scaled"].map(scratch_path);
    assert!(run_tool(SCALED, &["--emit-object", "-o", &object]).status.success());
    pipe("cc", &[&object, "-x", "c", "-", "-o", &executable], SCALE_IN_C);
    assert_eq!(Command::new(executable).status()?.code(), Some(42));

    let mut ir = Ir::new(&Context::new());
    let module = ir.parse(SCALED)?;
    assert_eq!(EmitObject::default().compile(*module, &ir)?, std::fs::read(object)?);
    Ok(())
}
