// RUN: opt %s --split-input-file | opt --split-input-file

// Every part of this file can be exported.

llvm.func @integers(%a: i32, %b: i32, %v: vector<4xi8>, %p: !llvm.ptr) {
  %0 = llvm.add %a, %b : i32
  %1 = llvm.add %a, %b overflow<nsw, nuw> : i32
  %2 = llvm.sub %v, %v overflow<nuw> : vector<4xi8>
  %3 = llvm.mul %a, %b overflow<nsw> : i32
  %4 = llvm.udiv exact %a, %b : i32
  %5 = llvm.sdiv %a, %b : i32
  %6 = llvm.urem %a, %b : i32
  %7 = llvm.srem %a, %b : i32
  %8 = llvm.and %a, %b : i32
  %9 = llvm.or disjoint %a, %b : i32
  %10 = llvm.xor %a, %b : i32
  %11 = llvm.shl %a, %b overflow<nuw> : i32
  %12 = llvm.lshr exact %a, %b : i32
  %13 = llvm.ashr %a, %b : i32
  %14 = llvm.icmp "sle" %a, %b : i32
  %15 = llvm.icmp "ugt" %v, %v : vector<4xi8>
  %16 = llvm.icmp "eq" %p, %p : !llvm.ptr
  %17 = llvm.select %14, %a, %b : i1, i32
  %18 = llvm.freeze %a : i32
  %19 = "llvm.sub"(%a, %b) <{overflowFlags = #llvm.overflow<nsw>}> : (i32, i32) -> i32
  llvm.return
}

llvm.func @floats(%a: f32, %b: f32, %v: vector<2xf64>) {
  %0 = llvm.fadd %a, %b {fastmathFlags = #llvm.fastmath<fast>} : f32
  %1 = llvm.fsub %v, %v : vector<2xf64>
  %2 = llvm.fmul %a, %b {fastmathFlags = #llvm.fastmath<nnan, contract>} : f32
  %3 = llvm.fdiv %a, %b : f32
  %4 = llvm.frem %a, %b : f32
  %5 = llvm.fneg %a : f32
  %6 = llvm.fcmp "une" %a, %b {fastmathFlags = #llvm.fastmath<ninf>} : f32
  %7 = llvm.fcmp "_true" %v, %v : vector<2xf64>
  %8 = llvm.select %7, %v, %1 {fastmathFlags = #llvm.fastmath<nsz>} : vector<2xi1>, vector<2xf64>
  llvm.return
}

llvm.func @casts(%i: i32, %f: f32, %p: !llvm.ptr) {
  %0 = llvm.bitcast %i : i32 to vector<2xi16>
  %1 = llvm.addrspacecast %p : !llvm.ptr to !llvm.ptr<3>
  %2 = llvm.inttoptr %i dereferenceable<bytes = 4, mayBeNull = true> : i32 to !llvm.ptr
  %3 = llvm.ptrtoint %p : !llvm.ptr to i64
  %4 = llvm.sext %i : i32 to i64
  %5 = llvm.zext nneg %i : i32 to i128
  %6 = llvm.trunc %i overflow<nsw> : i32 to i1
  %7 = llvm.sitofp %i : i32 to f16
  %8 = llvm.uitofp nneg %i : i32 to bf16
  %9 = llvm.fptosi %f : f32 to i8
  %10 = llvm.fptoui %f : f32 to i8
  %11 = llvm.fpext %f : f32 to f80
  %12 = llvm.fptrunc %f : f32 to f16
  llvm.return
}

llvm.func @constants(%p: !llvm.ptr) {
  %0 = llvm.mlir.constant(-7 : i32) : i32
  llvm.store %0, %p : i32, !llvm.ptr
  %1 = llvm.mlir.constant(3 : index) : i64
  llvm.store %1, %p : i64, !llvm.ptr
  %2 = llvm.mlir.constant(true) : i1
  llvm.store %2, %p : i1, !llvm.ptr
  %3 = llvm.mlir.constant(0.1 : f64) : f64
  llvm.store %3, %p : f64, !llvm.ptr
  %4 = llvm.mlir.constant("a\0A\00") : !llvm.array<3 x i8>
  llvm.store %4, %p : !llvm.array<3 x i8>, !llvm.ptr
  %5 = llvm.mlir.constant(dense<[1, 2]> : vector<2xi16>) : vector<2xi16>
  llvm.store %5, %p : vector<2xi16>, !llvm.ptr
  %6 = llvm.mlir.constant(dense<1.5> : tensor<2x3xf32>) : !llvm.array<2 x array<3 x f32>>
  llvm.store %6, %p : !llvm.array<2 x array<3 x f32>>, !llvm.ptr
  %7 = llvm.mlir.constant([1 : i8, 2.0 : f32]) : !llvm.struct<(i8, f32)>
  llvm.store %7, %p : !llvm.struct<(i8, f32)>, !llvm.ptr
  %8 = llvm.mlir.undef : !llvm.struct<packed (i8, i32)>
  llvm.store %8, %p : !llvm.struct<packed (i8, i32)>, !llvm.ptr
  %9 = llvm.mlir.poison : vector<[4]xi32>
  llvm.store %9, %p : vector<[4]xi32>, !llvm.ptr
  %10 = llvm.mlir.zero : !llvm.ptr<1>
  llvm.store %10, %p : !llvm.ptr<1>, !llvm.ptr
  %none = llvm.mlir.none : !llvm.token
  llvm.return
}

!node = !llvm.struct<"node", (i32, array<2 x struct<(f32, ptr)>>)>

llvm.func @parts(%node: !node, %v: vector<4xf32>, %i: i32) {
  %0 = llvm.extractvalue %node[1, 1, 0] : !node
  %1 = llvm.insertvalue %0, %node[1, 0, 0] : !node
  %2 = llvm.extractelement %v[%i : i32] : vector<4xf32>
  %3 = llvm.insertelement %0, %v[%i : i32] : vector<4xf32>
  %4 = llvm.shufflevector %v, %3 [7, -1, 0] : vector<4xf32>
  llvm.return
}

llvm.func @memory(%n: i64, %x: i32, %f: f32) {
  %p = llvm.alloca %n x !node {alignment = 16 : i64} : (i64) -> !llvm.ptr
  %args = llvm.alloca inalloca %x x i8 : (i32) -> !llvm.ptr
  %0 = llvm.getelementptr %p[%n] : (!llvm.ptr, i64) -> !llvm.ptr, i8
  %1 = llvm.getelementptr inbounds|nuw %p[-1, 1, %x, 1] : (!llvm.ptr, i32) -> !llvm.ptr, !node
  %2 = llvm.getelementptr nusw %p[2] : (!llvm.ptr) -> !llvm.ptr, f64
  %3 = llvm.load %p : !llvm.ptr -> !node
  %4 = llvm.load volatile %p atomic syncscope("agent") acquire {alignment = 4 : i64} : !llvm.ptr -> i32
  %5 = llvm.load %1 invariant invariant_group dereferenceable<bytes = 8> {nontemporal} : !llvm.ptr -> !llvm.ptr
  llvm.store %x, %p invariant_group {nontemporal} : i32, !llvm.ptr
  llvm.store volatile %f, %p atomic release {alignment = 4 : i64} : f32, !llvm.ptr
  %6 = llvm.atomicrmw volatile _xor %p, %x syncscope("singlethread") seq_cst {alignment = 8 : i64} : !llvm.ptr, i32
  %7 = llvm.atomicrmw fmax %p, %f monotonic : !llvm.ptr, f32
  %8 = llvm.cmpxchg weak volatile %p, %x, %6 acq_rel acquire {alignment = 4 : i64} : !llvm.ptr, i32
  llvm.fence release
  llvm.fence syncscope("agent") seq_cst
  llvm.return
}

llvm.func @branches(%c: i1, %x: i8) -> i8 {
  %there = llvm.blockaddress <function = @branches, tag = <id = 1>> : !llvm.ptr
  llvm.cond_br %c weights([9, 1]), ^table(%x : i8), ^computed
^table(%y: i8):
  llvm.switch %y : i8, ^never [
    -1: ^done(%x : i8),
    4: ^computed
  ] {branch_weights = array<i32: 1, 2, 3>}
^computed:
  llvm.indirectbr %there : !llvm.ptr, [^tagged(%x : i8), ^never]
^tagged(%z: i8):
  llvm.blocktag <id = 1>
  llvm.br ^done(%z : i8)
^never:
  llvm.switch %x : i8, ^end []
^end:
  llvm.unreachable
^done(%r: i8):
  llvm.return %r : i8
}

// -----

llvm.func @printf(!llvm.ptr {llvm.noundef}, ...) -> i32
llvm.func extern_weak hidden fastcc @narrow(i8 {llvm.signext}) -> (i8 {llvm.zeroext})
llvm.func @personality(...) -> i32
llvm.mlir.global external constant @kind() : !llvm.ptr

llvm.func @calls(%p: !llvm.ptr, %x: i8, %i: i32, %f: f32) {
  %0 = llvm.call @printf(%p, %i) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i32) -> i32
  %1 = llvm.call fastcc tail @narrow(%x) {no_unwind, will_return} : (i8 {llvm.signext}) -> (i8 {llvm.zeroext})
  %2 = llvm.call %p(%f) {convergent, fastmathFlags = #llvm.fastmath<afn>, no_inline} : !llvm.ptr, (f32) -> f32
  llvm.call notail %p() ["deopt"(%i, %f : i32, f32), "other"()] : !llvm.ptr, () -> ()
  %3 = llvm.call_intrinsic "llvm.canonicalize"(%f) {fastmathFlags = #llvm.fastmath<nnan>} : (f32) -> f32
  llvm.call_intrinsic "llvm.donothing"() : () -> ()
  %4 = llvm.inline_asm "bswap $0", "=r,0" %i : (i32) -> i32
  llvm.inline_asm has_side_effects is_align_stack asm_dialect = intel "nop", "" : () -> ()
  %loaded = llvm.inline_asm tail_call_kind = <tail> operand_attrs = [{elementtype = i32}] "movl $1, $0", "=r,*m" %p : (!llvm.ptr) -> i32
  %5 = llvm.dso_local_equivalent @printf : !llvm.ptr
  llvm.call %5() : !llvm.ptr, () -> ()
  llvm.return
}

llvm.func @variadic(%list: !llvm.ptr, %copy: !llvm.ptr, ...) {
  llvm.intr.vastart %list : !llvm.ptr
  llvm.intr.vacopy %list to %copy : !llvm.ptr, !llvm.ptr
  %0 = llvm.va_arg %list : (!llvm.ptr) -> f64
  llvm.intr.vaend %list : !llvm.ptr
  llvm.return
}

llvm.func @exceptions(%p: !llvm.ptr, %x: i32) -> i32 attributes {personality = @personality} {
  %kind = llvm.mlir.addressof @kind : !llvm.ptr
  %allowed = llvm.mlir.zero : !llvm.array<1 x ptr>
  %0 = llvm.invoke @printf(%p) to ^next unwind ^failed vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr) -> i32
^next:
  llvm.invoke coldcc %p(%0) to ^done(%x : i32) unwind ^failed {branch_weights = array<i32: 7, 1>} : !llvm.ptr, (i32) -> ()
^done(%r: i32):
  llvm.return %r : i32
^failed:
  %1 = llvm.landingpad cleanup (catch %kind : !llvm.ptr) (filter %allowed : !llvm.array<1 x ptr>) : !llvm.struct<(ptr, i32)>
  %2 = llvm.intr.eh.typeid.for %kind : (!llvm.ptr) -> i32
  llvm.resume %1 : !llvm.struct<(ptr, i32)>
}

// -----

llvm.comdat @groups {
  llvm.comdat_selector @shared any
  llvm.comdat_selector @table largest
}
llvm.mlir.global private unnamed_addr constant @text("hi\00") {alignment = 1 : i64, dso_local}
llvm.mlir.global weak_odr protected @table(dense<[1, 2]> : tensor<2xi32>) comdat(@groups::@table) {section = ".tables"} : !llvm.array<2 x i32>
llvm.mlir.global thread_local local_unnamed_addr @own(1.0 : f32) {externally_initialized} : f32
llvm.mlir.global common @zeros(0 : i64) {addr_space = 1 : i32} : i64
llvm.mlir.global internal @second() : !llvm.ptr {
  %0 = llvm.mlir.addressof @text : !llvm.ptr
  %one = llvm.mlir.constant(1) : i64
  %1 = llvm.getelementptr inbounds|nuw %0[%one] : (!llvm.ptr, i64) -> !llvm.ptr, i8
  llvm.return %1 : !llvm.ptr
}
llvm.mlir.alias weak hidden unnamed_addr @other {dso_local} : i32 {
  %0 = llvm.mlir.addressof @table : !llvm.ptr
  llvm.return %0 : !llvm.ptr
}
llvm.func linkonce_odr local_unnamed_addr @shared() vscale_range(1, 16) comdat(@groups::@shared) attributes {
  alignment = 32 : i64, frame_pointer = #llvm.framePointerKind<"non-leaf">, function_entry_count = 5 : i64,
  memory_effects = #llvm.memory_effects<other = none, argMem = read, inaccessibleMem = write, errnoMem = none, targetMem0 = none, targetMem1 = none>,
  no_inline, no_unwind, optimize_none, passthrough = ["cold", ["key", "value"]], target_cpu = "x86-64",
  target_features = #llvm.target_features<["+sse", "-avx"]>, uwtable_kind = #llvm.uwtableKind<async>
} {
  %0 = llvm.mlir.addressof @own : !llvm.ptr
  %1 = "llvm.intr.threadlocal.address"(%0) : (!llvm.ptr) -> !llvm.ptr
  llvm.return
}
llvm.func internal @choose() -> !llvm.ptr {
  %0 = llvm.mlir.addressof @shared : !llvm.ptr
  llvm.return %0 : !llvm.ptr
}
llvm.mlir.ifunc external hidden @best : !llvm.func<void ()>, !llvm.ptr @choose {dso_local}
llvm.mlir.global_ctors ctors = [@shared], priorities = [1 : i32], data = [#llvm.zero]
llvm.mlir.global_dtors dtors = [@shared], priorities = [65535 : i32], data = [#llvm.zero]
llvm.linker_options ["-l", "m"]
llvm.module_flags [#llvm.mlir.module_flag<error, "wchar_size", 4 : i32>, #llvm.mlir.module_flag<override, "name", "x">]

// -----

#root = #llvm.tbaa_root<id = "C">
#int = #llvm.tbaa_type_desc<id = "int", members = {<#root, 0>}>
#pair = #llvm.tbaa_type_desc<id = "pair", members = {<#int, 0>, <#int, 4>}>
#tag = #llvm.tbaa_tag<base_type = #pair, access_type = #int, offset = 4>
#domain = #llvm.alias_scope_domain<id = distinct[0]<>, description = "copy">
#scope = #llvm.alias_scope<id = distinct[1]<>, domain = #domain>
#group = #llvm.access_group<id = distinct[2]<>>
#loop = #llvm.loop_annotation<
  vectorize = <disable = false, width = 4 : i32>, interleave = <count = 2 : i32>, unroll = <runtimeDisable = true>,
  unrollAndJam = <count = 2 : i32>, licm = <disable = true>, distribute = <disable = true>,
  pipeline = <initiationinterval = 1 : i32>, peeled = <count = 1 : i32>, unswitch = <partialDisable = true>,
  mustProgress = true, parallelAccesses = #group>

llvm.func @metadata(%p: !llvm.ptr {llvm.align = 4 : i64, llvm.noalias}, %q: !llvm.ptr {llvm.byval = i32},
                    %n: i32 {llvm.range = #llvm.constant_range<i32, 0, 10>}) {
  llvm.intr.experimental.noalias.scope.decl #scope
  llvm.br ^loop
^loop:
  %0 = llvm.load %p {access_groups = [#group], alias_scopes = [#scope], tbaa = [#tag]} : !llvm.ptr -> i32
  llvm.store %0, %q {noalias_scopes = [#scope]} : i32, !llvm.ptr
  llvm.br ^loop {loop_annotation = #loop}
}

// -----

#file = #llvm.di_file<"a.c" in "/src">
#unit = #llvm.di_compile_unit<id = distinct[0]<>, sourceLanguage = DW_LANG_C11, file = #file, producer = "cc", isOptimized = true, emissionKind = Full>
#int = #llvm.di_basic_type<tag = DW_TAG_base_type, name = "int", sizeInBits = 32, encoding = DW_ATE_signed>
#row = #llvm.di_composite_type<tag = DW_TAG_array_type, baseType = #int, flags = "Public|Artificial", sizeInBits = 64, elements = #llvm.di_subrange<count = 1>, #llvm.di_subrange<count = 2>>
#pointer = #llvm.di_derived_type<tag = DW_TAG_pointer_type, baseType = #row, sizeInBits = 64>
#signature = #llvm.di_subroutine_type<callingConvention = DW_CC_normal, types = #llvm.di_null_type, #pointer, #int>
#function = #llvm.di_subprogram<id = distinct[1]<>, compileUnit = #unit, scope = #file, name = "debug", file = #file, line = 1, subprogramFlags = "Definition|Optimized", type = #signature>
#block = #llvm.di_lexical_block<scope = #function, file = #file, line = 2, column = 3>
#here = loc(fused<#function>["a.c":2:3])

llvm.func @debug(%p: !llvm.ptr, %x: i32) {
  llvm.intr.dbg.declare #llvm.di_local_variable<scope = #function, name = "p", arg = 1, type = #pointer> = %p : !llvm.ptr loc(#here)
  llvm.intr.dbg.value #llvm.di_local_variable<scope = #block, name = "x", type = #int> #llvm.di_expression<[DW_OP_LLVM_convert(32, DW_ATE_signed), DW_OP_stack_value]> = %x : i32 loc(#here)
  llvm.intr.dbg.label <scope = #function, name = "again", file = #file, line = 3> loc(#here)
  llvm.return loc(#here)
} loc(#here)

// -----

llvm.func @float_intrinsics(%x: f32, %v: vector<4xf64>, %n: i32) {
  %0 = llvm.intr.fabs(%x) : (f32) -> f32
  %1 = llvm.intr.sqrt(%x) : (f32) -> f32
  %2 = llvm.intr.exp(%x) : (f32) -> f32
  %3 = llvm.intr.exp2(%x) : (f32) -> f32
  %4 = llvm.intr.exp10(%x) : (f32) -> f32
  %5 = llvm.intr.log(%x) : (f32) -> f32
  %6 = llvm.intr.log2(%x) : (f32) -> f32
  %7 = llvm.intr.log10(%x) : (f32) -> f32
  %8 = llvm.intr.sin(%x) : (f32) -> f32
  %9 = llvm.intr.cos(%x) : (f32) -> f32
  %10 = llvm.intr.tan(%x) : (f32) -> f32
  %11 = llvm.intr.asin(%x) : (f32) -> f32
  %12 = llvm.intr.acos(%x) : (f32) -> f32
  %13 = llvm.intr.atan(%x) : (f32) -> f32
  %14 = llvm.intr.sinh(%x) : (f32) -> f32
  %15 = llvm.intr.cosh(%x) : (f32) -> f32
  %16 = llvm.intr.tanh(%x) : (f32) -> f32
  %17 = llvm.intr.ceil(%x) : (f32) -> f32
  %18 = llvm.intr.floor(%x) : (f32) -> f32
  %19 = llvm.intr.trunc(%x) : (f32) -> f32
  %20 = llvm.intr.round(%x) : (f32) -> f32
  %21 = llvm.intr.roundeven(%x) : (f32) -> f32
  %22 = llvm.intr.rint(%x) : (f32) -> f32
  %23 = llvm.intr.nearbyint(%x) : (f32) -> f32
  %24 = llvm.intr.sqrt(%v) {fastmathFlags = #llvm.fastmath<afn>} : (vector<4xf64>) -> vector<4xf64>
  %25 = llvm.intr.pow(%x, %x) : (f32, f32) -> f32
  %26 = llvm.intr.atan2(%x, %x) : (f32, f32) -> f32
  %27 = llvm.intr.copysign(%x, %x) : (f32, f32) -> f32
  %28 = llvm.intr.maxnum(%x, %x) : (f32, f32) -> f32
  %29 = llvm.intr.minnum(%x, %x) : (f32, f32) -> f32
  %30 = llvm.intr.maximum(%x, %x) : (f32, f32) -> f32
  %31 = llvm.intr.minimum(%x, %x) : (f32, f32) -> f32
  %32 = llvm.intr.fma(%x, %x, %x) : (f32, f32, f32) -> f32
  %33 = llvm.intr.fmuladd(%x, %x, %x) : (f32, f32, f32) -> f32
  %34 = llvm.intr.powi(%x, %n) : (f32, i32) -> f32
  %35 = llvm.intr.ldexp(%x, %n) : (f32, i32) -> f32
  %36 = llvm.intr.frexp(%x) : (f32) -> !llvm.struct<(f32, i32)>
  %37 = llvm.intr.sincos(%x) : (f32) -> !llvm.struct<(f32, f32)>
  %38 = llvm.intr.lround(%x) : (f32) -> i64
  %39 = llvm.intr.llround(%x) : (f32) -> i64
  %40 = llvm.intr.lrint(%x) : (f32) -> i64
  %41 = llvm.intr.llrint(%x) : (f32) -> i64
  %42 = "llvm.intr.is.fpclass"(%x) <{bit = 3 : i32}> : (f32) -> i1
  llvm.return
}

llvm.func @integer_intrinsics(%x: i32, %y: i32) {
  %0 = llvm.intr.bitreverse(%x) : (i32) -> i32
  %1 = llvm.intr.bswap(%x) : (i32) -> i32
  %2 = llvm.intr.ctpop(%x) : (i32) -> i32
  %3 = "llvm.intr.ctlz"(%x) <{is_zero_poison = true}> : (i32) -> i32
  %4 = "llvm.intr.cttz"(%x) <{is_zero_poison = true}> : (i32) -> i32
  %5 = "llvm.intr.abs"(%x) <{is_int_min_poison = false}> : (i32) -> i32
  %6 = llvm.intr.smax(%x, %y) : (i32, i32) -> i32
  %7 = llvm.intr.smin(%x, %y) : (i32, i32) -> i32
  %8 = llvm.intr.umax(%x, %y) : (i32, i32) -> i32
  %9 = llvm.intr.umin(%x, %y) : (i32, i32) -> i32
  %10 = llvm.intr.sadd.sat(%x, %y) : (i32, i32) -> i32
  %11 = llvm.intr.uadd.sat(%x, %y) : (i32, i32) -> i32
  %12 = llvm.intr.ssub.sat(%x, %y) : (i32, i32) -> i32
  %13 = llvm.intr.usub.sat(%x, %y) : (i32, i32) -> i32
  %14 = llvm.intr.sshl.sat(%x, %y) : (i32, i32) -> i32
  %15 = llvm.intr.ushl.sat(%x, %y) : (i32, i32) -> i32
  %16 = llvm.intr.fshl(%x, %y, %y) : (i32, i32, i32) -> i32
  %17 = llvm.intr.fshr(%x, %y, %y) : (i32, i32, i32) -> i32
  %18 = llvm.intr.scmp(%x, %y) : (i32, i32) -> i2
  %19 = llvm.intr.ucmp(%x, %y) : (i32, i32) -> i2
  %20 = "llvm.intr.sadd.with.overflow"(%x, %y) : (i32, i32) -> !llvm.struct<(i32, i1)>
  %21 = "llvm.intr.uadd.with.overflow"(%x, %y) : (i32, i32) -> !llvm.struct<(i32, i1)>
  %22 = "llvm.intr.ssub.with.overflow"(%x, %y) : (i32, i32) -> !llvm.struct<(i32, i1)>
  %23 = "llvm.intr.usub.with.overflow"(%x, %y) : (i32, i32) -> !llvm.struct<(i32, i1)>
  %24 = "llvm.intr.smul.with.overflow"(%x, %y) : (i32, i32) -> !llvm.struct<(i32, i1)>
  %25 = "llvm.intr.umul.with.overflow"(%x, %y) : (i32, i32) -> !llvm.struct<(i32, i1)>
  llvm.return
}

llvm.func @memory_intrinsics(%p: !llvm.ptr, %q: !llvm.ptr, %n: i64, %byte: i8) {
  "llvm.intr.memcpy"(%p, %q, %n) <{arg_attrs = [{llvm.align = 8 : i64}, {}, {}], isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
  "llvm.intr.memmove"(%p, %q, %n) <{isVolatile = true}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
  "llvm.intr.memcpy.inline"(%p, %q) <{isVolatile = false, len = 8 : i64}> : (!llvm.ptr, !llvm.ptr) -> ()
  "llvm.intr.memset"(%p, %byte, %n) <{isVolatile = false}> : (!llvm.ptr, i8, i64) -> ()
  "llvm.intr.memset.inline"(%p, %byte) <{isVolatile = false, len = 4 : i32}> : (!llvm.ptr, i8) -> ()
  "llvm.intr.prefetch"(%p) <{cache = 1 : i32, hint = 3 : i32, rw = 0 : i32}> : (!llvm.ptr) -> ()
  %0 = llvm.intr.stacksave : !llvm.ptr
  %slot = llvm.alloca %n x i8 : (i64) -> !llvm.ptr
  llvm.intr.lifetime.start %slot : !llvm.ptr
  llvm.intr.lifetime.end %slot : !llvm.ptr
  llvm.intr.stackrestore %0 : !llvm.ptr
  %1 = llvm.intr.invariant.start 8, %p : !llvm.ptr
  llvm.intr.invariant.end %1, 8, %p : !llvm.ptr
  %2 = llvm.intr.launder.invariant.group %p : !llvm.ptr
  %3 = llvm.intr.strip.invariant.group %p : !llvm.ptr
  %4 = llvm.intr.ptrmask %p, %n : (!llvm.ptr, i64) -> !llvm.ptr
  llvm.return
}

llvm.func @hints(%c: i1, %x: i32, %p: !llvm.ptr) {
  %true = llvm.mlir.constant(true) : i1
  %one = llvm.mlir.constant(1 : i32) : i32
  llvm.intr.assume %c : i1
  llvm.intr.assume %true ["align"(%p, %x : !llvm.ptr, i32)] : i1
  %0 = llvm.intr.expect %x, %one : i32
  %1 = llvm.intr.expect.with.probability %x, %one, 0.75 : i32
  %2 = "llvm.intr.is.constant"(%x) : (i32) -> i1
  %3 = llvm.intr.ssa.copy %x : i32
  %4 = "llvm.intr.annotation"(%x, %p, %p, %x) : (i32, !llvm.ptr, !llvm.ptr, i32) -> i32
  %5 = "llvm.intr.ptr.annotation"(%p, %p, %p, %x, %p) : (!llvm.ptr, !llvm.ptr, !llvm.ptr, i32, !llvm.ptr) -> !llvm.ptr
  "llvm.intr.var.annotation"(%p, %p, %p, %x, %p) : (!llvm.ptr, !llvm.ptr, !llvm.ptr, i32, !llvm.ptr) -> ()
  llvm.intr.trap
  llvm.intr.debugtrap
  llvm.intr.ubsantrap <{failureKind = 3 : i8}>
  llvm.return
}

llvm.func @vector_intrinsics(%i: vector<4xi32>, %v: vector<4xf32>, %x: f32, %n: i64, %mask: vector<4xi1>, %p: !llvm.ptr,
                             %ps: vector<4x!llvm.ptr>, %wide: vector<[4]xf32>) {
  %0 = "llvm.intr.vector.reduce.add"(%i) : (vector<4xi32>) -> i32
  %1 = "llvm.intr.vector.reduce.mul"(%i) : (vector<4xi32>) -> i32
  %2 = "llvm.intr.vector.reduce.and"(%i) : (vector<4xi32>) -> i32
  %3 = "llvm.intr.vector.reduce.or"(%i) : (vector<4xi32>) -> i32
  %4 = "llvm.intr.vector.reduce.xor"(%i) : (vector<4xi32>) -> i32
  %5 = "llvm.intr.vector.reduce.smax"(%i) : (vector<4xi32>) -> i32
  %6 = "llvm.intr.vector.reduce.smin"(%i) : (vector<4xi32>) -> i32
  %7 = "llvm.intr.vector.reduce.umax"(%i) : (vector<4xi32>) -> i32
  %8 = "llvm.intr.vector.reduce.umin"(%i) : (vector<4xi32>) -> i32
  %9 = llvm.intr.vector.reduce.fmax(%v) : (vector<4xf32>) -> f32
  %10 = llvm.intr.vector.reduce.fmin(%v) : (vector<4xf32>) -> f32
  %11 = llvm.intr.vector.reduce.fmaximum(%v) : (vector<4xf32>) -> f32
  %12 = llvm.intr.vector.reduce.fminimum(%v) : (vector<4xf32>) -> f32
  %13 = "llvm.intr.vector.reduce.fadd"(%x, %v) <{fastmathFlags = #llvm.fastmath<reassoc>}> : (f32, vector<4xf32>) -> f32
  %14 = "llvm.intr.vector.reduce.fmul"(%x, %v) <{fastmathFlags = #llvm.fastmath<reassoc>}> : (f32, vector<4xf32>) -> f32
  %15 = "llvm.intr.vscale"() : () -> i64
  %16 = llvm.intr.stepvector : vector<[4]xi32>
  %17 = llvm.intr.get.active.lane.mask %n, %n : i64, i64 to vector<4xi1>
  %18 = llvm.intr.vector.insert %v, %wide[0] : vector<4xf32> into vector<[4]xf32>
  %19 = llvm.intr.vector.extract %v[2] : vector<2xf32> from vector<4xf32>
  %20 = "llvm.intr.vector.interleave2"(%v, %v) : (vector<4xf32>, vector<4xf32>) -> vector<8xf32>
  %21 = "llvm.intr.vector.deinterleave2"(%v) : (vector<4xf32>) -> !llvm.struct<(vector<2xf32>, vector<2xf32>)>
  %22 = llvm.intr.masked.load %p, %mask {alignment = 4 : i32} : (!llvm.ptr, vector<4xi1>) -> vector<4xf32>
  %23 = llvm.intr.masked.load %p, %mask, %v {alignment = 4 : i32, nontemporal} : (!llvm.ptr, vector<4xi1>, vector<4xf32>) -> vector<4xf32>
  llvm.intr.masked.store %v, %p, %mask {alignment = 4 : i32} : vector<4xf32>, vector<4xi1> into !llvm.ptr
  %24 = llvm.intr.masked.gather %ps, %mask, %v {alignment = 4 : i32} : (vector<4x!llvm.ptr>, vector<4xi1>, vector<4xf32>) -> vector<4xf32>
  llvm.intr.masked.scatter %v, %ps, %mask {alignment = 4 : i32} : vector<4xf32>, vector<4xi1> into vector<4x!llvm.ptr>
  %25 = "llvm.intr.masked.expandload"(%p, %mask, %v) : (!llvm.ptr, vector<4xi1>, vector<4xf32>) -> vector<4xf32>
  "llvm.intr.masked.compressstore"(%v, %p, %mask) : (vector<4xf32>, !llvm.ptr, vector<4xi1>) -> ()
  llvm.return
}

// -----

// The types and attributes that nothing above needs.
module attributes {
  x.types = [
    !llvm.struct<"list", (ptr<1>, struct<"list">)>, !llvm.struct<"hidden", opaque>, !llvm.struct<()>,
    !llvm.func<token (label, metadata, ...)>, !llvm.func<void (...)>, !llvm.array<2 x x86_amx>,
    !llvm.struct<(ppc_fp128)>, !llvm.target<"spirv.Image", ptr, f32, 1, 0>, memref<2xf32, #llvm.address_space<1>>
  ],
  x.values = [
    #llvm.undef, #llvm.poison, #llvm<comdat any>, #llvm<dso_local_equivalent @f>, #llvm.overflow<nuw>,
    #llvm.constant_range<i8, 1, 200>, #llvm.mmra_tag<"a":"b">, #llvm.tbaa_root, #llvm.dependent_libraries<"m", "c">,
    #llvm.target<triple = "x86_64", chip = "znver3", features = <[]>>, #llvm.vec_type_hint<hint = i32, is_signed = true>,
    #llvm.mlir.workgroup_attribution<4 : i64, f32>, #llvm.cgprofile_entry<from = @f, count = 2>,
    #llvm.profile_summary<format = InstrProf, total_count = 9, max_count = 5, max_internal_count = 4,
      max_function_count = 3, num_counts = 2, num_functions = 1, is_partial_profile = 0,
      detailed_summary = <cut_off = 1, min_count = 2, num_counts = 3>, <cut_off = 4, min_count = 5, num_counts = 6>>
  ],
  x.debug = [
    #llvm.di_namespace<name = "std", scope = #llvm.di_module<name = "m", isDecl = true>, exportSymbols = false>,
    #llvm.di_common_block<scope = #llvm.di_file<"a.f" in "/">, name = "shared", line = 2>,
    #llvm.di_lexical_block_file<scope = #llvm.di_file<"a.f" in "/">, discriminator = 1>,
    #llvm.di_imported_entity<tag = DW_TAG_imported_module, scope = #llvm.di_module<>, entity = #llvm.di_module<>>,
    #llvm.di_subprogram<recId = distinct[0]<>, isRecSelf = true, annotations = #llvm.di_annotation<name = "a", value = "b">>,
    #llvm.di_generic_subrange<lowerBound = #llvm.di_expression<>, stride = #llvm.di_expression<[DW_OP_lit8]>>,
    #llvm.di_composite_type<flags = "Bit1|SingleInheritance">,
    #llvm.di_global_variable_expression<var = <name = "s", file = <"a.f" in "/">, line = 1,
      type = #llvm.di_string_type<tag = DW_TAG_string_type, name = "text", sizeInBits = 8>, isDefined = true>>
  ]
} {
}
