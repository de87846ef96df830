// The text of pinned.mlirbc, which the first release with bytecode wrote. Neither file may ever change.
#file = #llvm.di_file<"sum.c" in "/src">
#unit = #llvm.di_compile_unit<id = distinct[0]<>, sourceLanguage = DW_LANG_C11, file = #file, producer = "cc", isOptimized = true, emissionKind = Full>
#split = #llvm.di_compile_unit<id = distinct[1]<>, sourceLanguage = DW_LANG_C, file = #file, isOptimized = false, emissionKind = None, splitDebugFilename = "sum.dwo">
#int = #llvm.di_basic_type<tag = DW_TAG_base_type, name = "int", sizeInBits = 32, encoding = DW_ATE_signed>
#pointer = #llvm.di_derived_type<tag = DW_TAG_pointer_type, baseType = #int, sizeInBits = 64, dwarfAddressSpace = 3>
#member = #llvm.di_derived_type<tag = DW_TAG_member, name = "next", baseType = #llvm.di_composite_type<recId = distinct[2]<>, isRecSelf = true>, offsetInBits = 64>
#node = #llvm.di_composite_type<recId = distinct[2]<>, tag = DW_TAG_structure_type, name = "node", file = #file, line = 2, flags = Public, sizeInBits = 128, rank = #llvm.di_expression<[DW_OP_deref]>, elements = #member, #llvm.di_subrange<count = 4, stride = 2>>
#space = #llvm.di_namespace<name = "outer", scope = #file, exportSymbols = true>
#sum = #llvm.di_subprogram<id = distinct[3]<>, compileUnit = #unit, scope = #space, name = "sum", linkageName = "_sum", file = #file, line = 7, scopeLine = 8, subprogramFlags = "Definition|Optimized", type = #llvm.di_subroutine_type<callingConvention = DW_CC_normal, types = #llvm.di_null_type, #pointer>, retainedNodes = #llvm.di_imported_entity<tag = DW_TAG_imported_module, scope = #file, entity = #space, line = 1, name = "use">>
#block = #llvm.di_lexical_block_file<scope = #llvm.di_lexical_block<scope = #sum, file = #file, line = 9, column = 3>, discriminator = 5>
#local = #llvm.di_local_variable<scope = #block, name = "p", file = #file, line = 10, arg = 1, alignInBits = 8, type = #node, flags = Artificial>
#total = #llvm.di_global_variable_expression<var = <scope = #split, name = "total", file = #file, line = 4, type = #int, isDefined = true>, expr = <>>
#domain = #llvm.alias_scope_domain<id = distinct[4]<>>
#scope = #llvm.alias_scope<id = distinct[5]<>, domain = #domain>
#other = #llvm.alias_scope<id = distinct[6]<>, domain = #domain>
#group = #llvm.access_group<id = distinct[7]<>>
#loop = #llvm.loop_annotation<unroll = <count = 2 : i32>, mustProgress = true, startLoc = loc(fused<#sum>["sum.c":9:1]), parallelAccesses = #group>
!list = !llvm.struct<"list", (i32, ptr)>

module @pinned attributes {t.everything = [unit, true, -3 : si7, 340282366920938463463374607431768211455 : ui129, 1.5 : bf16,
    2.5 : f8E5M2, "bytes\00\FF", "typed" : i8, @a::@b, {key = index}, array<i16: 1, -2>, dense<[true, false, true]> : vector<3xi1>,
    dense<(1.0, 2.0)> : tensor<2xcomplex<f32>>, dense<["a", "b"]> : tensor<2x!t.string>, sparse<[[1]], [7]> : tensor<4xi32>,
    affine_map<(d0)[s0] -> (d0 + s0)>, tuple<none, f80, f128>, vector<2x[4]xf16>, tensor<*xf64>, tensor<?x2xi8, "encoded">,
    memref<*xi8, 1>, memref<?xi8, strided<[2]>, "space">, (i1) -> (), #t.opaque<x>, distinct[8]<"tag">,
    loc(callsite("callee"("a.c":1:2 to :9) at fused["b.c":3:4 to 5:6, "c"])), loc(unknown)]} {
  func.func @pick(%flag: i32 loc("flag"), %rows: index) -> tensor<2xi16> {
    %weights = arith.constant dense_resource<weights> : tensor<2xi16>
    %buffer = memref.alloc(%rows) {alignment = 64} : memref<?x4xf32>
    cf.switch %flag : i32, [default: ^done(%weights : tensor<2xi16>), 1: ^define, 2: ^done(%weights : tensor<2xi16>)]
  ^use:
    cf.br ^done(%later : tensor<2xi16>)
  ^define:
    %later = "t.op"(%buffer) <{mode = 1}> ({
      "t.yield"(%rows) : (index) -> ()
    }) {t.note} : (memref<?x4xf32>) -> tensor<2xi16>
    cf.br ^use
  ^done(%result: tensor<2xi16>):
    return %result : tensor<2xi16>
  }
  llvm.mlir.global internal @total(0 : i32) {dbg_exprs = [#total]} : i32
  llvm.func @sum(%p: !llvm.ptr, %again: i1) {
    llvm.intr.dbg.value #local #llvm.di_expression<[DW_OP_LLVM_fragment(0, 32)]> = %p : !llvm.ptr
    llvm.br ^loop
  ^loop:
    llvm.intr.dbg.label #llvm.di_label<scope = #sum, name = "top", file = #file, line = 11>
    %field = llvm.getelementptr inbounds|nuw %p[0, 0] : (!llvm.ptr) -> !llvm.ptr, !list
    %value = llvm.load %field {alias_scopes = [#scope], noalias_scopes = [#other], access_groups = [#group]} : !llvm.ptr -> i32
    %twice = llvm.add %value, %value overflow<nsw> : i32
    llvm.store %twice, %field {alias_scopes = [#other]} : i32, !llvm.ptr
    llvm.cond_br %again, ^loop, ^end {loop_annotation = #loop}
  ^end:
    llvm.call @sum(%p, %again) : (!llvm.ptr, i1) -> ()
    llvm.return
  } loc(fused<#sum>["sum.c":7:1])
}

{-#
  dialect_resources: {builtin: {weights: "0x1000000001000200"}},
  external_resources: {tool: {on: true, say: "hello", data: "0x02000000ABCD"}}
#-}
