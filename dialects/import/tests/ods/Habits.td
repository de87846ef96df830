// Two dialects with a little of everything that ODS has, in the ways that projects write it.

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/BuiltinAttributeInterfaces.td"
include "mlir/IR/BuiltinTypeInterfaces.td"
include "mlir/IR/BuiltinTypes.td"
include "mlir/IR/EnumAttr.td"
include "mlir/IR/OpAsmInterface.td"
include "mlir/IR/OpBase.td"
include "mlir/IR/Properties.td"
include "mlir/IR/RegionKindInterface.td"
include "mlir/IR/SymbolInterfaces.td"
include "mlir/Interfaces/CallInterfaces.td"
include "mlir/Interfaces/CastInterfaces.td"
include "mlir/Interfaces/ControlFlowInterfaces.td"
include "mlir/Interfaces/FunctionInterfaces.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def WireDialect : Dialect {
  let name = "wire";
  let cppNamespace = "::shop::wire";
  let description = [{
    Text that Rust could mistake: */ "quotes", a \ backslash, [a link], <T>, and

        indented code

    ```
    fn not_rust(
    ```
  }];
  let useDefaultTypePrinterParser = 1;
  let useDefaultAttributePrinterParser = 1;
  let dependentDialects = ["::mlir::arith::ArithDialect", "::other::UnknownDialect"];
}

def Type_Dialect : Dialect {
  let name = "type";
  let cppNamespace = "shop::type";
}

// Enums.

def Wire_Edge : I32EnumAttr<"Edge", "an edge", [
  I32EnumAttrCase<"Rising", 0, "rising">, I32EnumAttrCase<"Self", 1, "self">, I32EnumAttrCase<"k3D", 7, "3d">
]> { let cppNamespace = "::shop::wire"; }

def Wire_Drive : I32EnumAttr<"Drive", "a strength", [I32EnumAttrCase<"WEAK", 1>, I32EnumAttrCase<"STRONG", 2>]> {
  let cppNamespace = "::shop::wire";
  let genSpecializedAttr = 0;
}
def Wire_DriveAttr : EnumAttr<WireDialect, Wire_Drive, "drive"> { let assemblyFormat = "`<` $value `>`"; }
def Wire_BareDriveAttr : EnumAttr<WireDialect, Wire_Drive, "bare_drive"> { let cppClassName = "BareDriveAttr"; let cppType = "::shop::wire::BareDriveAttr"; }

def Read : I32BitEnumAttrCaseBit<"read", 0>;
def Write : I32BitEnumAttrCaseBit<"write", 1>;
def Wire_Access : I32BitEnumAttr<"Access", "accesses", [
  I32BitEnumAttrCaseNone<"none">, Read, Write, I32BitEnumAttrCaseGroup<"both", [Read, Write]>
]> { let cppNamespace = "::shop::wire"; let genSpecializedAttr = 0; let printBitEnumPrimaryGroups = 1; }
def Wire_AccessAttr : EnumAttr<WireDialect, Wire_Access, "access"> { let assemblyFormat = "`<` $value `>`"; }

def Wire_Phase : I32Enum<"Phase", "a phase", [I32EnumCase<"Early", 0, "early">, I32EnumCase<"Late", 1, "late">]> {
  let cppNamespace = "::shop::wire";
}

// Types and attributes.

def Wire_Sized : TypeInterface<"Sized"> {
  let cppNamespace = "::shop::wire";
  let methods = [InterfaceMethod<"", "unsigned", "getBits">];
}

class Wire_Type<string name, string word, list<Trait> traits = []> : TypeDef<WireDialect, name, traits> {
  let mnemonic = word;
}
def ClockType : Wire_Type<"Clock", "clock", [MemRefElementTypeInterface]>;
def BusType : Wire_Type<"Bus", "bus", [DeclareTypeInterfaceMethods<Wire_Sized>]> {
  let parameters = (ins "::mlir::Type":$type, DefaultValuedParameter<"uint32_t", "1">:$lanes,
                        OptionalParameter<"::mlir::StringAttr">:$name);
  let assemblyFormat = "`<` $type (`x` $lanes^)? (`,` $name^)? `>`";
}
def BundleType : Wire_Type<"Bundle", "bundle"> {
  let parameters = (ins ArrayRefParameter<"::mlir::Type">:$members);
  let assemblyFormat = "`<` $members `>`";
}
def MatrixType : Wire_Type<"Matrix", "matrix", [ShapedTypeInterface]> {
  let parameters = (ins ArrayRefParameter<"int64_t">:$shape, "::mlir::Type":$elementType);
  let hasCustomAssemblyFormat = 1;
}
def OpaqueHandle : DialectType<WireDialect, CPred<"::llvm::isa<::shop::wire::HandleType>($_self)">, "a handle">,
                   BuildableType<"$_builder.getType<::shop::wire::HandleType>()">;

