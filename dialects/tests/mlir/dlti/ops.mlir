// RUN: opt %s | opt

module attributes {
  dlti.dl_spec = #dlti.dl_spec<
    #dlti.dl_entry<index, 32>,
    i64 = dense<[32, 64]> : vector<2xi64>,
    !llvm.ptr = dense<32> : vector<4xi64>,
    "dlti.endianness" = "big",
    "dlti.legal_int_widths" = array<i32: 8, 32>,
    "dlti.function_pointer_alignment" = #dlti.function_pointer_alignment<32, function_dependent = true>,
    "x.own" = unit
  >,
  dlti.map = #dlti.map<"cores" = 4, f32 = #dlti.map<>>,
  dlti.target_system_spec = #dlti.target_system_spec<"CPU" = #dlti.target_device_spec<"cache_bytes" = 4096 : ui32>>,
  x.entry = #dlti.dl_entry<"key", [1]>
} {
}
