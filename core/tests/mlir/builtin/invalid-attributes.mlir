// Attributes that are refused.
// RUN: opt %s --allow-unregistered-dialect --split-input-file --verify-diagnostics

// expected-error @+1 {{out of range for 'i8'}}
"t.op"() {a = 256 : i8} : () -> ()
// -----
// expected-error @+1 {{out of range for 'si8'}}
"t.op"() {a = 128 : si8} : () -> ()
// -----
// expected-error @+1 {{out of range for 'ui8'}}
"t.op"() {a = -1 : ui8} : () -> ()
// -----
// expected-error @+1 {{add '.0' to it}}
"t.op"() {a = 1 : f32} : () -> ()
// -----
// expected-error @+1 {{a float needs a float type, found 'i32'}}
"t.op"() {a = 1.0 : i32} : () -> ()
// -----
// expected-error @+1 {{an integer needs an integer type or `index`}}
"t.op"() {a = 1 : none} : () -> ()
// -----
// expected-error @+1 {{more than the 16 bits of 'f16'}}
"t.op"() {a = 0x1FFFF : f16} : () -> ()
// -----
// expected-error @+1 {{remove the '-'}}
"t.op"() {a = -0x1 : f32} : () -> ()
// -----
// expected-error @+1 {{has no negative values}}
"t.op"() {a = -1.0 : f8E8M0FNU} : () -> ()
// -----
// expected-error @+1 {{unknown escape in a string}}
"t.op"() {a = "\q"} : () -> ()
// -----
// expected-error @+1 {{the key 'k' is in the dictionary twice}}
"t.op"() {a = {k = 1, k = 2}} : () -> ()
// -----
// expected-error @+1 {{can't be empty}}
"t.op"() {a = {"" = 1}} : () -> ()
// -----
// expected-error @+1 {{expected an attribute, found ']'}}
"t.op"() {a = [1, ]} : () -> ()
// -----
// expected-error @+1 {{expected a symbol after '::'}}
"t.op"() {a = @a::b} : () -> ()
// -----
// expected-error @+1 {{of one bit or of whole bytes, found 'i4'}}
"t.op"() {a = array<i4: 1>} : () -> ()
// -----
// expected-error @+1 {{expected 'true' or 'false'}}
"t.op"() {a = array<i1: 1>} : () -> ()
// -----
// expected-error @+1 {{have the shape [1], which is not that of 'tensor<2xi8>'}}
"t.op"() {a = dense<[1]> : tensor<2xi8>} : () -> ()
// -----
// expected-error @+1 {{the items of a list must have one shape}}
"t.op"() {a = dense<[[1], 2]> : tensor<2x1xi8>} : () -> ()
// -----
// expected-error @+1 {{must have a static shape}}
"t.op"() {a = dense<1> : tensor<?xi8>} : () -> ()
// -----
// expected-error @+1 {{more elements than a 64-bit integer can count}}
"t.op"() {a = dense<1> : tensor<4294967296x4294967296xi8>} : () -> ()
// -----
// expected-error @+1 {{expected 4 values}}
"t.op"() {a = dense<[1, 2]> : tensor<2xcomplex<i8>>} : () -> ()
// -----
// expected-error @+1 {{found 3 bytes}}
"t.op"() {a = dense<"0x010203"> : tensor<2xi8>} : () -> ()
// -----
// expected-error @+1 {{pairs of hex digits}}
"t.op"() {a = dense<"0x1"> : tensor<1xi8>} : () -> ()
// -----
// expected-error @+1 {{the sparse index 2 is outside 'tensor<2xi8>'}}
"t.op"() {a = sparse<[[2]], [1]> : tensor<2xi8>} : () -> ()
// -----
// expected-error @+1 {{need 2 indices of 2 coordinates each}}
"t.op"() {a = sparse<[0, 1], [1, 2]> : tensor<2x2xi8>} : () -> ()
// -----
// expected-error @+1 {{needs a shaped type}}
"t.op"() {a = dense_resource<r> : i32} : () -> ()
// -----
// expected-error @+1 {{holds 1 : i64 earlier in the file}}
"t.op"() {a = [distinct[0]<1>, distinct[0]<2>]} : () -> ()
// -----
// expected-error @+1 {{one side of '*' must use no dimension}}
"t.op"() {a = affine_map<(i, j) -> (i * j)>} : () -> ()
// -----
// expected-error @+1 {{the right side of 'mod' must use no dimension}}
"t.op"() {a = affine_map<(i, j) -> (i mod j)>} : () -> ()
// -----
// expected-error @+1 {{'i' is defined twice}}
"t.op"() {a = affine_map<(i, i) -> ()>} : () -> ()
// -----
// expected-error @+1 {{'k' is not among the dimensions and symbols}}
"t.op"() {a = affine_map<(i) -> (k)>} : () -> ()
// -----
// expected-error @+1 {{expected '>=', '<=' or '=='}}
"t.op"() {a = affine_set<(i) : (i > 0)>} : () -> ()
// -----
// expected-error @+1 {{expected a location}}
"t.op"() {a = loc(1)} : () -> ()
// -----
#one = 1
// expected-error @+1 {{expected a location, found 1 : i64}}
"t.op"() : () -> () loc(#one)
// -----
// expected-error @+1 {{undefined alias '#never'}}
"t.op"() : () -> () loc(#never)
// -----
// expected-error @+1 {{a blob starts with its alignment}}
{-# dialect_resources: { builtin: { r: "0x03000000" } } #-}
// -----
// expected-error @+1 {{expected 'dialect_resources' or 'external_resources'}}
{-# other: {} #-}
// -----
// expected-error @+1 {{the only dialect that has resources}}
{-# dialect_resources: { other: {} } #-}