def TimingAttr : AttrDef<WireDialect, "Timing"> {
  let mnemonic = "timing";
  let parameters = (ins "int64_t":$setup, OptionalParameter<"std::optional<int64_t>">:$hold,
                        OptionalArrayRefParameter<"int64_t">:$steps, DefaultValuedParameter<"bool", "false">:$strict,
                        StringRefParameter<"", [{""}]>:$unit);
  let assemblyFormat = "`<` struct(params) `>`";
}
def LevelAttr : AttrDef<WireDialect, "Level", [TypedAttrInterface]> {
  let mnemonic = "level";
  let parameters = (ins AttributeSelfTypeParameter<"">:$type, EnumParameter<Wire_Edge>:$edge, "::mlir::IntegerAttr":$value);
  let assemblyFormat = "`<` $edge `,` $value `>`";
}
def NoteAttr : AttrDef<WireDialect, "Note"> {
  let mnemonic = "note";
  let parameters = (ins APFloatParameter<"">:$weight, "::shop::Special":$special);
  let assemblyFormat = "`<` $weight `,` $special `>`";
}
def AnyTimings : TypedArrayAttrBase<TimingAttr, "timings">;

// Ops.

def Wire_Numbers : AnyTypeOf<[SignlessIntOfWidths<[8, 16]>, UI32, F32, Complex<F32>]>;
def Wire_Tensor : RankedTensorOf<[Wire_Numbers]>;
def Wire_Pure : TraitList<[NoMemoryEffect, AlwaysSpeculatableImplTrait]>;
def Wire_Port : Resource<"::shop::wire::PortResource">;

class Wire_Op<string word, list<Trait> traits = []> : Op<WireDialect, word, traits>;

multiclass Wire_Gate<string word> {
  def Op : Wire_Op<word, [Wire_Pure, Commutative, SameOperandsAndResultType]> {
    let arguments = (ins Variadic<AnySignlessInteger>:$inputs, UnitAttr:$twoState);
    let results = (outs AnySignlessInteger:$result);
    let assemblyFormat = "(`bin` $twoState^)? $inputs attr-dict `:` qualified(type($result))";
  }
}
defm And : Wire_Gate<"and">;
foreach word = ["or", "xor"] in defm Wire_#word : Wire_Gate<word>;

