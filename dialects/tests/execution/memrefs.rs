//! Memrefs of every layout hold what they should once they are lowered.

use super::{PRINT, Way, assert_prints};

const PROGRAM: &str = r#"
memref.global "private" constant @table : memref<3x4xi64> = dense<[[0, 1, 2, 3], [10, 11, 12, 13], [20, 21, 22, 23]]>
memref.global "private" @counter : memref<i64> = dense<5>

func.func private @show(%m: memref<?x?xi64, strided<[?, ?], offset: ?>>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = memref.dim %m, %c0 : memref<?x?xi64, strided<[?, ?], offset: ?>>
  %columns = memref.dim %m, %c1 : memref<?x?xi64, strided<[?, ?], offset: ?>>
  scf.for %i = %c0 to %rows step %c1 {
    scf.for %j = %c0 to %columns step %c1 {
      %x = memref.load %m[%i, %j] : memref<?x?xi64, strided<[?, ?], offset: ?>>
      func.call @print(%x) : (i64) -> ()
    }
  }
  return
}

func.func private @forget_rank(%m: memref<3x4xi64>) -> memref<*xi64> {
  %unranked = memref.cast %m : memref<3x4xi64> to memref<*xi64>
  return %unranked : memref<*xi64>
}

func.func @main() {
  %c1 = arith.constant 1 : index
  %c7 = arith.constant 7 : index
  %table = memref.get_global @table : memref<3x4xi64>
  %copy = memref.alloc() {alignment = 64} : memref<3x4xi64>
  memref.copy %table, %copy : memref<3x4xi64> to memref<3x4xi64>

  %window = memref.subview %copy[%c1, 1] [2, 2] [1, 2] : memref<3x4xi64> to memref<2x2xi64, strided<[4, 2], offset: ?>>
  %any = memref.cast %window : memref<2x2xi64, strided<[4, 2], offset: ?>> to memref<?x?xi64, strided<[?, ?], offset: ?>>
  call @show(%any) : (memref<?x?xi64, strided<[?, ?], offset: ?>>) -> ()
  %turned = memref.transpose %any (i, j) -> (j, i)
      : memref<?x?xi64, strided<[?, ?], offset: ?>> to memref<?x?xi64, strided<[?, ?], offset: ?>>
  call @show(%turned) : (memref<?x?xi64, strided<[?, ?], offset: ?>>) -> ()

  %flat = memref.collapse_shape %copy [[0, 1]] : memref<3x4xi64> into memref<12xi64>
  %seventh = memref.load %flat[%c7] : memref<12xi64>
  call @print(%seventh) : (i64) -> ()
  %tall = memref.expand_shape %flat [[0, 1]] output_shape [6, 2] : memref<12xi64> into memref<6x2xi64>
  %fourth = memref.load %tall[%c1, %c1] : memref<6x2xi64>
  call @print(%fourth) : (i64) -> ()

  %unranked = call @forget_rank(%copy) : (memref<3x4xi64>) -> memref<*xi64>
  %rank = memref.rank %unranked : memref<*xi64>
  %rank64 = arith.index_cast %rank : index to i64
  call @print(%rank64) : (i64) -> ()
  %again = memref.cast %unranked : memref<*xi64> to memref<3x4xi64>
  %middle = memref.load %again[%c1, %c1] : memref<3x4xi64>
  call @print(%middle) : (i64) -> ()

  %counter = memref.get_global @counter : memref<i64>
  %before = memref.atomic_rmw addi %middle, %counter[] : (i64, memref<i64>) -> i64
  %after = memref.load %counter[] : memref<i64>
  call @print(%before) : (i64) -> ()
  call @print(%after) : (i64) -> ()
  memref.dealloc %copy : memref<3x4xi64>
  return
}"#;

const PRINTED: [i64; 14] = [11, 13, 21, 23, 11, 21, 13, 23, 13, 3, 2, 11, 5, 16];

#[test]
fn views_globals_and_unranked_memrefs_hold_what_they_should() {
    assert_prints(Way::Jit, &[PRINT, PROGRAM].concat(), &[], &PRINTED, "memrefs");
}

#[test]
fn a_copy_between_strided_views_needs_no_library() {
    let copy = "%small = memref.alloca() : memref<2x2xi64>
        memref.copy %window, %small : memref<2x2xi64, strided<[4, 2], offset: ?>> to memref<2x2xi64>
        %corner = memref.load %small[%c1, %c1] : memref<2x2xi64>
        call @print(%corner) : (i64) -> ()
        memref.dealloc";
    let program = [PRINT, &PROGRAM.replace("memref.dealloc", copy)].concat();
    assert_prints(Way::Jit, &program, &[], &[&PRINTED[..], &[23]].concat(), "strided-copy");
}

#[test]
#[ignore = "needs clang-22, mlir-opt-22 and mlir-runner-22"]
fn with_mlir_memrefs_hold_the_same_all_ways() {
    for way in Way::ALL {
        assert_prints(way, &[PRINT, PROGRAM].concat(), &[], &PRINTED, "memrefs-all-ways");
    }
}
