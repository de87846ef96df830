// Strings, symbols, containers and affine attributes.
// RUN: opt %s --allow-unregistered-dialect --mlir-print-local-scope | FileCheck %s
// RUN: opt %s --allow-unregistered-dialect | opt --allow-unregistered-dialect --mlir-print-local-scope | FileCheck %s

// Any bytes survive in strings, symbols and keys.
// CHECK: {a = ["", "tab\09 \22quote\22 \\ \00\FF \C3\A9", "typed" : i32]}
"t.op"() {a = ["", "tab\t \"quote\" \\ \00\FF é", "typed" : i32]} : () -> ()
// CHECK: {a = [@plain, @"two words"::@"\FF"::@last]}
"t.op"() {a = [@plain, @"two words"::@"\FF"::@last]} : () -> ()
// CHECK: {a = {"a key" = [], also, flag, type = i32, z = 1 : i64, "\80" = {}}}
"t.op"() {a = {z = 1, "a key" = [], "\80" = {}, flag, also = unit, type = i32}} : () -> ()
// CHECK: {a = [#t.plain, #t.plain, #t.typed<1> : i32, #t<"quoted">]}
"t.op"() {a = [#t.plain, #t<plain>, #t.typed<1> : i32, #t<"quoted">]} : () -> ()

// Affine expressions are simplified as they are built.
// CHECK: {a = affine_map<(d0, d1)[s0] -> (d0 + d1, d0 + 5, d0 * s0, d0 * 5, d0 - d1, d0 - (d1 + s0), d0 - d1 * 4, -d0)>}
"t.op"() {a = affine_map<(i, j)[n] -> (j + i, 2 + i + 3, n * i, i * 2 + i * 3, i - j, i - (j + n), i - j * 4, -i)>} : () -> ()
// CHECK: {a = affine_map<(d0, d1) -> (d0 * 2 + d1 floordiv 4, d1 mod 4, d0 * 4, d0 mod 2)>}
"t.op"() {a = affine_map<(i, j) -> ((i * 8 + j) floordiv 4, (i * 8 + j) mod 4, (i * 8) ceildiv 2, i mod 8 mod 2)>} : () -> ()
// CHECK: {a = affine_map<(d0)[s0] -> (d0 mod 4, d0 mod s0, -4, 1, d0 floordiv 0)>}
"t.op"() {a = affine_map<(i)[n] -> (i - (i floordiv 4) * 4, i - (i floordiv n) * n, -7 floordiv 2, -7 mod 2, i floordiv 0)>} : () -> ()
// CHECK: {a = [affine_map<() -> ()>, affine_set<(d0)[s0] : (-d0 + s0 >= 0, d0 - 3 >= 0, d0 mod 2 == 0)>, affine_set<() : (0 == 0)>]}
"t.op"() {a = [affine_map<() -> ()>, affine_set<(i)[n] : (i <= n, i >= 3, i mod 2 == 0)>, affine_set<() : ()>]} : () -> ()

// Spellings that start alike are not mistaken for each other.
// CHECK: {a = [{k = "}"}, {k = "}>"}, {k = {}}, {k = {}, l}, #t.a<">">, #t.a<">"> : i1, #t.a<">">]}
"t.op"() {a = [{k = "}"}, {k = "}>"}, {k = {}}, {k = {}, l}, #t.a<">">, #t.a<">"> : i1, #t.a<">">]} : () -> ()
// CHECK: {a = [#t.b<1>, #t.b<1> : i1, #t.b<1>]}
"t.op"() {a = [#t.b<1>, #t.b<1> : i1, #t.b<1>]} : () -> ()
