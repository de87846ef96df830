// RUN: opt %s --split-input-file --allow-unregistered-dialect

func.func @binary(%a0: index, %a1: index) {
  %0 = index.add %a0, %a1
  %1 = index.sub %a0, %a1 {t.note}
  %2 = index.mul %a0, %a1
  %3 = index.divs %a0, %a1
  %4 = index.divu %a0, %a1 {t.note}
  %5 = index.ceildivs %a0, %a1
  return
}

// -----

func.func @binary(%a0: index, %a1: index) {
  %0 = index.ceildivu %a0, %a1
  %1 = index.floordivs %a0, %a1 {t.note}
  %2 = index.rems %a0, %a1
  %3 = index.remu %a0, %a1
  %4 = index.maxs %a0, %a1 {t.note}
  %5 = index.maxu %a0, %a1
  return
}

// -----

func.func @binary(%a0: index, %a1: index) {
  %0 = index.mins %a0, %a1
  %1 = index.minu %a0, %a1 {t.note}
  %2 = index.shl %a0, %a1
  %3 = index.shrs %a0, %a1
  %4 = index.shru %a0, %a1 {t.note}
  %5 = index.and %a0, %a1
  return
}

// -----

func.func @binary(%a0: index, %a1: index) {
  %0 = index.or %a0, %a1
  %1 = index.xor %a0, %a1 {t.note}
  return
}

// -----

func.func @others(%i: index, %n: i32, %s: si8) {
  %0 = index.casts %i : index to i64
  %1 = index.casts %s : si8 to index
  %2 = index.castu %n {t.note} : i32 to index
  %3 = index.cmp eq(%i, %i)
  %4 = index.cmp uge(%i, %i) {t.note}
  %5 = index.sizeof
  %6 = index.constant 4
  %7 = index.constant {t.note} -9
  %8 = index.bool.constant true
  %9 = index.bool.constant false
  return
}