def Wire_ModuleOp : Wire_Op<"module", [
  IsolatedFromAbove, Symbol, SymbolTable, SingleBlockImplicitTerminator<"OutputOp">, RegionKindInterface, HasOnlyGraphRegion,
  HasParent<"::mlir::ModuleOp">
]> {
  let arguments = (ins SymbolNameAttr:$sym_name, OptionalAttr<AnyTimings>:$timings);
  let regions = (region SizedRegion<1>:$body);
  let assemblyFormat = "$sym_name attr-dict-with-keyword $body";
}
def OutputOp : Wire_Op<"output", [Terminator, Pure, ReturnLike, ParentOneOf<["ModuleOp", "WhenOp"]>]> {
  let arguments = (ins Variadic<AnyType>:$operands);
  let assemblyFormat = "attr-dict ($operands^ `:` type($operands))?";
  let builders = [OpBuilder<(ins), [{}]>];
}
def WhenOp : Wire_Op<"when", [RecursiveMemoryEffects, NoRegionArguments, DeclareOpInterfaceMethods<RegionBranchOpInterface>]> {
  let arguments = (ins I1:$if);
  let results = (outs Variadic<AnyType>:$results);
  let regions = (region SizedRegion<1>:$then, MaxSizedRegion<1>:$else);
  let assemblyFormat = "$if (`->` type($results)^)? $then (`else` $else^)? attr-dict";
}
def Wire_FuncOp : Wire_Op<"func", [FunctionOpInterface, IsolatedFromAbove]> {
  let arguments = (ins SymbolNameAttr:$sym_name, TypeAttrOf<FunctionType>:$function_type,
                       OptionalAttr<DictArrayAttr>:$arg_attrs, OptionalAttr<DictArrayAttr>:$res_attrs);
  let regions = (region AnyRegion:$body);
  let hasCustomAssemblyFormat = 1;
}
def Wire_CallOp : Wire_Op<"call", [CallOpInterface, DeclareOpInterfaceMethods<SymbolUserOpInterface>]> {
  let arguments = (ins FlatSymbolRefAttr:$callee, Variadic<AnyType>:$inputs);
  let results = (outs Variadic<AnyType>);
  let assemblyFormat = "$callee `(` $inputs `)` attr-dict `:` functional-type($inputs, results)";
}
def Wire_RegOp : Wire_Op<"reg", [AttrSizedOperandSegments, AllTypesMatch<["next", "data"]>,
                                 OptionalTypesMatchWith<"like data", "data", "reset", "$_self">]> {
  let arguments = (ins AnyType:$next, ClockType:$clk, Optional<I1>:$enable, Optional<AnyType>:$reset,
                       DefaultValuedAttr<Wire_Edge, "Edge::Rising">:$edge, OptionalAttr<Wire_DriveAttr>:$drive,
                       DefaultValuedAttr<Wire_AccessAttr, "Access::read | Access::write">:$access,
                       DefaultValuedStrAttr<StrAttr, "anonymous">:$name, OptionalAttr<Wire_BareDriveAttr>:$pull);
  let results = (outs AnyType:$data);
  let assemblyFormat = [{
    $next `,` $clk oilist(`enable` $enable | `reset` $reset | `on` $edge | `drive` $drive | `may` $access)
    attr-dict `:` type($data)
  }];
}
def Wire_PickOp : Wire_Op<"pick", [Pure, TypesMatchWith<"", "bus", "lane", "::llvm::cast<BusType>($_self).getType()">]> {
  let arguments = (ins BusType:$bus, ConfinedAttr<I32Attr, [IntNonNegative, IntMaxValue<63>]>:$index);
  let results = (outs AnyType:$lane);
  let assemblyFormat = "$bus `[` $index `]` attr-dict `:` type($bus)";
}
def Wire_PackOp : Wire_Op<"pack", [Pure, ShapedTypeMatchesElementCountAndTypes<"packed", "lanes">]> {
  let arguments = (ins Variadic<AnyType>:$lanes);
  let results = (outs AnyVectorOfNonZeroRank:$packed);
  let assemblyFormat = "$lanes attr-dict `:` type($packed)";
}
def Wire_PokeOp : Wire_Op<"poke", [MemoryEffects<[MemWrite<Wire_Port>]>]> {
  let arguments = (ins Arg<AnyMemRef, "where to", [MemWrite, MemRead]>:$ref, Wire_Sized:$value, OpaqueHandle:$self);
  let assemblyFormat = "$ref `,` $value `,` $self attr-dict `:` type($ref) `,` type($value)";
}
def Wire_SliceOp : Wire_Op<"tensor.slice", [Pure, AllElementTypesMatch<["operand", "result"]>, AllRanksMatch<["operand", "result"]>]> {
  let arguments = (ins Wire_Tensor:$operand, ConfinedAttr<DenseI64ArrayAttr, [DenseArrayNonNegative<DenseI64ArrayAttr>]>:$starts,
                       OptionalAttr<I64ElementsAttr>:$limits, DefaultValuedOptionalAttr<F32Attr, "0.5f">:$scale,
                       DefaultValuedAttr<DenseI64ArrayAttr, "{}">:$strides, OptionalAttr<StrArrayAttr>:$labels,
                       OptionalAttr<AnyAttrOf<[LevelAttr, NoteAttr, UI64Attr]>>:$extra, OptionalAttr<SI32Attr>:$bias);
  let results = (outs Wire_Tensor:$result);
  let assemblyFormat = "$operand $starts attr-dict `:` functional-type(operands, results)";
  DerivedTypeAttr element = DerivedTypeAttr<"return getType();">;
}
def Wire_TuneOp : Wire_Op<"tune"> {
  let arguments = (ins I64Prop:$count, DefaultValuedProp<BoolProp, "false">:$loud, OptionalProp<StringProp>:$label,
                       IntArrayProp<I32Prop>:$taps, UnitProp:$fixed, EnumProp<Wire_Phase>:$phase);
  let assemblyFormat = "$count $phase (`fixed` $fixed^)? $taps prop-dict attr-dict";
}
def Wire_RouteOp : Wire_Op<"route", [Terminator, AttrSizedOperandSegments]> {
  let arguments = (ins Index:$key, Variadic<AnyType>:$usual, VariadicOfVariadic<AnyType, "lengths">:$others,
                       DenseI32ArrayAttr:$lengths);
  let successors = (successor AnySuccessor:$default, VariadicSuccessor<AnySuccessor>:$cases);
}
def Wire_ConstantOp : Wire_Op<"constant", [ConstantLike, Pure, AllTypesMatch<["value", "result"]>]> {
  let arguments = (ins TypedAttrInterface:$value);
  let results = (outs AnyType:$result);
  let assemblyFormat = "attr-dict $value";
  let hasFolder = 1;
}
def Wire_SplitOp : Wire_Op<"split", [SameVariadicResultSize, DeclareOpInterfaceMethods<CastOpInterface>]> {
  let arguments = (ins AnyTypeOf<[MatrixType, BundleType, TupleOf<[I1]>]>, MemRefRankOf<[ClockType], [1, 2]>);
  let results = (outs Variadic<AnyType>:$low, Variadic<AnyType>:$high);
}

def Type_OfOp : Op<Type_Dialect, "of", [Pure]> {
  let arguments = (ins BusType:$type, TypeAttr:$as);
  let results = (outs Index:$Result);
  let assemblyFormat = "$type `as` $as attr-dict `:` type($type)";
}
