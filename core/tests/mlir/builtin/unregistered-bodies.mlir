// The body of an unregistered type or attribute keeps its meaning: aliases are spelled out, and resources stay.
// RUN: opt %s --allow-unregistered-dialect --split-input-file --verify-diagnostics > %t
// RUN: FileCheck %s < %t
// RUN: opt %t --allow-unregistered-dialect --split-input-file | diff %t -

#rows = #t.blocked<[4, 8], "rows">
!cell = tuple<i8, !t.box<#rows>>
#map = affine_map<(i) -> (i + 1)>
#set = affine_set<(i) : (i >= 0)>
// CHECK: a = #t.slice<parent = #t.blocked<[4, 8], "rows">>
// CHECK-SAME: b = !t<(tuple<i8, !t.box<#t.blocked<[4, 8], "rows">>>)>
"t.op"() {a = #t.slice<parent = #rows>, b = !t<(!cell)>} : () -> ()
// CHECK: a = #t.a<affine_map<(d0) -> (d0 + 1)>, a//b, affine_set<(d0) : (d0 >= 0)>>
"t.op"() {a = #t.a<#map, a//b, #set>} : () -> ()
// CHECK: a = #t.a<"#rows", #rows.b, #rows<1>, !rows, #rows2>
"t.op"() {a = #t.a<"#rows", #rows.b, #rows<1>, !rows, #rows2>} : () -> ()

// -----

// CHECK: a = #t.a<[#t.b<loc("f":1:2)>, 7 : i8]>
"t.op"() {a = #t.a<#later>} : () -> ()
// #between = 8 : i8
#between = 7 : i8
#later = [#t.b<#last>, #between]
#other = ["#last = 1", #t.c<#key = 2>] #last = loc("f":1:2)

// -----

// CHECK: a = #t.a<distinct[4]<>, distinct[9]<>, distinct[4]<>>
#one = distinct[4]<>
#two = distinct[9]<>
"t.op"() {a = #t.a<#one, #two, #one>} : () -> ()

// -----

// CHECK: a = #t.a<dense_resource<first> : tensor<1xi8>, dense_resource<second>>
// CHECK: first: "0x0100000007",
// CHECK-NEXT: second: "0x0100000008"
#weights = dense_resource<first> : tensor<1xi8>
"t.op"() {a = #t.a<#weights, dense_resource<second>>} : () -> ()
{-# dialect_resources: {builtin: {first: "0x0100000007", second: "0x0100000008"}} #-}

// -----

// CHECK: a = tuple<!t.pointer<!node>>
// expected-warning @+1 {{'!node' can't be spelled out here}}
!list = !t.pointer<!node>
!node = tuple<!list>
"t.op"() {a = !node} : () -> ()
