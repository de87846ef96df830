// RUN: opt %s --split-input-file --allow-unregistered-dialect

func.func @wrapping(%a0: i32, %a1: i32, %b0: tensor<4x?xi8>, %b1: tensor<4x?xi8>, %c0: vector<[4]xi64>, %c1: vector<[4]xi64>, %d0: index, %d1: index, %e0: tensor<*xi1>, %e1: tensor<*xi1>, %f0: tensor<2xindex, "sparse">, %f1: tensor<2xindex, "sparse">) {
  %0 = arith.addi %a0, %a1 : i32
  %1 = arith.subi %b0, %b1 overflow<nsw> : tensor<4x?xi8>
  %2 = arith.muli %c0, %c1 overflow<nuw, nsw> : vector<[4]xi64>
  %3 = arith.shli %d0, %d1 overflow<none> : index
  %4 = arith.addi %e0, %e1 overflow<nuw> {t.note} : tensor<*xi1>
  %5 = arith.subi %f0, %f1 {overflowFlags = #arith.overflow<nsw>} : tensor<2xindex, "sparse">
  return
}

// -----

func.func @exact(%a0: i32, %a1: i32, %b0: tensor<4x?xi8>, %b1: tensor<4x?xi8>, %c0: vector<[4]xi64>, %c1: vector<[4]xi64>, %d0: index, %d1: index, %e0: tensor<*xi1>, %e1: tensor<*xi1>) {
  %0 = arith.divui %a0, %a1 : i32
  %1 = arith.divsi %b0, %b1 exact : tensor<4x?xi8>
  %2 = arith.shrui %c0, %c1 exact {t.note} : vector<[4]xi64>
  %3 = arith.shrsi %d0, %d1 : index
  %4 = arith.divsi %e0, %e1 {isExact} : tensor<*xi1>
  return
}

// -----

func.func @integers(%a0: i32, %a1: i32, %b0: tensor<4x?xi8>, %b1: tensor<4x?xi8>, %c0: vector<[4]xi64>, %c1: vector<[4]xi64>, %d0: index, %d1: index, %e0: tensor<*xi1>, %e1: tensor<*xi1>, %f0: tensor<2xindex, "sparse">, %f1: tensor<2xindex, "sparse">) {
  %0 = arith.ceildivui %a0, %a1 : i32
  %1 = arith.ceildivsi %b0, %b1 {t.note} : tensor<4x?xi8>
  %2 = arith.floordivsi %c0, %c1 : vector<[4]xi64>
  %3 = arith.remui %d0, %d1 : index
  %4 = arith.remsi %e0, %e1 {t.note} : tensor<*xi1>
  %5 = arith.andi %f0, %f1 : tensor<2xindex, "sparse">
  return
}

// -----

func.func @integers(%a0: i32, %a1: i32, %b0: tensor<4x?xi8>, %b1: tensor<4x?xi8>, %c0: vector<[4]xi64>, %c1: vector<[4]xi64>, %d0: index, %d1: index, %e0: tensor<*xi1>, %e1: tensor<*xi1>, %f0: tensor<2xindex, "sparse">, %f1: tensor<2xindex, "sparse">) {
  %0 = arith.ori %a0, %a1 : i32
  %1 = arith.xori %b0, %b1 {t.note} : tensor<4x?xi8>
  %2 = arith.maxsi %c0, %c1 : vector<[4]xi64>
  %3 = arith.maxui %d0, %d1 : index
  %4 = arith.minsi %e0, %e1 {t.note} : tensor<*xi1>
  %5 = arith.minui %f0, %f1 : tensor<2xindex, "sparse">
  return
}

// -----

func.func @floats(%a0: f32, %a1: f32, %b0: tensor<?x0xf16>, %b1: tensor<?x0xf16>, %c0: vector<2x[2]xbf16>, %c1: vector<2x[2]xbf16>, %d0: f64, %d1: f64, %e0: tensor<*xf8E4M3FN>, %e1: tensor<*xf8E4M3FN>, %f0: vector<f80>, %f1: vector<f80>) {
  %0 = arith.addf %a0, %a1 : f32
  %1 = arith.subf %b0, %b1 fastmath<fast> : tensor<?x0xf16>
  %2 = arith.mulf %c0, %c1 fastmath<nnan,ninf> : vector<2x[2]xbf16>
  %3 = arith.divf %d0, %d1 {t.note} : f64
  %4 = arith.remf %e0, %e1 fastmath<none> : tensor<*xf8E4M3FN>
  %5 = arith.maximumf %f0, %f1 fastmath<afn, reassoc> {t.k = 1} : vector<f80>
  return
}

// -----

func.func @floats(%a0: f32, %a1: f32, %b0: tensor<?x0xf16>, %b1: tensor<?x0xf16>, %c0: vector<2x[2]xbf16>, %c1: vector<2x[2]xbf16>) {
  %0 = arith.minimumf %a0, %a1 {fastmath = #arith.fastmath<nsz>} : f32
  %1 = arith.maxnumf %b0, %b1 : tensor<?x0xf16>
  %2 = arith.minnumf %c0, %c1 fastmath<fast> : vector<2x[2]xbf16>
  return
}

// -----

func.func @negation(%a0: f32, %b0: tensor<?x0xf16>) {
  %0 = arith.negf %a0 : f32
  %1 = arith.negf %b0 fastmath<fast> : tensor<?x0xf16>
  return
}

// -----

func.func @constants() {
  %0 = arith.constant 42 : i32
  %1 = arith.constant -1 : index
  %2 = arith.constant true
  %3 = arith.constant {t.note} 255 : i8
  %4 = arith.constant 42 : i32
  %5 = arith.constant 340282366920938463463374607431768211 : i128
  %6 = arith.constant 0 : i0
  %7 = arith.constant 7
  %8 = arith.constant 1.5e-3 : bf16
  %9 = arith.constant 0x7FC00001 : f32
  %10 = arith.constant dense<1.0> : vector<[4]xf32>
  %11 = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xui8>
  %12 = arith.constant dense<> : tensor<0xi32>
  %13 = arith.constant dense<(1.0, 2.0)> : tensor<complex<f32>>
  %14 = arith.constant sparse<[[0, 1]], [5]> : tensor<2x2xi16>
  %15 = arith.constant dense<[1, 2]> : memref<2xi32>
  %16 = arith.constant dense<["a", "b"]> : tensor<2x!t.string>
  %17 = arith.constant dense<[true, false]> : vector<2xi1>
  return
}

// -----

func.func @extended(%a: i32, %v: vector<4xi8>, %t: tensor<?xindex>) {
  %0:2 = arith.addui_extended %a, %a : i32, i1
  %1:2 = arith.addui_extended %v, %v {t.note} : vector<4xi8>, vector<4xi1>
  %2, %3 = arith.mulsi_extended %t, %t : tensor<?xindex>
  %4:2 = arith.mului_extended %a, %a : i32
  return
}

// -----

func.func @comparisons(%a: i32, %t: tensor<?xindex, "e">, %x: f32, %v: vector<[2]xf16>, %u: tensor<*xf64>) {
  %0 = arith.cmpi eq, %a, %a : i32
  %1 = arith.cmpi uge, %t, %t {t.note} : tensor<?xindex, "e">
  %2 = arith.cmpi "slt", %a, %a : i32
  %3 = arith.cmpf false, %x, %x : f32
  %4 = arith.cmpf uno, %v, %v fastmath<fast> : vector<[2]xf16>
  %5 = arith.cmpf oge, %u, %u : tensor<*xf64>
  return
}

// -----

func.func @selections(%c: i1, %k: tensor<4xi1>, %w: vector<2xi1>, %t: tensor<4xf32>, %v: vector<2xindex>, %m: memref<?xi8>) {
  %0 = arith.select %c, %c, %c : i1
  %1 = arith.select %c, %t, %t : tensor<4xf32>
  %2 = arith.select %k, %t, %t : tensor<4xi1>, tensor<4xf32>
  %3 = arith.select %w, %v, %v {t.note} : vector<2xi1>, vector<2xindex>
  %4 = arith.select %c, %m, %m : memref<?xi8>
  return
}

// -----

func.func @integer_casts(%a: i16, %t: tensor<?x2xi8>, %v: vector<[4]xi32>, %m: memref<?xi32>, %u: tensor<?xindex>) {
  %0 = arith.extui %a : i16 to i32
  %1 = arith.extsi %t {t.note} : tensor<?x2xi8> to tensor<?x2xi64>
  %2 = arith.trunci %a : i16 to i1
  %3 = arith.trunci %v overflow<nsw> : vector<[4]xi32> to vector<[4]xi8>
  %4 = arith.uitofp %a : i16 to f16
  %5 = arith.sitofp %v : vector<[4]xi32> to vector<[4]xf64>
  %6 = arith.index_cast %a : i16 to index
  %7 = arith.index_cast %m : memref<?xi32> to memref<?xindex>
  %8 = arith.index_castui %u : tensor<?xindex> to tensor<?xi64>
  %9 = arith.bitcast %a : i16 to bf16
  %10 = arith.bitcast %m : memref<?xi32> to memref<?xf32>
  %11 = arith.bitcast %t : tensor<?x2xi8> to tensor<?x2xf8E5M2>
  return
}

// -----

func.func @float_casts(%x: f32, %v: vector<4xf16>, %t: tensor<3xf64, "e">, %s: f8E8M0FNU, %w: vector<4xf8E8M0FNU>) {
  %0 = arith.extf %x : f32 to f64
  %1 = arith.extf %v fastmath<none> : vector<4xf16> to vector<4xf32>
  %2 = arith.truncf %x : f32 to bf16
  %3 = arith.truncf %t to_nearest_away fastmath<contract> : tensor<3xf64, "e"> to tensor<3xf32, "e">
  %4 = arith.truncf %x fastmath<fast> {t.note} : f32 to f16
  %5 = arith.fptoui %x : f32 to i1
  %6 = arith.fptosi %v : vector<4xf16> to vector<4xi32>
  %7 = arith.scaling_extf %x, %s : f32, f8E8M0FNU to f64
  %8 = arith.scaling_extf %v, %w fastmath<nnan> : vector<4xf16>, vector<4xf8E8M0FNU> to vector<4xf32>
  %9 = arith.scaling_truncf %x, %x : f32, f32 to f4E2M1FN
  %10 = arith.scaling_truncf %v, %w downward : vector<4xf16>, vector<4xf8E8M0FNU> to vector<4xf6E2M3FN>
  return
}
