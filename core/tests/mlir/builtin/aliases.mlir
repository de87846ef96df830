// Aliases are defined shallow ones first, then types first, then by name, then in order of use.
// RUN: opt %s --allow-unregistered-dialect | FileCheck %s

#shift = affine_map<(i) -> (i + 1)>
!buffer = memref<4xf32, #shift>
"t.op"() {a = distinct[7]<#shift>, b = distinct[3]<>, c = distinct[7]<#shift>} : () -> ()
"t.op"() {a = affine_set<(i) : (i == 0)>, b = loc("name"("f":1:2)), c = affine_map<() -> (0)>} : () -> !buffer
"t.op"() : () -> tuple<i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1>
"t.op"() ({ "t.op"() ({ ^entry(%only: memref<4xf32, affine_map<(i) -> (i + 2)>>): }) : () -> () }) : () -> ()

// CHECK: !tuple = tuple<i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1>
// CHECK-NEXT: #loc = loc("f":1:2)
// CHECK-NEXT: #map = affine_map<(d0) -> (d0 + 1)>
// CHECK-NEXT: #map1 = affine_map<() -> (0)>
// CHECK-NEXT: #map2 = affine_map<(d0) -> (d0 + 2)>
// CHECK-NEXT: #set = affine_set<(d0) : (d0 == 0)>
// CHECK-NEXT: #distinct = distinct[0]<#map>
// CHECK-NEXT: #loc1 = loc("name"(#loc))
// CHECK-NEXT: module {
// CHECK-NEXT:   "t.op"() {a = #distinct, b = distinct[1]<>, c = #distinct} : () -> ()
// CHECK-NEXT:   %0 = "t.op"() {a = #set, b = #loc1, c = #map1} : () -> memref<4xf32, #map>
// CHECK-NEXT:   %1 = "t.op"() : () -> !tuple
// CHECK-NEXT:   "t.op"() ({
// CHECK-NEXT:     "t.op"() ({
// CHECK-NEXT:     ^bb0(%arg0: memref<4xf32, #map2>):
// CHECK-NEXT:     }) : () -> ()
// CHECK-NEXT:   }) : () -> ()
// CHECK-NEXT: }
