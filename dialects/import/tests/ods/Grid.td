// A small dialect, which the manual imports.

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/OpBase.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Grid_Dialect : Dialect {
  let name = "grid";
  let cppNamespace = "::grid";
  let summary = "Square tiles of numbers";
  let useDefaultTypePrinterParser = 1;
}

def Grid_Tile : TypeDef<Grid_Dialect, "Tile"> {
  let mnemonic = "tile";
  let summary = "A square of numbers";
  let parameters = (ins "unsigned":$side);
  let assemblyFormat = "`<` $side `>`";
}

def Grid_Small : Type<And<[Grid_Tile.predicate, CPred<"::grid::isSmall($_self)">]>, "a small tile">;
def Grid_Local : NativeOpTrait<"Local">;

class Grid_Op<string mnemonic, list<Trait> traits = []> : Op<Grid_Dialect, mnemonic, traits>;

def Grid_TurnOp : Grid_Op<"turn", [Pure, SameOperandsAndResultType, Grid_Local]> {
  let summary = "Turns a tile by quarters";
  let arguments = (ins Grid_Tile:$tile, DefaultValuedAttr<I64Attr, "::grid::usualTurns()">:$quarters);
  let results = (outs Grid_Tile:$turned);
  let assemblyFormat = "$tile attr-dict `:` type($tile)";
  let hasVerifier = 1;
  let hasFolder = 1;
}

def Grid_ShowOp : Grid_Op<"show", [DeclareOpInterfaceMethods<MemoryEffectsOpInterface>]> {
  let arguments = (ins Grid_Small:$tile);
  let assemblyFormat = "custom<Framed>($tile) attr-dict `:` type($tile)";
}

def Grid_DoubleOp : Grid_Op<"double", [Pure, DeclareOpInterfaceMethods<InferTypeOpInterface>]> {
  let arguments = (ins Grid_Tile:$tile);
  let results = (outs Grid_Tile:$doubled);
}
