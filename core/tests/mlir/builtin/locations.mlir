// Every kind of location.
// RUN: opt %s --allow-unregistered-dialect --mlir-print-local-scope | FileCheck %s
// RUN: opt %s --allow-unregistered-dialect | opt --allow-unregistered-dialect --mlir-print-local-scope | FileCheck %s

// Points, ranges, names and call sites.
// CHECK: {a = [loc(unknown), loc("f":1:2), loc("f":1:2 to :9), loc("f":1:2 to 3:4), loc("f":4000000000:70000)]}
"t.op"() {a = [loc(unknown), loc("f":1:2), loc("f":1:2 to :9), loc("f":1:2 to 3:4), loc("f":4000000000:70000)]} : () -> ()
// CHECK: {a = [loc("name"), loc("name"("f":1:2)), loc(callsite("callee" at "f":1:2))]}
"t.op"() {a = [loc("name"), loc("name"("f":1:2)), loc(callsite("callee" at "f":1:2))]} : () -> ()

// Fusing drops what is unknown or repeated, and flattens.
// CHECK: {a = [loc(unknown), loc("a"), loc(fused["a", "b", "c"])]}
"t.op"() {a = [loc(fused[]), loc(fused["a"]), loc(fused["a", unknown, "a", fused["b", "c"]])]} : () -> ()
// CHECK: {a = [loc(fused<"why">[unknown]), loc(fused<"why">["a", fused["b", "c"]])]}
"t.op"() {a = [loc(fused<"why">[]), loc(fused<"why">[fused<"why">["a"], fused["b", "c"]])]} : () -> ()
