// RUN: opt %s --split-input-file --allow-unregistered-dialect

func.func @unary(%a0: f32, %b0: tensor<?x0xf16>, %c0: vector<2x[2]xbf16>, %d0: f64, %e0: tensor<*xf8E4M3FN>, %f0: vector<f80>) {
  %0 = math.absf %a0 : f32
  %1 = math.acos %b0 fastmath<fast> : tensor<?x0xf16>
  %2 = math.acosh %c0 fastmath<nnan,ninf> : vector<2x[2]xbf16>
  %3 = math.asin %d0 {t.note} : f64
  %4 = math.asinh %e0 fastmath<none> : tensor<*xf8E4M3FN>
  %5 = math.atan %f0 fastmath<afn, reassoc> {t.k = 1} : vector<f80>
  return
}

// -----

func.func @unary(%a0: f32, %b0: tensor<?x0xf16>, %c0: vector<2x[2]xbf16>, %d0: f64, %e0: tensor<*xf8E4M3FN>, %f0: vector<f80>) {
  %0 = math.atanh %a0 {fastmath = #arith.fastmath<nsz>} : f32
  %1 = math.cbrt %b0 : tensor<?x0xf16>
  %2 = math.ceil %c0 fastmath<fast> : vector<2x[2]xbf16>
  %3 = math.cos %d0 fastmath<nnan,ninf> : f64
  %4 = math.cosh %e0 {t.note} : tensor<*xf8E4M3FN>
  %5 = math.erf %f0 fastmath<none> : vector<f80>
  return
}

// -----

func.func @unary(%a0: f32, %b0: tensor<?x0xf16>, %c0: vector<2x[2]xbf16>, %d0: f64, %e0: tensor<*xf8E4M3FN>, %f0: vector<f80>) {
  %0 = math.erfc %a0 fastmath<afn, reassoc> {t.k = 1} : f32
  %1 = math.exp %b0 {fastmath = #arith.fastmath<nsz>} : tensor<?x0xf16>
  %2 = math.exp2 %c0 : vector<2x[2]xbf16>
  %3 = math.expm1 %d0 fastmath<fast> : f64
  %4 = math.floor %e0 fastmath<nnan,ninf> : tensor<*xf8E4M3FN>
  %5 = math.log %f0 {t.note} : vector<f80>
  return
}

// -----

func.func @unary(%a0: f32, %b0: tensor<?x0xf16>, %c0: vector<2x[2]xbf16>, %d0: f64, %e0: tensor<*xf8E4M3FN>, %f0: vector<f80>) {
  %0 = math.log10 %a0 fastmath<none> : f32
  %1 = math.log1p %b0 fastmath<afn, reassoc> {t.k = 1} : tensor<?x0xf16>
  %2 = math.log2 %c0 {fastmath = #arith.fastmath<nsz>} : vector<2x[2]xbf16>
  %3 = math.round %d0 : f64
  %4 = math.roundeven %e0 fastmath<fast> : tensor<*xf8E4M3FN>
  %5 = math.rsqrt %f0 fastmath<nnan,ninf> : vector<f80>
  return
}

// -----

func.func @unary(%a0: f32, %b0: tensor<?x0xf16>, %c0: vector<2x[2]xbf16>, %d0: f64, %e0: tensor<*xf8E4M3FN>, %f0: vector<f80>) {
  %0 = math.sin %a0 {t.note} : f32
  %1 = math.sinh %b0 fastmath<none> : tensor<?x0xf16>
  %2 = math.sqrt %c0 fastmath<afn, reassoc> {t.k = 1} : vector<2x[2]xbf16>
  %3 = math.tan %d0 {fastmath = #arith.fastmath<nsz>} : f64
  %4 = math.tanh %e0 : tensor<*xf8E4M3FN>
  %5 = math.trunc %f0 fastmath<fast> : vector<f80>
  return
}

// -----

func.func @binary(%a0: f32, %a1: f32, %b0: tensor<?x0xf16>, %b1: tensor<?x0xf16>, %c0: vector<2x[2]xbf16>, %c1: vector<2x[2]xbf16>) {
  %0 = math.atan2 %a0, %a1 : f32
  %1 = math.copysign %b0, %b1 fastmath<fast> : tensor<?x0xf16>
  %2 = math.powf %c0, %c1 fastmath<nnan,ninf> : vector<2x[2]xbf16>
  return
}

// -----

func.func @ternary(%a0: f32, %a1: f32, %b0: tensor<?x0xf16>, %b1: tensor<?x0xf16>) {
  %0 = math.fma %a0, %a1, %a0 : f32
  %1 = math.fma %b0, %b1, %b0 fastmath<fast> : tensor<?x0xf16>
  return
}

// -----

func.func @bits(%a0: i32, %b0: tensor<4x?xi8>, %c0: vector<[4]xi64>, %d0: index) {
  %0 = math.absi %a0 : i32
  %1 = math.ctlz %b0 {t.note} : tensor<4x?xi8>
  %2 = math.cttz %c0 : vector<[4]xi64>
  %3 = math.ctpop %d0 : index
  return
}

// -----

func.func @power(%a0: i32, %a1: i32, %b0: tensor<4x?xi8>, %b1: tensor<4x?xi8>) {
  %0 = math.ipowi %a0, %a1 : i32
  %1 = math.ipowi %b0, %b1 {t.note} : tensor<4x?xi8>
  return
}

// -----

func.func @classes(%a0: f32, %b0: tensor<?x0xf16>, %c0: vector<2x[2]xbf16>, %d0: f64) {
  %0 = math.isfinite %a0 : f32
  %1 = math.isinf %b0 {fastmath = #arith.fastmath<nsz>} : tensor<?x0xf16>
  %2 = math.isnan %c0 {t.note} : vector<2x[2]xbf16>
  %3 = math.isnormal %d0 : f64
  return
}

// -----

func.func @mixed(%x: f32, %n: i8, %t: tensor<4xf64>, %k: tensor<4xi32>) {
  %0 = math.clampf %x to [%x, %x] : f32
  %1 = math.clampf %t to [%t, %t] fastmath<fast> : tensor<4xf64>
  %2, %3 = math.sincos %x : f32
  %4:2 = math.sincos %t fastmath<afn> : tensor<4xf64>
  %5 = math.fpowi %x, %n : f32, i8
  %6 = math.fpowi %t, %k fastmath<nsz> : tensor<4xf64>, tensor<4xi32>
  return
}
