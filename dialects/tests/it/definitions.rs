//! Generated instances and IRDL, on the shipped dialects.

use std::path::Path;
use std::process::Command;

use odessa::prelude::*;
use odessa::text::{ParseOptions, PrintOptions, Source};
use odessa::tools::{dialect_irdl, prepare_for_irdl, test_generated_ops};

const SHIPPED: [&str; 10] = ["arith", "cf", "func", "index", "math", "memref", "omp", "scf", "tensor", "ub"];

#[test]
fn generated_instances_round_trip() {
    let cx = Context::new();
    let missing: Vec<_> =
        SHIPPED.iter().flat_map(|name| test_generated_ops(cx.dialect(name).unwrap(), &[])).collect();
    // These need a symbol, a handle or a particular op around them.
    let expected = [
        "func.call",
        "func.constant",
        "memref.alloca",
        "memref.atomic_yield",
        "memref.dma_start",
        "memref.generic_atomic_rmw",
        "memref.get_global",
        "omp.tile",
        "omp.unroll_heuristic",
        "scf.reduce.return",
        "tensor.pad",
        "tensor.parallel_insert_slice",
    ];
    assert_eq!(missing, expected);
}

/// MLIR has these dialects itself, so IRDL declares them under other names.
fn renamed(text: &str) -> String {
    let spellings = SHIPPED.iter().flat_map(|name| ["\"{}.", "!{}.", "#{}."].map(|form| (form, name)));
    spellings.fold(text.to_owned(), |text, (form, name)| {
        text.replace(&form.replace("{}", name), &form.replace("{}", &format!("our_{name}")))
    })
}

#[test]
#[ignore = "needs mlir-opt-22"]
fn with_mlir_irdl_accepts_every_op() {
    let cx = Context::new();
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let dialects = SHIPPED.map(|name| cx.dialect(name).unwrap());
    let irdl = folder.join("shipped.irdl");
    let input = folder.join("prepared.mlir");
    let declare = |dialect: &odessa::DialectDef| {
        dialect_irdl(&cx, dialect).unwrap().replacen(
            &format!("@{} {{", dialect.name),
            &format!("@our_{} {{", dialect.name),
            1,
        )
    };
    let references = |text: String| {
        SHIPPED.iter().fold(text, |text, name| text.replace(&format!("@{name}::"), &format!("@our_{name}::")))
    };
    std::fs::write(&irdl, references(dialects.map(declare).concat())).unwrap();
    let mut parsing = ParseOptions::default();
    let mut printing = PrintOptions::default();
    parsing.allow_unregistered = true;
    printing.generic = true;
    for name in SHIPPED {
        for part in Source::read(&cx, format!("tests/mlir/{name}/ops.mlir")).unwrap().split("// -----") {
            let mut ir = Ir::new(&cx);
            let module = ir.parse_source(&part, &parsing).unwrap().module;
            prepare_for_irdl(*module, &mut ir, &dialects).unwrap();
            std::fs::write(&input, renamed(&module.to_text(&ir, &printing))).unwrap();
            let mlir = Command::new("mlir-opt-22")
                .arg("--allow-unregistered-dialect")
                .arg("--irdl-file")
                .args([&irdl, &input])
                .output()
                .unwrap();
            assert!(mlir.status.success(), "{name}: {}", String::from_utf8_lossy(&mlir.stderr));
        }
    }
}
