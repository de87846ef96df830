module {
  wire.module @top attributes {timings = [#wire.timing<setup = 1, steps = 2, 3, strict = true>]} {
    %0 = wire.and bin %1, %1 : i8
    %1 = wire.constant 3 : i8
    %2 = wire.xor %0, %1, %0 : i8
  }
  func.func @f(%arg0: !wire.clock, %arg1: i1, %arg2: !wire.bus<f32 x 4, "data">, %arg3: tensor<4xi8>, %arg4: !wire.matrix<2 x 3 x f32>, %arg5: memref<2x!wire.clock>) {
    %0 = wire.reg %arg1, %arg0 enable %arg1 reset %arg1 on self drive <STRONG> may <read> {pull = #wire<bare_drive WEAK>} : i1
    %1 = wire.pick %arg2[3] : <f32 x 4, "data">
    %2 = wire.pack %1, %1 : vector<2xf32>
    %3 = wire.when %arg1 -> f32 {
      wire.output %1 : f32
    } else {
      wire.output %1 : f32
    }
    %4 = wire.tensor.slice %arg3 [1] {bias = -1 : si32, extra = #wire.note<1.5, ?>, labels = ["a"]} : (tensor<4xi8>) -> tensor<2xi8>
    %5 = wire.call @f(%1) : (f32) -> i1
    wire.tune 4 late fixed [1, 2] <{label = ["x"]}>
    %low, %high = "wire.split"(%arg4, %arg5) : (!wire.matrix<2 x 3 x f32>, memref<2x!wire.clock>) -> (i1, i1)
    %6 = type.of %arg2 as i8 : <f32 x 4, "data">
    return
  }
}
