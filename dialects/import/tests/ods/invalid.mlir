func.func @constraint(%x: f32) {
  // expected-error @below {{operand 'inputs'}}
  %0 = wire.and %x : f32
  return
}

// -----

func.func @bound(%bus: !wire.bus<i1>) {
  // expected-error @below {{attribute 'index'}}
  %0 = wire.pick %bus[64] : <i1>
  return
}

// -----

func.func @count(%x: i1) {
  // expected-error @below {{'lanes'}}
  %0 = "wire.pack"(%x) : (i1) -> vector<2xi1>
  return
}

// -----

func.func @ranks(%x: tensor<4xi8>) {
  // expected-error @below {{the same rank}}
  %0 = wire.tensor.slice %x [0] : (tensor<4xi8>) -> tensor<2x2xi8>
  return
}

// -----

func.func @parent() {
  // expected-error @below {{wire.when}}
  wire.output
}
