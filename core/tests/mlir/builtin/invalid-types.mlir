// Types that are refused.
// RUN: opt %s --allow-unregistered-dialect --split-input-file --verify-diagnostics

// expected-error @+1 {{an integer type has at most 16777215 bits}}
"t.op"() {a = i16777216} : () -> ()
// -----
// expected-error @+1 {{must be integers or floats, found 'index'}}
"t.op"() {a = complex<index>} : () -> ()
// -----
// expected-error @+1 {{expected '>', found '}'}}
"t.op"() {a = tensor<4xf32} : () -> ()
// -----
// expected-error @+1 {{expected 'x' after a size, found 'f32'}}
"t.op"() {a = tensor<4f32>} : () -> ()
// -----
// expected-error @+1 {{a size can be at most}}
"t.op"() {a = tensor<9223372036854775808xf32>} : () -> ()
// -----
// expected-error @+1 {{a tensor holds scalars}}
"t.op"() {a = tensor<4xtensor<f32>>} : () -> ()
// -----
// expected-error @+1 {{an unranked tensor can't have an encoding}}
"t.op"() {a = tensor<*xf32, 1>} : () -> ()
// -----
// expected-error @+1 {{must be static and positive, found 0}}
"t.op"() {a = vector<0xf32>} : () -> ()
// -----
// expected-error @+1 {{must be static and positive, found ?}}
"t.op"() {a = vector<?xf32>} : () -> ()
// -----
// expected-error @+1 {{a vector holds integers}}
"t.op"() {a = vector<2xcomplex<f32>>} : () -> ()
// -----
// expected-error @+1 {{a memref holds scalars}}
"t.op"() {a = memref<2x!t.item>} : () -> ()
// -----
// expected-error @+1 {{a memory space is an integer}}
"t.op"() {a = memref<2xf32, [1]>} : () -> ()
// -----
// expected-error @+1 {{a memref has one memory space}}
"t.op"() {a = memref<2xf32, 1, 2>} : () -> ()
// -----
// expected-error @+1 {{must have 1 strides, found 2}}
"t.op"() {a = memref<2xf32, strided<[1, 1]>>} : () -> ()
// -----
// expected-error @+1 {{must have 1 dimensions, found 2}}
"t.op"() {a = memref<2xf32, affine_map<(i, j) -> (i)>>} : () -> ()
// -----
// expected-error @+1 {{an unranked memref can't have a layout}}
"t.op"() {a = memref<*xf32, strided<[1]>>} : () -> ()
// -----
// expected-error @+1 {{dialect 'builtin' has no type 'integer'}}
"t.op"() {a = !builtin.integer} : () -> ()
// -----
// expected-error @+1 {{undefined alias '!missing'}}
"t.op"() {a = !missing} : () -> ()
// -----
!a = i1
// expected-error @+1 {{the alias '!a' is defined twice}}
!a = i2
// -----
// expected-error @+1 {{names with a '.' belong to dialects}}
!a.b = i1
